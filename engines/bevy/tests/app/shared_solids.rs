//! The server's solids and settings on its clients.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::SightSettings;
use bevy_surefoot::surefoot::motion::Command;
use bevy_surefoot::{ChangeSettings, ColliderRemoved, HOST};

use crate::harness::*;
use crate::lobby::*;

#[derive(Component)]
struct Wall;

/// In m/s along X.
#[derive(Resource, Default)]
struct Speed(f32);

fn net() -> NetPlugin {
    NetPlugin::default().input(held).players::<(CharacterState,)>(FirstPersonController::default())
}

fn game(app: &mut App) {
    seat_players::<CharacterState>(app.add_plugins(net().replicate::<(NetSolid,)>("block")))
        .listen::<ColliderRemoved>();
    app.spawn(floor());
    app.spawn((Wall, Collider::cuboid(20.0, 6.0, 1.0), Transform::from_xyz(0.0, 0.0, -4.5)));
}

fn ferry_game(app: &mut App) {
    let sail = |mut ferry: Single<&mut Transform, With<MovingPlatform>>, speed: Res<Speed>| {
        ferry.translation.x += speed.0 / 60.0
    };
    seat_players::<CharacterState>(app.add_plugins(net()))
        .init_resource::<Speed>()
        .add_systems(FixedUpdate, sail.before(SurefootSystems::Step))
        .spawn((MovingPlatform, Collider::cuboid(40.0, 1.0, 40.0), Transform::from_xyz(0.0, -0.5, 0.0)));
}

fn own_place(app: &mut App) -> Vec3 {
    let player = app.all::<With<LocallyOwned>>()[0];
    app.place(player)
}

fn ferry_place(app: &mut App) -> Vec3 {
    let ferry = app.all::<With<MovingPlatform>>()[0];
    app.place(ferry)
}

#[test]
fn a_wall_that_the_server_removes_opens_for_everyone_even_those_who_come_later() {
    let mut lobby: Lobby = Lobby::new(1, game);
    lobby.clients[0].insert_resource(Held(forward()));
    assert!(own_place(&mut lobby.play(90).clients[0]).z > -4.0);
    let wall = lobby.server.all::<With<Wall>>()[0];
    lobby.server.world_mut().despawn(wall);
    lobby.play(60).join().insert_resource(Held(forward()));
    for client in &mut lobby.play(120).clients {
        assert!(own_place(client).z < -6.0);
        assert_eq!(
            client.heard::<ColliderRemoved>().iter().map(|event| event.entity).collect::<Vec<_>>(),
            client.all::<With<Wall>>()
        );
    }
    lobby.assert_sound();
}

#[test]
fn a_clients_own_edits_change_no_solid_until_it_leaves() {
    let mut lobby: Lobby = Lobby::new(1, game);
    let client = &mut lobby.play(30).clients[0];
    let wall = client.insert_resource(Held(forward())).all::<With<Wall>>()[0];
    client.world_mut().despawn(wall);
    assert!(own_place(&mut lobby.play(90).clients[0]).z > -4.0);
    assert_eq!(lobby.stats(0).corrections.total(), 0);
    lobby.clients[0].world_mut().trigger(StopNet);
    assert_eq!(below(lobby.clients[0].frames(2), 0.0, -4.5).map(|(_, height)| height), Some(0.0));
}

#[test]
fn a_solid_that_comes_in_mid_match_blocks_and_is_drawn() {
    let mut lobby: Lobby = Lobby::new(1, game);
    let pose = Transform::from_xyz(2.0, 1.0, 5.0).with_rotation(Quat::from_rotation_y(0.5));
    let block = lobby.play(30).server.spawn((Collider::cuboid(2.0, 2.0, 2.0), pose, NetSolid::default(), Replicated));
    let copy = lobby.play(40).copy(0, block).unwrap();
    assert_eq!(below(&lobby.clients[0], 2.0, 5.0), Some((copy, 2.0)));
    assert!(lobby.clients[0].the::<GlobalTransform>(copy).affine().abs_diff_eq(pose.compute_affine(), 1e-4));
    lobby.server.edit(block, |transform: &mut Transform| transform.translation.y = 3.0);
    assert_eq!(lobby.play(40).clients[0].place(copy).y, 3.0);
    lobby.server.world_mut().despawn(block);
    assert!(lobby.play(40).clients[0].all::<With<NetSolid>>().is_empty());
    assert_eq!(below(&lobby.clients[0], 2.0, 5.0).map(|(_, height)| height), Some(0.0));
    lobby.assert_sound();
}

#[test]
fn a_platform_that_the_server_moves_carries_a_client_and_stops_where_it_should() {
    let mut lobby: Lobby = Lobby::new(1, ferry_game);
    lobby.play(60).server.insert_resource(Speed(3.0));
    let (sent, mut slips) = (lobby.end().stats().messages.sent, Vec::new());
    for frame in 0..270 {
        if frame == 180 {
            // A steady one is not sent in every tick.
            assert!(lobby.end().stats().messages.sent - sent < 40);
            lobby.server.insert_resource(Speed(0.0));
        }
        let client = &mut lobby.play(1).clients[0];
        slips.push((own_place(client) - ferry_place(client)).x - 2.0);
    }
    assert!(slips.iter().all(|slip| slip.abs() < 0.02), "{slips:?}");
    assert_near(ferry_place(&mut lobby.clients[0]), vec3(9.0, -0.5, 0.0), 1e-3);
    lobby.assert_sound();
}

#[test]
fn ends_agree_though_their_platforms_had_moved_before_the_match() {
    let mut lobby: Lobby = Lobby::new(0, ferry_game);
    lobby.server.world_mut().trigger(StopNet);
    lobby.server.insert_resource(Speed(6.0)).frames(50).insert_resource(Speed(0.0));
    lobby.server.world_mut().trigger(StartServer::without_socket());
    let client = lobby.play(2).join().insert_resource(Speed(-1.0));
    let ferry = client.all::<With<MovingPlatform>>()[0];
    client.edit(ferry, |transform: &mut Transform| transform.translation.z = 77.0);
    assert_near(ferry_place(&mut lobby.play(90).clients[0]), vec3(5.0, -0.5, 0.0), 1e-3);
    lobby.assert_sound();
}

#[test]
fn new_settings_reach_the_host_and_the_clients_with_no_correction() {
    let mut lobby: Lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 1, game);
    let back = || Held(Command::new([0.0, -1.0], 0.0, 0.0, default()));
    lobby.server.insert_resource(back());
    lobby.clients[0].insert_resource(back());
    let with_speed =
        |speed| ChangeSettings(FirstPersonController(FirstPersonSettings::with(|settings| settings.run_speed = speed)));
    lobby.play(60).server.world_mut().trigger(with_speed(2.0));
    lobby.play(90).assert_sound();
    assert_eq!(lobby.stats(0).corrections.total(), 0);
    for player in [HOST, ClientId(1)].map(|client| lobby.player(client)) {
        assert!((lobby.server.the::<CharacterState>(player).velocity.z - 2.0).abs() < 0.01);
    }
    lobby.server.world_mut().trigger(with_speed(-1.0));
    lobby.clients[0].world_mut().trigger(with_speed(9.0));
    assert!(
        lobby.play(1).server.errors()[0].contains("run_speed")
            && lobby.clients[0].errors()[0].contains("only a server")
    );
}

#[test]
fn line_of_sight_withholds_a_player_behind_a_wall() {
    let mut lobby: Lobby = Lobby::new(2, |app| {
        seat_players::<CharacterState>(app.add_plugins(net().line_of_sight(SightSettings::default()))).spawn(floor());
        app.spawn((Collider::cuboid(190.0, 60.0, 1.0), Transform::from_xyz(0.0, 0.0, -20.0)));
    });
    let other = lobby.play(60).player(ClientId(2));
    assert!(lobby.copy(0, other).is_some());
    lobby.server.edit(other, |transform: &mut Transform| transform.translation.z = -40.0);
    assert_eq!(lobby.play(120).copy(0, other), None);
}

#[test]
fn the_host_and_a_client_block_each_other_in_a_crowd() {
    let mut lobby: Lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 1, |app| {
        let controller =
            FirstPersonController(FirstPersonSettings::with(|settings| settings.blocked_by_characters = true));
        let net = NetPlugin::default().input(held).players::<(CharacterState,)>(controller);
        seat_players::<CharacterState>(app.add_plugins(net)).listen::<Bumped>().spawn(floor());
    });
    let [host, guest] = [HOST, ClientId(1)].map(|client| lobby.play(30).player(client));
    let sideways = |right| Held(Command::new([right, 0.0], 0.0, 0.0, default()));
    lobby.server.insert_resource(sideways(0.3));
    lobby.clients[0].insert_resource(sideways(-0.3));
    lobby.play(60).assert_sound();
    assert!(lobby.server.place(guest).x - lobby.server.place(host).x > 0.6);
    let bumps: Vec<_> = lobby.server.heard::<Bumped>().iter().map(|bump| (bump.entity, bump.other)).collect();
    assert!(bumps.contains(&(host, Some(guest))) && bumps.contains(&(guest, Some(host))));
}
