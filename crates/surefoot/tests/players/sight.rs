//! What `LineOfSight` withholds, and that it does not withhold too much.

use std::time::Duration;

use surefoot::collide::{Layers, Path, Solid, SolidId, Tag};
use surefoot::glam::Vec3;
use surefoot::motion::Command;
use surefoot::net::{ClientId, Tick};
use surefoot::{LineOfSight, SightSettings};

use crate::rig::{End, Match, block, circle, floor, later, run};

const WALL: SolidId = SolidId::new(1);

/// Thin, and across the Z axis. It ends at x = 0, and is 100 m long.
fn wall() -> Solid {
    block([100.0, 20.0, 0.02], [50.0, 10.0, 0.0])
}

/// The first player is the viewer.
fn game(wall: Solid, starts: [[f32; 3]; 2], adjust: impl FnOnce(&mut SightSettings)) -> Match {
    let (end, mut settings) = (End::new([floor(), wall], |_| {}), SightSettings::default());
    adjust(&mut settings);
    let mut game = Match::new(&end, &end, &starts);
    game.set_loss(0.0);
    game.server.set_interest(LineOfSight::new(&game.host, settings).unwrap());
    game
}

fn is_sent(game: &mut Match) -> bool {
    game.play(2);
    game.server.is_relevant(ClientId(0), game.entity(1))
}

const APART: [[f32; 3]; 2] = [[40.0, 0.0, 8.0], [40.0, 0.0, -8.0]];

#[test]
fn a_player_behind_a_wall_leaves_no_trace_in_the_bytes() {
    let downstream = |layers: Layers, script: fn(usize, Tick) -> Command| {
        // The viewer stands against the wall, which its margin must not reach through.
        let mut game = game(wall(), [[40.0, 0.0, 0.4], [50.0, 0.0, -4.0]], |sight| sight.layers = layers);
        (game.script, game.tap) = (script, Some(Vec::new()));
        game.play(5).tap.take().unwrap()
    };
    let idles = |_, _| Command::default();
    let circles = |index, tick| if index == 1 { circle(index, tick) } else { Command::default() };
    let runs_at_the_wall = |index, _| if index == 1 { run(180.0, true) } else { Command::default() };
    assert!(downstream(Layers::DEFAULT, idles).len() > 90);
    assert!(downstream(Layers::DEFAULT, idles) == downstream(Layers::DEFAULT, circles));
    assert!(downstream(Layers::DEFAULT, idles) == downstream(Layers::DEFAULT, runs_at_the_wall));
    assert!(downstream(Layers::NONE, idles) != downstream(Layers::NONE, circles));
}

/// One of the two runs to the wall's end and past it. Gives the frames in which the viewer, where its client predicts
/// it, could see the other where the server has it, and has nothing to draw.
fn frames_missing(runner_is_viewer: bool, start: f32, max_horizon: Duration) -> usize {
    let (runner, other) = ([start, 0.0, 8.0], [3.0, 0.0, -8.0]);
    let starts = if runner_is_viewer { [runner, other] } else { [other, runner] };
    let mut game = game(wall(), starts, |sight| sight.max_horizon = max_horizon);
    game.script = match runner_is_viewer {
        true => |index, tick| run(90.0, index == 0 && tick.0 > 150),
        false => |index, tick| run(90.0, index == 1 && tick.0 > 150),
    };
    assert!(!is_sent(&mut game));
    let (mut visible, mut missing) = (0, 0);
    for _ in 0..300 {
        game.frame(|_, _| ());
        let (client, players) = &game.clients[0];
        let eye = client.predicted(players.kind(), game.entity(0)).unwrap().position + Vec3::Y * 1.6;
        if players.scene().world().ray(eye, game.player(1).position + Vec3::Y - eye, Layers::ALL).is_none() {
            visible += 1;
            missing += usize::from(client.view(players.kind(), game.entity(1)).is_none());
        }
    }
    assert!(visible > 60);
    missing
}

#[test]
fn a_player_is_there_before_it_comes_round_a_corner_or_is_peeked_at() {
    for runner_is_viewer in [false, true] {
        // Across one refresh of interest.
        let starts = [16.0, 16.4, 16.8, 17.2, 17.6];
        let missing = |horizon| starts.map(|start| frames_missing(runner_is_viewer, start, horizon));
        assert_eq!(missing(Duration::from_secs(1)), [0; 5]);
        assert!(missing(Duration::ZERO).iter().sum::<usize>() > 10, "{:?}", missing(Duration::ZERO));
    }
}

#[test]
fn only_solids_that_have_never_changed_hide() {
    assert!(!is_sent(&mut game(wall(), APART, |_| {})));
    assert!(is_sent(&mut game(wall().on_path(Path::default().wait(9.0)), APART, |_| {})));
    assert!(is_sent(&mut game(wall().as_trigger(Tag::new("mist")), APART, |_| {})));
    assert!(is_sent(&mut game(wall().on_layers(Layers::from_bits(2)), APART, |_| {})));

    let mut game = game(wall(), APART, |_| {});
    game.host.clone().remove_solid(WALL, Tick(1)).unwrap();
    assert!(!is_sent(&mut game), "a clone's changes are its own");
    let tick = later(game.server.tick(), 60);
    game.host.remove_solid(WALL, tick).unwrap();
    game.host.add_solid(wall(), tick).unwrap();
    (0..4).for_each(|_| game.frame(|_, _| ()));
    assert!(game.server.is_relevant(ClientId(0), game.entity(1)) && is_sent(&mut game));
}

#[test]
fn hearing_cameras_and_jumps_reach_further() {
    assert!(is_sent(&mut game(wall(), [[40.0, 0.0, 2.0], [40.0, 0.0, -2.0]], |_| {})));
    assert!(!is_sent(&mut game(wall(), [[40.0, 0.0, 2.0], [40.0, 0.0, -2.0]], |sight| sight.hearing = 3.0)));

    let near_the_end = [[9.0, 0.0, 8.0], [9.0, 0.0, -8.0]];
    assert!(!is_sent(&mut game(wall(), near_the_end, |_| {})));
    assert!(is_sent(&mut game(wall(), near_the_end, |sight| sight.camera_distance = 8.0)));

    let low = || block([100.0, 2.5, 0.02], [50.0, 1.25, 0.0]);
    assert!(is_sent(&mut game(low(), APART, |_| {})));
    assert!(!is_sent(&mut game(low(), APART, |sight| sight.jump_height = 0.0)));
}

#[test]
fn a_spectator_sees_from_its_viewpoint() {
    let mut game = game(wall(), APART, |_| {});
    for (z, is_seen) in [(30.0, false), (-30.0, true)] {
        game.play(1).server.set_viewpoint(ClientId(0), Some(Vec3::new(40.0, 1.0, z))).unwrap();
        assert_eq!(is_sent(&mut game), is_seen);
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    let mut settings = SightSettings::default();
    settings.top_speed = f32::NAN;
    let error = LineOfSight::new(&End::new([], |_| {}).players, settings).unwrap_err();
    assert_eq!(error.to_string(), "top_speed is NaN; it must be from 0 to 1000");
}
