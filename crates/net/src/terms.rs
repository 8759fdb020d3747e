//! What the handshake compares, and how a difference is put into words.

use std::fmt;

use surefoot_wire::{BitReader, BitWriter, Space};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::limits::MAX_HEADER_BYTES;
use crate::packet::Dropped;
use crate::{Error, Settings};

/// Raised by every change to the wire format.
const PROTOCOL_VERSION: u64 = 1;
const TERM_BYTES: usize = 13;
/// What a term's fields take besides a byte each.
const FIELDS_HEAD_BYTES: usize = 6;
const FIELD_COUNT_BITS: u32 = 11;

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
    /// The names and values that the hash covers, if it was given any.
    fields: Vec<(String, String)>,
}

/// A term as it travels.
struct PeerTerm {
    key: u32,
    value: u64,
    /// A hash of the fields' names, and a byte of hash for each value.
    fields: Option<(u32, Vec<u8>)>,
}

/// The named values that both ends must share.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    all: Vec<Term>,
}

pub(crate) struct PeerTerms(Vec<PeerTerm>);

impl Term {
    fn new(name: String, value: u64, is_hash: bool) -> Self {
        Self { key: xxh3_64(name.as_bytes()) as u32, name, value, is_hash, fields: Vec::new() }
    }

    fn hash_fields(&self) -> (u32, Vec<u8>) {
        let names = self.fields.iter().fold(0, |hash, (name, _)| xxh3_64_with_seed(name.as_bytes(), hash));
        (names as u32, self.fields.iter().map(|(_, value)| xxh3_64(value.as_bytes()) as u8).collect())
    }

    /// A byte of hash misses one change in 256, which the hash of the whole still shows.
    fn explain(&self, theirs: &PeerTerm) -> String {
        let (name, (names, values)) = (&self.name, self.hash_fields());
        let Some((their_names, their_values)) = &theirs.fields else { return format!("{name} differs") };
        if names != *their_names {
            return format!("{name} has other fields there");
        }
        let changed =
            self.fields.iter().zip(values.iter().zip(their_values)).filter(|(_, (ours, theirs))| ours != theirs);
        let changed: Vec<String> = changed.map(|((field, value), _)| format!("{field} ({value} here)")).collect();
        if changed.is_empty() { format!("{name} differs") } else { format!("{name} differs in {}", changed.join(", ")) }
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
        let mut all = Vec::from(terms.map(|(name, value, is_hash)| Term::new(name.to_owned(), value, is_hash)));
        // As one term, these leave a small datagram room for more kinds.
        let limits = [
            ("max_extrapolation", format!("{} ms", settings.max_extrapolation.as_millis())),
            ("max_message", settings.max_message.to_string()),
            ("upload_budget", settings.upload_budget.to_string()),
        ];
        let fields = Vec::from(limits.map(|(name, value)| (name.to_owned(), value)));
        all.push(Term { fields: fields.clone(), ..Term::new("a limit".to_owned(), hash_of_fields(&fields), true) });
        Self { all }
    }

    pub(crate) fn add_hash(&mut self, name: String, hash: u64, fields: Vec<(String, String)>) -> Result<(), Error> {
        let term = Term { fields, ..Term::new(name, hash, true) };
        if self.all.iter().any(|other| other.key == term.key) {
            return Err(Error::Duplicate(term.name));
        }
        self.all.push(term);
        Ok(())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (&str, u64)> {
        self.all.iter().map(|term| (term.name.as_str(), term.value))
    }

    /// The names of those of a recording's terms that have another value here, or none.
    pub(crate) fn unlike<'a>(&self, recorded: &'a [(String, u64)]) -> impl Iterator<Item = &'a str> {
        let differs = |(name, value): &&(String, u64)| self.values().all(|ours| ours != (name, *value));
        recorded.iter().filter(differs).map(|(name, _)| name.as_str())
    }

    pub(crate) fn bytes_with(&self, more: usize) -> usize {
        (self.all.len() + more) * TERM_BYTES
    }

    pub(crate) fn write(&self, max_datagram: usize, out: &mut BitWriter<'_>) {
        let mut spare = max_datagram.saturating_sub(MAX_HEADER_BYTES + self.bytes_with(0));
        out.write(self.all.len() as u32, 8);
        for term in &self.all {
            out.write(term.key, 32);
            out.write_u64(term.value);
            // Fields only word a difference better, so those that do not fit stay behind.
            let left = spare.checked_sub(FIELDS_HEAD_BYTES + term.fields.len()).filter(|_| !term.fields.is_empty());
            out.write_bool(left.is_some());
            if let Some(left) = left {
                let (names, values) = term.hash_fields();
                out.write(names, 32);
                out.write(values.len() as u32, FIELD_COUNT_BITS);
                values.into_iter().for_each(|value| out.write(value.into(), 8));
                spare = left;
            }
        }
    }

    pub(crate) fn compare(&self, PeerTerms(theirs): &PeerTerms) -> Option<Mismatch> {
        let mut differences = Vec::new();
        for term @ Term { name, key, value, is_hash, .. } in &self.all {
            match theirs.iter().find(|other| other.key == *key) {
                Some(other) if other.value == *value => {}
                Some(other) if *is_hash => differences.push(term.explain(other)),
                Some(other) => differences.push(format!("{name} is {value} here and {} there", other.value)),
                None => differences.push(format!("{name} is declared only here")),
            }
        }
        let unknown = theirs.iter().filter(|other| self.all.iter().all(|term| term.key != other.key)).count();
        if unknown > 0 {
            differences.push(format!("kinds, channels or fingerprints declared only there: {unknown}"));
        }
        (!differences.is_empty()).then_some(Mismatch { differences })
    }
}

pub(crate) fn hash_of_fields(fields: &[(String, String)]) -> u64 {
    let texts = fields.iter().flat_map(|(field, value)| [field, value]);
    texts.fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash))
}

impl PeerTerms {
    pub(crate) fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        (0..input.read(8)?).map(|_| PeerTerm::read(input)).collect::<Result<_, _>>().map(Self)
    }
}

impl PeerTerm {
    fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        let (key, value, mut fields) = (input.read(32)?, input.read_u64()?, None);
        if input.read_bool()? {
            let names = input.read(32)?;
            let values = (0..input.read(FIELD_COUNT_BITS)?).map(|_| input.read(8).map(|value| value as u8));
            fields = Some((names, values.collect::<Result<_, _>>()?));
        }
        Ok(Self { key, value, fields })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.differences.join("; "))
    }
}

impl std::error::Error for Mismatch {}
