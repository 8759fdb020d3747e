use std::sync::Arc;

use surefoot::arena::{Arena, ArenaSettings, Command, Events, Motor, Piece, Solids, State, Walls};
use surefoot::collide::{Body2d, Layers, SceneAt2d};
use surefoot::motion::{Character2d, Controller2d, Drive2d, Events2d, Fingerprint};

/// How far from its centre an arena's player may be disturbed by a change to the solids.
const ARENA_REACH: f32 = 512.0;

pub(crate) struct ArenaRules {
    pub(crate) motor: Motor,
    pub(crate) arena: Arena,
    pub(crate) settings: ArenaSettings,
    pub(super) layers: Layers,
    pub(super) tick_rate: u32,
}

/// What `Players2d` holds. For an arena it carries only the solids and the settings, and the arena's own step follows.
#[derive(Clone)]
pub(crate) enum PlanarController {
    Character(Arc<dyn Controller2d>),
    Arena(Arc<ArenaRules>),
}

impl ArenaRules {
    pub(crate) fn step<const N: usize>(&self, player: &mut State<N>, command: Command, solids: SceneAt2d) -> Events<N> {
        self.motor.step(player, command, &self.walls(solids))
    }

    pub(crate) fn coast(&self, lump: &mut Piece, solids: SceneAt2d) {
        self.motor.coast(lump, &self.walls(solids));
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.motor.fingerprint().with("arena", &self.arena.fingerprint()).with("layers", &self.layers.bits())
    }

    fn walls<'a>(&'a self, solids: SceneAt2d<'a>) -> impl Walls {
        (&self.arena, Solids::new(solids, self.layers))
    }
}

impl Controller2d for PlanarController {
    fn tick_rate(&self) -> u32 {
        match self {
            Self::Character(controller) => controller.tick_rate(),
            Self::Arena(rules) => rules.tick_rate,
        }
    }

    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
        match self {
            Self::Character(controller) => controller.drive(character, tick),
            Self::Arena(_) => Events2d::default(),
        }
    }

    fn body(&self, character: &Character2d) -> Option<Body2d> {
        match self {
            Self::Character(controller) => controller.body(character),
            Self::Arena(_) => Body2d::circle(ARENA_REACH).ok(),
        }
    }

    fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Character(controller) => controller.fingerprint(),
            Self::Arena(rules) => rules.fingerprint(),
        }
    }
}
