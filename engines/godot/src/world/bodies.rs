//! What a body of either dimension is made of, and how an edit to it shows.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::prelude::*;
use surefoot::collide::{Layers, Tag};

use super::{Dimension, marks};
use crate::placement::Placement;
use crate::report::{Outcome, Refusal};

/// One solid of a body, where the body now is.
pub(crate) struct Part<D: Dimension> {
    pub(super) solid: D::Solid,
    /// Relative to the body.
    pub(super) local: Placement,
}

/// Collects the parts of a body. One that is refused leaves the others solid.
pub(crate) struct Survey<D: Dimension> {
    pub(super) body: Gd<Node>,
    pub(super) placement: Placement,
    pub(super) path: Option<D::Path>,
    /// A path turns each solid about its own origin, which must then be the body's.
    pub(super) turns: bool,
    pub(super) parts: Vec<Part<D>>,
    pub(super) refusals: Vec<Refusal>,
}

impl<D: Dimension> Survey<D> {
    pub(super) fn of(body: &Gd<Node>, placement: Placement) -> Self {
        let (path, turns) = D::path_of(body).unzip();
        let turns = turns.unwrap_or_default();
        let mut survey = Self { body: body.clone(), placement, path, turns, parts: Vec::new(), refusals: Vec::new() };
        D::survey(&mut survey);
        survey
    }

    pub(super) fn add(&mut self, local: Placement, solid: Outcome<D::Solid>) {
        match solid {
            Ok(solid) => self.parts.push(Part { solid: D::on_path(solid, self.path.clone()), local }),
            Err(refusal) => self.refusals.push(refusal.at(&self.body)),
        }
    }

    /// Only a scene checks a path.
    pub(super) fn problems(mut self) -> Vec<Refusal> {
        let on_path = self.parts.pop().filter(|_| self.path.is_some());
        let refusal = on_path.and_then(|part| D::scene(vec![part.solid], 60).err());
        self.refusals.extend(refusal.map(|refusal| refusal.at(&self.body)));
        self.refusals
    }

    /// The first mark of the shape, of its node and of the body.
    pub(super) fn surface(&self, marked: &[Option<Gd<Object>>]) -> Tag {
        let body = self.body.clone().upcast();
        marked.iter().flatten().chain([&body]).find_map(marks::surface).unwrap_or(Tag::NONE)
    }
}

pub(super) const FLAT: &str = "its scale is zero, or its transform is not finite";

pub(super) fn layers(bits: u32) -> Layers {
    Layers::from_bits(bits)
}

/// Whether the game or Godot's physics may move a body in any tick.
pub(super) fn is_moving(body: &Gd<Node>) -> bool {
    let kinds = ["AnimatableBody", "RigidBody", "CharacterBody", "PhysicalBone", "Area"];
    body.is_in_group(marks::MOVING)
        || kinds.iter().any(|kind| ["2D", "3D"].iter().any(|suffix| body.is_class(&format!("{kind}{suffix}"))))
}

/// Hashes what is cheap to read of a body, to notice the usual edits.
pub(super) struct Signature {
    hasher: DefaultHasher,
    of_bodies: [StringName; 3],
    of_shape_nodes: [StringName; 4],
    of_shapes: [StringName; 3],
    shape: StringName,
}

impl Default for Signature {
    fn default() -> Self {
        Self {
            hasher: DefaultHasher::new(),
            of_bodies: ["collision_layer", "use_collision", "collision_enabled"].map(StringName::from),
            of_shape_nodes: ["disabled", "transform", "one_way_collision", "shape"].map(StringName::from),
            of_shapes: ["size", "radius", "height"].map(StringName::from),
            shape: "shape".into(),
        }
    }
}

impl Signature {
    pub(super) fn of(&mut self, body: &Gd<Node>) -> u64 {
        self.hasher = DefaultHasher::new();
        let mut add = |object: &Object, names: &[StringName]| {
            names.iter().for_each(|name| object.get(name).hash_u32().hash(&mut self.hasher));
        };
        add(body, &self.of_bodies);
        for child in body.get_children().iter_shared().filter(|child| !child.get(&self.of_shape_nodes[0]).is_nil()) {
            add(&child, &self.of_shape_nodes);
            if let Ok(shape) = child.get(&self.shape).try_to::<Gd<Object>>() {
                add(&shape, &self.of_shapes);
            }
        }
        self.hasher.finish()
    }
}
