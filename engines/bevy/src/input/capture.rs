//! Who has the mouse: the game, or the desktop.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

/// Whether the plugin grabs the cursor. The mouse turns the view only while the primary window has grabbed it, whoever
/// made that so.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PointerCapture {
    /// The plugin leaves the cursor alone.
    #[default]
    Manual,
    /// A click grabs and hides it, and presses nothing. Escape or a loss of focus frees it.
    OnClick,
}

pub(super) fn capture_pointer(
    capture: Res<PointerCapture>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    mut had_focus: Local<bool>,
) {
    let (window, mut cursor) = window.into_inner();
    let lost_focus = std::mem::replace(&mut *had_focus, window.focused) && !window.focused;
    if *capture == PointerCapture::Manual {
        return;
    }
    if lost_focus || keys.just_pressed(KeyCode::Escape) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if mouse.just_pressed(MouseButton::Left) && cursor.grab_mode == CursorGrabMode::None {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    }
}
