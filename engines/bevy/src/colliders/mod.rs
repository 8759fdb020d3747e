//! From entities to solids.

mod collider;
mod collider_2d;
mod dimension;
mod drawing;
mod fades;
mod ledger;
#[cfg(feature = "mesh")]
mod meshes;
mod placement;
mod rebuilding;
mod survey;
mod watch;
mod world;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

pub use self::collider::Collider;
pub use self::collider_2d::Collider2d;
pub use self::dimension::flip_y;
pub(crate) use self::dimension::{Alike, Dimension, turn_of};
pub(crate) use self::drawing::anchor;
pub(crate) use self::ledger::Stage;
pub(crate) use self::survey::build_at_home;
pub use self::world::{CollisionWorld, CollisionWorld2d};
use crate::schedule::{InTurn, Phase, SchedulePlugin, SurefootSystems, add_once};

/// Keeps the [`CollisionWorld`] and the [`CollisionWorld2d`] as the entities with colliders are.
#[derive(Debug, Default)]
pub struct ColliderPlugin;

impl Plugin for ColliderPlugin {
    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        add_once(app, SchedulePlugin).add_observer(note_first_transform);
        #[cfg(feature = "mesh")]
        meshes::watch(app);
        add_dimension::<CollisionWorld>(app);
        add_dimension::<CollisionWorld2d>(app);
    }

    /// Other plugins add it, and may come before the group.
    fn is_unique(&self) -> bool {
        false
    }
}

fn add_dimension<D: Dimension>(app: &mut App) {
    app.init_resource::<D>()
        .add_observer(watch::note_removal::<D, (D::Collider, ChildOf, MovingPlatform)>)
        .add_observer(watch::note_disabling::<D, Add>)
        .add_observer(watch::note_disabling::<D, Remove>)
        .add_observer(watch::note_teleport::<D>)
        .in_turn(FixedUpdate, Phase::Solids, (watch::note_changes::<D>, survey::follow_entities::<D>))
        .in_turn(PostUpdate, SurefootSystems::Displace, drawing::displace::<D>);
}

/// Makes the colliders on this entity and below it carry and push characters when its `Transform` changes, and draws it
/// between ticks. Without this, a collider that is moved jumps there.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Transform, Home)]
#[component(on_add = note_home)]
pub struct MovingPlatform;

/// Where a platform was spawned. A server and a client that start at different times agree on nothing later.
#[derive(Component, Default)]
struct Home(Transform);

fn note_home(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let transform = world.get(entity).copied().unwrap_or_default();
    world.get_mut::<Home>(entity).into_iter().for_each(|mut home| home.0 = transform);
}

/// A platform may be spawned first and placed next.
fn note_first_transform(
    insertion: On<Insert, Transform>,
    mut platforms: Query<(&mut Home, &Transform), Without<watch::BearsSolid>>,
) {
    if let Ok((mut home, transform)) = platforms.get_mut(insertion.entity) {
        home.0 = *transform;
    }
}

/// Says that an entity jumped to where it is. A [`MovingPlatform`] then leaves its riders behind, and clients draw no
/// glide. A character triggers it by itself, when anything but a step has moved it. Clients do not get it.
#[derive(EntityEvent, Clone, Copy, Debug, Reflect)]
#[reflect(Clone, Debug)]
#[non_exhaustive]
pub struct Teleported {
    /// The one that jumped.
    pub entity: Entity,
}

impl Teleported {
    /// The event to trigger for this entity.
    pub fn new(entity: Entity) -> Self {
        Self { entity }
    }
}
