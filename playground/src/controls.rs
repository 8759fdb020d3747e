//! The playground's own keys, and whether the mouse and the keyboard are the game's or the panels'.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::EguiGlobalSettings;
use bevy_egui::input::{EguiWantsInput, egui_wants_any_keyboard_input};
use bevy_surefoot::{PlayerInput, PlayerInputPlugin, PointerCapture};
use surefoot_games::command_line::Choice;

use crate::session::Session;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(PlayerInputPlugin)
        .insert_resource(PointerCapture::OnClick)
        .init_resource::<Toggles>()
        .add_systems(Update, (press_keys.run_if(not(egui_wants_any_keyboard_input)), share_devices).chain());
    app.world_mut().spawn(PlayerInput::default());
}

#[derive(Resource, Default)]
pub(crate) struct Toggles {
    pub(crate) network: bool,
    pub(crate) tuning: bool,
    pub(crate) ghosts: bool,
    pub(crate) hides_help: bool,
    /// Whether the mouse turns the view.
    pub(crate) is_aiming: bool,
}

fn press_keys(keys: Res<ButtonInput<KeyCode>>, mut toggles: ResMut<Toggles>, mut session: ResMut<Session>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Digit1 if session.is_host => session.wanted = Choice::Shooter,
            KeyCode::Digit2 if session.is_host => session.wanted = Choice::Platformer,
            KeyCode::Digit3 if session.is_host => session.wanted = Choice::Blobs,
            KeyCode::KeyN if session.theatre.is_none() => toggles.network ^= true,
            KeyCode::KeyT if session.theatre.is_none() => toggles.tuning ^= true,
            KeyCode::KeyG => toggles.ghosts ^= true,
            KeyCode::KeyH => toggles.hides_help ^= true,
            KeyCode::KeyR => session.give_up(),
            _ => {}
        }
    }
}

fn share_devices(
    (session, panels, keys): (Res<Session>, Res<EguiWantsInput>, Res<ButtonInput<KeyCode>>),
    window: Single<(&Window, &mut CursorOptions)>,
    mut input: Single<&mut PlayerInput>,
    mut toggles: ResMut<Toggles>,
    mut egui: ResMut<EguiGlobalSettings>,
) {
    let (window, mut cursor) = window.into_inner();
    let is_on_panel = !toggles.is_aiming && panels.wants_any_pointer_input();
    let opens_panel =
        (keys.just_pressed(KeyCode::KeyN) && toggles.network) || (keys.just_pressed(KeyCode::KeyT) && toggles.tuning);
    let has_no_aim = session.game != Choice::Shooter || session.theatre.is_some();
    // The plugin grabs at any click, and the desktop hears of that only at the end of the frame.
    if cursor.grab_mode != CursorGrabMode::None && (is_on_panel || opens_panel || has_no_aim) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    }
    toggles.is_aiming = cursor.grab_mode != CursorGrabMode::None;

    let to_panels = &mut egui.input_system_settings;
    to_panels.run_write_pointer_button_messages = !toggles.is_aiming;
    to_panels.run_write_window_pointer_moved_messages = !toggles.is_aiming;
    to_panels.run_write_mouse_wheel_messages_system = !toggles.is_aiming;
    to_panels.run_write_keyboard_input_messages_system = !toggles.is_aiming;
    input.enabled = toggles.is_aiming || !panels.wants_keyboard_input();
    session.point_at(window.cursor_position().filter(|_| !is_on_panel), window.size());
}
