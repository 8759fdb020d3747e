//! What the names of objects and materials mean.

use surefoot_collide::Tag;

const SPAWN_NAMES: [&str; 7] =
    ["spawn", "spawnpoint", "spawnplayer", "playerspawn", "playerstart", "infoplayerstart", "infoplayerdeathmatch"];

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
pub(crate) fn surface(name: &str) -> Option<Tag> {
    let (_, rest) = name.split_once('@')?;
    let word = rest.split(|c: char| !c.is_alphanumeric()).next().filter(|word| !word.is_empty())?;
    Some(Tag::new(&word.to_ascii_lowercase()))
}
