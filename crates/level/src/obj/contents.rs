//! The geometry of a file and its names. Normals, colours, textures and materials are skipped, so they cannot fail a load.

use std::sync::Arc;

use glam::DVec3;
use surefoot_collide::Tag;

use super::statement::{Statement, Statements, corner_number, vertex_index};
use super::vet;
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;
use crate::limits;
use crate::memory::Forecast;
use crate::names;

/// What a run of faces shares.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Label {
    pub(super) name: Arc<str>,
    pub(super) surface: Option<Tag>,
    pub(super) is_spawn: bool,
}

pub(super) struct Part {
    pub(super) label: Label,
    /// Those of each face in turn, as indices of the file's vertices.
    pub(super) corners: Vec<u32>,
    /// How many corners each face has.
    pub(super) sizes: Vec<u16>,
}

#[derive(Default)]
pub(super) struct Contents {
    pub(super) vertices: Vec<DVec3>,
    pub(super) parts: Vec<Part>,
    object: Label,
    group: Label,
    material_surface: Option<Tag>,
    is_renamed: bool,
    pub(super) triangles: u64,
    memory: Forecast,
}

impl Contents {
    pub(super) fn read(text: &str) -> Result<Self, Fault> {
        let mut contents = Self::default();
        // A statement that is continued is copied, and one may be the whole file.
        contents.memory.add(3 * text.len() as u64)?;
        for statement in Statements::new(text) {
            contents.take(&statement).map_err(|fault| statement.blame(fault))?;
        }
        // Only now, because a face may come before its vertices.
        let vertices = contents.vertices.len();
        if contents.parts.iter().flat_map(|part| &part.corners).any(|&corner| corner as usize >= vertices) {
            return Err(vet::find_absent_vertex(text, vertices));
        }
        Ok(contents)
    }

    fn take(&mut self, statement: &Statement) -> Result<(), Fault> {
        if statement.keyword() == "v" {
            self.memory.add(2 * size_of::<DVec3>() as u64)?;
            self.vertices.push(vet::vertex(statement)?);
            return limits::VERTICES.check(self.vertices.len() as u64);
        }
        vet::check(statement)?;
        match statement.keyword() {
            "f" => self.add_face(statement, 3)?,
            "p" if self.object.is_spawn || self.group.is_spawn => self.add_face(statement, 1)?,
            keyword @ ("o" | "g" | "usemtl") => {
                let name = statement.name();
                let named =
                    Label { name: name.into(), surface: names::surface(name), is_spawn: names::marks_spawn(name) };
                match keyword {
                    "o" => (self.object, self.group) = (named, Label::default()),
                    "g" => self.group = named,
                    _ => self.material_surface = named.surface,
                }
                self.is_renamed = true;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_face(&mut self, statement: &Statement, fewest_corners: u64) -> Result<(), Fault> {
        let vertices = self.vertices.len();
        let (part, mut size) = (self.part()?, 0);
        for word in statement.arguments() {
            let number =
                corner_number(word).ok_or_else(|| Malformed.because("a face's corners must be vertex numbers"))?;
            part.corners.push(vertex_index(number, vertices).unwrap_or(u32::MAX));
            size += 1;
            limits::CORNERS.check(size)?;
        }
        if size < fewest_corners {
            return Err(Malformed.because("a face needs three corners; is the file cut short?"));
        }
        part.sizes.push(size as u16);
        self.memory.add(8 * (size + 1))?;
        self.triangles += size.max(3) - 2;
        limits::TRIANGLES.check(self.triangles)
    }

    /// The last part, or a new one if the names in force call for that.
    fn part(&mut self) -> Result<&mut Part, Fault> {
        if std::mem::take(&mut self.is_renamed) || self.parts.is_empty() {
            let is_one_thing = self.object.is_spawn || names::marks_trigger(&self.object.name);
            let inner = if is_one_thing || self.group.name.is_empty() { &self.object } else { &self.group };
            let surface = self.material_surface.or(self.group.surface).or(self.object.surface);
            let label = Label { surface, ..inner.clone() };
            if self.parts.last().is_none_or(|last| last.label != label) {
                self.memory.add(4 * size_of::<Part>() as u64)?;
                self.parts.push(Part { label, corners: Vec::new(), sizes: Vec::new() });
                limits::OBJECTS.check(self.parts.len() as u64)?;
            }
        }
        Ok(self.parts.last_mut().expect("one was just added if there was none"))
    }
}
