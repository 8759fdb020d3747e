use std::collections::BTreeMap;

use glam::Vec2;

use crate::Buttons;

/// What a key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Moves forward.
    Forward,
    /// Moves back.
    Back,
    /// Moves to the left.
    Left,
    /// Moves to the right.
    Right,
    /// Holds these buttons.
    Hold(Buttons),
}

const USUAL: [(Action, &[&str]); 12] = [
    (Action::Forward, &["KeyW", "ArrowUp"]),
    (Action::Back, &["KeyS", "ArrowDown"]),
    (Action::Left, &["KeyA", "ArrowLeft"]),
    (Action::Right, &["KeyD", "ArrowRight"]),
    (Action::Hold(Buttons::JUMP), &["Space", "GamepadSouth"]),
    (Action::Hold(Buttons::CROUCH), &["ControlLeft", "KeyC", "GamepadEast"]),
    (Action::Hold(Buttons::SPRINT), &["ShiftLeft", "GamepadLeftThumb"]),
    (Action::Hold(Buttons::WALK), &["AltLeft"]),
    (Action::Hold(Buttons::AIM), &["MouseRight", "GamepadLeftTrigger"]),
    (Action::Hold(Buttons::FIRE), &["MouseLeft", "GamepadRightTrigger"]),
    (Action::Hold(Buttons::USE), &["KeyE", "GamepadWest"]),
    (Action::Hold(Buttons::ABILITY), &["KeyQ", "GamepadNorth"]),
];

/// Each bound key, with its action and whether it is down.
#[derive(Clone, Debug)]
pub(super) struct Keys(BTreeMap<String, (Action, bool)>);

impl Default for Keys {
    fn default() -> Self {
        Self(
            USUAL
                .iter()
                .flat_map(|(action, keys)| keys.iter().map(|key| ((*key).to_owned(), (*action, false))))
                .collect(),
        )
    }
}

impl Keys {
    pub(super) fn bind(&mut self, key: &str, action: Option<Action>) {
        match action {
            Some(action) => self.0.insert(key.to_owned(), (action, false)),
            None => self.0.remove(key),
        };
    }

    pub(super) fn set(&mut self, key: &str, is_down: bool) {
        if let Some((_, state)) = self.0.get_mut(key) {
            *state = is_down;
        }
    }

    pub(super) fn release_all(&mut self) {
        self.0.values_mut().for_each(|(_, is_down)| *is_down = false);
    }

    pub(super) fn movement(&self) -> Vec2 {
        let held = |wanted: Action| f32::from(self.held().any(|action| action == wanted));
        Vec2::new(held(Action::Right) - held(Action::Left), held(Action::Forward) - held(Action::Back))
    }

    pub(super) fn buttons(&self) -> Buttons {
        self.held()
            .fold(Buttons::empty(), |all, action| if let Action::Hold(buttons) = action { all | buttons } else { all })
    }

    fn held(&self) -> impl Iterator<Item = Action> {
        self.0.values().filter(|(_, is_down)| *is_down).map(|(action, _)| *action)
    }
}
