//! Keeps a character's state and its `Transform` in step, whichever of them changed.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use surefoot::motion::Look;

use super::{CharacterCommand, CommandOf, Drawn, Driver, KeepRotation, MovementState};
use crate::net::Replica;
use crate::{SurefootError, Teleported};

#[derive(Component, Clone, Default)]
pub(crate) struct Trail<S: MovementState> {
    pub(super) before: S,
    /// As the last tick or edit left it.
    pub(crate) after: S,
    /// What was last written to the `Transform`. There is none until the character has been placed.
    shown: Option<Transform>,

    /// Those of its last local step.
    pub(crate) events: S::Events,
    /// Where something other than a command has turned it to, which its player's view must follow.
    pub(crate) turned: Option<Look>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Placed<S: MovementState> {
    entity: Entity,
    state: &'static mut S,
    transform: &'static mut Transform,
    trail: &'static mut Trail<S>,
    driver: &'static Driver<S>,
    keeps_rotation: Has<KeepRotation>,
}

type Commanded<'a, S> = (Placed<S>, &'a mut CharacterCommand<CommandOf<S>>);

pub(super) fn take_edits<S: MovementState>(
    mut characters: Query<Commanded<S>, Without<Replica>>,
    mut commands: Commands,
) {
    for (mut placed, mut command) in &mut characters {
        let Some(controller) = &placed.driver.controller else { continue };
        let (transform, mut state, Trail { shown, after, .. }) = (*placed.transform, *placed.state, &*placed.trail);
        let (last, after, is_new) = (shown.unwrap_or_default(), *after, shown.is_none());
        if !is_new && state == after && transform == last {
            continue;
        }
        if !(transform.translation.is_finite() && transform.rotation.is_finite() && state.translation(0.0).is_finite())
        {
            SurefootError::of(placed.entity, "a character was put somewhere that is not finite").report(&mut commands);
            (*placed.transform, *placed.state) = (last, after);
            continue;
        }
        let is_moved = if is_new {
            state.is_unplaced()
        } else {
            (transform.translation - last.translation) * S::AXES != Vec3::ZERO
        };
        if is_moved {
            state.put(transform.translation, controller);
        }
        let has_jumped = is_new || state.translation(0.0) != after.translation(0.0);
        let trail = &mut *placed.trail;
        if transform.rotation != last.rotation && !placed.keeps_rotation {
            if has_jumped {
                state.face(transform.rotation);
            } else {
                [&mut state, &mut trail.before]
                    .into_iter()
                    .for_each(|state| state.turn(last.rotation, transform.rotation));
            }
        }
        if state.look() != after.look() {
            trail.turned = state.look();
            state.aim(&mut command);
        }
        if has_jumped {
            commands.trigger(Teleported::new(placed.entity));
        }
        trail.after = state;
        placed.state.set_if_neq(state);
        placed.show(state);
    }
}

pub(super) fn note_teleport<S: MovementState>(teleport: On<Teleported>, mut trails: Query<&mut Trail<S>>) {
    if let Ok(mut trail) = trails.get_mut(teleport.entity) {
        trail.before = trail.after;
    }
}

/// Systems in the fixed schedules find the `Transform` where the character really is.
pub(super) fn show_ticks<S: MovementState>(mut characters: Query<Placed<S>, Without<Replica>>) {
    for mut placed in characters.iter_mut().filter(PlacedItem::is_driven) {
        placed.show(placed.trail.after);
    }
}

pub(super) fn note_ticks<S: MovementState>(mut characters: Query<Placed<S>, Without<Replica>>) {
    for mut placed in characters.iter_mut().filter(PlacedItem::is_driven) {
        let (state, trail) = (*placed.state, &mut *placed.trail);
        trail.before = std::mem::replace(&mut trail.after, state);
        placed.show(state);
    }
}

pub(super) fn draw<S: MovementState>(
    mut characters: Query<(Placed<S>, &mut Drawn<S>, Has<Replica>)>,
    time: Res<Time<Fixed>>,
) {
    for (mut placed, mut drawn, is_replica) in &mut characters {
        let Trail { before, after, shown, .. } = *placed.trail;
        if is_replica {
            placed.trail.turned = placed.trail.turned.or(placed.state.look().filter(|_| shown.is_none()));
            drawn.set_if_neq(Drawn(*placed.state));
        } else if placed.is_driven() {
            drawn.set_if_neq(Drawn(after.blend(&before, time.overstep_fraction().min(1.0))));
        } else {
            continue;
        }
        placed.show(drawn.0);
    }
}

impl<S: MovementState> PlacedItem<'_, '_, S> {
    /// Without a controller, the `Transform` is the game's.
    fn is_driven(&self) -> bool {
        self.trail.shown.is_some() && self.driver.controller.is_some()
    }

    fn show(&mut self, state: S) {
        let mut transform = *self.transform;
        if state.is_anywhere() {
            transform.translation = state.translation(transform.translation.z);
        }
        transform.rotation = state.facing().filter(|_| !self.keeps_rotation).unwrap_or(transform.rotation);
        self.transform.set_if_neq(transform);
        self.trail.shown = Some(transform);
    }
}
