use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot_net::wire::Wire;
use surefoot_net::*;

use crate::harness::{Match, link};
use crate::toy::{Door, Prop, Toy};

/// Real datagrams of every type, which the harness's network never sees.
#[derive(Default)]
struct Tap {
    up: Vec<Vec<u8>>,
    down: Vec<Vec<u8>>,
}

impl Tap {
    /// Takes what the first bot and the server would send over the next frames.
    fn record(&mut self, game: &mut Match, frames: u32) {
        for _ in 0..frames {
            game.server_stalled = true;
            game.frame();
            game.server_stalled = false;
            game.server_frame();
            while let Some(datagram) = game.bots[0].client.poll_datagram(game.now) {
                self.up.push(datagram.to_vec());
            }
            while let Some(datagram) = game.server.poll_datagram(ClientId(0)) {
                self.down.push(datagram.to_vec());
            }
        }
    }
}

fn mangle(random: &mut Pcg64Mcg, samples: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = samples[samples.len() - 1 - random.random_range(0..samples.len().min(6))].clone();
    match random.random_range(0..5) {
        0 => bytes = (0..random.random_range(0..1500)).map(|_| random.random()).collect(),
        1 => bytes.truncate(random.random_range(0..bytes.len())),
        2 => {
            let from = random.random_range(0..bytes.len());
            bytes[from..].fill(u8::MAX);
            bytes.resize(bytes.len() + 20, u8::MAX);
        }
        _ => {
            for _ in 0..random.random_range(1..4) {
                let bit = random.random_range(0..bytes.len() * 8);
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
        }
    }
    bytes
}

/// Plays with the first bot's datagrams mangled both ways, from the handshake on, while entities come and go.
fn play_mangled(game: &mut Match, chat: Channel<Vec<u8>>, random: &mut Pcg64Mcg, rounds: u32) {
    let mut tap = Tap::default();
    for _ in 0..rounds {
        let prop = game.server.spawn(game.toy.props, None, &Prop::at(random.random()));
        let message = vec![7; random.random_range(0..1024)];
        let _ = (game.server.broadcast(chat, &message), game.bots[0].client.send(chat, &message));
        tap.record(game, 3);
        for _ in 0..20 {
            if !tap.up.is_empty() {
                game.server.handle_datagram(game.now, ClientId(0), &mangle(random, &tap.up));
            }
            tap.down.extend(game.server.poll_datagram(ClientId(0)).map(<[u8]>::to_vec));
            if !tap.down.is_empty() {
                game.bots[0].client.handle_datagram(game.now, &mangle(random, &tap.down));
            }
        }
        game.play(0.15);
        prop.into_iter().for_each(|prop| assert!(game.server.despawn(prop)));
        let client = &game.bots[0].client;
        assert!(client.entities(game.toy.props).count() + client.entities(game.toy.runners).count() <= 64);
        game.bots.iter_mut().for_each(|bot| bot.events.clear());
    }
}

#[test]
fn mangled_datagrams_never_panic_hold_memory_or_harm_another_client() {
    let mut malformed = [0, 0];
    for seed in 0..60 {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let toy = Toy::new(|s| (s.max_entities, s.max_message, s.stagger_above) = (64, 1024, 1));
        let mut toy = toy.armed(9, 0);
        let delivery =
            [Delivery::Ordered, Delivery::Unordered, Delivery::Unreliable, Delivery::Latest][seed as usize / 2 % 4];
        let chat = toy.protocol.add_bytes_channel("chat", Direction::Both, delivery).unwrap();
        let mut game = Match::of(toy, 2, link(40, 0, 0.0), seed);
        if seed / 8 % 2 == 1 {
            // The other bot joins first, which leaves a late turn for the one that is mangled.
            game.bots[0].stalled = true;
            game.play(1.0).bots[0].stalled = false;
        }
        game.play((seed % 2) as f64);
        let memory = allocation_counter::measure(|| play_mangled(&mut game, chat, &mut random, 100));
        assert!(memory.bytes_max < 500_000, "{memory:?}");
        assert_eq!(game.bots[1].client.stats().corrections.unexplained, 0);
        assert_eq!(*game.bots[1].client.status(), Status::Playing);
        malformed[0] += game.server.stats().traffic.malformed;
        malformed[1] += game.bots[0].client.stats().traffic.malformed;
    }
    assert!(malformed.iter().all(|&count| count > 20_000), "{malformed:?}");
}

#[test]
fn every_truncation_of_a_real_datagram_is_counted_and_changes_nothing() {
    let mut game = Match::new(1, link(0, 0, 0.0));
    game.play(1.0);
    game.server.spawn(game.toy.doors, None, &Door::Open).unwrap();
    let mut tap = Tap::default();
    tap.record(&mut game, 3);
    game.set_link(link(0, 0, 1.0));
    let (up, down) = (&tap.up[0], &tap.down[0]);
    (0..up.len()).for_each(|length| game.server.handle_datagram(game.now, ClientId(0), &up[..length]));
    (0..down.len()).for_each(|length| game.bots[0].client.handle_datagram(game.now, &down[..length]));
    assert_eq!(game.server.stats().traffic.malformed, up.len() as u64);
    assert_eq!(game.sum(|stats| stats.traffic.malformed), down.len() as u64);
    assert!(!game.play(0.3).in_sync());

    game.bots[0].client.handle_datagram(game.now, down);
    assert!(game.play(0.3).in_sync());
}

#[test]
fn inputs_from_a_client_that_skipped_the_handshake_or_never_connected_are_dropped() {
    let mut game = Match::new(1, link(0, 0, 0.0));
    let mut tap = Tap::default();
    tap.record(game.play(1.0), 1);
    game.server.connect(ClientId(8)).unwrap();
    game.server.handle_datagram(game.now, ClientId(8), &tap.up[0]);
    game.server.handle_datagram(game.now, ClientId(9), &tap.up[0]);
    assert_eq!(game.server.stats().traffic.malformed, 1);
    assert!(game.server.clients().eq([ClientId(0)]) && !game.server.is_connected(ClientId(9)));
}

#[test]
fn a_hostile_input_is_sanitised_by_the_server_whatever_the_client_does() {
    #[derive(Wire, Debug, PartialEq)]
    struct Throttle(f32, f32);
    let mut lax = Protocol::<Throttle>::new(Settings::default()).unwrap();
    let cars = lax.add_kind::<()>("car").unwrap();
    let mut strict = lax.clone();
    strict.sanitise_with(|throttle| throttle.1 = throttle.1.clamp(0.0, 1.0));

    let (mut server, mut client) = (Server::new(&strict), Client::new(&lax));
    let mut network = SimulatedNetwork::new(Conditions::default(), Conditions::default(), 0).unwrap();
    server.connect(ClientId(0)).unwrap();
    let mut last = None;
    for now in (0..100).map(|frame| Duration::from_millis(10 * frame)) {
        network.exchange(now, &mut server, ClientId(0), &mut client);
        if let Some(ServerEvent::Joined { client: owner, .. }) = server.poll_event() {
            server.spawn(cars, Some(owner), &()).unwrap();
        }
        while server.next_tick(now) {
            server.step(cars, |(), throttle, _| last = Some((throttle.0, throttle.1)));
        }
        while client.next_tick(now, |_| Throttle(f32::NAN, 1e9)) {}
    }
    assert_eq!(last, Some((0.0, 1.0)));
}

#[test]
fn memory_stays_flat_when_nothing_is_polled_or_acknowledged() {
    let toy = Toy::new(|settings| (settings.timeout, settings.stagger_above) = (Duration::from_secs(120), 1));
    let mut game = Match::of(toy, 2, link(0, 0, 0.0), 1);
    game.play(1.0);
    (0..500).for_each(|_| assert!(game.server.spawn(game.toy.props, None, &Prop::default()).is_ok()));
    let mut run_alone = |seconds: u32| {
        for _ in 0..seconds * 60 {
            game.now += game.frame_length;
            while game.server.next_tick(game.now) {}
        }
    };
    assert!(allocation_counter::measure(|| run_alone(10)).bytes_current > 0);
    assert_eq!(allocation_counter::measure(|| run_alone(60)).bytes_current, 0);
}

#[test]
fn a_flood_is_throttled_and_an_oversized_datagram_refused_but_a_correct_client_never_is() {
    let mut game = Match::new(2, link(0, 0, 0.0));
    let mut tap = Tap::default();
    tap.record(game.play(1.0), 1);
    game.play_with(5.0, |game| (0..100).for_each(|_| game.server.handle_datagram(game.now, ClientId(0), &tap.up[0])));
    let [flooder, other] = [0, 1].map(|id| game.server.stats_of(ClientId(id)).unwrap().traffic);
    // 496 a second, and two seconds' worth at once.
    assert!((3300..3700).contains(&(flooder.datagrams_received - flooder.throttled)), "{flooder:?}");
    assert_eq!(other.throttled, 0);

    let mut padded = tap.up[0].clone();
    padded.resize(1201, 0);
    game.server.handle_datagram(game.now, ClientId(1), &padded);
    assert_eq!(game.server.stats_of(ClientId(1)).unwrap().traffic.malformed, 1);
}
