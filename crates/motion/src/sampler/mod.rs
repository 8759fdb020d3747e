//! From devices to commands.

mod keys;
mod latch;
mod stick;
mod touch;

use glam::Vec2;

pub use self::keys::Action;
use self::keys::Keys;
use self::latch::Latch;
pub use self::stick::StickSettings;
use self::touch::Touches;
pub use self::touch::{TouchLayout, Zone};
use crate::{Command, Events, Look, LookSettings, SettingsError};

/// In seconds. A longer frame is a stall, which must not spin the view.
const LONGEST_FRAME: f32 = 0.25;

/// Turns a keyboard, a mouse, a gamepad and a touch screen into commands. It reads no device and needs no engine: pass
/// it their events as they come, and take one [`command`](Self::command) for each tick.
///
/// ```
/// use surefoot_motion::{Buttons, Sampler};
///
/// let mut sampler = Sampler::default();
/// sampler.key("KeyW", true);
/// sampler.move_pointer([120.0, 0.0]);
/// // Down and up between two ticks, as a notch of the wheel is.
/// sampler.tap("Space");
///
/// assert_eq!(sampler.command().buttons(), Buttons::JUMP);
/// assert_eq!(sampler.command().buttons(), Buttons::NONE);
/// assert_eq!(sampler.look.yaw(), -12.0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sampler {
    /// Where the player looks now. Draw with it, and set it at a spawn.
    pub look: Look,
    look_settings: LookSettings,
    stick_settings: StickSettings,
    keys: Keys,
    touches: Touches,
    move_stick: Vec2,
    look_stick: Vec2,
    latch: Latch,
}

impl Sampler {
    /// Changes how the pointer and a finger turn the view, and the limits of pitch.
    pub fn set_look_settings(&mut self, settings: LookSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.look_settings = settings;
        self.look.turn_by(Vec2::ZERO, &self.look_settings);
        Ok(())
    }

    /// Changes the dead zones and the turning speed of a gamepad.
    pub fn set_stick_settings(&mut self, settings: StickSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.stick_settings = settings;
        Ok(())
    }

    /// Lays out a touch screen, and forgets the fingers on it. Without a layout, touches do nothing.
    pub fn set_touch_layout(&mut self, layout: TouchLayout) -> Result<(), SettingsError> {
        self.touches = Touches::new(layout)?;
        self.note_buttons();
        Ok(())
    }

    /// Makes a key do something else, or nothing.
    ///
    /// A key is any name. Those bound at first are the web's codes, which Bevy and winit share: `KeyW`, `KeyA`, `KeyS`,
    /// `KeyD` and the arrows; `Space`, `ControlLeft` or `KeyC`, `ShiftLeft`, `AltLeft`, `KeyE` and `KeyQ` for jump,
    /// crouch, sprint, walk, use and ability; `MouseLeft` and `MouseRight` for fire and aim; and `GamepadSouth`,
    /// `GamepadEast`, `GamepadLeftThumb`, `GamepadWest`, `GamepadNorth`, `GamepadRightTrigger` and `GamepadLeftTrigger`
    /// for jump, crouch, sprint, use, ability, fire and aim.
    pub fn bind(&mut self, key: &str, action: Option<Action>) {
        self.keys.bind(key, action);
        self.note_buttons();
    }

    /// A key, or a button of a mouse or a gamepad, went down or came up. Repeats are harmless.
    pub fn key(&mut self, key: &str, is_down: bool) {
        self.keys.set(key, is_down);
        self.note_buttons();
    }

    /// A key went down and came up at once, as a notch of the wheel does.
    pub fn tap(&mut self, key: &str) {
        self.key(key, true);
        self.key(key, false);
    }

    /// The pointer moved, in its own counts: +X is right and +Y is down.
    pub fn move_pointer(&mut self, motion: impl Into<Vec2>) {
        self.look.turn(motion, &self.look_settings);
    }

    /// Where a gamepad's two sticks are, each from -1 to 1 with +X right and +Y away from the player.
    pub fn set_sticks(&mut self, move_stick: impl Into<Vec2>, look_stick: impl Into<Vec2>) {
        (self.move_stick, self.look_stick) = (move_stick.into(), look_stick.into());
    }

    /// A finger came down, in the layout's units from the top left. Where it lands decides what it does until it lifts.
    pub fn touch_down(&mut self, finger: u64, position: impl Into<Vec2>) {
        self.touches.down(finger, position.into());
        self.note_buttons();
    }

    /// A finger moved.
    pub fn touch_move(&mut self, finger: u64, position: impl Into<Vec2>) {
        let motion = self.touches.moved(finger, position.into());
        self.move_pointer(motion);
    }

    /// A finger lifted, or the system took it away.
    pub fn touch_up(&mut self, finger: u64) {
        self.touches.up(finger);
        self.note_buttons();
    }

    /// Lets go of everything, as when the window loses focus and will never hear of the releases.
    pub fn release_all(&mut self) {
        self.keys.release_all();
        self.touches.release_all();
        (self.move_stick, self.look_stick, self.latch) = (Vec2::ZERO, Vec2::ZERO, Latch::default());
    }

    /// Lets the look stick turn the view. Call it once a frame, with the seconds since the last.
    pub fn advance(&mut self, seconds: f32) {
        let turn =
            self.stick_settings.turn(self.look_stick) * (seconds.clamp(0.0, LONGEST_FRAME) / self.look_settings.zoom);
        self.look.turn_by(turn, &self.look_settings);
    }

    /// Turns the view with the platform that the player stands on. Call it for each tick, but not for a replay of one.
    pub fn follow(&mut self, events: &Events) {
        self.look.turn_by(Vec2::X * events.turned, &self.look_settings);
    }

    /// The command for the next tick. Every press since the last is in this one, or else in one soon after.
    pub fn command(&mut self) -> Command {
        let movement = self.keys.take_movement() + self.stick_settings.shape(self.move_stick) + self.touches.movement();
        // A command's square is made round again when it is read, so a diagonal of keys stays exact.
        Command::new(movement, self.look.yaw(), self.look.pitch(), self.latch.take())
    }

    fn note_buttons(&mut self) {
        self.latch.set(self.keys.buttons() | self.touches.buttons());
    }
}
