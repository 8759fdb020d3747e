//! Hands on each device's messages. Its state alone would lose a press that starts and ends within a frame.

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{GamepadButtonStateChangedEvent, GamepadConnectionEvent};
use bevy::input::keyboard::{KeyboardFocusLost, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

use super::{PlayerInput, PointerCapture};

#[derive(SystemParam)]
pub(super) struct Mouse<'w, 's> {
    buttons: MessageReader<'w, 's, MouseButtonInput>,
    wheel: MessageReader<'w, 's, MouseWheel>,
    motion: MessageReader<'w, 's, MouseMotion>,
    capture: Res<'w, PointerCapture>,
}

pub(super) fn read_keyboard_and_mouse(
    mut inputs: Query<&mut PlayerInput>,
    mut keys: MessageReader<KeyboardInput>,
    mut mouse: Mouse,
    window: Option<Single<(&Window, &CursorOptions), With<PrimaryWindow>>>,
) {
    let is_grabbed = window.as_ref().is_none_or(|window| window.1.grab_mode != CursorGrabMode::None);
    let is_playing = is_grabbed || *mouse.capture == PointerCapture::Manual;

    let mut presses: Vec<_> = keys.read().map(|key| (format!("{:?}", key.key_code), key.state.is_pressed())).collect();
    let clicks = mouse.buttons.read().filter(|click| is_playing || !click.state.is_pressed());
    presses.extend(clicks.map(|click| (format!("Mouse{:?}", click.button), click.state.is_pressed())));
    for notch in mouse.wheel.read().filter(|notch| is_playing && notch.y != 0.0) {
        let name = if notch.y > 0.0 { "WheelUp" } else { "WheelDown" };
        presses.extend([true, false].map(|is_down| (name.to_owned(), is_down)));
    }
    let motion: Vec2 = mouse.motion.read().filter(|_| is_grabbed).map(|motion| motion.delta).sum();
    let pointer = window.and_then(|window| Some((window.0.cursor_position()?, window.0.size())));

    for mut input in inputs.iter_mut().filter(|input| input.enabled && input.keyboard_and_mouse) {
        presses.iter().for_each(|(name, is_down)| input.key(name, *is_down));
        input.move_pointer(motion);
        // A cursor that rests must not take the pointer from a stick or a finger.
        if let Some((pixel, size)) = pointer.filter(|_| input.cursor != pointer) {
            input.sampler.point_at(pixel, size);
        }
        input.cursor = pointer;
    }
}

pub(super) fn read_gamepads(
    mut inputs: Query<&mut PlayerInput>,
    mut presses: MessageReader<GamepadButtonStateChangedEvent>,
    mut connections: MessageReader<GamepadConnectionEvent>,
    gamepads: Query<(Entity, &Gamepad)>,
) {
    let mut presses: Vec<_> =
        presses.read().map(|press| (press.entity, press.button, press.state.is_pressed())).collect();
    // One that is unplugged never says that its buttons came up.
    for gone in connections.read().filter(|connection| connection.disconnected()) {
        presses.extend(GamepadButton::all().map(|button| (gone.gamepad, button, false)));
    }
    for mut input in inputs.iter_mut().filter(|input| input.enabled) {
        let chosen = input.gamepads;
        for &(_, button, is_down) in presses.iter().filter(|(gamepad, ..)| chosen.include(*gamepad)) {
            input.key(&name_of(button), is_down);
        }
        let furthest = |stick: fn(&Gamepad) -> Vec2| {
            let pushes = gamepads.iter().filter(|(gamepad, _)| chosen.include(*gamepad)).map(|(_, state)| stick(state));
            pushes.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
        };
        let look = furthest(Gamepad::right_stick);
        input.set_sticks(furthest(Gamepad::left_stick), look);
        input.sampler.aim_with_stick(look);
    }
}

fn name_of(button: GamepadButton) -> String {
    match button {
        GamepadButton::LeftTrigger => "GamepadLeftBumper".to_owned(),
        GamepadButton::RightTrigger => "GamepadRightBumper".to_owned(),
        GamepadButton::LeftTrigger2 => "GamepadLeftTrigger".to_owned(),
        GamepadButton::RightTrigger2 => "GamepadRightTrigger".to_owned(),
        _ => format!("Gamepad{button:?}"),
    }
}

pub(super) fn read_touches(
    mut inputs: Query<&mut PlayerInput>,
    mut touches: MessageReader<TouchInput>,
    windows: Query<&Window>,
) {
    for touch in touches.read() {
        let Ok(size) = windows.get(touch.window).map(Window::size) else { continue };
        for mut input in inputs.iter_mut().filter(|input| input.enabled) {
            let Some(layout) = input.touch.map(|lay_out| lay_out(size)) else { continue };
            if layout != input.layout {
                if let Err(error) = input.set_touch_layout(layout.clone()) {
                    error!("the touch layout is refused: {error}");
                }
                input.layout = layout;
            }
            follow_finger(&mut input, touch, size);
        }
    }
}

fn follow_finger(input: &mut PlayerInput, touch: &TouchInput, window: Vec2) {
    let TouchInput { id, position, .. } = *touch;
    match touch.phase {
        TouchPhase::Started => {
            input.touch_down(id, position);
            if Rect::from_corners(input.layout.look.min, input.layout.look.max).contains(position) {
                input.pointing_finger = Some(id);
            }
        }
        TouchPhase::Moved => input.touch_move(id, position),
        TouchPhase::Ended | TouchPhase::Canceled => {
            input.touch_up(id);
            if input.pointing_finger.take_if(|finger| *finger == id).is_some() {
                input.sampler.lift_pointer();
            }
        }
    }
    if input.pointing_finger == Some(id) {
        input.sampler.point_at(position, window);
    }
}

pub(super) fn finish_frame(
    mut inputs: Query<&mut PlayerInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    time: Res<Time<Real>>,
) {
    let lost_focus = focus_losses.read().count() > 0;
    for mut input in &mut inputs {
        if lost_focus || !input.enabled {
            input.sampler.release_all();
            (input.cursor, input.pointing_finger) = (None, None);
        }
        input.advance(time.delta_secs());
    }
}
