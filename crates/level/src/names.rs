//! What the names of objects and materials mean.

use surefoot_collide::Tag;

const SPAWN_NAMES: [&str; 7] =
    ["spawn", "spawnpoint", "spawnplayer", "playerspawn", "playerstart", "infoplayerstart", "infoplayerdeathmatch"];

/// What the name of an object, a node or a material means in a level, for an engine that loads the file itself.
///
/// ```
/// use surefoot_collide::Tag;
/// use surefoot_level::Marks;
///
/// let marks = Marks::of("Trigger_pool@Water.001");
/// assert_eq!((marks.is_spawn, marks.is_trigger, marks.surface), (false, true, Some(Tag::new("water"))));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marks {
    /// It is a spawn point. Its meshes and its children's are not solid.
    pub is_spawn: bool,
    /// The hull of its own mesh is a trigger volume.
    pub is_trigger: bool,
    /// Its surface, or its tag as a trigger. Children that have none take it on.
    pub surface: Option<Tag>,
}

impl Marks {
    /// Reads a name.
    pub fn of(name: &str) -> Self {
        Self { is_spawn: marks_spawn(name), is_trigger: marks_trigger(name), surface: surface(name) }
    }
}

/// Whether a name marks a spawn point. All its letters must match, or a `spawn_room` would lose its floor.
pub(crate) fn marks_spawn(name: &str) -> bool {
    let letters = name.chars().filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase());
    SPAWN_NAMES.iter().any(|known| letters.clone().eq(known.chars()))
}

/// Whether a name's first word is `trigger`, as in `Trigger_pool@water`.
pub(crate) fn marks_trigger(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).next().is_some_and(|word| word.eq_ignore_ascii_case("trigger"))
}

/// The word after `@`. It ends at the first other sign, since editors add suffixes such as `.001` to copies.
pub(crate) fn marked_word(name: &str) -> Option<&str> {
    Some(first_word(name.split_once('@')?.1)).filter(|word| !word.is_empty())
}

pub(crate) fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

pub(crate) fn surface(name: &str) -> Option<Tag> {
    marked_word(name).map(|word| Tag::new(&word.to_ascii_lowercase()))
}
