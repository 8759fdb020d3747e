//! Transforms that are the game's, and are only borrowed while `GlobalTransform`s are worked out.

use bevy::prelude::*;

/// Each entity with its own transform and the one that stands in for it.
#[derive(Resource, Default)]
pub(crate) struct Displaced(Vec<(Entity, Transform, Transform)>);

impl Displaced {
    pub(crate) fn put(&mut self, entity: Entity, transform: &mut Transform, drawn: Transform) {
        self.0.push((entity, std::mem::replace(transform, drawn), drawn));
    }
}

pub(crate) fn restore(mut displaced: ResMut<Displaced>, mut transforms: Query<&mut Transform>) {
    for (entity, own, drawn) in displaced.0.drain(..).rev() {
        // What a system has written meanwhile stays.
        if let Some(mut transform) = transforms.get_mut(entity).ok().filter(|transform| **transform == drawn) {
            *transform = own;
        }
    }
}
