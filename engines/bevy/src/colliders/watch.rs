//! Notes which entities may no longer match their solids.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::{Dimension, MovingPlatform, Teleported};

/// An entity in any of the sets stands for its descendants too.
#[derive(Default)]
pub(super) struct Stale {
    pub(super) is_all: bool,
    pub(super) reshaped: EntityHashSet,
    pub(super) moved: EntityHashSet,
    pub(super) jumped: EntityHashSet,
    /// Whether characters wait for the meshes of a reshaped collider.
    pub(super) is_loading: bool,
}

/// On a solid's entity and those above it, so that nothing else that moves is looked at.
#[derive(Component)]
pub(super) struct BearsSolid;

type Reshaped<C> = Or<(Changed<C>, Changed<ChildOf>, Added<MovingPlatform>)>;

pub(super) fn note_changes<D: Dimension>(
    mut solids: ResMut<D>,
    reshaped: Query<Entity, Reshaped<D::Collider>>,
    moved: Query<Entity, (With<BearsSolid>, Changed<Transform>)>,
) {
    let stale = &mut solids.ledger_mut().stale;
    stale.reshaped.extend(&reshaped);
    stale.moved.extend(&moved);
}

pub(super) fn note_removal<D: Dimension, B: Bundle>(
    removal: On<Remove, B>,
    bearers: Query<(), (With<BearsSolid>, Allow<Disabled>)>,
    solids: Option<ResMut<D>>,
) {
    if let Some(mut solids) = solids.filter(|_| bearers.contains(removal.entity)) {
        solids.ledger_mut().stale.reshaped.insert(removal.entity);
    }
}

pub(super) fn note_disabling<D: Dimension, E: EntityEvent>(change: On<E, Disabled>, mut solids: ResMut<D>) {
    solids.ledger_mut().stale.reshaped.insert(change.event_target());
}

pub(super) fn note_teleport<D: Dimension>(teleport: On<Teleported>, mut solids: ResMut<D>) {
    solids.ledger_mut().stale.jumped.insert(teleport.entity);
}
