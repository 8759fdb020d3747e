use std::collections::BTreeMap;

use surefoot_collide::Tag;
use xxhash_rust::xxh3::Xxh3Default;

use crate::SettingsError;
use crate::settings::settings;

settings! {
    /// How one kind of ground changes a controller's settings.
    pub struct Surface {
        /// Scales friction. Ice is about 0.1.
        friction: f32 = 1.0, 0.0..=100.0;
        /// Scales acceleration.
        acceleration: f32 = 1.0, 0.0..=100.0;
        /// Scales the speed of walking and running. Mud is about 0.5.
        speed: f32 = 1.0, 0.0..=100.0;
        /// Scales the height of a jump.
        jump: f32 = 1.0, 0.0..=100.0;
    }
}

/// The surfaces that a controller knows, by tag. Any other tag is plain ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surfaces {
    known: BTreeMap<Tag, Surface>,
    plain: Surface,
}

impl Surfaces {
    /// Says how ground with this tag behaves, in place of anything said before.
    pub fn insert(&mut self, tag: Tag, surface: Surface) -> Result<(), SettingsError> {
        surface.check_ranges()?;
        self.known.insert(tag, surface);
        Ok(())
    }

    /// How ground with this tag behaves.
    #[inline]
    pub fn get(&self, tag: Tag) -> &Surface {
        self.known.get(&tag).unwrap_or(&self.plain)
    }

    #[inline]
    pub(crate) fn plain(&self) -> &Surface {
        &self.plain
    }

    pub(crate) fn hash_into(&self, hash: &mut Xxh3Default) {
        for (tag, surface) in &self.known {
            hash.update(&tag.bits().to_le_bytes());
            surface.hash_into(hash);
        }
    }
}
