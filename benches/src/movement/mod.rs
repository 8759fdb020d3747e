//! The cost of one character for one tick, with the same level, starts and wishes for every contender.

pub mod batch;
mod ours;
#[cfg(feature = "peers")]
mod peers;
pub mod planar;
mod race;
mod report;
mod terrain;
mod wishes;
mod workload;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::race::{Entrant, race};
use self::report::Row;
use self::workload::Workload;

const CHARACTERS: usize = 256;
const TICK_RATE: u16 = 60;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Run on this level file only
    #[arg(long, value_name = "PATH", conflicts_with = "workload")]
    level: Option<PathBuf>,
    /// Run this workload only
    #[arg(long, value_parser = workload::NAMES)]
    workload: Option<String>,
    /// The folder with dungeon.obj, nav_test.obj and undulating.obj
    #[arg(long, value_name = "FOLDER", env = "SUREFOOT_LEVELS")]
    levels: Option<PathBuf>,
    /// Leave out the peers, for profiling
    #[arg(long)]
    alone: bool,
    /// Run beside this peer only
    #[arg(long, conflicts_with = "alone")]
    peer: Option<Peer>,
    /// How many timed runs of one simulated second each contender gets
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Peer {
    Jolt,
    Rapier,
}

pub fn run(args: &Args) -> Result<()> {
    let mut rows = Vec::new();
    for workload in workload::choose(args.level.as_deref(), args.workload.as_deref(), args.levels.as_deref())? {
        eprintln!("{}: {} triangles", workload.name, workload.level.triangle_count());
        let mut entrants = ours::enter(&workload)?;
        if !args.alone {
            let peers = args.peer.as_ref().map_or(Peer::value_variants(), std::slice::from_ref);
            entrants.extend(peers_at_their_best(&workload, peers)?);
        }
        let outcomes = race(&workload.field(), entrants, args.runs)?;
        ensure!(outcomes[0].distance_per_second == outcomes[1].distance_per_second, "the caches changed a result");
        rows.push(Row::new(&workload.name, workload.level.triangle_count(), outcomes));
    }
    println!("{}", if args.json { report::json(&rows) } else { report::table(&rows) });
    Ok(())
}

#[cfg(feature = "peers")]
fn peers_at_their_best(workload: &Workload, chosen: &[Peer]) -> Result<Vec<Entrant<'static>>> {
    peers::enter_best(workload, chosen)
}

#[cfg(not(feature = "peers"))]
fn peers_at_their_best(_: &Workload, _: &[Peer]) -> Result<Vec<Entrant<'static>>> {
    anyhow::bail!("this build has no peers: pass --alone, or turn on the feature `peers`")
}
