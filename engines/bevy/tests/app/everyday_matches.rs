//! What games do around a match: respawns, doors, props, hitches and changes of level.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::Command;
use bevy_surefoot::{ColliderRemoved, HOST};

use crate::harness::*;
use crate::lobby::*;

fn net() -> NetPlugin {
    NetPlugin::default().input(held).players::<(CharacterState,)>(FirstPersonController::default())
}

fn game(app: &mut App) {
    seat_players::<CharacterState>(
        app.add_plugins(net().replicate::<(NetSolid,)>("block").replicate::<(NetTransform,)>("prop")),
    )
    .listen::<ColliderRemoved>()
    .spawn(floor());
}

fn with_meshes(app: &mut App) -> &mut App {
    app.add_plugins((AssetPlugin::default(), bevy::mesh::MeshPlugin))
}

fn mesh(app: &mut App, mesh: impl Into<Mesh>) -> Mesh3d {
    Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

#[derive(Component)]
struct Door;

fn facing_game(app: &mut App) {
    let net = NetPlugin::default()
        .input(|mut input: Single<&mut PlayerInput>| input.command())
        .players::<(CharacterState,)>(FirstPersonController::default());
    app.add_plugins(net)
        .add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
            let place = Transform::from_xyz(1.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y);
            commands.spawn((CharacterState::default(), place, NetOwner(joined.client)));
        })
        .add_observer(|own: On<Add, LocallyOwned>, mut commands: Commands| {
            commands.entity(own.entity).insert(PlayerInput::default());
        })
        .spawn(floor());
}

fn facings(lobby: &mut Lobby) -> [Vec3; 2] {
    [HOST, ClientId(1)].map(|client| {
        let player = lobby.player(client);
        lobby.server.the::<Transform>(player).forward().round()
    })
}

#[test]
fn a_client_starts_facing_as_its_spawn_does() {
    let mut lobby: Lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 1, facing_game);
    assert_eq!(facings(lobby.play(120)), [Vec3::X; 2]);
}

#[test]
fn a_respawn_turns_a_clients_view() {
    let mut lobby: Lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 1, facing_game);
    for player in [HOST, ClientId(1)].map(|client| lobby.play(60).player(client)) {
        let place = Transform::from_xyz(9.0, 0.0, 0.0).looking_to(Vec3::Z, Vec3::Y);
        lobby.server.world_mut().entity_mut(player).insert(place);
    }
    assert_eq!(facings(lobby.play(120)), [Vec3::Z; 2]);
}

#[test]
fn an_observer_can_respawn_a_remote_player() {
    let mut lobby: Lobby = Lobby::new(1, |app| {
        game(app);
        app.listen::<TriggerEntered>().add_observer(|entry: On<TriggerEntered>, mut places: Query<&mut Transform>| {
            places.get_mut(entry.entity).unwrap().translation = Vec3::new(0.0, 1.0, 90.0);
        });
        app.spawn((Collider::cuboid(40.0, 4.0, 4.0).as_trigger("lava"), Transform::from_xyz(0.0, 0.0, -5.0)));
    });
    lobby.clients[0].insert_resource(Held(forward()));
    let player = lobby.play(150).player(ClientId(1));
    assert_eq!(lobby.server.heard::<TriggerEntered>().len(), 1);
    assert!(lobby.server.place(player).z > 50.0, "{}", lobby.server.place(player));
}

#[test]
fn a_disabled_player_goes_with_the_match() {
    let mut lobby: Lobby = Lobby::new(1, game);
    let player = lobby.play(60).player(ClientId(1));
    lobby.server.world_mut().entity_mut(player).insert(Disabled);
    lobby.play(5).server.world_mut().trigger(StopNet);
    assert!(lobby.server.frames(3).world().get_entity(player).is_err());
}

#[test]
fn a_disabled_replica_goes_with_the_match() {
    let mut lobby: Lobby = Lobby::new(1, game);
    let player = lobby.play(60).player(ClientId(1));
    let copy = lobby.copy(0, player).unwrap();
    lobby.clients[0].world_mut().entity_mut(copy).insert(Disabled);
    lobby.play(5).clients[0].world_mut().trigger(StopNet);
    assert!(lobby.clients[0].frames(3).world().get_entity(copy).is_err());
}

#[test]
fn an_input_system_can_end_the_match() {
    let mut lobby: Lobby = Lobby::new(1, |app| {
        let input = |quit: Option<Res<Held>>, mut commands: Commands| {
            if quit.is_some() {
                commands.remove_resource::<Held>();
                commands.trigger(StopNet);
            }
            Command::default()
        };
        let net = NetPlugin::default().input(input).players::<(CharacterState,)>(FirstPersonController::default());
        seat_players::<CharacterState>(app.add_plugins(net)).spawn(floor());
    });
    lobby.play(60).clients[0].insert_resource(Held::default());
    let client = &mut lobby.play(30).clients[0];
    let replicas = client.all::<With<NetId>>().len();
    let found = (*client.world().resource::<NetRole>(), client.world().contains_resource::<NetClient>(), replicas);
    assert_eq!(found, (NetRole::Offline, false, 0));
}

#[test]
fn a_net_solid_of_a_scene_is_drawn_where_it_is() {
    let mut lobby: Lobby = Lobby::new(1, |app| game(with_meshes(app)));
    let cube = mesh(&mut lobby.play(40).server, Cuboid::default());
    let place = Transform::from_xyz(7.0, 1.0, 7.0);
    let block = lobby.server.spawn((Collider::from_meshes(), place, NetSolid::default(), Replicated));
    lobby.server.spawn((cube, ChildOf(block)));
    let copy = lobby.play(60).copy(0, block).unwrap();
    assert_eq!(below(&lobby.clients[0], 7.0, 7.0).unwrap().1, 1.5);
    assert_near(lobby.clients[0].place(copy), place.translation, 0.01);
}

#[test]
fn a_2d_net_solid_with_a_pose_of_its_own_is_drawn_where_the_servers_is() {
    use bevy_surefoot::surefoot::collide::{Shape2d, Solid2d};
    use bevy_surefoot::surefoot::motion::Command2d;
    let mut lobby: Lobby<Command2d> = Lobby::new(1, |app| {
        let net = NetPlugin::<Command2d>::default().players::<(CharacterState2d,)>(PlatformerController::default());
        app.add_plugins(net.replicate::<(NetSolid,)>("block")).spawn(floor_2d());
    });
    let solid = Solid2d::new(Shape2d::rectangle([10.0, 10.0]).unwrap()).at(vec2(30.0, 0.0));
    let place = Transform::from_xyz(100.0, 50.0, 0.0).with_scale(Vec3::splat(2.0));
    let block = lobby.play(30).server.spawn((Collider2d::from(solid), place, NetSolid::default(), Replicated));
    let copy = lobby.play(40).copy(0, block).unwrap();
    assert_eq!(lobby.clients[0].the::<Transform>(copy), place);
}

#[test]
fn a_door_can_become_a_platform_in_mid_match() {
    let mut lobby: Lobby = Lobby::new(1, |app| {
        game(app);
        app.spawn((Door, Collider::cuboid(1.0, 1.0, 1.0), Transform::from_xyz(9.0, 1.0, 9.0)));
    });
    let door = lobby.play(40).server.all::<With<Door>>()[0];
    lobby.server.world_mut().entity_mut(door).insert(MovingPlatform);
    assert_eq!(lobby.play(40).clients[0].heard::<ColliderRemoved>().len(), 0);
}

#[test]
fn a_node_of_a_scene_can_move_in_a_match() {
    let mut lobby: Lobby = Lobby::new(1, |app| {
        game(with_meshes(app));
        let (cube, level) = (mesh(app, Cuboid::default()), app.spawn(Collider::from_meshes()));
        app.spawn((Door, cube, Transform::from_xyz(9.0, 1.0, 9.0), ChildOf(level)));
    });
    let door = lobby.play(40).server.all::<With<Door>>()[0];
    lobby.server.edit(door, |transform: &mut Transform| transform.translation.y = 4.0);
    let client = &mut lobby.play(40).clients[0];
    let door = client.all::<With<Door>>()[0];
    assert_eq!((client.heard::<ColliderRemoved>().len(), client.place(door).y), (0, 4.0));
}

#[test]
fn a_platform_can_get_its_transform_after_the_marker() {
    let mut lobby: Lobby = Lobby::new(1, |app| {
        game(app);
        let place = Transform::from_xyz(9.0, 1.0, 9.0).with_scale(Vec3::splat(2.0));
        app.world_mut().spawn((MovingPlatform, Collider::cuboid(1.0, 1.0, 1.0))).insert(place);
    });
    assert_eq!(lobby.play(60).clients[0].heard::<ColliderRemoved>().len(), 0);
}

#[test]
fn a_second_match_admits_clients_after_one_in_which_a_block_was_built() {
    let mut lobby: Lobby = Lobby::new(0, game);
    let place = Transform::from_xyz(9.0, 1.0, 9.0);
    lobby.server.spawn((Collider::cuboid(1.0, 1.0, 1.0), place, NetSolid::default(), Replicated));
    lobby.play(5).server.world_mut().trigger(StartServer::without_socket());
    lobby.play(5).join();
    assert_eq!(lobby.play(60).clients[0].errors(), [""; 0]);
    let copy = lobby.clients[0].all::<With<NetSolid>>()[0];
    assert_eq!(below(&lobby.clients[0], 9.0, 9.0), Some((copy, 1.5)));
}

#[test]
fn the_host_sees_a_net_transform_move_in_each_frame() {
    let mut lobby: Lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 0, game);
    let host = &mut lobby.server;
    let prop = host.spawn((NetTransform::default(), Replicated));
    host.add_systems(FixedUpdate, |mut prop: Single<&mut NetTransform>| prop.translation.x += 1.0);
    host.frames(5).frame_time(TICK / 4);
    let places: Vec<_> = (0..8).map(|_| host.frames(1).place(prop).x).collect();
    assert!(places.is_sorted_by(|a, b| a < b), "{places:?}");
}

#[test]
fn a_servers_world_can_be_saved() {
    let mut lobby: Lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 0, game);
    let player = lobby.play(5).player(HOST);
    let world = lobby.server.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let saved = DynamicWorldBuilder::from_world(world, &registry).extract_entities([player].into_iter()).build();
    assert!(saved.serialize(&registry).unwrap().contains("NetOwner"));
}

#[test]
fn a_match_outlives_a_hitch_and_slow_frames() {
    let mut lobby: Lobby = Lobby::new(1, game);
    lobby.clients[0].insert_resource(Held(forward()));
    lobby.play(60).server.frame_time(TICK * 60);
    lobby.clients[0].frame_time(TICK * 60);
    lobby.play(1).server.frame_time(TICK * 4);
    lobby.clients[0].frame_time(TICK * 4);
    let before = lobby.play(60).stats(0).corrections.total();
    let after = lobby.play(40).stats(0).corrections.total();
    lobby.assert_sound();
    assert_eq!(before, after);
}

#[test]
fn a_level_can_change_between_matches() {
    let mut lobby: Lobby = Lobby::new(1, game);
    lobby.play(60);
    for app in [&mut lobby.server, &mut lobby.clients[0]] {
        app.world_mut().trigger(StopNet);
        app.all::<With<Collider>>().into_iter().for_each(|old| _ = app.world_mut().despawn(old));
        app.spawn((Collider::cuboid(50.0, 1.0, 50.0), Transform::from_xyz(0.0, -3.5, 0.0)));
    }
    lobby.server.world_mut().trigger(StartServer::without_socket());
    lobby.clients[0].world_mut().trigger(Connect::without_socket());
    lobby.server.frames(2);
    lobby.end().connect(ClientId(1)).unwrap();
    let player = lobby.play(120).player(ClientId(1));
    assert_near(lobby.server.place(player), vec3(2.0, -3.0, 0.0), 0.1);
}

#[test]
fn a_prop_can_be_placed_and_turned_by_its_net_transform() {
    let mut lobby: Lobby = Lobby::new(1, game);
    let place =
        NetTransform::from_translation(vec3(1.0, 2.0, 3.0)).with_rotation(Quat::from_rotation_y(90f32.to_radians()));
    let prop = lobby.server.spawn((place, Replicated));
    let copy = lobby.play(90).copy(0, prop).unwrap();
    let seen = lobby.clients[0].the::<Transform>(copy);
    assert_near(seen.translation, vec3(1.0, 2.0, 3.0), 0.02);
    assert_near(*seen.forward(), Vec3::NEG_X, 0.02);
}
