//! One load of one file, in a process that has done nothing else.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use surefoot::collide::World;
use surefoot::level::{Level, LoadOptions};

use crate::clock::timed;
use crate::heap::Usage;

#[derive(Serialize, Deserialize)]
pub struct Load {
    pub file: String,
    pub file_bytes: u64,
    pub triangles: usize,
    pub spawns: usize,
    pub fingerprint: u64,
    pub load_ms: f64,
    /// `World::new`, timed again by itself. The rest of a load is reading the file and finding spawns.
    pub tree_ms: f64,
    pub peak_heap_bytes: isize,
    pub heap_bytes: isize,
    /// Of the whole process, on Linux.
    pub peak_resident_bytes: Option<u64>,
    pub resident_bytes: Option<u64>,
}

pub fn load(path: &Path) -> Result<Load> {
    let (mut heap, mut load_ms, mut tree_ms) = (Usage::default(), 0.0, 0.0);
    let level = heap.watch(|| timed(&mut load_ms, || Level::load(path, &LoadOptions::default())))?;
    let [peak_resident_bytes, resident_bytes] = ["VmHWM:", "VmRSS:"].map(process_bytes);
    let (triangles, spawns) = (level.triangle_count(), level.spawns().len());
    let solids: Vec<_> = level.solids().map(|(_, solid)| solid.clone()).collect();
    drop(level);
    let world = timed(&mut tree_ms, || World::new(solids))?;
    Ok(Load {
        file: path.file_name().unwrap_or_default().display().to_string(),
        file_bytes: fs::metadata(path)?.len(),
        triangles,
        spawns,
        fingerprint: world.fingerprint(),
        load_ms,
        tree_ms,
        peak_heap_bytes: heap.peak,
        heap_bytes: heap.held,
        peak_resident_bytes,
        resident_bytes,
    })
}

fn process_bytes(key: &str) -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()? << 10)
}
