use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use glam::Vec3;
use surefoot_net::*;

use crate::harness::{Match, bad_link, chaos, link};
use crate::toy::{Prop, Runner, Toy};

const SHOOTER: ClientId = ClientId(0);

/// A frame that the first bot drew, and the tick of the input that reacts to it.
struct Shot {
    tick: Tick,
    seen: Seen,
    view_tick: f64,
    targets: Vec<(Entity, Runner)>,
}

fn take_aim(game: &Match) -> Shot {
    let client = &game.bots[0].client;
    let targets =
        client.entities(game.toy.runners).filter(|&(entity, _)| client.owner(entity) != client.id()).collect();
    Shot { tick: Tick(client.tick().0 + 1), seen: client.seen(), view_tick: client.view_tick(), targets }
}

/// How far the server put each target from where it was drawn, asking as `ask` does once the input has run.
fn errors(game: &mut Match, ask: impl Fn(&Match, &Shot, Entity) -> Runner) -> Vec<f32> {
    let (mut shots, mut errors) = (VecDeque::new(), Vec::new());
    game.frame_length = Duration::from_micros(6944);
    game.play(4.0).play_with(20.0, |game| {
        while let Some(shot) = shots.pop_front_if(|shot: &mut Shot| shot.tick <= game.ran[&SHOOTER]) {
            errors.extend(
                shot.targets.iter().map(|(entity, drawn)| ask(game, &shot, *entity).position.distance(drawn.position)),
            );
        }
        shots.push_back(take_aim(game));
    });
    errors
}

fn as_seen(game: &Match, shot: &Shot, target: Entity) -> Runner {
    game.server.past(SHOOTER, shot.tick, shot.seen).get(game.toy.runners, target).unwrap()
}

fn share_within(errors: &[f32], metres: f32) -> f64 {
    errors.iter().filter(|&&error| error <= metres).count() as f64 / errors.len() as f64
}

#[test]
fn the_server_rebuilds_the_very_bits_that_were_drawn_whichever_snapshots_were_lost() {
    let small = || Toy::new(|settings| settings.max_datagram = 280);
    for (toy, bots, conditions, least) in [
        (Toy::new(|_| {}), 4, link(100, 0, 0.0), 1.0),
        (Toy::new(|_| {}), 4, bad_link(), 0.97),
        (Toy::new(|_| {}), 4, chaos(0.1), 0.96),
        (small(), 40, bad_link(), 0.97),
    ] {
        let share = share_within(&errors(&mut Match::of(toy, bots, conditions, 1), as_seen), 0.0);

        assert!(share >= least, "{share} with {bots} bots and {conditions:?}");
    }
}

#[test]
fn a_client_whose_snapshots_leave_late_is_rewound_as_exactly() {
    let mut game = Match::staggered(Toy::new(|settings| settings.stagger_above = 1), link(100, 0, 0.0));
    assert_eq!(share_within(&errors(&mut game, as_seen), 0.0), 1.0);
}

#[test]
fn true_history_or_the_present_would_be_elsewhere() {
    // The second bot got other snapshots, so asking in its name gives another blend.
    let borrowed = errors(&mut Match::new(4, bad_link()), |game, shot, target| {
        game.server.past(ClientId(1), shot.tick, shot.seen).get(game.toy.runners, target).unwrap_or_default()
    });
    assert!(share_within(&borrowed, 0.0) < 0.6);
    let off = Toy::new(|settings| settings.max_rewind = Duration::ZERO);
    assert!(share_within(&errors(&mut Match::of(off, 4, bad_link(), 1), as_seen), 0.4) < 0.2);
}

#[test]
fn the_moment_is_the_fractional_tick_that_was_drawn() {
    let fractions = std::cell::Cell::new(0);
    errors(&mut Match::new(2, bad_link()), |game, shot, target| {
        let past = game.server.past(SHOOTER, shot.tick, shot.seen);
        assert_eq!((past.view_tick(), past.was_cut()), (shot.view_tick, false));
        fractions.set(fractions.get() + u32::from(past.view_tick().fract() != 0.0));
        as_seen(game, shot, target)
    });
    assert!(fractions.get() > 2000);
}

#[test]
fn an_old_claim_is_cut_to_what_the_link_explains_and_to_half_a_second() {
    for (round_trip, longest) in [(0, 22.0..26.0), (50, 25.0..29.5), (400, 30.0..30.1)] {
        let mut game = Match::new(2, link(round_trip, 0, 0.0));
        let old = take_aim(game.play(3.0));
        for _ in 0..40 {
            let tick = game.play(0.6).server.tick();
            for claimed in [tick, Tick(0)] {
                let past = game.server.past(SHOOTER, claimed, old.seen);
                let rewind = tick.0 as f64 - past.view_tick() - if claimed == tick { 0.0 } else { 6.0 };
                // After 256 snapshots an old claim reads as a recent one.
                assert!(
                    rewind < longest.end && (!past.was_cut() || longest.contains(&rewind)),
                    "{rewind} at {round_trip}"
                );
                assert!(past.was_cut() || game.now > Duration::from_secs(15));
            }
        }
    }
}

#[test]
fn no_claim_at_all_shows_a_target_much_older_than_the_bound() {
    use rand::{RngExt, SeedableRng};
    use surefoot_net::wire::Wire;
    let (mut game, mut random) = (Match::new(1, bad_link()), rand_pcg::Pcg32::seed_from_u64(1));
    let prop = game.add_prop(Prop::default());
    let mut oldest = 0.0;
    game.play(3.0).play_with(10.0, |game| {
        let tick = game.server.tick();
        game.set_prop(prop, Prop::at(tick.0 as f32 + 1.0));
        for _ in 0..200 {
            let x = game
                .server
                .past(SHOOTER, tick, Seen::load(&[random.random()]))
                .get(game.toy.props, prop)
                .unwrap()
                .position
                .x;
            oldest = (tick.0 as f32 - x).clamp(oldest, if tick.0 > 300 { f32::MAX } else { oldest });
        }
    });
    assert!((30.0..=30.0 + 15.0 + 3.0).contains(&oldest), "{oldest}");
}

#[test]
fn the_past_lacks_ones_own_the_unborn_and_the_despawned_and_smears_no_teleport() {
    let mut game = Match::new(2, link(100, 0, 0.0));
    let [old, doomed] = [(); 2].map(|()| game.add_prop(Prop::at(1.0)));
    let shot = take_aim(game.play(2.0));
    game.add_prop(Prop::at(2.0));
    game.server.despawn(doomed);
    game.server.teleport(game.toy.props, old, &Prop::at(90.0)).unwrap();
    game.play(0.1);
    let past = game.server.past(SHOOTER, shot.tick, shot.seen);
    assert_eq!(past.entities(game.toy.props).collect::<Vec<_>>(), [(old, Prop::at(1.0))]);
    assert_eq!(past.entities(game.toy.runners).collect::<Vec<_>>(), shot.targets);

    game.play_with(1.0, |game| {
        let shot = take_aim(game);
        let x = game.server.past(SHOOTER, shot.tick, shot.seen).get(game.toy.props, old).unwrap().position.x;
        assert!(x == 1.0 || x == 90.0);
    });
    let present = game.server.past(SHOOTER, shot.tick, Seen::default());
    assert_eq!((present.view_tick(), present.entities(game.toy.props).count()), (game.server.tick().0 as f64, 2));
}

#[test]
fn a_scoped_rewind_puts_the_present_back_even_after_a_panic() {
    let mut game = Match::new(2, link(100, 0, 0.0));
    let shot = take_aim(game.play(2.0));
    let now = game.play(0.1).runner(1).1.position;
    let (past, mut body) = (game.server.past(SHOOTER, shot.tick, shot.seen), now);
    let place = |body: &mut Vec3, _, runner: &Runner| *body = runner.position;
    let then = past.rewind(game.toy.runners, &mut body, place, |body| *body);
    assert!(then == shot.targets[0].1.position && then != now && body == now);

    let fail = |_: &mut Vec3| std::panic::resume_unwind(Box::new(()));
    assert!(catch_unwind(AssertUnwindSafe(|| past.rewind(game.toy.runners, &mut body, place, fail))).is_err());
    assert_eq!(body, now);
}

/// The worst distance between where a prop was drawn and where `past` puts it.
fn worst_rewind(game: &mut Match, prop: Entity, seconds: f64, mut act: impl FnMut(&mut Match)) -> (f32, u32) {
    let (mut shots, mut worst, mut bad) = (VecDeque::<(Tick, Seen, Vec3)>::new(), 0.0f32, 0);
    game.play_with(seconds, |game| {
        let time = (game.server.tick().0 + 1) as f32 / game.server.settings().tick_rate as f32;
        // 7 m/s round a circle of 2 m.
        let position = Vec3::new(libm::sinf(time * 3.5), 0.0, libm::cosf(time * 3.5)) * 2.0;
        game.set_prop(prop, Prop { position, ..Prop::default() });
        act(game);
        while let Some((tick, seen, drawn)) = shots.pop_front_if(|shot| shot.0 <= game.ran[&ClientId(0)]) {
            let past = game.server.past(ClientId(0), tick, seen);
            let error = past.get(game.toy.props, prop).unwrap().position.distance(drawn);
            if !past.was_cut() {
                (worst, bad) = (error.clamp(worst, f32::MAX), bad + u32::from(error > 0.2));
            }
        }
        let client = &game.bots[0].client;
        if let Some(drawn) = client.view(game.toy.props, prop) {
            shots.push_back((Tick(client.tick().0 + 1), client.seen(), drawn.position));
        }
    });
    (worst, bad)
}

#[test]
fn a_change_of_owner_does_not_move_the_target_of_a_rewind() {
    let mut game = Match::new(2, link(100, 0, 0.0));
    let prop = game.play(1.0).add_prop(Prop::default());
    worst_rewind(&mut game, prop, 3.0, |_| {});
    assert!(worst_rewind(&mut game, prop, 2.0, |_| {}).0 < 0.01);
    let at = game.server.tick().0 + 60;
    let (worst, bad) = worst_rewind(&mut game, prop, 3.0, |game| {
        if game.server.tick().0 >= at {
            game.server.set_owner(prop, Some(ClientId(1))).unwrap();
        }
    });
    assert!(worst < 0.1, "{worst} m off, {bad} frames over 0.2 m");
}

#[test]
fn at_240_snapshots_the_view_stays_within_the_samples_after_an_outage() {
    let toy = Toy::new(|settings| (settings.tick_rate, settings.ticks_per_snapshot) = (240, 1));
    let mut game = Match::of(toy, 1, link(40, 0, 0.0), 1);
    game.frame_length /= 4;
    let prop = game.play(1.0).add_prop(Prop::default());
    worst_rewind(&mut game, prop, 3.0, |_| {});
    assert!(worst_rewind(&mut game, prop, 1.0, |_| {}).0 < 0.05);
    game.network.set_conditions(link(40, 0, 0.0), link(40, 0, 1.0)).unwrap();
    worst_rewind(&mut game, prop, 0.24, |_| {});
    game.set_link(link(40, 0, 0.0));
    worst_rewind(&mut game, prop, 2.0, |_| {});
    let (worst, bad) = worst_rewind(&mut game, prop, 15.0, |_| {});
    assert!(worst < 0.1, "{worst} m off, for {} s", bad as f32 / 240.0);
}
