use arrayvec::ArrayVec;
use glam::Vec2;

use super::stick::outside_dead_zone;
use crate::settings::check_range;
use crate::{Buttons, SettingsError};

const MAX_FINGERS: usize = 10;
/// Of the stick's radius. A thumb at rest still trembles.
const DEAD_ZONE: f32 = 0.1;

/// A rectangle of a touch screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Zone {
    /// Its top left corner.
    pub min: Vec2,
    /// Its bottom right corner.
    pub max: Vec2,
}

/// What the parts of a touch screen do, in any unit from its top left. It draws nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TouchLayout {
    /// Where a finger makes a stick, centred where it lands.
    pub stick: Zone,
    /// How far that finger moves for a full push. Beyond, the centre follows it.
    pub stick_radius: f32,
    /// Where a finger turns the view.
    pub look: Zone,
    /// How many counts of a pointer one unit of its motion is worth.
    pub look_scale: f32,
    /// These lie over both, the first on top. A finger on a button in the look zone also turns the view, if no other does.
    pub buttons: Vec<(Zone, Buttons)>,
}

impl Zone {
    /// The rectangle between two corners.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    fn contains(&self, point: Vec2) -> bool {
        (self.min.cmple(point) & self.max.cmpgt(point)).all()
    }
}

impl TouchLayout {
    /// A stick on the left half of a screen of this size and the look on the right, with no buttons. At the default
    /// sensitivity, a swipe across that half turns half round.
    pub fn halves(screen: impl Into<Vec2>) -> Self {
        let screen = screen.into();
        let middle = screen.x / 2.0;
        Self {
            stick: Zone::new(Vec2::ZERO, screen.with_x(middle)),
            stick_radius: screen.min_element() / 8.0,
            look: Zone::new([middle, 0.0], screen),
            look_scale: 1800.0 / middle,
            buttons: Vec::new(),
        }
    }

    /// Adds a button.
    #[must_use]
    pub fn with_button(mut self, zone: Zone, buttons: Buttons) -> Self {
        self.buttons.push((zone, buttons));
        self
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Touches {
    layout: TouchLayout,
    fingers: ArrayVec<Finger, MAX_FINGERS>,
}

#[derive(Clone, Copy, Debug)]
struct Finger {
    id: u64,
    position: Vec2,
    buttons: Buttons,
    stick_centre: Option<Vec2>,
    looks: bool,
}

impl Touches {
    pub(super) fn new(layout: TouchLayout) -> Result<Self, SettingsError> {
        check_range("stick_radius", layout.stick_radius, 1e-6..=1e6)?;
        check_range("look_scale", layout.look_scale, 0.0..=1e6)?;
        Ok(Self { layout, fingers: ArrayVec::new() })
    }

    pub(super) fn down(&mut self, id: u64, position: Vec2) {
        self.up(id);
        let button = self.layout.buttons.iter().find(|(zone, _)| zone.contains(position)).map(|(_, buttons)| *buttons);
        let stick_is_free = self.fingers.iter().all(|finger| finger.stick_centre.is_none());
        let steers = button.is_none() && stick_is_free && self.layout.stick.contains(position);
        let looks = !steers && self.layout.look.contains(position);
        let stick_centre = steers.then_some(position);
        let _ =
            self.fingers.try_push(Finger { id, position, buttons: button.unwrap_or_default(), stick_centre, looks });
    }

    /// Returns how far the view turns, in a pointer's counts. Only the newest finger that looks turns it, and one on a
    /// button gives way, so that a jump does not interrupt a swipe.
    pub(super) fn moved(&mut self, id: u64, position: Vec2) -> Vec2 {
        let looking = self.fingers.iter().filter(|finger| finger.looks);
        let turns = looking.max_by_key(|finger| finger.buttons == Buttons::NONE).is_some_and(|finger| finger.id == id);
        let Some(finger) = self.fingers.iter_mut().find(|finger| finger.id == id && position.is_finite()) else {
            return Vec2::ZERO;
        };
        let motion = position - std::mem::replace(&mut finger.position, position);
        if let Some(centre) = &mut finger.stick_centre {
            *centre = position + (*centre - position).clamp_length_max(self.layout.stick_radius);
        }
        if turns { motion * self.layout.look_scale } else { Vec2::ZERO }
    }

    pub(super) fn up(&mut self, id: u64) {
        self.fingers.retain(|finger| finger.id != id);
    }

    pub(super) fn release_all(&mut self) {
        self.fingers.clear();
    }

    pub(super) fn movement(&self) -> Vec2 {
        let push = self.fingers.iter().find_map(|finger| Some(finger.position - finger.stick_centre?));
        push.map_or(Vec2::ZERO, |push| {
            outside_dead_zone(push * Vec2::new(1.0, -1.0) / self.layout.stick_radius, DEAD_ZONE, 1.0)
        })
    }

    pub(super) fn buttons(&self) -> Buttons {
        self.fingers.iter().fold(Buttons::NONE, |all, finger| all | finger.buttons)
    }
}
