use bevy::prelude::*;
use bevy_surefoot::NetInput;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::arena;
use bevy_surefoot::surefoot::motion::Command2d;

use crate::harness::*;
use crate::lobby::*;

#[test]
fn it_is_what_a_character_does_and_not_what_it_wants_or_a_teleport() {
    let mut app = app();
    app.spawn((Collider2d::rectangle(900.0, 20.0), Transform::from_xyz(0.0, 200.0, 0.0)));
    let drone = app.spawn((KinematicController2d::default(), KinematicVelocity2d(Vec2::Y * 90.0)));
    app.frames(5).frame_time(TICK / 3);
    assert_near(*app.frames(5).the::<DrawnVelocity>(drone), Vec3::Y * 90.0, 0.01);

    app.edit(drone, |transform: &mut Transform| transform.translation.x = 300.0);
    assert!((0..9).all(|_| app.frames(1).the::<DrawnVelocity>(drone).x == 0.0));
    assert_near(*app.frames(400).the::<DrawnVelocity>(drone), Vec3::ZERO, 0.01);
}

/// Both players move alike, and the first is then teleported.
fn assert_every_end_sees<I: NetInput>(mut lobby: Lobby<I>, expected: Vec3) {
    let (player, slack) = (lobby.play(120).player(ClientId(1)), 0.1 * expected.length());
    let copies = [0, 1].map(|client| lobby.copy(client, player).unwrap());
    let mut sums = [Vec3::ZERO; 3];
    for _ in 0..20 {
        sums[2] += *lobby.play(1).server.the::<DrawnVelocity>(player);
        (0..2).for_each(|client| sums[client] += *lobby.clients[client].the::<DrawnVelocity>(copies[client]));
    }
    sums.into_iter().for_each(|sum| assert_near(sum / 20.0, expected, slack));

    lobby.server.edit(player, |transform: &mut Transform| transform.translation.x += 2.0 * expected.length());
    for _ in 0..40 {
        let seen = *lobby.play(1).clients[1].the::<DrawnVelocity>(copies[1]);
        assert!(seen.length() < 2.0 * expected.length(), "{seen}");
    }
    lobby.assert_sound();
}

#[test]
fn every_end_has_that_of_a_3d_player() {
    let lobby: Lobby = Lobby::new(2, |app| {
        let net = NetPlugin::default().input(forward).players::<(CharacterState,)>(FirstPersonController::default());
        seat_players::<CharacterState>(app.add_plugins(net)).spawn(floor());
    });
    assert_every_end_sees(lobby, Vec3::NEG_Z * FirstPersonSettings::default().run_speed);
}

#[test]
fn every_end_has_that_of_a_falling_platformer_in_bevys_axes() {
    let lobby = Lobby::<Command2d>::new(2, |app| {
        let controller = PlatformerController(PlatformerSettings::with(|settings| settings.max_fall_speed = 100.0));
        let net = NetPlugin::new(in_pixels()).input(|| Command2d::new([1.0, 0.0], Buttons::NONE));
        seat_players::<CharacterState2d>(app.add_plugins(net.players::<(CharacterState2d,)>(controller)));
    });
    assert_every_end_sees(lobby, vec3(150.0, -100.0, 0.0));
}

#[test]
fn every_end_has_that_of_an_arenas_player() {
    let lobby = Lobby::<arena::Command>::new(2, |app| {
        let mut settings = ArenaSettings::top_down();
        settings.speed = 100.0;
        let net = NetPlugin::new(in_pixels()).input(|| arena::Command::default().moving([0.0, -1.0]));
        seat_players::<ArenaState>(app.add_plugins(net.players::<(ArenaState,)>(ArenaController::<1>(settings))));
    });
    assert_every_end_sees(lobby, Vec3::Y * 100.0);
}
