//! The scripts' side.

use std::sync::{Arc, Weak};

use mlua::{IntoLuaMulti, Lua, MultiValue, Result, Table};
use surefoot::collide::math;
use surefoot::glam::Vec3;
use surefoot::motion::Phase;

use crate::arguments::Arguments;
use crate::board::{Board, Status, Wish};
use crate::{EntityId, Scripted};

pub(crate) fn create<C: Scripted>(lua: &Lua, board: &Arc<Board>) -> Result<Table> {
    let (table, link) = (lua.create_table()?, Link { board: Arc::downgrade(board), axes: C::AXES, jumps: C::JUMPS });
    link.export(lua, &table, "set_velocity", |link, _, arguments| link.set_velocity(arguments))?;
    link.export(lua, &table, "jump", |link, _, arguments| link.jump(arguments))?;
    link.export(lua, &table, "state", Link::state)?;
    if C::MEETS_TRIGGERS {
        link.export(lua, &table, "triggers", Link::triggers)?;
    }
    Ok(table)
}

#[derive(Clone)]
struct Link {
    board: Weak<Board>,
    axes: &'static [&'static str],
    jumps: bool,
}

impl Link {
    fn export<R: IntoLuaMulti + 'static>(
        &self,
        lua: &Lua,
        table: &Table,
        name: &'static str,
        call: fn(&Self, &Lua, Arguments) -> Result<R>,
    ) -> Result<()> {
        let link = self.clone();
        let function = move |lua: &Lua, values: MultiValue| call(&link, lua, Arguments::new(name, values));
        table.set(name, lua.create_function(function)?)
    }

    fn set_velocity(&self, mut arguments: Arguments) -> Result<bool> {
        let (id, mut velocity) = (arguments.id()?, Vec3::ZERO);
        for (axis, name) in self.axes.iter().enumerate() {
            velocity[axis] = arguments.speed(name)?;
        }
        Ok(self.ask(id, |wish| wish.velocity = velocity).is_some())
    }

    fn jump(&self, mut arguments: Arguments) -> Result<bool> {
        let (id, speed) = (arguments.id()?, arguments.speed("speed")?);
        Ok(self.jumps && speed > 0.0 && self.ask(id, |wish| wish.jump = math::max(wish.jump, speed)).is_some())
    }

    fn state(&self, lua: &Lua, mut arguments: Arguments) -> Result<Option<Table>> {
        // Copied out first: making a table can run a script's `__gc`, which may call the module again.
        let Some((status, ground_entity)) = self.look_up(arguments.id()?) else { return Ok(None) };
        let state = lua.create_table()?;
        state.set("grounded", status.ground.is_some())?;
        state.set("velocity", &status.velocity.to_array()[..self.axes.len()])?;
        state.set("ground_entity", ground_entity)?;
        if let Some([on_wall, on_ceiling]) = status.touches {
            state.set("on_wall", on_wall)?;
            state.set("on_ceiling", on_ceiling)?;
        }
        Ok(Some(state))
    }

    fn triggers(&self, lua: &Lua, mut arguments: Arguments) -> Result<Option<Table>> {
        // Copied out first, as for a state.
        let Some(events) = self.look_up_triggers(arguments.id()?) else { return Ok(None) };
        let list = lua.create_table()?;
        for (entity, phase) in events {
            let phase = match phase {
                Phase::Enter => "enter",
                Phase::Stay => "stay",
                Phase::Exit => "exit",
            };
            let event = lua.create_table_from([("phase", phase)])?;
            event.set("entity", entity)?;
            list.push(event)?;
        }
        Ok(Some(list))
    }

    fn ask(&self, id: Option<EntityId>, change: impl FnOnce(&mut Wish)) -> Option<()> {
        self.board.upgrade()?.lock().slots.get_mut(&id?).map(|slot| change(&mut slot.wish))
    }

    fn look_up(&self, id: Option<EntityId>) -> Option<(Status, Option<EntityId>)> {
        let board = self.board.upgrade()?;
        let posts = board.lock();
        let status = posts.slots.get(&id?)?.status;
        Some((status, status.ground.and_then(|solid| posts.solids.get(&solid).cloned())))
    }

    fn look_up_triggers(&self, id: Option<EntityId>) -> Option<Vec<(Option<EntityId>, Phase)>> {
        let board = self.board.upgrade()?;
        let posts = board.lock();
        let events = posts.slots.get(&id?)?.triggers.iter();
        Some(events.map(|event| (posts.solids.get(&event.trigger).cloned(), event.phase)).collect())
    }
}
