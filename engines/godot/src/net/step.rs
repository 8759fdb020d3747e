use godot::prelude::*;
use surefoot::motion::Buttons;

use crate::names::buttons;
use crate::report::{Refusal, logged};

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
    /// The owner's values for the fields of `SurefootNet.input`, as `sanitise_input` left them.
    #[var(no_set)]
    pub(super) input: VarDictionary,
    /// The client whose input this is.
    #[var(no_set)]
    pub(super) client: i64,
    pub(super) movement: Vector2,
    pub(super) held: Buttons,
    /// The buttons that a player's controller held before this tick, and in it.
    pub(super) edges: Option<[Buttons; 2]>,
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

    /// In the prefab `player`: whether its controller saw any of these buttons go down on this tick.
    #[func]
    fn is_pressed(&self, buttons: i64) -> bool {
        self.edges().is_some_and(|[before, now]| (now - before).intersects(self::buttons(buttons)))
    }

    /// In the prefab `player`: whether its controller saw any of these buttons come up on this tick.
    #[func]
    fn is_released(&self, buttons: i64) -> bool {
        self.edges().is_some_and(|[before, now]| (before - now).intersects(self::buttons(buttons)))
    }

    /// The movement of the player's command: right and forward in 3D, right and down in 2D.
    #[func]
    fn get_movement(&self) -> Vector2 {
        self.movement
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

impl SurefootStep {
    fn edges(&self) -> Option<[Buttons; 2]> {
        let lack =
            "only a `player` that is a character remembers its buttons: in another prefab, declare a field for them";
        logged(self.edges.ok_or_else(|| Refusal::from(lack)))
    }
}
