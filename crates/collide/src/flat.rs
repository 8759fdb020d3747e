use glam::Vec3;

use crate::{Gather, Geometry, Layers, SolidId, Tag};

/// An endless level floor on the default layer, for tests and first steps. It stores no triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlatWorld {
    height: f32,
    surface: Tag,
}

impl FlatWorld {
    /// A floor at this height, in metres.
    pub fn at(height: f32) -> Self {
        Self { height, surface: Tag::NONE }
    }

    /// Says what the floor is made of.
    #[must_use]
    pub fn with_surface(self, surface: Tag) -> Self {
        Self { surface, ..self }
    }
}

impl Geometry for FlatWorld {
    fn gather(&self, gather: &mut Gather) {
        if !gather.layers().intersects(Layers::DEFAULT) {
            return;
        }
        gather.solid(SolidId::new(0), self.surface);
        if gather.centre().y < self.height {
            gather.bury();
        }
        // One triangle whose edges are all out of reach.
        let bounds = gather.bounds().grown(1.0);
        let (corner, span) = (bounds.min.with_y(self.height), (bounds.max - bounds.min) * 2.0);

        gather.triangle([corner, corner + Vec3::Z * span.z, corner + Vec3::X * span.x]);
    }
}
