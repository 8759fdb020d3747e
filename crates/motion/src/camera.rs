use glam::Vec3;
use surefoot_collide::{Body, Rotation, math};

use crate::{Character, Look};

/// Where to draw from. It looks along its own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// In the world.
    pub position: Vec3,
    /// From its own frame to the world's.
    pub rotation: Rotation,
    /// In degrees.
    pub field_of_view: f32,
}

/// One drawn frame, as a camera needs to know it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The character as it is drawn: between its last two ticks, if the game blends them.
    pub character: &'a Character,
    /// Its shape, from [`Controller::body`](crate::Controller::body).
    pub body: &'a Body,
    /// Where the player looks now. Take it from the sampler: the character's own is a tick old.
    pub look: Look,
    /// The seconds since the last frame.
    pub seconds: f32,
    /// How far the drawn character is from its last tick but one to its last, from 0 to 1.
    pub tick_fraction: f32,
}

impl<'a> Frame<'a> {
    /// A frame that draws the character as its last tick left it.
    pub fn new(character: &'a Character, body: &'a Body, look: Look, seconds: f32) -> Self {
        Self { character, body, look, seconds, tick_fraction: 1.0 }
    }

    /// For a game that blends the last two ticks.
    #[must_use]
    pub fn at_tick_fraction(self, tick_fraction: f32) -> Self {
        Self { tick_fraction, ..self }
    }

    /// The point that is this high above the feet, in the world.
    pub(crate) fn above_feet(&self, height: f32) -> Vec3 {
        self.character.position + self.body.to_world(Vec3::Y * height)
    }

    /// The seconds, whatever the game's clock did.
    pub(crate) fn elapsed(&self) -> f32 {
        math::min(math::max(0.0, self.seconds), 10.0)
    }

    /// The share of the way that something goes in this frame, if it closes in at `rate` per second. It is the same over
    /// a second at any frame rate.
    pub(crate) fn approach(&self, rate: f32) -> f32 {
        1.0 - math::exp(-rate * self.elapsed())
    }

    /// The share of a steady motion through this frame that such a follower has yet to make. Taking the motion as a jump
    /// at either end of the frame would tie the lag to the frame rate, and an uneven one would shake the picture.
    pub(crate) fn trailing(&self, rate: f32) -> f32 {
        let span = rate * self.elapsed();
        if span < 0.01 { 1.0 - span / 2.0 } else { self.approach(rate) / span }
    }
}
