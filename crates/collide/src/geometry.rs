use glam::Vec3;

use crate::error::in_range;
use crate::kernel::{Batch, Source};
use crate::piece::Piece;
use crate::{Bounds, Layers, SolidId, Tag};

/// Anything that can say what is solid inside a box. It is all that a controller asks of a world.
///
/// Implement it to move characters through another physics engine's scene. The engine only lists what is near;
/// sweeps and contacts stay Surefoot's, for every shape of character. For exact replay, the same question must get
/// the same pieces in the same order.
///
/// ```
/// use glam::Vec3;
/// use surefoot_collide::{Gather, Geometry, SolidId, Tag};
///
/// struct Planet;
///
/// impl Geometry for Planet {
///     fn gather(&self, gather: &mut Gather) {
///         gather.solid(SolidId::new(0), Tag::new("rock"));
///         gather.sphere(Vec3::ZERO, 50.0);
///     }
/// }
/// ```
pub trait Geometry {
    /// Adds everything on `gather.layers()` that reaches into `gather.bounds()`. Adding more only costs time.
    fn gather(&self, gather: &mut Gather);
}

/// A question to a [`Geometry`], and the place for its answer. All positions are in the world.
///
/// Pieces that are not finite, or lie beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), are left out.
#[derive(Debug)]
pub struct Gather<'a> {
    pub(crate) batch: &'a mut Batch,
    pub(crate) origin: Vec3,
    pub(crate) bounds: Bounds,
    pub(crate) layers: Layers,
    pub(crate) centre: Vec3,
    pub(crate) buried: bool,
    pub(crate) next: Source,
}

impl Gather<'_> {
    /// The box that the character can reach.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The layers that block the character.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// The middle of the character.
    pub fn centre(&self) -> Vec3 {
        self.centre
    }

    /// Says that [`centre`](Self::centre) lies inside a filled solid, which triangles alone cannot tell. The character
    /// then looks for the nearest way out.
    pub fn bury(&mut self) {
        self.buried = true;
    }

    /// Says whose the pieces that follow are.
    pub fn solid(&mut self, solid: SolidId, surface: Tag) {
        self.next = Source { solid, surface, index: 0 };
    }

    /// Adds a triangle, which blocks from both sides.
    pub fn triangle(&mut self, corners: [impl Into<Vec3>; 3]) {
        if let Some(piece) = Piece::triangle(corners.map(Into::into)) {
            self.add_checked(&piece);
        }
    }

    /// Adds a sphere.
    pub fn sphere(&mut self, centre: impl Into<Vec3>, radius: f32) {
        let centre = centre.into();
        self.capsule(centre, centre, radius);
    }

    /// Adds a capsule, given the centres of its ends.
    pub fn capsule(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) {
        if radius > 0.0 && radius.is_finite() {
            self.add_checked(&Piece::capsule(from.into(), to.into(), radius));
        }
    }

    fn add_checked(&mut self, piece: &Piece) {
        if piece.corners.into_iter().all(in_range) {
            self.add(piece, self.next);
            self.next.index = self.next.index.wrapping_add(1);
        }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, piece: &Piece, source: Source) {
        self.batch.push(piece, self.origin, source);
    }
}
