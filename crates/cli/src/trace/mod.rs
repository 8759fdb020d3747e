//! `surefoot trace`: runs a scripted character and prints a line a tick.

mod first_person;
mod scenario;
mod scene;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use self::scenario::{ControllerName, Header, VERSION};
use crate::json_file::JsonFile;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A JSON file with a controller, a level and a script
    scenario: PathBuf,
}

/// The character after a tick.
#[derive(Serialize)]
struct Line {
    tick: u64,
    position: [f32; 3],
    velocity: [f32; 3],
    grounded: bool,
    height: f32,
}

type Lines = Box<dyn Iterator<Item = Line>>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let lines = open(&args.scenario).with_context(|| args.scenario.display().to_string())?;
    let mut out = BufWriter::new(io::stdout().lock());
    for line in lines {
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    Ok(out.flush()?)
}

fn open(path: &Path) -> Result<Lines> {
    let file = JsonFile::read(path)?;
    let Header { version, controller } = file.parse()?;
    ensure!(version == VERSION, "version is {version}; this build reads version {VERSION}");
    let folder = path.parent().unwrap_or(Path::new(""));
    match controller {
        ControllerName::FirstPerson => first_person::trace(file.parse()?, folder),
    }
}
