//! What a brush is for, by its entity's class, its textures and Quake 2's flags.

use super::document::{Brush, Entity, Face};
use crate::names;

const LAVA: u32 = 1 << 3;
const SLIME: u32 = 1 << 4;
const WATER: u32 = 1 << 5;
const LADDER: u32 = 1 << 29;
/// Solid, window and player clip.
const BLOCKING_CONTENTS: u32 = 1 | 1 << 1 | 1 << 16;
/// Aux, mist, projectile clip, area portal, monster clip and origin.
const PASSABLE_CONTENTS: u32 = 1 << 2 | 1 << 6 | 1 << 14 | 1 << 15 | 1 << 17 | 1 << 24;
const SLICK_SURFACE: u32 = 1 << 1;
/// Hint and skip.
const PASSABLE_SURFACES: u32 = 1 << 8 | 1 << 9;

/// They only hide a face, and leave it to the others to say what the brush is.
const BLANK_TEXTURES: &str = "skip null nodraw caulk __tb_empty";
const PASSABLE_TEXTURES: &str = "hint hintskip origin trigger aaatrigger areaportal clusterportal antiportal donotenter \
    nodrop lightgrid nodrawnonsolid botclip monsterclip clip_mon";
const PASSABLE_CLASSES: &str = "func_areaportal func_viscluster func_monsterclip func_mortar_field func_friction";

/// In the map's units. A wall that is flush with a ladder would otherwise take the climber's touch.
const LADDER_THICKENING: f64 = 0.25;

#[derive(PartialEq)]
pub(super) enum Role {
    Nothing,
    /// With its surface, which may be empty.
    Solid(String),
    /// One that an entity lays over a wall.
    Ladder,
    Trigger(String),
    /// It is water to swim in, and lava and slime are also a volume of their own name.
    Liquid(&'static str),
}

impl Role {
    pub(super) fn of(entity: &Entity, brush: &Brush) -> Self {
        let class = entity.class().to_ascii_lowercase();
        let own = class.strip_prefix("func_").or(class.strip_prefix("trigger_")).unwrap_or(&class);
        let by_faces = by_faces(&brush.faces);
        if brush.faces.iter().all(|face| is_among(face, "origin")) {
            return Self::Nothing;
        }
        match own {
            "ladder" => Self::Ladder,
            "water" => by_faces.filter(|role| *role != Self::Nothing).unwrap_or(Self::Liquid("water")),
            _ if class.starts_with("trigger") => {
                Self::Trigger(marked(entity, brush).unwrap_or_else(|| names::first_word(own).to_owned()))
            }
            _ if is_passable(entity, &class) => Self::Nothing,
            "door" | "door_rotating" if by_faces.is_none() && opens_at_a_touch(entity) => Self::Trigger("door".into()),
            "ice" => by_faces.unwrap_or_else(|| Self::Solid("ice".into())),
            _ => {
                by_faces.unwrap_or_else(|| Self::Solid(marked(entity, brush).unwrap_or_else(|| surface(brush).into())))
            }
        }
    }

    pub(super) fn blocks(&self) -> bool {
        matches!(self, Self::Solid(_) | Self::Ladder)
    }

    /// The tag of each solid that the brush becomes.
    pub(super) fn tags(&self) -> Vec<&str> {
        match self {
            Self::Nothing => vec![],
            Self::Solid(tag) | Self::Trigger(tag) => vec![tag],
            Self::Ladder => vec!["ladder"],
            Self::Liquid("water") => vec!["water"],
            Self::Liquid(other) => vec!["water", other],
        }
    }

    pub(super) fn thickening(&self) -> f64 {
        if *self == Self::Ladder { LADDER_THICKENING } else { 0.0 }
    }
}

fn is_passable(entity: &Entity, class: &str) -> bool {
    class.contains("illusionary")
        || PASSABLE_CLASSES.split(' ').any(|known| known == class)
        || entity.get("zhlt_noclip") == Some("1")
}

/// Any other door waits for a button or a shot, and is as often a bridge or a secret wall.
fn opens_at_a_touch(entity: &Entity) -> bool {
    entity.get("targetname").is_none() && entity.get("health").is_none_or(|health| health == "0")
}

/// `None` for a brush that blocks. One wet face does not make a wall a pool, so all that are not blank must agree.
fn by_faces(faces: &[Face]) -> Option<Role> {
    if faces.iter().any(|face| face.contents & LADDER != 0) {
        return None;
    }
    let telling = faces.iter().filter(|face| !is_among(face, BLANK_TEXTURES) || by_face(face).is_some());
    telling.map(by_face).reduce(|first, next| next.and(first))?
}

fn by_face(face: &Face) -> Option<Role> {
    let name = stem(face).to_ascii_lowercase();
    let folder = face.texture.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    let is_named_wet = name.starts_with(['*', '!'])
        || folder.eq_ignore_ascii_case("liquids")
        || is_among(face, "watercaulk slimecaulk lavacaulk");
    let contents = if face.contents & BLOCKING_CONTENTS == 0 { face.contents } else { 0 };
    if is_named_wet || contents & (LAVA | SLIME | WATER) != 0 {
        let is = |flag: u32, word: &str| contents & flag != 0 || name.contains(word);
        let liquid = [(LAVA, "lava"), (SLIME, "slime")].into_iter().find(|&(flag, word)| is(flag, word));
        return Some(Role::Liquid(liquid.map_or("water", |(_, word)| word)));
    }
    let is_flagged = contents & PASSABLE_CONTENTS != 0 || face.surface & PASSABLE_SURFACES != 0;
    (is_flagged || is_among(face, PASSABLE_TEXTURES)).then_some(Role::Nothing)
}

/// The `@word` of the texture that faces most nearly up, or else of the entity. A solid has one tag for all its faces.
fn marked(entity: &Entity, brush: &Brush) -> Option<String> {
    let of_faces = brush.faces.iter().filter_map(|face| Some((face.normal.z, names::marked_word(stem(face))?)));
    let of_top = of_faces.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word);
    let of_entity = || names::marked_word(entity.get("targetname")?);
    of_top.or_else(of_entity).map(str::to_ascii_lowercase)
}

fn surface(brush: &Brush) -> &'static str {
    let is_ladder = |face: &Face| {
        let mut words = stem(face).split(|letter: char| !letter.is_alphabetic());
        let starts_so =
            |word: &str| word.get(.."ladder".len()).is_some_and(|start| start.eq_ignore_ascii_case("ladder"));
        face.contents & LADDER != 0 || words.any(starts_so)
    };
    let is_ice = |face: &Face| face.surface & SLICK_SURFACE != 0 || is_among(face, "slick");
    match (brush.faces.iter().any(is_ladder), brush.faces.iter().any(is_ice)) {
        (true, _) => "ladder",
        (_, true) => "ice",
        _ => "",
    }
}

/// A texture's name without its folders.
fn stem<'a>(face: &Face<'a>) -> &'a str {
    face.texture.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn is_among(face: &Face, textures: &str) -> bool {
    let stem = stem(face);
    textures.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(stem.as_bytes()))
}
