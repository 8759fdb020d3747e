//! Writes a fault as a scenario for `trace`: every command from a spawn to the fault.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use surefoot::glam::Vec3;

use crate::check::Args;
use crate::check::args::ControllerName;
use crate::check::bots::Bot;
use crate::check::faults::{Fault, Kind};
use crate::check::search::Search;
use crate::check::venue::{Input, Player, Press, TICK_RATE};

/// How every file of ours begins. No other is written over.
const SIGNATURE: &str = "{\"note\": \"surefoot check: ";
/// Ticks that show what becomes of a player who has fallen out, or has spawned in a solid.
const AFTERMATH: u32 = 2 * TICK_RATE;
const MOST_NAMES: usize = 100;

/// The keys that all scenarios of one check share, as JSON without its braces.
pub(in crate::check) struct Preamble(String);

#[derive(Serialize)]
struct Shared<Options, Settings, Rules> {
    version: u32,
    controller: ControllerName,
    tick_rate: u32,
    level: LevelFile<Options>,
    tunables: Settings,
    #[serde(flatten)]
    rules: Rules,
}

#[derive(Serialize)]
struct LevelFile<Options> {
    file: String,
    #[serde(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Step {
    ticks: usize,
    #[serde(flatten)]
    press: Press,
}

impl Preamble {
    pub(in crate::check) fn new(
        args: &Args,
        tunables: impl Serialize,
        options: impl Serialize,
        rules: impl Serialize,
    ) -> Result<Self> {
        // The built-in courses have no extension, and are no files.
        let file = if args.level.extension().is_none() { args.level.clone() } else { path::absolute(&args.level)? };
        let level = LevelFile { file: file.to_string_lossy().into_owned(), options };
        let shared = Shared { version: 1, controller: args.controller(), tick_rate: TICK_RATE, level, tunables, rules };
        let json = serde_json::to_string(&shared)?;
        Ok(Self(json[1..json.len() - 1].to_owned()))
    }
}

pub(super) struct Replay {
    start: Vec<f32>,
    presses: Vec<Press>,
    pub(super) end: Vec<f32>,
    /// As far as the fault.
    pub(super) trail: Vec<Vec3>,
}

impl Replay {
    pub(super) fn of<P: Player>(search: &Search<P>, fault: &Fault) -> Self {
        let (player, (spawn, legs)) = (search.player, search.atlas.legs(&fault.route));
        let mut bot = Bot::new(player, player.spawn(spawn), 0);
        let start = player.position(&bot.state);
        legs.into_iter().for_each(|stunts| _ = bot.perform(stunts));
        let trail = std::mem::take(&mut bot.trail);
        if fault.kind != Kind::Stuck {
            (0..AFTERMATH).for_each(|_| _ = bot.press(Input::default()));
        }
        Self { start, end: player.position(&bot.state), presses: bot.presses, trail }
    }

    /// With a line for each step, which is easier to edit than either of serde's layouts.
    pub(super) fn to_json(&self, Preamble(shared): &Preamble, note: &str) -> Result<String> {
        let step = |alike: &[Press]| serde_json::to_string(&Step { ticks: alike.len(), press: alike[0] });
        let script = self.presses.chunk_by(Press::eq).map(step).collect::<Result<Vec<_>, _>>()?.join(",\n  ");
        let (note, start) = (serde_json::to_string(note)?, serde_json::to_string(&self.start)?);
        let note = &note[1..];
        Ok(format!(
            "{SIGNATURE}{note},\n {shared},\n \"start\": {{\"position\": {start}}},\n \"script\": [\n  {script}\n]}}\n"
        ))
    }
}

/// Takes the place of an earlier check's file of that name, and steps round anybody else's.
pub(super) fn save(folder: &Path, name: &str, json: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let file = |nth: usize| folder.join(if nth == 1 { format!("{name}.json") } else { format!("{name}.{nth}.json") });
    let file = (1..=MOST_NAMES).map(file).find(|file| is_ours(file)).with_context(|| format!("{name} is taken"))?;
    fs::write(&file, json)?;
    Ok(file)
}

fn is_ours(file: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    match file.symlink_metadata() {
        Ok(found) if found.is_file() => {
            File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == SIGNATURE.as_bytes()
        }
        Ok(_) => false,
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}
