//! The part of a recording that is for watching: what others are sent of each entity, at each snapshot.
//!
//! It has a coding of its own, which needs only the header, so that neither schemas nor the simulation bear on it.

use surefoot_wire::{BitReader, BitWriter, Codec};

use super::{
    Coding, Header, Malformed, read_entity, read_number, read_owner, require, write_entity, write_number, write_owner,
};
use crate::{ClientId, Entity, Tick};

/// An entity in a frame of the track.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    pub(super) entity: Entity,
    pub(super) kind: usize,
    pub(super) owner: Option<ClientId>,
    /// The last frame that it came to by a teleport.
    pub(super) jumped: Option<Tick>,
    /// A number of steps for each quantised field, and the word of an exact one.
    pub(super) values: Vec<u32>,
}

/// The entities by index.
pub(super) type Scene = Vec<Option<Shown>>;

#[derive(Debug)]
pub(crate) struct TrackWriter {
    /// By kind: the words that others are sent, each with its step.
    fields: Vec<Vec<(usize, f32)>>,
    scene: Scene,
    values: Vec<u32>,
}

/// An entity as the server has it: its id, kind, owner, whether it has jumped since the last frame, and its words.
pub(crate) type Sighted<'a> = ((Entity, usize, Option<ClientId>, bool), &'a [u32]);

impl TrackWriter {
    pub(crate) fn new(codecs: &[Codec]) -> Self {
        let fields = |codec: &Codec| codec.steps().enumerate().filter_map(|(word, step)| Some((word, step?))).collect();
        Self { fields: codecs.iter().map(fields).collect(), scene: Scene::new(), values: Vec::new() }
    }

    /// The next frame will not depend on any before it.
    pub(crate) fn restart(&mut self) {
        self.scene.clear();
    }

    /// Appends the frame of a tick, counted from the block's start. `slots` has an item for each index.
    pub(crate) fn write<'a>(
        &mut self,
        tick: u8,
        slots: impl Iterator<Item = Option<Sighted<'a>>>,
        bytes: &mut Vec<u8>,
    ) {
        let (mut frame, mut next) = (vec![tick], 0);
        let mut out = BitWriter::new(&mut frame);
        for (index, sighted) in slots.enumerate() {
            self.scene.resize(self.scene.len().max(index + 1), None);
            let mut begin = |is_present: bool| {
                out.write_bool(true);
                write_number((index - std::mem::replace(&mut next, index + 1)) as u64, &mut out);
                out.write_bool(is_present);
            };
            let Some(((entity, kind, owner, has_jumped), words)) = sighted else {
                self.scene[index].take().into_iter().for_each(|_| begin(false));
                continue;
            };
            self.values.clear();
            self.values.extend(self.fields[kind].iter().map(|&(word, step)| to_value(words[word], step)));
            let known = self.scene[index].as_ref().filter(|known| (known.entity, known.owner) == (entity, owner));
            if known.is_some_and(|known| known.values == self.values && !has_jumped) {
                continue;
            }
            begin(true);
            out.write_bool(has_jumped);
            out.write_bool(known.is_none());
            if known.is_none() {
                write_entity(entity, &mut out);
                write_number(kind as u64, &mut out);
                write_owner(owner, &mut out);
                self.scene[index] = None;
            }
            let fresh = || Shown { entity, kind, owner, jumped: None, values: vec![0; self.values.len()] };
            Coding::Varint.write(&mut self.scene[index].get_or_insert_with(fresh).values, &self.values, &mut out);
        }
        out.write_bool(false);
        out.finish();
        super::write_part(&frame, bytes);
    }
}

/// Turns `scene` into that of the next frame in `bytes`, and returns its tick.
pub(super) fn read_frame(
    header: &Header,
    start: Tick,
    scene: &mut Scene,
    bytes: &mut &[u8],
) -> Result<Tick, Malformed> {
    let tick = peek_tick(start, bytes).ok_or(Malformed)?;
    let (mut input, mut next) = (BitReader::new(&super::read_part(bytes)?[1..]), 0);
    while input.read_bool()? {
        let index = next + usize::from(read_number::<u16>(&mut input)?);
        require(index <= u16::MAX.into())?;
        next = index + 1;
        scene.resize(scene.len().max(next), None);
        if !input.read_bool()? {
            scene[index] = None;
            continue;
        }
        let has_jumped = input.read_bool()?;
        if input.read_bool()? {
            let (entity, kind) = (read_entity(&mut input)?, read_number::<usize>(&mut input)?);
            require(usize::from(entity.index) == index)?;
            let values = vec![0; header.kinds.get(kind).ok_or(Malformed)?.fields.len()];
            scene[index] = Some(Shown { entity, kind, owner: read_owner(&mut input)?, jumped: None, values });
        }
        let shown = scene[index].as_mut().ok_or(Malformed)?;
        shown.jumped = has_jumped.then_some(tick);
        Coding::Varint.read(&mut shown.values, &mut input)?;
    }
    Ok(tick)
}

/// The tick of the next frame in the track of a block that has this `start`.
pub(super) fn peek_tick(start: Tick, mut bytes: &[u8]) -> Option<Tick> {
    Some(Tick(start.0 + u64::from(*super::read_part(&mut bytes).ok()?.first()?)))
}

fn to_value(word: u32, step: f32) -> u32 {
    if step == 0.0 {
        word
    } else {
        ((f64::from(f32::from_bits(word)) / f64::from(step)).round() as i32).cast_unsigned()
    }
}

pub(super) fn to_word(value: u32, step: f32) -> u32 {
    if step == 0.0 { value } else { ((f64::from(value.cast_signed()) * f64::from(step)) as f32).to_bits() }
}
