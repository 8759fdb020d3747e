use surefoot_collide::Tag;
use surefoot_motion::{Buttons, Character, Noclip};

use crate::rig::{NONE, block, floor, go, hold};
use crate::stage::{Stage, near, only};

const NOCLIP: Tag = Tag::new("noclip");

fn before_a_wall(toggle: Buttons) -> impl Iterator<Item = Stage> {
    let wall = block([2.0, 6.0], [0.0, 9.0], [-9.0, 9.0]);
    Stage::each(&only("noclip", Noclip::with(|noclip| noclip.toggle = toggle)), &[floor(), wall])
}

#[test]
fn no_button_starts_it_by_default() {
    for mut stage in before_a_wall(Noclip::default().toggle) {
        stage.run(1.0, go(0.0, Buttons::from_bits(u8::MAX)));
        assert!(stage.mode_changes().is_empty() && stage.state.position.x < 2.0);
    }
}

#[test]
fn one_press_flies_through_walls_and_the_next_falls() {
    for mut stage in before_a_wall(Buttons::USE) {
        stage.run(1.0, go(0.0, Buttons::USE));
        near(stage.state.velocity.x, 16.0, 0.01);
        stage.run(0.2, hold(Buttons::JUMP));
        stage.run(1.0, hold(NONE));
        assert!(stage.state.position.x > 6.0 && stage.state.position.y > 2.0);
        stage.until(hold(Buttons::USE), Character::is_grounded);
        assert_eq!(stage.mode_changes(), [Tag::NONE]);
    }
}

#[test]
fn ending_it_inside_a_wall_puts_the_character_outside_and_does_not_throw_it() {
    for x in [1.9, 2.1, 3.5, 5.9] {
        for mut stage in before_a_wall(NONE) {
            stage.state.set_mode(NOCLIP);
            stage.step(hold(NONE));
            stage.state.teleport([x, 3.0, 0.0]);
            stage.run(0.1, hold(NONE));
            assert_eq!(stage.state.position.x, x);
            stage.state.set_mode(Tag::NONE);
            stage.until(hold(NONE), Character::is_grounded);
            near((stage.state.position.x - 4.0).abs(), 2.36, 0.05);
        }
    }
}
