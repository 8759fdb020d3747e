use std::time::Duration;

use surefoot::collide::Moment;
use surefoot::glam::Vec3;
use surefoot::motion::Character;
use surefoot::net::{Client, Correction, Kind, Tick};
use surefoot::wire::Value;

use super::brain::Brain;
use super::gunner::{Gunner, Picture};
use super::{Arms, Discharges, Input, Outcome, Shooter, Usage};
use crate::events::keep_first_unexplained;

/// A predicted client whose player is a bot.
#[derive(Debug)]
pub struct Bot<'a> {
    /// The end that a transport talks to.
    pub client: Client<Input>,
    /// While this is set, it only moves.
    pub holds_fire: bool,
    game: &'a Shooter<'a>,
    brain: Brain,
    gunner: Gunner,
    /// The last frame, if the gunner was looking.
    picture: Option<Picture>,
    pub(super) input: Input,
    discharges: Discharges,
    outcomes: Vec<Outcome>,
    usage: Usage,
    first_unexplained: Option<Correction>,
}

impl<'a> Bot<'a> {
    /// A client that is about to join. The seed decides how it plays.
    pub fn new(game: &'a Shooter<'a>, seed: u64) -> Self {
        Self {
            client: Client::new(&game.protocol),
            holds_fire: false,
            game,
            brain: Brain::new(seed),
            gunner: Gunner::new(seed),
            picture: None,
            input: Input::default(),
            discharges: Discharges::default(),
            outcomes: Vec::new(),
            usage: Usage::default(),
            first_unexplained: None,
        }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) {
        self.outcomes.clear();
        while self.next_tick(now) {
            self.predict();
        }
        keep_first_unexplained(&mut self.client, &mut self.first_unexplained);
        self.picture = (self.gunner.is_looking() && !self.holds_fire).then(|| self.draw());
    }

    /// Where its player's feet are, once it has one.
    pub fn position(&self) -> Option<Vec3> {
        self.player().map(|player| player.position)
    }

    /// The shots of the last frame, judged by what it had drawn. A game would show its tracers and hit markers.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// The first correction that nothing excuses.
    pub fn first_unexplained(&self) -> Option<&Correction> {
        self.first_unexplained.as_ref()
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

    fn next_tick(&mut self, now: Duration) -> bool {
        let (game, me) = (self.game, self.player().zip(self.arms()));
        self.client.next_tick(now, |tick: Tick| {
            self.input = me.map_or_else(Input::default, |(player, arms)| {
                let command = self.brain.decide(&player, game, Moment(tick.0));
                self.gunner.aim(game, (&player, &arms), self.picture.as_ref(), command, tick)
            });
            self.input
        })
    }

    fn predict(&mut self) {
        let game = self.game;
        self.client.step(game.arms, |arms, input, step| arms.step(input, step, &mut self.discharges));
        game.players.step_client(&mut self.client, |player, _, events, step| {
            if let Some(shot) = game.fire(player, &self.discharges, step) {
                let drawn = self.picture.iter().flat_map(|picture| &picture.others);
                self.outcomes.push(game.trace(shot, drawn.copied()));
            }
            self.usage.count(game, player, events, step);
            if !step.is_replay {
                self.brain.follow(events);
            }
        });
        self.client.step(game.rockets, |rocket, _, step| {
            rocket.fly(game, step);
        });
    }

    /// Both parts must be taken at one instant: any datagram changes them.
    fn draw(&self) -> Picture {
        let client = &self.client;
        let others =
            client.entities(self.game.players.kind()).filter(|&(entity, _)| client.owner(entity) != client.id());
        Picture { others: others.collect(), seen: client.seen() }
    }
}
