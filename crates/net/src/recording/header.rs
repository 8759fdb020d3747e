//! What a recording says of itself, so that a release with other schemas can still show it.

use surefoot_wire::Schema;

use super::{Malformed, read_array, read_part, require, write_part};
use crate::limits::{MAX_CHANNELS, MAX_KINDS};
use crate::protocol::Rules;

const MAX_TERMS: usize = 255;

#[derive(Debug)]
pub(crate) struct Header {
    pub(crate) tick_rate: u32,
    /// All that a handshake would compare.
    pub(crate) terms: Vec<(String, u64)>,
    pub(crate) kinds: Vec<KindHeader>,
    /// Each with a hash of what its messages look like.
    pub(crate) channels: Vec<(String, u64)>,
    pub(crate) about: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct KindHeader {
    pub(crate) name: String,
    /// The fields that others are sent, each with the step between its values, or 0 if it is exact.
    pub(crate) fields: Vec<(String, f32)>,
}

impl Header {
    pub(crate) fn new(rules: &Rules, about: &[u8]) -> Self {
        let kinds = rules.kind_names.iter().zip(&rules.codecs).map(|(name, codec)| {
            let fields = codec.schema().names().zip(codec.steps());
            let fields = fields.filter_map(|(field, step)| Some((field.to_owned(), step?)));
            KindHeader { name: name.clone(), fields: fields.collect() }
        });
        Self {
            tick_rate: rules.settings.tick_rate,
            terms: rules.terms.values().map(|(name, value)| (name.to_owned(), value)).collect(),
            kinds: kinds.collect(),
            channels: rules.channels.iter().map(|channel| (channel.name.clone(), channel.format)).collect(),
            about: about.to_vec(),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.tick_rate.to_le_bytes().to_vec();
        for list in [&self.terms, &self.channels] {
            write_named(list.iter().map(|(name, value)| (name, value)), &mut bytes, |value, bytes| {
                bytes.extend(value.to_le_bytes());
            });
        }
        write_named(self.kinds.iter().map(|kind| (&kind.name, &kind.fields)), &mut bytes, |fields, bytes| {
            write_named(fields.iter().map(|(name, step)| (name, step)), bytes, |step, bytes| {
                bytes.extend(step.to_le_bytes());
            });
        });
        write_part(&self.about, &mut bytes);
        bytes
    }

    pub(super) fn from_bytes(mut bytes: &[u8]) -> Result<Self, Malformed> {
        let bytes = &mut bytes;
        let tick_rate = u32::from_le_bytes(read_array(bytes)?);
        require((10..=240).contains(&tick_rate))?;
        let number = |bytes: &mut &[u8]| read_array(bytes).map(u64::from_le_bytes);
        let (terms, channels) = (read_named(MAX_TERMS, bytes, number)?, read_named(MAX_CHANNELS, bytes, number)?);
        let kinds = read_named(MAX_KINDS, bytes, |bytes| {
            read_named(Schema::MAX_WORDS, bytes, |bytes| {
                read_array(bytes).map(f32::from_le_bytes).and_then(|step| require(step.is_finite()).map(|()| step))
            })
        })?;
        let kinds = kinds.into_iter().map(|(name, fields)| KindHeader { name, fields }).collect();
        Ok(Self { tick_rate, terms, kinds, channels, about: read_part(bytes)?.to_vec() })
    }
}

fn write_named<'a, T>(
    list: impl ExactSizeIterator<Item = (&'a String, T)>,
    bytes: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    bytes.extend((list.len() as u16).to_le_bytes());
    for (name, value) in list {
        write_part(name.as_bytes(), bytes);
        write(value, bytes);
    }
}

fn read_named<T>(
    most: usize,
    bytes: &mut &[u8],
    read: impl Fn(&mut &[u8]) -> Result<T, Malformed>,
) -> Result<Vec<(String, T)>, Malformed> {
    let count = usize::from(u16::from_le_bytes(read_array(bytes)?));
    require(count <= most)?;
    (0..count).map(|_| Ok((String::from_utf8_lossy(read_part(bytes)?).into_owned(), read(bytes)?))).collect()
}
