//! How channels are declared, and how their messages become bytes.

use std::fmt;
use std::sync::Arc;

use surefoot_wire::{BitReader, BitWriter, Codec, Record, Schema, Value, Wire};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::check_room;
use crate::limits::MAX_CHANNELS;
use crate::protocol::Rules;
use crate::rows::ZEROS;
use crate::{Error, Protocol};

/// What a channel promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// Each message arrives once, in the order of sending.
    Ordered,
    /// Each message arrives once, as soon as it can.
    Unordered,
    /// Each message is sent once, and arrives at most once.
    Unreliable,
    /// The newest message arrives. It replaces any that waits, and none arrives after a newer one.
    Latest,
}

/// Who may send on a channel. The receiver enforces it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// Only clients.
    ToServer,
    /// Only the server.
    ToClient,
    /// Either.
    Both,
}

/// A stream of messages of type `M`, from [`Protocol::add_channel`] or its like.
pub struct Channel<M> {
    index: usize,
    /// Tells this channel from one at the same index of a different protocol.
    hash: u64,
    encode: fn(&Codec, &M) -> Result<Vec<u8>, Error>,
    decode: fn(&Codec, &[u8]) -> Option<M>,
}

type Validator = Arc<dyn Fn(&Codec, &[u8]) -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct ChannelRules {
    pub(crate) name: String,
    pub(super) direction: Direction,
    pub(super) delivery: Delivery,
    hash: u64,
    /// A hash of what its messages look like, whatever the channel's place and promises.
    pub(crate) format: u64,
    /// Has no fields if the channel is for bytes or text.
    codec: Codec,
    validate: Option<Validator>,
}

/// The parts of a [`Channel`] that follow from its type.
struct Format<M> {
    name: &'static str,
    schema: Schema,
    encode: fn(&Codec, &M) -> Result<Vec<u8>, Error>,
    decode: fn(&Codec, &[u8]) -> Option<M>,
}

impl<I: Value> Protocol<I> {
    /// Adds a channel, up to 32, whose messages are quantised as declared. Both ends must add the same in the same order.
    pub fn add_channel<M: Wire>(
        &mut self,
        name: &str,
        way: Direction,
        delivery: Delivery,
    ) -> Result<Channel<M>, Error> {
        self.rules.add_channel(name, way, delivery, Format::of_values(Schema::of::<M>()?))
    }

    /// Adds a channel whose messages were declared at run time. It is the same on the wire as a Rust type with their fields.
    pub fn add_declared_channel(
        &mut self,
        name: &str,
        way: Direction,
        delivery: Delivery,
        schema: Schema,
    ) -> Result<Channel<Record>, Error> {
        self.rules.add_channel(name, way, delivery, Format::of_values(schema))
    }

    /// Adds a channel of bytes, for large messages and for formats of your own.
    pub fn add_bytes_channel(
        &mut self,
        name: &str,
        way: Direction,
        delivery: Delivery,
    ) -> Result<Channel<Vec<u8>>, Error> {
        let format = Format {
            name: "bytes",
            schema: Schema::of::<()>()?,
            encode: |_, bytes: &Vec<u8>| Ok(bytes.clone()),
            decode: |_, bytes| Some(bytes.to_vec()),
        };
        self.rules.add_channel(name, way, delivery, format)
    }

    /// Adds a channel of text. What is not UTF-8 is invalid.
    pub fn add_text_channel(
        &mut self,
        name: &str,
        way: Direction,
        delivery: Delivery,
    ) -> Result<Channel<String>, Error> {
        let format = Format {
            name: "text",
            schema: Schema::of::<()>()?,
            encode: |_, text: &String| Ok(text.as_bytes().to_vec()),
            decode: |_, bytes| String::from_utf8(bytes.to_vec()).ok(),
        };
        self.rules.add_channel(name, way, delivery, format)
    }

    /// Sets what makes a message valid. The receiver counts and drops any other, so the game never sees it.
    pub fn validate_with<M: 'static>(
        &mut self,
        channel: Channel<M>,
        is_valid: impl Fn(&M) -> bool + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let (index, decode) = (channel.index_in(&self.rules)?, channel.decode);
        let validate =
            move |codec: &Codec, bytes: &[u8]| decode(codec, bytes).is_some_and(|message| is_valid(&message));
        self.rules.channels[index].validate = Some(Arc::new(validate));
        Ok(())
    }
}

impl Rules {
    fn add_channel<M>(
        &mut self,
        name: &str,
        direction: Direction,
        delivery: Delivery,
        Format { name: format, schema, encode, decode }: Format<M>,
    ) -> Result<Channel<M>, Error> {
        let index = self.channels.len();
        check_room("channels", index, MAX_CHANNELS)?;
        let signature = format!("{index} {name} {format} {} {}", direction as u8, delivery as u8);
        let hash = xxh3_64_with_seed(signature.as_bytes(), schema.hash());
        let format = xxh3_64_with_seed(format.as_bytes(), schema.hash());
        let codec = Codec::new(schema, &self.settings.space)?;
        if codec.has_audiences() {
            return Err(Error::Audience(format!("a message of `{name}`")));
        }
        self.add_term(format!("channel `{name}`"), hash, Vec::new())?;
        self.channels.push(ChannelRules {
            name: name.to_owned(),
            direction,
            delivery,
            hash,
            format,
            codec,
            validate: None,
        });
        Ok(Channel { index, hash, encode, decode })
    }
}

impl<M: Value> Format<M> {
    fn of_values(schema: Schema) -> Self {
        Self { name: "fields", schema, encode: Self::encode_value, decode: Self::decode_value }
    }

    fn encode_value(codec: &Codec, message: &M) -> Result<Vec<u8>, Error> {
        let columns = codec.shared().columns();
        let (words, codes) = (&mut { ZEROS }[..codec.schema().words()], &mut { ZEROS }[..columns]);
        message.to_words(words);
        if let Some(clamped) = codec.quantise(words, codes) {
            return Err(Error::OutOfRange(codec.explain(clamped)));
        }
        let mut bytes = Vec::new();
        codec.shared().write(&ZEROS[..columns], codes, &mut BitWriter::new(&mut bytes));
        Ok(bytes)
    }

    fn decode_value(codec: &Codec, bytes: &[u8]) -> Option<M> {
        let (columns, mut input) = (codec.shared().columns(), BitReader::new(bytes));
        let (words, codes) = (&mut { ZEROS }[..codec.schema().words()], &mut { ZEROS }[..columns]);
        codec.shared().read(codes, &mut input).and_then(|()| input.finish()).ok()?;
        codec.dequantise(codes, words);
        codec.zero_non_finite(words);
        Some(M::from_words(words))
    }
}

impl<M> Channel<M> {
    pub(crate) fn index_in(self, rules: &Rules) -> Result<usize, Error> {
        rules.channels.get(self.index).filter(|known| self.is(known)).ok_or(Error::UnknownChannel)?;
        Ok(self.index)
    }

    pub(crate) fn is(self, channel: &ChannelRules) -> bool {
        channel.hash == self.hash
    }

    /// The channel's index and the bytes of a message that is to go in direction `way`.
    pub(crate) fn encode(self, rules: &Rules, way: Direction, message: &M) -> Result<(usize, Vec<u8>), Error> {
        let channel = &rules.channels[self.index_in(rules)?];
        if !channel.goes(way) {
            return Err(Error::WrongDirection(channel.name.clone()));
        }
        let (bytes, limit) = ((self.encode)(&channel.codec, message)?, rules.settings.max_message);
        if bytes.len() > limit {
            return Err(Error::MessageTooLarge { size: bytes.len(), limit });
        }
        Ok((self.index, bytes))
    }

    pub(crate) fn decode(self, channel: &ChannelRules, bytes: &[u8]) -> Option<M> {
        let is_valid = channel.validate.as_ref().is_none_or(|validate| validate(&channel.codec, bytes));
        is_valid.then(|| (self.decode)(&channel.codec, bytes))?
    }
}

impl ChannelRules {
    pub(super) fn goes(&self, way: Direction) -> bool {
        self.direction == way || self.direction == Direction::Both
    }
}

impl<M> Copy for Channel<M> {}

impl<M> Clone for Channel<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> fmt::Debug for Channel<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Channel").field(&self.index).finish()
    }
}

impl fmt::Debug for ChannelRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ChannelRules").field(&self.name).finish_non_exhaustive()
    }
}
