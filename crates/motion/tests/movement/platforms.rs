use glam::Vec3;
use surefoot_collide::{Moment, Path, Pose, Rotation, Shape, Solid, SolidId, math};
use surefoot_motion::*;

use crate::rig::*;
use crate::stage::{Stage, assert_near};

const STILL: Vec3 = Vec3::ZERO;

fn deck() -> Solid {
    block([-4.0, 4.0], [-0.3, 0.0], [-4.0, 4.0])
}

/// It sets out after half a second, when its rider has landed.
fn leaving(solid: Solid, velocity: impl Into<Vec3>) -> Solid {
    solid.on_path(Path::default().wait(0.5).to(100.0, velocity.into() * 100.0, STILL))
}

fn crushes(stage: &Stage) -> Vec<u32> {
    let mut solids: Vec<u32> = stage.events.iter().filter_map(|events| Some(events.crushed_by?.number())).collect();
    solids.dedup();
    solids
}

#[test]
fn a_platform_carries_its_rider_at_any_speed_and_tick_rate() {
    for velocity in [[3.0, 0.0, 1.0], [0.0, 30.0, 0.0], [0.0, -30.0, 0.0], [80.0, -5.0, 0.0]] {
        for mut stage in [20, 240].into_iter().flat_map(|rate| Stage::each(rate, &[leaving(deck(), velocity)])) {
            let start = stage.run(0.5, hold(NONE)).pop().unwrap().position;
            assert!(stays_grounded(&stage.run(3.0, hold(NONE))) && stage.state.velocity == STILL);
            assert_near(stage.state.position - start, Vec3::from(velocity) * 3.0, 1e-3);
        }
    }
}

#[test]
fn a_slow_platform_five_kilometres_out_does_not_shed_its_rider() {
    let far = Vec3::new(5000.0, 0.0, 4094.0);
    for stage in Stage::each(240, &[leaving(deck().at(far - Vec3::Y * 0.15), [0.013, 0.0, 0.21])]) {
        let mut stage = stage.from(far + Vec3::Z * 3.0);
        let start = stage.run(0.5, hold(NONE)).pop().unwrap().position;
        stage.run(20.0, hold(NONE));
        assert_near(stage.state.position - start, [0.26, 0.0, 4.2], 2e-3);
    }
}

#[test]
fn a_turntable_turns_its_rider_and_says_by_how_much() {
    let table = deck().on_path(Path::default().wait(0.5).to(1.0, STILL, [0.0, 90.0, 0.0]));
    for (index, stage) in Stage::each(60, &[table]).into_iter().enumerate() {
        let mut stage = stage.from([3.0, 0.0, 0.0]);
        assert!(stays_grounded(&stage.run(2.0, hold(NONE))));
        assert_near(stage.state.position.with_y(0.0), [0.0, 0.0, -3.0], 1e-3);
        assert!((stage.events.iter().map(|events| events.turned).sum::<f32>() - 90.0).abs() < 0.01);
        // Only third person has a facing of its own. The others face where their commands look.
        assert!((stage.state.facing() - if index == 1 { 90.0 } else { 0.0 }).abs() < 0.01);
    }
}

#[test]
fn a_tilting_deck_is_kept_until_it_is_too_steep() {
    let seesaw =
        deck().on_path(Path::default().wait(0.5).to(2.0, STILL, [0.0, 0.0, 40.0]).to(1.0, STILL, [0.0, 0.0, 70.0]));
    for stage in Stage::each(60, &[seesaw]) {
        let mut stage = stage.from([2.0, 0.0, 0.0]);
        assert!(stays_grounded(&stage.run(2.5, hold(NONE))));
        assert!(stage.run(4.0, hold(NONE)).pop().unwrap().position.y < -10.0);
    }
}

#[test]
fn a_jump_on_a_train_lands_on_the_same_spot_even_beside_a_wall_of_the_carriage() {
    let walls = [[-0.6, -0.4], [0.4, 0.6]].map(|x| block(x, [0.0, 3.0], [-2.0, 2.0]));
    for walls in [&[][..], &walls] {
        let train: Vec<Solid> =
            walls.iter().cloned().chain([deck()]).map(|part| leaving(part, [15.0, 0.0, 0.0])).collect();
        for mut stage in Stage::each(60, &train) {
            stage.run(1.0, hold(NONE));
            stage.run(0.0, hold(Buttons::JUMP));
            assert!(highest(&stage.run(1.5, hold(NONE))) > 0.9 && stage.state.is_grounded());
            let carried = 15.0 * (stage.now().0 as f32 / 60.0 - 0.5);
            assert_near(stage.state.position, [carried, 0.0, 0.0], 0.07);
            assert!(crushes(&stage).is_empty());
        }
    }
}

#[test]
fn leaving_a_platform_keeps_its_velocity_only_by_the_setting() {
    let leave = |keeps: bool, velocity: [f32; 3]| {
        let settings = FirstPersonSettings::with(|s| s.keep_platform_velocity = keeps);
        let mut stage = Stage::new(FirstPerson::new(settings, 60).unwrap(), [leaving(deck(), velocity)]);
        stage.run(1.0, hold(NONE));
        stage.run(0.0, hold(Buttons::JUMP))[0].velocity - Vec3::Y * (44.0f32.sqrt() - 20.0 / 60.0)
    };
    assert_near(leave(true, [5.0, 2.0, 0.0]), [5.0, 2.0, 0.0], 1e-3);
    assert_near(leave(true, [5.0, -2.0, 0.0]), [5.0, 0.0, 0.0], 1e-3);
    assert_near(leave(false, [5.0, 2.0, 0.0]), STILL, 1e-3);
}

#[test]
fn a_platform_does_not_carry_its_rider_through_a_wall() {
    let sheet = profile(&[[2.0, 0.5], [2.0, 5.0]]);
    for mut stage in
        [20, 60].into_iter().flat_map(|rate| Stage::each(rate, &[leaving(deck(), [40.0, 0.0, 0.0]), sheet.clone()]))
    {
        assert!(stage.run(0.8, hold(NONE)).iter().all(|state| state.position.x < 1.66 || state.position.y < -1.0));
        assert!(!stage.state.is_grounded() && crushes(&stage).is_empty());
    }
}

#[test]
fn a_thin_fast_wall_pushes_a_character_ahead_of_it() {
    let sheet = profile(&[[-3.0, 0.1], [-3.0, 5.0]]);
    for speed in [0.5, 4.0, 60.0] {
        for mut stage in [20, 144]
            .into_iter()
            .flat_map(|rate| Stage::each(rate, &[floor(), leaving(sheet.clone(), [speed, 0.0, 0.0])]))
        {
            let seconds = math::min(8.0, 60.0 / speed);
            assert!(stays_grounded(&stage.run(0.5 + seconds, hold(NONE))));
            assert_near(stage.state.position, [speed * seconds - 3.0 + 0.36, 0.0, 0.0], 0.04);
            let impact = stage.events.last().unwrap().impacts()[0];
            assert!(impact.solid == SolidId::new(1) && (impact.speed() - speed).abs() < 0.01, "{impact:?}");
        }
    }
}

#[test]
fn a_ram_at_an_angle_sweeps_a_character_along_the_wall_without_crushing_it() {
    let ram = Solid::new(Shape::cuboid([1.0, 3.0, 8.0]).unwrap()).at([-3.0, 1.6, 0.0]).turned(Rotation::yaw(-35.0));
    for mut stage in
        Stage::each(60, &[floor(), block([-90.0, 90.0], [0.0, 4.0], [1.0, 2.0]), leaving(ram, [4.0, 0.0, 0.0])])
    {
        stage.run(4.0, hold(NONE));
        assert!(stage.state.position.x > 10.0 && stage.state.position.z > 0.6 && crushes(&stage).is_empty());
    }
}

#[test]
fn crushing_is_reported_and_the_wall_wins_even_while_the_crusher_rests() {
    let there_and_back = |offset: Vec3, seconds: f32| {
        Path::default().wait(0.5).to(seconds, offset, STILL).wait(1.0).to(1.0, STILL, STILL)
    };
    let (thin_floor, thin_wall) = (profile(&[[-9.0, 0.0], [9.0, 0.0]]), profile(&[[1.0, 0.0], [1.0, 5.0]]));
    for seconds in [0.1, 2.0] {
        let press = block([-3.0, 3.0], [3.0, 6.0], [-3.0, 3.0]).on_path(there_and_back(Vec3::NEG_Y * 2.9, seconds));
        let ram = block([-6.0, -2.0], [0.1, 4.0], [-3.0, 3.0]).on_path(there_and_back(Vec3::X * 2.9, seconds));
        for crusher in [press, ram] {
            for mut stage in Stage::each(60, &[thin_floor.clone(), thin_wall.clone(), crusher]) {
                let path = stage.run(5.0, hold(NONE));
                assert_eq!(crushes(&stage), [2]);
                assert!(path.iter().all(|state| state.position.y > 0.0 && state.position.x < 0.651));
                assert!(stage.events.last().unwrap().crushed_by.is_none());
            }
        }
    }
}

#[test]
fn a_rider_falls_when_its_ground_is_removed_or_teleported_and_follows_one_that_is_moved() {
    for change in 0..3 {
        for mut stage in Stage::each(60, &[deck()]) {
            stage.run(0.5, hold(NONE));
            let (id, next, pose) = (SolidId::new(0), Moment(stage.now().0 + 1), Pose::at([9.0, -0.15, 0.0]));
            match change {
                0 => stage.scene.remove(id, next),
                1 => stage.scene.teleport(id, next, pose),
                _ => stage.scene.move_to(id, next, pose),
            }
            .unwrap();
            stage.run(0.5, hold(NONE));
            assert_eq!(
                (stage.state.is_grounded(), stage.state.position.x.round()),
                [(false, 0.0), (false, 0.0), (true, 9.0)][change]
            );
        }
    }
}

#[test]
fn a_character_steps_onto_a_rising_lift_and_lands_on_one() {
    let lift = leaving(block([1.0, 30.0], [-9.0, 0.0], [-4.0, 4.0]), [0.0, 1.5, 0.0]);
    for stage in Stage::each(60, &[floor(), lift]) {
        let mut stage = stage.from([0.0, 0.0, 0.0]);
        stage.run(0.35, hold(NONE));
        assert!(
            stays_grounded(&stage.run(1.0, go(0.0, NONE))) && stage.state.position.y > 1.2,
            "{:?}",
            stage.state.position
        );
        stage.state.teleport(stage.state.position + Vec3::Y * 3.0);
        assert!(stays_grounded(&stage.run(2.0, hold(NONE))[45..]));
    }
}
