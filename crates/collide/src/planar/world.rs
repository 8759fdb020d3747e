use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use xxhash_rust::xxh3::Xxh3Default;

use super::geometry::Traits;
use super::pose::Placement;
use super::{Bounds2d, Gather2d, Geometry2d, Solid2d};
use crate::bvh::Bvh;
use crate::{ShapeError, SolidId};

/// 2D solids that stand still, arranged for fast [`Queries2d`](crate::Queries2d). Cheap to clone.
///
/// ```
/// use surefoot_collide::{Body2d, Layers, Queries2d, Shape2d, Solid2d, World2d};
///
/// let floor = Shape2d::tiles([16.0, 16.0], (0..100).map(|column| [column, 10]))?;
/// let world = World2d::new([Solid2d::new(floor)])?;
///
/// let landing = world.sweep(&Body2d::rectangle([12.0, 24.0])?, [32.0, 48.0], [0.0, 200.0], Layers::ALL).unwrap();
/// assert_eq!((landing.fraction, landing.normal.y), (0.5, -1.0));
/// # Ok::<(), surefoot_collide::ShapeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct World2d {
    solids: Arc<[Solid2d]>,
    placements: Arc<[Placement]>,
    parts: Arc<Bvh<Part>>,
    bounds: Option<Bounds2d>,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
struct Part {
    solid: SolidId,
    index: u32,
    bounds: Bounds2d,
}

pub(super) fn check_count(parts: usize) -> Result<(), ShapeError> {
    let limit = World2d::MAX_PARTS;
    if parts <= limit { Ok(()) } else { Err(ShapeError::TooMany { what: "convex parts", limit }) }
}

impl World2d {
    /// The most convex parts that a world holds. A tile map takes far fewer than it has cells.
    pub(crate) const MAX_PARTS: usize = 1 << 22;

    /// A world of these solids, whose ids count from 0 in this order.
    pub fn new(solids: impl IntoIterator<Item = Solid2d>) -> Result<Self, ShapeError> {
        let solids: Arc<[Solid2d]> = solids.into_iter().collect();
        let placements: Arc<[Placement]> = solids.iter().map(Solid2d::placement).collect();
        let (mut parts, mut hash) = (Vec::new(), Xxh3Default::new());
        for ((solid, placement), id) in solids.iter().zip(&*placements).zip((0..).map(SolidId::new)) {
            check_count(parts.len() + solid.shape.0.len())?;
            solid.check(id)?;
            let bounds = solid.shape.0.iter().map(|part| part.bounds(|point| placement.to_world(point)));
            parts.extend(bounds.zip(0..).map(|(bounds, index)| Part { solid: id, index, bounds }));
            words(solid).for_each(|word| hash.update(&word.to_le_bytes()));
        }
        let bounds = parts.iter().map(|part| part.bounds).reduce(Bounds2d::union);
        let parts = Arc::new(Bvh::new(parts, |part| part.bounds.in_space()));
        Ok(Self { solids, placements, parts, bounds, fingerprint: hash.digest() })
    }

    /// The solid with this id.
    pub fn solid(&self, id: SolidId) -> Option<&Solid2d> {
        self.solids.get(id.number() as usize)
    }

    /// Every solid, in the order of their ids.
    pub fn solids(&self) -> &[Solid2d] {
        &self.solids
    }

    /// The rectangle around everything, or `None` for an empty world.
    pub fn bounds(&self) -> Option<Bounds2d> {
        self.bounds
    }

    /// A hash of everything that affects a query. Two machines that agree on it get the same answers.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub(super) fn gather_among(&self, gather: &mut Gather2d, exists: &dyn Fn(SolidId) -> bool) {
        let (bounds, mut search) = (gather.bounds().in_space(), std::mem::take(&mut gather.findings.search));
        let found = dispatch!(Level::new(), simd => self.parts.search(simd, bounds, &mut search));
        for &Part { solid: id, index, .. } in self.parts.items(found) {
            let (solid, now) = (&self.solids[id.number() as usize], self.placements[id.number() as usize]);
            if solid.layers().intersects(gather.layers()) && exists(id) {
                gather.add_part(&solid.shape.0[index as usize], Traits::of(id, solid, None, now), now);
            }
        }
        gather.findings.search = search;
    }
}

impl Geometry2d for World2d {
    fn gather(&self, gather: &mut Gather2d) {
        self.gather_among(gather, &|_| true);
    }
}

/// All that defines a solid.
fn words(solid: &Solid2d) -> impl Iterator<Item = u32> {
    let parts = solid.shape.0.iter().flat_map(|part| {
        [part.corners.len() as f32, part.radius].into_iter().chain(part.points().flat_map(|point| point.to_array()))
    });
    let vectors =
        [solid.pose().position, solid.one_way.unwrap_or_default()].into_iter().flat_map(|vector| vector.to_array());
    let numbers =
        parts.chain(vectors).chain([solid.pose().angle]).chain(solid.path.iter().flat_map(|path| path.0.numbers()));
    let flags = [solid.shape.0.len() as u32, solid.layers().bits(), solid.surface().bits(), solid.is_dynamic().into()];
    flags.into_iter().chain([solid.has_path().into()]).chain(numbers.map(f32::to_bits))
}
