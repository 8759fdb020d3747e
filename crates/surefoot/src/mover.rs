//! What moves a player inside a game's own step.

use std::fmt;

use surefoot_collide::{Crowd, Crowd2d, SceneAt, SceneAt2d};
use surefoot_motion::{Character, Character2d, Command, Command2d, Controller, Controller2d, Events, Events2d};

use crate::caches::Caches;

/// The controller and the world of one player's tick, from [`Players::step_server_of`](crate::Players::step_server_of).
pub struct Mover<'a, C> {
    pub(crate) controller: &'a C,
    pub(crate) scene: SceneAt<'a>,
    pub(crate) crowd: Option<&'a Crowd>,
    pub(crate) caches: &'a Caches,
    pub(crate) me: u16,
}

/// The same in 2D, from [`Players2d::step_server_of`](crate::Players2d::step_server_of).
pub struct Mover2d<'a, C> {
    pub(crate) controller: &'a C,
    pub(crate) scene: SceneAt2d<'a>,
    pub(crate) crowd: Option<&'a Crowd2d>,
    pub(crate) me: u16,
}

impl<C: Controller> Mover<'_, C> {
    /// Takes the character through this tick. Call it once, with the player's command or one that you have changed.
    #[inline]
    pub fn step(&self, character: &mut Character, command: Command) -> Events {
        self.caches.serve(self.me, || match self.crowd {
            Some(crowd) => self.controller.step(character, command, &crowd.around(self.me.into(), self.scene)),
            None => self.controller.step(character, command, &self.scene),
        })
    }

    /// The controller of this tick.
    pub fn controller(&self) -> &C {
        self.controller
    }

    /// The solids as they are in this tick, for queries.
    pub fn scene(&self) -> SceneAt<'_> {
        self.scene
    }
}

impl<C: Controller2d> Mover2d<'_, C> {
    /// Takes the character through this tick. Call it once, with the player's command or one that you have changed.
    #[inline]
    pub fn step(&self, character: &mut Character2d, command: Command2d) -> Events2d {
        match self.crowd {
            Some(crowd) => self.controller.step(character, command, &crowd.around(self.me.into(), self.scene)),
            None => self.controller.step(character, command, &self.scene),
        }
    }

    /// The controller of this tick.
    pub fn controller(&self) -> &C {
        self.controller
    }

    /// The solids as they are in this tick, for queries.
    pub fn scene(&self) -> SceneAt2d<'_> {
        self.scene
    }
}

impl<C> fmt::Debug for Mover<'_, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Mover").finish_non_exhaustive()
    }
}

impl<C> fmt::Debug for Mover2d<'_, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Mover2d").finish_non_exhaustive()
    }
}
