mod depenetrate;
mod ride;
mod triggers;

use std::cell::Cell;
use std::fmt;

use fearless_simd::Level;
use glam::Vec3;

pub use self::ride::Ride;
use self::ride::Seen;
use crate::body::Stance;
use crate::contact::Found;
use crate::geometry::Findings;
use crate::kernel::{self, Capsule, Source};
use crate::tolerance::{FACE_PREFERENCE, GATHER_ROUNDING};
use crate::{Body, Bounds, Contacts, Gather, Geometry, Hit, Layers, math, polytope};

thread_local! {
    /// Lent to one [`Nearby`] at a time, so that a tick allocates nothing and callers carry no scratch space.
    static SPARE: Cell<Option<Box<Findings>>> = const { Cell::new(None) };
}

/// The pieces of a [`Geometry`] around one character, from which all of a tick's queries are answered.
///
/// Positions and directions, in and out, are in the [own frame](Body) of the body that it was made for: that keeps them
/// precise anywhere in the world, and keeps +Y up. A query that leaves the gathered box gathers again.
pub struct Nearby<'a> {
    geometry: &'a dyn Geometry,
    layers: Layers,
    origin: Vec3,
    stance: Option<Stance>,
    covered: Bounds,
    seen: Seen,
    /// Whether the body's middle was inside a filled solid, and it has not looked for the way out yet.
    pub(crate) buried: bool,
    /// `None` before the first gather.
    findings: Option<Box<Findings>>,
    simd: Level,
}

impl<'a> Nearby<'a> {
    /// How much more than it needs a second gather takes, in metres, to spare a third.
    const HEADROOM: f32 = 0.25;

    /// The surroundings of a body at `position`. Nothing is gathered yet.
    #[inline(always)]
    pub fn new(geometry: &'a dyn Geometry, layers: Layers, body: &Body, position: Vec3) -> Self {
        Self {
            geometry,
            layers,
            origin: position,
            stance: body.stance,
            covered: Bounds::EMPTY,
            seen: Seen::All,
            buried: false,
            findings: None,
            simd: Level::new(),
        }
    }

    /// Gathers what lies within `reach`, and notes whether the body is buried in a solid.
    #[inline(always)]
    pub fn gather(&mut self, body: &Body, reach: Bounds) {
        self.buried = self.refill(reach, body.centre());
    }

    /// Forgets what it has gathered and gives this thread's scratch space back, so that another query need not allocate.
    pub fn release(&mut self) {
        self.covered = Bounds::EMPTY;
        if let Some(findings) = self.findings.take() {
            // A thread that is shutting down has nowhere to keep it.
            let _ = SPARE.try_with(|spare| spare.set(Some(findings)));
        }
    }

    /// Lists in `contacts` those of a body with its feet at `at`, out to a gap of `margin` metres.
    #[inline(always)]
    pub fn contacts(&mut self, body: &Body, at: Vec3, margin: f32, contacts: &mut Contacts) {
        contacts.keep_distinct(self.find(body, at, margin));
    }

    /// Whether a body with its feet at `at` is within `margin` metres of anything.
    #[inline]
    pub fn touches(&mut self, body: &Body, at: Vec3, margin: f32) -> bool {
        !self.find(body, at, margin).is_empty()
    }

    /// Where a body that is `margin` metres larger all round first touches something, as its feet move from `from` by
    /// `motion`. What it already overlaps only stops it from going deeper.
    #[inline(always)]
    pub fn sweep(&mut self, body: &Body, from: Vec3, motion: Vec3, margin: f32) -> Option<Hit> {
        self.cover(body.bounds().moved(from).swept(motion).grown(math::max(margin, 0.0)));
        let (level, batch) = (self.simd, &self.findings().batch);
        if batch.is_empty() {
            return None;
        }
        let cast = Cast { from, motion, margin };
        let hit = match &body.polytope {
            Some(polytope) => cast.with_polytope(batch, body, polytope),
            None => {
                let capsule = Capsule { radius: body.radius + margin, ..place(body, from) };
                kernel::first_hit(level, batch, &capsule, &cast.motion)
            }
        }?;
        Some(if hit.on_edge { self.prefer_face(hit, body, &cast) } else { hit })
    }

    /// Rounding can let a seam arrive just before the face that it lies in.
    fn prefer_face(&mut self, hit: Hit, body: &Body, &Cast { from, motion, margin }: &Cast) -> Hit {
        let mut contacts = Contacts::default();
        self.contacts(body, from + motion * hit.fraction, margin + FACE_PREFERENCE, &mut contacts);
        let edge = hit.contact(margin);
        let face = contacts.iter().find(|face| !face.on_edge && face.normal.dot(motion) < 0.0 && face.hides(&edge));
        face.map_or(hit, |face| face.hit(hit.fraction))
    }

    #[inline(always)]
    fn find(&mut self, body: &Body, at: Vec3, margin: f32) -> &mut Vec<Found> {
        let region = body.bounds().moved(at).grown(math::max(margin, 0.0));
        self.cover(region);
        let (level, batch) = (self.simd, &mut self.findings().batch);
        batch.found.clear();
        match &body.polytope {
            _ if batch.is_empty() => {}
            Some(polytope) => polytope::find_contacts(batch, polytope, at, margin, region),
            None => kernel::find_contacts(level, batch, &place(body, at), margin),
        }
        &mut batch.found
    }

    /// Whether the middle of a body with its feet at `at` is inside a filled solid.
    fn buries(&mut self, body: &Body, at: Vec3) -> bool {
        self.refill(body.bounds().moved(at).grown(Self::HEADROOM), at + body.centre())
    }

    #[inline(always)]
    fn cover(&mut self, needed: Bounds) {
        if !self.covered.contains(needed) {
            self.refill(needed.grown(Self::HEADROOM), needed.centre());
        }
    }

    /// Returns whether `centre` is inside a filled solid.
    fn refill(&mut self, reach: Bounds, centre: Vec3) -> bool {
        self.ask(reach, centre, |geometry, gather| geometry.gather(gather));
        if !self.findings().movers.is_empty() {
            self.see(self.seen);
        }
        let (seen, Findings { enclosing, movers, .. }) = (self.seen, self.findings());
        enclosing.iter().any(|(solid, _)| seen.includes(*solid, movers))
    }

    #[inline(always)]
    fn ask(&mut self, reach: Bounds, centre: Vec3, question: impl FnOnce(&dyn Geometry, &mut Gather)) {
        self.covered = reach;
        let Self { geometry, layers, origin, .. } = *self;
        let (reach, centre) = match &self.stance {
            Some(stance) => (reach.moved(stance.feet).turned(stance.rotation), stance.to_world(centre)),
            None => (reach, centre),
        };
        let findings = self.findings.get_or_insert_with(borrow_spare);
        findings.batch.clear();
        findings.enclosing.clear();
        let bounds = reach.grown(GATHER_ROUNDING).moved(origin);
        let next = Source::default();
        question(geometry, &mut Gather { findings, origin, bounds, layers, centre: origin + centre, next });
        if let Some(stance) = self.stance {
            findings.batch.enter(stance);
        }
    }

    #[inline(always)]
    fn findings(&mut self) -> &mut Findings {
        self.findings.get_or_insert_with(borrow_spare)
    }
}

/// A sweep's arguments. Its out-of-line parts share this one copy, which is measurably faster than passing them singly.
struct Cast {
    from: Vec3,
    motion: Vec3,
    margin: f32,
}

impl Cast {
    #[inline(never)]
    fn with_polytope(&self, batch: &kernel::Batch, body: &Body, polytope: &polytope::Polytope) -> Option<Hit> {
        let region = body.bounds().moved(self.from).swept(self.motion).grown(math::max(self.margin, 0.0));
        polytope::first_hit(batch, polytope, self.from, self.motion, self.margin, region)
    }
}

#[inline(never)]
fn borrow_spare() -> Box<Findings> {
    let mut findings = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_else(|| Box::new(Findings::new()));
    findings.movers.clear();
    findings
}

#[inline(always)]
fn place(body: &Body, feet: Vec3) -> Capsule {
    Capsule { base: feet.with_y(feet.y + body.radius), length: body.length(), radius: body.radius }
}

impl Drop for Nearby<'_> {
    #[inline]
    fn drop(&mut self) {
        self.release();
    }
}

impl fmt::Debug for Nearby<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Nearby")
            .field("origin", &self.origin)
            .field("covered", &self.covered)
            .finish_non_exhaustive()
    }
}
