//! What a level's marks mean.

mod mode;
mod motor;

use godot::prelude::*;
use surefoot::motion::Rulebook;

pub(crate) use self::mode::fingerprint_of_script;
use self::mode::{ScriptedMode, SurefootMode};
use crate::names::tag;
use crate::report::{Outcome, refuse};
use crate::revision::Sources;
use crate::settings::{
    SurefootCrouchSlide, SurefootLadder, SurefootModifier, SurefootNoclip, SurefootSurface, SurefootSwim, read,
};

/// Gives a meaning to the names of surfaces and triggers, and lists the modes. A `SurefootWorld3D` holds it.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub(crate) struct SurefootRulebook {
    /// How ground with each name behaves.
    #[export]
    surfaces: Dictionary<StringName, Option<Gd<SurefootSurface>>>,
    /// Each starts on ground or in a trigger with its name, or with `SurefootCharacter3D.apply_modifier`.
    #[export]
    modifiers: Dictionary<StringName, Option<Gd<SurefootModifier>>>,
    /// Each is a `SurefootLadder`, `SurefootSwim`, `SurefootNoclip`, `SurefootCrouchSlide`, or a script that extends
    /// `SurefootMode`.
    #[export]
    modes: Dictionary<StringName, Option<Gd<Resource>>>,
}

impl SurefootRulebook {
    /// A script can edit a dictionary without the resource hearing of it.
    pub(crate) fn contents_hash(&self) -> [u32; 3] {
        [self.surfaces.to_variant(), self.modifiers.to_variant(), self.modes.to_variant()].map(|list| list.hash_u32())
    }

    pub(crate) fn has_modifier(&self, name: &StringName) -> bool {
        self.modifiers.contains_key(name)
    }

    pub(crate) fn has_mode(&self, name: &StringName) -> bool {
        self.modes.contains_key(name)
    }

    pub(crate) fn build(&self, sources: &mut Sources) -> Outcome<Rulebook> {
        let mut rulebook = Rulebook::default();
        each(&self.surfaces, |name, surface| {
            Ok(rulebook.add_surface(name, read(Some(&surface), sources)?).map(drop)?)
        })?;
        each(&self.modifiers, |name, modifier| {
            Ok(rulebook.add_modifier(name, read(Some(&modifier), sources)?).map(drop)?)
        })?;
        each(&self.modes, |name, mode| {
            godot::classes::match_class! { mode,
                mode @ SurefootLadder => rulebook.add_mode(name, read(Some(&mode), sources)?),
                mode @ SurefootSwim => rulebook.add_mode(name, read(Some(&mode), sources)?),
                mode @ SurefootNoclip => rulebook.add_mode(name, read(Some(&mode), sources)?),
                mode @ SurefootCrouchSlide => rulebook.add_mode(name, read(Some(&mode), sources)?),
                mode @ SurefootMode => rulebook.add_mode(name, ScriptedMode::new(&mode, sources)),
                other => return refuse(format!("a {} is no mode", other.get_class())),
            }?;
            Ok(())
        })?;
        Ok(rulebook)
    }
}

/// By name, since saving a dictionary reorders it.
fn each<R: GodotClass>(
    list: &Dictionary<StringName, Option<Gd<R>>>,
    mut add: impl FnMut(&str, Gd<R>) -> Outcome,
) -> Outcome {
    let mut entries: Vec<_> = list.iter_shared().map(|(name, rule)| (name.to_string(), rule)).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries.into_iter().try_for_each(|(name, rule)| {
        tag(&name);
        let added = rule.map_or_else(|| refuse("it is empty"), |rule| add(&name, rule));
        added.map_err(|refusal| refusal.of(format_args!("the rule `{name}`")))
    })
}
