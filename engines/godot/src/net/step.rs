use godot::prelude::*;
use surefoot::motion::Buttons;

use crate::names::buttons;

/// What a prefab's `_net_step` is given. The server runs that once for each of the owner's inputs, and the owner predicts
/// and replays it. So it must depend only on the declared fields, on this, and on the Surefoot world.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct SurefootStep {
    /// The tick that is being stepped, which may lie in the past.
    #[var(no_set)]
    pub(super) tick: i64,
    /// The length of the tick, in seconds.
    #[var(no_set)]
    pub(super) delta: f32,
    /// The owner's values for the fields of `SurefootNet.input`, as they arrived.
    #[var(no_set)]
    pub(super) input: VarDictionary,
    /// The client whose input this is.
    #[var(no_set)]
    pub(super) client: i64,
    pub(super) held: Buttons,
    pub(super) wishes: Wishes,
}

/// What a script asked for, which is done once it returns.
#[derive(Default)]
pub(super) struct Wishes {
    pub(super) effects: Vec<(u32, Callable)>,
    pub(super) spawns: Vec<(StringName, AnyDictionary)>,
    pub(super) despawns: bool,
    pub(super) teleports: bool,
}

#[godot_api]
impl SurefootStep {
    /// Whether the player's command holds any of these `Surefoot` buttons.
    #[func]
    fn is_held(&self, buttons: i64) -> bool {
        self.held.intersects(self::buttons(buttons))
    }

    /// Calls `effect` after the tick, and only once however often that is replayed. Play sounds, send messages and judge
    /// shots there. `key` tells one of an entity's effects from another.
    #[func]
    fn once(&mut self, key: i64, effect: Callable) {
        self.wishes.effects.push((key as u32, effect));
    }

    /// Makes an entity of the same owner, which that sees at once. `fields` go over the prefab's own declared values.
    #[func]
    fn spawn(&mut self, prefab: StringName, fields: AnyDictionary) {
        self.wishes.spawns.push((prefab, fields));
    }

    /// Removes this entity. It comes back if the server disagrees.
    #[func]
    fn despawn(&mut self) {
        self.wishes.despawns = true;
    }

    /// Says that this tick's move is a jump, which nobody should blend. A character's `teleport` does that by itself.
    #[func]
    fn teleport(&mut self) {
        self.wishes.teleports = true;
    }
}
