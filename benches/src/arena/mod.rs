//! The cost of a whole arena tick, at two sizes of equal density.

mod world;

#[cfg(not(unix))]
use std::time::Instant as Clock;

use anyhow::Result;
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;
use serde::Serialize;

use self::world::{TICK_RATE, Work, World};

const SIZES: [(&str, u32); 2] = [("tenth", 1_000), ("full", 10_000)];
/// Untimed seconds, in which the masses settle.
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
    /// Per blob and second, to show that both sizes did alike.
    work: Work,
}

pub fn run(args: &Args) -> Result<()> {
    let lanes = SIZES.iter().map(|&(_, blobs)| Ok((World::new(blobs)?, Vec::new())));
    let mut lanes: Vec<(World, Vec<f64>)> = lanes.collect::<Result<_>>()?;
    // In turns, so that a busy machine slows both alike.
    for run in 0..WARM_UP_RUNS.saturating_add(args.runs) {
        for (world, times) in &mut lanes {
            world.choose_commands();
            let started = Clock::now();
            (0..TICK_RATE).for_each(|_| world.tick());
            times.push(started.elapsed().as_nanos() as f64 / f64::from(TICK_RATE));
            if run < WARM_UP_RUNS {
                (world.work, *times) = Default::default();
            }
        }
    }
    let rows: Vec<Row> = SIZES.into_iter().zip(lanes).map(|(size, (world, times))| row(size, &world, times)).collect();
    let growth = rows[1].ours_ns / rows[0].ours_ns;
    if args.json {
        println!("{}", serde_json::json!({ "rows": rows, "growth": growth }));
        return Ok(());
    }
    println!("workload   blobs  pellets   µs/tick  ns/blob   a blob's second: distance  pellets  blobs eaten");
    for Row { workload, blobs, pellets, ours_ns, ns_per_blob, work } in rows {
        let (micros, Work { distance, pellets_eaten, blobs_eaten }) = (ours_ns / 1e3, work);
        println!(
            "{workload:<8} {blobs:>7} {pellets:>8} {micros:>9.0} {ns_per_blob:>8.0} {distance:>27.0} {pellets_eaten:>8.2} \
             {blobs_eaten:>12.3}"
        );
    }
    println!("ten times the size costs {growth:.1} times as much");
    Ok(())
}

fn row((workload, blobs): (&'static str, u32), world: &World, mut times: Vec<f64>) -> Row {
    times.sort_by(f64::total_cmp);
    let ours_ns = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);
    let work = world.work.per(f64::from(blobs) * times.len() as f64);
    Row { workload, blobs, pellets: world.pellets(), ours_ns, ns_per_blob: ours_ns / f64::from(blobs), work }
}
