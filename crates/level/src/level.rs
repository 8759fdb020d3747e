//! A collision world with names for its solids and places to start.

use std::path::Path;

use surefoot_collide::{Bounds, Solid, World};

use crate::LoadErrorKind::{Empty, TooLarge};
use crate::draft::{Draft, NamedSolid};
use crate::error::Fault;
use crate::format::Format;
use crate::{LoadError, LoadOptions, Spawn, course, file, limits, memory, spawn};

/// A collision world, with names for its solids and places for players to start. Lengths are metres, and +Y is up.
#[derive(Clone, Debug)]
pub struct Level {
    world: World,
    solids: Vec<NamedSolid>,
    spawns: Vec<Spawn>,
    bounds: Bounds,
    triangle_count: usize,
}

impl Level {
    /// Reads an `.obj`, `.gltf`, `.glb` or `.map` file, and the buffers that it names.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let read = || {
            options.validate()?;
            let format = Format::of(path)?;
            format.read(&file::read(path, &mut limits::BYTES.budget())?, path.parent(), options)
        };
        read().and_then(Self::finish).map_err(|fault| fault.in_file(path.display()))
    }

    /// Reads a level without touching the disk, so a glTF file must hold its own buffers.
    ///
    /// The extension of `name` gives the format, and errors quote it.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        let read = || {
            options.validate()?;
            limits::BYTES.check(bytes.len() as u64)?;
            Format::of(Path::new(name))?.read(bytes, None, options)
        };
        read().and_then(Self::finish).map_err(|fault| fault.in_file(name))
    }

    /// Makes a level of named solids. With no `spawns` it finds some, as it does for a file.
    pub fn from_solids<'a>(
        solids: impl IntoIterator<Item = (&'a str, Solid)>,
        spawns: impl IntoIterator<Item = Spawn>,
    ) -> Result<Self, LoadError> {
        let mut draft = Draft::new(&LoadOptions::default());
        solids.into_iter().for_each(|(name, solid)| draft.add_solid(name.into(), solid));
        let spawned = spawns.into_iter().try_for_each(|spawn| draft.add_spawn(spawn.position.as_dvec3(), spawn.yaw));
        spawned.and_then(|()| Self::finish(draft)).map_err(|fault| fault.in_file("level"))
    }

    /// The built-in course: a walled yard for 32 players, with stairs, slopes, ledges, a duct, gaps and surf ramps;
    /// a platform and a turntable, which move in a scene; and ice, a launcher, a ladder and water, under those tags.
    pub fn course() -> Self {
        course::build()
    }

    /// What characters collide with.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Gives up the level for its world.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Every solid with the name of its object or node, in the order of their ids. Names may repeat or be empty.
    pub fn solids(&self) -> impl ExactSizeIterator<Item = (&str, &Solid)> {
        self.solids.iter().map(|(name, solid)| (name.as_ref(), solid))
    }

    /// The level's own spawn points, or else up to 32 found on its main floor. Empty if there is nowhere to stand.
    pub fn spawns(&self) -> &[Spawn] {
        &self.spawns
    }

    /// The box around all the solids.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How many triangles the solids have, once polygons are split and instances placed.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    fn finish(Draft { solids, spawns, .. }: Draft) -> Result<Self, Fault> {
        let triangle_count = solids.iter().map(|(_, solid)| solid.triangles().count()).sum();
        // A world keeps room for a trigger's pieces among those that block, too.
        let triggers = solids.iter().filter(|(_, solid)| solid.is_trigger());
        let pieces = triangle_count + triggers.map(|(_, solid)| solid.triangles().count()).sum::<usize>();
        memory::ensure(memory::for_world(solids.len() as u64, pieces as u64))?;
        let world =
            World::new(solids.iter().map(|(_, solid)| solid.clone())).map_err(|error| TooLarge.because(error))?;
        let bounds = world.bounds().ok_or_else(|| Empty.because("it has no triangles to collide with"))?;
        let spawns = if spawns.is_empty() { spawn::find(&world, &solids)? } else { spawns };
        Ok(Self { world, solids, spawns, bounds, triangle_count })
    }
}
