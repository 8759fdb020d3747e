//! Works out how fast each character's picture moves.

use bevy::prelude::*;

use super::{DrawnVelocity, Driver, MovementState, Trail};
use crate::net::Replica;

/// What is known of the motion of a client's copy.
#[derive(Component, Clone, Default)]
pub(crate) struct Pace {
    /// By the netcode, in the library's axes.
    pub(crate) measured: Vec3,
    /// Where it was drawn a frame ago, and how fast it had come there.
    last_frame: Option<(Vec3, Vec3)>,
}

type Original<'a, S> = (&'a Trail<S>, &'a Driver<S>, &'a mut DrawnVelocity);

pub(super) fn of_originals<S: MovementState>(
    mut characters: Query<Original<S>, Without<Replica>>,
    time: Res<Time<Fixed>>,
) {
    for (Trail { before, after, .. }, driver, mut velocity) in &mut characters {
        let has_moved = driver.controller.is_some() && before.is_anywhere() && after.is_anywhere();
        let stride = if has_moved { after.translation(0.0) - before.translation(0.0) } else { Vec3::ZERO };
        velocity.set_if_neq(DrawnVelocity(stride / time.timestep().as_secs_f32()));
    }
}

pub(super) fn of_replicas<S: MovementState>(
    mut characters: Query<(&S, &mut Pace, &mut DrawnVelocity), With<Replica>>,
    time: Res<Time<Real>>,
) {
    for (state, mut pace, mut velocity) in &mut characters {
        if let Some(found) = S::view_velocity(pace.measured).or_else(|| pace.between_frames(state, time.delta_secs())) {
            velocity.set_if_neq(DrawnVelocity(found));
        }
    }
}

impl Pace {
    /// The slower of the last two frames, since a teleport lies in only one. A frame that took no time says nothing.
    fn between_frames(&mut self, state: &impl MovementState, seconds: f32) -> Option<Vec3> {
        let (place, seconds) = (state.translation(0.0), Some(seconds).filter(|&seconds| seconds > 0.0)?);
        let (last_place, earlier) = self.last_frame.unwrap_or((place, Vec3::ZERO));
        let later = (place - last_place) / seconds;
        self.last_frame = Some((place, later));
        Some(if later.length_squared() < earlier.length_squared() { later } else { earlier })
    }
}
