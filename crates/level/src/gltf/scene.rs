//! Walks the node hierarchy to find where each mesh and spawn point stands.
//!
//! glam's `f64` types are plain scalar arithmetic, so they give the same bits on every machine.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use surefoot_collide::Tag;

use super::accessors::Accessors;
use super::document::{Attributes, Document, Node, entry};
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::memory::Forecast;
use crate::names;

const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
/// Its transform, and the lists that it is made from.
const INSTANCE_BYTES: u64 = 288;

/// A node that is a spawn point or has a solid mesh.
pub(super) struct Placement {
    pub(super) node: usize,
    pub(super) is_spawn: bool,
    pub(super) mesh: Option<usize>,
    pub(super) surface: Option<Tag>,
    /// From the node to the level, once for each instance.
    pub(super) transforms: Vec<DAffine3>,
}

/// What a node hands down to its children.
#[derive(Clone, Copy, Default)]
struct Inherited {
    transform: DAffine3,
    surface: Option<Tag>,
    is_marker: bool,
}

pub(super) fn placements(document: &Document, accessors: &mut Accessors) -> Result<Vec<Placement>, Fault> {
    let mut placements = Vec::new();
    let mut instances = limits::OBJECTS.budget();
    let mut reached = vec![false; document.nodes.len()];
    let (roots, mut memory) = (roots(document)?, Forecast::default());
    let links = roots.len() + document.nodes.iter().map(|node| node.children.len()).sum::<usize>();
    memory.add(2 * size_of::<(usize, Inherited)>() as u64 * links as u64)?;
    // A stack and not recursion, so that no depth overflows.
    let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, Inherited::default())).collect();
    while let Some((index, parent)) = pending.pop() {
        let node = entry(&document.nodes, index, "node")?;
        let in_node = |fault: Fault| fault.at(document.place_of_node(index));
        if std::mem::replace(&mut reached[index], true) {
            return Err(in_node(not_a_tree()));
        }
        let is_spawn = names::marks_spawn(&node.name);
        let own = Inherited {
            transform: parent.transform * local_transform(node).map_err(in_node)?,
            surface: names::surface(&node.name).or(parent.surface),
            is_marker: is_spawn || parent.is_marker,
        };
        let mesh = node.mesh.filter(|_| !own.is_marker);
        if is_spawn || mesh.is_some() {
            memory.add(INSTANCE_BYTES)?;
            let mut transforms = match &node.extensions.instancing {
                Some(instancing) => {
                    copies(&instancing.attributes, accessors, &mut instances, &mut memory).map_err(in_node)?
                }
                None => vec![DAffine3::IDENTITY],
            };
            transforms.iter_mut().for_each(|copy| *copy = own.transform * *copy);
            // With no copies a mesh would be read, any number of times, without counting towards a limit.
            if !transforms.is_empty() {
                placements.push(Placement { node: index, is_spawn, mesh, surface: own.surface, transforms });
            }
        }
        pending.extend(node.children.iter().rev().map(|&child| (child, own)));
    }
    // Without a scene every node belongs to the level, and only a cycle has no root to be reached from.
    match reached.iter().position(|&reached| !reached) {
        Some(index) if document.scenes.is_empty() => Err(not_a_tree().at(document.place_of_node(index))),
        _ => Ok(placements),
    }
}

fn not_a_tree() -> Fault {
    Malformed.because("it is in a cycle or has two parents, but nodes must form trees")
}

/// The nodes of the default scene, else of the first, else all that have no parent.
fn roots(document: &Document) -> Result<Vec<usize>, Fault> {
    if !document.scenes.is_empty() {
        return Ok(entry(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        entry(&document.nodes, child, "node")?;
        is_root[child] = false;
    }
    Ok((0..is_root.len()).filter(|&index| is_root[index]).collect())
}

fn local_transform(node: &Node) -> Result<DAffine3, Fault> {
    match &node.matrix {
        Some(matrix) => Ok(DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        None => compose(
            node.translation.unwrap_or_default(),
            node.rotation.unwrap_or(NO_ROTATION.map(f64::from)),
            node.scale.unwrap_or([1.0; 3]),
        ),
    }
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Result<DAffine3, Fault> {
    // Files round their quaternions, which would otherwise stretch the mesh a little.
    let unit = glam::DVec4::from(rotation).try_normalize().map(DQuat::from_vec4);
    let unit = unit.ok_or_else(|| Malformed.because(format_args!("{rotation:?} is not a rotation")))?;
    Ok(DAffine3::from_scale_rotation_translation(DVec3::from(scale), unit, DVec3::from(translation)))
}

/// The instances of `EXT_mesh_gpu_instancing`, relative to their node.
fn copies(
    attributes: &Attributes,
    accessors: &mut Accessors,
    budget: &mut Budget,
    memory: &mut Forecast,
) -> Result<Vec<DAffine3>, Fault> {
    let &Attributes { translation, rotation, scale, .. } = attributes;
    let counts = [translation, rotation, scale].into_iter().flatten().map(|index| accessors.count(index));
    let counts = counts.collect::<Result<Vec<_>, _>>()?;
    let count = counts.first().copied().unwrap_or(1);
    if counts.iter().any(|&other| other != count) {
        return Err(Malformed.because(format_args!("its instance attributes differ in length: {counts:?}")));
    }
    budget.spend(count)?;
    memory.add(count * INSTANCE_BYTES)?;
    let count = count as usize;
    let translations = translation.map_or(Ok(vec![[0.0; 3]; count]), |index| accessors.vectors(index))?;
    let rotations = rotation.map_or(Ok(vec![NO_ROTATION; count]), |index| accessors.vectors(index))?;
    let scales = scale.map_or(Ok(vec![[1.0; 3]; count]), |index| accessors.vectors(index))?;
    let instances = translations.into_iter().zip(rotations).zip(scales);
    instances.map(|((at, turn), size)| compose(at.map(f64::from), turn.map(f64::from), size.map(f64::from))).collect()
}
