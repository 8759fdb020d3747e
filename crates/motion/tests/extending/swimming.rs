use surefoot_collide::{Solid, Tag};
use surefoot_motion::{Buttons, Command, Swim};

use crate::rig::{NONE, block, flat_speed, floor, go, hold, profile, rests, tan};
use crate::stage::{Stage, near, only};

const SWIM: Tag = Tag::new("swim");

/// Water up to `depth` over the floor.
fn pool(swim: Swim, depth: f32, bank: Option<Solid>) -> impl Iterator<Item = Stage> {
    let water = block([-40.0, 40.0], [-1.0, depth], [-40.0, 40.0]).as_trigger(Tag::new("water"));
    let solids: Vec<_> = [floor(), water].into_iter().chain(bank).collect();
    Stage::each(&only("swim", swim), &solids)
}

#[test]
fn swimming_starts_at_the_waist() {
    for (depth, mode) in [(0.85, Tag::NONE), (0.95, SWIM)] {
        for mut stage in pool(Swim::default(), depth, None) {
            stage.run(2.0, go(0.0, NONE));
            assert_eq!((stage.state.mode(), (flat_speed(&stage.state) - 3.8).abs() < 0.01), (mode, mode == SWIM));
        }
    }
}

#[test]
fn a_swimmer_who_rises_at_any_speed_comes_to_rest_with_the_head_out() {
    for speed in [3.8, 20.0] {
        for depth in [4.0, 4.2, 4.4] {
            for mut stage in pool(Swim::with(|swim| swim.speed = speed), depth, None) {
                stage.run(2.0, hold(Buttons::JUMP));
                assert_eq!(stage.mode_changes(), [SWIM]);
                assert!(rests(&stage.run(0.3, hold(Buttons::JUMP))));
                near(depth - stage.state.position.y, 1.1, 0.1);
            }
        }
    }
}

#[test]
fn a_swimmer_dives_by_look_or_crouch_and_otherwise_sinks_slowly() {
    let look_down = Command::new([0.0, 1.0], 0.0, -89.0, NONE);
    for (command, speed) in [(look_down, -3.8), (hold(Buttons::CROUCH), -3.8), (hold(NONE), -0.4)] {
        for mut stage in pool(Swim::default(), 20.0, None) {
            stage.state.position.y = 15.0;
            stage.run(2.0, command);
            near(stage.state.velocity.y, speed, 0.01);
        }
    }
}

#[test]
fn a_swimmer_hops_out_onto_a_low_bank_but_not_at_a_wall() {
    for (height, gets_out) in [(3.0, true), (3.4, true), (4.5, false)] {
        for mut stage in pool(Swim::default(), 3.0, Some(block([2.0, 60.0], [0.0, height], [-9.0, 9.0]))) {
            stage.state.position.y = 1.6;
            stage.run(3.0, go(0.0, NONE));
            assert_eq!((stage.state.position.y > height, stage.jumps()), (gets_out, gets_out.into()), "{height}");
        }
    }
}

#[test]
fn a_swimmer_wades_up_a_beach_without_a_hop() {
    for degrees in [10.0, 40.0] {
        for mut stage in pool(Swim::default(), 2.0, Some(profile(&[[1.0, 0.0], [41.0, 40.0 * tan(degrees)]]))) {
            stage.until(go(0.0, NONE), |state| state.position.y > 2.0);
            assert_eq!((stage.mode_changes(), stage.jumps()), (vec![SWIM, Tag::NONE], 0));
        }
    }
}

#[test]
fn one_who_ducks_into_shallow_water_can_stand_up_again() {
    for mut stage in pool(Swim::default(), 0.7, None) {
        stage.run(1.0, hold(Buttons::CROUCH));
        assert_eq!(stage.mode_changes(), [SWIM]);
        stage.run(1.0, hold(NONE));
        assert_eq!((stage.mode_changes(), stage.state.crouch()), (vec![Tag::NONE], 0.0));
        assert!(stage.state.is_grounded());
    }
}
