//! Scripts in 2D.

use surefoot::collide::{Shape2d, Solid2d, SolidId, World2d};
use surefoot::motion::{Character2d, Platformer, Stride};
use surefoot_lua::EntityReader;

use crate::{Game, assert_near};

/// From -100 to 100 across, with its floor at 0 and its ceiling at -120.
pub(crate) fn room() -> World2d {
    let centres = [[0.0, 200.0], [0.0, -320.0], [-300.0, 0.0], [300.0, 0.0]];
    World2d::new(centres.map(|centre| Solid2d::new(Shape2d::rectangle([400.0, 400.0]).unwrap()).at(centre))).unwrap()
}

pub(crate) fn controller(more_fields: &str) -> Platformer {
    let entity = format!(r#"{{"Platformer2D": {{"shape": {{"box": {{"size": [10, 20]}}}} {more_fields}}}}}"#);
    EntityReader::new(60).platformer(entity).unwrap()
}

pub(crate) fn platformer(more_fields: &str) -> Game<Platformer> {
    let mut game = Game::of(controller(more_fields), Character2d::at([0.0, -10.0]));
    game.steps(2, &room());
    game
}

#[test]
fn a_scripted_platformer_has_the_bits_of_one_given_strides() {
    let agrees = |jump_speed: f32| {
        let (mut game, controller, room) = (platformer(""), controller(""), room());
        let mut straight = *game.hero();
        (0..600).all(|tick| {
            let (run, jumps) = (if tick / 100 % 2 == 0 { 130.0 } else { -90.0 }, tick % 37 == 0);
            game.run(&format!("if {tick} % 100 == 0 then C.set_velocity('hero', {run}, -999) end"));
            game.run(&format!("if {jumps} then C.jump('hero', 600) end"));
            game.steps(1, &room);
            let events =
                controller.advance(&mut straight, Stride::new(run, if jumps { jump_speed } else { 0.0 }), &room);
            format!("{:?}", (game.hero(), game.events())) == format!("{:?}", (straight, events))
        })
    };
    assert!(agrees(600.0) && !agrees(600.0001));
}

#[test]
fn a_state_tells_of_ground_walls_and_ceilings() {
    let (mut game, room) = (platformer(""), room());
    game.characters.name_solid(SolidId::new(0), 5);
    let state = "local it = C.state('hero') return it.grounded, it.on_wall, it.on_ceiling, it.ground_entity";
    game.run("C.set_velocity('hero', 120, 0)");
    game.steps(10, &room);
    assert_eq!(game.eval::<Vec<f32>>("C.state('hero').velocity"), [120.0, 0.0]);
    assert_eq!(game.eval::<(_, _, _, _)>(state), (true, false, false, Some(5)));
    game.steps(50, &room);
    assert_eq!(game.eval::<(_, _, _, _)>(state), (true, true, false, Some(5)));
    game.run("C.set_velocity('hero', 0, 0) C.jump('hero', 9000)");
    game.steps(1, &room);
    assert_eq!(game.eval::<(_, _, _, _)>(state), (false, false, true, None::<i32>));
}

#[test]
fn a_jump_in_the_air_counts_only_if_the_entity_has_a_grace_time() {
    let jumps = |more_fields, height: f32| {
        let mut game = platformer(more_fields);
        game.characters.edit("hero", |hero| hero.position.y -= height);
        game.steps(1, &room());
        game.run("assert(not C.state('hero').grounded and C.jump('hero', 300))");
        (0..30).any(|_| {
            game.steps(1, &room());
            game.events().jumped
        })
    };
    assert!(!jumps("", 5.0) && !jumps(r#", "preset": "agile""#, 5.0));
    assert!(jumps(r#", "jump_buffer": 0.2"#, 5.0));
    assert!(jumps(r#", "coyote_time": 0.2"#, 60.0));
}

#[test]
fn a_kinematic_character_takes_both_speeds_and_has_no_jump() {
    let entity = r#"{"Kinematic2D": {"shape": {"circle": {"radius": 5}}, "motion_mode": "free"}}"#;
    let mut game = Game::of(EntityReader::new(60).kinematic_2d(entity).unwrap(), Character2d::at([0.0, -20.0]));
    game.run("assert(C.set_velocity('hero', 300, -40) and C.jump('hero', 100) == false)");
    game.steps(60, &room());
    assert_near(game.hero().position.x, 94.9, 0.02);
    assert_near(game.hero().position.y, -60.0, 0.02);

    game.characters.edit("hero", |hero| hero.frozen = true);
    game.steps(60, &room());
    assert_near(game.hero().position.y, -60.0, 0.02);
}

#[test]
fn a_frozen_platformer_ignores_its_script() {
    let mut game = platformer("");
    let start = game.hero().position;
    game.characters.edit("hero", |hero| hero.frozen = true);
    game.run("C.set_velocity('hero', 60, 0) C.jump('hero', 300)");
    game.steps(10, &room());
    assert_eq!(game.hero().position, start);
    game.characters.edit("hero", |hero| hero.frozen = false);
    game.steps(10, &room());
    assert_near(game.hero().position.x, 10.0, 0.01);
}
