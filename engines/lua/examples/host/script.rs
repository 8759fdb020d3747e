//! An entity's script: a Lua file that returns a table of hooks.

use surefoot_lua::EntityId;
use surefoot_lua::mlua::{Function, IntoLuaMulti, Lua, Result, Table};

pub(crate) struct Script {
    /// The `self` of its hooks, which no other entity shares.
    instance: Table,
}

impl Script {
    /// Runs the file, and then its `on_create`.
    pub(crate) fn attach(lua: &Lua, file: &str, source: &str, entity: impl Into<EntityId>) -> Result<Self> {
        let hooks: Table = lua.load(source).set_name(format!("@{file}")).call(())?;
        let instance = lua.create_table_from([("entity_id", entity.into())])?;
        instance.set_metatable(Some(lua.create_table_from([("__index", hooks)])?))?;
        let script = Self { instance };
        script.call("on_create", ())?;
        Ok(script)
    }

    /// A script may leave any hook out.
    pub(crate) fn call(&self, hook: &str, arguments: impl IntoLuaMulti) -> Result<()> {
        self.instance.get::<Option<Function>>(hook)?.map_or(Ok(()), |hook| hook.call((&self.instance, arguments)))
    }
}
