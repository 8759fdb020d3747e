use std::cell::Cell;
use std::fmt;

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use crate::contact::Found;
use crate::kernel::{self, Batch, Capsule, Source};
use crate::tolerance::{FACE_PREFERENCE, GATHER_ROUNDING};
use crate::{Body, Bounds, Contacts, Gather, Geometry, Hit, Layers, math};

thread_local! {
    /// Lent to one [`Nearby`] at a time, so that a tick allocates nothing and callers carry no scratch space.
    static SPARE: Cell<Option<Box<Batch>>> = const { Cell::new(None) };
}

/// The pieces of a [`Geometry`] around one character, from which all of a tick's queries are answered.
///
/// Positions, in and out, are relative to the origin that it was gathered at: that keeps them precise anywhere in the
/// world. A query that leaves the gathered box gathers again, so the first box only decides speed, never a result.
pub struct Nearby<'a> {
    geometry: &'a dyn Geometry,
    layers: Layers,
    origin: Vec3,
    covered: Bounds,
    pub(crate) buried: bool,
    /// Only `None` while it is being handed back.
    batch: Option<Box<Batch>>,
    simd: Level,
}

impl<'a> Nearby<'a> {
    /// How much more than it needs a second gather takes, in metres, to spare a third.
    const HEADROOM: f32 = 0.25;

    /// Gathers what lies within `reach` of a body whose feet are at `origin`. The box is relative to the origin.
    #[inline(always)]
    pub fn gather(geometry: &'a dyn Geometry, layers: Layers, body: &Body, origin: Vec3, reach: Bounds) -> Self {
        let batch = SPARE.try_with(Cell::take).ok().flatten();
        let mut nearby = Self { geometry, layers, origin, covered: reach, buried: false, batch, simd: Level::new() };
        nearby.buried = nearby.refill(reach, body.bounds().centre());
        nearby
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
        let capsule = Capsule { radius: body.radius + margin, ..place(body, from) };
        let (level, batch) = (self.simd, self.batch());
        if batch.is_empty() {
            return None;
        }
        let hit = dispatch!(level, simd => kernel::first_hit(simd, batch, &capsule, motion))?;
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

    #[inline(always)]
    fn find(&mut self, body: &Body, at: Vec3, margin: f32) -> &mut Vec<Found> {
        self.cover(body.bounds().moved(at).grown(math::max(margin, 0.0)));
        let (level, batch) = (self.simd, self.batch());
        batch.found.clear();
        if !batch.is_empty() {
            dispatch!(level, simd => kernel::find_contacts(simd, batch, &place(body, at), margin));
        }
        &mut batch.found
    }

    /// Whether the middle of a body with its feet at `at` is inside a filled solid.
    pub(crate) fn buries(&mut self, body: &Body, at: Vec3) -> bool {
        let bounds = body.bounds().moved(at);
        self.refill(bounds.grown(Self::HEADROOM), bounds.centre())
    }

    #[inline(always)]
    fn cover(&mut self, needed: Bounds) {
        if !self.covered.contains(needed) {
            self.refill(needed.grown(Self::HEADROOM), needed.centre());
        }
    }

    /// Returns whether `centre` is inside a filled solid.
    fn refill(&mut self, reach: Bounds, centre: Vec3) -> bool {
        self.covered = reach;
        let Self { geometry, layers, origin, .. } = *self;
        let batch = self.batch();
        batch.clear();
        let bounds = reach.grown(GATHER_ROUNDING).moved(origin);
        let mut gather =
            Gather { batch, origin, bounds, layers, centre: origin + centre, buried: false, next: Source::default() };
        geometry.gather(&mut gather);
        gather.buried
    }

    #[inline]
    fn batch(&mut self) -> &mut Batch {
        self.batch.get_or_insert_with(|| Box::new(Batch::new()))
    }
}

#[inline]
fn place(body: &Body, feet: Vec3) -> Capsule {
    Capsule { base: feet.with_y(feet.y + body.radius), length: body.length, radius: body.radius }
}

impl Drop for Nearby<'_> {
    #[inline]
    fn drop(&mut self) {
        // A thread that is shutting down has nowhere to keep it.
        let _ = SPARE.try_with(|spare| spare.set(self.batch.take()));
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
