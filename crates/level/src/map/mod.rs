//! Quake's `.map`, as TrenchBroom writes it.

mod brush;
mod document;
mod layers;
mod lift;
mod role;
mod spawns;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, dvec3};
use surefoot_collide::{Shape, Solid, Tag};

use self::document::{Brush, Entity};
use self::role::Role;
use crate::LoadErrorKind::{Empty, Unsupported};
use crate::draft::Draft;
use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::memory::{self, Forecast};

/// Makes the usual stair of 16 units the default step height, and the usual player of 72 the default height.
const UNITS_PER_METRE: f64 = 40.0;

pub(crate) fn read(bytes: &[u8], draft: &mut Draft) -> Result<(), Fault> {
    let text = crate::file::text(bytes)?;
    let entities = layers::exported(document::parse(&text)?);
    let (work, lifts) = (limits::BRUSH_WORK.budget(), limits::LIFT_BRUSHES.budget());
    let mut builder = Builder { draft, work, lifts, memory: Forecast::default() };
    entities.iter().try_for_each(|entity| builder.add_entity(entity))?;
    if draft.solids.iter().all(|(_, solid)| solid.is_trigger()) {
        return Err(Empty.because("it has no brush that blocks"));
    }
    spawns::add(&entities, draft)
}

/// From a map's units with +Z up to metres with +Y up. The map's north, +Y, becomes -Z.
fn to_level(point: DVec3) -> DVec3 {
    dvec3(point.x, point.z, -point.y) / UNITS_PER_METRE
}

struct Builder<'a> {
    draft: &'a mut Draft,
    work: Budget,
    lifts: Budget,
    memory: Forecast,
}

impl Builder<'_> {
    fn add_entity(&mut self, entity: &Entity) -> Result<(), Fault> {
        if entity.is("misc_external_map") {
            return Err(entity.blame(Unsupported.because("another map cannot be included; paste its brushes in")));
        }
        let (first, mut names) = (self.draft.solids.len(), BTreeMap::new());
        for brush in &entity.brushes {
            let added = self.add_brush(entity, brush, &mut names);
            added.map_err(|fault| fault.at(format_args!("line {}", brush.line)))?;
        }
        if entity.is("func_plat") {
            let spent = self.lifts.spend((self.draft.solids.len() - first) as u64);
            spent.and_then(|()| lift::set_going(entity, self.draft, first)).map_err(|fault| entity.blame(fault))?;
        }
        Ok(())
    }

    /// `names` are those of the entity's solids so far, by their tags.
    fn add_brush(&mut self, entity: &Entity, brush: &Brush, names: &mut BTreeMap<Tag, Arc<str>>) -> Result<(), Fault> {
        let role = Role::of(entity, brush);
        if role == Role::Nothing {
            return Ok(());
        }
        let corners = brush::corners(&brush.faces, role.thickening(), &mut self.work)?;
        self.work.spend(limits::hull_work(corners.len()))?;
        let corners = corners.into_iter().map(|corner| self.draft.to_metres(to_level(corner)));
        // A brush with no inside is in no compiled map either.
        let Ok(shape) = Shape::hull(corners.collect::<Result<Vec<_>, _>>()?) else { return Ok(()) };
        for word in role.tags() {
            let (tag, solid) = (Tag::new(word), Solid::new(shape.clone()));
            let name = names.entry(tag).or_insert_with(|| name_of(entity, word).into());
            self.memory.add(memory::for_meshes(1, 4 * brush.faces.len() as u64) + name.len() as u64)?;
            let solid = if role.blocks() { solid.with_surface(tag) } else { solid.as_trigger(tag) };
            self.draft.add_solid(name.clone(), solid);
        }
        Ok(())
    }
}

/// Such as `func_door:gate@metal`, by which a game can find the solids of an entity.
fn name_of(entity: &Entity, tag: &str) -> String {
    let parts = [("", entity.class()), (":", entity.get("targetname").unwrap_or_default()), ("@", tag)];
    parts.into_iter().filter(|(_, part)| !part.is_empty()).flat_map(|(sign, part)| [sign, part]).collect()
}
