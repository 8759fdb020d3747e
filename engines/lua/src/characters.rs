//! The host's side.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::{Lua, Table};
use surefoot::collide::SolidId;

use crate::board::{Board, Slot, Wish};
use crate::scripted::Surroundings;
use crate::{EntityId, Scripted, module};

/// Characters are numbered downwards from here, clear of those in a crowd of the host's own.
const FIRST_NUMBER: u32 = (1 << 31) - 1;

/// The characters of one kind of controller that scripts can steer, by the host's ids.
///
/// They form a crowd: one whose controller has `blocked_by_characters` stops at the others, and can stand on them.
///
/// Their Lua module does not borrow this, so scripts may run at any time. Once it is dropped, they find no characters.
#[derive(Debug)]
pub struct Characters<C: Scripted> {
    members: BTreeMap<EntityId, Member<C>>,
    crowd: C::Crowd,
    next_number: u32,
    board: Arc<Board>,
}

#[derive(Debug)]
struct Member<C: Scripted> {
    controller: C,
    character: C::Character,
    events: C::Events,
    cache: C::Cache,
    /// In the crowd.
    number: u32,
}

impl<C: Scripted> Default for Characters<C> {
    fn default() -> Self {
        Self { members: BTreeMap::new(), crowd: Default::default(), next_number: FIRST_NUMBER, board: Arc::default() }
    }
}

impl<C: Scripted> Characters<C> {
    /// None so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `require(name)` give the [module](Self::module).
    pub fn register(&self, lua: &Lua, name: &str) -> mlua::Result<()> {
        lua.register_module(name, self.module(lua)?)
    }

    /// A new table of `set_velocity`, `jump`, `state` and, in 3D, `triggers`, for a global or a loader of the host's own.
    pub fn module(&self, lua: &Lua) -> mlua::Result<Table> {
        module::create::<C>(lua, &self.board)
    }

    /// Adds a character. One that had this id is replaced, and what scripts asked of it is forgotten.
    pub fn insert(&mut self, id: impl Into<EntityId>, controller: C, character: C::Character) {
        let (id, status) = (id.into(), C::status(&character));
        let number = self.members.get(&id).map(|old| old.number).unwrap_or_else(|| self.free_number());
        controller.join(&mut self.crowd, number, &character);
        self.name_solid(SolidId::character(number), &id);
        self.board.lock().slots.insert(id.clone(), Slot { wish: Wish::default(), status, triggers: Vec::new() });
        let (events, cache) = Default::default();
        self.members.insert(id, Member { controller, character, events, cache, number });
    }

    /// Takes a character out.
    pub fn remove(&mut self, id: impl Into<EntityId>) -> Option<C::Character> {
        let id = id.into();
        let Member { character, number, .. } = self.members.remove(&id)?;
        C::leave(&mut self.crowd, number);
        self.forget_solid(SolidId::character(number));
        self.board.lock().slots.remove(&id);
        Some(character)
    }

    /// Runs one tick of every character, in the order of their ids, with what scripts have asked for.
    pub fn step(&mut self, world: &C::World<'_>) {
        for (id, Member { controller, character, events, cache, number }) in &mut self.members {
            let wish = self.board.take_wish(id);
            *events = controller.obey(character, wish, Surroundings { world, crowd: &self.crowd, me: *number, cache });
            controller.join(&mut self.crowd, *number, character);
            self.board.post(id, C::status(character), C::triggers(events));
        }
    }

    /// A character's state.
    pub fn get(&self, id: impl Into<EntityId>) -> Option<&C::Character> {
        self.members.get(&id.into()).map(|member| &member.character)
    }

    /// What happened to a character in the last step.
    pub fn events(&self, id: impl Into<EntityId>) -> Option<&C::Events> {
        self.members.get(&id.into()).map(|member| &member.events)
    }

    /// Every character with the events of its last step, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (&EntityId, &C::Character, &C::Events)> {
        self.members.iter().map(|(id, member)| (id, &member.character, &member.events))
    }

    /// Changes a character, such as to teleport or freeze it. Scripts see the change as soon as this returns.
    pub fn edit<R>(&mut self, id: impl Into<EntityId>, change: impl FnOnce(&mut C::Character) -> R) -> Option<R> {
        let id = id.into();
        let Member { controller, character, events, number, .. } = self.members.get_mut(&id)?;
        let result = change(character);
        controller.join(&mut self.crowd, *number, character);
        self.board.post(&id, C::status(character), C::triggers(events));
        Some(result)
    }

    /// Says which entity a solid belongs to. That is the `ground_entity` of a character that stands on it.
    pub fn name_solid(&mut self, solid: SolidId, id: impl Into<EntityId>) {
        let id = id.into();
        self.board.lock().solids.insert(solid, id);
    }

    /// Undoes [`name_solid`](Self::name_solid), for a solid that has left the scene.
    pub fn forget_solid(&mut self, solid: SolidId) {
        self.board.lock().solids.remove(&solid);
    }

    /// The entity of a solid in a character's events: one that was named, or another of these characters.
    pub fn entity_of(&self, solid: SolidId) -> Option<EntityId> {
        self.board.lock().solids.get(&solid).cloned()
    }

    /// Not that of one who has just left, on whom another may still be said to stand.
    fn free_number(&mut self) -> u32 {
        loop {
            let number = self.next_number;
            self.next_number = number.checked_sub(1).unwrap_or(FIRST_NUMBER);
            if self.entity_of(SolidId::character(number)).is_none() {
                return number;
            }
        }
    }
}
