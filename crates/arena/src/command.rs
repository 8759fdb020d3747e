use glam::Vec2;
use surefoot_collide::math;
use surefoot_wire::Wire;

use crate::Buttons;
use crate::figures::{angle_of, finite_or_zero, heading};

/// Steps from a centred stick to a full one, so that 0 and ±1 are exact.
const STICK_STEPS: f32 = 31.0;
/// How many codes the direction has, and the distance.
const CODES: u16 = 1 << 12;
/// A distance is a float without its lowest bits, so it is as fine for a game in metres as for one in pixels.
const DROPPED_BITS: u32 = 16;
/// What is left of 2⁻¹², below which there is no pointer.
const NEAREST: u32 = (1.0f32 / 4096.0).to_bits() >> DROPPED_BITS;

/// One tick of a player's wishes, in the 44 bits that go over the wire: a stick, a pointer and buttons.
///
/// It is quantised when it is made, so the client simulates exactly what the server will. Any bits are safe to
/// simulate: no command moves faster than a full stick. The default asks for nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Wire)]
pub struct Command {
    #[wire(bits = 6)]
    stick: [i8; 2],
    #[wire(bits = 12)]
    direction: u16,
    #[wire(bits = 12)]
    distance: u16,
    buttons: Buttons,
}

impl AsRef<Self> for Command {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Command {
    /// With the stick or the keys at `[right, down]`, each from -1 to 1. A value that is not finite centres the stick.
    #[must_use]
    pub fn moving(self, stick: impl Into<Vec2>) -> Self {
        let steps = |push: f32| (push.clamp(-1.0, 1.0) * STICK_STEPS).round() as i8;
        Self { stick: finite_or_zero(stick.into()).to_array().map(steps), ..self }
    }

    /// With the pointer this far from the player's [centre](crate::State::centre), in the world's units. It keeps a
    /// direction within 0.05° and a distance within 0.4%, up to a million. Zero, or a value that is not finite, means
    /// that there is no pointer.
    #[must_use]
    pub fn pointing(self, offset: impl Into<Vec2>) -> Self {
        let offset = finite_or_zero(offset.into());
        let rounded = (offset.length().to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
        let distance = rounded.saturating_sub(NEAREST).min(u32::from(CODES - 1)) as u16;
        let direction = (angle_of(offset) * (f32::from(CODES) / 360.0)).round() as i16 as u16;
        Self { direction, distance, ..self }.sanitised()
    }

    /// With these buttons down, and no others.
    #[must_use]
    pub fn holding(self, buttons: Buttons) -> Self {
        Self { buttons, ..self }
    }

    /// The nearest command that the methods above could have made.
    #[inline]
    #[must_use]
    pub fn sanitised(self) -> Self {
        Self {
            stick: self.stick.map(|steps| steps.clamp(-STICK_STEPS as i8, STICK_STEPS as i8)),
            direction: if self.distance == 0 { 0 } else { self.direction % CODES },
            distance: self.distance.min(CODES - 1),
            buttons: self.buttons,
        }
    }

    /// `[right, down]`, at most 1 long, so that a diagonal is no faster.
    #[inline]
    pub fn movement(self) -> Vec2 {
        self.axes().clamp_length_max(1.0)
    }

    /// Each axis by itself, so that turning a ship does not weaken its thrust.
    #[inline]
    pub(crate) fn axes(self) -> Vec2 {
        Vec2::from(self.sanitised().stick.map(f32::from)) / STICK_STEPS
    }

    /// The pointer's direction in degrees, if there is a pointer.
    #[inline]
    pub fn direction(self) -> Option<f32> {
        let degrees = f32::from(self.direction % CODES) * (360.0 / f32::from(CODES));
        (self.distance != 0).then(|| math::wrap_degrees(degrees))
    }

    /// From the player's centre to the pointer, if there is one.
    #[inline]
    pub fn pointer(self) -> Option<Vec2> {
        let distance = f32::from_bits((u32::from(self.sanitised().distance) + NEAREST) << DROPPED_BITS);
        self.direction().map(|degrees| heading(degrees) * distance)
    }

    /// The buttons that are held.
    #[inline]
    pub fn buttons(self) -> Buttons {
        self.buttons
    }
}
