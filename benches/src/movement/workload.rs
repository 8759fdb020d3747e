//! The levels to run on.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use surefoot::glam::Vec3;
use surefoot::level::{Level, LoadOptions};

use super::race::Field;
use super::{CHARACTERS, terrain};

const GENERATED: &str = "terrain";
pub const NAMES: [&str; 4] = ["dungeon", "nav_test", "undulating", GENERATED];

pub struct Workload {
    pub name: String,
    pub level: Level,
}

impl Workload {
    fn load(path: &Path) -> Result<Self> {
        let level = Level::load(path, &LoadOptions::default())?;
        ensure!(!level.spawns().is_empty(), "{}: there is nowhere to stand", path.display());
        Ok(Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), level })
    }

    pub fn field(&self) -> Field {
        Field {
            starts: (0..CHARACTERS).map(|character| self.start(character)).collect(),
            lowest: self.level.bounds().min.y,
        }
    }

    /// Where a character's feet start, and return to after a fall. Characters pass through each other.
    pub fn start(&self, character: usize) -> Vec3 {
        self.level.spawns()[character % self.level.spawns().len()].position
    }
}

pub fn choose(level: Option<&Path>, only: Option<&str>, folder: Option<&Path>) -> Result<Vec<Workload>> {
    if let Some(path) = level {
        return Ok(vec![Workload::load(path)?]);
    }
    let mut workloads = Vec::new();
    for name in NAMES.into_iter().filter(|&name| only.is_none_or(|only| only == name)) {
        match folder {
            _ if name == GENERATED => workloads.push(Workload { name: name.into(), level: terrain::generate()? }),
            Some(folder) => workloads.push(Workload::load(&folder.join(name).with_extension("obj"))?),
            None if only.is_some() => bail!("{name} needs SUREFOOT_LEVELS, the folder that holds {name}.obj"),
            None => eprintln!("{name}: left out, because SUREFOOT_LEVELS is not set"),
        }
    }
    Ok(workloads)
}
