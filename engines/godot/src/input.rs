//! From InputMap actions, the mouse and touch to commands.

use godot::classes::input::MouseMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{
    Input, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey, InputEventMouseButton,
    InputEventMouseMotion, InputEventScreenDrag, InputEventScreenTouch, InputMap, ProjectSettings, match_class,
};
use godot::global::{JoyAxis, JoyButton, Key, MouseButton};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use surefoot::glam::Vec2;
use surefoot::motion::{Action, Buttons, Command, Orbit, Sampler, TouchLayout};

use crate::characters::{SurefootCharacter3D, is_character, pawn_of};
use crate::placement::Across;
use crate::report::{Outcome, is_editing, logged, refuse, warnings};
use crate::revision::{Revision, Sources};
use crate::settings::{Slot, SurefootLookSettings, SurefootStickSettings};

/// Before a client samples, and before the game's scripts read the look.
const PRIORITY: i32 = -200;
/// How far an arena's pointer is from the player when the look stick is pushed fully.
const STICK_REACH: f32 = 200.0;

/// What an action of the default name starts with, if the project does not define it.
enum Binding {
    Key(Key),
    Mouse(MouseButton),
    Pad(JoyButton),
    Axis(JoyAxis, f32),
}

macro_rules! input {
    ($($(#[doc = $help:literal])? $action:ident $(as $name:ident)?: $($binding:ident($($part:expr),+)),*;)+) => {
        /// Drives its parent, a character, from InputMap actions, the mouse and touch. In a match it acts only on the
        /// player's own. An action that keeps its default name gets the usual keys, unless the project defines it.
        /// The properties from `move_forward` on, and `use` for `Surefoot.USE`, each name an action, or are empty for none.
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub(crate) struct SurefootInput {
            /// While off, nothing is pressed. Turn it off under a menu or a chat box. On or off, the node takes the place
            /// of its character's `set_command`.
            #[export]
            #[init(val = true)]
            enabled: bool,
            /// In 3D, a click captures the mouse and `ui_cancel` frees it. The mouse turns the view only while captured.
            #[export]
            #[init(val = true)]
            captures_mouse: bool,
            /// Makes the left half of a touch screen a stick, and has the right half turn the view or point. For
            /// buttons, give a `TouchScreenButton` the action.
            #[export]
            #[init(val = true)]
            touch: bool,
            /// Empty means the defaults, which a script gets as a resource that it can edit.
            #[export]
            #[var(get, set)]
            look_settings: PhantomVar<Option<Gd<SurefootLookSettings>>>,
            /// Empty means the defaults, which a script gets as a resource that it can edit.
            #[export]
            #[var(get, set)]
            stick_settings: PhantomVar<Option<Gd<SurefootStickSettings>>>,
            $(
                $(#[doc = $help])?
                #[export]
                $(#[var(rename = $name)])?
                #[init(val = default_action(stringify!($action)))]
                $action: StringName,
            )+
            look_slot: Slot<SurefootLookSettings>,
            stick_slot: Slot<SurefootStickSettings>,
            pub(crate) sampler: Sampler,
            /// For each button: whether an event has told of its press, which the interface may then have taken.
            announced: [bool; 8],
            held: [bool; 8],
            pointer: Pointer,
            screen: Vector2,
            orbit: Option<Orbit>,
            revision: Revision,
            sources: Sources,
            base: Base<Node>,
        }

        impl SurefootInput {
            fn actions(&self) -> Vec<(&StringName, StringName, Vec<Binding>)> {
                vec![$((&self.$action, default_action(stringify!($action)), vec![$(Binding::$binding($($part),+)),*]),)+]
            }
        }
    };
}

input! {
    /// The action that moves forward, or up in 2D.
    move_forward: Key(Key::W), Key(Key::UP), Axis(JoyAxis::LEFT_Y, -1.0);
    /// The action that moves back, or down in 2D.
    move_back: Key(Key::S), Key(Key::DOWN), Axis(JoyAxis::LEFT_Y, 1.0);
    /// The action that moves left.
    move_left: Key(Key::A), Key(Key::LEFT), Axis(JoyAxis::LEFT_X, -1.0);
    /// The action that moves right.
    move_right: Key(Key::D), Key(Key::RIGHT), Axis(JoyAxis::LEFT_X, 1.0);
    /// The action that turns the view up.
    look_up: Axis(JoyAxis::RIGHT_Y, -1.0);
    /// The action that turns the view down.
    look_down: Axis(JoyAxis::RIGHT_Y, 1.0);
    /// The action that turns the view left.
    look_left: Axis(JoyAxis::RIGHT_X, -1.0);
    /// The action that turns the view right.
    look_right: Axis(JoyAxis::RIGHT_X, 1.0);
    /// The action that holds `Surefoot.JUMP`.
    jump: Key(Key::SPACE), Pad(JoyButton::A);
    /// The action that holds `Surefoot.CROUCH`.
    crouch: Key(Key::CTRL), Key(Key::C), Pad(JoyButton::B);
    /// The action that holds `Surefoot.SPRINT`.
    sprint: Key(Key::SHIFT), Pad(JoyButton::LEFT_STICK);
    /// The action that holds `Surefoot.WALK`.
    walk: Key(Key::ALT);
    /// The action that holds `Surefoot.AIM`.
    aim: Mouse(MouseButton::RIGHT), Axis(JoyAxis::TRIGGER_LEFT, 1.0);
    /// The action that holds `Surefoot.FIRE`.
    fire: Mouse(MouseButton::LEFT), Axis(JoyAxis::TRIGGER_RIGHT, 1.0);
    // Its help is in the class's, since `godot` would list it as `use_`.
    use_ as use: Key(Key::E), Pad(JoyButton::X);
    /// The action that holds `Surefoot.ABILITY`.
    ability: Key(Key::Q), Pad(JoyButton::Y);
}

/// What an arena's player points with.
#[derive(Clone, Copy, Default)]
enum Pointer {
    #[default]
    Nothing,
    Mouse(Vector2),
    Finger(i32, Vector2),
    Stick(Vec2),
}

/// The sampler's names for the buttons, in the order of their bits.
const BUTTON_KEYS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

#[godot_api]
impl INode for SurefootInput {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !is_editing() => self.enter(),
            NodeNotification::EXIT_TREE => _ = self.pawn().inspect(|pawn| pawn.remove_input(&self.to_gd())),
            NodeNotification::PROCESS if !is_editing() => {
                self.poll();
                self.sampler.advance(self.base().get_process_delta_time() as f32);
            }
            NodeNotification::APPLICATION_FOCUS_OUT | NodeNotification::PAUSED => self.release(),
            NodeNotification::EDITOR_PRE_SAVE => self.base_mut().update_configuration_warnings(),
            _ => {}
        }
    }

    fn input(&mut self, event: Gd<InputEvent>) {
        for (button, action) in self.button_actions() {
            self.announced[button] |= event.is_action_pressed(&action);
        }
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        self.feed(event);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.look_slot.validate("look_settings", property);
        self.stick_slot.validate("stick_settings", property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }
}

#[godot_api]
impl SurefootInput {
    /// Takes an event that the interface left. The node does this by itself, unless a script has `_unhandled_input`.
    #[func]
    fn feed(&mut self, event: Gd<InputEvent>) {
        // Godot makes up clicks for touches, which would fire.
        let is_emulated = event.get_device() == InputEvent::DEVICE_ID_EMULATION;
        if !self.is_active() || (is_emulated && event.is_class("InputEventMouse")) || self.capture_with(&event) {
            return;
        }
        self.refresh_settings();
        for (button, action) in self.button_actions().into_iter().filter(|(_, action)| event.is_action(action)) {
            // An action can have several keys, and holds until the last is let go.
            if event.is_action_pressed(&action) || !Input::singleton().is_action_pressed(&action) {
                self.hold(button, event.is_action_pressed_ex(&action).allow_echo(true).done());
            }
        }
        match_class! { event,
            motion @ InputEventMouseMotion => {
                self.pointer = Pointer::Mouse(motion.get_position());
                if Input::singleton().get_mouse_mode() == MouseMode::CAPTURED {
                    self.turn(motion.get_screen_relative());
                }
            },
            touch @ InputEventScreenTouch => self.touch_at(touch.get_index(), touch.get_position(), touch.is_pressed()),
            drag @ InputEventScreenDrag => {
                self.sampler.touch_move(drag.get_index() as u64, drag.get_position().across());
                if matches!(self.pointer, Pointer::Finger(finger, _) if finger == drag.get_index()) {
                    self.pointer = Pointer::Finger(drag.get_index(), drag.get_position());
                }
            },
            _ => {}
        }
    }

    /// Turns the view as this motion of the mouse would, for a gyroscope or a control of your own.
    #[func]
    fn turn(&mut self, motion: Vector2) {
        self.refresh_settings();
        self.sampler.move_pointer(motion.across());
    }

    /// What is wrong with the set-up, as the editor's warning shows it.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        let is_on_character = self.base().get_parent().is_some_and(|parent| is_character(&parent));
        let parent = if is_on_character { Ok(()) } else { refuse("its parent must be a Surefoot character") };
        // The editor's own InputMap is not the project's.
        let is_known = |action: &StringName| {
            ProjectSettings::singleton().has_setting(&format!("input/{action}"))
                || InputMap::singleton().has_action(action)
        };
        let actions = self.actions();
        let unknown = actions
            .iter()
            .filter(|(action, default, _)| !(action.is_empty() || *action == default || is_known(action)));
        let unknown = unknown.map(|(action, ..)| refuse(format!("the Input Map has no action `{action}`")));
        warnings([parent, self.configure(&mut Sampler::default(), &mut Sources::default())].into_iter().chain(unknown))
    }

    #[func]
    fn get_look_settings(&self) -> Option<Gd<SurefootLookSettings>> {
        self.look_slot.get()
    }

    #[func]
    fn set_look_settings(&mut self, settings: Option<Gd<SurefootLookSettings>>) {
        self.look_slot.set(settings);
    }

    #[func]
    fn get_stick_settings(&self) -> Option<Gd<SurefootStickSettings>> {
        self.stick_slot.get()
    }

    #[func]
    fn set_stick_settings(&mut self, settings: Option<Gd<SurefootStickSettings>>) {
        self.stick_slot.set(settings);
    }
}

impl SurefootInput {
    pub(crate) fn command(&mut self) -> Command {
        self.poll();
        self.sampler.command()
    }

    /// Where an arena's player points, from its centre. Zero is nowhere.
    pub(crate) fn pointer_from(&self, centre: Vec2) -> Vec2 {
        let canvas = self.base().get_viewport().map(|viewport| viewport.get_canvas_transform());
        match (self.pointer, canvas.filter(|canvas| canvas.determinant() != 0.0)) {
            (Pointer::Stick(push), _) => push * STICK_REACH,
            (Pointer::Mouse(pixel) | Pointer::Finger(_, pixel), Some(canvas)) => {
                (canvas.affine_inverse() * pixel).across() - centre
            }
            _ => Vec2::ZERO,
        }
    }

    /// The camera whose limits of pitch count, in place of the look settings'.
    pub(crate) fn limit_to(&mut self, orbit: Option<Orbit>) {
        self.orbit = orbit;
        self.revision.raise();
    }

    fn enter(&mut self) {
        for (action, _, bindings) in self.actions().into_iter().filter(|(action, default, _)| *action == default) {
            let mut map = InputMap::singleton();
            if !map.has_action(action) {
                map.add_action(action);
                bindings.into_iter().for_each(|binding| map.action_add_event(action, &binding.event()));
            }
        }
        for (key, bit) in BUTTON_KEYS.iter().zip(0..) {
            self.sampler.bind(key, Some(Action::Hold(Buttons::from_bits(1 << bit))));
        }
        if let Some(character) =
            self.base().get_parent().and_then(|parent| parent.try_cast::<SurefootCharacter3D>().ok())
        {
            self.sampler.look = character.bind().puppet().state.get().look;
        }
        self.pawn().inspect(|pawn| pawn.add_input(self.to_gd()));
        self.base_mut().set_process_priority(PRIORITY);
        self.base_mut().set_process(true);
    }

    fn pawn(&self) -> Option<std::rc::Rc<dyn crate::characters::Pawn>> {
        pawn_of(&self.base().get_parent()?)
    }

    fn is_active(&self) -> bool {
        self.enabled && !is_editing() && self.pawn().is_some_and(|pawn| pawn.is_mine())
    }

    fn button_actions(&self) -> Vec<(usize, StringName)> {
        let all =
            [&self.jump, &self.crouch, &self.sprint, &self.walk, &self.aim, &self.fire, &self.use_, &self.ability];
        all.into_iter().cloned().enumerate().filter(|(_, action)| InputMap::singleton().has_action(action)).collect()
    }

    fn hold(&mut self, button: usize, is_down: bool) {
        self.held[button] = is_down;
        self.sampler.key(BUTTON_KEYS[button], is_down);
    }

    fn release(&mut self) {
        self.sampler.release_all();
        (self.held, self.pointer) = ([false; 8], Pointer::Nothing);
    }

    /// Reads the sticks, and catches what no event told: `Input.action_press`, and a release that the interface took.
    fn poll(&mut self) {
        if !self.is_active() {
            return self.release();
        }
        self.refresh_settings();
        let input = Input::singleton();
        for (button, action) in self.button_actions() {
            let is_down = input.is_action_pressed(&action);
            self.announced[button] &= is_down;
            if is_down != self.held[button] && !self.announced[button] {
                self.hold(button, is_down);
            }
        }
        // Raw, since the sampler has a round dead zone of its own.
        let push = |action: &StringName| {
            if InputMap::singleton().has_action(action) { input.get_action_raw_strength(action) } else { 0.0 }
        };
        let stick =
            |[right, left, up, down]: [&StringName; 4]| Vec2::new(push(right) - push(left), push(up) - push(down));
        let look = stick([&self.look_right, &self.look_left, &self.look_up, &self.look_down]);
        self.sampler.set_sticks(stick([&self.move_right, &self.move_left, &self.move_forward, &self.move_back]), look);
        if look.length() > 0.25 {
            self.pointer = Pointer::Stick(look * Vec2::new(1.0, -1.0));
        } else if matches!(self.pointer, Pointer::Stick(_)) {
            self.pointer = Pointer::Nothing;
        }
    }

    /// Returns whether the event went to capturing or freeing the mouse.
    fn capture_with(&self, event: &Gd<InputEvent>) -> bool {
        let mut input = Input::singleton();
        let is_3d = self.base().get_parent().is_some_and(|parent| parent.is_dynamic_class_of::<SurefootCharacter3D>());
        let mode = match input.get_mouse_mode() {
            _ if !(self.captures_mouse && is_3d) => return false,
            MouseMode::CAPTURED if event.is_action_pressed("ui_cancel") => MouseMode::VISIBLE,
            MouseMode::VISIBLE if event.is_dynamic_class_of::<InputEventMouseButton>() && event.is_pressed() => {
                MouseMode::CAPTURED
            }
            _ => return false,
        };
        input.set_mouse_mode(mode);
        true
    }

    fn touch_at(&mut self, finger: i32, position: Vector2, is_down: bool) {
        if !is_down {
            self.sampler.touch_up(finger as u64);
            if matches!(self.pointer, Pointer::Finger(pointing, _) if pointing == finger) {
                self.pointer = Pointer::Nothing;
            }
        } else if let Some(screen) =
            self.base().get_viewport().map(|own| own.get_visible_rect().size).filter(|_| self.touch)
        {
            if std::mem::replace(&mut self.screen, screen) != screen {
                logged(self.sampler.set_touch_layout(TouchLayout::halves(screen.across())).map_err(Into::into));
            }
            self.sampler.touch_down(finger as u64, position.across());
            if position.x > screen.x / 2.0 {
                self.pointer = Pointer::Finger(finger, position);
            }
        }
    }

    fn refresh_settings(&mut self) {
        if self.sources.are_stale() {
            let (mut sampler, mut sources) = (std::mem::take(&mut self.sampler), Sources::default());
            logged(self.configure(&mut sampler, &mut sources).map_err(|refusal| refusal.at(&self.to_gd().upcast())));
            (self.sampler, self.sources) = (sampler, sources);
        }
    }

    fn configure(&self, sampler: &mut Sampler, sources: &mut Sources) -> Outcome {
        sources.add(&self.revision);
        let (look, stick) = (self.look_slot.read(sources), self.stick_slot.read(sources));
        sampler.set_look_settings(self.orbit.iter().fold(look?, |look, orbit| orbit.limit(look)))?;
        Ok(sampler.set_stick_settings(stick?)?)
    }
}

impl Binding {
    fn event(self) -> Gd<InputEvent> {
        let mut event: Gd<InputEvent> = match self {
            Self::Key(key) => made::<InputEventKey>(|event| event.set_physical_keycode(key)),
            Self::Mouse(button) => made::<InputEventMouseButton>(|event| event.set_button_index(button)),
            Self::Pad(button) => made::<InputEventJoypadButton>(|event| event.set_button_index(button)),
            Self::Axis(axis, sign) => made::<InputEventJoypadMotion>(|event| {
                event.set_axis(axis);
                event.set_axis_value(sign);
            }),
        };
        // All devices.
        event.set_device(-1);
        event
    }
}

fn default_action(field: &str) -> StringName {
    StringName::from(&format!("surefoot_{}", field.trim_end_matches('_')))
}

fn made<E: Inherits<InputEvent> + godot::obj::NewGd>(set: impl FnOnce(&mut Gd<E>)) -> Gd<InputEvent> {
    let mut event = E::new_gd();
    set(&mut event);
    event.upcast()
}
