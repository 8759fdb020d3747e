//! Long mixed runs of every controller, whose hashes must be those of `golden.txt` on every machine.
//!
//! `cargo test` checks this machine, and `cargo xtask bits` the others. See docs/determinism.md.

mod arena;
mod dice;
mod netplay;
mod planar;
mod queries;
mod spatial;
mod trace;
mod wire;

use anyhow::{Context, Result};
use surefoot_motion::SIMULATION_REVISION;
use xxhash_rust::xxh3::xxh3_64;

pub use self::trace::Trace;

const TICK_RATE: u32 = 60;

/// A run with a hash of its own, so that a mismatch says where to look.
#[derive(Clone, Copy)]
pub struct Part(&'static str, fn(&mut Trace) -> Result<()>);

/// All the runs.
pub const PARTS: [Part; 16] = [
    Part("math", queries::math),
    Part("queries", queries::spatial),
    Part("levels", spatial::levels),
    Part("first_person", spatial::first_person),
    Part("third_person", spatial::third_person),
    Part("kinematic", spatial::kinematic),
    Part("switch", spatial::switch),
    Part("crowd", spatial::crowd),
    Part("queries_2d", queries::planar),
    Part("levels_2d", planar::levels),
    Part("kinematic_2d", planar::kinematic),
    Part("platformer", planar::platformer),
    Part("crowd_2d", planar::crowd),
    Part("arena", arena::feels),
    Part("wire", wire::quantisers),
    Part("netplay", netplay::predictions),
];

impl Part {
    /// Plays the run as it is.
    pub fn play(self) -> Result<Trace> {
        self.record(false)
    }

    /// Plays it with one of its inputs changed in the last bit.
    pub fn play_nudged(self) -> Result<Trace> {
        self.record(true)
    }

    fn record(self, is_nudged: bool) -> Result<Trace> {
        let Self(name, run) = self;
        let mut trace = Trace::new(name, is_nudged);
        run(&mut trace).context(name)?;
        Ok(trace)
    }
}

/// The text of `golden.txt`: the revision, the hash of everything, and a line for each part.
pub fn report(traces: &[Trace]) -> String {
    let parts: String = traces.iter().map(|trace| format!("{trace}\n")).collect();
    format!("revision {SIMULATION_REVISION}\nall {:016x}\n{parts}", xxh3_64(parts.as_bytes()))
}
