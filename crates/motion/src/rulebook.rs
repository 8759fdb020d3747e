//! What the tags of a level mean for movement.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use surefoot_collide::Tag;

use crate::settings::{check_range, settings};
use crate::{Fingerprint, Mode, SettingsError};

settings! {
    /// How one kind of ground changes a controller's settings.
    pub struct Surface {
        /// Scales friction and braking. Ice is about 0.1.
        friction: f32 = 1.0, 0.0..=100.0;
        /// Scales acceleration.
        acceleration: f32 = 1.0, 0.0..=100.0;
        /// Scales the speed of walking and running. Mud is about 0.5.
        speed: f32 = 1.0, 0.0..=100.0;
        /// Scales the height of a jump.
        jump: f32 = 1.0, 0.0..=100.0;
        /// Whether it can be ground at all. If not, a character slides on it as on a steep face, however flat it is.
        standable: bool = true;
        /// The velocity at which it carries a character, in m/s in the world's directions. Only the level part counts.
        conveyor: [f32; 3] = [0.0; 3];
    }
}

settings! {
    /// A change to a character's movement that lasts for a time: a speed pad, a slow field, a stun, a launcher.
    pub struct Modifier {
        /// How many ticks it lasts.
        ticks: u16 = 1, 1.0..=60000.0;
        /// Scales the speed that the character wants.
        speed: f32 = 1.0, 0.0..=100.0;
        /// Scales acceleration.
        acceleration: f32 = 1.0, 0.0..=100.0;
        /// Scales friction and braking.
        friction: f32 = 1.0, 0.0..=100.0;
        /// Scales gravity. A jump leaves the ground as fast as ever, so it goes higher with less.
        gravity: f32 = 1.0, 0.0..=100.0;
        /// Scales the height of a jump.
        jump: f32 = 1.0, 0.0..=100.0;
        /// Whether the stick is ignored.
        deny_move: bool = false;
        /// Whether the jump button is ignored.
        deny_jump: bool = false;
        /// Whether the crouch button is ignored.
        deny_crouch: bool = false;
        /// Added to the velocity on its first tick, in m/s in the world's directions. If it points up, it first stops a
        /// fall, so that a launcher always throws as high.
        impulse: [f32; 3] = [0.0; 3];
    }
}

/// The surfaces, modifiers and movement modes that a controller knows. The [`Tag`] of each is that of its name.
///
/// A modifier applies by itself to a character that stands on ground with its tag, or is in a trigger volume with it:
/// the impulse once on arrival, and the duration from the last tick there.
#[derive(Clone, Default)]
pub struct Rulebook {
    surfaces: BTreeMap<Tag, Named<Surface>>,
    modifiers: BTreeMap<Tag, Named<Modifier>>,
    /// The highest priority is first.
    modes: Vec<(Tag, Named<Arc<dyn Mode>>)>,
}

#[derive(Clone)]
struct Named<T> {
    name: String,
    value: T,
}

impl Rulebook {
    /// Says how ground with this name behaves, in place of anything said before. Any other is plain ground.
    pub fn add_surface(&mut self, name: &str, surface: Surface) -> Result<Tag, SettingsError> {
        surface.check_ranges()?;
        check_velocity("conveyor", surface.conveyor)?;
        let (tag, named) = named(name, surface)?;
        self.surfaces.insert(tag, named);
        Ok(tag)
    }

    /// Says what the modifier with this name does, in place of anything said before.
    pub fn add_modifier(&mut self, name: &str, modifier: Modifier) -> Result<Tag, SettingsError> {
        modifier.check_ranges()?;
        check_velocity("impulse", modifier.impulse)?;
        let (tag, named) = named(name, modifier)?;
        self.modifiers.insert(tag, named);
        Ok(tag)
    }

    /// Adds a movement mode, in place of any with the same name.
    pub fn add_mode(&mut self, name: &str, mode: impl Mode + 'static) -> Result<Tag, SettingsError> {
        mode.validate()?;
        let (tag, named) = named::<Arc<dyn Mode>>(name, Arc::new(mode))?;
        self.modes.retain(|(known, _)| *known != tag);
        self.modes.push((tag, named));
        self.modes.sort_by_key(|(tag, mode)| (std::cmp::Reverse(mode.value.priority()), *tag));
        Ok(tag)
    }

    #[inline]
    pub(crate) fn surface(&self, tag: Tag) -> Option<&Surface> {
        self.surfaces.get(&tag).map(|named| &named.value)
    }

    #[inline]
    pub(crate) fn modifier(&self, tag: Tag) -> Option<&Modifier> {
        self.modifiers.get(&tag).map(|named| &named.value)
    }

    pub(crate) fn mode(&self, tag: Tag) -> Option<&dyn Mode> {
        self.modes().find(|(known, _)| *known == tag).map(|(_, mode)| mode)
    }

    #[inline]
    pub(crate) fn modes(&self) -> impl ExactSizeIterator<Item = (Tag, &dyn Mode)> {
        self.modes.iter().map(|(tag, named)| (*tag, &*named.value))
    }

    pub(crate) fn unstandable(&self) -> Vec<Tag> {
        self.surfaces.iter().filter(|(_, surface)| !surface.value.standable).map(|(tag, _)| *tag).collect()
    }

    pub(crate) fn add_to(&self, mut all: Fingerprint) -> Fingerprint {
        for Named { name, value } in self.surfaces.values() {
            all = all.with(&format!("surfaces.{name}"), value);
        }
        for Named { name, value } in self.modifiers.values() {
            all = all.with(&format!("modifiers.{name}"), value);
        }
        for (_, Named { name, value }) in &self.modes {
            all = all.with(&format!("modes.{name}"), &value.fingerprint().with("priority", &value.priority()));
        }
        all
    }
}

fn named<T>(name: &str, value: T) -> Result<(Tag, Named<T>), SettingsError> {
    match Tag::new(name) {
        Tag::NONE => Err(SettingsError::Name { name: name.to_owned() }),
        tag => Ok((tag, Named { name: name.to_owned(), value })),
    }
}

fn check_velocity(field: &'static str, velocity: [f32; 3]) -> Result<(), SettingsError> {
    velocity.into_iter().try_for_each(|part| check_range(field, part, -400.0..=400.0))
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_map().entries(self.add_to(Fingerprint::default()).fields()).finish()
    }
}
