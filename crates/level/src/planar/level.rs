//! A 2D collision world with places to start.

use std::path::Path;

use glam::Vec2;
use surefoot_collide::{Bounds2d, Solid2d, World2d};

use super::draft::Draft;
use super::folder::Folder;
use super::marks::Rules;
use super::{Contents, LoadOptions2d, course, ldtk, spawn, tmx};
use crate::LoadErrorKind::{BadOption, Empty, TooLarge, Unsupported};
use crate::error::Fault;
use crate::{LoadError, file, limits};

/// A 2D collision world, with places for players to start. Lengths are the map's pixels, and +Y is down.
#[derive(Clone, Debug)]
pub struct Level2d {
    world: World2d,
    spawns: Vec<Spawn2d>,
    bounds: Bounds2d,
    contents: Contents,
}

/// Where a 2D player starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn2d {
    /// The middle of the player's lower side, in pixels. A character's position is its [`centre`](Self::centre).
    pub feet: Vec2,
}

impl Spawn2d {
    /// A spawn with the feet here.
    pub fn new(feet: impl Into<Vec2>) -> Self {
        Self { feet: feet.into() }
    }

    /// The position of a character of this height that stands here, where +Y is down.
    pub fn centre(&self, height: f32) -> Vec2 {
        self.feet - Vec2::Y * (height / 2.0)
    }
}

#[derive(Clone, Copy)]
enum Format {
    Tiled,
    Ldtk,
}

impl Format {
    fn of(name: &Path) -> Result<Self, Fault> {
        match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("tmx") => Ok(Self::Tiled),
            Some("ldtk") => Ok(Self::Ldtk),
            _ => Err(Unsupported.because("a 2D level is a .tmx or .ldtk file")),
        }
    }
}

impl Level2d {
    /// Reads a Tiled `.tmx` map or an `.ldtk` project, and the tilesets, templates or levels that it names.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions2d) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let read = || {
            let (format, mut budget) = (Format::of(path)?, limits::MAP_BYTES.budget());
            let bytes = file::read(path, &mut budget)?;
            Self::read(format, &bytes, Folder::new(path.parent(), budget), options)
        };
        read().map_err(|fault| fault.in_file(path.display()))
    }

    /// Reads a map without touching the disk, so it must hold its own tilesets or levels.
    ///
    /// The extension of `name` gives the format, and errors quote it.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions2d) -> Result<Self, LoadError> {
        let read = || {
            let mut budget = limits::MAP_BYTES.budget();
            budget.spend(bytes.len() as u64)?;
            Self::read(Format::of(Path::new(name))?, bytes, Folder::new(None, budget), options)
        };
        read().map_err(|fault| fault.in_file(name))
    }

    /// Makes a level of solids, and of the places where players start. With no `spawns` it finds some, as it does
    /// for a map.
    pub fn from_solids(
        solids: impl IntoIterator<Item = Solid2d>,
        spawns: impl IntoIterator<Item = Spawn2d>,
    ) -> Result<Self, LoadError> {
        let refuse = |fault: Fault| fault.in_file("level");
        let world = World2d::new(solids).map_err(|error| refuse(TooLarge.because(error)))?;
        let bounds = world.bounds().ok_or_else(|| refuse(Empty.because("nothing in it collides")))?;
        let spawns: Vec<_> = spawns.into_iter().filter(|spawn| spawn.feet.is_finite()).collect();
        let spawns = if spawns.is_empty() { at_feet(spawn::find(&world, &[bounds])) } else { spawns };
        Ok(Self { world, spawns, bounds, contents: Contents::default() })
    }

    /// The built-in platformer course, in tiles of 16 pixels: slopes, steps, gaps, one-way shelves, a moving platform
    /// and a shaft for wall jumps. It suits a character of 12 by 24 that runs at 150 and jumps 64 high.
    pub fn course() -> Self {
        course::build().and_then(Self::finish).expect("the course is within every limit")
    }

    /// What characters collide with.
    pub fn world(&self) -> &World2d {
        &self.world
    }

    /// Gives up the level for its world.
    pub fn into_world(self) -> World2d {
        self.world
    }

    /// Where players start: the map's own points, or else up to 32 found on its ground. Empty if there is
    /// nowhere to stand.
    pub fn spawns(&self) -> &[Spawn2d] {
        &self.spawns
    }

    /// The box around all the solids.
    pub fn bounds(&self) -> Bounds2d {
        self.bounds
    }

    /// What was taken from the map, and what was not.
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    fn read(format: Format, bytes: &[u8], folder: Folder, options: &LoadOptions2d) -> Result<Self, Fault> {
        file::refuse_placeholder(bytes)?;
        let (mut rules, mut draft) = (Rules::new(options), Draft::new());
        match (format, options.level.as_deref()) {
            (Format::Tiled, None) => tmx::read(bytes, folder, &mut rules, &mut draft)?,
            (Format::Tiled, Some(_)) => return Err(BadOption.because("only an LDtk project has levels to choose from")),
            (Format::Ldtk, level) => ldtk::read(bytes, folder, level, &mut rules, &mut draft)?,
        }
        let holdings = || draft.tally.contents.summary();
        rules.check_all_matched().map_err(|fault| fault.and(holdings()))?;
        if options.spawn.is_some() && draft.spawns.is_empty() {
            return Err(BadOption.because("the spawn name matches no object or entity").and(holdings()));
        }
        Self::finish(draft)
    }

    fn finish(mut draft: Draft) -> Result<Self, Fault> {
        let world = World2d::new(draft.take_solids()?).map_err(|error| TooLarge.because(error))?;
        let contents = draft.tally.contents;
        let nothing = || Empty.because("nothing in it collides, so name what is solid").and(contents.summary());
        let bounds = world.bounds().ok_or_else(nothing)?;
        let rooms = if draft.rooms.is_empty() { vec![bounds] } else { draft.rooms };
        let spawns = at_feet(if draft.spawns.is_empty() { spawn::find(&world, &rooms) } else { draft.spawns });
        Ok(Self { world, spawns, bounds, contents })
    }
}

fn at_feet(points: Vec<Vec2>) -> Vec<Spawn2d> {
    points.into_iter().map(Spawn2d::new).collect()
}
