//! Steps the characters that this app's own commands drive.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use surefoot::collide::SolidId;

use super::{CharacterCommand, Driver, MovementState, Trail, report};
use crate::colliders::Alike;
use crate::net::{NetId, SteppedByNet};
use crate::schedule::PendingEffects;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Member<S: MovementState> {
    entity: Entity,
    state: &'static mut S,
    command: &'static CharacterCommand<S::Command>,
    driver: &'static mut Driver<S>,
    trail: &'static mut Trail<S>,
    id: Option<&'static NetId>,
    is_stepped_by_net: Has<SteppedByNet>,
}

pub(super) fn step_characters<S: MovementState>(
    mut characters: Query<Member<S>>,
    mut solids: ResMut<S::Solids>,
    mut numbered: Local<Vec<SolidId>>,
    mut effects: ResMut<PendingEffects>,
) {
    if !solids.ledger().is_ready() {
        return;
    }
    let mut crowd = characters.iter().any(|member| member.driver.is_blocked).then(S::Crowd::default);
    let entities = &mut solids.bypass_change_detection().ledger_mut().entities;
    numbered.drain(..).for_each(|solid| _ = entities.remove(&solid));
    let mut members: Vec<_> = characters.iter_mut().collect();
    if let Some(crowd) = &mut crowd {
        // Who steps first decides who gives way, and a query's order changes with any component.
        members.sort_by_key(|member| member.entity.index());
        for member in &members {
            member.join(crowd);
            numbered.push(SolidId::character(member.number()));
            entities.insert(SolidId::character(member.number()), member.entity);
        }
    }

    for mut member in members.into_iter().filter(|member| !member.is_stepped_by_net) {
        let (number, Driver { controller: Some(controller), cache, is_blocked, .. }) =
            (member.number(), &mut *member.driver)
        else {
            continue;
        };
        let around = crowd.as_ref().filter(|_| *is_blocked).map(|crowd| (crowd, number));
        let mut step = || member.state.step(controller, member.command.0, &solids, around);
        let events = if S::USES_CACHE { cache.get_or_insert_default().serve(step) } else { step() };
        if events != default() {
            let (entity, events) = (member.entity, events.clone());
            effects.push(move |world: &mut World| report::<S>(entity, events, world));
        }
        member.trail.events = events;
        if let Some(crowd) = &mut crowd {
            member.join(crowd);
        }
    }
}

impl<S: MovementState> MemberItem<'_, '_, S> {
    /// A replicated character has the number that the netcode's own crowd gives it.
    fn number(&self) -> u32 {
        self.id.map_or((1 << 16) + self.entity.index_u32(), |id| u32::from(id.to_bits() as u16))
    }

    fn join(&self, crowd: &mut S::Crowd) {
        if let Some(controller) = &self.driver.controller {
            self.state.join(controller, crowd, self.number());
        }
    }
}
