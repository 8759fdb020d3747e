//! Decides what blocks, from the names and properties of a thing and of all that holds it.

use std::collections::BTreeSet;

use surefoot_collide::Tag;

use super::words::Words;
use super::{ItemRole, LoadOptions2d};
use crate::LoadErrorKind::BadOption;
use crate::error::{Fault, excerpt};
use crate::names;

/// What one layer, tile, object or value says about blocking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    Passable,
    /// By a name such as `ground`, which layers of mere art have too.
    Terrain,
    /// By a name such as `collision` or `one_way`.
    Collision,
    /// By a property, or by a tile's shapes.
    Declared,
    /// By an option.
    Named,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Labels {
    pub(super) claim: Option<Claim>,
    pub(super) one_way: Option<bool>,
    pub(super) spawn: bool,
    platform: bool,
    surface: Option<Tag>,
}

/// How a thing blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Blocking {
    pub(super) one_way: bool,
    pub(super) surface: Tag,
}

impl Blocking {
    pub(super) fn role(self) -> ItemRole {
        if self.one_way { ItemRole::OneWay } else { ItemRole::Solid }
    }
}

impl Labels {
    /// These marks, with `outer`'s where they are silent.
    pub(super) fn or(self, outer: Self) -> Self {
        Self {
            claim: self.claim.or(outer.claim),
            one_way: self.one_way.or(outer.one_way),
            spawn: self.spawn || outer.spawn,
            platform: self.platform || outer.platform,
            surface: self.surface.or(outer.surface),
        }
    }

    /// As [`or`](Self::or), for a tile or a value: the wall that blocks elsewhere is only a picture in the background.
    pub(super) fn painted_on(self, layer: Self) -> Self {
        let overruled = layer.claim == Some(Claim::Passable) && self.claim != Some(Claim::Named);
        Self { claim: self.claim.filter(|_| !overruled), ..self }.or(layer)
    }

    /// A few one-way shelves do not show that the map marks all its ground.
    pub(super) fn is_declared_solid(self) -> bool {
        self.claim == Some(Claim::Declared) && self.one_way != Some(true)
    }

    /// A `platform` is one-way if it is a mere line, and solid if it has a thickness.
    pub(super) fn blocking(self, is_line: bool) -> Option<Blocking> {
        self.claim.filter(|&claim| claim != Claim::Passable)?;
        let one_way = self.one_way.unwrap_or(self.platform && is_line);
        Some(Blocking { one_way, surface: self.surface.unwrap_or(Tag::NONE) })
    }
}

/// The conventions and the options together.
pub(super) struct Rules<'a> {
    options: &'a LoadOptions2d,
    matched: BTreeSet<(&'static str, &'a str)>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(options: &'a LoadOptions2d) -> Self {
        Self { options, matched: BTreeSet::new() }
    }

    /// A convention's claim that something blocks, which naming the solids overrules.
    pub(super) fn by_convention(&self, claim: Claim) -> Option<Claim> {
        (claim == Claim::Passable || self.options.solid.is_empty()).then_some(claim)
    }

    /// `names` and `properties` come in order of priority.
    pub(super) fn marks(&mut self, names: &[&str], properties: &[(&str, &str)]) -> Labels {
        let by_properties = properties.iter().map(|&(name, value)| property_marks(name, value));
        let usual = by_properties.chain(names.iter().map(|name| name_marks(name))).fold(Labels::default(), Labels::or);

        let set = properties.iter().filter(|(_, value)| truth(value) == Some(true)).map(|&(name, _)| name);
        let known_as: Vec<_> = names.iter().copied().chain(set).filter(|name| !name.is_empty()).collect();
        let [solid, one_way, spawn] = self.lists().map(|(option, wanted)| {
            let hits = wanted.iter().filter(|wanted| known_as.iter().any(|name| name.eq_ignore_ascii_case(wanted)));
            let hits: Vec<_> = hits.map(|name| (option, name.as_str())).collect();
            self.matched.extend(&hits);
            !hits.is_empty()
        });
        Labels {
            claim: if solid || one_way { Some(Claim::Named) } else { usual.claim.and_then(|c| self.by_convention(c)) },
            one_way: if one_way { Some(true) } else { usual.one_way },
            spawn: if self.options.spawn.is_some() { spawn } else { usual.spawn && !solid && !one_way },
            ..usual
        }
    }

    /// A layer called `Player` holds other things too, so by convention only its nameless objects are spawns.
    pub(super) fn is_spawn_by_layer(&self, layer: Labels, is_nameless: bool) -> bool {
        layer.spawn && (is_nameless || self.options.spawn.is_some())
    }

    pub(super) fn check_all_matched(&self) -> Result<(), Fault> {
        for (option, names) in self.lists() {
            if let Some(name) = names.iter().find(|name| !self.matched.contains(&(option, name.as_str()))) {
                return Err(BadOption.because(format_args!("the {option} name {} matches nothing", excerpt(name))));
            }
        }
        Ok(())
    }

    fn lists(&self) -> [(&'static str, &'a [String]); 3] {
        let LoadOptions2d { solid, one_way, spawn, .. } = self.options;
        [("solid", solid), ("one-way", one_way), ("spawn", spawn.as_slice())]
    }
}

fn name_marks(name: &str) -> Labels {
    let words = Words::of(name);
    let claim = if words.say_passable() {
        Some(Claim::Passable)
    } else if words.say_collision() || words.say_one_way() {
        Some(Claim::Collision)
    } else {
        words.say_terrain().then_some(Claim::Terrain)
    };
    Labels {
        claim,
        one_way: words.say_one_way().then_some(true),
        spawn: words.say_spawn(),
        platform: words.say_platform(),
        surface: names::surface(name),
    }
}

fn property_marks(name: &str, value: &str) -> Labels {
    let (words, truth) = (Words::of(name), truth(value));
    let blocks = |blocks| if blocks { Claim::Declared } else { Claim::Passable };
    let (claim, one_way) = match words.letters() {
        "bodytype" => (Some(blocks(value.eq_ignore_ascii_case("static"))), None),
        "sensor" | "issensor" | "trigger" | "istrigger" | "ladder" | "isladder" | "climbable" | "water" => {
            (truth.filter(|&set| set).map(|_| Claim::Passable), None)
        }
        _ if words.say_one_way() => (truth.filter(|&set| set).map(|_| Claim::Collision), truth),
        _ if words.say_only_collision() => (truth.map(blocks), None),
        _ => (None, None),
    };
    Labels { claim, one_way, ..Labels::default() }
}

/// Maps from before Tiled had typed properties spell these in several ways.
fn truth(value: &str) -> Option<bool> {
    let is_any = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
    is_any(["true", "1", "yes"]).then_some(true).or(is_any(["false", "0", "no"]).then_some(false))
}
