use glam::Vec3;
use surefoot_collide::{Path, Solid, Tag};
use surefoot_motion::{Buttons, Character, Command, Ladder};

use crate::rig::{NONE, block, floor, go, hold, profile, rests, tan};
use crate::stage::{Stage, near, only};

const LADDER: Tag = Tag::new("ladder");

fn tower() -> Solid {
    block([1.0, 9.0], [0.0, 4.0], [-2.0, 2.0]).with_surface(LADDER)
}

fn halfway(solids: &[Solid]) -> impl Iterator<Item = Stage> + use<> {
    Stage::each(&only("ladder", Ladder::default()), solids).map(|mut stage| {
        stage.until(go(0.0, NONE), |state| state.position.y > 1.5);
        stage
    })
}

fn is_on_top(state: &Character) -> bool {
    state.is_grounded() && state.position.y > 4.0
}

#[test]
fn pushing_climbs_at_its_speed_and_letting_go_of_the_stick_hangs_on() {
    for mut stage in halfway(&[floor(), tower()]) {
        let start = stage.state.position.y;
        stage.run(0.25, go(0.0, NONE));
        near(stage.state.position.y - start, 3.8 / 4.0, 0.01);
        assert!(rests(&stage.run(0.5, hold(NONE))) && stage.state.mode() == LADDER);
    }
}

#[test]
fn a_plain_wall_or_a_ladder_that_is_only_brushed_is_not_climbed() {
    for (surface, heading) in [(Tag::NONE, 0.0), (LADDER, 70.0)] {
        let wall = block([0.5, 2.0], [0.0, 4.0], [-20.0, 20.0]).with_surface(surface);
        for mut stage in Stage::each(&only("ladder", Ladder::default()), &[floor(), wall]) {
            assert!(stage.run(1.0, go(heading, NONE)).iter().all(Character::is_grounded));
        }
    }
}

#[test]
fn a_climber_goes_over_the_top_in_one_go_at_any_speed_or_lean() {
    for (speed, degrees) in [(3.8, 0.0), (0.8, 0.0), (12.0, 0.0), (3.8, 25.0)] {
        let top = 1.0 + 4.0 * tan(degrees);
        let ladder = profile(&[[1.0, 0.0], [top, 4.0], [top + 9.0, 4.0]]).with_surface(LADDER);
        for mut stage in Stage::each(&only("ladder", Ladder::with(|it| it.speed = speed)), &[floor(), ladder]) {
            stage.until(go(0.0, NONE), is_on_top);
            assert_eq!(stage.mode_changes(), [LADDER, Tag::NONE], "{speed} m/s, {degrees}°");
        }
    }
}

#[test]
fn pulling_back_or_looking_down_descends_to_the_floor() {
    for down in [Command::new([0.0, -1.0], -90.0, 0.0, NONE), Command::new([0.0, 1.0], -90.0, -60.0, NONE)] {
        for mut stage in halfway(&[floor(), tower()]) {
            assert!(stage.run(1.0, down).iter().all(|state| state.velocity.y > -3.81));
            assert!(stage.state.is_grounded() && stage.mode_changes() == [Tag::NONE]);
        }
    }
}

#[test]
fn a_jump_pushes_off() {
    for mut stage in halfway(&[floor(), tower()]) {
        stage.until(hold(Buttons::JUMP), Character::is_grounded);
        assert!(stage.jumps() == 1 && stage.state.position.x < 0.3, "{:?}", stage.state);
    }
}

#[test]
fn a_ladder_on_a_ship_takes_its_climber_along() {
    for velocity in [Vec3::X * 5.0, Vec3::X * -5.0, Vec3::Z * 5.0, Vec3::Y * 2.0, Vec3::Y * -2.0] {
        let ship = [floor(), tower()].map(|solid| solid.on_path(Path::steady(velocity, [0.0; 3])));
        for mut stage in Stage::each(&only("ladder", Ladder::default()), &ship) {
            stage.state.velocity = velocity.with_y(-3.0);
            stage.run(0.5, hold(NONE));
            stage.until(go(0.0, NONE), |state| state.mode() == LADDER);
            stage.run(0.4, go(0.0, NONE));
            stage.run(0.2, hold(NONE));
            let start = stage.state.position;
            assert!(stage.run(1.0, hold(NONE)).iter().all(|state| state.mode() == LADDER), "{velocity}");
            near((stage.state.position - start).distance(velocity), 0.0, 0.06);
            stage.until(go(0.0, NONE), |state| state.ground().is_some_and(|ground| ground.solid().number() == 1));
            assert_eq!(stage.mode_changes(), [Tag::NONE], "{velocity}");
        }
    }
}
