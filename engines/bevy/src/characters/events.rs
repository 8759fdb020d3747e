//! What happens to characters. A client hears only of its own, as it predicts them, and not again in a replay.

use bevy::prelude::*;
use surefoot::collide::Tag;
use surefoot::motion::ImpactKind;

use super::{CharacterState, MovementState};

/// All that happened to a character in a tick. A tick in which nothing did has no message.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct CharacterStepped<S: MovementState = CharacterState> {
    /// The character.
    pub entity: Entity,
    /// The library's `Events`, `Events2d` or `arena::Events`.
    pub events: S::Events,
}

macro_rules! events {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// The character.
            pub entity: Entity,
            $($(#[$field_doc])* pub $field: $type,)*
        }
    )*};
}

events! {
    /// A character jumped.
    Jumped {}
    /// A character landed.
    Landed {
        /// How fast it was falling, in m/s, or in 2D in units a second.
        speed: f32,
    }
    /// A character ran into something, fell on it or was pushed by it. This repeats in every tick that the push lasts.
    Bumped {
        /// The collider, its mesh, or the other character.
        other: Option<Entity>,
        /// Where they touched, in Bevy's axes.
        point: Vec3,
        /// The unit direction from the other to the character.
        normal: Vec3,
        /// How fast they were closing, in m/s. In 2D it is 0.
        speed: f32,
        /// In 2D, whether that was ground, a wall or a ceiling. In 3D there is none.
        kind: Option<ImpactKind>,
        /// In 2D, how many units the character had gone in this tick. In 3D it is 0.
        distance: f32,
    }
    /// A 3D character entered a trigger volume.
    TriggerEntered {
        /// The volume's entity.
        trigger: Option<Entity>,
        /// Its tag.
        tag: Tag,
    }
    /// A 3D character left a trigger volume, or the volume was removed.
    TriggerExited {
        /// The volume's entity, unless that is gone.
        trigger: Option<Entity>,
        /// Its tag.
        tag: Tag,
    }
    /// A moving solid left a character no room.
    Crushed {
        /// The solid's entity.
        by: Option<Entity>,
    }
}

pub(crate) fn report<S: MovementState>(entity: Entity, events: S::Events, world: &mut World) {
    S::announce(&events, entity, world);
    world.write_message(CharacterStepped::<S> { entity, events });
}
