//! The cost of a whole arena tick, at two sizes of equal density.

mod world;

use anyhow::Result;
use serde::Serialize;

use self::world::{TICK_RATE, Work, World};
use crate::clock::Clock;

/// A name, how many worlds, and the blobs of each. The last has the memory of the full size but the work of the small
/// one, which tells the cost of the processor's caches from that of the algorithm.
const WORKLOADS: [(&str, u32, u32); 3] = [("tenth", 1, 1_000), ("full", 1, 10_000), ("ten_tenths", 10, 1_000)];
/// Untimed seconds, in which the first meals are eaten.
const WARM_UP_RUNS: u32 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// It has no peers, so this changes nothing
    #[arg(long, hide = true)]
    alone: bool,
    /// How many timed runs of one simulated second each size gets
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

#[derive(Serialize)]
struct Row {
    workload: &'static str,
    blobs: u32,
    /// At the end.
    pellets: usize,
    /// The median over the runs, per tick.
    ours_ns: f64,
    ns_per_blob: f64,
    /// Per blob and second, to show that all sizes did alike.
    work: Work,
}

pub fn run(args: &Args) -> Result<()> {
    let lane = |&(_, worlds, blobs)| {
        Ok(((0..worlds).map(|seed: u32| World::new(blobs, seed.into())).collect::<Result<_>>()?, Vec::new()))
    };
    let mut lanes: Vec<(Vec<World>, Vec<f64>)> = WORKLOADS.iter().map(lane).collect::<Result<_>>()?;
    // In turns, so that a busy machine slows all alike.
    for run in 0..WARM_UP_RUNS.saturating_add(args.runs) {
        for (worlds, times) in &mut lanes {
            worlds.iter_mut().for_each(World::choose_commands);
            let started = Clock::now();
            (0..TICK_RATE).for_each(|_| worlds.iter_mut().for_each(World::tick));
            times.push(started.elapsed().as_nanos() as f64 / f64::from(TICK_RATE));
            if run < WARM_UP_RUNS {
                (worlds[0].work, *times) = Default::default();
            }
        }
    }
    let rows: Vec<Row> =
        WORKLOADS.into_iter().zip(lanes).map(|(load, (worlds, times))| row(load, &worlds, times)).collect();
    let (growth, against_ten) = (rows[1].ours_ns / rows[0].ours_ns, rows[1].ours_ns / rows[2].ours_ns);
    if args.json {
        println!("{}", serde_json::json!({ "rows": rows, "growth": growth, "against_ten_tenths": against_ten }));
        return Ok(());
    }
    println!("workload     blobs  pellets   µs/tick  ns/blob   a blob's second: distance  pellets  blobs eaten");
    for Row { workload, blobs, pellets, ours_ns, ns_per_blob, work } in rows {
        let (micros, Work { distance, pellets_eaten, blobs_eaten }) = (ours_ns / 1e3, work);
        println!(
            "{workload:<10} {blobs:>7} {pellets:>8} {micros:>9.0} {ns_per_blob:>8.0} {distance:>27.0} {pellets_eaten:>8.2} \
             {blobs_eaten:>12.3}"
        );
    }
    println!("the full size costs {growth:.1} times a tenth, and {against_ten:.2} times ten separate tenths");
    Ok(())
}

/// A workload's worlds differ only in their seeds, so the first speaks for their work.
fn row((workload, count, each): (&'static str, u32, u32), worlds: &[World], mut times: Vec<f64>) -> Row {
    times.sort_by(f64::total_cmp);
    let (ours_ns, blobs) = (times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]), count * each);
    let (work, pellets) = (worlds[0].work.per(f64::from(each) * times.len() as f64), worlds.iter().map(World::pellets));
    Row { workload, blobs, pellets: pellets.sum(), ours_ns, ns_per_blob: ours_ns / f64::from(blobs), work }
}
