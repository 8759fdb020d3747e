//! A game's own components and messages.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::{Command, Events};
use bevy_surefoot::surefoot::net::{ClientEvent, Seen, Tick};
use bevy_surefoot::{ClientReport, HOST};

use crate::harness::*;
use crate::lobby::*;

#[derive(Component, Clone, Debug, Default, PartialEq, Wire)]
struct Health(u8);

#[derive(Component, Clone, Debug, Default, PartialEq, Wire)]
struct Fired(#[wire(owner_only)] u8);

#[derive(Component, Clone, Debug, PartialEq, Wire)]
struct Rocket(u8);

#[derive(Component, Clone, Debug, PartialEq, Wire)]
struct Boss;

#[derive(Event, Clone)]
struct Bang;

#[derive(Clone, Debug, PartialEq, Wire)]
struct Chat(u32);

type Soldier = (CharacterState, Health, Fired);

fn fire((character, _, fired): &mut Soldier, _: &Events, step: &mut NetStep<Command>) {
    if step.input.buttons().contains(Buttons::FIRE) && fired.0 == 0 {
        fired.0 += 1;
        step.spawn((NetTransform::from_translation(character.position), Rocket(60)));
        step.trigger_once(0, Bang);
    }
}

fn fly((place, fuel): &mut (NetTransform, Rocket), step: &mut NetStep<Command>) {
    (place.translation.y, fuel.0) = (place.translation.y + 6.0 * step.dt, fuel.0 - 1);
    if fuel.0 == 0 {
        step.despawn();
    }
}

fn game(app: &mut App) {
    let net = NetPlugin::default()
        .input(held)
        .players_with(FirstPersonController::default(), fire)
        .predict("rocket", fly)
        .replicate::<(NetTransform, Health)>("crate")
        .replicate::<(NetTransform, Health, Boss)>("boss")
        .replicate::<(CharacterState, Boss)>("monster")
        .message::<Chat>("chat", Direction::Both, Delivery::Ordered);
    seat_players::<Soldier>(app.add_plugins(net))
        .listen::<Bang>()
        .listen::<Jumped>()
        .listen::<ClientLeft>()
        .listen_to_messages::<ClientReport>()
        .listen_to_messages::<FromClient<Chat>>()
        .listen_to_messages::<FromServer<Chat>>()
        .spawn(floor());
}

fn listen_server() -> Lobby {
    let mut lobby = Lobby::starting(StartServer::without_socket().with_local_player(), 2, game);
    lobby.play(60);
    lobby
}

fn hold(app: &mut App, buttons: Buttons) {
    app.insert_resource(Held(Command::new([0.0; 2], 0.0, 0.0, buttons)));
}

#[test]
fn each_end_has_every_player_and_owns_one() {
    let mut lobby = listen_server();
    for (app, own) in [&mut lobby.server].into_iter().chain(&mut lobby.clients).zip(0..) {
        assert_eq!(app.all::<(With<CharacterState>, With<Health>, With<Replicated>, With<NetId>)>().len(), 3);
        let [player] = app.all::<With<LocallyOwned>>()[..] else { panic!() };
        assert_eq!(app.the::<NetOwner>(player), NetOwner(ClientId(own)));
        assert_near(app.place(player), Vec3::X * 2.0 * own as f32, 0.02);
    }
    lobby.assert_sound();
}

#[test]
fn a_player_moves_at_once_and_others_see_it_later_and_smoothly() {
    let mut lobby = listen_server();
    let player = lobby.player(ClientId(1));
    let [own, seen] = [0, 1].map(|client| lobby.copy(client, player).unwrap());
    lobby.clients[0].insert_resource(Held(forward()));
    lobby.play(3);
    assert!(lobby.clients[0].place(own).z < -0.01 && lobby.server.place(player).z == 0.0);
    lobby.play(60);
    assert!(
        lobby.clients[0].place(own).z < lobby.server.place(player).z
            && lobby.server.place(player).z < lobby.clients[1].place(seen).z
    );
    for _ in 0..60 {
        let before = lobby.clients[1].place(seen).z;
        let speed = (before - lobby.play(1).clients[1].place(seen).z) * 60.0;
        assert!((speed / FirstPersonSettings::default().run_speed - 1.0).abs() < 0.15, "{speed}");
    }
    assert_eq!(lobby.stats(0).corrections.total(), 0);
}

#[test]
fn what_the_server_does_to_a_player_arrives_with_an_excuse_and_marks_only_that_as_changed() {
    let mut lobby = listen_server();
    let player = lobby.player(ClientId(1));
    let copies = [0, 1].map(|client| lobby.copy(client, player).unwrap());
    let changed =
        |lobby: &Lobby| lobby.clients[1].world().entity(copies[1]).get_change_ticks::<Health>().unwrap().changed;
    let before = changed(&lobby);
    lobby.server.edit(player, |transform: &mut Transform| transform.translation.x = 40.0);
    for _ in 0..40 {
        for (app, copy) in lobby.play(1).clients.iter().zip(copies) {
            assert!([2.0, 40.0].iter().any(|x| (app.place(copy).x - x).abs() < 0.02), "it glides");
        }
    }
    assert_eq!(changed(&lobby), before);
    lobby.server.edit(player, |health: &mut Health| health.0 = 77);
    for (app, copy) in lobby.play(40).clients.iter().zip(copies) {
        assert_eq!((app.the::<Health>(copy), app.place(copy).x.round()), (Health(77), 40.0));
    }
    lobby.assert_sound();
}

#[test]
fn a_predicted_spawn_is_one_entity_from_the_shot_to_its_end() {
    let mut lobby = listen_server();
    hold(&mut lobby.clients[0], Buttons::FIRE | Buttons::JUMP);
    let [rocket] = lobby.play(2).clients[0].all::<(With<Rocket>, With<LocallyOwned>)>()[..] else { panic!() };
    assert!(lobby.server.all::<With<Rocket>>().is_empty());
    // This has the client replay the shot.
    let player = lobby.player(ClientId(1));
    lobby.server.edit(player, |health: &mut Health| health.0 = 1);
    for _ in 0..40 {
        assert_eq!(lobby.play(1).clients[0].all::<With<Rocket>>(), [rocket]);
    }
    let [original] = lobby.server.all::<With<Rocket>>()[..] else { panic!() };
    assert_eq!(lobby.copy(0, original), Some(rocket));
    let heights = [
        lobby.clients[0].place(rocket),
        lobby.server.place(original),
        lobby.clients[1].place(lobby.copy(1, original).unwrap()),
    ];
    assert!(heights[0].y > heights[1].y && heights[1].y > heights[2].y && heights[2].y > 1.0, "{heights:?}");

    lobby.play(60).assert_sound();
    assert!(
        lobby.clients[0].heard::<ClientReport>().iter().any(|report| matches!(**report, ClientEvent::Corrected(_)))
    );
    let counts =
        |app: &mut App| (app.heard::<Bang>().len(), app.heard::<Jumped>().len(), app.all::<With<Rocket>>().len());
    let found = [counts(&mut lobby.server), counts(&mut lobby.clients[0]), counts(&mut lobby.clients[1])];
    assert_eq!(found, [(1, 1, 0), (1, 1, 0), (0, 0, 0)]);
}

#[test]
fn the_host_runs_the_same_steps() {
    let mut lobby = listen_server();
    hold(&mut lobby.server, Buttons::FIRE);
    let [rocket] = lobby.play(31).server.all::<(With<Rocket>, With<LocallyOwned>)>()[..] else { panic!() };
    assert!(
        (lobby.server.the::<Transform>(rocket).translation.y - 3.0).abs() < 0.05 && lobby.copy(0, rocket).is_some()
    );
    assert!(
        lobby.play(60).clients[0].all::<With<Rocket>>().is_empty() && lobby.server.all::<With<Rocket>>().is_empty()
    );
    assert_eq!(lobby.server.heard::<Bang>().len(), 1);
    lobby.assert_sound();
}

#[test]
fn an_entity_comes_as_the_kind_that_covers_most_of_it_and_goes_in_every_way() {
    let mut lobby = listen_server();
    let pose = Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(1.0));
    let prop = (NetTransform::default(), Health(9), Replicated, pose);
    let [despawned, withdrawn, stripped] = [(); 3].map(|()| lobby.server.spawn(prop.clone()));
    let boss = lobby.server.spawn((prop, Boss));
    let copy = lobby.play(30).copy(0, boss).unwrap();
    assert_eq!(lobby.clients[0].all::<With<Boss>>(), [copy]);
    assert_near(lobby.clients[0].place(copy), pose.translation, 0.01);
    assert!(lobby.clients[0].the::<Transform>(copy).rotation.angle_between(pose.rotation) < 0.02);
    assert_eq!(lobby.clients[0].all::<With<NetTransform>>().len(), 4);

    lobby.server.world_mut().despawn(despawned);
    lobby.server.world_mut().entity_mut(withdrawn).remove::<Replicated>();
    lobby.server.world_mut().entity_mut(stripped).remove::<Health>();
    lobby.server.edit(boss, |transform: &mut Transform| transform.translation.x = 8.0);
    assert_eq!(lobby.play(30).clients[0].all::<With<NetTransform>>(), [copy]);
    assert!((lobby.clients[0].place(copy).x - 8.0).abs() < 0.01);
    assert!(matches!(&lobby.server.errors()[..], [error] if error.contains("lacks a component")));
    lobby.server.world_mut().entity_mut(stripped).insert(Health(1));
    assert_eq!(lobby.play(30).clients[0].all::<With<NetTransform>>().len(), 2);
}

#[test]
fn the_servers_own_characters_follow_their_commands() {
    let mut lobby = listen_server();
    let bot = lobby.server.spawn((Soldier::default(), Replicated, CharacterCommand(forward())));
    let monster = lobby.server.spawn((ThirdPersonController::default(), Boss, Replicated, CharacterCommand(forward())));
    for original in [bot, monster] {
        let copy = lobby.play(60).copy(0, original).unwrap();
        assert!(lobby.clients[0].place(copy).z < -2.0);
    }
    lobby.assert_sound();
}

#[test]
fn an_entity_can_pass_between_a_client_the_host_and_nobody() {
    let mut lobby = listen_server();
    let spare = lobby.server.spawn((Soldier::default(), Replicated, Transform::from_xyz(-9.0, 0.0, 0.0)));
    lobby.clients[0].insert_resource(Held(forward()));
    lobby.server.insert_resource(Held(Command::new([0.0, -1.0], 0.0, 0.0, default())));
    for (owner, direction) in
        [(Some(ClientId(1)), -1.0), (Some(HOST), 1.0), (None, 0.0), (Some(ClientId(1)), -1.0), (None, 0.0)]
    {
        let mut entity = lobby.server.world_mut().entity_mut(spare);
        owner.map_or_else(|| (), |owner| _ = entity.insert(NetOwner(owner)));
        if owner.is_none() {
            entity.remove::<NetOwner>();
        }
        let copy = lobby.play(60).copy(0, spare).unwrap();
        let speed = lobby.server.the::<CharacterState>(spare).velocity.z / FirstPersonSettings::default().run_speed;
        assert!((speed - direction).abs() < 0.01, "{owner:?} {speed}");
        assert_eq!(lobby.clients[0].all::<With<LocallyOwned>>().contains(&copy), owner == Some(ClientId(1)));
        assert_eq!(lobby.server.all::<With<LocallyOwned>>().contains(&spare), owner == Some(HOST));
    }
    lobby.assert_sound();
}

#[test]
fn a_player_goes_with_its_client_unless_an_observer_keeps_it() {
    let mut lobby = listen_server();
    let [gone, kept] = [1, 2].map(|client| lobby.player(ClientId(client)));
    lobby.server.add_observer(move |left: On<ClientLeft>, mut commands: Commands| {
        if left.client == ClientId(2) {
            commands.entity(kept).remove::<NetOwner>();
        }
    });
    [1, 2].into_iter().for_each(|client| lobby.end().disconnect(ClientId(client)));
    assert_eq!(lobby.play(3).server.heard::<ClientLeft>().len(), 2);
    assert!(lobby.server.world().get_entity(gone).is_err() && lobby.server.all::<With<NetId>>().contains(&kept));
}

#[test]
fn messages_go_both_ways_and_the_host_is_a_player_like_any() {
    let mut lobby = listen_server();
    lobby.server.world_mut().write_message(ToServer(Chat(10)));
    lobby.clients[1].world_mut().write_message_batch([20, 21].map(|word| ToServer(Chat(word))));
    let letters = [
        ToClients::All(Chat(1)),
        ToClients::Only(HOST, Chat(2)),
        ToClients::Except(ClientId(1), Chat(3)),
        ToClients::Only(ClientId(1), Chat(4)),
    ];
    lobby.server.world_mut().write_message_batch(letters);
    let heard = lobby.play(40).server.heard::<FromClient<Chat>>();
    assert_eq!(
        heard.iter().map(|heard| (heard.client.0, heard.message.0)).collect::<Vec<_>>(),
        [(0, 10), (2, 20), (2, 21)]
    );
    let words = |app: &mut App| app.heard::<FromServer<Chat>>().iter().map(|heard| heard.0.0).collect::<Vec<_>>();
    assert_eq!(
        [words(&mut lobby.server), words(&mut lobby.clients[0]), words(&mut lobby.clients[1])],
        [vec![1, 2, 3], vec![1, 4], vec![1, 3]]
    );
}

#[test]
fn the_server_finds_a_target_where_the_shooter_saw_it() {
    #[derive(Clone, Default, Wire)]
    struct Aimed {
        command: Command,
        seen: Seen,
        target_z: f32,
    }

    impl AsRef<Command> for Aimed {
        fn as_ref(&self) -> &Command {
            &self.command
        }
    }

    #[derive(Event)]
    struct Shot(ClientId, Tick, Aimed);

    #[derive(Event, Clone)]
    struct Misses(f32, f32);

    type Target = (With<CharacterState>, Without<LocallyOwned>);

    let mut lobby = Lobby::<Aimed>::new(2, |app| {
        let aim = |clock: Res<NetClock>, target: Single<&Transform, Target>| Aimed {
            command: forward(),
            seen: clock.seen,
            target_z: target.translation.z,
        };
        let shoot = |_: &mut (CharacterState,), _: &Events, step: &mut NetStep<Aimed>| {
            if step.tick.0 > 100 && step.tick.0.is_multiple_of(20) {
                step.trigger_once(0, Shot(step.owner, step.tick, step.input.clone()));
            }
        };
        let judge =
            |shot: On<Shot>, server: If<Res<NetServer<Aimed>>>, now: Query<&CharacterState>, mut commands: Commands| {
                let [(target, (past,))] = server.past::<(CharacterState,)>(shot.0, shot.1, shot.2.seen)[..] else {
                    panic!()
                };
                commands.trigger(Misses(
                    past.position.z - shot.2.target_z,
                    now.get(target).unwrap().position.z - shot.2.target_z,
                ));
            };
        app.add_plugins(NetPlugin::default().input(aim).players_with(FirstPersonController::default(), shoot));
        seat_players::<CharacterState>(app).add_observer(judge).listen::<Misses>().spawn(floor());
    });
    let misses = lobby.play(300).server.heard::<Misses>();
    assert!(
        misses.len() > 15 && misses.iter().all(|Misses(rewound, present)| rewound.abs() < 0.01 && present.abs() > 0.5)
    );
}
