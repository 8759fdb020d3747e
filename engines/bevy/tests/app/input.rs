use std::time::Duration;

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent,
    RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
use bevy_surefoot::Gamepads;
use bevy_surefoot::prelude::*;

use crate::harness::*;

struct Desk {
    app: App,
    window: Entity,
    player: Entity,
}

impl Desk {
    fn of(player: impl Bundle) -> Self {
        let mut app = app_with(|app| _ = app.add_plugins(InputPlugin).insert_resource(PointerCapture::OnClick));
        app.listen::<Jumped>().spawn(floor());
        let (window, player) =
            (app.spawn((Window::default(), PrimaryWindow)), app.spawn((player, PlayerInput::default())));
        app.frames(5);
        Self { app, window, player }
    }

    fn new() -> Self {
        Self::of(FirstPersonController::default())
    }

    fn send(&mut self, message: impl Message) -> &mut Self {
        self.app.world_mut().write_message(message);
        self
    }

    fn key(&mut self, key_code: KeyCode, state: ButtonState) -> &mut Self {
        self.send(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window: self.window,
        })
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> &mut Self {
        self.send(TouchInput { phase, position, window: self.window, force: None, id })
    }

    fn plug(&mut self, gamepad: Entity, connection: GamepadConnection) -> &mut Self {
        let event = GamepadConnectionEvent::new(gamepad, connection);
        self.send(event.clone()).send(RawGamepadEvent::Connection(event))
    }

    fn gamepad(&mut self) -> Entity {
        let gamepad = self.app.spawn(());
        self.plug(gamepad, GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None })
            .app
            .frames(1);
        gamepad
    }

    fn velocity(&mut self) -> Vec3 {
        self.app.frames(40).the::<CharacterState>(self.player).velocity
    }

    fn yaw(&mut self) -> f32 {
        self.app.frames(1).the::<CharacterState>(self.player).look.yaw()
    }
}

fn run() -> Vec3 {
    Vec3::NEG_Z * FirstPersonSettings::default().run_speed
}

#[test]
fn a_key_runs_until_it_is_let_go_or_the_game_stops_listening() {
    let endings: [fn(&mut Desk); 3] = [
        |desk| _ = desk.key(KeyCode::KeyW, ButtonState::Released),
        |desk| _ = desk.send(KeyboardFocusLost),
        |desk| desk.app.edit(desk.player, |input: &mut PlayerInput| input.enabled = false),
    ];
    for end in endings {
        let mut desk = Desk::new();
        assert_near(desk.key(KeyCode::KeyW, ButtonState::Pressed).velocity(), run(), 0.01);
        end(&mut desk);
        assert_eq!(desk.velocity(), Vec3::ZERO);
    }
}

#[test]
fn a_tap_between_two_ticks_jumps_once() {
    let mut desk = Desk::new();
    desk.app.frame_time(Duration::from_millis(2));
    desk.key(KeyCode::Space, ButtonState::Pressed).key(KeyCode::Space, ButtonState::Released);
    assert_eq!(desk.app.frames(600).heard::<Jumped>().len(), 1);
}

#[test]
fn the_mouse_turns_the_view_only_between_a_click_and_escape() {
    let (mut desk, right) = (Desk::new(), MouseMotion { delta: Vec2::X * 100.0 });
    assert_eq!(desk.send(right).yaw(), 0.0);
    desk.send(MouseButtonInput { button: MouseButton::Left, state: ButtonState::Pressed, window: desk.window }).yaw();
    assert_eq!(desk.app.the::<CursorOptions>(desk.window).grab_mode, CursorGrabMode::Locked);
    assert!((desk.send(right).yaw() + 10.0).abs() < 0.01);
    assert_eq!(desk.app.the::<CharacterCommand>(desk.player).buttons(), Buttons::NONE);
    let turned = desk.key(KeyCode::Escape, ButtonState::Pressed).yaw();
    assert_eq!(desk.send(right).yaw(), turned);
}

#[test]
fn the_view_starts_as_the_transform_faces_and_follows_a_turn_by_the_game() {
    let mut desk = Desk::of((FirstPersonController::default(), Transform::default().looking_to(Vec3::NEG_X, Vec3::Y)));
    assert!((desk.yaw() - 90.0).abs() < 0.01);
    desk.app.edit(desk.player, |transform: &mut Transform| transform.look_to(Vec3::X, Vec3::Y));
    assert!((desk.yaw() + 90.0).abs() < 0.01);
    desk.app.edit(desk.player, |state: &mut CharacterState| state.look = default());
    assert_eq!([desk.yaw(), desk.yaw()], [0.0; 2]);
}

#[test]
fn a_gamepad_runs_turns_and_jumps_until_it_is_unplugged() {
    let mut desk = Desk::new();
    let pad = desk.gamepad();
    let axis = |axis, value| RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(pad, axis, value));
    assert_near(desk.send(axis(GamepadAxis::LeftStickY, 1.0)).velocity(), run(), 0.01);
    desk.send(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(pad, GamepadButton::South, 1.0)));
    desk.send(axis(GamepadAxis::RightStickX, 1.0)).app.frames(10);
    assert!(desk.yaw() < -10.0 && desk.app.heard::<Jumped>().len() == 1);
    desk.plug(pad, GamepadConnection::Disconnected).velocity();
    assert_eq!((desk.velocity(), desk.app.the::<CharacterCommand>(desk.player).buttons()), (Vec3::ZERO, Buttons::NONE));
}

#[test]
fn a_player_of_a_split_screen_hears_only_its_own_gamepad() {
    let mut desk = Desk::new();
    let (own, other) = (desk.gamepad(), desk.gamepad());
    desk.app.edit(desk.player, |input: &mut PlayerInput| {
        (input.gamepads, input.keyboard_and_mouse) = (Gamepads::One(own), false)
    });
    let push = |pad| RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(pad, GamepadAxis::LeftStickY, 1.0));
    assert_eq!(desk.send(push(other)).key(KeyCode::KeyA, ButtonState::Pressed).velocity(), Vec3::ZERO);
    assert_near(desk.send(push(own)).velocity(), run(), 0.01);
}

#[test]
fn fingers_run_look_and_jump() {
    let mut desk = Desk::new();
    desk.touch(1, TouchPhase::Started, vec2(200.0, 600.0)).touch(1, TouchPhase::Moved, vec2(200.0, 200.0));
    assert_near(desk.velocity(), run(), 0.01);
    assert_eq!(desk.touch(1, TouchPhase::Ended, Vec2::ZERO).velocity(), Vec3::ZERO);
    assert!(
        desk.touch(2, TouchPhase::Started, vec2(800.0, 300.0)).touch(2, TouchPhase::Moved, vec2(900.0, 300.0)).yaw()
            < -5.0
    );
    desk.touch(3, TouchPhase::Started, vec2(1250.0, 700.0)).velocity();
    assert_eq!(desk.app.heard::<Jumped>().len(), 1);
}

#[test]
fn a_blob_goes_towards_the_cursor() {
    let mut desk = Desk::of(ArenaController::<16>(ArenaSettings::blob()));
    desk.app.spawn(ArenaCamera::new(desk.player));
    desk.app.edit(desk.window, |window: &mut Window| window.set_cursor_position(Some(vec2(940.0, 60.0))));
    assert_near(desk.app.frames(30).place(desk.player).normalize(), vec3(1.0, 1.0, 0.0).normalize(), 0.1);
}
