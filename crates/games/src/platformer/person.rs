//! The client with a person at the controls, and what it draws.

use std::mem;
use std::time::Duration;

use surefoot::collide::{Moment, Pose2d, SolidId};
use surefoot::glam::Vec2;
use surefoot::motion::{Action, Buttons, Character2d, Command2d, Controller2d, Sampler};
use surefoot::net::{Client, ClientId, Tick};

use super::{GIVE_UP, Guest, Platforms};
use crate::events::keep_newest;
use crate::{Playing, Presenting, Progress};

const GIVE_UP_KEY: &str = "GiveUp";

/// A client whose player is a person. The ability changes its controller.
#[derive(Debug)]
pub struct Person {
    guest: Guest,
    sampler: Sampler,
    /// These wait for the next picture.
    kicks: Vec<Vec2>,
}

/// One frame.
#[derive(Clone, Debug)]
pub struct Picture {
    /// This client's player.
    pub me: Figure,
    /// The other players.
    pub others: Vec<Figure>,
    /// The player's own.
    pub velocity: Vec2,
    /// Whether it is under the plain controller.
    pub is_plain: bool,
    /// The solids that move, and where each is.
    pub movers: Vec<(SolidId, Pose2d)>,
    /// Where the player's centre was at each jump and landing since the last picture.
    pub kicks: Vec<Vec2>,
}

/// A player.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Who plays it.
    pub owner: ClientId,
    /// Where it is, which way it faces and what it touches.
    pub character: Character2d,
    /// Its width and height.
    pub size: Vec2,
    /// Of its round parts.
    pub radius: f32,
}

impl Person {
    pub(super) fn new(game: &Platforms, mut sampler: Sampler) -> Self {
        let [jump, give_up] = [Buttons::JUMP, GIVE_UP].map(|buttons| Some(Action::Hold(buttons)));
        for (key, action) in
            [("KeyW", jump), ("ArrowUp", jump), ("KeyE", None), ("GamepadWest", None), (GIVE_UP_KEY, give_up)]
        {
            sampler.bind(key, action);
        }
        Self { guest: Guest::new(game), sampler, kicks: Vec::new() }
    }
}

impl Picture {
    /// Moving solids are shown so far through that tick.
    pub(super) fn new(
        game: &Platforms,
        players: impl Iterator<Item = (ClientId, Character2d)>,
        me: ClientId,
        (Tick(tick), share): (Tick, f32),
    ) -> Option<Self> {
        let figures = players.filter_map(|(owner, character)| {
            let body = game.players.controller().body(&character)?;
            Some(Figure { owner, character, size: body.size(), radius: body.radius() })
        });
        let (mine, others): (Vec<Figure>, _) = figures.partition(|figure| figure.owner == me);
        let pose = |solid, ago| game.players.scene().at(Moment(tick.saturating_sub(ago))).pose(solid);
        let movers = (0..).map(SolidId::new).zip(game.level.world().solids()).filter(|(_, solid)| solid.has_path());
        let movers = movers.filter_map(|(solid, _)| {
            let (from, to) = (pose(solid, 1)?, pose(solid, 0)?);
            Some((solid, Pose2d { position: from.position.lerp(to.position, share), ..to }))
        });
        let me = *mine.first()?;
        let (velocity, is_plain) = (me.character.velocity, game.is_plain(&me.character));
        Some(Self { me, others, velocity, is_plain, movers: movers.collect(), kicks: Vec::new() })
    }
}

impl Playing<Command2d> for Person {
    fn client(&mut self) -> &mut Client<Command2d> {
        &mut self.guest.client
    }

    fn update(&mut self, now: Duration) {
        self.guest.update(
            now,
            |_, _, _| self.sampler.command().into(),
            |me, events| self.kicks.extend((events.jumped || events.landed.is_some()).then_some(me.position)),
        );
        keep_newest(&mut self.kicks);
    }

    fn progress(&self) -> Progress<'_> {
        self.guest.progress()
    }
}

impl Presenting for Person {
    type Picture = Picture;

    fn sampler(&mut self) -> &mut Sampler {
        &mut self.sampler
    }

    fn give_up(&mut self) {
        self.sampler.tap(GIVE_UP_KEY);
    }

    fn picture(&mut self, _: f32) -> Option<Picture> {
        let Guest { client, game, .. } = &self.guest;
        let players = client.entities(game.players.kind());
        let players = players.filter_map(|(entity, character)| Some((client.owner(entity)?, character)));
        // At the predicted time, so that the player stands on what moves.
        let picture = Picture::new(game, players, client.id()?, (client.tick(), client.tick_fraction()))?;
        Some(Picture { kicks: mem::take(&mut self.kicks), ..picture })
    }
}
