//! Between Godot's vectors and transforms and the library's.

use godot::prelude::*;
use surefoot::collide::{Pose, Pose2d, Rotation, Tag, math};
use surefoot::glam::{Mat3, Vec2, Vec3};

use crate::names::name_of;

/// A stretch that is this near to none, or to a plain scale, is only rounding.
const ROUNDING: f32 = 1e-5;

/// The same value in the other's type.
pub(crate) trait Across {
    type Other;

    fn across(self) -> Self::Other;
}

macro_rules! across {
    ($($from:ty => $to:ty, |$value:ident| $convert:expr;)*) => {$(
        impl Across for $from {
            type Other = $to;

            fn across(self) -> $to {
                let $value = self;
                $convert
            }
        }
    )*};
}

across! {
    Vector2 => Vec2, |v| Vec2::new(v.x, v.y);
    Vec2 => Vector2, |v| Vector2::new(v.x, v.y);
    Vector3 => Vec3, |v| Vec3::new(v.x, v.y, v.z);
    Vec3 => Vector3, |v| Vector3::new(v.x, v.y, v.z);
    Basis => Mat3, |b| Mat3::from_cols(b.col_a().across(), b.col_b().across(), b.col_c().across());
    Mat3 => Basis, |m| Basis::from_cols(m.x_axis.across(), m.y_axis.across(), m.z_axis.across());
    Transform3D => Placement, |t| Placement { axes: t.basis.across(), origin: t.origin.across() };
    Placement => Transform3D, |p| Transform3D::new(p.axes.across(), p.origin.across());
}

/// A transform of either dimension, whose products have the same bits on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub(crate) axes: Mat3,
    pub(crate) origin: Vec3,
}

impl Placement {
    pub(crate) fn then(self, inner: Self) -> Self {
        Self { axes: self.axes * inner.axes, origin: self.axes * inner.origin + self.origin }
    }

    pub(crate) fn inverse(self) -> Self {
        let axes = self.axes.inverse();
        Self { axes, origin: -(axes * self.origin) }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.axes.is_finite() && self.origin.is_finite()
    }

    /// A turn moves at least two axes. Another scale moves none, and a mirror one.
    pub(crate) fn is_turned_from(self, other: Self) -> bool {
        let directions = |axis| self.axes.col(axis).try_normalize().zip(other.axes.col(axis).try_normalize());
        (0..3).filter_map(directions).filter(|(own, other)| !own.abs_diff_eq(*other, ROUNDING)).count() > 1
    }

    pub(crate) fn is_scaled(self) -> bool {
        self.axes.determinant() < 0.0
            || (0..3).any(|axis| (self.axes.col(axis).length_squared() - 1.0).abs() > ROUNDING)
    }

    pub(crate) fn of_pose(pose: Pose) -> Self {
        Self { axes: matrix(pose.rotation), origin: pose.position }
    }

    pub(crate) fn of_pose_2d(pose: Pose2d) -> Self {
        Self { axes: flat(pose.angle, 0.0, Vec2::ONE), origin: pose.position.extend(0.0) }
    }

    /// A 2D node keeps angles, and Godot's transform of them has the platform's sines.
    pub(crate) fn of_local_2d(node: &Gd<Node2D>) -> Self {
        let axes = flat(node.get_rotation().to_degrees(), node.get_skew().to_degrees(), node.get_scale().across());
        Self { axes, origin: node.get_position().across().extend(0.0) }
    }

    pub(crate) fn of_global_2d(node: &Gd<Node2D>) -> Self {
        let (mut node, mut placement) = (node.clone(), Self::of_local_2d(node));
        while let Some(parent) = node.get_parent().filter(|_| !node.is_set_as_top_level()) {
            let Ok(parent) = parent.try_cast() else { break };
            (placement, node) = (Self::of_local_2d(&parent).then(placement), parent);
        }
        placement
    }

    pub(crate) fn to_2d(self) -> Transform2D {
        let [a, b, origin] = [self.axes.x_axis, self.axes.y_axis, self.origin].map(|axis| axis.truncate().across());
        Transform2D::from_cols(a, b, origin)
    }

    /// The rigid part, and the scale and shear that come before it. There is none if it squashes things flat.
    pub(crate) fn split(self) -> Option<(Pose, Mat3)> {
        let y = self.axes.y_axis.try_normalize()?;
        let z = self.axes.x_axis.cross(y).try_normalize()?;
        let upright = Mat3::from_cols(y.cross(z), y, z);
        let rotation =
            if upright == Mat3::IDENTITY { Rotation::IDENTITY } else { Rotation::from_quaternion(quaternion(upright)) };
        Some((Pose::at(self.origin).turned(rotation), self.stretch_after(upright)?))
    }

    /// However it is mirrored, its own +Y stays +Y, which a one-way solid depends on.
    pub(crate) fn split_2d(self) -> Option<(Pose2d, Mat3)> {
        let down = self.axes.y_axis.truncate().try_normalize()?;
        let pose = Pose2d::at(self.origin.truncate()).turned(math::atan2(0.0 - down.x, down.y));
        Some((pose, self.stretch_after(Self::of_pose_2d(pose).axes)?))
    }

    fn stretch_after(self, rotation: Mat3) -> Option<Mat3> {
        let stretch = rotation.transpose() * self.axes;
        let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        let plain = [Mat3::IDENTITY, Mat3::from_diagonal(scale)];
        let plain = plain.into_iter().find(|plain| stretch.abs_diff_eq(*plain, ROUNDING * scale.length()));
        (self.is_finite() && stretch.determinant() != 0.0).then(|| plain.unwrap_or(stretch))
    }
}

/// What a query found, as Godot's own report it.
pub(crate) fn hit<V: Across<Other: ToGodot>>(point: V, normal: V, surface: Tag) -> VarDictionary {
    let [position, normal] = [point, normal].map(|vector| vector.across().to_variant());
    vdict! { "position" => &position, "normal" => &normal, "surface" => &name_of(surface) }
}

/// A query's hit, which also says how far along it is.
pub(crate) fn found<V: Across<Other: ToGodot>>(point: V, normal: V, surface: Tag, fraction: f32) -> VarDictionary {
    let mut entry = hit(point, normal, surface);
    entry.set("fraction", fraction);
    entry
}

pub(crate) fn matrix(rotation: Rotation) -> Mat3 {
    Mat3::from_cols(rotation * Vec3::X, rotation * Vec3::Y, rotation * Vec3::Z)
}

fn flat(angle: f32, skew: f32, scale: Vec2) -> Mat3 {
    let [(sin, cos), (skewed_sin, skewed_cos)] = [angle, angle + skew].map(math::sin_cos);
    Mat3::from_cols(Vec3::new(cos, sin, 0.0) * scale.x, Vec3::new(0.0 - skewed_sin, skewed_cos, 0.0) * scale.y, Vec3::Z)
}

/// glam picks the largest part with plain arithmetic, in doubles alike on every target.
fn quaternion(rotation: Mat3) -> [f32; 4] {
    surefoot::glam::DQuat::from_mat3(&rotation.as_dmat3()).to_array().map(|part| part as f32)
}
