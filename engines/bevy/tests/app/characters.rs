use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::{
    Command, Command2d, Controller, FirstPerson, SettingsError, Surface, Switch, ThirdPerson,
};
use bevy_surefoot::{BuildContext, ControllerPlugin, ControllerSettings, KeepRotation, MovementRules};

use crate::harness::*;

fn walker(app: &mut App, transform: Transform) -> Entity {
    app.spawn(floor());
    app.spawn((FirstPersonController::default(), transform))
}

#[test]
fn a_character_starts_at_its_transform_and_lands() {
    let mut app = app();
    let player = walker(app.listen::<Landed>(), Transform::from_xyz(3.0, 2.0, 4.0));
    assert_near(app.frames(60).place(player), vec3(3.0, 0.0, 4.0), 0.02);
    let landings = app.heard::<Landed>();
    assert!(matches!(landings[..], [Landed { entity, speed, .. }] if entity == player && speed > 8.0), "{landings:?}");
}

#[test]
fn the_picture_moves_evenly_at_any_frame_rate() {
    for rate in [30, 59, 144, 500] {
        let mut app = app();
        let player = walker(&mut app, default());
        app.edit(player, |command: &mut CharacterCommand| command.0 = forward());
        app.frames(60).frame_time(Duration::from_secs(1) / rate);
        let speed = FirstPersonSettings::default().run_speed;
        for _ in 0..40 {
            let before = app.place(player);
            assert_near((app.frames(1).place(player) - before) * rate as f32, Vec3::NEG_Z * speed, 0.02);
        }
    }
}

#[test]
fn fixed_systems_find_the_transform_where_the_state_is() {
    let mut app = app();
    let player = walker(&mut app, default());
    app.edit(player, |command: &mut CharacterCommand| command.0 = forward());
    let check = |player: Single<(&CharacterState, &Transform)>| assert_eq!(player.0.position, player.1.translation);
    app.frames(1).add_systems(FixedUpdate, (check.before(SurefootSystems::Step), check.after(SurefootSystems::Step)));
    app.frame_time(Duration::from_millis(7));
    assert_ne!(app.frames(101).place(player), app.the::<CharacterState>(player).position);
}

#[test]
fn an_edit_in_any_schedule_is_a_teleport_with_no_glide() {
    #[derive(Resource)]
    struct Now;
    let by_transform =
        |_: Res<Now>, mut player: Single<&mut Transform, With<CharacterState>>, mut commands: Commands| {
            player.translation = vec3(50.0, 0.01, 0.0);
            commands.remove_resource::<Now>();
        };
    let by_state = |_: Res<Now>, mut player: Single<&mut CharacterState>, mut commands: Commands| {
        player.teleport([50.0, 0.01, 0.0]);
        commands.remove_resource::<Now>();
    };
    for case in 0..8 {
        let mut app = app();
        let player = walker(app.listen::<Teleported>(), default());
        let edit =
            if case < 4 { by_transform.into_configs() } else { by_state.into_configs() }.run_if(resource_exists::<Now>);
        match case % 4 {
            0 => app.add_systems(PreUpdate, edit),
            1 => app.add_systems(FixedUpdate, edit.before(SurefootSystems::Step)),
            2 => app.add_systems(FixedUpdate, edit.after(SurefootSystems::Step)),
            _ => app.add_systems(Update, edit),
        };
        app.frame_time(Duration::from_millis(5));
        app.frames(30).heard::<Teleported>();
        app.insert_resource(Now);
        let places: Vec<_> = (0..20).map(|_| app.frames(1).place(player).x).collect();
        assert!(
            places.iter().all(|x| [0.0, 50.0].contains(x)) && places.is_sorted() && places[19] == 50.0,
            "{case}: {places:?}"
        );
        assert_eq!(app.heard::<Teleported>().len(), 1, "{case}");
    }
}

#[test]
fn the_transform_faces_the_look_unless_the_game_keeps_it() {
    let mut app = app();
    let player = walker(&mut app, default());
    let own = Quat::from_rotation_x(1.0);
    let kept = app.spawn((
        FirstPersonController::default(),
        KeepRotation,
        Transform::from_rotation(own).with_scale(Vec3::splat(2.0)),
    ));
    for entity in [player, kept] {
        app.edit(entity, |command: &mut CharacterCommand| command.0 = Command::new([0.0; 2], 90.0, 40.0, default()));
    }
    assert_near(*app.frames(3).the::<Transform>(player).forward(), Vec3::NEG_X, 1e-3);
    assert_eq!((app.the::<Transform>(kept).rotation, app.the::<Transform>(kept).scale), (own, Vec3::splat(2.0)));
}

#[test]
fn events_name_the_entities_that_were_met() {
    let mut app = app();
    app.listen::<Jumped>().listen::<Bumped>().listen::<TriggerEntered>().listen::<TriggerExited>();
    let player = walker(&mut app, default());
    let gate = app.spawn((Collider::cuboid(4.0, 6.0, 1.0).as_trigger("gate"), Transform::from_xyz(0.0, 0.0, -3.0)));
    let wall = app.spawn((Collider::cuboid(4.0, 8.0, 1.0), Transform::from_xyz(0.0, 0.0, -8.0)));
    app.frames(5)
        .edit(player, |command: &mut CharacterCommand| command.0 = Command::new([0.0, 1.0], 0.0, 0.0, Buttons::JUMP));
    app.frames(150);

    assert_eq!(app.heard::<Jumped>().len(), 1);
    let entries: Vec<_> =
        app.heard::<TriggerEntered>().iter().map(|event| (event.entity, event.trigger, event.tag)).collect();
    assert_eq!(entries, [(player, Some(gate), Tag::new("gate"))]);
    assert_eq!(app.heard::<TriggerExited>().len(), 1);
    let bump = app.heard::<Bumped>().into_iter().find(|bump| bump.other == Some(wall)).unwrap();
    assert!(bump.normal.abs_diff_eq(Vec3::Z, 1e-3) && bump.speed > 3.0);
}

#[test]
fn characters_block_each_other_only_if_asked() {
    for is_blocked in [false, true] {
        let mut app = app();
        app.listen::<Bumped>().spawn(floor());
        let settings = FirstPersonSettings::with(|settings| settings.blocked_by_characters = is_blocked);
        let player = app.spawn((FirstPersonController(settings), CharacterCommand(forward())));
        let other = app.spawn((ThirdPersonController::default(), Transform::from_xyz(0.0, 0.0, -3.0)));
        assert_eq!(app.frames(60).place(player).z > -3.0, is_blocked);
        assert_eq!(app.heard::<Bumped>().iter().any(|bump| bump.other == Some(other)), is_blocked);
    }
}

#[test]
fn kinematic_characters_take_velocities_in_bevys_axes() {
    let mut app = app();
    app.listen::<Jumped>().spawn(floor());
    let robot = app.spawn((KinematicController::default(), KinematicMotion::new(Vec3::X * 4.0)));
    let drone = app.spawn((
        KinematicController2d::default(),
        KinematicVelocity2d(vec2(30.0, 60.0)),
        Transform::from_xyz(0.0, 0.0, 7.0),
    ));
    assert_near(app.frames(61).place(robot), Vec3::X * 4.0, 0.03);
    assert_near(app.place(drone), vec3(30.0, 60.0, 7.0), 0.01);

    app.edit(robot, |motion: &mut KinematicMotion| motion.jump = Some(5.0));
    assert!(app.frames(10).place(robot).y > 0.4);
    assert_eq!(app.frames(120).heard::<Jumped>().len(), 1);
}

#[test]
fn a_platformer_falls_down_the_screen_and_jumps_up_through_a_shelf() {
    let mut app = app();
    app.spawn(floor_2d());
    app.spawn((Collider2d::rectangle(100.0, 4.0).one_way(), Transform::from_xyz(0.0, 38.0, 0.0)));
    let player = app.spawn((PlatformerController::default(), Transform::from_xyz(5.0, 20.0, 3.0)));
    assert_near(app.frames(30).place(player), vec3(5.0, 12.1, 3.0), 0.05);
    app.edit(player, |command: &mut CharacterCommand<Command2d>| command.0 = Command2d::new([0.0; 2], Buttons::JUMP));
    assert_near(app.frames(90).place(player), vec3(5.0, 52.1, 3.0), 0.05);
}

#[test]
fn an_arena_player_stops_at_a_collider_and_can_be_moved_and_revived() {
    let mut app = app();
    app.spawn((Collider2d::rectangle(400.0, 20.0), Transform::from_xyz(0.0, 110.0, 0.0)));
    let up = CharacterCommand(bevy_surefoot::surefoot::arena::Command::default().moving([0.0, -1.0]));
    let player = app.spawn((ArenaController::<1>(ArenaSettings::top_down()), up));
    let stopped = app.frames(200).place(player);
    assert!((50.0..100.0).contains(&stopped.y), "{stopped}");
    assert_near(*app.the::<Transform>(player).right(), Vec3::Y, 1e-3);

    app.edit(player, |state: &mut ArenaState| state.pieces = [None]);
    assert_eq!(app.frames(5).place(player), stopped);
    app.edit(player, |transform: &mut Transform| transform.translation.x = 300.0);
    assert_eq!(
        app.frames(2).the::<ArenaState>(player).iter().map(|(_, piece)| piece.position.x).collect::<Vec<_>>(),
        [300.0]
    );
}

fn top_speed(app: &mut App, player: Entity) -> f32 {
    app.edit(player, |command: &mut CharacterCommand| command.0 = forward());
    app.frames(60).the::<CharacterState>(player).velocity.length()
}

#[test]
fn settings_change_live_and_bad_ones_are_named_and_skipped() {
    let mut app = app();
    let player = walker(&mut app, default());
    app.frames(2).edit(player, |controller: &mut FirstPersonController| controller.run_speed = 3.0);
    assert!((top_speed(&mut app, player) - 3.0).abs() < 0.01);

    app.edit(player, |controller: &mut FirstPersonController| controller.run_speed = f32::NAN);
    assert!((top_speed(&mut app, player) - 3.0).abs() < 0.01);
    assert!(matches!(&app.errors()[..], [error] if error.contains("run_speed")));
}

#[test]
fn the_tick_rate_is_that_of_the_fixed_time() {
    for rate in [20.0, 64.0, 128.0] {
        let mut app = app();
        let player = walker(&mut app, default());
        app.frames(5).world_mut().resource_mut::<Time<Fixed>>().set_timestep_hz(rate);
        let (speed, before) = (top_speed(&mut app, player), app.place(player));
        assert_near(app.frames(60).place(player) - before, Vec3::NEG_Z * speed, 0.02);
    }
}

#[test]
fn a_controller_can_be_swapped_and_taken_away() {
    let mut app = app();
    let player = walker(&mut app, default());
    let slow = ThirdPersonController(ThirdPersonSettings::with(|settings| {
        (settings.walk_speed, settings.sprint_speed) = (2.0, 2.0)
    }));
    app.frames(2).world_mut().entity_mut(player).insert(slow).remove::<FirstPersonController>();
    assert!((top_speed(&mut app, player) - 2.0).abs() < 0.01);

    app.world_mut().entity_mut(player).remove::<ThirdPersonController>();
    let stopped = app.frames(2).place(player);
    assert_eq!(app.frames(10).place(player), stopped);
    app.edit(player, |transform: &mut Transform| transform.translation.x = 9.0);
    assert_eq!(app.frames(10).place(player).x, 9.0);
}

#[test]
fn rules_give_surfaces_their_meaning() {
    let mut app = app();
    app.spawn((Collider::cuboid(99.0, 1.0, 99.0).with_surface("mud"), Transform::from_xyz(0.0, -0.5, 0.0)));
    let player = app.spawn(FirstPersonController::default());
    let usual = top_speed(&mut app, player);
    app.world_mut().resource_mut::<MovementRules>().add_surface("mud", Surface::with(|mud| mud.speed = 0.5)).unwrap();
    assert!((top_speed(&mut app, player) - usual / 2.0).abs() < 0.01);
}

#[test]
fn a_game_can_add_a_controller_of_its_own() {
    #[derive(Component)]
    struct EitherPerson;

    impl ControllerSettings for EitherPerson {
        type State = CharacterState;

        fn build(&self, &BuildContext { tick_rate, .. }: &BuildContext) -> Result<Arc<dyn Controller>, SettingsError> {
            let first = FirstPerson::new(FirstPersonSettings::with(|settings| settings.run_speed = 9.0), tick_rate)?;
            let both = Switch::new("first", first).with("third", ThirdPerson::new(default(), tick_rate)?)?;
            Ok(Arc::new(both.cycling_on(Buttons::USE)))
        }
    }

    let mut app = app_with(|app| _ = app.add_plugins(ControllerPlugin::<EitherPerson>::default()));
    app.spawn(floor());
    let player = app.spawn(EitherPerson);
    assert!(top_speed(&mut app, player) > 8.9);
    app.edit(player, |command: &mut CharacterCommand| command.0 = Command::new([0.0; 2], 0.0, 0.0, Buttons::USE));
    assert!(top_speed(app.frames(1), player) < 8.0);
}

fn lava(app: &mut App) -> Entity {
    app.listen::<TriggerEntered>().listen::<Teleported>().spawn(floor());
    app.spawn((Collider::cuboid(4.0, 4.0, 4.0).as_trigger("lava"), Transform::from_xyz(20.0, 0.0, 0.0)));
    app.spawn((FirstPersonController::default(), Transform::from_xyz(20.0, 4.0, 0.0)))
}

#[test]
fn a_transform_written_by_an_observer_is_a_teleport() {
    let mut app = app();
    app.add_observer(|entry: On<TriggerEntered>, mut transforms: Query<&mut Transform>| {
        transforms.get_mut(entry.entity).unwrap().translation = Vec3::Y;
    });
    let player = lava(&mut app);
    assert_eq!(app.frames(120).heard::<TriggerEntered>().len(), 1);
    assert_near(app.place(player), Vec3::ZERO, 0.1);
}

#[test]
fn a_state_written_by_an_observer_is_a_teleport() {
    let mut app = app();
    app.add_observer(|entry: On<TriggerEntered>, mut states: Query<&mut CharacterState>| {
        states.get_mut(entry.entity).unwrap().teleport(Vec3::Y);
    });
    let player = lava(&mut app);
    app.frames(2).heard::<Teleported>();
    app.frame_time(TICK / 4);
    let between: Vec<_> = (0..400).map(|_| app.frames(1).place(player).x).filter(|x| (1.0..19.0).contains(x)).collect();
    assert_eq!((between, app.heard::<Teleported>().len()), (vec![], 1));
}

#[test]
fn a_clone_of_a_character_starts_at_its_new_transform() {
    let mut app = app();
    app.spawn(floor());
    let first = app.spawn((FirstPersonController::default(), Transform::from_xyz(1.0, 0.0, 0.0)));
    let second = app.frames(5).world_mut().entity_mut(first).clone_and_spawn();
    app.world_mut().entity_mut(second).insert(Transform::from_xyz(9.0, 0.0, 0.0));
    assert_near(app.frames(5).place(second), Vec3::X * 9.0, 0.1);
}

#[test]
fn a_character_with_no_input_keeps_the_way_that_it_was_spawned() {
    let mut app = app();
    app.spawn(floor());
    let guard = app.spawn((FirstPersonController::default(), Transform::default().looking_to(Vec3::X, Vec3::Y)));
    assert_near(*app.frames(10).the::<Transform>(guard).forward(), Vec3::X, 0.01);
}

#[test]
fn a_turn_in_each_frame_adds_up_and_keeps_the_pitch() {
    let mut app = app();
    app.spawn(floor());
    let player = app.spawn((FirstPersonController::default(), PlayerInput::default()));
    app.frames(3)
        .edit(player, |input: &mut PlayerInput| input.look = bevy_surefoot::surefoot::motion::Look::new(0.0, 30.0));
    app.frames(3).frame_time(TICK / 4);
    for _ in 0..240 {
        app.edit(player, |transform: &mut Transform| transform.rotate_y((90.0f32 / 240.0).to_radians()));
        app.update();
    }
    let look = app.frames(8).the::<PlayerInput>(player).look;
    assert!((look.yaw() - 90.0).abs() < 3.0 && (look.pitch() - 30.0).abs() < 1.0, "{} {}", look.yaw(), look.pitch());
}

#[test]
fn a_2d_character_can_be_spawned_and_despawned_by_observers() {
    let mut app = app();
    app.add_observer(|landed: On<Landed>, mut commands: Commands| {
        commands.entity(landed.entity).despawn();
        commands.spawn((PlatformerController::default(), Transform::from_xyz(0.0, 40.0, 0.0)));
    });
    app.spawn(floor_2d());
    app.spawn((PlatformerController::default(), Transform::from_xyz(0.0, 40.0, 0.0)));
    assert_eq!(app.frames(120).all::<With<CharacterState2d>>().len(), 1);
}

#[test]
fn a_place_that_is_no_number_is_refused_once() {
    let mut app = app();
    let player = walker(&mut app, Transform::from_xyz(3.0, 0.0, 0.0));
    app.frames(5).edit(player, |transform: &mut Transform| transform.translation.x = f32::NAN);
    app.frames(5).edit(player, |state: &mut CharacterState| state.position.y = f32::INFINITY);
    assert_near(app.frames(5).place(player), Vec3::X * 3.0, 0.02);
    assert_eq!(app.errors().len(), 2);
}
