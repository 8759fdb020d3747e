//! Encodes an entity's row once for all clients that have a baseline of the same age.

use surefoot_wire::BitWriter;

use super::capture::Capture;
use super::prefetch::prefetch;
use super::tracked::{Phase, Tag, TrackedList};
use crate::ids::Frame;
use crate::limits::BASELINES;
use crate::packet::RecordStream;
use crate::protocol::Rules;
use crate::rows::ZEROS;

/// Most rows are no longer, and then cost a client one fetch from memory.
const INLINE_BYTES: usize = 13;
/// The key of a record that has no row here.
const NO_ROW: u32 = u32::MAX;
/// How many records early a row is fetched from memory.
const LOOK_AHEAD: usize = 16;
const IS_ENCODED: u8 = 1;
const IS_PLAIN: u8 = 2;
const IS_INLINE: u8 = 4;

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
    /// For each record of the client in hand, its place in `table`.
    keys: Vec<u32>,
}

impl Delta {
    /// Whether the entity has just changed, and has not teleported since the baseline. Its record then has no marks.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.0[15] & IS_PLAIN != 0
    }

    #[inline]
    fn bits(&self) -> usize {
        u16::from_le_bytes([self.0[INLINE_BYTES], self.0[INLINE_BYTES + 1]]).into()
    }
}

impl Deltas {
    /// Prepares for the records of these `places` of a client's list.
    pub(super) fn prepare(&mut self, rules: &Rules, capture: &Capture, list: &TrackedList, places: &[u16]) {
        if self.frame != capture.frame {
            self.follow(rules, capture);
        }
        let key = |&place: &u16| {
            let (tag, baseline) = (list.tags[usize::from(place)], list.acked[usize::from(place)].newest());
            let age = age(capture.frame, baseline);
            if tag.phase != Phase::Shared {
                prefetch_own(capture, tag, baseline);
                return NO_ROW;
            } else if age == 0 {
                capture.prefetch(tag.index);
            }
            self.asked[usize::from(tag.index)] |= 1 << age;
            (age as usize * self.asked.len() + usize::from(tag.index)) as u32
        };
        self.keys.clear();
        self.keys.extend(places.iter().map(key));
        (0..LOOK_AHEAD).for_each(|record| self.prefetch(record));
    }

    /// The row of a `record`, counting those that were prepared for. It is empty unless the entity is someone else's.
    pub(super) fn get(&mut self, rules: &Rules, capture: &Capture, record: usize) -> Delta {
        self.prefetch(record + LOOK_AHEAD);
        let (key, slots) = (self.keys[record] as usize, self.asked.len());
        match self.table.get(key) {
            Some(Delta([.., 0])) => self.encode(rules, capture, (key % slots) as u16, (key / slots) as u64),
            delta => delta.copied().unwrap_or_default(),
        }
    }

    #[inline(always)]
    fn prefetch(&self, record: usize) {
        self.keys.get(record).and_then(|&key| self.table.get(key as usize)).inspect(|delta| prefetch(&delta.0[0]));
    }

    pub(super) fn write(&self, delta: &Delta, out: &mut BitWriter<'_>) {
        let [a, b, c, d, .., flags] = delta.0;
        let row = if flags & IS_INLINE != 0 {
            &delta.0
        } else {
            &self.long_rows[u32::from_le_bytes([a, b, c, d]) as usize..]
        };
        out.write_and_copy(0, 0, row, delta.bits());
    }

    /// Writes whole records from the `first` on, for as long as they are short, plain, have the stream's baseline and stay
    /// within `room` bits. Gives `note` each one's size, with its item of `places`. Most of a server's bytes come from here.
    #[inline(never)]
    pub(super) fn write_usual(
        &self,
        (first, places): (usize, &[u16]),
        stream: &mut RecordStream,
        room: usize,
        out: &mut BitWriter<'_>,
        mut note: impl FnMut(u16, usize),
    ) -> usize {
        let (slots, keys) = (self.asked.len(), &self.keys[first..]);
        let base = age(self.frame, stream.baseline()) as usize * slots;
        let (rows, table) = (&self.table[base..][..slots], &self.table[..]);
        let (mut ahead, mut left, mut now) =
            (keys.iter().skip(LOOK_AHEAD), room.saturating_sub(out.bits_written()), *stream);
        let mut count = 0;
        for (&key, &place) in keys.iter().zip(places) {
            ahead.next().and_then(|&key| table.get(key as usize)).inspect(|delta| prefetch(&delta.0[0]));
            let index = (key as usize).wrapping_sub(base);
            let is_usual = |delta: &&Delta| delta.0[15] == IS_ENCODED | IS_PLAIN | IS_INLINE;
            let Some(delta) = rows.get(index).filter(is_usual) else { break };
            let Some((head, head_bits, after)) = now.usual_head(index as u16) else { break };
            let bits = head_bits as usize + delta.bits();
            let Some(rest) = left.checked_sub(bits) else { break };
            out.write_and_copy(head, head_bits, &delta.0, delta.bits());
            note(place, bits);
            (left, now, count) = (rest, after, count + 1);
        }
        *stream = now;
        count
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

    #[inline(never)]
    fn encode(&mut self, rules: &Rules, capture: &Capture, index: u16, age: u64) -> Delta {
        let Some(captured) = capture.at(index) else { return Delta::default() };
        let (row, baseline) = (capture.row(captured, false, self.frame), Frame(self.frame.0 - age));
        let old = if age == 0 { &ZEROS[..row.len()] } else { capture.row(captured, false, baseline) };
        let start = self.long_rows.len();
        let bits = {
            let out = &mut BitWriter::new(&mut self.long_rows);
            rules.layout(captured.kind, false).write(old, row, out);
            out.bits_written()
        };
        let is_plain = age > 0 && captured.changes.newest() == self.frame && captured.teleports.newest() <= baseline;
        let (mut contents, mut flags) = (start as u128, IS_ENCODED | if is_plain { IS_PLAIN } else { 0 });
        if bits <= INLINE_BYTES * 8 {
            // Padded, so that one load of a fixed size does.
            self.long_rows.extend_from_slice(&[0; 16]);
            contents = self.long_rows[start..].first_chunk().map_or(0, |&row| u128::from_le_bytes(row));
            flags |= IS_INLINE;
            self.long_rows.truncate(start);
        }
        let delta = (contents | (bits as u128 | u128::from(flags) << u16::BITS) << (INLINE_BYTES * 8)).to_le_bytes();
        let place = age as usize * self.asked.len() + usize::from(index);
        self.table[place] = Delta(delta);
        self.filled.push(place as u32);
        Delta(delta)
    }
}

/// The rows of the client's own entity are encoded for it alone.
#[inline(never)]
fn prefetch_own(capture: &Capture, tag: Tag, baseline: Frame) {
    if let Some(captured) = (tag.phase == Phase::Owned).then(|| capture.at(tag.index)).flatten() {
        [capture.frame, baseline].into_iter().for_each(|frame| prefetch(capture.row(captured, true, frame)));
    }
}

/// Of a baseline in snapshot `frame`, or 0 if the entity has to be sent whole.
#[inline]
pub(super) fn age(frame: Frame, baseline: Frame) -> u64 {
    let age = frame.since(baseline);
    if baseline != Frame::NEVER && age < BASELINES as u64 { age } else { 0 }
}
