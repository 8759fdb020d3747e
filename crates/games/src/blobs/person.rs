//! The client with a person at the controls, and what it draws.

use std::time::Duration;

use surefoot::arena::{ArenaSettings, CameraRig, Circle, Command, Piece, Sampler, Scatter, State, View};
use surefoot::glam::Vec2;
use surefoot::motion;
use surefoot::net::{Client, ClientId};

use super::guest::Pilot;
use super::{Blobs, Guest, Input, PIECES, Player};
use crate::{Error, Playing, Presenting, Progress};

/// A client whose player is a person, who steers with the pointer or with keys.
#[derive(Debug)]
pub struct Person {
    guest: Guest,
    hands: Hands,
    /// What the camera was made from.
    framed: ArenaSettings,
}

#[derive(Debug)]
struct Hands {
    sampler: Sampler,
    camera: CameraRig,
    /// Where the last picture had the player, which is what the pointer was measured against.
    drawn_at: Option<Vec2>,
}

/// One frame.
#[derive(Clone, Debug)]
pub struct Picture {
    /// What the camera shows.
    pub view: View,
    /// Who plays this client.
    pub me: ClientId,
    /// Of the player's mass.
    pub centre: Vec2,
    /// The player's own.
    pub mass: f32,
    /// Of the player's first piece.
    pub velocity: Vec2,
    /// The pieces of all the players, the lightest first.
    pub blobs: Vec<Blob>,
    /// Those in view, each with a number that it keeps.
    pub pellets: Vec<(u32, Circle)>,
    /// What players have ejected.
    pub lumps: Vec<Circle>,
}

/// A piece of a player.
#[derive(Clone, Copy, Debug)]
pub struct Blob {
    /// Who plays it.
    pub owner: ClientId,
    /// What it covers.
    pub circle: Circle,
    /// Its mass.
    pub mass: f32,
    /// Its player's, in degrees from +X towards +Y.
    pub facing: f32,
}

impl Person {
    pub(super) fn new(game: &Blobs, controls: motion::Sampler) -> Result<Self, Error> {
        let mut sampler = Sampler::default();
        sampler.controls = controls;
        let hands = Hands { sampler, camera: CameraRig::new(&game.settings)?, drawn_at: None };
        Ok(Self { guest: Guest::new(game), hands, framed: game.settings.clone() })
    }
}

impl Playing<Input> for Person {
    fn client(&mut self) -> &mut Client<Input> {
        &mut self.guest.client
    }

    fn update(&mut self, now: Duration) {
        self.guest.update(now, &mut self.hands);
    }

    fn progress(&self) -> Progress<'_> {
        self.guest.progress()
    }
}

impl Presenting for Person {
    type Picture = Picture;

    fn sampler(&mut self) -> &mut motion::Sampler {
        &mut self.hands.sampler.controls
    }

    fn point_at(&mut self, pixel: Option<Vec2>, window: Vec2) {
        match pixel {
            Some(pixel) => self.hands.sampler.point_at(pixel, window),
            None => self.hands.sampler.lift_pointer(),
        }
    }

    fn picture(&mut self, seconds: f32) -> Option<Picture> {
        let Guest { client, game, .. } = &self.guest;
        if self.framed != game.settings {
            (self.hands.camera, self.framed) = (CameraRig::new(&game.settings).ok()?, game.settings.clone());
        }
        let me = client.owned().find_map(|entity| client.view(game.players, entity))?.state;
        let view = self.hands.camera.follow(&me, seconds);
        let players =
            client.entities(game.players).filter_map(|(entity, player)| Some((client.owner(entity)?, player)));
        let lumps = client.entities(game.lumps).map(|(_, lump)| lump);
        self.hands.drawn_at = Some(me.centre());
        Some(Picture::new(game, (client.id()?, &me), view, players, lumps, self.guest.pellets()))
    }
}

impl Picture {
    pub(super) fn new(
        game: &Blobs,
        (id, me): (ClientId, &State<PIECES>),
        view: View,
        players: impl Iterator<Item = (ClientId, Player)>,
        lumps: impl Iterator<Item = Piece>,
        pellets: &Scatter,
    ) -> Self {
        let (rules, mut blobs) = (game.motor.rules(), Vec::new());
        for (owner, Player { state, .. }) in players {
            let blob = |(_, piece): (_, &Piece)| Blob {
                owner,
                circle: rules.circle(piece),
                mass: piece.mass,
                facing: state.facing,
            };
            blobs.extend(state.iter().map(blob));
        }
        blobs.sort_by(|a, b| a.mass.total_cmp(&b.mass));
        Self {
            view,
            me: id,
            centre: me.centre(),
            mass: me.mass(),
            velocity: me.iter().next().map(|(_, piece)| piece.velocity + piece.launch).unwrap_or_default(),
            blobs,
            pellets: pellets.grid().within(view.bounds()).map(|(pellet, circle)| (pellet.index(), circle)).collect(),
            lumps: lumps.map(|lump| rules.circle(&lump)).collect(),
        }
    }
}

impl Pilot for Hands {
    fn decide(&mut self, _: &Blobs, me: &Player) -> Command {
        self.sampler.command(&self.camera.view(), self.drawn_at.unwrap_or(me.state.centre()))
    }
}
