//! Everything at once, at random.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot_net::*;

use crate::harness::{Match, chaos};
use crate::toy::{Door, Prop, Toy, idle};

const BOTS: usize = 3;
const DELIVERIES: [Delivery; 4] = [Delivery::Ordered, Delivery::Unordered, Delivery::Unreliable, Delivery::Latest];

/// Hides from each client the entities whose index is its number, modulo 4.
#[derive(Default)]
struct Blinds(BTreeMap<ClientId, u64>);

impl Interest for Blinds {
    fn is_relevant(&self, sighting: &Sighting) -> bool {
        self.0.get(&sighting.client) != Some(&(sighting.entity.to_bits() % 4))
    }
}

/// The numbered messages of one channel, client and direction.
#[derive(Default)]
struct Stream {
    sent: u32,
    received: u32,
    newest: Option<u32>,
    /// Those that came before an earlier one.
    early: BTreeSet<u32>,
}

struct Churn {
    game: Match,
    random: Pcg64Mcg,
    live: Vec<Entity>,
    channels: [Channel<Vec<u8>>; 4],
    /// By client, channel, and whether it goes up.
    streams: BTreeMap<(ClientId, usize, bool), Stream>,
}

fn message(number: u32) -> Vec<u8> {
    number.to_le_bytes().repeat(if number.is_multiple_of(9) { 200 } else { 1 })
}

impl Stream {
    fn receive(&mut self, delivery: Delivery, bytes: &[u8]) {
        let number = u32::from_le_bytes(bytes[..4].try_into().unwrap());
        assert!(bytes == message(number) && number < self.sent);
        match delivery {
            Delivery::Ordered => assert_eq!(number, self.received),
            Delivery::Latest => assert!(Some(number) > self.newest),
            _ => assert!(number >= self.received && !self.early.contains(&number), "{number} came twice"),
        }
        self.newest = self.newest.max(Some(number));
        self.early.insert(number);
        // Holes that will never be filled are forgotten, so that a long run can watch its memory.
        if self.early.len() > 300 && delivery != Delivery::Unordered {
            self.received = self.early.first().copied().unwrap();
        }
        while self.early.remove(&self.received) {
            self.received += 1;
        }
    }
}

impl Churn {
    fn new(seed: u64, loss: f64, budget: u32) -> Self {
        let toy = Toy::new(|settings| {
            (settings.reach, settings.interest_radius, settings.budget) = (Reach::Grid, 500.0, budget);
            (settings.max_entities, settings.max_datagram, settings.max_message) = (120, 320, 2048);
            // Two of the bots then get each snapshot after the game has gone on changing things.
            settings.stagger_above = 1;
        });
        let mut toy = toy.armed(20, 1);
        let channels = DELIVERIES
            .map(|delivery| toy.protocol.add_bytes_channel(&format!("{delivery:?}"), Direction::Both, delivery));
        let (channels, mut game) = (channels.map(Result::unwrap), Match::of(toy, BOTS, chaos(loss), seed));
        // Interest takes a shorter way without a rule.
        if seed % 2 == 1 {
            game.server.set_interest(Blinds::default());
        }
        Self { game, random: Pcg64Mcg::seed_from_u64(seed), live: Vec::new(), channels, streams: BTreeMap::new() }
    }

    /// A full match, a full queue and a client that has yet to join are refused, which is part of the mix.
    fn act(&mut self) {
        let (Match { server, toy, bots, .. }, random) = (&mut self.game, &mut self.random);
        let bot = &mut bots[random.random_range(0..BOTS)];
        let prop = Prop { label: random.random(), ..Prop::at(random.random_range(-1000..1000) as f32) };
        let (owner, chosen) =
            (random.random_bool(0.3).then_some(bot.id), random.random_range(0..self.live.len().max(1)));
        match random.random_range(0..20) {
            0..2 if self.live.len() < 50 => self.live.extend(server.spawn(toy.props, owner, &prop)),
            2 if self.live.len() < 50 => self.live.extend(server.spawn(toy.doors, owner, &Door::Open)),
            3 => _ = server.interest_mut().map(|Blinds(blinds)| blinds.insert(bot.id, random.random_range(0..6))),
            4 => _ = server.set_viewpoint(bot.id, random.random_bool(0.5).then_some(prop.position)),
            5..9 => {
                let (channel, is_up) = (random.random_range(0..4), random.random());
                let stream = self.streams.entry((bot.id, channel, is_up)).or_default();
                let (channel, message) = (self.channels[channel], message(stream.sent));
                let result =
                    if is_up { bot.client.send(channel, &message) } else { server.send(channel, bot.id, &message) };
                stream.sent += u32::from(result.is_ok());
            }
            _ if self.live.is_empty() => {}
            9..11 => _ = server.despawn(self.live.swap_remove(chosen)),
            11 => _ = server.set_owner(self.live[chosen], owner),
            12 => _ = server.set(toy.doors, self.live[chosen], &Door::Shut),
            13 => _ = server.teleport(toy.props, self.live[chosen], &prop),
            _ => _ = server.set(toy.props, self.live[chosen], &prop),
        }
    }

    fn frame(&mut self) {
        self.game.frame();
        for (index, (channel, delivery)) in self.channels.into_iter().zip(DELIVERIES).enumerate() {
            let mut take = |client, is_up, bytes: Vec<u8>| {
                self.streams.get_mut(&(client, index, is_up)).unwrap().receive(delivery, &bytes);
            };
            self.game.server.receive(channel).into_iter().for_each(|(client, bytes)| take(client, true, bytes));
            for bot in &mut self.game.bots {
                bot.client.receive(channel).into_iter().for_each(|bytes| take(bot.id, false, bytes));
            }
        }
    }

    /// Stops acting, but leaves the link as bad as it is.
    fn settle_and_check(&mut self) {
        self.game.script = idle;
        (0..60 * 40).for_each(|_| self.frame());
        let Match { server, toy, bots, .. } = &self.game;
        for bot in bots {
            fn expected<T: wire::Value>(
                server: &Server<impl wire::Value>,
                id: ClientId,
                kind: Kind<T>,
            ) -> Vec<(Entity, T)> {
                server.entities(kind).filter(|&(entity, _)| server.is_relevant(id, entity)).collect()
            }
            assert_eq!(bot.client.entities(toy.props).collect::<Vec<_>>(), expected(server, bot.id, toy.props));
            assert_eq!(bot.client.entities(toy.doors).collect::<Vec<_>>(), expected(server, bot.id, toy.doors));
            assert_eq!(bot.client.entities(toy.rockets()).count(), 0);
            assert!(server.owned_by(bot.id).iter().all(|&entity| bot.client.owner(entity) == Some(bot.id)));
            assert!(bot.client.entities(toy.props).all(|(entity, _)| bot.client.owner(entity) == server.owner(entity)));
        }
        for (&(_, channel, _), stream) in &self.streams {
            match DELIVERIES[channel] {
                Delivery::Unreliable => {}
                Delivery::Latest => assert_eq!(stream.newest, stream.sent.checked_sub(1)),
                _ => assert_eq!(stream.received, stream.sent),
            }
        }
        let Traffic { malformed, throttled, .. } = server.stats().traffic;
        assert_eq!(malformed + throttled + self.game.sum(|stats| stats.traffic.malformed), 0);
        assert_eq!(self.game.corrections()[2], 0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap()),
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn after_any_churn_every_client_equals_the_server_and_has_each_reliable_message_once(
        seed: u64,
        loss in prop_oneof![Just(0.5), 0.0..0.5],
        budget in prop_oneof![1000..4000u32, Just(65_536)],
        frames in 300..1500,
    ) {
        let mut churn = Churn::new(seed, loss, budget);
        let mut labels = BTreeSet::new();
        for _ in 0..frames {
            churn.act();
            churn.frame();
            // A delta against the wrong baseline would give a label that the prop never had.
            let Match { server, toy, bots, .. } = &churn.game;
            labels.extend(server.entities(toy.props).map(|(entity, prop)| (entity, prop.label)));
            for (entity, prop) in bots.iter().flat_map(|bot| bot.client.entities(toy.props)) {
                prop_assert!(labels.contains(&(entity, prop.label)), "{entity} never had {}", prop.label);
            }
        }
        churn.settle_and_check();
        let Match { server, toy, bots, .. } = &churn.game;
        let all: Vec<_> = churn.live.iter().copied().chain(server.entities(toy.runners).map(|(entity, _)| entity)).collect();
        for bot in bots {
            let relevant = all.iter().copied().filter(|&entity| server.is_relevant(bot.id, entity));
            prop_assert_eq!(bot.entities_by_events(), relevant.collect::<BTreeSet<_>>());
        }
        prop_assert!(churn.streams.values().map(|stream| stream.received).sum::<u32>() > 5);
    }
}

/// `cargo test -p surefoot-net a_day -- --ignored --nocapture`
#[test]
#[ignore = "takes minutes"]
fn a_day_of_churn_ends_with_flat_memory() {
    let (mut churn, mut held, mut hours) = (None, 0, Vec::new());
    for hour in 0..24 {
        let memory = allocation_counter::measure(|| {
            let churn = churn.get_or_insert_with(|| Churn::new(1, 0.2, 8000));
            while churn.game.now < Duration::from_secs(3600 * (hour + 1)) {
                churn.act();
                churn.frame();
                churn.game.events.clear();
                churn.game.bots.iter_mut().for_each(|bot| bot.events.clear());
            }
        });
        held += memory.bytes_current;
        hours.push(held);
        println!("hour {}: {held} bytes", hour + 1);
    }
    churn.unwrap().settle_and_check();
    let most = |hours: &[i64]| *hours.iter().max().unwrap();
    assert!(most(&hours[12..]) < most(&hours[..12]) * 11 / 10);
}
