use glam::Vec3;

use crate::error::in_range;
use crate::{Body, Contacts, Geometry, Hit, Layers, Nearby, SolidId, Tag};

/// Long sweeps go in stages of this many metres, which bounds both what is gathered and the rounding.
const STAGE: f32 = 4.0;

/// Single questions about a body, which any [`Geometry`] can answer. Everything is in the world's coordinates.
///
/// A position or a motion that is not finite, or is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), finds nothing.
pub trait Queries: Geometry {
    /// The first solid that a body touches as it moves from `position` by `motion`. What it already overlaps only stops
    /// it from going deeper.
    fn sweep(&self, body: &Body, position: impl Into<Vec3>, motion: impl Into<Vec3>, layers: Layers) -> Option<Hit> {
        let (position, motion) = (position.into(), motion.into());
        if !(in_range(position) && in_range(motion / 2.0)) {
            return None;
        }
        let (stages, stance) = ((motion.length() / STAGE) as u32 + 1, body.stance.unwrap_or_default());
        let step = motion / stages as f32;
        (0..stages).find_map(|stage| {
            let origin = position + step * stage as f32;
            let hit = Nearby::once(&self, layers, body, origin).sweep(
                body,
                Vec3::ZERO,
                stance.rotation.inverse() * step,
                0.0,
            )?;
            let fraction = (stage as f32 + hit.fraction) / stages as f32;
            Some(Hit {
                fraction,
                point: origin + stance.to_world(hit.point),
                normal: stance.rotation * hit.normal,
                ..hit
            })
        })
    }

    /// Whether a body at this position is partly or wholly inside a solid.
    fn overlaps(&self, body: &Body, position: impl Into<Vec3>, layers: Layers) -> bool {
        let position = position.into();
        in_range(position) && {
            let mut nearby = Nearby::once(&self, layers, body, position);
            nearby.gather(body, Vec3::ZERO, 0.0, [0.0; 2]);
            nearby.buried || nearby.touches(body, Vec3::ZERO, -f32::EPSILON)
        }
    }

    /// Where a body ends up when it is pushed clear of the solids by `skin` metres.
    ///
    /// Gaps of three quarters of the skin are left alone. A body that does not fit stays, centred, where it is.
    fn depenetrate(&self, body: &Body, position: impl Into<Vec3>, skin: f32, layers: Layers) -> Vec3 {
        let position = position.into();
        if !(in_range(position) && (0.0..=body.height()).contains(&skin)) {
            return position;
        }
        let mut nearby = Nearby::once(&self, layers, body, position);
        nearby.gather(body, Vec3::ZERO, 2.0 * skin, [0.0; 2]);
        let push = nearby.depenetrate(body, Vec3::ZERO, skin, &mut Contacts::default());
        position + body.stance.unwrap_or_default().rotation * push
    }

    /// The trigger volumes that a body at this position overlaps, with their tags, in the order of their ids.
    fn triggers(&self, body: &Body, position: impl Into<Vec3>, layers: Layers) -> Vec<(SolidId, Tag)> {
        let (position, mut found) = (position.into(), Vec::new());
        if in_range(position) {
            Nearby::once(&self, layers, body, position)
                .triggers(body, Vec3::ZERO, Vec3::ZERO, |id, tag| found.push((id, tag)));
        }
        found
    }
}

impl<G: Geometry + ?Sized> Queries for G {}
