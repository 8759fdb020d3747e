mod depenetrate;
mod frame;
mod ride;
mod triggers;

use std::fmt;

use fearless_simd::Level;
use glam::Vec3;

use self::frame::Frame;
pub use self::ride::Ride;
use self::ride::Seen;
use crate::body::Stance;
use crate::cache::{borrow_spare, return_spare};
use crate::geometry::Findings;
use crate::kept::Question;
use crate::kernel::{self, Capsule, Query, Source};
use crate::region::{Point, Region, point};
use crate::tolerance::{FACE_PREFERENCE, GATHER_ROUNDING};
use crate::world::Part;
use crate::{Body, Bounds, Contacts, Gather, Geometry, Hit, Layers, polytope};

/// The pieces of a [`Geometry`] around one character, from which all of a tick's queries are answered.
///
/// Positions and directions, in and out, are in the [own frame](Body) of the body that it was made for: that keeps them
/// precise anywhere in the world, and keeps +Y up. A query that leaves the gathered box gathers again.
pub struct Nearby<'a> {
    geometry: &'a dyn Geometry,
    layers: Layers,
    frame: Frame,
    stance: Option<Stance>,
    covered: Region,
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
        let is_upright_capsule = body.stance.is_none() && body.polytope.is_none();
        Self::in_frame(
            geometry,
            layers,
            body,
            if is_upright_capsule { Frame::lasting(point(position)) } else { Frame::exact(point(position)) },
        )
    }

    /// The same for a single question, which gains nothing from a cache.
    pub(crate) fn once(geometry: &'a dyn Geometry, layers: Layers, body: &Body, position: Vec3) -> Self {
        Self::in_frame(geometry, layers, body, Frame::exact(point(position)))
    }

    #[inline(always)]
    fn in_frame(geometry: &'a dyn Geometry, layers: Layers, body: &Body, frame: Frame) -> Self {
        Self {
            geometry,
            layers,
            frame,
            stance: body.stance,
            covered: Region::EMPTY,
            seen: Seen::All,
            buried: false,
            findings: None,
            simd: Level::new(),
        }
    }

    /// Gathers what a body can reach from its position if it moves by `motion` and strays from that by up to `leeway`
    /// metres, and by `below` and `above` more. Notes whether the body is buried in a solid.
    #[inline]
    pub fn gather(&mut self, body: &Body, motion: Vec3, leeway: f32, [below, above]: [f32; 2]) {
        let Region { min, max } = body.region(Point::ZERO, point(motion), leeway);
        let reach = Region { min: min - Point::new(0.0, below, 0.0), max: max + Point::new(0.0, above, 0.0) };
        self.buried = self.refill(reach, body.centre());
    }

    /// Forgets what it has gathered and gives this thread's scratch space back, so that another query need not allocate.
    #[inline]
    pub fn release(&mut self) {
        self.covered = Region::EMPTY;
        if let Some(findings) = self.findings.take() {
            return_spare(findings);
        }
    }

    /// Lists in `contacts` those of a body with its feet at `at`, out to a gap of `margin` metres.
    #[inline(always)]
    pub fn contacts(&mut self, body: &Body, at: Vec3, margin: f32, contacts: &mut Contacts) {
        let question = self.question(body, point(at), point(at), margin);
        let findings = self.findings();
        if !(findings.kept.asked == question && findings.is_all_kept() && body.polytope.is_none()) {
            self.find_distinct(body, &question);
        }
        self.hand_over(contacts);
    }

    #[inline(never)]
    fn find_distinct(&mut self, body: &Body, question: &Question) {
        self.find(body, question);
        let findings = self.findings();
        findings.kept.contacts.keep_distinct(&mut findings.found);
        findings.kept.asked =
            if findings.is_all_kept() && body.polytope.is_none() { *question } else { Question::NONE };
    }

    /// Gives the caller the contacts that were last found.
    #[inline(always)]
    fn hand_over(&mut self, contacts: &mut Contacts) {
        let offset = self.frame.offset().into();
        contacts.copy_from(&self.findings().kept.contacts, offset);
    }

    /// Whether a body with its feet at `at` is within `margin` metres of anything.
    #[inline]
    pub fn touches(&mut self, body: &Body, at: Vec3, margin: f32) -> bool {
        let question = self.question(body, point(at), point(at), margin);
        self.find(body, &question);
        !self.findings().found.is_empty()
    }

    /// Where a body that is `margin` metres larger all round first touches something, as its feet move from `from` by
    /// `motion`. What it already overlaps only stops it from going deeper.
    #[inline(always)]
    pub fn sweep(&mut self, body: &Body, from: Vec3, motion: Vec3, margin: f32) -> Option<Hit> {
        let (level, start) = (self.simd, self.question(body, point(from), point(from) + point(motion), margin).feet);
        let (blocks, ..) = self.findings().for_query();
        if blocks.is_empty() {
            return None;
        }
        let mut hit = match &body.polytope {
            Some(polytope) => polytope::first_hit(
                &blocks,
                polytope,
                start.into(),
                motion,
                margin,
                body.region(start, start + point(motion), margin).into(),
            ),
            None => kernel::first_hit(level, &blocks, &Query { capsule: place(body, start), margin, motion }),
        }?;
        hit.point += Vec3::from(self.frame.offset());
        Some(if hit.on_edge { self.prefer_face(hit, body, from, motion, margin) } else { hit })
    }

    /// Rounding can let a seam arrive just before the face that it lies in.
    fn prefer_face(&mut self, hit: Hit, body: &Body, from: Vec3, motion: Vec3, margin: f32) -> Hit {
        let mut contacts = Contacts::default();
        self.contacts(body, from + motion * hit.fraction, margin + FACE_PREFERENCE, &mut contacts);
        let edge = hit.contact(margin);
        let face = contacts.iter().find(|face| !face.on_edge && face.normal.dot(motion) < 0.0 && face.hides(&edge));
        face.map_or(hit, |face| face.hit(hit.fraction))
    }

    /// Lists every piece's contact in the findings, with its point in the pieces' frame.
    #[inline(always)]
    fn find(&mut self, body: &Body, &Question { feet, size }: &Question) {
        let (level, margin) = (self.simd, size.z);
        let (blocks, found, _) = self.findings().for_query();
        found.clear();
        match &body.polytope {
            _ if blocks.is_empty() => {}
            Some(polytope) => polytope::find_contacts(
                &blocks,
                polytope,
                feet.into(),
                margin,
                body.region(feet, feet, margin).into(),
                found,
            ),
            None => kernel::find_contacts(
                level,
                &blocks,
                &Query { capsule: place(body, feet), margin, motion: Vec3::ZERO },
                found,
            ),
        }
    }

    /// Whether the middle of a body with its feet at `at` is inside a filled solid.
    #[inline(never)]
    fn buries(&mut self, body: &Body, at: Vec3) -> bool {
        self.refill(body.region(point(at), point(at), Self::HEADROOM), at + body.centre())
    }

    /// A body at `at` as the pieces see it. Makes sure that they are all there, as far as `other_end`.
    #[inline(always)]
    fn question(&mut self, body: &Body, at: Point, other_end: Point, margin: f32) -> Question {
        let needed = body.region(at, other_end, margin);
        if !self.covered.contains(needed) {
            self.gather_more(needed.min, needed.max);
        }
        Question { feet: self.frame.to_pieces(at), size: Point::new(body.radius, body.height(), margin) }
    }

    #[cold]
    fn gather_more(&mut self, min: Point, max: Point) {
        let needed = Region { min, max };
        self.refill(needed.grown(Point::splat(Self::HEADROOM)), Bounds::from(needed).centre());
    }

    /// Returns whether `centre` is inside a filled solid.
    #[inline(always)]
    fn refill(&mut self, reach: Region, centre: Vec3) -> bool {
        self.ask(reach, centre, Part::Blocking);
        if !self.findings().movers.is_empty() {
            self.see(self.seen);
        }
        let (seen, Findings { enclosing, movers, .. }) = (self.seen, self.findings());
        enclosing.iter().any(|(solid, _)| seen.includes(*solid, movers))
    }

    #[inline(always)]
    fn ask(&mut self, reach: Region, centre: Vec3, asked_for: Part) {
        self.covered = reach;
        let Self { geometry, layers, frame: Frame { position, origin, .. }, .. } = *self;
        let (reach, centre) = match &self.stance {
            Some(stance) => {
                (Bounds::from(reach).moved(stance.feet).turned(stance.rotation).into(), stance.to_world(centre))
            }
            None => (reach, centre),
        };
        let findings = self.findings.get_or_insert_with(borrow_spare);
        findings.batch.clear();
        findings.enclosing.clear();
        findings.uses_kept = false;
        let (bounds, centre) = (reach.grown(Point::splat(GATHER_ROUNDING)).moved(position), position + point(centre));
        let (keeper, next) = (self.frame.is_lasting().then_some(position), Source::default());
        let gather = &mut Gather { findings, origin, bounds, layers, centre, asked_for, keeper, next };
        match asked_for {
            Part::Blocking => geometry.gather(gather),
            Part::Triggers => geometry.gather_triggers(gather),
        }
        if !findings.batch.is_empty() {
            if let Some(stance) = self.stance {
                findings.batch.enter(stance);
            }
            kernel::lay_out(self.simd, &mut findings.batch);
        }
    }

    #[inline(always)]
    fn findings(&mut self) -> &mut Findings {
        self.findings.get_or_insert_with(borrow_spare)
    }
}

#[inline(always)]
fn place(body: &Body, feet: Point) -> Capsule {
    Capsule { base: (feet + Point::new(0.0, body.radius, 0.0)).into(), length: body.length(), radius: body.radius }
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
            .field("position", &self.frame.position)
            .field("covered", &self.covered)
            .finish_non_exhaustive()
    }
}
