//! What a game says about who is sent what.

use std::any::Any;
use std::fmt;
use std::time::Duration;

use glam::Vec3;
use surefoot_wire::Value;

use crate::protocol::Rules;
use crate::server::Capture;
use crate::{ClientId, Entity, Kind, Tick};

/// Which entities a client can be sent at all. Its own, and those with no `position` field, are always within reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// All of them.
    Everything,
    /// Those within [`interest_radius`](crate::Settings::interest_radius) of one of the client's viewpoints. One stays
    /// until it is a tenth further, so that it does not flicker at the edge.
    Distance,
    /// The same entities as `Distance`, found through a grid and not by measuring to each.
    #[default]
    Grid,
}

/// A game's own rule for what a client is sent, such as teams, rooms or fog of war. A closure is one too.
///
/// It narrows the [`Reach`], and is never asked about a client's own entities.
pub trait Interest: Any + Send + Sync {
    /// Whether the client is to have the entity. It is asked when an entity appears, teleports or changes owner, and
    /// again after each [`interest_refresh`](crate::Settings::interest_refresh).
    fn is_relevant(&self, sighting: &Sighting) -> bool;
}

/// One client and one entity, for an [`Interest`] to judge.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    /// The client that would be sent the entity.
    pub client: ClientId,
    /// The entity.
    pub entity: Entity,
    /// The entity's owner.
    pub owner: Option<ClientId>,
    /// The entity's first `position` field. In 2D, z is 0.
    pub position: Option<Vec3>,
    /// Where the client looks from: the positions of its entities, or what it was given with
    /// [`Server::set_viewpoint`](crate::Server::set_viewpoint).
    pub viewpoints: &'a [Vec3],
    /// The distance from the nearest viewpoint, if there are both.
    pub distance: Option<f32>,
    /// Whether the client has the entity now. Being more lenient then avoids flicker.
    pub was_relevant: bool,
    /// How long this answer decides what the player sees: the refresh, the interpolation, and the round trip up to
    /// 0.5 s. Say yes to what may matter within it, or entities appear late.
    pub horizon: Duration,
    /// The tick of the snapshot, which the positions and states here are from.
    pub tick: Tick,
    pub(crate) owned: &'a [Entity],
    pub(crate) capture: &'a Capture,
    pub(crate) rules: &'a Rules,
}

impl Sighting<'_> {
    /// The whole state of the entity, if it is of `kind`.
    pub fn state<T: Value>(&self, kind: Kind<T>) -> Option<T> {
        self.capture.state(self.rules, kind, self.entity)
    }

    /// The states of the client's own entities of `kind`, but for its predicted spawns.
    pub fn viewers<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = T> {
        self.capture.viewers(self.owned).filter_map(move |entity| self.capture.state(self.rules, kind, entity))
    }
}

impl<F: Fn(&Sighting) -> bool + Send + Sync + 'static> Interest for F {
    fn is_relevant(&self, sighting: &Sighting) -> bool {
        self(sighting)
    }
}

impl fmt::Debug for Sighting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sighting").field("client", &self.client).field("entity", &self.entity).finish_non_exhaustive()
    }
}
