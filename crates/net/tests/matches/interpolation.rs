use std::time::Duration;

use surefoot_net::{Conditions, Entity};

use crate::harness::{Match, bad_link, chaos, link};
use crate::toy::{Command, Prop, Toy};

/// A match with one watcher, who has seen one prop at rest for a while.
fn watched_prop(conditions: Conditions) -> (Match, Entity) {
    let mut game = Match::new(1, conditions);
    game.frame_length = Duration::from_millis(4);
    let prop = game.server.spawn(game.toy.props, None, &Prop::default()).unwrap();
    game.play(4.0);
    (game, prop)
}

fn shown(game: &Match, prop: Entity) -> Prop {
    game.bots[0].client.view(game.toy.props, prop).unwrap()
}

/// Sets the prop to what it should be in the next snapshot that can hold it.
fn animate(game: &mut Match, prop: Entity, at_tick: impl Fn(f64) -> Prop) {
    game.server.set(game.toy.props, prop, &at_tick((game.server.tick().0 + 1) as f64)).unwrap();
}

#[test]
fn a_prop_is_shown_where_it_was_at_the_view_tick_from_the_moment_it_wakes() {
    let (mut game, prop) = watched_prop(link(100, 10, 0.0));
    let wakes = (game.server.tick().0 + 30).next_multiple_of(3) as f64;
    let path = |tick: f64| Prop::at((tick - wakes).clamp(0.0, 120.0) as f32 * 0.1);
    game.play_with(4.0, |game| {
        animate(game, prop, path);
        let expected = path(game.bots[0].client.view_tick());
        assert!(shown(game, prop).position.distance(expected.position) < 0.006);
    });
    assert_eq!(shown(&game, prop), Prop::at(12.0));
}

#[test]
fn under_loss_the_view_never_stalls_and_motion_never_runs_backwards() {
    let (mut game, prop) = watched_prop(bad_link());
    let (mut tick, mut x, mut held) = (game.bots[0].client.view_tick(), 0.0, 0);
    let start = game.server.tick().0 as f64;
    game.play_with(20.0, |game| {
        animate(game, prop, |tick| Prop::at((tick - start) as f32 * 0.1));
        let (next_tick, next_x) = (game.bots[0].client.view_tick(), shown(game, prop).position.x);
        assert!(next_tick > tick && next_x >= x);
        held += u32::from(next_x == x);
        (tick, x) = (next_tick, next_x);
    });
    assert!(x > 115.0 && held < 500, "held in {held} of 5,000 frames");
}

#[test]
fn an_angle_crosses_the_seam_the_short_way() {
    let (mut game, prop) = watched_prop(link(50, 0, 0.0));
    let spun = |spin| Prop { spin, ..Prop::default() };
    game.server.set(game.toy.props, prop, &spun(170.0)).unwrap();
    game.play(1.0);
    game.server.set(game.toy.props, prop, &spun(190.0)).unwrap();
    let mut between = 0;
    game.play_with(1.0, |game| {
        let spin = shown(game, prop).spin.abs();
        assert!(spin > 169.9);
        between += u32::from(spin > 172.0);
    });
    assert!(between > 5 && (shown(&game, prop).spin + 170.0).abs() < 0.05);
}

#[test]
fn a_teleport_is_never_smeared_though_a_plain_change_is() {
    for (teleports, smears) in [(true, false), (false, true)] {
        let (mut game, prop) = watched_prop(chaos(0.3));
        let (mut smeared, mut far) = (false, false);
        for trip in 1..40 {
            let (props, there) = (game.toy.props, Prop::at((trip % 2 * 500) as f32));
            if teleports { game.server.teleport(props, prop, &there) } else { game.server.set(props, prop, &there) }
                .unwrap();
            game.play_with(0.4, |game| {
                let x = shown(game, prop).position.x;
                (smeared, far) = (smeared || x != 0.0 && x != 500.0, far || x == 500.0);
            });
        }
        assert!(far && smeared == smears);
    }
}

#[test]
fn a_field_that_stops_changing_keeps_its_received_value_and_not_a_blend() {
    let (mut game, prop) = watched_prop(bad_link());
    game.server.set(game.toy.props, prop, &Prop::at(100.0)).unwrap();
    for label in 0..60 {
        game.play(0.05);
        game.server.set(game.toy.props, prop, &Prop { label, ..Prop::at(100.0) }).unwrap();
    }
    assert_eq!(shown(game.play(1.0), prop), Prop { label: 59, ..Prop::at(100.0) });
}

#[test]
fn spawns_and_despawns_show_when_the_view_reaches_them() {
    let (mut game, old) = watched_prop(link(100, 0, 0.0));
    game.server.despawn(old);
    let new = game.server.spawn(game.toy.props, None, &Prop::default()).unwrap();
    let moment = (game.server.tick().0 + 1).next_multiple_of(3) as f64;
    game.play_with(1.0, |game| {
        let client = &game.bots[0].client;
        let expected = if client.view_tick() < moment { old } else { new };
        assert!(client.entities(game.toy.props).map(|(entity, _)| entity).eq([expected]));
    });
    assert!(game.in_sync());
}

#[test]
fn more_interpolation_snapshots_show_others_later() {
    let behind = |snapshots| {
        let mut game =
            Match::of(Toy::new(|settings| settings.interpolation_snapshots = snapshots), 1, link(0, 0, 0.0), 1);
        game.play(3.0).server.tick().0 as f64 - game.bots[0].client.view_tick()
    };
    assert!((behind(5.0) - behind(2.0) - 9.0).abs() < 0.1);
}

#[test]
fn ones_own_runner_is_drawn_smoothly_between_ticks() {
    let (mut game, _) = watched_prop(bad_link());
    game.script = |_, _| Command { moves: [0, 31], ..Command::default() };
    let entity = game.play(2.0).runner(0).0;
    let drawn = |game: &Match| game.bots[0].client.view(game.toy.runners, entity).unwrap().position.z;
    let mut last = drawn(&game);
    game.play_with(2.0, |game| {
        let speed = (drawn(game) - std::mem::replace(&mut last, drawn(game))) / 0.004;
        assert!((6.5..7.5).contains(&speed), "{speed}");
    });
}

/// A prop that moves 6 m a second until the link is cut, and what is shown of it every 4 ms from then.
fn cut_off(seconds: f64) -> (Vec<f32>, Match, Entity) {
    let (mut game, prop) = watched_prop(link(0, 0, 0.0));
    let (start, mut track) = (game.server.tick().0 as f64, Vec::new());
    let glide = |game: &mut Match| animate(game, prop, |tick| Prop::at((tick - start).clamp(0.0, 66.0) as f32 * 0.1));
    game.play_with(1.0, glide).set_link(link(0, 0, 1.0));
    for (conditions, seconds) in [(link(0, 0, 1.0), seconds), (link(0, 0, 0.0), 1.0)] {
        game.set_link(conditions);
        game.play_with(seconds, |game| {
            glide(game);
            track.push(shown(game, prop).position.x);
        });
    }
    (track, game, prop)
}

#[test]
fn without_snapshots_motion_goes_on_for_a_fifth_of_a_second_holds_and_then_eases_to_the_truth() {
    let (track, game, prop) = cut_off(0.6);
    // The last snapshot had it within 0.3 m of 6 m, and it really stopped at 6.6 m.
    let held = track[149];
    assert!((held - 6.0 - 0.2 * 6.0).abs() < 0.3 && track[90..150].iter().all(|&x| x == held), "{track:?}");
    assert!(track.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.05), "{track:?}");
    assert_eq!(shown(&game, prop), Prop::at(6.6));
}

#[test]
fn the_delay_grows_fast_with_loss_or_jitter_and_shrinks_slowly() {
    for bad in [link(100, 0, 0.3), link(100, 45, 0.0)] {
        let (mut game, _) = watched_prop(link(100, 0, 0.0));
        let delay = |game: &Match| (game.now.as_secs_f64() * 60.0 - game.bots[0].client.view_tick()) / 60.0 - 0.05;
        let good = delay(&game);
        assert!((0.07..0.095).contains(&good), "{good}");
        game.set_link(bad);
        let grown = delay(game.play(3.0));
        assert!((good + 0.025..0.27).contains(&grown), "{grown}");
        game.set_link(link(100, 0, 0.0));
        assert!(delay(game.play(0.5)) > grown - 0.015);
        assert!((delay(game.play(20.0)) - good).abs() < 0.005);
    }
}

#[test]
fn the_view_neither_stops_nor_runs_away_in_an_outage() {
    let (mut game, _) = watched_prop(link(100, 0, 0.0));
    game.set_link(link(100, 0, 1.0));
    let mut ticks = vec![game.bots[0].client.view_tick()];
    (0..50).for_each(|_| ticks.push(game.play(0.1).bots[0].client.view_tick()));
    assert!(ticks.is_sorted_by(|a, b| a < b) && ticks[50] - ticks[0] < 85.0, "{ticks:?}");
}

#[test]
fn the_last_change_of_an_entity_arrives_though_every_snapshot_near_it_was_lost() {
    let (mut game, prop) = watched_prop(link(50, 0, 0.0));
    game.set_link(link(50, 0, 1.0));
    game.set_prop(prop, Prop::at(3.0));
    assert_eq!(shown(game.play(3.0), prop), Prop::default());
    game.set_link(link(50, 0, 0.0));
    assert_eq!(shown(game.play(1.0), prop), Prop::at(3.0));
}

#[test]
fn the_interpolation_delay_leaves_out_the_latency_and_grows_with_loss() {
    let delay = |conditions| watched_prop(conditions).0.bots[0].client.interpolation_delay().unwrap().as_millis();
    let (near, far, lossy) = (delay(link(20, 0, 0.0)), delay(link(400, 0, 0.0)), delay(link(20, 0, 0.3)));
    assert!((70..90).contains(&near) && (70..90).contains(&far) && lossy > 110, "{near} {far} {lossy}");
}
