//! Matches over real sockets, on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::transport::{Admission, CloseReason, Key};
use bevy_surefoot::{HOST, StopReason};

use crate::harness::*;
use crate::lobby::*;

const ANY_PORT: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 0);

fn end_with(net: NetPlugin) -> App {
    app_with(|app| {
        seat_players::<CharacterState>(app.add_plugins(net.input(held)))
            .insert_resource(Held(forward()))
            .spawn(floor());
        app.listen::<ServerStarted>().listen::<Connected>().listen::<ClientLeft>().listen::<NetStopped>();
    })
}

fn players(controller: FirstPersonController) -> NetPlugin {
    NetPlugin::default().players::<(CharacterState,)>(controller)
}

fn end() -> App {
    end_with(players(default()))
}

fn serve(app: &mut App, start: StartServer) -> SocketAddr {
    app.world_mut().trigger(start);
    app.frames(1).heard::<ServerStarted>()[0].address.unwrap()
}

fn play(apps: &mut [&mut App], frames: usize) {
    (0..frames).for_each(|_| apps.iter_mut().for_each(|app| app.update()));
}

fn reasons(app: &mut App) -> Vec<StopReason> {
    app.heard::<NetStopped>().into_iter().map(|stop| stop.reason).collect()
}

fn role(app: &App) -> NetRole {
    *app.world().resource()
}

#[test]
fn two_clients_join_a_listen_server_play_leave_and_come_again() {
    let (mut host, mut first, mut second) = (end(), end(), end());
    for _ in 0..2 {
        let address = serve(&mut host, StartServer::udp(ANY_PORT).with_local_player());
        first.world_mut().trigger(Connect::udp(address));
        let slow =
            bevy_surefoot::surefoot::net::Conditions::from_round_trip(Duration::from_millis(150), Duration::ZERO, 0.0);
        second.world_mut().trigger(Connect::udp(address).simulating(slow));
        play(&mut [&mut host, &mut first, &mut second], 180);
        assert_eq!([role(&host), role(&first)], [NetRole::ListenServer, NetRole::Client]);
        for app in [&mut host, &mut first, &mut second] {
            let players = app.all::<With<CharacterState>>();
            assert!(players.len() == 3 && players.iter().all(|&player| app.place(player).z < -5.0));
        }
        let client = second.world().resource::<NetClient>();
        assert!(client.round_trip().unwrap() > Duration::from_millis(140) && client.stats().corrections.total() == 0);

        let [Connected { client, .. }] = first.heard()[..] else { panic!() };
        first.world_mut().trigger(StopNet);
        play(&mut [&mut host, &mut first, &mut second], 30);
        assert_eq!(host.heard::<ClientLeft>().iter().map(|left| left.client).collect::<Vec<_>>(), [client]);
        assert_eq!(second.all::<With<CharacterState>>().len(), 2);

        host.world_mut().trigger(StopNet);
        play(&mut [&mut host, &mut first, &mut second], 30);
        assert_eq!([reasons(&mut host), reasons(&mut first)], [[StopReason::Requested], [StopReason::Requested]]);
        assert!(matches!(&reasons(&mut second)[..], [StopReason::Closed { cause: Some(CloseReason::Dismissed), .. }]));
        for app in [&mut host, &mut first, &mut second] {
            assert!(
                role(app) == NetRole::Offline
                    && app.all::<With<CharacterState>>().is_empty()
                    && below(app, 0.0, 0.0).is_some()
            );
        }
    }
}

#[test]
fn a_client_that_differs_is_told_how() {
    let mut server = end();
    let address = serve(&mut server, StartServer::udp(ANY_PORT));
    let heavy = end_with(players(FirstPersonController(FirstPersonSettings::with(|settings| settings.gravity = 33.0))));
    let mut furnished = end();
    furnished.spawn(Collider::sphere(1.0));
    for (mut client, cause) in [
        (heavy, "gravity"),
        (furnished, "level"),
        (end_with(players(default()).replicate::<(NetTransform,)>("prop")), "kind"),
    ] {
        client.world_mut().trigger(Connect::udp(address));
        play(&mut [&mut server, &mut client], 60);
        let reasons = reasons(&mut client);
        assert!(
            matches!(&reasons[..], [reason @ StopReason::Refused { .. }] if reason.to_string().contains(cause)),
            "{reasons:?}"
        );
    }
}

#[test]
fn a_token_names_its_client_and_none_can_be_the_host() {
    let (mut server, key) = (end(), Key::generate());
    let admission = Admission::tokens(key.clone(), None);
    let address = serve(&mut server, StartServer::udp(ANY_PORT).admitting(admission).with_local_player());
    let [mut guest, mut impostor] = [ClientId(7), HOST].map(|id| {
        let mut client = end();
        client.world_mut().trigger(Connect::with_token(key.issue(id, address, Duration::from_secs(600)).unwrap()));
        client
    });
    play(&mut [&mut server, &mut guest, &mut impostor], 90);
    let mut owners: Vec<_> =
        server.all::<With<NetOwner>>().into_iter().map(|player| server.the::<NetOwner>(player).0).collect();
    owners.sort();
    assert_eq!((owners, role(&guest), role(&impostor)), (vec![HOST, ClientId(7)], NetRole::Client, NetRole::Offline));
}

#[test]
fn a_match_that_cannot_start_says_why_and_leaves_the_app_playable() {
    let mut first = end();
    let taken = serve(&mut first, StartServer::udp(ANY_PORT));
    let mut slow = bevy_surefoot::surefoot::net::Settings::default();
    slow.tick_rate = 0;
    let cases = [
        (players(default()), StartServer::udp(taken), taken.to_string()),
        (NetPlugin::new(slow), StartServer::without_socket(), "tick_rate".into()),
        (
            players(default()).players::<(CharacterState,)>(ThirdPersonController::default()),
            StartServer::without_socket(),
            "one kind".into(),
        ),
        (
            players(default()).replicate::<(CharacterState,)>("twin"),
            StartServer::without_socket(),
            "same components".into(),
        ),
    ];
    for (net, start, cause) in cases {
        let mut app = end_with(net);
        app.world_mut().trigger(start);
        let player = app.spawn((FirstPersonController::default(), Transform::from_xyz(0.0, 1.0, 0.0)));
        let reasons = reasons(app.frames(90));
        assert!(
            matches!(&reasons[..], [StopReason::Failed { message, .. }] if message.contains(&cause)),
            "{reasons:?}"
        );
        assert_near(app.place(player), Vec3::ZERO, 0.02);
    }
}

#[test]
fn a_client_gives_up_on_a_server_that_does_not_answer() {
    let (silent, mut client) = (std::net::UdpSocket::bind(ANY_PORT).unwrap(), end());
    client.world_mut().trigger(Connect::udp(silent.local_addr().unwrap()));
    client.frame_time(Duration::from_millis(200));
    assert!(reasons(client.frames(20)).is_empty());
    assert_eq!(reasons(client.frames(100)), [StopReason::TimedOut]);
}

#[test]
fn an_observer_can_end_the_match_at_any_point() {
    let stop = |mut commands: Commands| commands.trigger(StopNet);
    let ways: [&dyn Fn(&mut App); 4] = [
        &|app| _ = app.add_observer(move |_: On<ClientJoined>, commands: Commands| stop(commands)),
        &|app| _ = app.add_observer(move |_: On<Connected>, commands: Commands| stop(commands)),
        &|app| _ = app.add_observer(move |_: On<Add, NetId>, commands: Commands| stop(commands)),
        &|app| _ = app.add_observer(move |_: On<Landed>, commands: Commands| stop(commands)),
    ];
    for (way, is_on_server) in ways.iter().flat_map(|way| [(way, false), (way, true)]) {
        let (mut server, mut client) = (end(), end());
        way(if is_on_server { &mut server } else { &mut client });
        client.world_mut().trigger(Connect::udp(serve(&mut server, StartServer::udp(ANY_PORT))));
        play(&mut [&mut server, &mut client], 60);
        for app in [&mut server, &mut client] {
            assert!(role(app) != NetRole::Offline || app.all::<Or<(With<NetId>, With<NetOwner>)>>().is_empty());
        }
    }
}
