//! The server's cost of one snapshot for all its clients, beside bevy_replicon's.

mod ours;
mod post;
mod race;
#[cfg(feature = "replicon")]
mod replicon;
mod report;
mod workload;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use self::race::{Peer, race};
use self::report::Row;
use self::workload::{CASES, Workload};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Run this workload only
    #[arg(long, value_parser = PossibleValuesParser::new(CASES.map(|case| case.name)))]
    workload: Option<String>,
    /// Leave out bevy_replicon, for profiling
    #[arg(long)]
    alone: bool,
    /// How many timed snapshots each contender gets
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let mut rows = Vec::new();
    for case in CASES.into_iter().filter(|case| args.workload.as_ref().is_none_or(|name| name == case.name)) {
        eprintln!("{}: {} clients, {} entities", case.name, case.clients, case.entities);
        let workload = Workload::new(case);
        let peer = (!args.alone).then(|| peer(&workload)).transpose()?;
        rows.push(Row::new(case, race(workload, peer, args.runs)?));
    }
    println!("{}", if args.json { report::json(&rows) } else { report::table(&rows) });
    Ok(())
}

#[cfg(feature = "replicon")]
fn peer(workload: &Workload) -> Result<Box<dyn Peer>> {
    Ok(Box::new(replicon::Replicon::new(workload)?))
}

#[cfg(not(feature = "replicon"))]
fn peer(_: &Workload) -> Result<Box<dyn Peer>> {
    anyhow::bail!("this build has no bevy_replicon: pass --alone, or turn on the feature `replicon`")
}
