use std::collections::BTreeMap;
use std::fmt;

use surefoot_wire::Wire;
use xxhash_rust::xxh3::Xxh3Default;

/// The hash of all that a run computed, and counts of what happened in it.
pub struct Trace {
    name: &'static str,
    is_nudged: bool,
    seeds: u64,
    hasher: Xxh3Default,
    counts: BTreeMap<&'static str, u64>,
}

impl Trace {
    pub(crate) fn new(name: &'static str, is_nudged: bool) -> Self {
        Self { name, is_nudged, seeds: 0, hasher: Xxh3Default::new(), counts: BTreeMap::new() }
    }

    /// The name of the part.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The hash.
    pub fn hash(&self) -> u64 {
        self.hasher.digest()
    }

    /// How often each thing that the run is meant to try happened, even if that is never.
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.counts.iter().map(|(&what, &count)| (what, count))
    }

    /// Marks the input that the negative control changes. It must reach the hash only through the simulation.
    pub(crate) fn nudged(&self, input: f32) -> f32 {
        if self.is_nudged { input.next_up() } else { input }
    }

    pub(crate) fn next_seed(&mut self) -> u64 {
        self.seeds += 1;
        self.seeds
    }

    pub(crate) fn add<T: Wire>(&mut self, value: &T) {
        self.hasher.update(&value.to_word_vec().iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }

    pub(crate) fn add_all<T: Wire>(&mut self, values: impl IntoIterator<Item = T>) {
        values.into_iter().for_each(|value| self.add(&value));
    }

    pub(crate) fn count(&mut self, what: &'static str, times: impl Into<u64>) {
        *self.counts.entry(what).or_default() += times.into();
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:016x}", self.name, self.hash())?;
        self.counts().try_for_each(|(what, count)| write!(f, " {what}={count}"))
    }
}
