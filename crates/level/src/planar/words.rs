//! What the names in 2D maps usually mean.

use crate::names;

const PASSABLE: &str = "ladder rope vine climb climbable water lava acid liquid spike hazard damage death kill \
    trigger sensor checkpoint exit coin pickup item collectible enemy air empty no non not nocollision nonsolid \
    passable walkable background backdrop bg foreground fg parallax shadow deco decor decoration";
const COLLISION: &str = "collision collider collide collidable solid obstacle blocker blocked impassable";
const TERRAIN: &str = "wall ground floor ceiling platform terrain slope ramp";
/// These may follow the word that says what a thing is, as in `WallLeft` or `Ground layer`.
const QUALIFIERS: &str = "layer tile object shape grid left right top bottom up down";
const ONE_WAY: [&str; 7] = ["oneway", "jumpthrough", "jumpthru", "passthrough", "dropthrough", "semisolid", "onesided"];
const SPAWNS: [&str; 9] = [
    "player",
    "mainplayer",
    "hero",
    "start",
    "startpoint",
    "startposition",
    "playerspawnpoint",
    "spawns",
    "spawnpoints",
];

/// A name in lower-case words: `OneWay_platforms2@ice` is `one`, `way` and `platforms`.
pub(super) struct Words {
    words: Vec<String>,
    letters: String,
}

impl Words {
    pub(super) fn of(name: &str) -> Self {
        let before_tag = name.split('@').next().unwrap_or_default();
        let (mut spaced, mut after_lower_case) = (String::new(), false);
        for character in before_tag.chars() {
            if character.is_uppercase() && after_lower_case {
                spaced.push(' ');
            }
            spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
            after_lower_case = character.is_lowercase();
        }
        let words: Vec<_> = spaced.split_whitespace().map(str::to_owned).collect();
        Self { letters: words.concat(), words }
    }

    pub(super) fn letters(&self) -> &str {
        &self.letters
    }

    pub(super) fn say_passable(&self) -> bool {
        self.words.iter().any(|word| word == "enemies" || is_among(word, PASSABLE))
    }

    pub(super) fn say_collision(&self) -> bool {
        self.words.iter().any(|word| is_among(word, COLLISION))
    }

    /// Whether the name is that of collision and nothing more, as a property's must be: `collision_group` is not.
    pub(super) fn say_only_collision(&self) -> bool {
        let bare = ["is", "has"].iter().find_map(|verb| self.letters.strip_prefix(verb));
        is_among(bare.unwrap_or(&self.letters), COLLISION)
    }

    pub(super) fn say_terrain(&self) -> bool {
        self.subject().is_some_and(|word| is_among(word, TERRAIN))
    }

    pub(super) fn say_platform(&self) -> bool {
        self.subject().is_some_and(|word| is_among(word, "platform"))
    }

    pub(super) fn say_one_way(&self) -> bool {
        ONE_WAY.iter().any(|phrase| self.letters.contains(phrase))
    }

    pub(super) fn say_spawn(&self) -> bool {
        names::marks_spawn(&self.letters) || SPAWNS.contains(&self.letters())
    }

    /// A `stone_wall` is a wall, and a `wall_torch` is not.
    fn subject(&self) -> Option<&str> {
        self.words.iter().map(String::as_str).rfind(|word| !is_among(word, QUALIFIERS))
    }
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known))
}
