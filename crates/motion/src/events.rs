use arrayvec::ArrayVec;
use glam::Vec3;
use surefoot_collide::{SolidId, Tag};

use crate::character::MAX_TRIGGERS;

/// What happened during one tick, for sounds, effects and the camera. A replay of the tick reports the same again.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Events {
    /// Whether the character jumped.
    pub jumped: bool,
    /// If it landed, how fast it was falling, in m/s. One that is put on the ground lands at 0.
    pub landed: Option<f32>,
    /// How far steps moved its feet up, or down if negative, in metres. A camera smooths this out.
    pub stepped: f32,
    /// How far its platform turned it to the left, in degrees. A sampler turns the view by as much.
    pub turned: f32,
    /// The surface that it now stands on, if it stood on another or on none before.
    pub surface: Option<Tag>,
    /// The movement mode that it is now in, if that changed. [`Tag::NONE`] is no mode.
    pub mode: Option<Tag>,
    /// A moving solid that left it no room. It stays out of the still solids, and the moving one passes through it.
    pub crushed_by: Option<SolidId>,
    pub(crate) impacts: ArrayVec<Impact, 4>,
    pub(crate) triggers: ArrayVec<TriggerEvent, { 2 * MAX_TRIGGERS }>,
}

/// A solid that a character ran into, fell on or was pushed by. It is reported on every tick that the push lasts.
///
/// To push a rigid body, give it an impulse along `-normal` at `point`, in proportion to [`speed`](Self::speed).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The solid.
    pub solid: SolidId,
    /// What it is made of.
    pub surface: Tag,
    /// Where they touched, in the world.
    pub point: Vec3,
    /// The unit direction from the solid to the character.
    pub normal: Vec3,
    /// The character's velocity before it was stopped, in m/s. If it was pushed, this is relative to the solid.
    pub velocity: Vec3,
}

/// A character's dealings with one trigger volume in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerEvent {
    /// The volume.
    pub trigger: SolidId,
    /// Its tag.
    pub tag: Tag,
    /// What the character did.
    pub phase: Phase,
}

/// Each `Enter` is followed by any number of `Stay` and one `Exit`, even if the character crosses the volume within a
/// tick, is teleported away, or the volume is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It is in the volume, and was not.
    Enter,
    /// It is still in the volume.
    Stay,
    /// It has left the volume.
    Exit,
}

impl Events {
    /// For returning them. A plain move would copy the empty lists of the usual tick, which is a twentieth of its time.
    #[inline(always)]
    pub(crate) fn without_copying(self) -> Self {
        if self.impacts.is_empty() && self.triggers.is_empty() {
            Self { impacts: ArrayVec::new(), triggers: ArrayVec::new(), ..self }
        } else {
            self
        }
    }

    /// The first four solids that it ran into.
    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// The volumes that it left, and then those that it is in. It can be in eight; beyond that the lowest ids count.
    pub fn triggers(&self) -> &[TriggerEvent] {
        &self.triggers
    }
}

impl Impact {
    /// How fast the character was closing on the solid, in m/s.
    pub fn speed(&self) -> f32 {
        -self.velocity.dot(self.normal)
    }
}
