use glam::{Vec2, Vec3};

use surefoot_wire::Wire;

use crate::{Buttons, Look};

/// Steps from a centred stick to a full one, so that 0 and ±1 are exact.
pub(crate) const MOVE_STEPS: i8 = 31;
const YAW_STEPS: u16 = 1 << 15;
const PITCH_STEPS_PER_DEGREE: f32 = 92.0;
const MAX_PITCH_STEPS: i16 = (Look::MAX_PITCH * PITCH_STEPS_PER_DEGREE) as i16;

/// One tick of a player's wishes, in the 49 bits that go over the wire.
///
/// It is quantised when it is made, so the client simulates exactly what the server will. Any bits are safe to
/// simulate: no command moves faster than a full stick or looks past the pitch limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Wire)]
pub struct Command {
    #[wire(bits = 6)]
    pub(crate) right: i8,
    #[wire(bits = 6)]
    pub(crate) forward: i8,
    #[wire(bits = 15)]
    yaw: u16,
    #[wire(bits = 14)]
    pitch: i16,
    pub(crate) buttons: Buttons,
}

impl Command {
    /// A command to move by `[right, forward]`, each from -1 to 1, while looking along these angles in degrees and
    /// holding these buttons. Values out of range are clamped, and those that are not numbers count as 0.
    #[inline]
    pub fn new(movement: impl Into<Vec2>, yaw: f32, pitch: f32, buttons: Buttons) -> Self {
        let [right, forward] =
            movement.into().to_array().map(|push| steps(push, MOVE_STEPS.into(), MOVE_STEPS.into()) as i8);
        let pitch = steps(pitch, PITCH_STEPS_PER_DEGREE.into(), MAX_PITCH_STEPS.into()) as i16;
        let yaw = if yaw.is_finite() { steps(yaw, f64::from(YAW_STEPS) / 360.0, i64::MAX) } else { 0 };
        Self { right, forward, yaw: yaw as u16 % YAW_STEPS, pitch, buttons }
    }

    /// The nearest command that [`new`](Self::new) could have made.
    #[inline]
    #[must_use]
    pub fn sanitised(self) -> Self {
        Self {
            right: self.right.clamp(-MOVE_STEPS, MOVE_STEPS),
            forward: self.forward.clamp(-MOVE_STEPS, MOVE_STEPS),
            yaw: self.yaw % YAW_STEPS,
            pitch: self.pitch.clamp(-MAX_PITCH_STEPS, MAX_PITCH_STEPS),
            buttons: self.buttons,
        }
    }

    /// The buttons that are held.
    pub fn buttons(self) -> Buttons {
        self.buttons
    }

    /// The same command, but holding these buttons.
    #[must_use]
    pub fn with_buttons(self, buttons: Buttons) -> Self {
        Self { buttons, ..self }
    }

    /// Where it looks.
    pub fn look(self) -> Look {
        self.intent(Buttons::NONE).look
    }

    /// The same look, with no movement and no button.
    #[inline]
    pub(crate) fn idle(self) -> Self {
        Self { right: 0, forward: 0, buttons: Buttons::NONE, ..self }
    }

    /// What the command asks for, given the buttons that were held a tick before.
    #[inline]
    pub fn intent(self, previous: Buttons) -> Intent {
        let Self { right, forward, yaw, pitch, buttons } = self.sanitised();
        // The upper half of the steps becomes the negative angles.
        let yaw = f32::from((yaw << 1) as i16) * (180.0 / f32::from(YAW_STEPS));
        let movement = Vec2::new(right.into(), forward.into()) / f32::from(MOVE_STEPS);
        let is_too_long = i32::from(right).pow(2) + i32::from(forward).pow(2) > i32::from(MOVE_STEPS).pow(2);
        Intent {
            movement: if is_too_long { shortened(movement) } else { movement },
            look: Look::in_range(yaw, f32::from(pitch) / PITCH_STEPS_PER_DEGREE),
            held: buttons,
            pressed: buttons - previous,
            released: previous - buttons,
        }
    }
}

/// Out of line, or every command would wait for its square root.
#[inline(never)]
fn shortened(movement: Vec2) -> Vec2 {
    movement.clamp_length_max(1.0)
}

/// The nearest whole number of steps, within ±`most`. A cast saturates, and turns a NaN into 0.
#[inline]
pub(crate) fn steps(value: f32, per_unit: f64, most: i64) -> i64 {
    let exact = f64::from(value) * per_unit;
    ((exact + 0.5f64.copysign(exact)) as i64).clamp(-most, most)
}

impl AsRef<Self> for Command {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// What a [`Command`] asks for, in the units that a controller works in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// `[right, forward]`, at most 1 long, so that a diagonal is no faster.
    pub movement: Vec2,
    /// Where the player looks.
    pub look: Look,
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down on this tick.
    pub pressed: Buttons,
    /// The buttons that came up on this tick.
    pub released: Buttons,
}

impl Intent {
    /// The way that the player wants to go, level and at most 1 long.
    #[inline]
    pub fn direction(&self) -> Vec3 {
        self.look.move_direction(self.movement)
    }

    /// The way that the player wants to swim or fly, at most 1 long: along the view, up with jump and down with crouch.
    pub fn free_direction(&self) -> Vec3 {
        let rise = f32::from(self.held.contains(Buttons::JUMP)) - f32::from(self.held.contains(Buttons::CROUCH));
        (self.look.forward() * self.movement.y + self.look.right() * self.movement.x + Vec3::Y * rise)
            .clamp_length_max(1.0)
    }

    /// As if these buttons were not down.
    pub(crate) fn without(self, buttons: Buttons) -> Self {
        Self { held: self.held - buttons, pressed: self.pressed - buttons, ..self }
    }
}
