use bevy::prelude::*;
use surefoot::collide::{Moment, SceneAt, SceneAt2d, SolidId};
use surefoot::net::Tick;

use super::ledger::Ledger;

/// The solids of all [`Collider`](crate::Collider)s, for rays, sweeps and overlaps. On a client they are the server's.
#[derive(Resource, Default)]
pub struct CollisionWorld(pub(super) Ledger<Self>);

/// The solids of all [`Collider2d`](crate::Collider2d)s. Its queries have +Y down: see [`flip_y`](crate::flip_y).
#[derive(Resource, Default)]
pub struct CollisionWorld2d(pub(super) Ledger<Self>);

macro_rules! questions {
    ($resource:ident, $scene_at:ident) => {
        impl $resource {
            /// The solids as of the last tick.
            pub fn now(&self) -> $scene_at<'_> {
                self.at(self.tick())
            }

            /// The solids at a tick of the last four seconds. A predicted step must ask about its own tick.
            pub fn at(&self, Tick(tick): Tick) -> $scene_at<'_> {
                self.0.scene().at(Moment(tick))
            }

            /// The last tick. In a match that is the netcode's, and otherwise it counts from the first collider.
            pub fn tick(&self) -> Tick {
                Tick(self.0.tick)
            }

            /// Whether characters move. They wait while a collider's meshes load.
            pub fn is_ready(&self) -> bool {
                self.0.is_ready()
            }

            /// The entity of a solid or a character that a query found. For a mesh, it is the one with the `Mesh3d`.
            pub fn entity(&self, solid: SolidId) -> Option<Entity> {
                self.0.entities.get(&solid).copied()
            }

            /// The solid of an entity, from the tick after it was spawned.
            pub fn solid(&self, entity: Entity) -> Option<SolidId> {
                self.0.solid_of(entity)
            }
        }

        impl std::fmt::Debug for $resource {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut fields = f.debug_struct(stringify!($resource));
                fields.field("tick", &self.0.tick).field("solids", &self.0.entries.len()).finish_non_exhaustive()
            }
        }
    };
}

questions!(CollisionWorld, SceneAt);
questions!(CollisionWorld2d, SceneAt2d);
