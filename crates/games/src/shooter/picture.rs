//! What a person's client draws.

use surefoot::collide::{Moment, Pose, SolidId};
use surefoot::glam::Vec3;
use surefoot::motion::{Camera, Character, Controller, Look};
use surefoot::net::{ClientId, Tick};

use super::movement::{ICE, LADDER, SLIDE, SWIM};
use super::{Guest, Outcome, Report, Shooter, Shot, Weapon};

/// One frame.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where to draw from. Its field of view is from top to bottom.
    pub camera: Camera,
    /// This client's player.
    pub me: Figure,
    /// The other players.
    pub others: Vec<Figure>,
    /// Whether the camera is outside the player.
    pub is_third_person: bool,
    /// The player's own, in m/s.
    pub velocity: Vec3,
    /// A word for what the player is doing, or none.
    pub doing: &'static str,
    /// What a shot would hit. From over the shoulder, that is not the middle of the screen.
    pub aim: Vec3,
    /// How far the bazooka is reloaded, from 0 to 1.
    pub reloaded: f32,
    /// Each with its owner, its position and its unit direction.
    pub rockets: Vec<(ClientId, Vec3, Vec3)>,
    /// The solids that move, each as it was in the last tick but one and in the last.
    pub movers: Vec<(SolidId, [Pose; 2])>,
    /// How far this frame is between those two.
    pub tick_fraction: f32,
    /// The player's shots since the last picture, as it saw them.
    pub shots: Vec<Outcome>,
    /// Everyone's shots that the server has reported since then.
    pub reports: Vec<Report>,
}

/// A player.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Who plays it.
    pub owner: ClientId,
    /// Where it stands.
    pub feet: Vec3,
    /// Of its capsule.
    pub radius: f32,
    /// Of its capsule.
    pub height: f32,
    /// Where it aims.
    pub look: Look,
    /// The yaw of its body.
    pub facing: f32,
}

impl Picture {
    pub(super) fn new(guest: &Guest, me: &Character, look: Look, camera: Camera) -> Option<Self> {
        let (Guest { client, game, .. }, tick) = (guest, guest.client.tick());
        let others = || guest.glimpse.iter().flat_map(|glimpse| &glimpse.others);
        let shot = Shot { shooter: client.id()?, tick, eye: game.eye(me), direction: me.rotation() * look.forward() };
        Some(Self {
            camera,
            me: Figure { look, ..game.figure(client.id()?, me)? },
            others: others().filter_map(|(entity, other)| game.figure(client.owner(*entity)?, other)).collect(),
            is_third_person: game.is_third_person(me),
            velocity: me.velocity,
            doing: doing(me),
            aim: game.trace(shot, others().copied()).end,
            reloaded: guest.arms()?.reloaded(Weapon::Bazooka, tick, game.settings().tick_rate),
            rockets: rockets(guest).collect(),
            // At the predicted time, so that the player stands on them.
            movers: game.movers(tick).collect(),
            tick_fraction: client.tick_fraction(),
            shots: Vec::new(),
            reports: Vec::new(),
        })
    }
}

pub(super) fn doing(me: &Character) -> &'static str {
    match (me.mode(), me.ground()) {
        (LADDER, _) => "climbing",
        (SWIM, _) => "swimming",
        (SLIDE, _) => "sliding",
        (_, None) => "in the air",
        (_, Some(ground)) if ground.surface() == ICE => "on ice",
        _ if me.crouch() > 0.5 => "crouching",
        _ => "",
    }
}

fn rockets(Guest { client, game, .. }: &Guest) -> impl Iterator<Item = (ClientId, Vec3, Vec3)> {
    client.entities(game.rockets).filter_map(|(entity, rocket)| {
        let (owner, tick_rate) = (client.owner(entity)?, game.settings().tick_rate);
        let is_mine = Some(owner) == client.id();
        let position = if is_mine { rocket.position() } else { rocket.position_at(client.view_tick(), tick_rate) };
        Some((owner, position, rocket.direction()))
    })
}

impl Shooter {
    pub(super) fn figure(&self, owner: ClientId, player: &Character) -> Option<Figure> {
        let body = self.players.controller().body(player)?;
        let (feet, look, facing) = (player.position, player.look, player.facing());
        Some(Figure { owner, feet, radius: body.radius(), height: body.height(), look, facing })
    }

    pub(super) fn movers(&self, Tick(tick): Tick) -> impl Iterator<Item = (SolidId, [Pose; 2])> {
        let pose = |solid, tick| self.scene().at(Moment(tick)).pose(solid);
        let movers = self.sights.iter().filter(|sight| sight.moves).map(|sight| sight.solid);
        movers.filter_map(move |solid| Some((solid, [pose(solid, tick.saturating_sub(1))?, pose(solid, tick)?])))
    }
}
