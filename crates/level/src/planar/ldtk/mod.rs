//! LDtk projects.

mod document;
mod layout;

use std::collections::BTreeMap;

use glam::{DAffine2, DVec2, IVec2, dvec2};
use surefoot_collide::Bounds2d;

use self::document::{Definitions, Entity, Layer, Level, Project, World};
use super::draft::{Draft, Shapes};
use super::folder::Folder;
use super::marks::{Blocking, Claim, Labels, Rules};
use super::outline::Outline;
use super::{ItemKind, ItemRole};
use crate::LoadErrorKind::Malformed;
use crate::error::{Fault, excerpt};
use crate::limits::{self, Budget};

/// The name and the group's name of each IntGrid value, by its layer's uid and its number.
type ValueNames<'a> = BTreeMap<(i64, u32), [&'a str; 2]>;

pub(super) fn read(
    bytes: &[u8],
    mut folder: Folder,
    wanted_level: Option<&str>,
    rules: &mut Rules,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let Project { defs, world_layout, levels, mut worlds } = document::parse(bytes)?;
    if worlds.is_empty() {
        worlds.push(World { identifier: String::new(), world_layout, levels });
    }
    let (cells, objects) = (limits::CELLS.budget(), limits::OBJECTS.budget());
    let mut reader = Reader { values: value_names(&defs)?, rules, draft, cells, objects };
    for (level, corner) in layout::choose(worlds, wanted_level)? {
        let (name, contents) = (level.identifier.clone(), &mut reader.draft.tally.contents);
        let Some(corner) = corner else {
            contents.levels_left_out.push(name);
            continue;
        };
        contents.levels.push(name.clone());
        limits::LEVELS.check(contents.levels.len() as u64)?;
        let size = dvec2(level.px_wid.into(), level.px_hei.into());
        reader.draft.rooms.push(Bounds2d { min: corner.as_vec2(), max: (corner + size).as_vec2() });
        layers_of(level, &mut folder)
            .and_then(|layers| layers.iter().try_for_each(|layer| reader.add_layer(layer, corner)))
            .map_err(|fault| fault.at(format_args!("level {}", excerpt(&name))))?;
    }
    Ok(())
}

fn value_names(definitions: &Definitions) -> Result<ValueNames<'_>, Fault> {
    let mut values = ValueNames::new();
    for layer in &definitions.layers {
        let groups: BTreeMap<_, _> =
            layer.int_grid_values_groups.iter().map(|group| (Some(group.uid), group.identifier.as_deref())).collect();
        for value in &layer.int_grid_values {
            let names = [value.identifier.as_deref(), groups.get(&value.group_uid).copied().flatten()];
            let names = names.map(Option::unwrap_or_default);
            names.iter().try_for_each(|name| limits::NAME_BYTES.check(name.len() as u64))?;
            values.insert((layer.uid, value.value), names);
        }
    }
    Ok(values)
}

fn layers_of(level: Level, folder: &mut Folder) -> Result<Vec<Layer>, Fault> {
    let layers = match (level.layer_instances, level.external_rel_path) {
        (None, Some(path)) => {
            let external = folder.read(&path, &["ldtkl"]).and_then(|bytes| document::parse::<Level>(&bytes));
            external.map_err(|fault| fault.at(excerpt(&path)))?.layer_instances
        }
        (layers, _) => layers,
    };
    layers.ok_or_else(|| Malformed.because("it has no layerInstances"))
}

struct Reader<'a, 'o> {
    values: ValueNames<'a>,
    rules: &'a mut Rules<'o>,
    draft: &'a mut Draft,
    cells: Budget,
    objects: Budget,
}

impl Reader<'_, '_> {
    fn add_layer(&mut self, layer: &Layer, level_corner: DVec2) -> Result<(), Fault> {
        limits::NAME_BYTES.check(layer.identifier.len() as u64)?;
        let corner = level_corner + dvec2(layer.offset_x.into(), layer.offset_y.into());
        let marks = self.rules.marks(&[&layer.identifier], &[]);
        let mut add = || {
            self.cells.spend((layer.int_grid_csv.len() + layer.grid_tiles.len()) as u64)?;
            self.add_int_grid(layer, corner, marks)?;
            self.add_tiles(layer, corner, marks)?;
            layer.entity_instances.iter().try_for_each(|entity| self.add_entity(entity, layer, corner, marks))
        };
        add().map_err(|fault| fault.at(format_args!("layer {}", excerpt(&layer.identifier))))
    }

    fn add_int_grid(&mut self, layer: &Layer, corner: DVec2, marks: Labels) -> Result<(), Fault> {
        let (count, columns, rows) = (layer.int_grid_csv.len() as u64, layer.columns, layer.rows);
        if count != 0 && count != u64::from(columns) * u64::from(rows) {
            return Err(Malformed.because(format_args!("it has {count} cells, but is {columns} by {rows}")));
        }
        let size = DVec2::splat(layer.cell_size.get().into());
        let mut seen: BTreeMap<u32, (String, Option<Blocking>, usize)> = BTreeMap::new();
        for (index, &value) in (0_u32..).zip(&layer.int_grid_csv).filter(|(_, value)| **value != 0) {
            if !seen.contains_key(&value) {
                self.objects.spend(1)?;
            }
            let (_, blocking, count) = seen.entry(value).or_insert_with(|| {
                let (name, blocking) = self.judge_value(layer, value, marks);
                (name, blocking, 0)
            });
            *count += 1;
            if let Some(blocking) = *blocking {
                let cell = dvec2((index % columns).into(), (index / columns).into());
                self.draft.add_cell(corner + cell * size, size, blocking)?;
            }
        }
        for (name, blocking, count) in seen.into_values() {
            self.count_cells(layer, &name, blocking, count)?;
        }
        Ok(())
    }

    fn judge_value(&mut self, layer: &Layer, value: u32, layer_marks: Labels) -> (String, Option<Blocking>) {
        let [name, group] = self.values.get(&(layer.layer_def_uid, value)).copied().unwrap_or_default();
        let number = value.to_string();
        let own = self.rules.marks(&[name, &number], &[]).or(self.rules.marks(&[group], &[]));
        let mut marks = own.painted_on(layer_marks);
        // What a new project has until its author names things.
        if value == 1 && name.is_empty() && layer.identifier == "IntGrid" {
            marks.claim = marks.claim.or(self.rules.by_convention(Claim::Terrain));
        }
        (if name.is_empty() { number } else { name.to_owned() }, marks.blocking(false))
    }

    /// Tiles that were placed by hand are art, unless their layer is meant for collision.
    fn add_tiles(&mut self, layer: &Layer, corner: DVec2, marks: Labels) -> Result<(), Fault> {
        let blocking = marks.blocking(false).filter(|_| marks.claim != Some(Claim::Terrain));
        if let Some(blocking) = blocking {
            let size = DVec2::splat(layer.cell_size.get().into());
            for tile in &layer.grid_tiles {
                self.draft.add_cell(corner + IVec2::from(tile.px).as_dvec2(), size, blocking)?;
            }
        }
        self.count_cells(layer, "", blocking, layer.grid_tiles.len())
    }

    fn count_cells(
        &mut self,
        layer: &Layer,
        name: &str,
        blocking: Option<Blocking>,
        count: usize,
    ) -> Result<(), Fault> {
        let role = blocking.map_or(ItemRole::Ignored, Blocking::role);
        if count == 0 { Ok(()) } else { self.draft.count(&layer.identifier, name, ItemKind::Cell, role, count) }
    }

    fn add_entity(&mut self, entity: &Entity, layer: &Layer, corner: DVec2, layer_marks: Labels) -> Result<(), Fault> {
        self.objects.spend(1)?;
        limits::NAME_BYTES.check(entity.identifier.len() as u64)?;
        let own = self.rules.marks(&[&entity.identifier], &[]);
        let size = dvec2(entity.width.into(), entity.height.into());
        let top_left = corner + IVec2::from(entity.px).as_dvec2() - DVec2::from(entity.pivot) * size;
        let (mut role, mut shapes) = (ItemRole::Ignored, Shapes::new());
        if own.spawn || self.rules.is_spawn_by_layer(layer_marks, false) {
            self.draft.add_spawn([top_left, top_left + size])?;
            role = ItemRole::Spawn;
        } else if let Some(blocking) = own.or(layer_marks).blocking(false)
            && self.draft.place(
                &Outline::Rectangle(size),
                DAffine2::from_translation(top_left),
                blocking,
                &mut shapes,
            )?
        {
            role = blocking.role();
        }
        self.draft.count(&layer.identifier, &entity.identifier, ItemKind::Object, role, 1)?;
        self.draft.add_shapes(shapes)
    }
}
