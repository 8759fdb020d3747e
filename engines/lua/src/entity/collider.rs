//! The one collider that gives a 3D character its body.

use surefoot::collide::{Body, MAX_COORDINATE, Shape, ShapeError, Solid};

use super::EntityError;
use super::json::{Component, Object, quote};

const KINDS: &str = "a CapsuleCollider3D, SphereCollider3D, BoxCollider3D or ConvexCollider3D";
/// The last only matters to an editor.
const SHARED_FIELDS: [&str; 4] = ["offset", "is_trigger", "layer", "debug_visible"];

/// The body, and the name of its layer.
pub(super) fn read(components: &Object) -> Result<(Body, String), EntityError> {
    let mut colliders = Vec::new();
    for (name, value) in components.iter().filter(|(name, _)| name.ends_with("Collider3D")) {
        let collider = Component::read(name, value)?;
        // Before they are counted, since a misspelt `is_trigger` would make one too many.
        let solid = solid(&collider)?;
        colliders.push((collider.get("is_trigger", false)?, collider, solid));
    }
    let mut blocking = colliders.iter().filter(|(is_trigger, ..)| !is_trigger);
    match (blocking.next(), blocking.next(), colliders.first()) {
        (Some((_, collider, Some(solid))), None, _) => {
            // The shape is sound, so it is too far out, or else a hull of too many corners.
            let body = Body::from_solids(std::slice::from_ref(solid)).map_err(|error| match error {
                ShapeError::Offset { .. } => collider.refuse("offset", "it puts the shape too far out"),
                _ => collider.refuse("points", error),
            })?;
            Ok((body, collider.get("layer", String::new())?))
        }
        (Some((_, collider, None)), None, _) => {
            Err(collider.error(format_args!("a character's shape must be primitive or convex: use {KINDS}")))
        }
        (Some((_, first, _)), Some((_, second, _)), _) => Err(second.error(format_args!(
            "is_trigger is false, as for {}; a character has exactly one collider that is not a trigger",
            quote(first.name)
        ))),
        (None, _, Some((_, trigger, _))) => {
            Err(trigger.refuse("is_trigger", "a character needs one collider that is not a trigger"))
        }
        (None, _, None) => Err(EntityError::new(super::CONTROLLER, format_args!("it has no collider: add {KINDS}"))),
    }
}

/// `None` for a kind of collider that no character can have. Its fields are then the host's affair.
fn solid(collider: &Component) -> Result<Option<Solid>, EntityError> {
    let allow = |own: &[&str]| collider.allow(&[own, &SHARED_FIELDS].concat());
    let (field, shape) = match collider.name {
        "CapsuleCollider3D" => {
            allow(&["radius", "height"])?;
            let shape = Shape::capsule(collider.get("radius", 0.5)?, collider.get("height", 2.0)?);
            (if matches!(shape, Err(ShapeError::Size { field: "radius", .. })) { "radius" } else { "height" }, shape)
        }
        "SphereCollider3D" => {
            allow(&["radius"])?;
            ("radius", Shape::sphere(collider.get("radius", 0.5)?))
        }
        "BoxCollider3D" => {
            allow(&["size"])?;
            ("size", Shape::cuboid(collider.get("size", [1.0; 3])?))
        }
        "ConvexCollider3D" => {
            allow(&["points"])?;
            ("points", Shape::hull(collider.get("points", Vec::new())?))
        }
        _ => return Ok(None),
    };
    let shape = shape.map_err(|error| match error {
        ShapeError::Size { .. } => {
            collider.refuse(field, format_args!("it must be above 0 and at most {MAX_COORDINATE}"))
        }
        _ => collider.refuse(field, error),
    })?;
    Ok(Some(Solid::new(shape).at(collider.get("offset", [0.0; 3])?)))
}
