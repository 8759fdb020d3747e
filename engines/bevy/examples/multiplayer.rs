//! Players collect coins, and throw balls with the left mouse button.
//!
//! Run it with `host` and then with `join`, or with `server` for a host with no window. An address may follow. Clients
//! play through a simulated link of 150 ms and 5% loss.

use std::net::SocketAddr;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::{Command, Events};
use bevy_surefoot::surefoot::net::Conditions;

const RELOAD_TICKS: u8 = 20;

#[derive(Component, Clone, Default, PartialEq, Wire)]
struct Arm {
    #[wire(owner_only)]
    reloading: u8,
}

#[derive(Component, Clone, Default, PartialEq, Wire)]
struct Score(u16);

#[derive(Component, Clone, PartialEq, Wire)]
struct Ball {
    #[wire(owner_only)]
    velocity: Vec3,
}

#[derive(Component, Clone, PartialEq, Wire)]
struct Coin;

type PlayerKind = (CharacterState, Arm, Score);
type BallKind = (NetTransform, Ball);

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let role = arguments.next().unwrap_or("host".into());
    let address: SocketAddr = arguments.next().as_deref().unwrap_or("127.0.0.1:5000").parse()?;

    let mut app = App::new();
    if role == "server" {
        app.add_plugins((
            MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(2))),
            LogPlugin::default(),
        ));
    } else {
        app.add_plugins((DefaultPlugins, pictures)).insert_resource(PointerCapture::OnClick);
    }
    app.add_plugins((SurefootPlugins, rules));

    let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(10), 0.05);
    match role.as_str() {
        "server" => app.world_mut().trigger(StartServer::udp(address)),
        "host" => app.world_mut().trigger(StartServer::udp(address).with_local_player()),
        "join" => app.world_mut().trigger(Connect::udp(address).simulating(link)),
        _ => return Err("say `host`, `join` or `server`".into()),
    }
    app.run();
    Ok(())
}

/// What every end has.
fn rules(app: &mut App) {
    let net = NetPlugin::default()
        .input(|mut input: Single<&mut PlayerInput>| input.command())
        .players_with(ThirdPersonController::default(), throw)
        .predict("ball", fly)
        .replicate::<(NetTransform, Coin)>("coin");
    app.add_plugins(net)
        .add_systems(Startup, spawn_level)
        .add_systems(FixedUpdate, collect_coins.after(SurefootSystems::Step).run_if(has_authority))
        .add_observer(spawn_coin)
        .add_observer(spawn_player)
        .add_observer(|_: On<NetStopped>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success));
}

fn spawn_level(mut commands: Commands) {
    commands.spawn((Collider::cuboid(30.0, 1.0, 30.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn((Collider::cuboid(4.0, 1.0, 4.0), Transform::from_xyz(-4.0, 0.5, -6.0)));
}

fn spawn_coin(_: On<ServerStarted>, mut commands: Commands) {
    commands.spawn((Coin, NetTransform::default(), Transform::from_xyz(3.0, 1.0, -4.0), Replicated));
}

fn spawn_player(joined: On<ClientJoined>, players: Query<&Score>, mut commands: Commands) {
    let start = Transform::from_xyz((players.count() % 5) as f32 * 1.5, 0.0, 0.0);
    commands.spawn((PlayerKind::default(), start, NetOwner(joined.client)));
}

/// It runs on the server and on the thrower, who sees the ball at once.
fn throw((character, arm, _): &mut PlayerKind, _: &Events, step: &mut NetStep<Command>) {
    arm.reloading = arm.reloading.saturating_sub(1);
    if arm.reloading == 0 && step.input.buttons().contains(Buttons::FIRE) {
        arm.reloading = RELOAD_TICKS;
        let hand = NetTransform::from_translation(character.position + Vec3::Y * 1.5);
        step.spawn((hand, Ball { velocity: character.look.forward() * 12.0 + Vec3::Y * 6.0 }));
    }
    if character.position.y < -20.0 {
        character.teleport(Vec3::Y);
        step.teleport();
    }
}

fn fly((place, ball): &mut BallKind, step: &mut NetStep<Command>) {
    ball.velocity.y -= 10.0 * step.dt;
    let (solids, motion) = (step.world.resource::<CollisionWorld>().at(step.tick), ball.velocity * step.dt);
    if solids.ray(place.translation, motion, Layers::ALL).is_some() || place.translation.y < -20.0 {
        step.despawn();
    }
    place.translation += motion;
}

/// Only the server decides who was first.
fn collect_coins(
    mut players: Query<(&CharacterState, &mut Score)>,
    coin: Single<(Entity, &mut Transform), With<Coin>>,
    mut commands: Commands,
) {
    let (entity, mut coin) = coin.into_inner();
    if let Some((_, mut score)) =
        players.iter_mut().find(|(player, _)| player.position.distance(coin.translation) < 1.5)
    {
        score.0 = score.0.saturating_add(1);
        coin.translate_around(Vec3::ZERO, Quat::from_rotation_y(2.4));
        commands.trigger(Teleported::new(entity));
    }
}

/// What an end with a window has.
fn pictures(app: &mut App) {
    app.add_observer(dress).add_observer(take_control).add_systems(Update, show_score);
    app.world_mut()
        .spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y)));
}

fn dress(
    added: On<Add, (Collider, Score, Ball, Coin)>,
    parts: Query<(Option<&Collider>, Has<Score>, Has<Coin>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) -> Result {
    let (mesh, hue) = match parts.get(added.entity)? {
        (Some(collider), ..) => (collider.mesh(), 140.0),
        (_, true, _) => (Mesh::from(Capsule3d::new(0.35, 1.1)).translated_by(Vec3::Y * 0.9), 220.0),
        (_, _, true) => (Torus::new(0.3, 0.5).into(), 50.0),
        _ => (Sphere::new(0.15).into(), 0.0),
    };
    commands
        .entity(added.entity)
        .insert((Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::hsl(hue, 0.6, 0.45)))));
    Ok(())
}

fn take_control(own: On<Add, LocallyOwned>, players: Query<(), With<Score>>, mut commands: Commands) {
    if players.contains(own.entity) {
        commands.entity(own.entity).insert(PlayerInput::default());
        commands.spawn((Camera3d::default(), OrbitCamera::new(own.entity)));
    }
}

fn show_score(score: Single<Ref<Score>, With<LocallyOwned>>, mut window: Single<&mut Window>) {
    if score.is_changed() {
        window.title = format!("{} coins", score.0);
    }
}
