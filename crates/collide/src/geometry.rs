use glam::Vec3;

use crate::bvh::Search;
use crate::contact::Found;
use crate::error::in_range;
use crate::kept::Kept;
use crate::kernel::{Batch, Blocks, Source};
use crate::piece::Piece;
use crate::region::{Point, Region};
use crate::world::Part;
use crate::{Bounds, Contacts, Layers, Pose, Rotation, SolidId, Tag};

/// Anything that can say what is solid inside a box. It is all that a controller asks of a world.
///
/// Implement it to move characters through another physics engine's scene. The engine only lists what is near;
/// sweeps and contacts stay Surefoot's, for every shape of character. For exact replay, the same question must get
/// the same pieces in the same order. One that adds to a [`World`](crate::World) should ask that first, or no
/// [`Cache`](crate::Cache) can serve it.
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

    /// Adds the trigger volumes in the same way. They block nothing, and are reported to the character that enters.
    #[inline]
    fn gather_triggers(&self, _gather: &mut Gather) {}

    /// `false` promises that there is no trigger at all, which spares every tick the question.
    #[inline]
    fn may_have_triggers(&self) -> bool {
        true
    }
}

/// Empty space.
impl Geometry for () {
    fn gather(&self, _: &mut Gather) {}
}

impl<G: Geometry + ?Sized> Geometry for &G {
    #[inline]
    fn gather(&self, gather: &mut Gather) {
        G::gather(self, gather);
    }

    #[inline]
    fn gather_triggers(&self, gather: &mut Gather) {
        G::gather_triggers(self, gather);
    }

    #[inline]
    fn may_have_triggers(&self) -> bool {
        G::may_have_triggers(self)
    }
}

/// What gathers have found.
#[derive(Debug)]
pub(crate) struct Findings {
    pub(crate) kept: Box<Kept>,
    /// Whether the kept pieces are part of the last gather.
    pub(crate) uses_kept: bool,
    /// All its other pieces.
    pub(crate) batch: Batch,
    /// The contacts of the last query, before seams are removed.
    pub(crate) found: Vec<Found>,
    pub(crate) search: Search,
    /// The filled solids around the centre of the last gather.
    pub(crate) enclosing: Vec<(SolidId, Tag)>,
    /// Of all of this tick's gathers.
    pub(crate) movers: Vec<Movement>,
}

/// How a solid moved in this tick: it turned about the pivot, and then shifted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Movement {
    pub(crate) solid: SolidId,
    /// Relative to the gather's origin.
    pub(crate) pivot: Vec3,
    pub(crate) turn: Rotation,
    pub(crate) shift: Vec3,
    pub(crate) crushes: bool,
}

impl Movement {
    /// Characters step one after another, so one that has not stepped yet must not hold back the next on a platform.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.shift == Vec3::ZERO && self.turn == Rotation::IDENTITY && self.solid.as_character().is_none()
    }
}

impl Findings {
    #[cold]
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            kept: Box::new(Kept::new()),
            uses_kept: false,
            batch: Batch::with_room(Batch::USUAL_MOST),
            found: Vec::with_capacity(Batch::USUAL_MOST),
            search: Search::with_room(),
            enclosing: Vec::with_capacity(64),
            movers: Vec::with_capacity(64),
        })
    }

    /// The pieces, and the places for a query's answers.
    #[inline(always)]
    pub(crate) fn for_query(&mut self) -> (Blocks<'_>, &mut Vec<Found>, &mut Contacts) {
        let Kept { batch, contacts, .. } = &mut *self.kept;
        (Blocks::of(self.uses_kept.then_some(batch), &self.batch), &mut self.found, contacts)
    }

    /// Whether queries see what is kept and nothing else, so that an answer holds for as long as that does.
    #[inline(always)]
    pub(crate) fn is_all_kept(&self) -> bool {
        self.uses_kept && self.batch.is_empty() && !self.kept.is_masked
    }
}

/// A question to a [`Geometry`], and the place for its answer. All positions are in the world.
///
/// Pieces that are not finite, or lie beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), are left out.
#[derive(Debug)]
pub struct Gather<'a> {
    pub(crate) findings: &'a mut Findings,
    pub(crate) origin: Point,
    pub(crate) bounds: Region,
    pub(crate) layers: Layers,
    pub(crate) centre: Point,
    /// A geometry of a game's own may answer with another part of a world.
    pub(crate) asked_for: Part,
    /// Where the character is, if pieces may be kept for its next ticks.
    pub(crate) keeper: Option<Point>,
    pub(crate) next: Source,
}

impl Gather<'_> {
    /// The box that the character can reach.
    pub fn bounds(&self) -> Bounds {
        self.bounds.into()
    }

    /// The layers that block the character.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// The middle of the character.
    pub fn centre(&self) -> Vec3 {
        self.centre.into()
    }

    /// Says whose the pieces that follow are.
    pub fn solid(&mut self, solid: SolidId, surface: Tag) {
        self.next = Source { solid, surface, index: 0 };
    }

    /// Says that [`centre`](Self::centre) lies inside the present solid, which triangles alone cannot tell. The character
    /// then looks for the nearest way out, or is inside the trigger.
    pub fn bury(&mut self) {
        self.findings.enclosing.push((self.next.solid, self.next.surface));
    }

    /// Says that the present solid moved during this tick, so that it carries and pushes characters. Its pieces are
    /// given where it ends. Call this for a solid that only passed through the bounds, too.
    ///
    /// For one that can move but rests, give the same pose twice. Then it never squeezes a character into a wall.
    pub fn moved(&mut self, from: Pose, to: Pose) {
        let (solid, movers) = (self.next.solid, &mut self.findings.movers);
        if from.is_in_range() && to.is_in_range() && movers.iter().all(|known| known.solid != solid) {
            let turn =
                if from.rotation == to.rotation { Rotation::IDENTITY } else { to.rotation * from.rotation.inverse() };
            let (pivot, shift) = (from.position - Vec3::from(self.origin), to.position - from.position);
            movers.push(Movement { solid, pivot, turn, shift, crushes: false });
        }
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
            self.findings.batch.push(piece, self.origin.into(), self.next);
            self.next.index = self.next.index.wrapping_add(1);
        }
    }
}
