//! The time and the memory that a large level takes to load, and the cost of moving on it.

mod child;
mod files;
mod measure;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use self::child::json_of;
use self::files::TRIANGLES_PER_OBJECT;
use self::measure::Load;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The size of the generated level, rounded up to whole objects of 50,000
    #[arg(long, default_value_t = 5_000_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    triangles: u32,
    /// Load this file instead
    #[arg(long, value_name = "PATH", conflicts_with = "triangles")]
    level: Option<PathBuf>,
    /// How often each file is loaded. The median load is reported
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    runs: u32,
    /// Load the file once, in this process, and print that load as JSON; for profiling
    #[arg(long, requires = "level")]
    once: bool,
}

#[derive(Serialize)]
struct Report {
    rows: Vec<Load>,
    /// As `bench movement` measures it.
    character_tick_ns: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let report = match &args.level {
        Some(path) if args.once => return measure::load(path).map(|load| println!("{}", json!(load))),
        Some(path) => survey(&[path], args.runs)?,
        None => {
            let (folder, objects) = (tempfile::tempdir()?, args.triangles.div_ceil(TRIANGLES_PER_OBJECT));
            let [obj, glb] = ["hills.obj", "hills.glb"].map(|name| folder.path().join(name));
            files::write_obj(&obj, objects)
                .and_then(|()| files::write_glb(&glb, objects))
                .context("cannot write a level")?;
            survey(&[&glb, &obj], args.runs)?
        }
    };
    println!("{}", if args.json { json!(report).to_string() } else { table(&report) });
    Ok(())
}

/// The files hold the same level.
fn survey(paths: &[&Path], runs: u32) -> Result<Report> {
    let with_level = |words: &[&str], path: &Path| -> Vec<_> {
        words.iter().map(OsStr::new).chain(["--level".as_ref(), path.as_os_str()]).map(OsStr::to_owned).collect()
    };
    let mut rows = Vec::new();
    for path in paths {
        let load = |_| json_of::<Load>(with_level(&["load", "--once"], path));
        let mut loads = (0..runs).map(load).collect::<Result<Vec<_>>>()?;
        loads.sort_by(|a, b| a.load_ms.total_cmp(&b.load_ms));
        rows.push(loads.swap_remove(loads.len() / 2));
    }
    ensure!(rows.iter().all(|row| row.fingerprint == rows[0].fingerprint), "the formats gave different worlds");
    let movement: Value = json_of(with_level(&["movement", "--alone", "--json"], paths[0]))?;
    Ok(Report { rows, character_tick_ns: movement["rows"][0]["ours_ns"].as_f64().context("movement gave no time")? })
}

fn table(Report { rows, character_tick_ns }: &Report) -> String {
    let heading = "file             MB  triangles  spawns   load s  of it the tree   heap MB: peak   kept   resident MB: peak   kept";
    let line = |load @ Load { file, triangles, spawns, .. }: &Load| {
        let [seconds, tree] = [load.load_ms, load.tree_ms].map(|ms| ms / 1e3);
        let [size, peak, kept] =
            [load.file_bytes as isize, load.peak_heap_bytes, load.heap_bytes].map(|n| n / 1_000_000);
        let [most, resident] = [load.peak_resident_bytes, load.resident_bytes]
            .map(|bytes| bytes.map_or("?".into(), |bytes| (bytes / 1_000_000).to_string()));
        format!(
            "{file:<14} {size:>4} {triangles:>10} {spawns:>7} {seconds:>8.2} {tree:>15.2} {peak:>15} {kept:>6} {most:>19} \
             {resident:>6}\n"
        )
    };
    format!(
        "{heading}\n{}a character-tick on it takes {character_tick_ns:.0} ns",
        rows.iter().map(line).collect::<String>()
    )
}
