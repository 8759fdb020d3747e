//! Encodes an entity's row once for all clients that have a baseline of the same age.

use surefoot_wire::BitWriter;

use super::capture::Capture;
use super::prefetch::prefetch;
use super::tracked::{Phase, TrackedList};
use crate::ids::Frame;
use crate::limits::BASELINES;
use crate::protocol::Rules;
use crate::rows::ZEROS;

/// Most rows are no longer, and then cost a client one fetch from memory.
const INLINE_BYTES: usize = 13;
const IS_ENCODED: u8 = 1;
const IS_PLAIN: u8 = 2;

/// An encoded row, or where it starts among the long ones; then its length in bits, and flags.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Delta([u8; 16]);

/// The rows that others get in one snapshot.
#[derive(Debug, Default)]
pub(super) struct Deltas {
    frame: Frame,
    /// By the baseline's age, and then by index. At age 0 is the difference from zeros.
    table: Vec<Delta>,
    /// The places in `table` that are filled.
    filled: Vec<u32>,
    /// By index, a bit for each age that has been asked for.
    asked: Vec<u32>,
    long_rows: Vec<u8>,
    /// One for each record of the client in hand.
    pub(super) gathered: Vec<Delta>,
}

impl Delta {
    /// Whether the entity has just changed, and has not teleported since the baseline. Its record then has no marks.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.0[15] & IS_PLAIN != 0
    }
}

impl Deltas {
    /// Fetches the rows for these `places` of a client's list. In a loop of their own, many come from memory at once.
    pub(super) fn gather(&mut self, rules: &Rules, capture: &Capture, list: &TrackedList, places: &[u16]) {
        if self.frame != capture.frame {
            self.follow(rules, capture);
        }
        self.gathered.resize(places.len(), Delta::default());
        let (slots, mut all) = (self.asked.len(), IS_ENCODED);
        let key = |place: u16| {
            let tag = list.tags[usize::from(place)];
            (tag.phase == Phase::Shared)
                .then(|| (tag.index, age(capture.frame, list.acked[usize::from(place)].newest())))
        };
        for (delta, &place) in self.gathered.iter_mut().zip(places) {
            let Some((index, age)) = key(place) else {
                *delta = Delta::default();
                prefetch_own(capture, list, place.into());
                continue;
            };
            self.asked[usize::from(index)] |= 1 << age;
            *delta = self.table[age as usize * slots + usize::from(index)];
            all &= delta.0[15];
        }
        for (record, &place) in places.iter().enumerate().take_while(|_| all == 0) {
            if self.gathered[record].0[15] == 0
                && let Some((index, age)) = key(place)
            {
                self.gathered[record] = self.encode(rules, capture, index, age);
            }
        }
    }

    /// Writes the bits of `head`, and a row.
    #[inline(always)]
    pub(super) fn write(&self, (head, head_bits): (u32, u32), Delta(delta): &Delta, out: &mut BitWriter<'_>) {
        let &[a, b, c, d, .., low, high, _] = delta;
        let bits = usize::from(u16::from_le_bytes([low, high]));
        if bits <= INLINE_BYTES * 8 {
            out.write_and_copy(head, head_bits, delta, bits);
        } else {
            out.write_and_copy(head, head_bits, &self.long_rows[u32::from_le_bytes([a, b, c, d]) as usize..], bits);
        }
    }

    /// Moves on to a new capture. What was asked for in the last one is encoded ahead, in the order of memory, which takes a
    /// fraction of the time that fetching each entity on demand would.
    fn follow(&mut self, rules: &Rules, capture: &Capture) {
        self.frame = capture.frame;
        self.filled.drain(..).for_each(|place| self.table[place as usize] = Delta::default());
        self.table.resize(capture.slots() * BASELINES, Delta::default());
        self.asked.resize(capture.slots(), 0);
        self.long_rows.clear();
        for index in 0..capture.slots() {
            let mut ages = std::mem::take(&mut self.asked[index]);
            while ages != 0 {
                self.encode(rules, capture, index as u16, ages.trailing_zeros().into());
                ages &= ages - 1;
            }
        }
    }

    fn encode(&mut self, rules: &Rules, capture: &Capture, index: u16, age: u64) -> Delta {
        let Some(captured) = capture.at(index) else { return Delta::default() };
        let (row, baseline) = (capture.row(captured, false, self.frame), Frame(self.frame.0 - age));
        let old = if age == 0 { &ZEROS[..row.len()] } else { capture.row(captured, false, baseline) };
        let start = self.long_rows.len();
        let mut out = BitWriter::new(&mut self.long_rows);
        rules.layout(captured.kind, false).write(old, row, &mut out);
        let bits = out.bits_written();
        out.finish();

        let mut delta = [0; 16];
        if bits <= INLINE_BYTES * 8 {
            // Padded, since a copy of fixed length needs no call.
            self.long_rows.extend_from_slice(&[0; INLINE_BYTES]);
            delta[..INLINE_BYTES].copy_from_slice(&self.long_rows[start..][..INLINE_BYTES]);
            self.long_rows.truncate(start);
        } else {
            delta[..4].copy_from_slice(&(start as u32).to_le_bytes());
        }
        let is_plain = age > 0 && captured.changes.newest() == self.frame && captured.teleports.newest() <= baseline;
        delta[INLINE_BYTES..15].copy_from_slice(&(bits as u16).to_le_bytes());
        delta[15] = IS_ENCODED | if is_plain { IS_PLAIN } else { 0 };
        let place = age as usize * self.asked.len() + usize::from(index);
        self.table[place] = Delta(delta);
        self.filled.push(place as u32);
        Delta(delta)
    }
}

/// The rows of the client's own entity are encoded for it alone.
#[inline(never)]
fn prefetch_own(capture: &Capture, list: &TrackedList, place: usize) {
    if let Some(captured) = capture.at(list.tags[place].index).filter(|_| list.tags[place].phase == Phase::Owned) {
        [capture.frame, list.acked[place].newest()]
            .into_iter()
            .for_each(|frame| prefetch(capture.row(captured, true, frame)));
    }
}

/// Of a baseline in snapshot `frame`, or 0 if the entity has to be sent whole.
#[inline]
pub(super) fn age(frame: Frame, baseline: Frame) -> u64 {
    let age = frame.since(baseline);
    if baseline != Frame::NEVER && age < BASELINES as u64 { age } else { 0 }
}
