use std::time::Duration;

use glam::Vec3;
use surefoot_net::{Cause, ClientEvent, Correction};

use crate::harness::{Match, bad_link, chaos, link};
use crate::toy::{Command, FIRE, Runner, Toy, restless};

fn corrections_of(game: &Match, bot: usize) -> impl Iterator<Item = &Correction> {
    game.bots[bot].events.iter().filter_map(|event| match event {
        ClientEvent::Corrected(correction) => Some(correction),
        _ => None,
    })
}

fn respawn(game: &mut Match) {
    let (entity, runner) = game.runner(0);
    game.server.teleport(game.toy.runners, entity, &Runner { position: Vec3::Y * 3.0, ..runner }).unwrap();
}

#[test]
fn sixteen_restless_bots_on_a_bad_link_are_almost_never_corrected_and_cheap() {
    for seed in 1..=5 {
        let mut game = Match::of(Toy::new(|_| {}), 16, bad_link(), seed);
        game.play(60.0);
        let (predicted, [late, interference, unexplained]) =
            (game.sum(|stats| stats.predicted_ticks), game.corrections());
        let stats = game.server.stats();
        let [up, down] =
            [game.sum(|stats| stats.traffic.bytes_sent), stats.traffic.bytes_sent].map(|bytes| bytes / (16 * 60));
        let update = stats.bytes_per_entity_update();
        println!(
            "seed {seed}: {predicted} ticks, {} waited, {late} late, {unexplained} unexplained, {up} B/s up, {down} B/s down, {update:.2} B an update",
            stats.ticks_waited
        );
        assert!(predicted > 56_000 && game.sum(|stats| stats.predictions_checked) > 14_000);
        assert_eq!((interference, unexplained), (0, 0));
        assert!(late * 10_000 <= predicted);
        assert!(up <= 3000 && update <= 10.0);
        assert_eq!(stats.traffic.malformed + game.sum(|stats| stats.traffic.malformed), 0);
    }
}

#[test]
fn a_client_with_different_tunables_gets_unexplained_corrections_that_name_field_and_values() {
    let mut game = Match::new(2, bad_link());
    game.bots[0].speed *= 1.0001;
    game.play(5.0);
    assert!(game.bots[0].client.stats().corrections.unexplained > 40);
    assert_eq!(game.bots[1].client.stats().corrections.total(), 0);

    let first = corrections_of(&game, 0).next().unwrap();
    assert_eq!((first.cause, first.entity), (Cause::Unexplained, game.runner(0).0));
    assert!(["position.x", "position.z"].contains(&first.field.as_str()), "{first}");
    let error = first.predicted.parse::<f32>().unwrap() - first.actual.parse::<f32>().unwrap();
    assert!(error != 0.0 && error.abs() < 0.01, "{first}");
    assert!(first.to_string().contains(&format!("tick {}", first.tick)));
}

#[test]
fn without_the_wait_the_same_loss_causes_late_inputs() {
    let mut game = Match::of(Toy::new(|settings| settings.input_wait = Default::default()), 16, bad_link(), 1);
    let [late, interference, unexplained] = game.play(20.0).corrections();
    assert!(late > 10, "{late}");
    assert_eq!((interference, unexplained), (0, 0));
}

#[test]
fn a_respawn_costs_one_correction_because_the_replay_uses_each_ticks_own_input_and_number() {
    let mut game = Match::new(1, chaos(0.2));
    game.play(3.0);
    for _ in 0..30 {
        respawn(&mut game);
        game.play(1.0);
    }
    assert_eq!(game.corrections(), [0, 30, 0]);
    assert!(game.sum(|stats| stats.replayed_ticks) > 30 * 9);
}

#[test]
fn an_effect_is_not_repeated_by_a_replay() {
    let mut game = Match::new(1, link(150, 0, 0.0));
    game.play(1.0);
    let unheard = |game: &Match| {
        let predicted = game.bots[0].client.predicted(game.toy.runners, game.runner(0).0).unwrap();
        predicted.shots - game.bots[0].shots_heard
    };
    let before = unheard(&game);
    for _ in 0..10 {
        respawn(&mut game);
        game.play(0.5);
    }
    assert!(game.bots[0].shots_heard > 25 && game.sum(|stats| stats.replayed_ticks) > 100);
    assert_eq!(unheard(&game), before);
}

#[test]
fn a_press_of_one_tick_reaches_the_server_exactly_once() {
    let mut game = Match::new(1, chaos(0.2));
    game.script = |bot, tick| {
        let fire = (200..1200).contains(&tick.0) && tick.0 % 5 == 0;
        Command { buttons: FIRE * u8::from(fire), ..restless(bot, tick) }
    };
    assert_eq!(game.play(22.0).runner(0).1.shots, 200);
}

#[test]
fn an_outage_is_blamed_on_late_input_and_the_guess_does_not_fire_again() {
    let mut game = Match::new(1, link(60, 0, 0.0));
    game.script = |bot, tick| Command { buttons: FIRE, ..restless(bot, tick) };
    let missed = |runner: Runner| u64::from(runner.steps - runner.shots);
    let before = missed(game.play(2.0).runner(0).1);
    game.network.set_conditions(link(60, 0, 1.0), link(60, 0, 0.0)).unwrap();
    game.play(1.0).set_link(link(60, 0, 0.0));
    let [late, interference, _] = game.play(1.0).corrections();
    assert!(late > 5 && interference == 0);
    assert_eq!(missed(game.runner(0).1) - before, game.server.stats().inputs_guessed);
    game.assert_healthy();
}

#[test]
fn old_evidence_and_writing_back_the_same_state_excuse_nothing() {
    let mut game = Match::new(1, bad_link());
    respawn(game.play(2.0));
    game.set_link(link(150, 0, 1.0));
    game.play(0.5).set_link(bad_link());
    respawn(game.play(2.0));
    let [late, interference, _] = game.play(2.0).corrections();
    assert!(late + interference >= 2);

    game.bots[0].speed = 7.5;
    game.play_with(2.0, |game| {
        let (entity, runner) = game.runner(0);
        game.server.set(game.toy.runners, entity, &runner).unwrap();
    });
    assert_eq!(game.corrections()[..2], [late, interference]);
    assert!(game.corrections()[2] > 10);
}

#[test]
fn one_client_predicts_several_entities_and_only_the_disturbed_one_is_corrected() {
    let mut game = Match::new(1, bad_link());
    game.play(2.0);
    game.server.spawn(game.toy.runners, Some(game.bots[0].id), &Runner::default()).unwrap();
    let before = game.play(1.0).sum(|stats| stats.predicted_ticks);
    respawn(&mut game);
    assert!(game.play(2.0).sum(|stats| stats.predicted_ticks) - before > 230);
    let corrected: Vec<_> = corrections_of(&game, 0).map(|correction| correction.entity).collect();
    assert_eq!(corrected, [game.runner(0).0]);
}

#[test]
fn an_input_outside_its_bits_is_clamped_alike_on_both_ends_and_reported_once() {
    let mut game = Match::new(1, bad_link());
    game.script = |bot, tick| Command { moves: [-100, 9], ..restless(bot, tick) };
    game.play(1.0).assert_healthy();
    let report = "`moves[0]` is -100, outside -32 to 31";
    assert_eq!(
        game.bots[0].count(|event| matches!(event, ClientEvent::InputOutOfRange { message, .. } if message == report)),
        1
    );
    let velocity = game.runner(0).1.velocity;
    assert!((velocity.x / velocity.z + 31.0 / 9.0).abs() < 0.01, "the sanitiser should have made -32 into -31");
}

#[test]
fn noted_interference_excuses_a_mismatch_but_is_no_correction_by_itself() {
    let mut game = Match::new(1, bad_link());
    let jostle = |game: &mut Match| game.server.note_interference(game.runner(0).0);
    assert_eq!(game.play(2.0).play_with(2.0, jostle).corrections(), [0, 0, 0]);
    game.bots[0].speed = 7.5;
    let [_, interference, unexplained] = game.play_with(2.0, jostle).corrections();
    assert!(interference > 10 && unexplained == 0);
    assert!(game.play(2.0).corrections()[2] > 10);
}

#[test]
fn inputs_lost_while_joining_are_not_unexplained() {
    let mut bad = Vec::new();
    for (name, wait, conditions) in [
        ("wait 0, chaos 0.2", 0, chaos(0.2)),
        ("wait 0, chaos 0.5", 0, chaos(0.5)),
        ("default, chaos 0.5", 100, chaos(0.5)),
        ("default, 400 ms, jitter 150, 0.5", 100, link(400, 150, 0.5)),
    ] {
        let fails = |&seed: &u64| {
            let toy = Toy::new(|settings| settings.input_wait = Duration::from_millis(wait));
            Match::of(toy, 1, conditions, seed).play(3.0).corrections()[2] > 0
        };
        bad.push((name, (0..100).filter(fails).collect::<Vec<_>>()));
    }
    assert!(bad.iter().all(|(_, seeds)| seeds.is_empty()), "{bad:?}");
}

#[test]
fn a_hiccup_while_joining_is_not_unexplained() {
    // The hello waits 0.4 s for a busy server, and then the first 0.2 s of inputs are lost.
    let mut game = Match::new(1, link(400, 0, 0.0));
    game.network.set_conditions(link(900, 0, 0.0), link(40, 0, 0.0)).unwrap();
    game.frame();
    game.network.set_conditions(link(40, 0, 1.0), link(40, 0, 0.0)).unwrap();
    game.play(0.8).set_link(link(40, 0, 0.0));
    assert_eq!(game.play(3.0).corrections()[2], 0);
}

#[test]
fn a_wait_longer_than_the_outages_hides_them_for_little_more_upload() {
    let mut bursts = bad_link();
    bursts.burst = Duration::from_millis(100);
    let [(short_late, short_up), (long_late, long_up)] = [100, 400].map(|wait| {
        let mut game =
            Match::of(Toy::new(|settings| settings.input_wait = Duration::from_millis(wait)), 8, bad_link(), 1);
        game.play(3.0).set_link(bursts);
        (game.play(60.0).corrections()[0], game.sum(|stats| stats.traffic.bytes_sent))
    });
    assert!(short_late > 200 && long_late <= 3, "{short_late} {long_late}");
    assert!(long_up < short_up * 12 / 10, "{short_up} {long_up}");
}
