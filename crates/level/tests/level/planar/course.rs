use glam::vec2;
use surefoot_collide::{Moment, Scene2d};
use surefoot_motion::{Buttons, Character2d, Command2d, Controller2d, Platformer, PlatformerSettings};

use super::*;

const TILE: f32 = 16.0;

/// Where the feet are, in tiles, in each tick of play from a column of the ground. `decide` gives the stick and jump.
fn play(
    settings: PlatformerSettings,
    column: f32,
    ticks: u32,
    mut decide: impl FnMut(&Character2d, &Level2d) -> (f32, bool),
) -> Vec<Vec2> {
    let level = Level2d::course();
    let (scene, platformer) =
        (Scene2d::new(level.world().clone(), 60).unwrap(), Platformer::new(settings, 60).unwrap());
    let mut character = Character2d::at([column * TILE, 20.0 * TILE - 12.5]);
    let mut step = |tick: u32| {
        let (run, jump) = decide(&character, &level);
        let command = Command2d::new([run, 0.0], if jump { Buttons::JUMP } else { Buttons::default() });
        platformer.step(&mut character, command, &scene.at(Moment(tick.into())));
        (character.position + Vec2::Y * 12.0) / TILE
    };
    (1..=ticks).map(&mut step).collect()
}

#[test]
fn the_hill_the_steps_and_the_gaps_can_be_crossed_both_ways() {
    for (from, to, way) in [(3.0, 63.0, 1.0), (63.0, 3.0, -1.0)] {
        let path = play(PlatformerSettings::default(), from, 900, |character, level| {
            let at_edge = level.world().ray(character.position + Vec2::X * way, [0.0, 100.0], Layers::ALL).is_none();
            (way, character.is_grounded() && (at_edge || character.is_on_wall()))
        });
        assert!(path.iter().any(|feet| (feet.x - to).abs() < 0.5 && feet.y < 20.1), "{:?}", path.last());
    }
}

#[test]
fn the_shelves_can_be_climbed_from_below() {
    let path = play(PlatformerSettings::default(), 8.5, 300, |character, _| (0.0, character.is_grounded()));
    assert!(path[200..].iter().all(|feet| feet.y < 11.1), "{:?}", path.last());
}

#[test]
fn the_ferry_crosses_its_gap() {
    let path = play(PlatformerSettings::default(), 67.5, 170, |_, _| (0.0, false));
    assert!(path[169].abs_diff_eq(vec2(74.5, 20.0), 0.1), "{}", path[169]);
}

#[test]
fn wall_jumps_climb_the_shaft() {
    let (mut way, mut held) = (1.0, false);
    let path = play(PlatformerSettings::agile(), 97.5, 600, |character, _| {
        let rising = character.velocity.y < -100.0;
        let press = !held && (character.is_grounded() || character.is_on_wall());
        if press && !character.is_grounded() {
            way = -way;
        }
        held = press || held && rising;
        (way, held)
    });
    assert!(path.iter().any(|feet| feet.y < 7.0), "{:?}", path.last());
}
