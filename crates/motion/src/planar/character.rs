//! The state that every 2D controller works on.

use glam::Vec2;
use surefoot_collide::{SolidId, Tag};
use surefoot_wire::Wire;

use crate::character::Memory;
use crate::{Buttons, Command2d, Events2d, Intent2d};

/// Everything that a 2D character carries from one tick to the next, under any controller. A copy is a snapshot.
///
/// Its owner gets all of it exactly. Other players get the position, the facing, whether it is on the ground, a wall or a
/// ceiling, whether it is disabled, and which controller it is under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Character2d {
    /// Of its centre. After a change that may put it inside something, call [`recover`](Self::recover).
    #[wire(position, interpolate)]
    pub position: Vec2,
    /// In units a second, and relative to its ground. The kinematic controller never changes it.
    #[wire(owner_only)]
    pub velocity: Vec2,
    /// Whether it last ran or kicked off to its left.
    pub faces_left: bool,
    pub(super) ground: Option<Ground2d>,
    pub(super) wall: Option<Normal>,
    pub(super) is_on_ceiling: bool,
    pub(super) controller: u32,
    /// While set, its commands move nothing and press nothing. It still falls and is carried.
    #[wire(owner_only)]
    pub frozen: bool,
    /// While set, no controller moves it. It has no ground, and afterwards it [recovers](Self::recover).
    pub disabled: bool,
    #[wire(owner_only)]
    pub(super) inner: Inner,
    #[wire(owner_only)]
    pub(super) data: Memory<12>,
}

/// What a 2D character stands on. Only its owner is sent these details.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Ground2d {
    #[wire(owner_only)]
    pub(super) solid: u32,
    #[wire(owner_only)]
    pub(super) surface: u32,
    #[wire(owner_only)]
    pub(super) normal: Vec2,
    #[wire(owner_only)]
    pub(super) is_one_way: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(super) struct Normal(#[wire(owner_only)] pub(super) Vec2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(super) struct Inner {
    pub(super) buttons: Buttons,
    /// False until a tick has pushed it out of whatever it was put in.
    pub(super) is_placed: bool,
    pub(super) sinking: Option<Sinking>,
    /// The solid that has crushed it, and is passing through it.
    pub(super) crusher: Option<u32>,
    pub(super) up: Option<Vec2>,
    /// To be added to the next tick's motion.
    pub(super) shove: Vec2,
    /// From its position after the tick before last to that after the last.
    pub(super) stride: Vec2,
}

/// A drop through a one-way solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(super) struct Sinking {
    pub(super) solid: u32,
    pub(super) has_entered: bool,
}

impl Character2d {
    /// A character at rest with its centre here. Its first tick pushes it out of anything that it overlaps.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Puts it elsewhere with its velocity kept, and has it [`recover`](Self::recover) there.
    pub fn teleport(&mut self, position: impl Into<Vec2>) {
        self.position = position.into();
        self.recover();
    }

    /// Takes it off its ground, and has the next tick first push it out of any solid that is not dynamic. Out of a one-way
    /// solid it is only lifted, and only if it is less than half way in.
    pub fn recover(&mut self) {
        (self.ground, self.wall, self.is_on_ceiling) = (None, None, false);
        self.inner = Inner { is_placed: false, sinking: None, crusher: None, stride: Vec2::ZERO, ..self.inner };
    }

    /// Adds a distance to the motion of the next tick only. One that is not finite is ignored.
    pub fn move_by(&mut self, displacement: impl Into<Vec2>) {
        self.inner.shove =
            Some(self.inner.shove + displacement.into()).filter(|sum| sum.is_finite()).unwrap_or(self.inner.shove);
    }

    /// Lets it sink through the one-way solids that it stands on. Returns `false` if its ground is not one.
    pub fn drop_through(&mut self) -> bool {
        let shelf = self.ground.filter(|ground| ground.is_one_way);
        self.inner.sinking =
            shelf.map(|Ground2d { solid, .. }| Sinking { solid, has_entered: false }).or(self.inner.sinking);
        shelf.is_some()
    }

    /// Gives it an up of its own, of any length. `None`, or what is no direction, goes back to the controller's.
    pub fn set_up(&mut self, up: Option<Vec2>) {
        self.inner.up = up.and_then(Vec2::try_normalize);
    }

    /// The buttons of its last tick, from which the next finds presses and releases.
    pub fn held(&self) -> Buttons {
        self.inner.buttons
    }

    /// Whether it stands on ground that it can walk on.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground2d> {
        self.ground
    }

    /// Whether it ran into a wall in the last tick.
    pub fn is_on_wall(&self) -> bool {
        self.wall.is_some()
    }

    /// The unit normal of that wall. Other players read zero.
    pub fn wall_normal(&self) -> Option<Vec2> {
        self.wall.map(|Normal(normal)| normal)
    }

    /// Whether it ran into a ceiling in the last tick.
    pub fn is_on_ceiling(&self) -> bool {
        self.is_on_ceiling
    }

    /// Where to draw it in a frame that is `fraction` of the way from one tick to the next. It trails by one tick, and does
    /// not glide to a teleport.
    pub fn drawn_at(&self, fraction: f32) -> Vec2 {
        self.position - self.inner.stride * (1.0 - fraction.clamp(0.0, 1.0))
    }

    /// What a controller keeps here: any value of up to 12 words. It is zero after a switch.
    pub fn data<T: Wire>(&self) -> T {
        self.data.get()
    }

    /// Replaces [`data`](Self::data). A value that is too large does not compile.
    pub fn set_data<T: Wire>(&mut self, data: &T) {
        self.data.set(data);
    }

    /// The tick of a disabled character. The world goes on without it, so it must find its place anew afterwards.
    pub(super) fn sit_out(&mut self) -> Events2d {
        self.recover();
        self.inner.shove = Vec2::ZERO;
        Events2d::default()
    }

    #[inline]
    pub(super) fn read(&mut self, command: Command2d) -> Intent2d {
        let intent = if self.frozen { Command2d::default() } else { command }.intent(self.inner.buttons);
        self.inner.buttons = intent.held;
        intent
    }
}

impl Ground2d {
    /// The solid.
    pub fn solid(&self) -> SolidId {
        SolidId::new(self.solid)
    }

    /// What it is made of.
    pub fn surface(&self) -> Tag {
        Tag::from_bits(self.surface)
    }

    /// The unit direction out of it.
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// Whether the character can [drop through](Character2d::drop_through) it.
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }
}
