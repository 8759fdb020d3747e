use bevy::prelude::*;
use surefoot::wire::Wire;

use super::Replica;
use crate::Teleported;
use crate::displaced::Displaced;

/// Replicates the position and the rotation of an entity's `Transform`, which clients draw between snapshots. Put it in
/// the kind of whatever is not a character or a solid.
///
/// The server keeps the two alike, whichever of them changes. Left as the default, it starts from the `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Wire, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform, Synced, Ticked)]
#[non_exhaustive]
pub struct NetTransform {
    /// In the frame of the entity's parent.
    #[wire(position, interpolate)]
    pub translation: Vec3,
    /// Likewise.
    #[wire(rotation, interpolate)]
    pub rotation: Quat,
}

impl NetTransform {
    /// At this place, and not turned.
    pub fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY }
    }

    /// In the same place, with this rotation.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }
}

/// As it was when the two were last alike.
#[derive(Component, Default)]
pub(super) struct Synced(NetTransform);

type Either = Or<(Changed<Transform>, Changed<NetTransform>)>;

pub(super) fn sync(mut entities: Query<(&mut NetTransform, &mut Transform, &mut Synced, Has<Replica>), Either>) {
    for (mut net, mut transform, mut synced, is_replica) in &mut entities {
        if is_replica || *net != synced.0 {
            transform.set_if_neq(Transform { translation: net.translation, rotation: net.rotation, ..*transform });
        } else {
            net.set_if_neq(NetTransform { translation: transform.translation, rotation: transform.rotation });
        }
        synced.0 = *net;
    }
}

/// Its `Transform` at the start and at the end of the last tick.
#[derive(Component, Default)]
pub(super) struct Ticked(Option<Transform>, Transform);

pub(super) fn note_start(mut entities: Query<(&mut Ticked, &Transform)>) {
    entities.iter_mut().for_each(|(mut ticked, transform)| ticked.0 = Some(*transform));
}

pub(super) fn note_end(mut entities: Query<(&mut Ticked, &Transform)>) {
    entities.iter_mut().for_each(|(mut ticked, transform)| ticked.1 = *transform);
}

pub(super) fn note_teleport(teleport: On<Teleported>, mut entities: Query<&mut Ticked>) {
    entities.get_mut(teleport.entity).into_iter().for_each(|mut ticked| ticked.0 = None);
}

/// The host sees between ticks, as clients do. What was moved outside them is left alone.
pub(super) fn displace(
    mut entities: Query<(Entity, &Ticked, &mut Transform)>,
    mut displaced: ResMut<Displaced>,
    time: Res<Time<Fixed>>,
) {
    for (entity, &Ticked(start, end), mut transform) in &mut entities {
        let Some(start) = start.filter(|start| *start != end && *transform == end) else { continue };
        let fraction = time.overstep_fraction();
        let (translation, rotation) =
            (start.translation.lerp(end.translation, fraction), start.rotation.slerp(end.rotation, fraction));
        displaced.put(entity, &mut transform, Transform { translation, rotation, ..end });
    }
}
