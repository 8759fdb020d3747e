//! What the handshake compares, and how a difference is put into words.

use std::fmt;

use surefoot_wire::{BitReader, BitWriter, Space};
use xxhash_rust::xxh3::xxh3_64;

use crate::packet::Dropped;
use crate::{Error, Settings};

/// Raised by every change to the wire format.
const PROTOCOL_VERSION: u64 = 1;
const TERM_BYTES: usize = 12;

/// Why a handshake failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// One phrase for each thing that differs, such as "tick rate is 60 here and 30 there".
    pub differences: Vec<String>,
}

#[derive(Clone, Debug)]
struct Term {
    name: String,
    /// Stands for the name on the wire.
    key: u32,
    value: u64,
    /// A hash tells a person nothing, so it is not printed.
    is_hash: bool,
}

/// The named values that both ends must share.
#[derive(Clone, Debug)]
pub(crate) struct Terms(Vec<Term>);

/// A peer's terms, as keys and values.
pub(crate) struct PeerTerms(Vec<(u32, u64)>);

impl Term {
    fn new(name: String, value: u64, is_hash: bool) -> Self {
        Self { key: xxh3_64(name.as_bytes()) as u32, name, value, is_hash }
    }
}

impl Terms {
    pub(crate) fn new(settings: &Settings, input_schema: u64) -> Self {
        let Space { centre, size, resolution, max_speed, .. } = settings.space;
        let space = [centre.x, centre.y, centre.z, size, resolution, max_speed].map(f32::to_le_bytes);
        let terms = [
            ("protocol version", PROTOCOL_VERSION, false),
            ("simulation revision", settings.simulation_revision.into(), false),
            ("tick rate", settings.tick_rate.into(), false),
            ("ticks per snapshot", settings.snapshot_ticks(), false),
            ("max entities", settings.max_entities as u64, false),
            ("input wait in ticks", settings.wait_ticks(), false),
            ("space", xxh3_64(space.as_flattened()), true),
            ("input schema", input_schema, true),
        ];
        Self(terms.map(|(name, value, is_hash)| Term::new(name.to_owned(), value, is_hash)).into())
    }

    pub(crate) fn add_hash(&mut self, name: String, hash: u64) -> Result<(), Error> {
        let term = Term::new(name, hash, true);
        if self.0.iter().any(|other| other.key == term.key) {
            return Err(Error::Duplicate(term.name));
        }
        self.0.push(term);
        Ok(())
    }

    pub(crate) fn bytes_with_one_more(&self) -> usize {
        (self.0.len() + 1) * TERM_BYTES
    }

    pub(crate) fn write(&self, out: &mut BitWriter<'_>) {
        out.write(self.0.len() as u32, 8);
        for term in &self.0 {
            out.write(term.key, 32);
            out.write_u64(term.value);
        }
    }

    pub(crate) fn compare(&self, PeerTerms(theirs): &PeerTerms) -> Option<Mismatch> {
        let mut differences = Vec::new();
        for Term { name, key, value, is_hash } in &self.0 {
            match theirs.iter().find(|(other, _)| other == key) {
                Some((_, other)) if other == value => {}
                Some(_) if *is_hash => differences.push(format!("{name} differs")),
                Some((_, other)) => differences.push(format!("{name} is {value} here and {other} there")),
                None => differences.push(format!("{name} is declared only here")),
            }
        }
        let unknown = theirs.iter().filter(|(key, _)| self.0.iter().all(|term| term.key != *key)).count();
        if unknown > 0 {
            differences.push(format!("kinds or fingerprints declared only there: {unknown}"));
        }
        (!differences.is_empty()).then_some(Mismatch { differences })
    }
}

impl PeerTerms {
    pub(crate) fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        (0..input.read(8)?).map(|_| Ok((input.read(32)?, input.read_u64()?))).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.differences.join("; "))
    }
}

impl std::error::Error for Mismatch {}
