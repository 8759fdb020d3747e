//! A client hears late of what a platform did. The picture of its rider catches up gently, and so must the platform's.

use std::time::Duration;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::collide::SolidId;
use surefoot::net::Settings;

#[derive(Default)]
pub(crate) struct Fades(HashMap<SolidId, Fade>);

struct Fade {
    offset: Vec3,
    turn: Quat,
    left: Duration,
}

impl Fades {
    /// Keeps the picture where the solid was believed to be, for now.
    pub(crate) fn start(&mut self, solid: SolidId, believed: Transform, actual: Transform, settings: &Settings) {
        let shown = self.apply(solid, believed);
        let (offset, turn) = (shown.translation - actual.translation, shown.rotation * actual.rotation.inverse());
        let left = if offset.length() > settings.snap_distance { Duration::ZERO } else { settings.smoothing };
        self.0.insert(solid, Fade { offset, turn: turn.normalize(), left });
    }

    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.0.retain(|_, fade| fade.left > elapsed);
        for fade in self.0.values_mut() {
            let kept = 1.0 - elapsed.div_duration_f32(fade.left);
            *fade = Fade {
                offset: fade.offset * kept,
                turn: Quat::IDENTITY.slerp(fade.turn, kept),
                left: fade.left - elapsed,
            };
        }
    }

    pub(super) fn apply(&self, solid: SolidId, pose: Transform) -> Transform {
        let Some(fade) = self.0.get(&solid).filter(|fade| !fade.left.is_zero()) else { return pose };
        Transform { translation: pose.translation + fade.offset, rotation: fade.turn * pose.rotation, ..pose }
    }
}
