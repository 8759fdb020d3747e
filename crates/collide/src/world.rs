use fearless_simd::{Level, dispatch};
use glam::Vec3;
use xxhash_rust::xxh3::Xxh3Default;

use crate::bvh::Bvh;
use crate::error::in_range;
use crate::kernel::Source;
use crate::piece::Piece;
use crate::shape::Form;
use crate::{Body, Bounds, Contacts, Gather, Geometry, Hit, Layers, Nearby, ShapeError, Solid, SolidId, ray};

/// Solids, arranged for fast queries.
///
/// A query whose position or motion is not finite, or is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), finds nothing.
#[derive(Clone, Debug)]
pub struct World {
    solids: Vec<Solid>,
    tree: Bvh<Item>,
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

    /// Long sweeps go in stages of this many metres, which bounds both what is gathered and the rounding.
    const STAGE: f32 = 4.0;

    /// A world of these solids, whose ids count from 0 in this order.
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Result<Self, ShapeError> {
        let solids: Vec<Solid> = solids.into_iter().collect();
        let (mut items, mut hash) = (Vec::new(), Xxh3Default::new());
        for (solid, id) in solids.iter().zip((0..).map(SolidId::new)) {
            if let Some(point) = solid.point_out_of_range() {
                return Err(ShapeError::Placement { solid: id, point });
            }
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
            for number in [items.len() as u32, solid.layers().bits(), solid.surface().bits()] {
                hash.update(&number.to_le_bytes());
            }
        }
        Ok(Self { tree: Bvh::new(&items, Item::bounds), bounds: bounds_of(&items), fingerprint: hash.digest(), solids })
    }

    /// The solid with this id.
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

    /// The first solid on the segment from `origin` to `origin + motion`.
    ///
    /// From inside a box or a hull it hits the wall on its way out; from inside a sphere or a capsule, it hits at once.
    pub fn ray(&self, origin: impl Into<Vec3>, motion: impl Into<Vec3>, layers: Layers) -> Option<Hit> {
        let (origin, motion) = (origin.into(), motion.into());
        if !(in_range(origin) && motion.is_finite()) {
            return None;
        }
        let mut first: Option<(f32, Source, Vec3)> = None;
        dispatch!(Level::new(), simd => self.tree.visit_along(simd, origin, motion, |item| {
            if let Item::Piece { piece, solid, index } = item
                && let Some(source) = self.source(*solid, *index, layers)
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

    /// The first solid that a body touches as it moves from `feet` by `motion`. What it already overlaps only stops it
    /// from going deeper.
    pub fn sweep(&self, body: &Body, feet: impl Into<Vec3>, motion: impl Into<Vec3>, layers: Layers) -> Option<Hit> {
        let (feet, motion) = (feet.into(), motion.into());
        if !(in_range(feet) && in_range(motion / 2.0)) {
            return None;
        }
        let stages = (motion.length() / Self::STAGE) as u32 + 1;
        let step = motion / stages as f32;
        (0..stages).find_map(|stage| {
            let origin = feet + step * stage as f32;
            let mut nearby = Nearby::gather(self, layers, body, origin, body.bounds().swept(step));
            let hit = nearby.sweep(body, Vec3::ZERO, step, 0.0)?;
            Some(Hit { fraction: (stage as f32 + hit.fraction) / stages as f32, point: origin + hit.point, ..hit })
        })
    }

    /// Whether a body with its feet here is partly or wholly inside a solid.
    pub fn overlaps(&self, body: &Body, feet: impl Into<Vec3>, layers: Layers) -> bool {
        let feet = feet.into();
        in_range(feet) && {
            let mut nearby = Nearby::gather(self, layers, body, feet, body.bounds());
            nearby.buried || nearby.touches(body, Vec3::ZERO, -f32::EPSILON)
        }
    }

    /// Where a body's feet end up when it is pushed clear of the solids by `skin` metres. See [`Nearby::depenetrate`].
    pub fn depenetrate(&self, body: &Body, feet: impl Into<Vec3>, skin: f32, layers: Layers) -> Vec3 {
        let feet = feet.into();
        if !(in_range(feet) && skin.is_finite()) {
            return feet;
        }
        feet + Nearby::gather(self, layers, body, feet, body.bounds().grown(2.0 * skin)).depenetrate(
            body,
            Vec3::ZERO,
            skin,
            &mut Contacts::default(),
        )
    }

    #[inline(always)]
    fn source(&self, solid: SolidId, index: u32, layers: Layers) -> Option<Source> {
        let found = self.solid(solid).filter(|found| found.layers().intersects(layers))?;
        Some(Source { solid, surface: found.surface(), index })
    }

    #[inline(always)]
    fn gather_item(&self, item: &Item, gather: &mut Gather) {
        match item {
            Item::Piece { piece, solid, index } => {
                if let Some(source) = self.source(*solid, *index, gather.layers) {
                    gather.add(piece, source);
                }
            }
            Item::Filling { bounds, solid } => {
                let centre = gather.centre;
                gather.buried |= bounds.contains(Bounds { min: centre, max: centre })
                    && self
                        .solid(*solid)
                        .is_some_and(|solid| solid.layers().intersects(gather.layers) && solid.encloses(centre));
            }
        }
    }
}

impl Geometry for World {
    fn gather(&self, gather: &mut Gather) {
        dispatch!(Level::new(), simd => self.tree.visit_within(simd, gather.bounds, #[inline(always)] |item| self.gather_item(item, gather)));
    }
}

fn bounds_of(items: &[Item]) -> Option<Bounds> {
    items.iter().map(Item::bounds).reduce(Bounds::union)
}
