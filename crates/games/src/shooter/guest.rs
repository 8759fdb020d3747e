//! The client, whoever plays it.

use std::time::Duration;

use surefoot::motion::{Character, Events};
use surefoot::net::{Client, Correction, Entity, Kind, Seen, Tick};
use surefoot::wire::Value;

use super::{Arms, Discharges, Input, Outcome, Report, Shooter, Usage};
use crate::Progress;
use crate::events::keep_first_unexplained;

/// Whoever is at the controls.
pub(super) trait Pilot {
    fn decide(&mut self, game: &Shooter, me: (&Character, &Arms), glimpse: Option<&Glimpse>, tick: Tick) -> Input;
    /// Called once for each tick, and not for its replays.
    fn follow(&mut self, events: &Events);
}

/// One drawn frame: the other players, and the client's word for that moment.
#[derive(Debug)]
pub(super) struct Glimpse {
    pub(super) others: Vec<(Entity, Character)>,
    pub(super) seen: Seen,
}

/// A predicted client.
#[derive(Debug)]
pub struct Guest {
    /// The end that a transport talks to.
    pub client: Client<Input>,
    pub(super) game: Shooter,
    /// What its shots are aimed and judged by.
    pub(super) glimpse: Option<Glimpse>,
    pub(super) input: Input,
    /// Those that came in the last frame.
    pub(super) reports: Vec<Report>,
    discharges: Discharges,
    outcomes: Vec<Outcome>,
    usage: Usage,
    first_unexplained: Option<Correction>,
}

impl Guest {
    pub(super) fn new(game: &Shooter) -> Self {
        let (glimpse, input, reports, discharges, outcomes, usage, first_unexplained) = Default::default();
        let (client, game) = (Client::new(&game.protocol), game.clone());
        Self { client, game, glimpse, input, reports, discharges, outcomes, usage, first_unexplained }
    }

    /// The shots of the last frame, judged by what it had drawn.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Those of the last frame, as the server judged them. Only a match for people has any.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    pub(super) fn update(&mut self, now: Duration, pilot: &mut impl Pilot) {
        self.outcomes.clear();
        self.reports = self.client.receive(self.game.reports);
        if self.game.players.receive_changes(&mut self.client).is_err() {
            self.client.disconnect();
        }
        while self.next_tick(now, pilot) {
            self.predict(pilot);
        }
        keep_first_unexplained(&mut self.client, &mut self.first_unexplained);
    }

    /// Both parts must be taken at one instant: any datagram changes them.
    pub(super) fn look(&self) -> Glimpse {
        let client = &self.client;
        let others =
            client.entities(self.game.players.kind()).filter(|&(entity, _)| client.owner(entity) != client.id());
        Glimpse { others: others.collect(), seen: client.seen() }
    }

    pub(super) fn progress(&self) -> Progress<'_> {
        let Usage { predicted_ticks, replayed_ticks, metres: distance, .. } = self.usage;
        let (position, first_unexplained) = (self.player().map(|me| me.position), self.first_unexplained.as_ref());
        Progress { position, predicted_ticks, replayed_ticks, distance, first_unexplained }
    }

    pub(super) fn player(&self) -> Option<Character> {
        self.own(self.game.players.kind())
    }

    pub(super) fn arms(&self) -> Option<Arms> {
        self.own(self.game.arms)
    }

    fn own<T: Value>(&self, kind: Kind<T>) -> Option<T> {
        self.client.owned().find_map(|entity| self.client.predicted(kind, entity))
    }

    fn next_tick(&mut self, now: Duration, pilot: &mut impl Pilot) -> bool {
        let me = self.player().zip(self.arms());
        self.client.next_tick(now, |tick| {
            let decide = |(player, arms)| pilot.decide(&self.game, (&player, &arms), self.glimpse.as_ref(), tick);
            self.input = me.map(decide).unwrap_or_default();
            self.input
        })
    }

    fn predict(&mut self, pilot: &mut impl Pilot) {
        let game = &self.game;
        self.client.step(game.arms, |arms, input, step| arms.step(input, step, &mut self.discharges));
        game.players.step_client(&mut self.client, |player, _, events, step| {
            if let Some(shot) = game.fire(player, &self.discharges, step) {
                let drawn = self.glimpse.iter().flat_map(|glimpse| &glimpse.others);
                self.outcomes.push(game.trace(shot, drawn.copied()));
            }
            self.usage.count(game, player, events, step);
            if !step.is_replay {
                pilot.follow(events);
            }
        });
        self.client.step(game.rockets, |rocket, _, step| {
            rocket.fly(game, step);
        });
    }
}
