//! What only 2D characters and an arena's players do.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::arena::{self, Motor};
use bevy_surefoot::surefoot::level::Level2d;
use bevy_surefoot::surefoot::motion::{Command2d, ImpactKind, SettingsError};
use bevy_surefoot::{ArenaRules, BuildContext, ControllerPlugin, ControllerSettings};

use crate::harness::*;

fn drone(app: &mut App, x: f32, speed: f32) -> Entity {
    app.spawn((
        KinematicController2d::default(),
        KinematicVelocity2d(Vec2::X * speed),
        Transform::from_xyz(x, 0.0, 0.0),
    ))
}

fn among_others() -> PlatformerController {
    PlatformerController(PlatformerSettings::with(|settings| settings.blocked_by_characters = true))
}

#[test]
fn a_runner_stops_at_another_character_until_that_is_disabled() {
    let mut app = app();
    app.listen::<Bumped>().spawn(floor_2d());
    let right = CharacterCommand(Command2d::new([1.0, 0.0], Buttons::NONE));
    let [runner, ghost] = [among_others(), default()]
        .map(|controller| app.spawn((controller, right, Transform::from_xyz(0.0, 13.0, 0.0))));
    let guard = app.spawn((PlatformerController::default(), Transform::from_xyz(50.0, 13.0, 0.0)));
    assert_near(app.frames(60).place(runner), vec3(37.9, 12.1, 0.0), 0.05);
    assert!(app.place(ghost).x > 100.0);
    assert!(app.heard::<Bumped>().iter().any(|bump| (bump.entity, bump.other) == (runner, Some(guard))));

    app.edit(guard, |state: &mut CharacterState2d| state.disabled = true);
    assert!(app.frames(30).place(runner).x > 100.0);
}

#[test]
fn a_character_stands_on_another() {
    let mut app = app();
    app.spawn(floor_2d());
    let [_, upper] = [13.0, 80.0].map(|height| app.spawn((among_others(), Transform::from_xyz(0.0, height, 0.0))));
    assert_near(app.frames(60).place(upper), Vec3::Y * 36.2, 0.05);
    assert!(app.the::<CharacterState2d>(upper).is_grounded());
}

#[test]
fn a_bump_says_what_kind_of_thing_was_met_and_after_how_far() {
    let mut app = app();
    let wall = app.listen::<Bumped>().spawn((Collider2d::rectangle(20.0, 200.0), Transform::from_xyz(40.1, 0.0, 0.0)));
    // It has 24 to go, at 10 a tick.
    drone(&mut app, 0.0, 600.0);
    let bump = app.frames(10).heard::<Bumped>()[0];
    assert_eq!((bump.other, bump.kind, bump.normal), (Some(wall), Some(ImpactKind::Wall), Vec3::NEG_X));
    assert!((bump.distance - 4.0).abs() < 0.01, "{}", bump.distance);
}

#[test]
fn move_by_moves_once_and_a_disabled_character_not_at_all() {
    let mut app = app();
    let drone = drone(&mut app, 10.0, 0.0);
    app.frames(2).edit(drone, |state: &mut CharacterState2d| state.move_by(flip_y(vec2(5.0, 7.0))));
    assert_near(app.frames(5).place(drone), vec3(15.0, 7.0, 0.0), 1e-3);

    app.edit(drone, |state: &mut CharacterState2d| state.disabled = true);
    app.edit(drone, |velocity: &mut KinematicVelocity2d| velocity.x = 60.0);
    assert_near(app.frames(5).place(drone), vec3(15.0, 7.0, 0.0), 1e-3);
    app.edit(drone, |state: &mut CharacterState2d| state.disabled = false);
    assert_near(app.frames(11).place(drone), vec3(25.0, 7.0, 0.0), 0.01);
}

#[test]
fn a_one_way_gate_blocks_on_the_side_that_it_faces_and_mirrors_with_its_entity() {
    for mirror in [1.0, -1.0] {
        let mut app = app();
        let gate = Collider2d::rectangle(4.0, 200.0).one_way_facing(Vec2::X);
        app.spawn((gate, Transform::from_scale(vec3(mirror, 1.0, 1.0))));
        let [in_front, behind] = [mirror, -mirror].map(|side| drone(&mut app, 30.0 * side, -60.0 * side));
        assert_near(app.frames(61).place(in_front), Vec3::X * 8.1 * mirror, 0.01);
        assert_near(app.place(behind), Vec3::X * 30.0 * mirror, 0.2);
    }
}

#[test]
fn a_moving_collider_pushes_unless_it_is_dynamic() {
    let block = Collider2d::rectangle(20.0, 60.0);
    for (collider, expected) in [(block.clone(), 46.1), (block.dynamic(), 0.0)] {
        let mut app = app();
        let block = app.spawn((collider, MovingPlatform, Transform::from_xyz(-30.0, 0.0, 0.0)));
        let drone = drone(&mut app, 0.0, 0.0);
        for _ in 0..60 {
            app.frames(1).edit(block, |transform: &mut Transform| transform.translation.x += 1.0);
        }
        assert_near(app.frames(3).place(drone), Vec3::X * expected, 0.2);
    }
}

#[test]
fn a_flipped_spawn_stands_on_its_levels_colliders() {
    let (mut app, level) = (app(), Level2d::course());
    app.world_mut().spawn_batch(Collider2d::from_world(level.world()).collect::<Vec<_>>());
    let centre = level.spawns()[0].centre(24.0);
    let player = app.spawn((PlatformerController::default(), Transform::from_translation(flip_y(centre).extend(0.0))));
    assert_near(app.frames(30).place(player), vec3(centre.x, -centre.y, 0.0), 0.5);
    assert!(app.the::<CharacterState2d>(player).is_grounded());
}

#[test]
fn an_arena_controller_of_a_games_own_has_more_feels_and_fewer_layers() {
    #[derive(Component)]
    struct Ghost;

    impl ControllerSettings for Ghost {
        type State = ArenaState;

        fn build(&self, context: &BuildContext) -> Result<Arc<ArenaRules>, SettingsError> {
            let (usual, mut slow) = (ArenaSettings::top_down(), ArenaSettings::top_down());
            slow.speed = 60.0;
            let motor = Motor::new(&usual, context.tick_rate)?.with_feel("slow", &slow)?.cycling_on(Buttons::USE);
            Ok(Arc::new(ArenaRules::new(usual, context.tick_rate)?.with_motor(motor).with_layers(Layers::DEFAULT)))
        }
    }

    let mut app = app_with(|app| _ = app.add_plugins(ControllerPlugin::<Ghost>::default()));
    for (x, layers) in [(100.0, Layers::from_bits(2)), (300.0, Layers::DEFAULT)] {
        app.spawn((Collider2d::rectangle(20.0, 400.0).on_layers(layers), Transform::from_xyz(x, 0.0, 0.0)));
    }
    let ghost =
        app.spawn((Ghost, CharacterCommand(arena::Command::default().moving([1.0, 0.0]).holding(Buttons::USE))));
    assert_near(*app.frames(30).the::<DrawnVelocity>(ghost), Vec3::X * 60.0, 0.1);
    let stopped = app.frames(400).place(ghost).x;
    assert!((240.0..290.0).contains(&stopped), "{stopped}");
}
