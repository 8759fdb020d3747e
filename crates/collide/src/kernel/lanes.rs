use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec3;

use super::Capsule;
use crate::Bounds;
use crate::tolerance::CLEARANCE;

pub(crate) const LANES: usize = 8;

pub(super) type Floats<S> = f32x8<S>;
pub(super) type Mask<S> = mask32x8<S>;

/// Eight vectors in memory, an axis at a time.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Lanes(pub(crate) [[f32; LANES]; 3]);

impl Lanes {
    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, vector: Vec3) {
        self.0[0][lane] = vector.x;
        self.0[1][lane] = vector.y;
        self.0[2][lane] = vector.z;
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [x, y, z] = &self.0;
        Vectors {
            x: f32x8::load_array_ref(simd, x),
            y: f32x8::load_array_ref(simd, y),
            z: f32x8::load_array_ref(simd, z),
        }
    }
}

/// Eight vectors in registers.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub(crate) x: Floats<S>,
    pub(crate) y: Floats<S>,
    pub(crate) z: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, vector: Vec3) -> Self {
        Self { x: f32x8::splat(simd, vector.x), y: f32x8::splat(simd, vector.y), z: f32x8::splat(simd, vector.z) }
    }

    #[inline(always)]
    pub(super) fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y), z: mask.select(yes.z, no.z) }
    }

    #[inline(always)]
    pub(super) fn store(self) -> Lanes {
        Lanes([self.x.to_array(), self.y.to_array(), self.z.to_array()])
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The dot product as seen from above.
    #[inline(always)]
    pub(super) fn flat_dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.z * other.z
    }

    /// The cross product as seen from above.
    #[inline(always)]
    pub(super) fn flat_cross(self, other: Self) -> Floats<S> {
        self.z * other.x - self.x * other.z
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.flat_cross(other),
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub(super) fn lowered(self, by: Floats<S>) -> Self {
        Self { y: self.y - by, ..self }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Floats<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// The processors' own minimum instructions disagree about zeros and NaNs. That of x86 is exactly a compare and a
/// select, so the others spell that out.
#[inline(always)]
fn has_x86_minimum(simd: impl Simd) -> bool {
    cfg!(any(target_arch = "x86", target_arch = "x86_64")) && !simd.level().is_fallback()
}

#[inline(always)]
pub(super) fn least<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    if has_x86_minimum(a.simd) { a.min(b) } else { a.simd_lt(b).select(a, b) }
}

#[inline(always)]
pub(super) fn greatest<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    if has_x86_minimum(a.simd) { a.max(b) } else { a.simd_gt(b).select(a, b) }
}

/// Clamped between 0 and `limit`. A NaN becomes 0.
#[inline(always)]
pub(super) fn within<S: Simd>(value: Floats<S>, limit: f32) -> Floats<S> {
    least(greatest(value, f32x8::splat(value.simd, 0.0)), f32x8::splat(value.simd, limit))
}

/// A box in every lane.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<S: Simd> {
    pub(super) min: Vectors<S>,
    pub(super) max: Vectors<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, bounds: Bounds) -> Self {
        Self { min: Vectors::splat(simd, bounds.min), max: Vectors::splat(simd, bounds.max) }
    }

    /// Around a capsule.
    #[inline(always)]
    pub(super) fn around(simd: S, capsule: &Capsule) -> Self {
        let (base, radius) = (Vectors::splat(simd, capsule.base), f32x8::splat(simd, capsule.radius + CLEARANCE));
        let corner = Vectors { x: radius, y: radius, z: radius };
        Self { min: base - corner, max: base + Vectors { y: radius + capsule.length, ..corner } }
    }

    /// The space that they pass through.
    #[inline(always)]
    pub(super) fn swept(self, motion: Vectors<S>) -> Self {
        let (Self { min, max }, zero) = (self, f32x8::splat(motion.x.simd, 0.0));
        let back = Vectors { x: least(motion.x, zero), y: least(motion.y, zero), z: least(motion.z, zero) };
        Self { min: min + back, max: max + (motion - back) }
    }

    /// The lanes in which they meet these boxes. A box of NaNs meets nothing.
    #[inline(always)]
    pub(crate) fn meet(&self, min: &Lanes, max: &Lanes) -> mask32x8<S> {
        let (min, max) = (min.load(self.min.x.simd), max.load(self.min.x.simd));
        (min.x.simd_le(self.max.x) & max.x.simd_ge(self.min.x))
            & (min.y.simd_le(self.max.y) & max.y.simd_ge(self.min.y))
            & (min.z.simd_le(self.max.z) & max.z.simd_ge(self.min.z))
    }
}

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
