//! The head of the record that a snapshot has for one entity. The entity's row follows it.

use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, NUMBER_GROUP, narrow, read_generation, require};
use crate::ClientId;
use crate::ids::{Frame, Lineage};
use crate::limits::BASELINES;

const ORDER_BITS: u32 = 4;
/// The order of a datagram's gaps is chosen from this many of them.
const GAP_SAMPLES: usize = 16;
const OWNER_GROUP: u32 = 8;
const BASELINE_BITS: u32 = BASELINES.ilog2();
const FORM_BITS: u32 = 3;
const DELTA: u32 = 0;
const WHOLE: u32 = 1;
const DESPAWNED: u32 = 2;
const HIDDEN: u32 = 3;
const RESTART: u32 = 4;
const END: u32 = 5;

/// What an entity is, as against the state that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) generation: u32,
    pub(crate) kind: usize,
    pub(crate) owner: Option<ClientId>,
    /// Of a predicted spawn, for its owner.
    pub(crate) origin: Option<Lineage>,
}

/// What values alone cannot say. Each stamp is the first snapshot after the event, and is sent until the client has
/// acknowledged one as new, so loss cannot hide it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// The entity is the same as in the previous snapshot.
    pub(crate) resting: bool,
    pub(crate) teleported: Frame,
    pub(crate) interfered: Frame,
    pub(crate) guessed: Frame,
    /// For how many of the inputs that were run a predicted spawn has not been stepped yet.
    pub(crate) behind: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Removal {
    /// The first snapshot without the entity.
    pub(crate) since: Frame,
    /// Its generation, if it only left the client's interest. Any other entity at its index was destroyed.
    pub(crate) hidden: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    /// The row follows as its difference from that of the given snapshot.
    Delta(Frame, Marks),
    /// The row follows as its difference from zeros.
    Whole(Identity, Marks),
    Removed(Removal),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordHead {
    pub(crate) index: u16,
    pub(crate) body: Body,
}

/// The records of one datagram. Each leans on the one before: most have a slightly higher index and the same baseline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordStream {
    frame: Frame,
    /// Of the exponential Golomb code for the gaps between indices.
    order: u32,
    next_index: u32,
    baseline: Frame,
}

impl RecordStream {
    pub(crate) const END_BITS: usize = 1 + FORM_BITS as usize;

    /// Starts a stream that suits `count` records, the `index` of each of which can be asked for.
    pub(crate) fn start(frame: Frame, count: usize, index: impl Fn(usize) -> u16, out: &mut BitWriter<'_>) -> Self {
        let gaps = (1..count).step_by(count / GAP_SAMPLES + 1).filter_map(|at| index(at).checked_sub(index(at - 1)));
        let widths = gaps.map(|gap| u16::BITS - gap.saturating_sub(1).leading_zeros());
        let (sum, samples) = widths.fold((0, 0), |(sum, samples), width| (sum + width, samples + 1));
        let order = (sum / samples.max(1)).min((1 << ORDER_BITS) - 1);
        out.write(order, ORDER_BITS);
        Self { frame, order, next_index: 0, baseline: Frame::NEVER }
    }

    pub(crate) fn open(frame: Frame, input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        Ok(Self { frame, order: input.read(ORDER_BITS)?, next_index: 0, baseline: Frame::NEVER })
    }

    /// Of the last delta.
    pub(crate) fn baseline(&self) -> Frame {
        self.baseline
    }

    /// The head of a delta with that baseline and no marks, which most records are: its bits for the caller to write, their
    /// count, and the stream after them. `None` if it takes more than a word.
    #[inline(always)]
    pub(crate) fn usual_head(self, index: u16) -> Option<(u32, u32, Self)> {
        let (value, width) = self.gap_code(u32::from(index).checked_sub(self.next_index)?);
        let (prefix_bits, next_index) = (width - self.order + 2, u32::from(index) + 1);
        (prefix_bits + width <= u32::BITS)
            .then(|| (1 | (value << 1 | 1) << (prefix_bits - 1), prefix_bits + width, Self { next_index, ..self }))
    }

    pub(crate) fn write(&mut self, &RecordHead { index, body }: &RecordHead, out: &mut BitWriter<'_>) {
        if u32::from(index) < self.next_index {
            out.write(RESTART << 1, 1 + FORM_BITS);
            self.next_index = 0;
        }
        let form = match body {
            Body::Delta(baseline, marks) if baseline == self.baseline && marks == Marks::default() => {
                out.write_bool(true);
                return self.write_gap(index, out);
            }
            Body::Delta(..) => DELTA,
            Body::Whole(..) => WHOLE,
            Body::Removed(Removal { hidden: Some(_), .. }) => HIDDEN,
            Body::Removed(_) => DESPAWNED,
        };
        out.write(form << 1, 1 + FORM_BITS);
        self.write_gap(index, out);
        match body {
            Body::Delta(baseline, marks) => {
                out.write(self.frame.since(baseline) as u32, BASELINE_BITS);
                self.baseline = baseline;
                self.write_marks(marks, out);
            }
            Body::Whole(identity, marks) => {
                identity.write(out);
                self.write_marks(marks, out);
            }
            Body::Removed(Removal { since, hidden }) => {
                out.write_varint(self.frame.since(since), NUMBER_GROUP);
                if let Some(generation) = hidden {
                    out.write_varint(generation.into(), NUMBER_GROUP);
                }
            }
        }
    }

    /// The number whose bits below the highest are written, and how many those are.
    #[inline(always)]
    fn gap_code(&self, gap: u32) -> (u32, u32) {
        let value = gap + (1 << self.order);
        (value, (value | 1).ilog2())
    }

    fn write_gap(&mut self, index: u16, out: &mut BitWriter<'_>) {
        let (value, width) = self.gap_code(u32::from(index) - self.next_index);
        self.next_index = u32::from(index) + 1;
        out.write(1 << (width - self.order), width - self.order + 1);
        out.write(value, width);
    }

    fn read_gap(&mut self, input: &mut BitReader<'_>) -> Result<u16, Dropped> {
        let mut width = self.order;
        while !input.read_bool()? {
            width += 1;
            require(width <= u16::BITS)?;
        }
        let index = self.next_index + (1 << width | input.read(width)?) - (1 << self.order);
        self.next_index = index + 1;
        narrow(index.into())
    }

    pub(crate) fn write_end(out: &mut BitWriter<'_>) {
        out.write(END << 1, 1 + FORM_BITS);
    }

    /// The next head, or `None` after the last.
    pub(crate) fn read(&mut self, input: &mut BitReader<'_>) -> Result<Option<RecordHead>, Dropped> {
        let form = loop {
            if input.read_bool()? {
                require(self.baseline != Frame::NEVER)?;
                let body = Body::Delta(self.baseline, Marks::default());
                return Ok(Some(RecordHead { index: self.read_gap(input)?, body }));
            }
            match input.read(FORM_BITS)? {
                END => return Ok(None),
                RESTART => self.next_index = 0,
                form => break form,
            }
        };
        let index = self.read_gap(input)?;
        let body = match form {
            DELTA => {
                self.baseline = self.earlier(input.read(BASELINE_BITS)?.into())?;
                require(self.baseline < self.frame)?;
                Body::Delta(self.baseline, self.read_marks(input)?)
            }
            WHOLE => Body::Whole(Identity::read(input)?, self.read_marks(input)?),
            DESPAWNED | HIDDEN => {
                let since = self.earlier(input.read_varint(NUMBER_GROUP)?)?;
                Body::Removed(Removal { since, hidden: (form == HIDDEN).then(|| read_generation(input)).transpose()? })
            }
            _ => return Err(Dropped::Malformed),
        };
        Ok(Some(RecordHead { index, body }))
    }

    fn write_marks(&self, marks: Marks, out: &mut BitWriter<'_>) {
        out.write_bool(marks.resting);
        for stamp in [marks.teleported, marks.interfered, marks.guessed] {
            out.write_bool(stamp != Frame::NEVER);
            if stamp != Frame::NEVER {
                out.write_varint(self.frame.since(stamp), NUMBER_GROUP);
            }
        }
        out.write_bool(marks.behind > 0);
        if marks.behind > 0 {
            out.write(marks.behind.into(), u8::BITS);
        }
    }

    fn read_marks(&self, input: &mut BitReader<'_>) -> Result<Marks, Dropped> {
        let resting = input.read_bool()?;
        let mut stamp =
            || if input.read_bool()? { self.earlier(input.read_varint(NUMBER_GROUP)?) } else { Ok(Frame::NEVER) };
        let (teleported, interfered, guessed) = (stamp()?, stamp()?, stamp()?);
        let behind = if input.read_bool()? { input.read(u8::BITS)? as u8 } else { 0 };
        Ok(Marks { resting, teleported, interfered, guessed, behind })
    }

    fn earlier(&self, age: u64) -> Result<Frame, Dropped> {
        require(age < self.frame.0)?;
        Ok(Frame(self.frame.0 - age))
    }
}

impl Identity {
    fn write(&self, out: &mut BitWriter<'_>) {
        out.write_varint(self.generation.into(), NUMBER_GROUP);
        out.write_varint(self.kind as u64, NUMBER_GROUP);
        out.write_bool(self.owner.is_some());
        if let Some(ClientId(owner)) = self.owner {
            out.write_varint(owner, OWNER_GROUP);
        }
        out.write_bool(self.origin.is_some());
        if let Some(Lineage(origin)) = self.origin {
            out.write(origin, u32::BITS);
        }
    }

    fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        let (generation, kind) = (read_generation(input)?, narrow(input.read_varint(NUMBER_GROUP)?)?);
        let owner = if input.read_bool()? { Some(ClientId(input.read_varint(OWNER_GROUP)?)) } else { None };
        let origin = if input.read_bool()? { Some(Lineage(input.read(u32::BITS)?)) } else { None };
        Ok(Self { generation, kind, owner, origin })
    }
}
