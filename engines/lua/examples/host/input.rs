//! The Lua module through which scripts read a player's devices.

use surefoot_lua::mlua::{Lua, Result};

/// What the player does in one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Input {
    /// The action `move`.
    pub(crate) stick: (f32, f32),
    /// Whether the action `jump` went down in this frame.
    pub(crate) jump: bool,
}

impl Input {
    pub(crate) fn register(lua: &Lua, name: &str) -> Result<()> {
        let current = |lua: &Lua| lua.app_data_ref::<Self>().map_or_else(Self::default, |input| *input);
        let vector =
            move |lua: &Lua, action: String| Ok(if action == "move" { current(lua).stick } else { (0.0, 0.0) });
        let pressed = move |lua: &Lua, action: String| Ok(action == "jump" && current(lua).jump);
        let functions = [("vector", lua.create_function(vector)?), ("pressed", lua.create_function(pressed)?)];
        lua.register_module(name, lua.create_table_from(functions)?)
    }

    /// Makes this what scripts read.
    pub(crate) fn show(self, lua: &Lua) {
        lua.set_app_data(self);
    }
}
