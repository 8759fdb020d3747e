//! Characters that meet each other.

use surefoot::collide::{FlatWorld, Layers};
use surefoot::motion::{Character, Character2d, Kinematic};
use surefoot_lua::{EntityReader, Scripted};

use crate::planar::{controller, platformer, room};
use crate::{COURIER, Game, assert_near, courier, standing};

/// Two couriers' radii and a skin.
const APART: f32 = 0.82;

/// Where the hero is after a second at 4 m/s.
fn walk(game: &mut Game<Kinematic>) -> f32 {
    game.run("C.set_velocity('hero', 4, 0, 0)");
    game.steps(60, &FlatWorld::default());
    game.hero().position.x
}

fn ground_entity<C: Scripted>(game: &Game<C>) -> Option<String> {
    game.eval("C.state('hero').ground_entity")
}

#[test]
fn a_character_stops_at_another_until_that_is_moved_or_removed() {
    let mut game = standing();
    game.characters.insert("porter", courier(), Character::at([2.0, 0.02, 0.0]));
    assert_near(walk(&mut game), 2.0 - APART, 0.01);
    assert_eq!(game.characters.entity_of(game.events().impacts()[0].solid), Some("porter".into()));

    game.characters.edit("porter", |porter| porter.teleport([3.0, 0.02, 0.0]));
    game.steps(1, &FlatWorld::default());
    assert_near(game.hero().position.x, 2.0 - APART + 4.0 / 60.0, 0.01);
    assert_near(walk(&mut game), 3.0 - APART, 0.01);

    game.characters.insert("porter", courier(), Character::at([5.0, 0.02, 0.0]));
    assert_near(walk(&mut game), 5.0 - APART, 0.01);
    game.characters.remove("porter");
    assert_near(walk(&mut game), 9.0 - APART, 0.01);
}

#[test]
fn two_that_walk_at_each_other_meet_in_the_middle() {
    let mut game = standing();
    game.characters.insert(2, courier(), Character::at([4.0, 0.02, 0.0]));
    game.run("C.set_velocity(2, -4, 0, 0)");
    let (hero, other) = (walk(&mut game), game.characters.get(2).unwrap().position.x);
    assert_near(other - hero, APART, 0.01);
    assert_near((other + hero) / 2.0, 2.0, 0.07);
}

#[test]
fn a_layer_that_does_not_meet_characters_passes_through_them() {
    let ghost = EntityReader::new(60).with_layer("couriers", Layers::DEFAULT).kinematic(COURIER).unwrap();
    let mut game = Game::of(ghost.clone(), Character::at([0.0; 3]));
    game.characters.insert("porter", ghost, Character::at([2.0, 0.0, 0.0]));
    assert_near(walk(&mut game), 4.0, 1e-3);
}

#[test]
fn one_that_stands_on_another_has_it_as_its_ground_entity() {
    let cube = || EntityReader::new(60).kinematic(r#"{"CharacterController3D": {}, "BoxCollider3D": {}}"#).unwrap();
    let mut game = Game::of(cube(), Character::at([0.0, 3.0, 0.0]));
    game.characters.insert("crate", cube(), Character::at([0.0, 0.52, 0.0]));
    game.steps(60, &FlatWorld::default());
    assert_eq!(ground_entity(&game).as_deref(), Some("crate"));
    assert_near(game.hero().position.y, 1.54, 0.01);

    game.characters.remove("crate");
    game.characters.insert("newcomer", cube(), Character::at([9.0, 0.52, 0.0]));
    assert_eq!(ground_entity(&game), None);
}

#[test]
fn a_platformer_stops_at_another_unless_it_is_told_not_to_or_that_is_disabled() {
    let reaches = |more_fields, disabled| {
        let mut game = platformer(more_fields);
        game.characters.insert("miner", controller(more_fields), Character2d::at([40.0, -10.1]));
        game.characters.edit("miner", |miner| miner.disabled = disabled);
        game.run("C.set_velocity('hero', 60, 0)");
        game.steps(60, &room());
        game.hero().position.x
    };
    assert_near(reaches("", false), 29.9, 0.02);
    assert_near(reaches("", true), 60.0, 0.02);
    assert_near(reaches(r#", "blocked_by_characters": false"#, false), 60.0, 0.02);
}

#[test]
fn a_kinematic_2d_character_lands_on_another() {
    let square = || EntityReader::new(60).kinematic_2d(r#"{"Kinematic2D": {"shape": {"box": {"size": [10, 10]}}}}"#);
    let mut game = Game::of(square().unwrap(), Character2d::at([0.0, -60.0]));
    game.characters.insert("crate", square().unwrap(), Character2d::at([0.0, -20.0]));
    game.run("C.set_velocity('hero', 0, 90) assert(C.triggers == nil)");
    game.steps(60, &room());
    assert_eq!(ground_entity(&game).as_deref(), Some("crate"));
    assert_near(game.hero().position.y, -30.1, 0.02);
}
