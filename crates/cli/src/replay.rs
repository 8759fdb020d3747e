//! `surefoot replay`: describes a recording, seeks in it, and simulates it again.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use surefoot::net::{DivergedValues, Divergence, Ending, Playback, Recording, RecordingError, Replay, Tick};
use surefoot_games::command_line::{flags, open_recording, wrong_usage};
use surefoot_games::{AnyGame, Recorded};

use crate::report::table;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What `serve --record` or `demo --record` wrote
    file: PathBuf,
    /// Simulate it again, and compare every tick
    #[arg(long)]
    verify: bool,
    /// List the players so long after its start. --verify then begins at the full state before that
    #[arg(long, value_name = "S", value_parser = |text: &str| flags::number(text, 0.0..=1e9))]
    at: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    game: &'static str,
    level: String,
    tick_rate: u32,
    first_tick: u64,
    last_tick: u64,
    ticks: u64,
    seconds: f64,
    bytes: u64,
    ending: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    players: Option<Vec<Player>>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
struct Player {
    client: u64,
    position: [f32; 3],
}

#[derive(Serialize)]
struct Verdict {
    verified_ticks: u64,
    first_difference: Option<Difference>,
    #[serde(skip)]
    fault: Option<String>,
}

#[derive(Serialize)]
struct Difference {
    tick: u64,
    kind: Option<String>,
    field: Option<String>,
    values: Option<Values>,
}

#[derive(Serialize)]
struct Values {
    tick: u64,
    entity: String,
    recorded: String,
    simulated: String,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (recording, recipe, game) = open_recording(&args.file)?;
    let (Tick(start), Tick(end), tick_rate) = (recording.start(), recording.end(), recording.tick_rate());
    let mut report = Report {
        game: recipe.game(),
        level: recipe.name,
        tick_rate,
        first_tick: (start + 1).min(end),
        last_tick: end,
        ticks: end - start,
        seconds: (end - start) as f64 / f64::from(tick_rate),
        bytes: args.file.metadata()?.len(),
        ending: match recording.ending() {
            Ending::Finished => "finished",
            Ending::CutOff => "cut_off",
            _ => "damaged",
        },
        players: None,
        verdict: None,
    };
    if let Some(at) = args.at.filter(|at| *at > report.seconds) {
        ensure!(recording.ending() != Ending::Damaged, "{}: it is damaged after tick {end}", args.file.display());
        return Err(wrong_usage(&format!("--at is {at}, but the recording lasts {:.2} s", report.seconds)));
    }
    let at = args.at.map(|seconds| start as f64 + seconds * f64::from(tick_rate));
    let name = || args.file.display().to_string();
    match &game {
        AnyGame::Shooter(game) => report.examine(game, at, args),
        AnyGame::Platformer(game) => report.examine(game, at, args),
        AnyGame::Blobs(game) => report.examine(game, at, args),
    }
    .with_context(name)?;

    writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { report.to_text() })?;
    match report.verdict.and_then(|verdict| verdict.fault) {
        Some(fault) => bail!("{}: {fault}", name()),
        None if recording.ending() == Ending::Damaged => bail!("{}: it is damaged after tick {end}", name()),
        None => Ok(()),
    }
}

impl Report {
    fn examine(&mut self, game: &impl Recorded, at: Option<f64>, args: &Args) -> Result<()> {
        let open = || Recording::open(File::open(&args.file)?);
        if let Some(tick) = at {
            let mut playback = Playback::new(game.protocol(), open()?)?;
            playback.seek(tick)?;
            let players = game.players_in(&playback).into_iter();
            self.players = Some(players.map(|(client, at)| Player { client: client.0, position: at.into() }).collect());
        }
        if args.verify {
            let mut replay = Replay::new(game.protocol(), open()?)?;
            replay.seek(Tick(at.unwrap_or(0.0) as u64));
            self.verdict = Some(verify(game, &mut replay, self.last_tick)?);
        }
        Ok(())
    }

    fn to_text(&self) -> String {
        let Self { game, level, tick_rate, first_tick, last_tick, seconds, bytes, .. } = self;
        let ending = match self.ending {
            "cut_off" => "cut off; it can be read up to its last whole second",
            "damaged" => "damaged; it can be read up to there",
            finished => finished,
        };
        let mut rows = vec![
            ("match", format!("{game} on {}", level.escape_debug())),
            ("length", format!("{seconds:.1} s: ticks {first_tick} to {last_tick}, at {tick_rate} a second")),
            ("size", format!("{:.1} kB", *bytes as f64 / 1e3)),
            ("ending", ending.to_owned()),
        ];
        rows.extend(self.players.iter().map(|players| ("players", players.len().to_string())));
        let line =
            |Player { client, position: [x, y, z] }: &Player| ("", format!("{client} at ({x:.2}, {y:.2}, {z:.2})"));
        rows.extend(self.players.iter().flatten().map(line));
        rows.extend(self.verdict.iter().map(|verdict| ("verified", format!("{} ticks", verdict.verified_ticks))));
        table(rows).trim_end().to_owned()
    }
}

fn verify<G: Recorded>(game: &G, replay: &mut Replay<G::Input>, last: u64) -> Result<Verdict> {
    let (progress, mut step) = (ProgressBar::new(last).with_prefix("verifying"), game.replayer());
    progress.set_style(ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}%")?);
    let divergence = loop {
        match replay.next_tick() {
            Ok(true) => step(replay)?,
            Ok(false) => break None,
            Err(RecordingError::Diverged(divergence)) => break Some(*divergence),
            Err(error) => return Err(error.into()),
        }
        progress.set_position(replay.server().tick().0);
    };
    progress.finish_and_clear();
    // The netcode's own settings are not in the recipe, and bear on no step.
    let changes = replay.differences().filter(|name| name.contains("fingerprint") || name.contains("revision"));
    let changes: String = changes.map(|name| format!("; {} has changed since", name.escape_debug())).collect();
    let fault = divergence.as_ref().map(|divergence| format!("{divergence}{changes}"));
    Ok(Verdict { verified_ticks: replay.verified_ticks(), first_difference: divergence.map(Difference::from), fault })
}

impl From<Divergence> for Difference {
    fn from(Divergence { tick, kind, field, values, .. }: Divergence) -> Self {
        let values = values.map(|DivergedValues { tick: Tick(tick), entity, recorded, simulated, .. }| Values {
            tick,
            entity: entity.to_string(),
            recorded,
            simulated,
        });
        Self { tick: tick.0, kind, field, values }
    }
}
