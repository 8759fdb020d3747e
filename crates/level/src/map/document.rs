//! The entities of a map, with what collision needs of their keys and brushes.
//!
//! The crates for this format keep no line numbers, and take memory out of all proportion to a small file.

use glam::DVec3;

use super::words::{Word, Words};
use crate::LoadErrorKind::{Malformed, Unsupported};
use crate::error::{Fault, excerpt};
use crate::limits::{self, Budget};
use crate::memory::Forecast;

/// Any other key is dropped as it is read.
const READ_KEYS: [&str; 15] = [
    "classname",
    "targetname",
    "origin",
    "angle",
    "angles",
    "mangle",
    "health",
    "height",
    "speed",
    "zhlt_noclip",
    "_tb_type",
    "_tb_id",
    "_tb_layer",
    "_tb_group",
    "_tb_layer_omit_from_export",
];

pub(super) struct Entity<'a> {
    line: usize,
    pairs: Vec<(&'static str, &'a str)>,
    pub(super) brushes: Vec<Brush<'a>>,
}

pub(super) struct Brush<'a> {
    pub(super) line: usize,
    pub(super) faces: Vec<Face<'a>>,
}

pub(super) struct Face<'a> {
    /// Of length 1, and pointing out of the brush.
    pub(super) normal: DVec3,
    /// From the origin to the plane, along the normal.
    pub(super) distance: f64,
    pub(super) texture: &'a str,
    /// Quake 2's two sets of flags, or 0.
    pub(super) contents: u32,
    pub(super) surface: u32,
}

impl<'a> Entity<'a> {
    /// An empty value counts as none.
    pub(super) fn get(&self, key: &str) -> Option<&'a str> {
        debug_assert!(READ_KEYS.contains(&key), "{key} is not kept");
        self.pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1).filter(|value| !value.is_empty())
    }

    pub(super) fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, Fault> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let numbers = value.split_whitespace().map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
        let numbers = numbers.collect::<Option<Vec<_>>>().and_then(|numbers| numbers.try_into().ok());
        let wanted = if N == 1 { "a finite number" } else { "three finite numbers" };
        numbers.map(Some).ok_or_else(|| Malformed.because(format_args!("{key} is {}, not {wanted}", excerpt(value))))
    }

    pub(super) fn class(&self) -> &'a str {
        self.get("classname").unwrap_or_default()
    }

    pub(super) fn is(&self, class: &str) -> bool {
        self.class().eq_ignore_ascii_case(class)
    }

    pub(super) fn blame(&self, fault: Fault) -> Fault {
        fault.at(format_args!("line {}, {}", self.line, excerpt(self.class())))
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Entity<'_>>, Fault> {
    let [keys, brushes, faces] = [limits::KEYS, limits::BRUSHES, limits::FACES].map(|limit| limit.budget());
    let mut parser = Parser { words: Words::new(text), keys, brushes, faces, memory: Forecast::default() };
    parser.entities().map_err(|fault| fault.at(format_args!("line {}", parser.words.line)))
}

struct Parser<'a> {
    words: Words<'a>,
    keys: Budget,
    brushes: Budget,
    faces: Budget,
    memory: Forecast,
}

impl<'a> Parser<'a> {
    fn entities(&mut self) -> Result<Vec<Entity<'a>>, Fault> {
        let mut entities = Vec::new();
        while !self.words.is_at_end() {
            match self.words.next()? {
                Word::Sign(b'{') => entities.push(self.entity()?),
                Word::Bare("Version") if entities.is_empty() => return Err(other_game("Doom 3's maps")),
                other => return Err(self.words.unexpected(other, "the \"{\" of an entity")),
            }
            limits::ENTITIES.check(entities.len() as u64)?;
        }
        Ok(entities)
    }

    fn entity(&mut self) -> Result<Entity<'a>, Fault> {
        let mut entity = Entity { line: self.words.line, pairs: Vec::new(), brushes: Vec::new() };
        loop {
            match self.words.next()? {
                Word::Quoted(key) => self.pair(key, &mut entity)?,
                Word::Sign(b'{') => entity.brushes.push(self.brush()?),
                Word::Sign(b'}') => break,
                other => return Err(self.words.unexpected(other, "a quoted key, a brush or \"}\"")),
            }
        }
        self.memory.add(2 * size_of::<Entity>() as u64 + 128 * (1 + entity.pairs.len() as u64))?;
        Ok(entity)
    }

    fn pair(&mut self, key: &str, entity: &mut Entity<'a>) -> Result<(), Fault> {
        self.keys.spend(1)?;
        let value = match self.words.next()? {
            Word::Quoted(value) => value.trim(),
            other => return Err(self.words.unexpected(other, &format!("a quoted value for {}", excerpt(key)))),
        };
        if let Some(key) = READ_KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key)) {
            limits::NAME_BYTES.check(value.len() as u64)?;
            entity.pairs.retain(|pair| pair.0 != key);
            entity.pairs.push((key, value));
        }
        Ok(())
    }

    fn brush(&mut self) -> Result<Brush<'a>, Fault> {
        let mut brush = Brush { line: self.words.line, faces: Vec::new() };
        self.brushes.spend(1)?;
        while self.words.peek() == Some(b'(') {
            self.faces.spend(1)?;
            brush.faces.extend(self.face()?);
            limits::BRUSH_FACES.check(brush.faces.len() as u64)?;
        }
        brush.faces.shrink_to_fit();
        self.memory.add((4 * size_of::<Brush>() + size_of_val(&brush.faces[..])) as u64)?;
        match self.words.next()? {
            Word::Sign(b'}') => Ok(brush),
            Word::Bare("patchDef2" | "patchDef3") => {
                Err(Unsupported.because("Quake 3's curved patches cannot be read; build the curve from brushes"))
            }
            Word::Bare("brushDef" | "brushDef3") => Err(other_game("brush primitives (brushDef)")),
            Word::Sign(b'{') => Err(Malformed.because("brushes cannot be inside each other; is a \"}\" missing?")),
            other => Err(self.words.unexpected(other, "a face or the \"}\" of a brush")),
        }
    }

    /// `None` if its points lie on one line. Compilers drop such a face too.
    fn face(&mut self) -> Result<Option<Face<'a>>, Fault> {
        let [a, b, c] = [self.point()?, self.point()?, self.point()?];
        let texture = self.words.texture()?;
        limits::NAME_BYTES.check(texture.len() as u64)?;
        let [contents, surface] = self.flags()?;
        // The points run clockwise as seen from outside.
        let normal = (a - b).cross(c - b);
        let normal = Some(normal / normal.length()).filter(|normal| normal.is_finite() && normal.is_normalized());
        Ok(normal.map(|normal| Face { normal, distance: normal.dot(b), texture, contents, surface }))
    }

    fn point(&mut self) -> Result<DVec3, Fault> {
        self.words.sign(b'(')?;
        let point = DVec3::new(self.words.number()?, self.words.number()?, self.words.number()?);
        self.words.sign(b')')?;
        if !point.is_finite() {
            return Err(Malformed.because(format_args!("the point {point} is not finite")));
        }
        limits::MAP_UNITS.check(point.abs().max_element() as u64).map(|()| point)
    }

    /// Passes over the texture's alignment, to the flags that may follow it.
    fn flags(&mut self) -> Result<[u32; 2], Fault> {
        // Each of the texture's axes has an offset, and in Valve's form a direction before it.
        for _ in 0..2 {
            if self.words.peek() == Some(b'[') {
                self.words.sign(b'[')?;
                self.skip_numbers(4)?;
                self.words.sign(b']')?;
            } else {
                self.skip_numbers(1)?;
            }
        }
        self.skip_numbers(3)?;
        // Hexen 2 adds one number, Quake 2 three, and Daikatana six.
        let (mut extra, mut count) = ([0.0; 6], 0);
        while count < extra.len() && self.words.peek().is_some_and(|byte| byte.is_ascii_digit() || byte == b'-') {
            extra[count] = self.words.number()?;
            count += 1;
        }
        // The top bit is written as a sign.
        Ok(if count < 3 { [0; 2] } else { [extra[0], extra[1]].map(|flags| flags as i64 as u32) })
    }

    fn skip_numbers(&mut self, count: usize) -> Result<(), Fault> {
        (0..count).try_for_each(|_| self.words.number().map(drop))
    }
}

fn other_game(what: &str) -> Fault {
    Unsupported.because(format_args!("{what} cannot be read; save in the Standard, Valve or Quake 2 format"))
}
