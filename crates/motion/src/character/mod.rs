//! The state that every 3D controller works on.

mod ground;
mod memory;
mod modifiers;
mod orientation;
mod remainder;
mod triggers;

use glam::{Vec2, Vec3};
use surefoot_collide::{Rotation, Tag};
use surefoot_wire::Wire;

pub use self::ground::Ground;
pub(crate) use self::memory::Memory;
use self::modifiers::Modifiers;
pub(crate) use self::orientation::Orientation;
use self::remainder::Remainder;
pub(crate) use self::triggers::MAX_TRIGGERS;
use self::triggers::Triggers;
use crate::{Buttons, Command, Intent, Look};

/// Everything that a character carries from one tick to the next, under any controller. A copy is a snapshot.
///
/// Its owner gets all of it exactly. Other players get what it takes to draw it: the position, the look, the facing, the
/// up, the crouch, whether it is grounded, and which controller, mode and modifiers it is under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Character {
    /// Of the feet, in metres. To move it elsewhere, [`teleport`](Self::teleport) it.
    #[wire(position, interpolate)]
    pub position: Vec3,
    /// In m/s. On the ground it is level and relative to the ground, so anything added upwards launches the character.
    #[wire(owner_only)]
    pub velocity: Vec3,
    /// Where the last command looked, relative to [`rotation`](Self::rotation).
    pub look: Look,
    #[wire(range = 0.0..=1.0, bits = 3, interpolate)]
    pub(crate) crouch: f32,
    pub(crate) ground: Option<Ground>,
    #[wire(owner_only)]
    pub(crate) remainder: Remainder,
    #[wire(owner_only)]
    pub(crate) buttons: Buttons,
    #[wire(owner_only)]
    pub(crate) jumps: Jumps,
    /// `None` while the body faces the way that it looks.
    #[wire(angle, bits = 10, interpolate)]
    pub(crate) facing: Option<f32>,
    /// The level velocity that a platform or an impulse gave it for this flight. Air control works relative to it.
    #[wire(owner_only)]
    pub(crate) drift: Vec2,
    /// While set, its commands move nothing and press nothing. It still looks, falls, slides and is pushed.
    #[wire(owner_only)]
    pub frozen: bool,
    pub(crate) orientation: Orientation,
    pub(crate) controller: u32,
    pub(crate) mode: u32,
    pub(crate) modifiers: Modifiers,
    #[wire(owner_only)]
    pub(crate) asked: Asked,
    #[wire(owner_only)]
    pub(crate) triggers: Triggers,
    #[wire(owner_only)]
    pub(crate) mode_data: Memory<8>,
    #[wire(owner_only)]
    pub(crate) data: Memory<12>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Jumps {
    /// Ticks for which a jump is still possible, and for which one is still wanted.
    pub(crate) coyote_ticks: u16,
    pub(crate) buffer_ticks: u16,
    pub(crate) made_in_air: u8,
}

/// What the game has asked for between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Asked {
    pub(crate) velocity: Vec3,
    pub(crate) jump: f32,
    pub(crate) up: Option<Vec3>,
    pub(crate) mode: Option<u32>,
}

impl Character {
    /// A character standing still with its feet here, looking along -Z.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Puts it elsewhere, with all else kept. Unlike a change of `position`, this also takes it off its platform.
    pub fn teleport(&mut self, position: impl Into<Vec3>) {
        (self.position, self.remainder, self.ground) = (position.into(), Remainder::default(), None);
    }

    /// The buttons of its last tick, from which the next finds presses and releases.
    pub fn held(&self) -> Buttons {
        self.buttons
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// From 0 when standing to 1 when fully crouched.
    #[inline]
    pub fn crouch(&self) -> f32 {
        // Whatever a stored or received state held.
        surefoot_collide::math::min(1.0, surefoot_collide::math::max(0.0, self.crouch))
    }

    /// The yaw of its body, in degrees. It is that of its look, unless the controller turns the body by itself.
    pub fn facing(&self) -> f32 {
        self.facing.unwrap_or(self.look.yaw())
    }

    /// Turns its body apart from its look, or with `None` lets the body follow the look. Third person goes on from here.
    pub fn set_facing(&mut self, yaw: Option<f32>) {
        self.facing = yaw.map(|yaw| Look::new(yaw, 0.0).yaw());
    }

    /// The unit direction that is up for it.
    pub fn up(&self) -> Vec3 {
        self.rotation() * Vec3::Y
    }

    /// From its own frame, in which +Y is up and its look and facing are measured, to the world's.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.orientation.rotation().unwrap_or(Rotation::IDENTITY)
    }

    /// Asks for another up, of any length. The next tick turns it the shortest way, or as far as there is room, and
    /// later ticks finish the turn. A direction that is zero or not finite is ignored.
    pub fn set_up(&mut self, up: impl Into<Vec3>) {
        self.asked.up = up.into().try_normalize().or(self.asked.up);
    }

    /// The same character turned to this up about its position, at once and without a check for room, as for a spawn.
    #[must_use]
    pub fn with_up(self, up: impl Into<Vec3>) -> Self {
        let orientation = up.into().try_normalize().map(|up| self.orientation.turned_to(up, self.look));
        Self { orientation: orientation.unwrap_or(self.orientation), ..self }
    }

    /// The movement mode that it is in, or [`Tag::NONE`].
    pub fn mode(&self) -> Tag {
        Tag::from_bits(self.mode)
    }

    /// Puts it in a mode of the controller's rulebook on the next tick, whatever the mode's own conditions.
    /// [`Tag::NONE`], or a tag that names no mode, ends the present one.
    pub fn set_mode(&mut self, mode: Tag) {
        self.asked.mode = Some(mode.bits());
    }

    /// Starts a modifier of the controller's rulebook on the next tick, or starts it again. A tag that names none is
    /// dropped then. Returns `false`, and changes nothing, if it is already under six others.
    pub fn apply_modifier(&mut self, modifier: Tag) -> bool {
        self.modifiers.start(modifier)
    }

    /// Ends a modifier early.
    pub fn remove_modifier(&mut self, modifier: Tag) {
        self.modifiers.retain(|slot| slot.tag() != modifier);
    }

    /// The modifiers that it is under.
    pub fn modifiers(&self) -> impl Iterator<Item = Tag> {
        self.modifiers.tags()
    }

    /// Whether any part of it was in a trigger volume with this tag when its last tick ended.
    pub fn is_in(&self, tag: Tag) -> bool {
        self.triggers.all().any(|(_, known)| known == tag)
    }

    /// What a controller of your own keeps here: any value of up to 12 words. It is zero after a switch.
    pub fn data<T: Wire>(&self) -> T {
        self.data.get()
    }

    /// Replaces [`data`](Self::data). A value that is too large does not compile.
    pub fn set_data<T: Wire>(&mut self, data: &T) {
        self.data.set(data);
    }

    #[inline]
    pub(crate) fn read(&mut self, command: Command) -> Intent {
        let intent = if self.frozen { command.idle() } else { command }.intent(self.buttons);
        (self.look, self.buttons) = (intent.look, intent.held);
        intent
    }
}
