use std::time::Duration;

use surefoot_net::{Settings, Tick};

use crate::harness::{Match, link};
use crate::toy::{Command, Runner, Toy, idle};

/// The picture's z and the state's, every 4 ms from the frame before a correction shows.
fn after(adjust: fn(&mut Settings), disturb: impl FnOnce(&mut Match)) -> Vec<(f32, f32)> {
    let mut game = Match::of(Toy::new(adjust), 1, link(100, 0, 0.0), 1);
    (game.script, game.frame_length) = (idle, Duration::from_millis(4));
    let (entity, mut track) = (game.play(2.0).runner(0).0, Vec::new());
    disturb(&mut game);
    game.play_with(1.0, |game| {
        let (client, runners) = (&game.bots[0].client, game.toy.runners);
        track.push((
            client.view(runners, entity).unwrap().position.z,
            client.predicted(runners, entity).unwrap().position.z,
        ));
    });
    track.split_off(track.iter().position(|&(_, state)| state != 0.0).unwrap() - 1)
}

fn shove(metres: f32) -> impl FnOnce(&mut Match) {
    move |game| game.disturb(0, |runner| runner.position.z += metres)
}

#[test]
fn an_error_fades_from_the_picture_in_a_tenth_of_a_second_and_never_touches_the_state() {
    let track = after(|_| {}, shove(1.0));
    assert!(track[1..].iter().all(|&(_, state)| state == 1.0));
    assert!(track.windows(2).all(|pair| (0.0..0.041).contains(&(pair[1].0 - pair[0].0))), "{track:?}");
    assert_eq!(track.iter().position(|&(picture, _)| picture == 1.0), Some(26));
}

#[test]
fn a_large_error_a_teleport_and_no_smoothing_all_snap() {
    assert_eq!(after(|_| {}, shove(2.1))[1], (2.1, 2.1));
    assert_eq!(after(|settings| settings.snap_distance = 3.0, shove(2.1))[1], (0.0, 2.1));
    assert_eq!(after(|settings| settings.smoothing = Duration::ZERO, shove(1.0))[1], (1.0, 1.0));
    let teleport = |game: &mut Match| {
        let (entity, runner) = game.runner(0);
        game.server
            .teleport(game.toy.runners, entity, &Runner { position: runner.position.with_z(1.0), ..runner })
            .unwrap();
    };
    assert_eq!(after(|_| {}, teleport)[1], (1.0, 1.0));
}

#[test]
fn a_replay_can_be_asked_for_and_goes_no_further_back_than_the_server_has_confirmed() {
    let mut game = Match::new(1, link(200, 0, 0.0));
    let now = game.play(3.0).bots[0].client.tick();
    game.bots[0].client.replay_from(Tick(now.0 - 4));
    assert_eq!(game.play(0.5).sum(|stats| stats.replayed_ticks), 5);
    game.bots[0].client.replay_from(Tick(0));
    assert!((5 + 12..5 + 20).contains(&game.play(0.5).sum(|stats| stats.replayed_ticks)));
    assert_eq!(game.corrections(), [0; 3]);
}

#[test]
fn replay_from_does_not_move_the_picture_before_the_next_step() {
    let mut game = Match::new(1, link(200, 0, 0.0));
    game.script = |_, _| Command { moves: [0, 31], ..Command::default() };
    let (entity, runners) = (game.play(3.0).runner(0).0, game.toy.runners);
    let client = &mut game.bots[0].client;
    let before = client.view(runners, entity).unwrap().position;
    client.replay_from(Tick(client.tick().0 - 12));
    let jump = client.view(runners, entity).unwrap().position.distance(before);
    assert!(jump < 0.01, "the picture jumped {jump} m");
}

#[test]
fn replays_in_every_frame_do_not_keep_predictions_from_being_checked() {
    let mut game = Match::new(2, link(0, 0, 0.0));
    game.play(1.0).bots[0].speed = 7.5;
    game.play_with(5.0, |game| game.bots.iter_mut().for_each(|bot| bot.client.replay_from(Tick(0))));
    let [wrong, right] = [0, 1].map(|bot| game.bots[bot].client.stats());
    assert!(wrong.corrections.unexplained > 90 && right.predictions_checked > 110 && right.corrections.total() == 0);
}
