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

const DIRECTIONS: [Action; 4] = [Action::Right, Action::Left, Action::Forward, Action::Back];

#[derive(Clone, Debug)]
pub(super) struct Keys {
    /// Each key's action, and whether it is down.
    bound: BTreeMap<String, (Action, bool)>,
    /// Which directions went down since the last command, so that a tap shorter than a tick still moves.
    tapped: [bool; 4],
}

impl Default for Keys {
    fn default() -> Self {
        let bound =
            USUAL.iter().flat_map(|(action, keys)| keys.iter().map(|key| ((*key).to_owned(), (*action, false))));
        Self { bound: bound.collect(), tapped: [false; 4] }
    }
}

impl Keys {
    pub(super) fn bind(&mut self, key: &str, action: Option<Action>) {
        match action {
            Some(action) => self.bound.insert(key.to_owned(), (action, false)),
            None => self.bound.remove(key),
        };
    }

    pub(super) fn set(&mut self, key: &str, is_down: bool) {
        let Some((action, state)) = self.bound.get_mut(key) else { return };
        let was_down = std::mem::replace(state, is_down);
        for (direction, tapped) in DIRECTIONS.iter().zip(&mut self.tapped) {
            *tapped |= is_down && !was_down && direction == action;
        }
    }

    pub(super) fn release_all(&mut self) {
        self.bound.values_mut().for_each(|(_, is_down)| *is_down = false);
        self.tapped = [false; 4];
    }

    pub(super) fn take_movement(&mut self) -> Vec2 {
        let tapped = std::mem::take(&mut self.tapped);
        let [right, left, forward, back] =
            std::array::from_fn(|n| f32::from(tapped[n] || self.held().any(|action| action == DIRECTIONS[n])));
        Vec2::new(right - left, forward - back)
    }

    pub(super) fn buttons(&self) -> Buttons {
        self.held()
            .fold(Buttons::NONE, |all, action| if let Action::Hold(buttons) = action { all | buttons } else { all })
    }

    fn held(&self) -> impl Iterator<Item = Action> {
        self.bound.values().filter(|(_, is_down)| *is_down).map(|(action, _)| *action)
    }
}
