use std::ops::Deref;

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::tolerance::{BURIED_DEPTH, FACE_PREFERENCE, SAME_PLANE, SEAM_HEIGHT};
use crate::{SolidId, Tag};

/// Where a sweep or a ray first meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f32,
    /// The point that is touched, on the solid.
    pub point: Vec3,
    /// The unit direction from the solid to what hit it.
    pub normal: Vec3,
    /// Whether the point is on an edge or a corner, where the normal belongs to no face.
    pub on_edge: bool,
    /// The solid that is hit.
    pub solid: SolidId,
    /// What it is made of.
    pub surface: Tag,
}

impl Hit {
    /// The contact that a body has where this hit stops it, `gap` metres from the solid.
    #[inline]
    #[doc(hidden)]
    pub fn contact(&self, gap: f32) -> Contact {
        let Self { point, normal, on_edge, solid, surface, .. } = *self;
        Contact { gap, point, normal, on_edge, solid, surface }
    }
}

/// A place where a body is close to a solid, or inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The distance between them in metres; negative where they overlap.
    pub gap: f32,
    /// The nearest point, on the solid.
    pub point: Vec3,
    /// The unit direction from the solid to the body.
    pub normal: Vec3,
    /// Whether the point is on an edge or a corner, where the normal belongs to no face.
    pub on_edge: bool,
    /// The solid.
    pub solid: SolidId,
    /// What it is made of.
    pub surface: Tag,
}

impl Contact {
    #[doc(hidden)]
    #[inline]
    pub fn hit(&self, fraction: f32) -> Hit {
        let Self { point, normal, on_edge, solid, surface, .. } = *self;
        Hit { fraction, point, normal, on_edge, solid, surface }
    }

    /// Whether `other` lies in or behind this contact's plane, as seams and buried faces do. A body that keeps off this
    /// plane cannot reach it.
    #[inline]
    pub(crate) fn hides(&self, other: &Self) -> bool {
        // The two faces of a shallow crease are both real, though each touches almost in the other's plane.
        let is_crease = !other.on_edge && other.normal.distance_squared(self.normal) > SAME_PLANE;
        (other.point - self.point).dot(self.normal) <= if is_crease { -BURIED_DEPTH } else { SEAM_HEIGHT }
    }
}

/// The distinct contacts of a body, nearest first: at most eight, without seams or buried faces.
#[derive(Clone, Debug, Default)]
pub struct Contacts(ArrayVec<Contact, { Contacts::CAPACITY }>);

impl Contacts {
    pub(crate) const CAPACITY: usize = 8;

    #[inline(always)]
    pub(crate) fn set(&mut self, only: Option<Contact>) {
        self.0.clear();
        if let Some(only) = only {
            self.0.push(only);
        }
    }

    /// Becomes `other`, with its points measured from another origin.
    #[inline(always)]
    pub(crate) fn copy_from(&mut self, other: &Self, offset: Vec3) {
        self.0.clear();
        for contact in other.iter() {
            self.0.push(Contact { point: contact.point + offset, ..*contact });
        }
    }

    /// Keeps those of `found` that no nearer one hides.
    #[inline(always)]
    pub(crate) fn keep_distinct(&mut self, found: &mut [Found]) {
        self.0.clear();
        match found {
            [] => {}
            [only] => self.0.push(only.contact),
            _ => self.add_distinct(found),
        }
    }

    fn add_distinct(&mut self, mut found: &mut [Found]) {
        while !found.is_empty() && !self.0.is_full() {
            let nearest = found.iter().reduce(|a, b| if b.precedes(a) { b } else { a }).unwrap_or(&found[0]).contact;
            self.0.push(nearest);
            let mut kept = 0;
            for index in 0..found.len() {
                if !nearest.hides(&found[index].contact) {
                    found[kept] = found[index];
                    kept += 1;
                }
            }
            found = &mut found[..kept];
        }
    }

    /// The smallest gap in metres, or infinity if there is no contact.
    #[inline]
    pub fn least_gap(&self) -> f32 {
        self.iter().fold(f32::INFINITY, |least, contact| crate::math::min(least, contact.gap))
    }
}

impl Deref for Contacts {
    type Target = [Contact];

    #[inline]
    fn deref(&self) -> &[Contact] {
        &self.0
    }
}

/// One piece's contact, before seams are removed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub(crate) contact: Contact,
    /// Breaks ties, so that no result depends on the order of the batch.
    pub(crate) order: u64,
}

impl Found {
    #[inline]
    fn precedes(&self, other: &Self) -> bool {
        let rank =
            |found: &Self| (found.contact.gap + if found.contact.on_edge { FACE_PREFERENCE } else { 0.0 }, found.order);
        rank(self) < rank(other)
    }
}
