use glam::Vec2;

use crate::{Buttons, Command, View};

/// An aiming stick that is nearer to its centre than this share of its throw is at rest.
const AIM_DEAD_ZONE: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
enum Pointer {
    Pixel { pixel: Vec2, window: Vec2 },
    Stick(Vec2),
}

/// Turns devices into commands. It reads none and needs no engine: pass it their events as they come, and take one
/// [`command`](Self::command) for each tick.
#[derive(Clone, Debug, Default)]
pub struct Sampler {
    /// Takes keys, buttons, the moving stick and touch zones, with their bindings, and keeps a press that falls between
    /// two ticks. Forward is up. With the default settings, `Space` splits and `KeyE` ejects.
    pub controls: surefoot_motion::Sampler,
    pointer: Option<Pointer>,
}

impl Sampler {
    /// The mouse or a finger is at this pixel, counted from the top left of a window of this size.
    pub fn point_at(&mut self, pixel: impl Into<Vec2>, window: impl Into<Vec2>) {
        self.pointer = Some(Pointer::Pixel { pixel: pixel.into(), window: window.into() });
    }

    /// A gamepad's aiming stick is here, with +X right and +Y away from the player. A full push points half the view's
    /// shorter side away. At rest it leaves a mouse alone.
    pub fn aim_with_stick(&mut self, stick: impl Into<Vec2>) {
        let stick = stick.into();
        if stick.length() > AIM_DEAD_ZONE {
            self.pointer = Some(Pointer::Stick(stick.with_y(-stick.y).clamp_length_max(1.0)));
        } else if let Some(Pointer::Stick(_)) = self.pointer {
            self.pointer = None;
        }
    }

    /// The finger has lifted, or the mouse has left the window.
    pub fn lift_pointer(&mut self) {
        self.pointer = None;
    }

    /// Lets go of everything, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.controls.release_all();
        self.lift_pointer();
    }

    /// The command for the next tick of a player whose [centre](crate::State::centre) is drawn at `centre`. A server
    /// has no window, so the pointer is resolved here, through the view.
    pub fn command(&mut self, view: &View, centre: impl Into<Vec2>) -> Command {
        let intent = self.controls.command().intent(Buttons::NONE);
        let offset = match self.pointer {
            Some(Pointer::Pixel { pixel, window }) => view.to_world(pixel, window) - centre.into(),
            Some(Pointer::Stick(stick)) => stick * (view.size.min_element() / 2.0),
            None => Vec2::ZERO,
        };
        let stick = intent.movement.with_y(-intent.movement.y);
        // A full diagonal goes back to the corner, where a ship turns and thrusts fully. It is rounded again when read.
        let is_full = stick.length_squared() > 0.999;
        let stick = if is_full { stick / stick.abs().max_element() } else { stick };
        Command::default().moving(stick).pointing(offset).holding(intent.held)
    }
}
