//! Passes tobj only the geometry of a file, a statement at a time.
//!
//! Normals, colours, textures and materials then cannot fail a load, limits hold before tobj allocates, and the
//! line is known when it stops. Names stay here, because tobj forgets a material whose library is absent.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use surefoot_collide::Tag;

use super::statement::{Statement, Statements};
use super::vet;
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::names;

/// tobj holds about 100 bytes for each face until a group ends, so long groups go in batches.
const FACES_PER_BATCH: u32 = 1 << 16;

/// A run of faces with one name and one surface.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Part {
    pub(super) name: Arc<str>,
    pub(super) surface: Option<Tag>,
    pub(super) is_spawn: bool,
}

pub(super) struct Feed<'a> {
    statements: Statements<'a>,
    current: Statement<'a>,
    unread: io::Cursor<Vec<u8>>,
    refusal: Option<Fault>,
    object: Part,
    group: Part,
    material_surface: Option<Tag>,
    renamed: bool,
    parts: Vec<Part>,
    faces: u32,
    vertices: Budget,
    triangles: Budget,
}

impl<'a> Feed<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            statements: Statements::new(text),
            current: Statement::default(),
            unread: io::Cursor::default(),
            refusal: None,
            object: Part::default(),
            group: Part::default(),
            material_surface: None,
            renamed: true,
            parts: Vec::new(),
            faces: 0,
            vertices: limits::VERTICES.budget(),
            triangles: limits::TRIANGLES.budget(),
        }
    }

    /// The part that one of tobj's models belongs to.
    pub(super) fn part(&self, model_name: &str) -> Option<&Part> {
        self.parts.get(model_name.parse::<usize>().ok()?)
    }

    pub(super) fn has_only_vertices(&self) -> bool {
        self.faces == 0 && self.vertices.spent() > 0
    }

    /// Blames the current line, for the feed's own refusal if that is what stopped the parser.
    pub(super) fn into_fault(self, parser_fault: Fault) -> Fault {
        self.current.blame(self.refusal.unwrap_or(parser_fault))
    }

    fn translate_current(&mut self) -> Result<(), Fault> {
        vet::check(&self.current)?;
        match self.current.keyword() {
            "v" => {
                self.vertices.spend(1)?;
                write_line(self.unread.get_mut(), "v", self.current.arguments().take(3));
            }
            "f" => self.pass_face(3)?,
            "p" if self.object.is_spawn || self.group.is_spawn => self.pass_face(1)?,
            keyword @ ("o" | "g" | "usemtl") => {
                let name = self.current.name();
                let named =
                    Part { name: name.into(), surface: names::surface(name), is_spawn: names::marks_spawn(name) };
                match keyword {
                    "o" => (self.object, self.group) = (named, Part::default()),
                    "g" => self.group = named,
                    _ => self.material_surface = named.surface,
                }
                self.renamed = true;
            }
            _ => {}
        }
        Ok(())
    }

    fn pass_face(&mut self, fewest_corners: u64) -> Result<(), Fault> {
        let corners = self.current.arguments().count() as u64;
        if corners < fewest_corners {
            return Err(Malformed.because("a face needs three corners; is the file cut short?"));
        }
        limits::CORNERS.check(corners)?;
        self.triangles.spend(corners.max(3) - 2)?;
        if self.start_part()? || self.faces.is_multiple_of(FACES_PER_BATCH) {
            write_line(self.unread.get_mut(), "g", [(self.parts.len() - 1).to_string().as_str()]);
        }
        self.faces += 1;
        write_line(self.unread.get_mut(), "f", self.current.arguments());
        Ok(())
    }

    /// Begins a new part if the names in force call for one.
    fn start_part(&mut self) -> Result<bool, Fault> {
        if !std::mem::take(&mut self.renamed) {
            return Ok(false);
        }
        let is_one_thing = self.object.is_spawn || names::marks_trigger(&self.object.name);
        let inner = if is_one_thing || self.group.name.is_empty() { &self.object } else { &self.group };
        let surface = self.material_surface.or(self.group.surface).or(self.object.surface);
        let part = Part { surface, ..inner.clone() };
        if self.parts.last() == Some(&part) {
            return Ok(false);
        }
        self.parts.push(part);
        limits::OBJECTS.check(self.parts.len() as u64)?;
        Ok(true)
    }
}

fn write_line<'w>(out: &mut Vec<u8>, keyword: &str, words: impl IntoIterator<Item = &'w str>) {
    out.extend_from_slice(keyword.as_bytes());
    for word in words {
        out.push(b' ');
        out.extend_from_slice(word.as_bytes());
    }
    out.push(b'\n');
}

impl BufRead for Feed<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread.fill_buf()?.is_empty() {
            let Some(statement) = self.statements.next() else { break };
            self.current = statement;
            self.unread.get_mut().clear();
            self.unread.set_position(0);
            if let Err(fault) = self.translate_current() {
                self.refusal = Some(fault);
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        self.unread.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.unread.consume(amount);
    }
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.unread.read(buffer)
    }
}
