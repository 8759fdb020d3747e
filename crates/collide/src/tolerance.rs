//! Every tolerance of the collision queries. Lengths are in metres.

/// A contact whose point rises no more than this above a nearer contact's plane is a seam in that plane. It covers the
/// rounding of vertices 8 km from the origin.
pub(crate) const SEAM_HEIGHT: f32 = 1e-3;

/// A face that is touched further than this behind a nearer contact's plane is buried.
pub(crate) const BURIED_DEPTH: f32 = 3e-3;

/// Faces whose normals differ by less than this (as a squared difference; about 0.2°) are parts of one plane.
pub(crate) const SAME_PLANE: f32 = 1e-5;

/// A face wins against an edge that is nearer by less than this, since only the face's normal is free of noise.
pub(crate) const FACE_PREFERENCE: f32 = 5e-4;

/// An edge's normal within this of its face's (as a squared difference; about 0.06°) is taken as the face's.
pub(crate) const SAME_NORMAL: f32 = 1e-6;

/// Motion that enters a plane by less than this share of its length runs along it.
pub(crate) const GRAZING: f32 = 2e-5;

/// Planes whose normals have a cross product shorter than this (squared) form no usable crease.
pub(crate) const PARALLEL: f32 = 1e-8;

/// Below this distance between a body's axis and a triangle, the direction between them is noise.
pub(crate) const NO_DIRECTION: f32 = 1e-6;

/// A triangle narrower than this has no area.
pub(crate) const NO_WIDTH: f64 = 1e-6;

/// Rays pass this close to a triangle (as a share of its size) and still hit it, so none slips through a seam.
pub(crate) const RAY_SEAM: f64 = 1e-9;

/// Added to divisors that may be zero. Small enough to change no other quotient.
pub(crate) const TINY: f32 = 1e-30;

/// Gathers reach this much further than asked, so that rounding far from the origin loses no triangle.
pub(crate) const GATHER_ROUNDING: f32 = 0.01;

/// A face counts as this much wider than it is, so that rounding leaves no gap along a seam. Between triangles of
/// 100 m and more it can, and their edges fill it.
pub(crate) const FACE_OVERHANG: f32 = 1e-5;

/// A triangle is skipped unseen only if a body clears it by this much, which covers the rounding of one a kilometre wide.
pub(crate) const CLEARANCE: f32 = 1e-4;

/// The same for the corners of a triangle.
pub(crate) const CORNER_ROUNDING: f32 = 1e-3;

/// A box or a hull that is nearer than this to a triangle overlaps it.
pub(crate) const APART: f64 = 1e-8;

/// The sweep of a box or a hull ends within this of the touch.
pub(crate) const ARRIVED: f64 = 1e-6;

/// Scales that differ by less than this share are one scale, as an editor rounds it.
pub(crate) const UNEVENNESS: f32 = 1e-3;
