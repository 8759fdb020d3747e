mod gather;

use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use xxhash_rust::xxh3::Xxh3Default;

pub(crate) use self::gather::Part;
use crate::bvh::{Bvh, Search};
use crate::error::in_range;
use crate::kernel::{Record, Source};
use crate::piece::Piece;
use crate::shape::Form;
use crate::{Bounds, Hit, Layers, ShapeError, Solid, SolidId, ray};

/// Solids that stand still, arranged for fast [`Queries`](crate::Queries). Cheap to clone.
#[derive(Clone, Debug)]
pub struct World {
    solids: Arc<[Solid]>,
    blocking: Arc<Bvh<Record>>,
    triggers: Arc<Bvh<Record>>,
    /// The layers that every solid is on, which spare a query from looking each one up.
    common_layers: Layers,
    bounds: Option<Bounds>,
    fingerprint: u64,
}

/// The index of the record that stands for the inside of a convex solid, where a body can be without touching any piece. Its
/// corners span the solid's box.
const FILLING: u32 = u32::MAX;

impl World {
    /// The most triangles and other pieces that a world holds.
    pub(crate) const MAX_PIECES: usize = 1 << 25;

    /// A world of these solids, whose ids count from 0 in this order.
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Result<Self, ShapeError> {
        let solids: Arc<[Solid]> = solids.into_iter().collect();
        // Growing by doubles would take up to three times the memory. Each solid may have one item besides its triangles.
        let room = solids.iter().fold(0usize, |room, solid| room.saturating_add(solid.shape.triangle_count() + 1));
        let (mut blocking, mut triggers) = (Vec::with_capacity(room.min(Self::MAX_PIECES)), Vec::new());
        let mut hash = Xxh3Default::new();
        for (solid, id) in solids.iter().zip((0..).map(SolidId::new)) {
            solid.check(id)?;
            let items = if solid.is_trigger() { &mut triggers } else { &mut blocking };
            let (first, source) = (items.len(), |index| Source { solid: id, surface: solid.surface(), index });
            for (piece, index) in solid.pieces().zip(0..) {
                if items.len() >= Self::MAX_PIECES {
                    return Err(ShapeError::TooMany { what: "pieces in the world", limit: Self::MAX_PIECES });
                }
                let [[a, b, c], [d, e, f], [g, h, i]] = piece.corners.map(|corner| corner.to_array());
                hash.update([a, b, c, d, e, f, g, h, i, piece.radius].map(f32::to_le_bytes).as_flattened());
                items.push(Record::new(&piece, source(index)));
            }
            let filling = bounds_of(&items[first..]).filter(|_| matches!(solid.shape.0, Form::Convex(_)));
            items.extend(
                filling.map(|bounds| Record::new(&Piece::capsule(bounds.min, bounds.max, 0.0), source(FILLING))),
            );
            for number in [items.len() as u32, solid.layers().bits(), solid.surface().bits(), solid.is_trigger().into()]
            {
                hash.update(&number.to_le_bytes());
            }
            let moves = solid.path.iter().flat_map(|path| path.numbers().chain(solid.pose().position.to_array()));
            moves.for_each(|number| hash.update(&number.to_le_bytes()));
        }
        let bounds = bounds_of(blocking.iter().chain(&triggers));
        let [blocking, triggers] =
            [blocking, triggers].map(|items| Arc::new(Bvh::new(items, |item| item.piece().bounds())));
        let common_layers = Layers::from_bits(solids.iter().fold(u32::MAX, |all, solid| all & solid.layers().bits()));
        Ok(Self { solids, blocking, triggers, common_layers, bounds, fingerprint: hash.digest() })
    }

    /// The solid with this id.
    #[inline]
    pub fn solid(&self, id: SolidId) -> Option<&Solid> {
        self.solids.get(id.number() as usize)
    }

    /// The box around everything, or `None` for an empty world.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// A hash of everything that affects a query. Two machines that agree on it get the same answers.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The first solid on the segment from `origin` to `origin + motion`. It passes through triggers.
    ///
    /// From inside a box or a hull it hits the wall on its way out; from inside a sphere or a capsule, it hits at once.
    /// An origin or a motion that is not finite finds nothing.
    pub fn ray(&self, origin: impl Into<Vec3>, motion: impl Into<Vec3>, layers: Layers) -> Option<Hit> {
        self.ray_among(origin.into(), motion.into(), layers, &|_| true)
    }

    /// About how many pieces a query in this box must try, which is what its time and its memory follow.
    #[doc(hidden)]
    pub fn pieces_within(&self, bounds: Bounds) -> usize {
        let mut search = Search::with_room();
        dispatch!(Level::new(), simd => self.blocking.search(simd, bounds, &mut search).len())
    }

    /// Every solid, in the order of their ids.
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// Like [`ray`](Self::ray), as if there were only the solids for which `exists` holds.
    // Not generic, so that its code for each instruction set is compiled here and not in every caller.
    #[doc(hidden)]
    pub fn ray_among(
        &self,
        origin: Vec3,
        motion: Vec3,
        layers: Layers,
        exists: &dyn Fn(SolidId) -> bool,
    ) -> Option<Hit> {
        if !(in_range(origin) && motion.is_finite()) {
            return None;
        }
        let mut first: Option<(f32, Source, Vec3)> = None;
        dispatch!(Level::new(), simd => self.blocking.visit_along(simd, origin, motion, |item| {
            let source = item.source();
            if source.index != FILLING
                && self.is_on(source.solid, layers)
                && exists(source.solid)
                && let Some((time, normal)) = ray::cast(&item.piece(), origin, motion)
                && first.is_none_or(|(best, other, _)| (time, source.order()) < (best, other.order()))
            {
                first = Some((time, source, normal));
            }
            first.map_or(1.0, |(time, ..)| time)
        }));
        first.map(|(fraction, Source { solid, surface, .. }, normal)| Hit {
            fraction,
            point: origin + motion * fraction,
            normal,
            on_edge: false,
            solid,
            surface,
        })
    }

    /// Whether [`ray_among`](Self::ray_among) would find nothing between any of these pairs of points. It stops at the first
    /// such pair, and is several times faster than asking for each if they lie close together.
    #[doc(hidden)]
    pub fn is_any_clear(
        &self,
        pairs: impl IntoIterator<Item = (Vec3, Vec3)>,
        layers: Layers,
        exists: impl Fn(SolidId) -> bool,
    ) -> bool {
        // What blocked one segment is likely to block the next. The latest is first.
        let mut blockers = ArrayVec::<&Record, 16>::new();
        pairs.into_iter().any(|(origin, end)| {
            let motion = end - origin;
            if !(in_range(origin) && motion.is_finite()) {
                return true;
            }
            let blocks = |item: &Record| ray::cast(&item.piece(), origin, motion).is_some();
            if let Some(index) = blockers.iter().position(|piece| blocks(piece)) {
                blockers[..=index].rotate_right(1);
                return false;
            }
            let mut found = None;
            dispatch!(Level::new(), simd => self.blocking.visit_along(simd, origin, motion, |item| {
                let Source { solid, index, .. } = item.source();
                if found.is_none() && index != FILLING && self.is_on(solid, layers) && exists(solid) && blocks(item) {
                    found = Some(item);
                }
                if found.is_some() { f32::NEG_INFINITY } else { 1.0 }
            }));
            blockers.truncate(blockers.capacity() - 1);
            found.inspect(|piece| blockers.insert(0, piece)).is_none()
        })
    }

    #[inline(always)]
    fn is_on(&self, solid: SolidId, layers: Layers) -> bool {
        self.common_layers.intersects(layers)
            || self.solid(solid).is_some_and(|solid| solid.layers().intersects(layers))
    }
}

fn bounds_of<'a>(items: impl IntoIterator<Item = &'a Record>) -> Option<Bounds> {
    items.into_iter().map(|item| item.piece().bounds()).reduce(Bounds::union)
}
