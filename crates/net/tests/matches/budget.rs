use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use surefoot_net::*;

use crate::harness::{Match, bad_link, link};
use crate::toy::{Prop, Runner, Toy, idle, restless};

/// One bot, and props that it has already got.
fn crowd(count: usize, conditions: Conditions, adjust: impl FnOnce(&mut Settings)) -> (Match, Vec<Entity>) {
    let mut game = Match::of(Toy::new(adjust), 1, conditions, 1);
    game.script = idle;
    let props = (0..count).map(|_| game.add_prop(Prop::default())).collect();
    assert!(game.play(8.0).in_sync());
    (game, props)
}

/// Every prop's label is the tick.
fn stir(game: &mut Match, props: &[Entity]) {
    let tick = game.server.tick().0;
    for &entity in props {
        let position = game.server.get(game.toy.props, entity).unwrap().position.with_y((tick % 100) as f32);
        game.set_prop(entity, Prop { position, spin: (tick % 4) as f32 * 45.0, label: tick as u16 });
    }
}

/// For each prop, the most ticks from one update to the next and how many there were.
fn watch(game: &mut Match, props: &[Entity], seconds: f64) -> Vec<(u16, u32)> {
    game.play_with(4.0, |game| stir(game, props));
    let mut seen: BTreeMap<Entity, (u16, u16, u32)> = BTreeMap::new();
    game.play_with(seconds, |game| {
        stir(game, props);
        for (entity, Prop { label, .. }) in game.bots[0].client.entities(game.toy.props) {
            let (last, gap, count) = seen.entry(entity).or_insert((label, 0, 0));
            (*gap, *count, *last) = ((*gap).max(label - *last), *count + u32::from(label != *last), label);
        }
    });
    seen.into_values().map(|(_, gap, count)| (gap, count)).collect()
}

fn bytes_in_each_second(game: &mut Match, seconds: u32, mut each_frame: impl FnMut(&mut Match)) -> Vec<u64> {
    let second = |_| {
        let before = game.server.stats().traffic.bytes_sent;
        game.play_with(0.999, &mut each_frame).server.stats().traffic.bytes_sent - before
    };
    (0..seconds).map(second).collect()
}

#[test]
fn the_budget_is_used_and_kept_whatever_the_link() {
    for (budget, conditions) in [(6000, link(50, 0, 0.0)), (6000, bad_link()), (20_000, bad_link())] {
        let (mut game, props) = crowd(300, conditions, |settings| settings.budget = budget);
        let seconds = bytes_in_each_second(&mut game, 10, |game| stir(game, &props));
        let share = |bytes: u64| bytes as f64 / f64::from(budget);
        assert!(seconds.iter().all(|&bytes| share(bytes) < 1.25), "{seconds:?}");
        assert!((0.97..1.01).contains(&share(seconds[1..].iter().sum::<u64>() / 9)), "{seconds:?}");
        assert!(game.play(3.0).in_sync() && game.server.stats().deferred > 0);
        game.assert_healthy();
    }
}

#[test]
fn equals_are_updated_equally_and_priority_and_nearness_raise_the_share() {
    let (mut game, props) = crowd(100, link(50, 0, 0.0), |settings| settings.budget = 2600);
    game.server.set_priority(props[0], 3.0).unwrap();
    game.set_prop(props[1], Prop::at(500.0));
    let counts: Vec<u32> = watch(&mut game, &props, 20.0).into_iter().map(|(_, count)| count).collect();
    let (least, most) = (*counts[2..].iter().min().unwrap(), *counts[2..].iter().max().unwrap());
    assert!(least > 60 && most * 10 <= least * 12, "{counts:?}");
    assert!(counts[0] > 2 * most && counts[1] * 2 < least, "{counts:?}");
    assert!(matches!(game.server.set_priority(props[0], f32::NAN), Err(Error::Setting { name: "priority", .. })));
}

#[test]
fn nothing_waits_longer_than_the_bound_however_low_its_priority() {
    for (bound, ticks) in [(500, 30), (1000, 60), (3000, 180)] {
        let max_update_wait = Duration::from_millis(bound);
        let (mut game, props) = crowd(100, link(50, 0, 0.0), |settings| {
            (settings.budget, settings.max_update_wait) = (4000, max_update_wait)
        });
        props[..10].iter().for_each(|&prop| game.server.set_priority(prop, 0.0).unwrap());
        let longest = watch(&mut game, &props, 10.0).into_iter().map(|(gap, _)| gap).max().unwrap();
        assert!((ticks / 2..=ticks).contains(&longest), "{longest} of {ticks}");
        assert!(game.server.stats().longest_wait < max_update_wait);
    }
}

#[test]
fn the_bound_wins_over_a_budget_that_cannot_keep_it_without_bursts_and_that_is_counted() {
    let (mut game, props) = crowd(600, link(50, 0, 0.0), |_| {});
    assert_eq!(game.server.stats().over_budget, 0);
    game.server.set_budget(ClientId(0), 1000).unwrap();
    assert!(watch(&mut game, &props, 5.0).into_iter().all(|(gap, _)| gap <= 60));
    game.bots[0].tap = Some(Vec::new());
    game.play_with(2.0, |game| stir(game, &props));
    let tap = game.bots[0].tap.take().unwrap();
    assert!(tap.len() == 40 && tap.iter().all(|datagram| datagram.len() < 600));
    assert!(game.server.stats().over_budget > 100);

    let newcomer = game.add_prop(Prop::default());
    assert!(game.play_with(1.0, |game| stir(game, &props)).props_of(0).contains(&newcomer));
    assert!(game.server.set_budget(ClientId(0), 999).is_err());
}

#[test]
fn a_join_and_a_mass_despawn_are_paced_and_the_owner_never_waits() {
    let mut game = Match::of(Toy::new(|settings| settings.budget = 10_000), 1, bad_link(), 1);
    let props: Vec<_> = (0..3000).map(|label| game.add_prop(Prop { label, ..Prop::at(7.0) })).collect();
    let mut seconds = bytes_in_each_second(&mut game, 14, |_| {});
    assert!(game.in_sync() && game.sum(|stats| stats.predictions_checked) > 190);
    props.into_iter().for_each(|prop| assert!(game.server.despawn(prop)));
    seconds.extend(bytes_in_each_second(&mut game, 4, |_| {}));
    assert!(game.in_sync() && seconds.iter().all(|&bytes| bytes < 12_500), "{seconds:?}");
}

#[test]
fn a_download_and_a_crowd_share_the_budget_and_either_alone_gets_it_all() {
    let mut toy = Toy::new(|settings| settings.budget = 20_000);
    let files = toy.protocol.add_bytes_channel("files", Direction::ToClient, Delivery::Ordered).unwrap();
    let mut game = Match::of(toy, 1, link(50, 0, 0.0), 1);
    let props: Vec<_> = (0..400).map(|_| game.add_prop(Prop::default())).collect();
    game.play(2.0);
    for (is_crowded, expected) in [(false, 17_500..20_000), (true, 9500..10_500)] {
        let before = game.server.stats().messages.bytes_sent;
        let seconds = bytes_in_each_second(&mut game, 10, |game| {
            stir(game, if is_crowded { &props } else { &[] });
            while game.server.send(files, ClientId(0), &vec![1; 5000]).is_ok() {}
            game.bots[0].client.receive(files);
        });
        let rate = (game.server.stats().messages.bytes_sent - before) / 10;
        assert!(expected.contains(&rate) && seconds[1..].iter().all(|&bytes| bytes < 22_000), "{rate} {seconds:?}");
    }
}

#[test]
fn a_forecast_is_near_what_a_match_costs_and_the_worst_case_is_above_it() {
    for round_trip in [30, 150, 400] {
        let mut game = Match::new(12, link(round_trip, 0, 0.0));
        let (mut samples, before) =
            (Vec::<Runner>::new(), game.play(3.0).server.stats_of(ClientId(0)).unwrap().traffic);
        game.play_with(20.0, |game| samples.push(game.runner(1).1));
        let after = game.server.stats_of(ClientId(0)).unwrap().traffic;
        let measured = [after.bytes_received - before.bytes_received, after.bytes_sent - before.bytes_sent];

        let inputs: Vec<_> = (0..1200).map(|tick| restless(0, Tick(tick))).collect();
        let forecast = |count: usize| {
            let mut forecast = Forecast::new(&game.toy.protocol, Duration::from_millis(round_trip), &inputs[..count]);
            forecast
                .own(game.toy.runners, 1, &samples[..count])
                .unwrap()
                .see(game.toy.runners, 11, &samples[..count])
                .unwrap();
            [forecast.bytes_up(), forecast.bytes_down()]
        };
        for ((typical, worst), measured) in forecast(1200).into_iter().zip(forecast(0)).zip(measured) {
            let measured = measured as f64 / 20.0;
            assert!((typical / measured - 1.0).abs() < 0.1 && worst > measured, "{typical} and {worst} for {measured}");
        }
    }
}

#[test]
fn a_forecast_says_how_often_others_are_updated_when_they_do_not_fit() {
    let toy = Toy::new(|settings| settings.budget = 20_000);
    let mut forecast = Forecast::new(&toy.protocol, Duration::ZERO, &[]);
    assert_eq!(forecast.see(toy.props, 10, &[]).unwrap().updates_per_second(), 20.0);
    assert!(forecast.to_string().ends_with("It fits: others are updated 20.0 times a second."));
    let rate = forecast.see(toy.props, 190, &[]).unwrap().updates_per_second();
    assert!(!forecast.fits() && (rate - 20.0 * 20_000.0 / forecast.bytes_down()).abs() < 0.1);
    assert_eq!(forecast.see(toy.props, 1_000_000, &[]).unwrap().updates_per_second(), 1.0);
}

fn noise<const N: usize>(seed: u64) -> [u32; N] {
    std::array::from_fn(|place| xxhash_rust::xxh3::xxh3_64_with_seed(&seed.to_le_bytes(), place as u64) as u32)
}

#[test]
fn a_join_keeps_the_budget_when_records_are_large() {
    let mut toy = Toy::new(|settings| settings.budget = 2000);
    let signs = toy.protocol.add_kind::<[u32; 100]>("sign").unwrap();
    let mut game = Match::of(toy, 1, link(100, 0, 0.0), 1);
    game.script = idle;
    (0..400).for_each(|seed| _ = game.server.spawn(signs, None, &noise(seed)).unwrap());
    let before = game.play(1.0).server.stats().traffic.bytes_sent;
    let rate = (game.play(10.0).server.stats().traffic.bytes_sent - before) / 10;
    assert!(rate < 2200, "{rate} bytes a second of 2000");
}

#[test]
fn what_128_datagrams_leave_out_goes_first_in_the_next_snapshot() {
    let mut toy = Toy::new(|settings| settings.budget = u32::MAX);
    let signs = toy.protocol.add_kind::<[u32; 150]>("sign").unwrap();
    let mut game = Match::of(toy, 1, link(50, 0, 0.0), 1);
    game.play(1.0);
    let all: Vec<_> = (0..150).map(|seed| game.server.spawn(signs, None, &noise(seed)).unwrap()).collect();
    game.play_with(6.0, |game| {
        let tick = game.server.tick().0;
        all.iter().for_each(|&sign| game.server.set(signs, sign, &noise(tick << 20 | sign.to_bits())).unwrap());
    });
    let stats = game.server.stats();
    let shown = game.bots[0].client.entities(signs).count();
    assert_eq!(
        shown,
        150,
        "deferred {} {:?} {:?}",
        stats.deferred,
        stats.longest_wait,
        game.server.diagnose(ClientId(0))
    );
}

#[test]
fn an_entity_of_priority_zero_enters_at_last() {
    let mut game = Match::of(Toy::new(|settings| settings.budget = 3000), 1, link(100, 0, 0.0), 1);
    let mut sparks = VecDeque::new();
    let mut shower = |game: &mut Match| {
        sparks.extend([1.0, 2.0].map(|x| game.add_prop(Prop::at(x))));
        while sparks.len() > 120 {
            game.server.despawn(sparks.pop_front().unwrap());
        }
    };
    let scenery = game.play_with(4.0, &mut shower).add_prop(Prop::at(5.0));
    game.server.set_priority(scenery, 0.0).unwrap();
    game.play_with(60.0, &mut shower);
    assert!(game.props_of(0).contains(&scenery), "longest_wait {:?}", game.server.stats().longest_wait);
}
