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
    pub(super) pixels_per_unit: f32,
    centre: Vec2,
}

impl Frame {
    pub(super) fn around(bounds: Bounds) -> Self {
        Self::between(bounds.min.xz(), bounds.max.xz())
    }

    pub(super) fn between(min: Vec2, max: Vec2) -> Self {
        let extent = (max - min).max(Vec2::splat(0.001));
        let pixels_per_unit = LONGEST_SIDE / extent.max_element();
        let size = (extent * pixels_per_unit + 2.0 * MARGIN).round();
        let centre = min.midpoint(max);
        Self { width: size.x.max(LEAST_WIDTH) as usize, height: size.y as usize, pixels_per_unit, centre }
    }

    pub(super) fn project(&self, point: Vec3) -> Vec2 {
        self.project_2d(point.xz())
    }

    pub(super) fn project_2d(&self, point: Vec2) -> Vec2 {
        (point - self.centre) * self.pixels_per_unit + self.size() / 2.0
    }

    pub(super) fn unproject(&self, pixel: usize, height: f32) -> Vec3 {
        ((self.centre_of(pixel) - self.size() / 2.0) / self.pixels_per_unit + self.centre).extend(height).xzy()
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
