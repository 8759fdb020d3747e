use surefoot::Players;
use surefoot::collide::World;
use surefoot::motion::{Buttons, Command, FirstPerson};
use surefoot::net::{Protocol, Settings, Status};

use crate::rig::{End, Match, block, floor};

fn status_of(guest: &End) -> String {
    match Match::new(&End::new([floor()], |_| {}), guest, &[[0.0; 3]]).play(2).clients[0].0.status() {
        Status::Refused(why) => why.to_string(),
        other => format!("{other:?}"),
    }
}

#[test]
fn other_settings_are_named_and_another_level_is_refused() {
    assert_eq!(status_of(&End::new([floor()], |_| {})), "Playing");
    assert_eq!(
        status_of(&End::new([floor()], |settings| settings.run_speed = 9.0)),
        "fingerprint `controller` differs in run_speed (9 here)"
    );
    assert_eq!(status_of(&End::new([floor(), block([1.0; 3], [9.0; 3])], |_| {})), "fingerprint `level` differs");
}

#[test]
fn a_controller_for_another_tick_rate_is_refused() {
    let mut protocol = Protocol::<Command>::new(Settings::default()).unwrap();
    let controller = FirstPerson::new(Default::default(), 30).unwrap();
    let error = Players::new(&mut protocol, controller, World::new([]).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the controller runs 30 ticks a second, and the protocol 60");
}

#[test]
fn players_in_a_crowd_block_each_other_and_that_is_interference() {
    let head_on = |blocked: bool| {
        let mut end = End::new([floor()], |settings| settings.blocked_by_characters = blocked);
        end.players = end.players.in_crowd();
        let mut game = Match::new(&end, &end, &[[0.0, 0.0, 5.0], [0.0, 0.0, -5.0]]);
        game.script =
            |index, tick| Command::new([0.0, f32::from(tick.0 > 120)], 180.0 * index as f32, 0.0, Buttons::NONE);
        game.play(5);
        (game.player(0).position.z - game.player(1).position.z, game.corrections())
    };
    let (gap, [_, interference, unexplained]) = head_on(true);
    assert!((0.5..1.0).contains(&gap) && interference > 0 && unexplained == 0, "{gap} {interference} {unexplained}");
    let (gap, corrections) = head_on(false);
    assert!(gap < -20.0 && corrections == [0; 3], "{gap} {corrections:?}");
}

#[test]
fn a_turn_of_the_view_reaches_only_the_owner_and_only_once() {
    let end = End::new([floor()], |_| ());
    let mut game = Match::new(&end, &end, &[[0.0; 3], [5.0, 0.0, 0.0]]);
    let (player, look) = (game.play(2).entity(1), surefoot::motion::Look::new(90.0, 0.0));
    game.host.turn_view(&mut game.server, player, look).unwrap();
    for expected in [vec![(player, look)], Vec::new()] {
        let turns = game.play(2).clients.iter_mut().map(|(client, players)| players.turned_views(client));
        assert_eq!(turns.collect::<Vec<_>>(), [Vec::new(), expected]);
    }
}

#[test]
fn everyone_can_tell_how_fast_a_player_runs_and_a_teleport_is_no_speed() {
    let end = End::new([floor()], |_| ());
    let mut game = Match::new(&end, &end, &[[0.0; 3], [5.0, 0.0, 0.0]]);
    game.script = |index, _| crate::rig::run(0.0, index == 0);
    game.set_loss(0.0);
    let (runner, kind) = (game.play(3).entity(0), game.host.kind());
    assert_eq!(game.clients[1].0.view(kind, runner).unwrap().velocity, surefoot::glam::Vec3::ZERO);
    for (client, _) in &game.clients {
        assert!(client.view_velocity(kind, runner).unwrap().abs_diff_eq([0.0, 0.0, -7.0].into(), 0.25));
        assert_eq!(client.view_velocity(kind, game.entity(1)).unwrap().length(), 0.0);
    }
    game.server.teleport(kind, runner, &surefoot::motion::Character::at([80.0, 0.0, 0.0])).unwrap();
    for _ in 0..60 {
        game.frame(|_, _| ());
        assert!(game.clients.iter().all(|(client, _)| client.view_velocity(kind, runner).unwrap().length() < 7.5));
    }
    assert!(game.clients[1].0.view(kind, runner).unwrap().position.x > 79.0);
}
