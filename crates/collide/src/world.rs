use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use xxhash_rust::xxh3::Xxh3Default;

use crate::bvh::Bvh;
use crate::error::in_range;
use crate::kernel::Source;
use crate::piece::Piece;
use crate::shape::Form;
use crate::{Bounds, Gather, Geometry, Hit, Layers, Pose, ShapeError, Solid, SolidId, ray};

/// Solids that stand still, arranged for fast [`Queries`](crate::Queries). Cheap to clone.
#[derive(Clone, Debug)]
pub struct World {
    solids: Arc<[Solid]>,
    blocking: Bvh<Item>,
    triggers: Bvh<Item>,
    bounds: Option<Bounds>,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
#[repr(align(64))]
enum Item {
    Piece {
        piece: Piece,
        solid: SolidId,
        index: u32,
    },
    /// The inside of a convex solid, where a body can be without touching any piece.
    Filling {
        bounds: Bounds,
        solid: SolidId,
    },
}

/// Which of a world's solids a gather is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Blocking,
    Triggers,
}

impl Item {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Piece { piece, .. } => piece.bounds(),
            Self::Filling { bounds, .. } => *bounds,
        }
    }
}

impl World {
    /// The most triangles and other pieces that a world holds.
    pub const MAX_PIECES: usize = 1 << 25;

    /// A world of these solids, whose ids count from 0 in this order.
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Result<Self, ShapeError> {
        let solids: Arc<[Solid]> = solids.into_iter().collect();
        let (mut blocking, mut triggers, mut hash) = (Vec::new(), Vec::new(), Xxh3Default::new());
        for (solid, id) in solids.iter().zip((0..).map(SolidId::new)) {
            solid.check(id)?;
            let items = if solid.is_trigger() { &mut triggers } else { &mut blocking };
            let first = items.len();
            for (piece, index) in solid.pieces().zip(0..) {
                if items.len() >= Self::MAX_PIECES {
                    return Err(ShapeError::TooMany { what: "pieces in the world", limit: Self::MAX_PIECES });
                }
                let numbers = piece.corners.iter().flat_map(Vec3::to_array).chain([piece.radius]);
                numbers.for_each(|number| hash.update(&number.to_le_bytes()));
                items.push(Item::Piece { piece, solid: id, index });
            }
            let filling = bounds_of(&items[first..]).filter(|_| matches!(solid.shape.0, Form::Convex(_)));
            items.extend(filling.map(|bounds| Item::Filling { bounds, solid: id }));
            for number in [items.len() as u32, solid.layers().bits(), solid.surface().bits(), solid.is_trigger().into()]
            {
                hash.update(&number.to_le_bytes());
            }
            let moves = solid.path.iter().flat_map(|path| path.numbers().chain(solid.pose().position.to_array()));
            moves.for_each(|number| hash.update(&number.to_le_bytes()));
        }
        let bounds = bounds_of(blocking.iter().chain(&triggers));
        let [blocking, triggers] = [blocking, triggers].map(|items| Bvh::new(&items, Item::bounds));
        Ok(Self { solids, blocking, triggers, bounds, fingerprint: hash.digest() })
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

    /// Every solid, in the order of their ids.
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// Like [`ray`](Self::ray), as if there were only the solids for which `exists` holds.
    // Not generic, so that its code for each instruction set is compiled here and not in every caller.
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
            if let Item::Piece { piece, solid, index } = item
                && let Some(source) = self.source(*solid, *index, layers).filter(|_| exists(*solid))
                && let Some((time, normal)) = ray::cast(piece, origin, motion)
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
    pub fn is_any_clear(
        &self,
        pairs: impl IntoIterator<Item = (Vec3, Vec3)>,
        layers: Layers,
        exists: impl Fn(SolidId) -> bool,
    ) -> bool {
        // What blocked one segment is likely to block the next. The latest is first.
        let mut blockers = ArrayVec::<&Piece, 16>::new();
        pairs.into_iter().any(|(origin, end)| {
            let motion = end - origin;
            if !(in_range(origin) && motion.is_finite()) {
                return true;
            }
            let blocks = |piece: &Piece| ray::cast(piece, origin, motion).is_some();
            if let Some(index) = blockers.iter().position(|piece| blocks(piece)) {
                blockers[..=index].rotate_right(1);
                return false;
            }
            let mut found = None;
            dispatch!(Level::new(), simd => self.blocking.visit_along(simd, origin, motion, |item| {
                if let (Item::Piece { piece, solid, index }, None) = (item, found)
                    && self.source(*solid, *index, layers).is_some()
                    && exists(*solid)
                {
                    found = Some(piece).filter(|piece| blocks(piece));
                }
                if found.is_some() { f32::NEG_INFINITY } else { 1.0 }
            }));
            blockers.truncate(blockers.capacity() - 1);
            found.inspect(|piece| blockers.insert(0, piece)).is_none()
        })
    }

    #[inline(always)]
    pub(crate) fn gather_among(&self, part: Part, gather: &mut Gather, exists: impl Fn(SolidId) -> bool) {
        let Gather { bounds, layers, centre, .. } = *gather;
        self.visit(
            part,
            bounds,
            #[inline(always)]
            |item| match *item {
                Item::Piece { ref piece, solid, index } => {
                    if let Some(source) = self.source(solid, index, layers).filter(|_| exists(solid)) {
                        gather.add(piece, source);
                    }
                }
                Item::Filling { bounds, solid } => {
                    if let Some(source) = self.filled_at(centre, bounds, solid, layers).filter(|_| exists(solid)) {
                        gather.solid(solid, source.surface);
                        gather.bury();
                    }
                }
            },
        );
    }

    /// Gathers a world of one solid as if it were at `pose`, and were the gather's present solid.
    pub(crate) fn gather_placed(&self, part: Part, gather: &mut Gather, pose: Pose) {
        let bounds = gather.bounds.moved(-pose.position).turned(pose.rotation.inverse());
        self.visit(
            part,
            bounds,
            #[inline(always)]
            |item| match *item {
                Item::Piece { ref piece, index, .. } => gather.add_placed(piece, pose, Source { index, ..gather.next }),
                Item::Filling { bounds, solid } => {
                    if self.filled_at(pose.to_own(gather.centre), bounds, solid, gather.layers).is_some() {
                        gather.bury();
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn visit(&self, part: Part, bounds: Bounds, visit: impl FnMut(&Item)) {
        let tree = if part == Part::Blocking { &self.blocking } else { &self.triggers };
        if !tree.is_empty() {
            dispatch!(Level::new(), simd => tree.visit_within(simd, bounds, visit));
        }
    }

    #[inline(always)]
    fn source(&self, solid: SolidId, index: u32, layers: Layers) -> Option<Source> {
        let found = self.solid(solid).filter(|found| found.layers().intersects(layers))?;
        Some(Source { solid, surface: found.surface(), index })
    }

    #[inline]
    fn filled_at(&self, point: Vec3, bounds: Bounds, solid: SolidId, layers: Layers) -> Option<Source> {
        let encloses = bounds.contains(Bounds { min: point, max: point }) && self.solid(solid)?.encloses(point);
        self.source(solid, 0, layers).filter(|_| encloses)
    }
}

impl Geometry for World {
    fn gather(&self, gather: &mut Gather) {
        self.gather_among(Part::Blocking, gather, |_| true);
    }

    fn gather_triggers(&self, gather: &mut Gather) {
        self.gather_among(Part::Triggers, gather, |_| true);
    }

    fn may_have_triggers(&self) -> bool {
        !self.triggers.is_empty()
    }
}

fn bounds_of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Option<Bounds> {
    items.into_iter().map(Item::bounds).reduce(Bounds::union)
}
