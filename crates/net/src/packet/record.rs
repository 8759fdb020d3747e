//! The head of the record that a snapshot has for one entity. The entity's row follows it.

use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, NUMBER_GROUP, narrow, read_generation, require};
use crate::ClientId;
use crate::ids::{Frame, Lineage};
use crate::limits::BASELINES;

const GAP_GROUP: u32 = 2;
const OWNER_GROUP: u32 = 8;
const BASELINE_BITS: u32 = BASELINES.ilog2();
const FORM_BITS: u32 = 2;
const DELTA: u32 = 0;
const WHOLE: u32 = 1;
const DESPAWNED: u32 = 2;
const HIDDEN: u32 = 3;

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

/// The records of one datagram. Each leans on the one before: most have the next index and the same baseline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordStream {
    frame: Frame,
    next_index: u16,
    baseline: Frame,
}

impl RecordStream {
    pub(crate) fn new(frame: Frame) -> Self {
        Self { frame, next_index: 0, baseline: Frame::NEVER }
    }

    #[inline]
    pub(crate) fn write(&mut self, &RecordHead { index, body }: &RecordHead, out: &mut BitWriter<'_>) {
        out.write_bool(true);
        out.write_varint(index.wrapping_sub(self.next_index).into(), GAP_GROUP);
        self.next_index = index.wrapping_add(1);
        let usual =
            matches!(body, Body::Delta(baseline, marks) if baseline == self.baseline && marks == Marks::default());
        out.write_bool(usual);
        match body {
            _ if usual => {}
            Body::Delta(baseline, marks) => {
                out.write(DELTA, FORM_BITS);
                out.write(self.frame.since(baseline) as u32, BASELINE_BITS);
                self.baseline = baseline;
                self.write_marks(marks, out);
            }
            Body::Whole(identity, marks) => {
                out.write(WHOLE, FORM_BITS);
                identity.write(out);
                self.write_marks(marks, out);
            }
            Body::Removed(Removal { since, hidden }) => {
                out.write(if hidden.is_some() { HIDDEN } else { DESPAWNED }, FORM_BITS);
                out.write_varint(self.frame.since(since), NUMBER_GROUP);
                if let Some(generation) = hidden {
                    out.write_varint(generation.into(), NUMBER_GROUP);
                }
            }
        }
    }

    pub(crate) fn write_end(out: &mut BitWriter<'_>) {
        out.write_bool(false);
    }

    /// The next head, or `None` after the last.
    pub(crate) fn read(&mut self, input: &mut BitReader<'_>) -> Result<Option<RecordHead>, Dropped> {
        if !input.read_bool()? {
            return Ok(None);
        }
        let index = self.next_index.wrapping_add(narrow(input.read_varint(GAP_GROUP)?)?);
        self.next_index = index.wrapping_add(1);
        if input.read_bool()? {
            require(self.baseline != Frame::NEVER)?;
            return Ok(Some(RecordHead { index, body: Body::Delta(self.baseline, Marks::default()) }));
        }
        let body = match input.read(FORM_BITS)? {
            DELTA => {
                self.baseline = self.earlier(input.read(BASELINE_BITS)?.into())?;
                require(self.baseline < self.frame)?;
                Body::Delta(self.baseline, self.read_marks(input)?)
            }
            WHOLE => Body::Whole(Identity::read(input)?, self.read_marks(input)?),
            form => {
                let since = self.earlier(input.read_varint(NUMBER_GROUP)?)?;
                Body::Removed(Removal { since, hidden: (form == HIDDEN).then(|| read_generation(input)).transpose()? })
            }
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
