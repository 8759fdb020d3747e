use std::time::Duration;

use surefoot_net::{ClientId, Departure, ServerEvent, Status};

use crate::harness::{Match, bad_link, link};
use crate::toy::Toy;

fn lead(game: &Match) -> i64 {
    game.bots[0].client.tick().0 as i64 - game.server.tick().0 as i64
}

#[test]
fn on_a_perfect_link_no_input_is_late_at_any_frame_rate() {
    for frame_ms in [1, 7, 16, 17, 33, 50] {
        let mut game = Match::new(1, link(0, 0, 0.0));
        game.frame_length = Duration::from_millis(frame_ms);
        let early = game.play(1.0).server.stats().ticks_waited;
        let stats = game.play(10.0).server.stats();
        assert_eq!((stats.ticks_waited - early, stats.inputs_guessed), (0, 0), "at {frame_ms} ms a frame");
        assert!(stats.inputs_run > 600);
        assert!((1..=3 + frame_ms as i64 / 8).contains(&lead(&game)), "{} at {frame_ms} ms a frame", lead(&game));
    }
}

#[test]
fn the_round_trip_is_measured_and_the_lead_is_half_of_it_and_a_little() {
    let mut game = Match::new(1, link(200, 10, 0.1));
    game.frame_length = Duration::from_millis(2);
    let round_trip = game.play(10.0).bots[0].client.round_trip().unwrap();
    assert!((195..=212).contains(&round_trip.as_millis()), "{round_trip:?}");
    assert!((7..=9).contains(&lead(&game)), "{}", lead(&game));
}

#[test]
fn a_drifting_clock_is_paced_back() {
    for clock_rate in [0.99, 1.01] {
        let mut game = Match::new(1, link(0, 0, 0.0));
        game.bots[0].clock_rate = clock_rate;
        game.play(60.0).assert_healthy();
        assert!((0..=5).contains(&lead(&game)), "{} at {clock_rate}", lead(&game));
    }
}

#[test]
fn a_client_whose_clock_races_gets_no_extra_steps() {
    let mut game = Match::new(1, link(0, 0, 0.0));
    game.bots[0].clock_rate = 3.0;
    game.play(1.0);
    game.play_with(10.0, |game| assert!(u64::from(game.runner(0).1.steps) <= game.server.tick().0));
    assert!(game.runner(0).1.steps > 600);
}

#[test]
fn a_shorter_route_is_taken_up_at_five_percent() {
    let mut game = Match::new(1, link(300, 0, 0.0));
    let before = lead(game.play(3.0));
    game.set_link(link(20, 0, 0.0));
    for _ in 0..8 {
        let start = game.bots[0].client.tick().0;
        assert!((56..=61).contains(&(game.play(1.0).bots[0].client.tick().0 - start)));
    }
    assert!(before - lead(&game) >= 7);
    assert_eq!(game.corrections(), [0; 3]);
}

#[test]
fn a_much_longer_route_is_adapted_to_within_seconds() {
    let mut game = Match::new(2, link(20, 0, 0.0));
    game.play(3.0).set_link(link(900, 20, 0.1));
    game.play(4.0).assert_healthy();
}

#[test]
fn a_stalled_client_recovers_by_itself() {
    for seconds in [0.3, 0.9, 3.0, 12.0] {
        let mut game = Match::new(2, bad_link());
        let before = lead(game.play(3.0));
        game.bots[0].stalled = true;
        game.play(seconds).bots[0].stalled = false;
        game.play(1.5).assert_healthy();
        assert!((lead(&game) - before).abs() <= 3, "{} after {seconds} s, from {before}", lead(&game));
    }
}

#[test]
fn a_stalled_server_recovers_by_itself() {
    for seconds in [0.3, 0.9, 1.5, 3.0, 12.0] {
        let mut game = Match::new(2, bad_link());
        let before = lead(game.play(3.0));
        game.server_stalled = true;
        game.play(seconds).server_stalled = false;
        game.play(3.0).assert_healthy();
        assert!((lead(&game) - before).abs() <= 3, "{} after {seconds} s, from {before}", lead(&game));
    }
}

/// While a server catches up, its snapshots mislead the clock in ways that depend on which of them arrive.
#[test]
fn no_length_of_stall_or_pattern_of_loss_leaves_a_client_stuck() {
    for seed in 0..200 {
        let mut conditions = link([0, 60, 150, 400][seed as usize % 4], 20, 0.1);
        let mut game = Match::of(Toy::new(|_| {}), 1, conditions, seed);
        game.play(2.0);
        (game.server_stalled, game.bots[0].stalled) = (seed % 3 != 0, seed % 3 != 1);
        game.play(0.1 + seed as f64 * 0.04);
        (game.server_stalled, game.bots[0].stalled) = (false, false);
        println!("seed {seed}");
        game.play(4.0).assert_healthy();
        // After the trip down come one and a half snapshots, and up to a quarter of a second for the loss.
        let trip = conditions.delay.as_secs_f64() * 60.0;
        let delay = |game: &Match| game.server.tick().0 as f64 - game.bots[0].client.view_tick() - trip;
        assert!((3.5..18.0).contains(&delay(&game)), "others are shown {} ticks late", delay(&game));
        conditions.loss = 0.0;
        game.set_link(conditions);
        assert!((3.5..9.5).contains(&delay(game.play(18.0))), "others are still {} ticks late", delay(&game));
    }
}

#[test]
fn a_link_that_goes_dead_for_seconds_recovers_by_itself() {
    let mut game = Match::new(2, bad_link());
    let before = lead(game.play(3.0));
    game.set_link(link(150, 0, 1.0));
    game.play(5.0).set_link(bad_link());
    game.play(1.5).assert_healthy();
    assert!((lead(&game) - before).abs() <= 3);
}

#[test]
fn an_hour_at_a_breakpoint_times_nobody_out_and_is_not_caught_up() {
    let mut game = Match::new(2, bad_link());
    let before = game.play(2.0).server.tick().0;
    game.now += Duration::from_secs(3600);
    game.frame();
    assert_eq!(game.server.tick().0, before + 8);
    game.play(3.0).assert_healthy();
    assert!(game.server.tick().0 < before + 8 * 60);
}

#[test]
fn silence_times_both_ends_out() {
    let mut game = Match::of(Toy::new(|settings| settings.timeout = Duration::from_secs(3)), 1, link(50, 0, 0.0), 1);
    game.play(1.0).set_link(link(0, 0, 1.0));
    assert_eq!(*game.play(2.9).bots[0].client.status(), Status::Playing);
    assert_eq!(*game.play(0.3).bots[0].client.status(), Status::TimedOut);
    assert!(matches!(
        game.events[..],
        [
            ServerEvent::Joined { client: ClientId(0), .. },
            ServerEvent::Left { client: ClientId(0), departure: Departure::TimedOut, .. }
        ]
    ));
    assert_eq!(game.server.entities(game.toy.runners).count() + game.bots[0].client.owned().count(), 0);
}

#[test]
fn the_extremes_of_the_rates_play_cleanly() {
    for (tick_rate, ticks_per_snapshot) in [(10, 1), (30, 3), (128, 1), (240, 12)] {
        let rates =
            Toy::new(|settings| (settings.tick_rate, settings.ticks_per_snapshot) = (tick_rate, ticks_per_snapshot));
        let mut game = Match::of(rates, 2, link(150, 20, 0.02), 1);
        game.play(3.0).assert_healthy();
        assert_eq!(game.server.tick().0, 6 * u64::from(tick_rate) - u64::from(tick_rate.div_ceil(60)));
    }
}
