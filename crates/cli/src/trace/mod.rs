//! `surefoot trace`: runs a scripted character and prints a line a tick.

mod planar;
mod scenario;
mod scene;
mod script;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use surefoot::collide::{Moment, Scene};
use surefoot::motion::{Controller, FirstPerson, Kinematic, ThirdPerson};

use self::scenario::{ControllerName, Header, Scenario, VERSION};
use self::script::{Press, Push, Step};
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
    facing: f32,
}

/// Of JSON.
type Lines = Box<dyn Iterator<Item = serde_json::Result<String>>>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let lines = open(&args.scenario).with_context(|| args.scenario.display().to_string())?;
    let mut out = BufWriter::new(io::stdout().lock());
    for line in lines {
        writeln!(out, "{}", line?)?;
    }
    Ok(out.flush()?)
}

fn open(path: &Path) -> Result<Lines> {
    let file = JsonFile::read(path)?;
    let Header { version, controller } = file.parse()?;
    ensure!(version == VERSION, "version is {version}; this build reads version {VERSION}");
    let folder = path.parent().unwrap_or(Path::new(""));
    match controller {
        ControllerName::FirstPerson => {
            let scenario: Scenario<Press> = file.parse()?;
            let controller = FirstPerson::new(scenario.tunables()?, scenario.tick_rate)?;
            play(controller.with_rulebook(scenario.rulebook()?), scenario, folder)
        }
        ControllerName::ThirdPerson => {
            let scenario: Scenario<Press> = file.parse()?;
            let controller = ThirdPerson::new(scenario.tunables()?, scenario.tick_rate)?;
            play(controller.with_rulebook(scenario.rulebook()?), scenario, folder)
        }
        ControllerName::Kinematic3d => {
            let scenario: Scenario<Push> = file.parse()?;
            let controller = Kinematic::new(scenario.tunables()?, scenario.tick_rate)?;
            play(controller.with_rulebook(scenario.rulebook()?), scenario, folder)
        }
        ControllerName::Kinematic2d => planar::play_kinematic(file.parse()?, folder),
        ControllerName::Platformer => planar::play_platformer(file.parse()?, folder),
    }
}

fn play<C: Controller + 'static>(controller: C, scenario: Scenario<impl Step<C>>, folder: &Path) -> Result<Lines> {
    let scene = Scene::new(scenario.level.build(folder)?, scenario.tick_rate).context("level")?;
    let mut character = scenario.start.character()?;
    Ok(Box::new(script::each_tick(scenario.script, Step::check)?.map(move |(tick, step)| {
        let command = step.ask(&controller, &mut character);
        controller.step(&mut character, command, &scene.at(Moment(tick)));
        serde_json::to_string(&Line {
            tick,
            position: character.position.into(),
            velocity: character.velocity.into(),
            grounded: character.is_grounded(),
            height: controller.body(&character).map_or(0.0, |body| body.height()),
            facing: character.facing(),
        })
    })))
}
