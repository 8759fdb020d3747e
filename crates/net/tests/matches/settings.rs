//! A setting that is declared and never read would leave a match as it was.

use std::time::Duration;

use surefoot_net::*;

use crate::harness::{Match, bad_link};
use crate::toy::{Prop, Toy};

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
        pictures += game.server.past(ClientId(0), tick, old).tick();
    });
    let ServerStats { snapshot_bits, inputs_guessed, .. } = game.server.stats();
    let uploaded = game.bots[0].client.stats().messages;
    format!(
        "{pictures} {results:?} {snapshot_bits:?} {inputs_guessed} {uploaded:?} {}",
        game.server.is_connected(ClientId(9))
    )
}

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
        upload = 5000,
        max_datagram = 280,
        timeout = Duration::from_secs(2),
        max_clients = 2,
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
