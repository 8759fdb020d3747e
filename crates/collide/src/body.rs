use std::sync::Arc;

use glam::Vec3;

use crate::error::{check_capsule, in_range};
use crate::polytope::Polytope;
use crate::region::{Point, Region, point};
use crate::shape::Form;
use crate::{Bounds, Rotation, Shape, ShapeError, Solid, math};

/// The shape of a character. Its position is at its feet, unless it is given an offset.
///
/// Its *own frame* has the feet at the origin and +Y up, wherever it is and however it is turned.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// A capsule's radius, or that of a ball inside a box or a hull.
    pub(crate) radius: f32,
    /// The upper corner of the box around it.
    extent: Vec3,
    pub(crate) polytope: Option<Arc<Polytope>>,
    /// `None` for the usual case, which then costs nothing.
    pub(crate) stance: Option<Stance>,
}

/// How a body's own frame lies relative to its position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stance {
    pub(crate) rotation: Rotation,
    /// From the position to the feet, before the rotation.
    pub(crate) feet: Vec3,
}

impl Stance {
    pub(crate) fn to_world(self, point: Vec3) -> Vec3 {
        self.rotation * (point + self.feet)
    }

    pub(crate) fn to_own(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * point - self.feet
    }
}

impl Body {
    /// An upright capsule. The height includes both round ends.
    #[inline]
    pub fn capsule(radius: f32, height: f32) -> Result<Self, ShapeError> {
        check_capsule(radius, height)?;
        Ok(Self { radius, extent: Vec3::new(radius, height, radius), polytope: None, stance: None })
    }

    /// A sphere that rests on its feet.
    #[inline]
    pub fn sphere(radius: f32) -> Result<Self, ShapeError> {
        Self::capsule(radius, 2.0 * radius)
    }

    /// A box of this full size, with its feet in the middle of its base.
    pub fn cuboid(size: impl Into<Vec3>) -> Result<Self, ShapeError> {
        let size = size.into();
        Self::from_solids(&[Solid::new(Shape::cuboid(size)?).at(Vec3::Y * (size.y / 2.0))])
    }

    /// The convex hull of points that are given relative to the position. It may have up to 256 corners.
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self, ShapeError> {
        Self::from_solids(&[Solid::new(Shape::hull(points)?)])
    }

    /// The body of an entity that has these colliders, each placed relative to the entity's position.
    ///
    /// Exactly one must block, and be an upright capsule, a sphere, a box or a hull. Triggers beside it are ignored.
    pub fn from_solids(colliders: &[Solid]) -> Result<Self, ShapeError> {
        let refuse = |reason| Err(ShapeError::NoBody { reason });
        let mut blocking = colliders.iter().filter(|solid| !solid.is_trigger());
        let solid = match (blocking.next(), blocking.next()) {
            (Some(solid), None) => solid,
            (Some(_), Some(_)) => return refuse("it has several shapes that block, and needs exactly one"),
            (None, _) if colliders.is_empty() => return refuse("it has no shape"),
            (None, _) => return refuse("its only shape is a trigger, which blocks nothing"),
        };
        let pose = solid.pose();
        match &solid.shape.0 {
            Form::Mesh(_) => refuse("its shape is a mesh; use a capsule, a sphere, a box or a convex hull"),
            Form::Round { half_length, .. } if *half_length > 0.0 && (pose.rotation * Vec3::Y).y.abs() < 0.9999 => {
                refuse("its capsule is not upright")
            }
            Form::Round { radius, half_length } => {
                let half_height = half_length + radius;
                Self::capsule(*radius, 2.0 * half_height)?.with_offset(pose.position - Vec3::Y * half_height)
            }
            Form::Convex(mesh) => {
                let (polytope, feet, extent) = Polytope::new(mesh, pose.rotation)?;
                Self { radius: polytope.inner_radius, extent, polytope: Some(Arc::new(polytope)), stance: None }
                    .with_offset(pose.position + feet)
            }
        }
    }

    /// The same body, moved by `offset` from its position.
    pub fn with_offset(self, offset: impl Into<Vec3>) -> Result<Self, ShapeError> {
        let stance = self.stance.unwrap_or_default();
        let feet = stance.feet + offset.into();
        if in_range(feet) {
            Ok(self.with_stance(Stance { feet, ..stance }))
        } else {
            Err(ShapeError::Offset { value: feet })
        }
    }

    /// The same body with this rotation about its position, in place of any that it had.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Self {
        let stance = Stance { rotation, ..self.stance.unwrap_or_default() };
        self.with_stance(stance)
    }

    fn with_stance(self, stance: Stance) -> Self {
        Self { stance: (stance != Stance::default()).then_some(stance), ..self }
    }

    /// The same capsule at another height, as for a crouch. It stays at least as high as it is wide. A box or a hull
    /// stays as it is.
    #[inline]
    #[must_use]
    #[doc(hidden)]
    pub fn with_height(mut self, height: f32) -> Self {
        if self.polytope.is_none() {
            self.extent.y = math::max(2.0 * self.radius, height);
        }
        self
    }

    /// A capsule's or a sphere's radius in metres. For a box or a hull, that of a ball which fits inside.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// From its feet to its top, in metres.
    #[inline]
    pub fn height(&self) -> f32 {
        self.extent.y
    }

    /// The box around it, in its own frame.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: Vec3::new(-self.extent.x, 0.0, -self.extent.z), max: self.extent }
    }

    /// The box around all that comes within `margin` of it, as its feet go from one point to another.
    #[inline(always)]
    pub(crate) fn region(&self, from: Point, to: Point, margin: f32) -> Region {
        let extent = point(self.extent);
        let at_origin = Region { min: extent * Point::new(-1.0, 0.0, -1.0), max: extent };
        at_origin.grown(Point::splat(math::max(margin, 0.0))).swept(from, to)
    }

    /// A point of it that lies furthest along a unit direction, both in its own frame.
    #[inline]
    pub fn furthest(&self, direction: Vec3) -> Vec3 {
        match &self.polytope {
            Some(polytope) => polytope.furthest(direction.as_dvec3()).as_vec3(),
            None => (direction + Vec3::Y) * self.radius + Vec3::Y * if direction.y > 0.0 { self.length() } else { 0.0 },
        }
    }

    /// A hash of its shape, its offset and its rotation.
    pub fn fingerprint(&self) -> u64 {
        let corners = self.polytope.iter().flat_map(|polytope| polytope.triangles.as_flattened()).copied();
        let points = [Vec3::ZERO, Vec3::X, self.extent].into_iter().chain(corners).map(|point| self.to_world(point));
        let bytes: Vec<u8> = points.flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes).collect();
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    /// From its position to a point of its own frame, in the world's directions.
    #[inline]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.stance.map_or(point, |stance| stance.to_world(point))
    }

    /// A point deep inside it, in its own frame.
    #[inline]
    #[doc(hidden)]
    pub fn centre(&self) -> Vec3 {
        self.polytope.as_ref().map_or(Vec3::Y * (self.extent.y / 2.0), |polytope| polytope.centre.as_vec3())
    }

    /// From the centre of a capsule's lower end to the centre of the upper.
    #[inline]
    pub(crate) fn length(&self) -> f32 {
        self.extent.y - 2.0 * self.radius
    }
}
