use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::arena::{self, Arena, ArenaSettings, Events, Motor, Solids, State};
use surefoot::collide::{Layers, SceneAt2d};
use surefoot::motion::{Fingerprint, SettingsError};
use surefoot::wire::Wire;

use super::{
    BuildContext, CharacterCommand, ControllerSettings, Drawn, Driver, IsCharacter, MovementState, Moves, Trail,
};
use crate::CollisionWorld2d;
use crate::colliders::flip_y;

/// Top-down, thrust or blob movement, inside the settings' bounds and around each `Collider2d`.
///
/// A player that splits needs room for its pieces. 1 and 16 work as they are, and any other number needs its
/// [`ControllerPlugin`](crate::ControllerPlugin).
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(ArenaState<PIECES>)]
pub struct ArenaController<const PIECES: usize = 1>(
    #[reflect(remote = crate::reflection::ArenaSettings)] pub ArenaSettings,
);

/// An arena's player. It is kept as a [`CharacterState2d`](crate::CharacterState2d) is, with its `Transform` at its centre
/// of mass and its +X along its facing. Moving the `Transform` of one with no pieces gives it a new one there.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Wire, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(IsCharacter, CharacterCommand<arena::Command>, Driver<Self>, Trail<Self>, Drawn<Self>)]
#[reflect(from_reflect = false)]
pub struct ArenaState<const PIECES: usize = 1>(#[reflect(ignore, clone)] pub State<PIECES>);

/// What an arena's settings are built into. For more feels or fewer layers, build it in a [`ControllerSettings`] of your own.
#[derive(Debug)]
pub struct ArenaRules {
    #[cfg_attr(not(feature = "camera"), expect(dead_code, reason = "only the camera reads them"))]
    pub(crate) settings: ArenaSettings,
    pub(crate) motor: Motor,
    pub(crate) arena: Arena,
    pub(crate) tick_rate: u32,
    layers: Layers,
}

impl ArenaRules {
    /// The rules that an [`ArenaController`] with these settings has.
    pub fn new(settings: ArenaSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        let (motor, arena) = (Motor::new(&settings, tick_rate)?, Arena::new(&settings)?);
        Ok(Self { settings, motor, arena, tick_rate, layers: Layers::ALL })
    }

    /// Moves by this motor, such as one with more feels. Make it for the same tick rate.
    #[must_use]
    pub fn with_motor(self, motor: Motor) -> Self {
        Self { motor, ..self }
    }

    /// Lets only the colliders on any of these layers block.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    pub(crate) fn step<const PIECES: usize>(
        &self,
        player: &mut State<PIECES>,
        command: arena::Command,
        solids: SceneAt2d,
    ) -> Events<PIECES> {
        self.motor.step(player, command, &(&self.arena, Solids::new(solids, self.layers)))
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.motor.fingerprint().with("arena", &self.arena.fingerprint()).with("layers", &self.layers)
    }
}

impl<const PIECES: usize> ControllerSettings for ArenaController<PIECES> {
    type State = ArenaState<PIECES>;

    fn build(&self, context: &BuildContext) -> Result<Arc<ArenaRules>, SettingsError> {
        ArenaRules::new(self.0.clone(), context.tick_rate).map(Arc::new)
    }
}

impl<const PIECES: usize> Default for ArenaState<PIECES> {
    /// A player with no pieces.
    fn default() -> Self {
        Self::load(&vec![0; Self::WORDS])
    }
}

impl<const PIECES: usize> MovementState for ArenaState<PIECES> {}

impl<const PIECES: usize> Moves for ArenaState<PIECES> {
    type Controller = ArenaRules;
    type Command = arena::Command;
    type Events = Events<PIECES>;
    type Solids = CollisionWorld2d;
    type Crowd = ();

    fn install(_app: &mut App) {
        #[cfg(feature = "input")]
        crate::input::command_with::<Self>(_app, crate::PlayerInput::arena_command);
        #[cfg(feature = "camera")]
        crate::cameras::follow_arenas::<PIECES>(_app);
        #[cfg(feature = "gizmos")]
        crate::gizmos::draw_arenas::<PIECES>(_app);
    }

    fn translation(&self, depth: f32) -> Vec3 {
        flip_y(self.centre()).extend(depth)
    }

    fn is_unplaced(&self) -> bool {
        !self.is_anywhere()
    }

    fn is_anywhere(&self) -> bool {
        self.iter().next().is_some()
    }

    fn put(&mut self, translation: Vec3, rules: &ArenaRules) {
        let (target, centre) = (flip_y(translation.xy()), self.centre());
        if self.is_unplaced() {
            self.0 = rules.motor.spawn(target);
        } else {
            self.pieces.iter_mut().flatten().for_each(|piece| piece.position = target + (piece.position - centre));
        }
    }

    fn facing(&self) -> Option<Quat> {
        Some(Quat::from_rotation_z(-self.facing.to_radians()))
    }

    fn face(&mut self, rotation: Quat) {
        let right = surefoot::collide::Rotation::from_quaternion(rotation) * Vec3::X;
        self.0.facing = surefoot::collide::math::atan2(0.0 - right.y, right.x);
    }

    fn blend(self, before: &Self, fraction: f32) -> Self {
        Self(before.interpolated(&self, fraction))
    }

    fn step(
        &mut self,
        rules: &ArenaRules,
        command: arena::Command,
        solids: &CollisionWorld2d,
        _: Option<(&(), u32)>,
    ) -> Events<PIECES> {
        rules.step(self, command, solids.now())
    }
}
