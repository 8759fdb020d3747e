use std::time::Duration;

use surefoot_net::*;

use crate::harness::{Match, bad_link, chaos, link};
use crate::toy::{JAMMED, Prop, Toy};

/// What can be seen of a match that uses everything, without its handshake, which would tell any two settings apart.
fn observe(adjust: fn(&mut Settings)) -> String {
    let mut toy = Toy::new(|settings| {
        (settings.reach, settings.budget) = (Reach::Grid, 6000);
        adjust(settings);
    });
    let files = toy.protocol.add_bytes_channel("files", Direction::Both, Delivery::Ordered).unwrap();
    let mut game = Match::of(toy, 2, bad_link(), 1);
    let props: Vec<_> =
        (0..150).filter_map(|_| game.server.spawn(game.toy.props, None, &Prop::default()).ok()).collect();
    let (mut pictures, mut results) = (0.0, Vec::new());
    game.play(3.0);
    results.extend([game.server.connect(ClientId(9)), game.bots[0].client.send(files, &vec![0; 50_000])]);
    let old = game.bots[0].client.seen();
    game.play_with(3.0, |game| {
        let tick = game.server.tick();
        (0..).zip(&props).for_each(|(place, &prop)| game.set_prop(prop, Prop::at((place * tick.0) as f32 * 0.01)));
        if tick.0 % 50 == 0 && !game.server.owned_by(ClientId(0)).is_empty() {
            game.disturb(0, |runner| runner.position.x += 1.0);
        }
        let client = &game.bots[0].client;
        pictures += client.entities(game.toy.runners).map(|(_, runner)| f64::from(runner.position.x)).sum::<f64>();
        pictures += client.entities(game.toy.props).map(|(_, prop)| f64::from(prop.position.x)).sum::<f64>();
        pictures += game.server.past(ClientId(0), tick, old).view_tick();
    });
    let ServerStats { snapshot_bits, inputs_guessed, .. } = game.server.stats();
    let uploaded = game.bots[0].client.stats().messages;
    format!(
        "{pictures} {results:?} {snapshot_bits:?} {inputs_guessed} {uploaded:?} {}",
        game.server.is_connected(ClientId(9))
    )
}

/// A setting that is declared and never read would leave a match as it was.
#[test]
fn every_setting_changes_a_match() {
    macro_rules! changes {
        ($($name:ident $(.$part:ident)? = $value:expr),* $(,)?) => {
            [$((stringify!($name), (|settings| settings.$name $(.$part)? = $value) as fn(&mut Settings))),*]
        };
    }
    let changes = changes![
        tick_rate = 30,
        ticks_per_snapshot = 2,
        space.resolution = 0.1,
        max_entities = 100,
        input_wait = Duration::ZERO,
        max_extrapolation = Duration::ZERO,
        max_message = 1024,
        upload_budget = 5000,
        max_datagram = 280,
        timeout = Duration::from_secs(2),
        max_clients = 2,
        stagger_above = 1,
        start_tick = Tick(1000),
        budget = 7000,
        max_update_wait = Duration::from_millis(200),
        reach = Reach::Everything,
        interest_radius = 100.0,
        interest_refresh = Duration::from_secs(2),
        max_rewind = Duration::from_millis(100),
        interpolation_snapshots = 6.0,
        smoothing = Duration::from_millis(300),
        snap_distance = 0.5,
    ];
    let usual = observe(|_| {});
    assert_eq!(observe(|_| {}), usual);
    changes.iter().for_each(|(name, change)| assert_ne!(observe(*change), usual, "`{name}` is never read"));

    let printed = format!("{:#?}", Settings::default());
    let declared = printed.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(':')).map(|(name, _)| name);
    let untried = declared.filter(|name| !name.starts_with(' ') && changes.iter().all(|(tried, _)| tried != name));
    assert!(untried.eq(["simulation_revision"]), "only the handshake reads that one");
}

#[test]
fn any_legal_settings_play_without_unexplained_malformed_or_throttled() {
    use rand::{RngExt, SeedableRng};
    let mut bad = Vec::new();
    for seed in 0..60 {
        let random = &mut rand_pcg::Pcg32::seed_from_u64(seed);
        let mut pick = |of: &[u64]| of[random.random_range(0..of.len())];
        let ms = Duration::from_millis;
        let toy = Toy::new(|s| {
            s.tick_rate = pick(&[10, 60, 240]) as u32;
            s.ticks_per_snapshot = pick(&[1, 3, u64::from(s.tick_rate / 2)]) as u32;
            (s.input_wait, s.max_update_wait) = (ms(pick(&[0, 100, 500])), ms(pick(&[0, 1000, 60_000])));
            (s.max_datagram, s.budget) = (pick(&[280, 1200]) as usize, pick(&[1000, 65_536]) as u32);
            (s.smoothing, s.interest_refresh) = (ms(pick(&[0, 1000])), ms(pick(&[0, 10_000])));
            (s.upload_budget, s.interpolation_snapshots) = (1000, pick(&[1, 8]) as f32);
            s.stagger_above = 1;
        });
        let toy = toy.armed(pick(&[1, 5, 40]) as u8, pick(&[0, 2]) as u8);
        let settings = *toy.protocol.settings();
        let mut game = Match::of(toy, 2, link(60, 0, 0.0), seed);
        game.frame_length = Duration::from_secs(1) / pick(&[35, 60, 144]) as u32;
        game.play(2.0).set_link(chaos(0.3));
        for round in 0..8 {
            game.disturb(round % 2, |runner| runner.spare[JAMMED] ^= 1);
            game.bots[0].stalled = pick(&[0, 0, 1]) == 1;
            game.server_stalled = pick(&[0, 0, 0, 0, 1]) == 1;
            game.play(pick(&[1, 4, 15]) as f64 / 10.0);
            (game.bots[0].stalled, game.server_stalled) = (false, false);
            game.play(0.4);
        }
        game.bots.iter().for_each(|bot| _ = bot.entities_by_events());
        let traffic = game.server.stats().traffic;
        let counts = [game.corrections()[2], traffic.malformed, traffic.throttled, game.sum(|s| s.traffic.malformed)];
        if counts != [0; 4] {
            let first = game.bots.iter().flat_map(|bot| &bot.events).find_map(|event| match event {
                ClientEvent::Corrected(it) if it.cause == Cause::Unexplained => Some(it.to_string()),
                _ => None,
            });
            let Settings { tick_rate, ticks_per_snapshot, input_wait, max_datagram, .. } = settings;
            bad.push(format!(
                "{seed} {counts:?} {tick_rate}/{ticks_per_snapshot} {input_wait:?} {max_datagram} {first:?}"
            ));
        }
    }
    assert!(bad.is_empty(), "{}\n{}", bad.len(), bad[..bad.len().min(20)].join("\n"));
}
