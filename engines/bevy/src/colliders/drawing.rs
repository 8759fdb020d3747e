//! Draws moving solids between their ticks.

use bevy::math::Affine3A;
use bevy::prelude::*;
use surefoot::collide::SolidId;

use super::survey::{families, lineage};
use super::{Dimension, Stage};
use crate::displaced::Displaced;

pub(super) fn displace<D: Dimension>(world: &mut World) {
    let (ledger, time) = (world.resource::<D>().ledger(), world.resource());
    let mut entities: Vec<_> = ledger.moving.iter().copied().collect();
    // A server can move any of them.
    if let Stage::Followed(..) = ledger.stage {
        entities.extend(ledger.displaced());
    }
    let places = entities.iter().filter_map(|entity| {
        let entry = ledger.entries.get(entity)?;
        let (mover, relative) = entry.mover;
        let place = ledger.drawn(entry.id, time)?.compute_affine() * relative;
        place.is_finite().then(|| (lineage(world, mover).count(), mover, entry.id, place))
    });
    let mut places: Vec<_> = places.collect();
    // Parents come first, since a child's transform is measured from theirs.
    places.sort_by_key(|&(depth, mover, solid, _)| (depth, mover, solid));
    places.dedup_by_key(|(_, mover, ..)| *mover);

    world.resource_scope(|world, mut displaced: Mut<Displaced>| {
        for (_, mover, _, place) in places {
            let parent = affine(lineage(world, mover).skip(1).filter_map(|entity| world.get(entity)));
            let Some(mut transform) = world.get_mut::<Transform>(mover) else { continue };
            displaced.put(mover, &mut transform, Transform::from_matrix((parent.inverse() * place).into()));
        }
    });
}

/// A solid on an entity or below it, and the entity's place relative to that.
pub(crate) fn anchor<D: Dimension>(world: &World, entity: Entity) -> Option<(SolidId, Transform)> {
    let entries = &world.resource::<D>().ledger().entries;
    let entry =
        families(world, [entity]).into_iter().filter_map(|part| entries.get(&part)).min_by_key(|entry| entry.id)?;
    let relative = relative_to::<D>(entry.pose, lineage(world, entity).filter_map(|entity| world.get(entity)));
    Some((entry.id, Transform::from_matrix(relative.into())))
}

pub(super) fn relative_to<'a, D: Dimension>(pose: D::Pose, lineage: impl Iterator<Item = &'a Transform>) -> Affine3A {
    D::to_transform(pose).compute_affine().inverse() * affine(lineage)
}

/// Sprites often have no depth, and a transform with none cannot be undone.
fn affine<'a>(lineage: impl Iterator<Item = &'a Transform>) -> Affine3A {
    let deep = |transform: &Transform| {
        transform.with_scale(Vec3::select(transform.scale.cmpeq(Vec3::ZERO), Vec3::ONE, transform.scale))
    };
    lineage.fold(Affine3A::IDENTITY, |below, transform| deep(transform).compute_affine() * below)
}
