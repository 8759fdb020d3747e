use std::time::Duration;

use surefoot_net::*;

use crate::harness::{Match, bad_link, link};
use crate::toy::{Prop, SPEED, Toy};

/// On the server, and on the client.
fn verdicts(game: &Match, bot: usize) -> [Verdict; 2] {
    [game.server.diagnose(game.bots[bot].id), game.bots[bot].client.diagnose()]
        .map(|diagnosis| diagnosis.unwrap().verdict)
}

#[test]
fn a_slow_or_jittery_link_is_healthy_from_the_start() {
    for conditions in [link(0, 0, 0.0), link(300, 0, 0.0), link(150, 30, 0.01)] {
        let mut game = Match::new(2, conditions);
        assert_eq!((game.server.diagnose(ClientId(0)), game.bots[0].client.diagnose()), (None, None));
        game.play(2.0).play_with(20.0, |game| assert_eq!(verdicts(game, 0), [Verdict::Healthy; 2], "{conditions:?}"));
    }
}

#[test]
fn a_step_that_differs_is_determinism_for_that_client_alone_even_under_loss_until_it_is_mended() {
    let mut game = Match::new(2, bad_link());
    game.bots[0].speed *= 1.001;
    assert_eq!([0, 1].map(|bot| verdicts(game.play(4.0), bot)), [[Verdict::Determinism; 2], [Verdict::Loss; 2]]);
    let text = game.server.diagnose(ClientId(0)).unwrap().to_string();
    assert!(text.starts_with("determinism: predictions were wrong") && text.contains("sync_test"), "{text}");
    game.bots[0].speed = SPEED;
    game.set_link(link(150, 20, 0.0));
    assert_eq!(verdicts(game.play(14.0), 0), [Verdict::Healthy; 2]);
}

#[test]
fn a_budget_too_small_is_bandwidth() {
    let mut game = Match::new(2, link(100, 10, 0.0));
    let props: Vec<_> = (0..200).map(|_| game.add_prop(Prop::default())).collect();
    game.play(1.0).server.set_budget(ClientId(0), 5000).unwrap();
    game.play_with(6.0, |game| props.iter().for_each(|&prop| game.set_prop(prop, Prop::at(game.now.as_secs_f32()))));
    assert_eq!([0, 1].map(|bot| verdicts(&game, bot)), [[Verdict::Bandwidth; 2], [Verdict::Healthy; 2]]);
    let deferred = [0, 1].map(|id| game.server.stats_of(ClientId(id)).unwrap().deferred);
    assert!(
        deferred[0] > 20 * deferred[1] && game.server.stats().deferred == deferred[0] + deferred[1],
        "{deferred:?}"
    );
}

#[test]
fn more_messages_than_the_budget_carries_are_bandwidth() {
    let mut toy = Toy::new(|settings| settings.budget = 5000);
    let files = toy.protocol.add_bytes_channel("files", Direction::ToClient, Delivery::Ordered).unwrap();
    let mut game = Match::of(toy, 1, link(100, 0, 0.0), 1);
    game.play(1.0).server.broadcast(files, &vec![0; 60_000]).unwrap();
    assert_eq!(verdicts(game.play(5.0), 0), [Verdict::Bandwidth; 2]);
}

#[test]
fn a_clock_that_is_slow_or_fast_or_frames_too_long_for_the_ticks_are_clock() {
    for clock_rate in [0.8, 1.5] {
        let mut game = Match::new(1, link(0, 0, 0.0));
        game.bots[0].clock_rate = clock_rate;
        assert_eq!(verdicts(game.play(15.0), 0), [Verdict::Clock; 2], "at {clock_rate}");
    }
    let mut game = Match::new(1, link(50, 0, 0.0));
    game.play(1.0).play_with(15.0, |game| game.bots[0].stalled = game.server.tick().0 % 15 != 0);
    assert_eq!(game.server.diagnose(ClientId(0)).unwrap().verdict, Verdict::Clock);
}

#[test]
fn loss_is_loss_in_either_direction_and_in_bursts() {
    let mut bursts = link(100, 10, 0.2);
    bursts.burst = Duration::from_millis(100);
    let clean = link(100, 10, 0.0);
    for (up, down) in [(clean, link(100, 10, 0.2)), (link(100, 10, 0.6), clean), (bursts, bursts)] {
        let mut game = Match::new(1, clean);
        game.play(2.0).network.set_conditions(up, down).unwrap();
        assert_eq!(verdicts(game.play(12.0), 0), [Verdict::Loss; 2], "{up:?} {down:?}");
    }
}

#[test]
fn the_server_measures_each_clients_round_trip_and_loss_and_keeps_the_totals_of_those_who_left() {
    let mut game = Match::new(2, link(200, 0, 0.1));
    game.frame_length = Duration::from_millis(2);
    let (stats, total) = (game.play(60.0).server.stats_of(ClientId(0)).unwrap(), game.server.stats());
    assert!((200..230).contains(&game.server.round_trip(ClientId(0)).unwrap().as_millis()));
    assert!(
        stats.datagrams_lost.abs_diff(game.bots[0].client.stats().datagrams_lost) < 10 && stats.datagrams_lost > 90
    );
    assert!(stats.inputs_run < total.inputs_run);
    game.server.disconnect(ClientId(0));
    assert_eq!((game.server.stats_of(ClientId(0)), game.server.stats()), (None, total));
}
