//! The README's chart, from what `bench movement --json` and `bench net --json` printed.

mod drawing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use self::drawing::{Bar, Group, Panel};

/// The keys of the reports, and the names to show.
const PEERS: [(&str, &str); 3] = [("jolt", "Jolt"), ("rapier", "Rapier"), ("replicon", "bevy_replicon")];

#[derive(clap::Args)]
pub struct Args {
    /// A file with the output of `bench movement --json`
    movement: PathBuf,
    /// A file with the output of `bench net --json`
    net: PathBuf,
    /// Write the chart here, instead of to docs/speed.svg
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Report {
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    workload: String,
    ours_ns: f64,
    peers_ns: BTreeMap<String, f64>,
    pieces: Option<u64>,
    clients: Option<u64>,
    entities: Option<u64>,
}

pub fn run(args: &Args) -> Result<()> {
    let panels = [
        Panel { title: "Movement", subject: "one character for one tick", groups: read(&args.movement, "jolt")? },
        Panel { title: "Replication", subject: "one snapshot to every client", groups: read(&args.net, "replicon")? },
    ];
    let readme_chart = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("docs").join("speed.svg");
    let out = args.out.clone().unwrap_or_else(readme_chart);
    svg::save(&out, &drawing::draw(&panels)).with_context(|| out.display().to_string())?;
    println!("wrote {}", out.display());
    Ok(())
}

/// Every row must have a time of `peer`, which also catches files in the wrong order.
fn read(path: &Path, peer: &str) -> Result<Vec<Group>> {
    let read = || {
        let Report { rows } = serde_json::from_slice(&fs::read(path)?)?;
        ensure!(!rows.is_empty(), "it has no rows");
        rows.iter().map(|row| group(row, peer)).collect::<Result<_>>()
    };
    read().with_context(|| path.display().to_string())
}

fn group(row: &Row, peer: &str) -> Result<Group> {
    let Row { workload, ours_ns, peers_ns, .. } = row;
    ensure!(peers_ns.contains_key(peer), "{workload} has no time for {peer}");
    ensure!(peers_ns.values().chain([ours_ns]).all(|&ns| ns > 0.0), "{workload} has a time that is not above 0");
    let peers = PEERS.into_iter().filter_map(|(key, name)| Some(Bar { name, ns: *peers_ns.get(key)? }));
    let sizes = [(row.pieces, "triangles"), (row.clients, "clients"), (row.entities, "entities")];
    let sizes: Vec<_> =
        sizes.iter().filter_map(|(count, what)| Some(format!("{} {what}", with_commas((*count)?)))).collect();
    Ok(Group {
        name: workload.clone(),
        size: sizes.join(", "),
        bars: [Bar { name: "Surefoot", ns: *ours_ns }].into_iter().chain(peers).collect(),
    })
}

fn with_commas(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", with_commas(count / 1000), count % 1000) }
}
