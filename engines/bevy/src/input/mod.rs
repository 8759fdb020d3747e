//! From Bevy's devices to commands.

mod capture;
mod commands;
mod devices;

use std::ops::{Deref, DerefMut};

use bevy::input::InputSystems;
use bevy::prelude::*;
use surefoot::arena::{self, ArenaSettings, CameraRig, View};
use surefoot::motion::{Action, Buttons, Sampler, TouchLayout, Zone};

pub use self::capture::PointerCapture;
pub(crate) use self::commands::{command_characters, command_with};
use crate::SurefootSystems;

const DPAD: [(&str, Action); 4] = [
    ("GamepadDPadUp", Action::Forward),
    ("GamepadDPadDown", Action::Back),
    ("GamepadDPadLeft", Action::Left),
    ("GamepadDPadRight", Action::Right),
];

/// Feeds each [`PlayerInput`] from the keyboard, the mouse, gamepads and touch, in `PreUpdate`.
#[derive(Debug, Default)]
pub struct PlayerInputPlugin;

impl Plugin for PlayerInputPlugin {
    fn build(&self, app: &mut App) {
        let systems = (devices::read_keyboard_and_mouse, devices::read_gamepads, devices::read_touches);
        app.init_resource::<PointerCapture>().add_systems(
            PreUpdate,
            (systems.chain(), devices::finish_frame, capture::capture_pointer)
                .chain()
                .after(InputSystems)
                .in_set(SurefootSystems::Devices)
                // A server has no devices.
                .run_if(resource_exists::<ButtonInput<KeyCode>>),
        );
    }
}

/// A person's devices, as a [`Sampler`] with its bindings and look. On a character, it gives that its commands.
///
/// A key has the name of its `KeyCode`, such as `KeyW`. Buttons are `MouseLeft`, `GamepadSouth` and so on, and the
/// wheel is `WheelUp` and `WheelDown`. A gamepad's `LeftTrigger` is `GamepadLeftBumper`, and its `LeftTrigger2` is
/// `GamepadLeftTrigger`.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default, Clone, Debug)]
pub struct PlayerInput {
    /// While this is `false`, as in a menu, nothing is held and the view does not turn.
    pub enabled: bool,
    /// Whether it listens to the keyboard and the mouse.
    pub keyboard_and_mouse: bool,
    /// The gamepads that it listens to.
    pub gamepads: Gamepads,
    /// Lays out the touch screen for a window of this size, in logical pixels. By default a stick is on the left, the look on the right,
    /// and jump in the bottom right corner. With `None`, touches do nothing.
    #[reflect(ignore)]
    pub touch: Option<fn(Vec2) -> TouchLayout>,
    #[reflect(ignore)]
    sampler: arena::Sampler,
    #[reflect(ignore)]
    layout: TouchLayout,
    #[reflect(ignore)]
    pointing_finger: Option<u64>,
    /// The cursor's pixel and the window's size, a frame ago.
    #[reflect(ignore)]
    cursor: Option<(Vec2, Vec2)>,
    /// An arena's view, and where the player is drawn in it.
    #[reflect(ignore)]
    pub(crate) outlook: Option<(View, Vec2)>,
}

/// Which gamepads a [`PlayerInput`] listens to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gamepads {
    /// All that are connected.
    #[default]
    All,
    /// The one on this entity, as for a split screen.
    One(Entity),
    /// None.
    None,
}

impl PlayerInput {
    /// The command for the next tick in an arena. Its pointer is measured in the view of the player's arena camera, or
    /// without one from the middle of the window.
    pub fn arena_command(&mut self) -> arena::Command {
        let usual = || CameraRig::new(&ArenaSettings::default()).ok().map(|rig| (rig.view(), rig.view().centre));
        let Some((view, centre)) = self.outlook.or_else(usual) else { return arena::Command::default() };
        self.sampler.command(&view, centre)
    }
}

impl Default for PlayerInput {
    fn default() -> Self {
        let mut sampler = arena::Sampler::default();
        DPAD.into_iter().for_each(|(key, action)| sampler.controls.bind(key, Some(action)));
        Self {
            enabled: true,
            keyboard_and_mouse: true,
            gamepads: Gamepads::All,
            touch: Some(stick_look_and_jump),
            sampler,
            layout: default(),
            pointing_finger: None,
            cursor: None,
            outlook: None,
        }
    }
}

impl Deref for PlayerInput {
    type Target = Sampler;

    fn deref(&self) -> &Sampler {
        &self.sampler.controls
    }
}

impl DerefMut for PlayerInput {
    fn deref_mut(&mut self) -> &mut Sampler {
        &mut self.sampler.controls
    }
}

impl Gamepads {
    fn include(self, gamepad: Entity) -> bool {
        self == Self::All || self == Self::One(gamepad)
    }
}

fn stick_look_and_jump(window: Vec2) -> TouchLayout {
    TouchLayout::halves(window).with_button(Zone::new(window - window.min_element() / 4.0, window), Buttons::JUMP)
}
