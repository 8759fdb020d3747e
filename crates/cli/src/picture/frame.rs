//! Where the level lies in the picture.

use surefoot::collide::Bounds;
use surefoot::glam::{Vec2, Vec3, Vec3Swizzles};

const LONGEST_SIDE: f32 = 1400.0;
pub(super) const MARGIN: f32 = 32.0;
/// Leaves room for the legend under a narrow level.
const LEAST_WIDTH: f32 = 800.0;

pub(super) struct Frame {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels_per_metre: f32,
    centre: Vec2,
}

impl Frame {
    pub(super) fn around(bounds: Bounds) -> Self {
        let metres = (bounds.max - bounds.min).xz().max(Vec2::splat(0.001));
        let pixels_per_metre = LONGEST_SIDE / metres.max_element();
        let size = (metres * pixels_per_metre + 2.0 * MARGIN).round();
        let centre = bounds.min.midpoint(bounds.max).xz();
        Self { width: size.x.max(LEAST_WIDTH) as usize, height: size.y as usize, pixels_per_metre, centre }
    }

    pub(super) fn project(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.centre) * self.pixels_per_metre + self.size() / 2.0
    }

    pub(super) fn unproject(&self, pixel: usize, height: f32) -> Vec3 {
        ((self.centre_of(pixel) - self.size() / 2.0) / self.pixels_per_metre + self.centre).extend(height).xzy()
    }

    /// The index, row by row, of the pixel under a point of the picture.
    pub(super) fn pixel_at(&self, point: Vec2) -> Option<usize> {
        let inside = point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size()).all();
        inside.then(|| point.y as usize * self.width + point.x as usize)
    }

    /// The pixels to the left, right, top and bottom.
    pub(super) fn neighbours(&self, pixel: usize) -> impl Iterator<Item = usize> {
        Vec2::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .filter_map(move |step| self.pixel_at(self.centre_of(pixel) + step))
    }

    fn centre_of(&self, pixel: usize) -> Vec2 {
        Vec2::new((pixel % self.width) as f32, (pixel / self.width) as f32) + 0.5
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}
