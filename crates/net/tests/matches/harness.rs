//! Plays the toy game between a server and bots.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use surefoot_net::*;

use crate::toy::{Command, FIRE, Prop, Runner, SPEED, Toy, restless};

pub(crate) struct Bot {
    pub(crate) id: ClientId,
    pub(crate) client: Client<Command>,
    pub(crate) events: Vec<ClientEvent>,
    pub(crate) speed: f32,
    /// How fast this machine's clock runs.
    pub(crate) clock_rate: f64,
    pub(crate) stalled: bool,
    /// Shots that `Step::once` let through.
    pub(crate) shots_heard: u32,
    /// If there is one, the bot is wired to the server directly, and this gets what comes down.
    pub(crate) tap: Option<Vec<Vec<u8>>>,
}

pub(crate) struct Match {
    pub(crate) toy: Toy,
    pub(crate) server: Server<Command>,
    pub(crate) events: Vec<ServerEvent>,
    pub(crate) bots: Vec<Bot>,
    pub(crate) network: SimulatedNetwork,
    pub(crate) script: fn(usize, Tick) -> Command,
    pub(crate) now: Duration,
    pub(crate) frame_length: Duration,
    pub(crate) server_stalled: bool,
    /// Runs first in each of the server's ticks. A kind that it steps is not stepped again.
    pub(crate) before_steps: fn(&mut Server<Command>, &Toy),
    /// The last input of each client that the server has stepped a runner with.
    pub(crate) ran: BTreeMap<ClientId, Tick>,
}

pub(crate) fn link(round_trip_ms: u64, jitter_ms: u64, loss: f64) -> Conditions {
    Conditions::from_round_trip(Duration::from_millis(round_trip_ms), Duration::from_millis(jitter_ms), loss)
}

pub(crate) fn bad_link() -> Conditions {
    link(150, 20, 0.2)
}

/// Loses, duplicates and reorders.
pub(crate) fn chaos(loss: f64) -> Conditions {
    let mut conditions = link(150, 50, loss);
    (conditions.duplication, conditions.reordering) = (0.2, 0.2);
    conditions
}

impl Match {
    pub(crate) fn new(bots: usize, conditions: Conditions) -> Self {
        Self::of(Toy::new(|_| {}), bots, conditions, 1)
    }

    pub(crate) fn of(toy: Toy, bots: usize, conditions: Conditions, seed: u64) -> Self {
        let mut this = Self {
            server: Server::new(&toy.protocol),
            toy,
            events: Vec::new(),
            bots: Vec::new(),
            network: SimulatedNetwork::new(conditions, conditions, seed).unwrap(),
            script: restless,
            now: Duration::ZERO,
            frame_length: Duration::from_nanos(16_666_667),
            server_stalled: false,
            before_steps: |_, _| {},
            ran: BTreeMap::new(),
        };
        (0..bots).for_each(|_| this.add_bot());
        this
    }

    /// Three bots, of which the first joins last, and so has the latest turn.
    pub(crate) fn staggered(toy: Toy, conditions: Conditions) -> Self {
        let mut this = Self::of(toy, 3, conditions, 1);
        this.bots[0].stalled = true;
        this.play(2.0).bots[0].stalled = false;
        this.play(2.0);
        this
    }

    pub(crate) fn add_bot(&mut self) {
        let (id, client) = (ClientId(self.bots.len() as u64), Client::new(&self.toy.protocol));
        self.server.connect(id).unwrap();
        self.bots.push(Bot {
            id,
            client,
            events: Vec::new(),
            speed: SPEED,
            clock_rate: 1.0,
            stalled: false,
            shots_heard: 0,
            tap: None,
        });
    }

    pub(crate) fn set_link(&mut self, conditions: Conditions) {
        self.network.set_conditions(conditions, conditions).unwrap();
    }

    pub(crate) fn play(&mut self, seconds: f64) -> &mut Self {
        self.play_with(seconds, |_| {})
    }

    pub(crate) fn play_with(&mut self, seconds: f64, mut after_frame: impl FnMut(&mut Self)) -> &mut Self {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            self.frame();
            after_frame(self);
        }
        self
    }

    pub(crate) fn frame(&mut self) {
        self.now += self.frame_length;
        if !self.server_stalled {
            self.exchange();
            self.server_frame();
        }
        for (index, bot) in self.bots.iter_mut().enumerate().filter(|(_, bot)| !bot.stalled) {
            while bot.client.next_tick(self.now.mul_f64(bot.clock_rate), |tick| (self.script)(index, tick)) {
                bot.client.step(self.toy.runners, |runner, command, step| {
                    let fires = self.toy.run(runner, command, step, bot.speed);
                    bot.shots_heard += u32::from(fires && step.once(FIRE.into()).is_some());
                });
                if let Some((rockets, _)) = self.toy.arms {
                    bot.client.step(rockets, |rocket, _, step| self.toy.fly(rocket, step));
                }
            }
            bot.events.extend(std::iter::from_fn(|| bot.client.poll_event()));
        }
        if !self.server_stalled {
            self.exchange();
        }
    }

    fn exchange(&mut self) {
        for bot in self.bots.iter_mut().filter(|bot| !bot.stalled) {
            if bot.clock_rate == 1.0 && bot.tap.is_none() {
                self.network.exchange(self.now, &mut self.server, bot.id, &mut bot.client);
            } else {
                // The network has one clock for both ends, so a bot with its own is wired up directly.
                let now = self.now.mul_f64(bot.clock_rate);
                while let Some(datagram) = bot.client.poll_datagram(now) {
                    self.server.handle_datagram(self.now, bot.id, datagram);
                }
                while let Some(datagram) = self.server.poll_datagram(bot.id) {
                    bot.tap.iter_mut().for_each(|tap| tap.push(datagram.to_vec()));
                    bot.client.handle_datagram(now, datagram);
                }
            }
        }
    }

    pub(crate) fn server_frame(&mut self) {
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { client, .. } = event {
                let position = self.server.settings().space.centre.with_y(0.0);
                // The match may be full of props, which a test checks for itself.
                self.server.spawn(self.toy.runners, Some(client), &Runner { position, ..Runner::default() }).ok();
            }
            self.events.push(event);
        }
        while self.server.next_tick(self.now) {
            (self.before_steps)(&mut self.server, &self.toy);
            // In the other order than on the clients, which must not matter.
            if let Some((rockets, _)) = self.toy.arms {
                self.server.step(rockets, |rocket, _, step| self.toy.fly(rocket, step));
            }
            self.server.step(self.toy.runners, |runner, command, step| {
                self.toy.run(runner, command, step, SPEED);
                self.ran.insert(step.owner, step.tick);
            });
        }
    }

    /// A bot's runner, and its state on the server.
    pub(crate) fn runner(&self, bot: usize) -> (Entity, Runner) {
        let entity = self.server.owned_by(self.bots[bot].id)[0];
        (entity, self.server.get(self.toy.runners, entity).unwrap())
    }

    /// Changes a bot's runner behind its back.
    pub(crate) fn disturb(&mut self, bot: usize, change: impl FnOnce(&mut Runner)) {
        let (entity, mut runner) = self.runner(bot);
        change(&mut runner);
        self.server.set(self.toy.runners, entity, &runner).unwrap();
    }

    pub(crate) fn add_prop(&mut self, prop: Prop) -> Entity {
        self.server.spawn(self.toy.props, None, &prop).unwrap()
    }

    pub(crate) fn set_prop(&mut self, entity: Entity, prop: Prop) {
        self.server.set(self.toy.props, entity, &prop).unwrap();
    }

    /// The props that a bot shows.
    pub(crate) fn props_of(&self, bot: usize) -> Vec<Entity> {
        self.bots[bot].client.entities(self.toy.props).map(|(entity, _)| entity).collect()
    }

    pub(crate) fn sum(&self, count: impl Fn(ClientStats) -> u64) -> u64 {
        self.bots.iter().map(|bot| count(bot.client.stats())).sum()
    }

    /// Late input, interference and unexplained.
    pub(crate) fn corrections(&self) -> [u64; 3] {
        [
            self.sum(|stats| stats.corrections.late_input),
            self.sum(|stats| stats.corrections.interference),
            self.sum(|stats| stats.corrections.unexplained),
        ]
    }

    /// Plays on, and asserts that predictions are being checked again and none is wrong.
    #[track_caller]
    pub(crate) fn assert_healthy(&mut self) {
        let (corrections, guessed) = (self.corrections(), self.server.stats().inputs_guessed);
        let checked = self.sum(|stats| stats.predictions_checked);
        self.play(3.0);
        assert_eq!((self.corrections(), self.server.stats().inputs_guessed), (corrections, guessed));
        assert_eq!(corrections[2], 0, "unexplained corrections");
        assert!(self.sum(|stats| stats.predictions_checked) >= checked + 20 * self.bots.len() as u64);
    }

    /// Whether every bot shows exactly the server's props and doors. Tests keep props on whole metres.
    pub(crate) fn in_sync(&self) -> bool {
        let Toy { props, doors, .. } = self.toy;
        self.bots.iter().all(|Bot { client, .. }| {
            client.entities(props).eq(self.server.entities(props))
                && client.entities(doors).eq(self.server.entities(doors))
        })
    }
}

impl Bot {
    pub(crate) fn count(&self, is_it: impl Fn(&ClientEvent) -> bool) -> usize {
        self.events.iter().filter(|event| is_it(event)).count()
    }

    /// Replays its events, which must bring only what is absent and take only what is there.
    pub(crate) fn entities_by_events(&self) -> BTreeSet<Entity> {
        let mut present = BTreeSet::new();
        for event in &self.events {
            match *event {
                ClientEvent::Spawned { entity, .. } => assert!(present.insert(entity), "{entity} came twice"),
                ClientEvent::Despawned { entity, .. } | ClientEvent::Hidden { entity, .. } => {
                    assert!(present.remove(&entity), "{entity} was not there")
                }
                ClientEvent::OwnerChanged { entity, .. } => assert!(present.contains(&entity), "{entity} is not there"),
                ClientEvent::Confirmed { provisional, entity, .. } if present.remove(&provisional) => {
                    assert!(present.insert(entity), "{entity} is there twice")
                }
                _ => {}
            }
        }
        present
    }
}
