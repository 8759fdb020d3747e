//! What a recording keeps of the states after each tick: enough to tell that they differ, and in which field.
//!
//! Only entities with an owner count, since no step changes another.

use surefoot_wire::{BitReader, BitWriter};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::protocol::Rules;
use crate::recording::{Coding, Malformed};
use crate::server::world::World;

#[derive(Debug)]
pub(super) struct Hashes {
    /// By kind: a hash over all its entities of which they are, and then one of each word.
    sums: Vec<Vec<u32>>,
    /// A byte of each of those, as the recording last had them.
    recorded: Vec<Vec<u32>>,
}

/// A kind, and one of its words unless the entities themselves differ.
pub(super) type Culprit = (usize, Option<usize>);
/// A byte misses one difference in 256. The next full state then names the field.
pub(super) const UNKNOWN: Culprit = (usize::MAX, None);

impl Hashes {
    /// For the first so many kinds.
    pub(super) fn new(rules: &Rules, kinds: usize) -> Self {
        let sums: Vec<_> = rules.codecs[..kinds].iter().map(|codec| vec![0; 1 + codec.schema().words()]).collect();
        Self { recorded: sums.clone(), sums }
    }

    pub(super) fn restart(&mut self) {
        self.recorded.iter_mut().for_each(|bytes| bytes.fill(0));
    }

    pub(super) fn write(&mut self, world: &World, out: &mut BitWriter<'_>) {
        out.write(self.take(world), 32);
        self.recorded.iter_mut().zip(&self.sums).for_each(|(known, bytes)| Coding::Byte.write(known, bytes, out));
    }

    /// The first thing that differs from what was written, if anything does.
    pub(super) fn compare(&mut self, world: &World, input: &mut BitReader<'_>) -> Result<Option<Culprit>, Malformed> {
        let is_same = input.read(32)? == self.take(world);
        self.recorded.iter_mut().try_for_each(|bytes| Coding::Byte.read(bytes, input))?;
        let mut kinds = self.sums.iter().zip(&self.recorded).enumerate();
        let culprit = kinds.find_map(|(kind, (ours, theirs))| {
            Some((kind, ours.iter().zip(theirs).position(|(ours, theirs)| ours != theirs)?.checked_sub(1)))
        });
        Ok(culprit.or((!is_same).then_some(UNKNOWN)))
    }

    /// Returns the hash of everything, and leaves a byte of each sum.
    fn take(&mut self, world: &World) -> u32 {
        self.sums.iter_mut().for_each(|sums| sums.fill(0));
        for live in world.iter().filter(|live| live.owner.is_some()) {
            let Some((count, sums)) = self.sums.get_mut(live.kind).and_then(|sums| sums.split_first_mut()) else {
                continue;
            };
            // Odd, so that no change in one entity is multiplied away.
            let factor = xxh3_64_with_seed(&[], live.entity.to_bits()) as u32 | 1;
            *count = count.wrapping_add(factor);
            for (sum, &word) in sums.iter_mut().zip(&live.words) {
                *sum = sum.wrapping_add((word ^ word >> 16).wrapping_mul(factor));
            }
        }
        self.sums.iter_mut().flatten().fold(0, |all: u64, sum| {
            let bytes = sum.to_le_bytes();
            *sum = if *sum == 0 { 0 } else { (xxh3_64_with_seed(&bytes, 0) as u8).into() };
            xxh3_64_with_seed(&bytes, all)
        }) as u32
    }
}
