//! What a script can make a 3D character do.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::{FlatWorld, Moment, Path, Scene, Shape, Solid, SolidId, World};
use surefoot::level::Level;
use surefoot::motion::{Character, Kinematic};

use crate::input::Input;
use crate::script::Script;
use crate::{Game, assert_near, courier, standing, standing_in};

const WALKER: &str = include_str!("../../examples/scripts/walker.lua");
const JUMP_BUFFER: &str = include_str!("../../examples/scripts/jump_buffer.lua");

fn block(size: [f32; 3], centre: [f32; 3]) -> Solid {
    Solid::new(Shape::cuboid(size).unwrap()).at(centre)
}

fn on_a_floor(solids: impl IntoIterator<Item = Solid>) -> World {
    World::new([block([80.0, 1.0, 80.0], [0.0, -0.5, 0.0])].into_iter().chain(solids)).unwrap()
}

fn play_frame(game: &Game<Kinematic>, script: &Script, input: Input) {
    input.show(&game.lua);
    script.call("on_update", 1.0 / 60.0).unwrap();
    script.call("on_fixed_update", 1.0 / 60.0).unwrap();
}

/// The first tick on which the walker script differs from straight calls with this speed.
fn first_difference(walk_speed: f32) -> Option<u64> {
    let (level, kinematic, mut random) = (Level::course(), courier(), Pcg32::seed_from_u64(7));
    let scene = Scene::new(level.world().clone(), 60).unwrap();
    let mut straight = Character::at(level.spawns()[0].position);
    let mut game = Game::of(courier(), straight);
    let script = Script::attach(&game.lua, "walker.lua", WALKER, "hero").unwrap();

    let (mut input, mut jumps, mut impacts) = (Input::default(), 0, 0);
    for tick in 1..=3000 {
        if tick % 150 == 1 {
            input.stick = (random.random_range(-1.0..1.0), random.random_range(-1.0..1.0));
        }
        input.jump = random.random_bool(0.02);
        play_frame(&game, &script, input);
        game.characters.step(&scene.at(Moment(tick)));

        kinematic.set_velocity(&mut straight, [walk_speed * input.stick.0, 0.0, walk_speed * input.stick.1]);
        if input.jump {
            kinematic.jump(&mut straight, 6.0);
        }
        let events = kinematic.advance(&mut straight, &scene.at(Moment(tick)));
        // Printed floats differ whenever their bits do, even 0 and -0.
        if format!("{:?}", (game.hero(), game.events())) != format!("{:?}", (straight, &events)) {
            return Some(tick);
        }
        assert_eq!(game.eval::<[f32; 3]>("C.state('hero').velocity"), straight.velocity.to_array());
        (jumps, impacts) = (jumps + u32::from(events.jumped), impacts + events.impacts().len());
    }
    assert!(jumps > 10 && impacts > 100, "{jumps} jumps and {impacts} impacts are too dull a run");
    None
}

#[test]
fn a_scripted_run_has_the_bits_of_one_made_straight_on_the_controller() {
    assert_eq!(first_difference(3.5), None);
    assert_eq!(first_difference(3.500_001), Some(1));
}

#[test]
fn a_jump_buffer_lands_a_press_made_just_before_landing() {
    // The first jump lasts 45 ticks.
    let jumps = |source, second_press| {
        let mut game = standing();
        let script = Script::attach(&game.lua, "script.lua", source, "hero").unwrap();
        let jumps_on = |tick: &u32| {
            play_frame(&game, &script, Input { jump: [0, second_press].contains(tick), ..Input::default() });
            game.characters.step(&FlatWorld::default());
            game.events().jumped
        };
        (0..120).filter(jumps_on).count()
    };
    assert_eq!(jumps(JUMP_BUFFER, 42), 2);
    assert_eq!(jumps(WALKER, 42), 1, "it has no buffer");
    assert_eq!(jumps(WALKER, 50), 2, "after landing it needs none");
    assert_eq!(jumps(JUMP_BUFFER, 30), 1, "a press runs out");
}

#[test]
fn a_jump_is_queued_for_one_tick_and_the_largest_counts() {
    let (mut game, floor) = (standing(), FlatWorld::default());
    game.run("assert(C.jump('hero', 8) == true and C.jump('hero', 3) == true and C.state('hero').grounded)");
    game.steps(1, &floor);
    game.run("assert(C.state('hero').grounded == false)");
    assert_near(game.eval("C.state('hero').velocity[2]"), 8.0 - 16.0 / 60.0, 1e-4);

    game.run("assert(C.jump('hero', 20) == true)");
    for _ in 0..120 {
        game.steps(1, &floor);
        assert!(!game.events().jumped);
    }
    assert!(game.hero().is_grounded());
}

#[test]
fn a_velocity_holds_and_its_y_is_ignored() {
    let mut game = standing();
    game.run("assert(C.set_velocity('hero', 2, 50, -1) == true)");
    game.steps(60, &FlatWorld::default());
    assert!(game.hero().position.abs_diff_eq([2.0, 0.02, -1.0].into(), 1e-3));
    assert_eq!(game.eval::<Vec<f32>>("C.state('hero').velocity"), [2.0, 0.0, -1.0]);
}

/// Where a script that walks along +X for two seconds ends.
fn walk(solids: impl IntoIterator<Item = Solid>, vz: f32) -> Character {
    let world = on_a_floor(solids);
    let mut game = standing_in(&world);
    game.run(&format!("C.set_velocity('hero', 3, 0, {vz})"));
    game.steps(120, &world);
    *game.hero()
}

#[test]
fn stairs_are_climbed_up_to_the_step_height() {
    let stairs = |rise: f32| [1.0, 2.0, 3.0].map(|step| block([20.0, 2.0 * rise * step, 9.0], [10.0 + step, 0.0, 0.0]));
    // Ground holds a character from up to a quarter more than its skin.
    assert_near(walk(stairs(0.29), 0.0).position.y, 3.0 * 0.29 + 0.02, 0.005);
    assert_near(walk(stairs(0.32), 0.0).position.y, 0.02, 0.005);
}

#[test]
fn slopes_are_climbed_up_to_the_limit() {
    let ramp = |gradient: f32| {
        let side = |z| [[1.0, 0.0, z], [11.0, 0.0, z], [11.0, 10.0 * gradient, z]];
        [Solid::new(Shape::hull([side(-5.0), side(5.0)].concat()).unwrap())]
    };
    // 40° and 44°, round a limit of 42°.
    assert!(walk(ramp(0.84), 0.0).position.y > 2.0);
    assert!(walk(ramp(0.97), 0.0).position.y < 0.4);
}

#[test]
fn a_wall_is_slid_along() {
    let end = walk([block([1.0, 6.0, 40.0], [1.5, 0.0, 0.0])], 2.0).position;
    assert_near(end.x, 1.0 - 0.4 - 0.02, 1e-3);
    assert_near(end.z, 4.0, 0.01);
}

#[test]
fn a_platform_carries_a_character_and_is_its_ground_entity() {
    let ferry =
        block([2.0, 1.0, 2.0], [0.0, -0.5, 0.0]).on_path(Path::default().wait(0.5).to(1.0, [5.0, 1.0, 0.0], [0.0; 3]));
    let scene = Scene::new(World::new([block([1.0; 3], [0.0, -9.0, 0.0]), ferry]).unwrap(), 60).unwrap();
    let mut game = standing_in(&scene.at(Moment(0)));
    game.characters.name_solid(SolidId::new(0), "rock");
    game.characters.name_solid(SolidId::new(1), 41);
    for tick in 1..=100 {
        game.characters.step(&scene.at(Moment(tick)));
        game.run("local state = C.state('hero') assert(state.grounded and state.ground_entity == 41)");
    }
    assert!(game.hero().position.abs_diff_eq([5.0, 1.02, 0.0].into(), 1e-3));
}
