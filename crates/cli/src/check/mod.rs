//! `surefoot check`: bots cover a level, to find where a player falls out, gets stuck or spawns inside a solid.

mod args;
mod bots;
mod coverage;
mod faults;
mod map;
mod planar;
mod report;
mod search;
mod spatial;
mod venue;

use std::env;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use surefoot_games::command_line::is_2d;

pub(crate) use self::args::Args;
use self::report::{Preamble, Report};
use self::search::Search;
use self::venue::{Player, Terrain};

pub(crate) fn run(args: &Args) -> Result<()> {
    args.refuse_idle_flags(env::args_os())?;
    if is_2d(&args.level) { planar::run(args) } else { spatial::run(args) }
}

fn check<P: Player>(args: &Args, player: &P, terrain: &dyn Terrain, preamble: &Preamble) -> Result<()> {
    let progress = ProgressBar::new(0);
    progress.set_style(ProgressStyle::with_template("{prefix:13} {bar:30} {pos} of {len} places found, {msg}")?);
    if !args.json && progress.is_hidden() {
        eprintln!("checking {}...", args.level.display());
    }
    let mut search = Search::new(player, terrain, args.seed, args.max_ticks, &progress);
    let findings = faults::find(&mut search);
    progress.finish_and_clear();
    ensure!(
        !(search.atlas.places.is_empty() && findings.faults.is_empty()),
        "{}: a player of this size has nowhere to stand; check the settings, and try --scale",
        args.level.display()
    );

    let mut report = Report::new(&search, &findings);
    let saved = report.save_scenarios(args, preamble, &search, &findings);
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_text(args, player.gauge(), terrain) };
    let printed = writeln!(io::stdout(), "{text}");
    report.warnings().for_each(|warning| eprintln!("warning: {warning}"));
    if let Some(file) = &args.picture {
        terrain.save_picture(&report::chart(&search, &findings), file)?;
    }
    saved?;
    // Before the printing's own error, since a closed pipe counts as success.
    ensure!(
        findings.faults.is_empty(),
        "{} has {}",
        args.level.display(),
        report::counted(findings.faults.len() + findings.left_out, "fault")
    );
    Ok(printed?)
}
