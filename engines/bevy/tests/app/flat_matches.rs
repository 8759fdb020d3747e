//! Matches of the platformer and in an arena.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::arena;
use bevy_surefoot::surefoot::motion::Command2d;
use bevy_surefoot::{ChangeSettings, HOST};

use crate::harness::*;
use crate::lobby::*;

fn own(app: &mut App) -> Entity {
    app.all::<With<LocallyOwned>>()[0]
}

#[test]
fn a_turning_ferry_carries_a_client_and_is_drawn_under_it() {
    let mut lobby = Lobby::<Command2d>::new(1, |app| {
        let sail = |mut ferry: Single<&mut Transform, With<MovingPlatform>>, time: Res<Time>| {
            ferry.translation.x += 40.0 * time.delta_secs();
            ferry.rotate_z(0.05 * time.delta_secs());
        };
        let net =
            NetPlugin::<Command2d>::new(in_pixels()).players::<(CharacterState2d,)>(PlatformerController::default());
        seat_players::<CharacterState2d>(app.add_plugins(net))
            .add_systems(FixedUpdate, sail.before(SurefootSystems::Step).run_if(has_authority))
            .spawn((MovingPlatform, Collider2d::rectangle(400.0, 8.0), Transform::from_xyz(0.0, -20.0, 5.0)));
    });
    let client = &mut lobby.play(90).clients[0];
    let (player, ferry) = (own(client), client.all::<With<MovingPlatform>>()[0]);
    let seat = |app: &App| app.the::<GlobalTransform>(ferry).affine().inverse().transform_point3(app.place(player));
    let (first_seat, first_place) = (seat(client), client.place(ferry));
    for _ in 0..60 {
        // The body stays upright, so its centre swings over its foot by 12 times the turn of 0.05.
        assert_near(seat(&lobby.play(1).clients[0]), first_seat, 0.7);
    }
    assert_near(lobby.clients[0].place(ferry) - first_place, Vec3::X * 40.0, 1.0);
    assert!(lobby.clients[0].the::<GlobalTransform>(ferry).right().y > 0.1);
    lobby.assert_sound();
}

#[test]
fn an_arena_takes_new_walls_and_settings_on_the_host_and_the_client() {
    let with_speed = |speed| {
        let mut settings = ArenaSettings::top_down();
        settings.speed = speed;
        ArenaController::<1>(settings)
    };
    let mut lobby =
        Lobby::<arena::Command>::starting(StartServer::without_socket().with_local_player(), 1, move |app| {
            let net = NetPlugin::new(in_pixels()).input(|| arena::Command::default().moving([0.0, -1.0]));
            seat_players::<ArenaState>(app.add_plugins(net.players::<(ArenaState,)>(with_speed(100.0))));
        });
    lobby.play(60).server.world_mut().trigger(ChangeSettings(with_speed(200.0)));
    let places = |lobby: &mut Lobby<_>| {
        [&mut lobby.server, &mut lobby.clients[0]].map(|app| {
            let player = own(app);
            app.place(player).y
        })
    };
    let (before, after) = (places(lobby.play(60)), places(lobby.play(30)));
    assert!((0..2).all(|end| (after[end] - before[end] - 100.0).abs() < 5.0), "{before:?} {after:?}");

    let wall = after[0] + 150.0;
    lobby.server.spawn((Collider2d::rectangle(400.0, 20.0), Transform::from_xyz(0.0, wall, 0.0)));
    let stopped = places(lobby.play(120));
    assert!(stopped[0] < wall && (stopped[0] - stopped[1]).abs() < 0.01, "{stopped:?}");
    lobby.assert_sound();
}

#[test]
fn platformers_in_a_match_stop_at_each_other_only_if_asked() {
    for is_blocked in [false, true] {
        let start = StartServer::without_socket().with_local_player();
        let mut lobby = Lobby::<Command2d>::starting(start, 2, move |app| {
            // The host stands between the clients, who run at it.
            let run = |seat: Res<Seat>| Command2d::new([[0.0, 1.0, -1.0][seat.0 as usize], 0.0], Buttons::NONE);
            let settings = PlatformerSettings::with(|settings| settings.blocked_by_characters = is_blocked);
            let net =
                NetPlugin::new(in_pixels()).input(run).players::<(CharacterState2d,)>(PlatformerController(settings));
            let seat = |joined: On<ClientJoined>, mut commands: Commands| {
                let place = Transform::from_xyz([0.0, -100.0, 100.0][joined.client.0 as usize], 13.0, 0.0);
                commands.spawn((CharacterState2d::default(), place, NetOwner(joined.client)));
            };
            app.add_plugins(net).add_observer(seat).listen::<Bumped>().spawn(floor_2d());
        });
        let host = lobby.play(150).player(HOST);
        for (client, side) in [(0, -1.0), (1, 1.0)] {
            let (original, copy_of_host) = (lobby.player(ClientId(client as u64 + 1)), lobby.copy(client, host));
            let copy = lobby.copy(client, original).unwrap();
            for x in [lobby.server.place(original).x, lobby.clients[client].place(copy).x] {
                assert!(if is_blocked { (side * x - 12.1).abs() < 0.3 } else { side * x < -50.0 }, "{is_blocked}: {x}");
            }
            assert_eq!(
                lobby.clients[client].heard::<Bumped>().iter().any(|bump| bump.other == copy_of_host),
                is_blocked
            );
        }
        lobby.assert_sound();
    }
}
