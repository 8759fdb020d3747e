use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use surefoot_wire::{Codec, Layout, Record, Schema, Value, Wire};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::error::check_room;
use crate::input::InputCodec;
use crate::limits::{MAX_FINGERPRINTS, MAX_HEADER_BYTES, MAX_KINDS};
use crate::messages::ChannelRules;
use crate::terms::{Terms, hash_of_fields};
use crate::{Error, Kind, Settings};

/// All that a server and its clients must agree on: the settings, the input type `I`, the kinds of entity and the
/// channels.
///
/// Build it with the same function on both ends. The handshake names whatever differs.
pub struct Protocol<I> {
    pub(crate) rules: Rules,
    pub(crate) input: InputCodec<I>,
}

/// The part of a protocol that does not depend on the type of its input.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub(crate) settings: Settings,
    pub(crate) terms: Terms,
    pub(crate) codecs: Vec<Codec>,
    pub(crate) channels: Vec<ChannelRules>,
    pub(crate) kind_names: Vec<String>,
    kind_hashes: Vec<u64>,
    fingerprints: usize,
}

impl<I: Wire> Protocol<I> {
    /// A protocol whose clients send one `I` a tick. Its fields are quantised as declared before anyone simulates it.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::declared(settings, Schema::of::<I>()?)
    }
}

impl<I: Value> Protocol<I> {
    /// A protocol whose input was declared at run time. `I` is a [`Record`], or another [`Value`] with the schema's words.
    pub fn declared(settings: Settings, input: Schema) -> Result<Self, Error> {
        settings.validate()?;
        let terms = Terms::new(&settings, input.hash());
        let codec = Codec::new(input, &settings.space)?;
        if codec.has_audiences() {
            return Err(Error::Audience("an input".to_owned()));
        }
        let rules = Rules {
            settings,
            terms,
            codecs: Vec::new(),
            channels: Vec::new(),
            kind_names: Vec::new(),
            kind_hashes: Vec::new(),
            fingerprints: 0,
        };
        check_fit("an input", codec.shared().max_bits().div_ceil(8), settings.max_datagram)?;
        Ok(Self { rules, input: InputCodec::new(codec) })
    }

    /// Adds a kind of entity, up to 64. Both ends must add the same names in the same order.
    pub fn add_kind<T: Wire>(&mut self, name: &str) -> Result<Kind<T>, Error> {
        self.rules.add_kind(name, Schema::of::<T>()?)
    }

    /// Adds a kind of entity that was declared at run time. It is the same on the wire as a Rust type with its fields.
    pub fn add_declared_kind(&mut self, name: &str, schema: Schema) -> Result<Kind<Record>, Error> {
        self.rules.add_kind(name, schema)
    }

    /// Makes the handshake compare something else that the step depends on, such as "level" or "weapons". Up to 16.
    ///
    /// `contents` is hashed, so it can be a whole file or a hash that you already have.
    pub fn add_fingerprint(&mut self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        self.rules.add_fingerprint(name, xxh3_64(contents.as_ref()), Vec::new())
    }

    /// Like [`add_fingerprint`](Self::add_fingerprint), for named values such as settings. A refusal then names those
    /// that differ, as long as the handshake has a byte to spare for each.
    pub fn add_fingerprint_of_fields(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = (impl ToString, impl ToString)>,
    ) -> Result<(), Error> {
        let fields: Vec<_> = fields.into_iter().map(|(field, value)| (field.to_string(), value.to_string())).collect();
        self.rules.add_fingerprint(name, hash_of_fields(&fields), fields)
    }

    /// Sets what makes an input legal. It runs on both ends before every step, after non-finite floats are zeroed.
    pub fn sanitise_with(&mut self, sanitise: impl Fn(&mut I) + Send + Sync + 'static) {
        self.input.sanitise = Some(Arc::new(sanitise));
    }

    /// Sets how the server turns the previous input into its guess at a missing one: clear here whatever should not
    /// happen twice. Without it the previous input is repeated as it is.
    pub fn guess_with(&mut self, guess: impl Fn(&mut I) + Send + Sync + 'static) {
        self.input.guess = Some(Arc::new(guess));
    }

    /// The settings that the protocol was made with.
    pub fn settings(&self) -> &Settings {
        &self.rules.settings
    }
}

impl Rules {
    /// The index of `kind`, if it belongs to this protocol.
    pub(crate) fn index_of<T>(&self, kind: Kind<T>) -> Option<usize> {
        (self.kind_hashes.get(kind.index) == Some(&kind.hash)).then_some(kind.index)
    }

    pub(crate) fn layout(&self, kind: usize, for_owner: bool) -> &Layout {
        if for_owner { self.codecs[kind].exact() } else { self.codecs[kind].shared() }
    }

    fn add_kind<T>(&mut self, name: &str, schema: Schema) -> Result<Kind<T>, Error> {
        let index = self.codecs.len();
        check_room("kinds", index, MAX_KINDS)?;
        let hash = xxh3_64_with_seed(format!("{index} {name}").as_bytes(), schema.hash());
        let codec = Codec::new(schema, &self.settings.space)?;
        check_state_fits(name, &codec, self.settings.max_datagram)?;
        self.add_term(format!("kind `{name}`"), hash, Vec::new())?;
        self.codecs.push(codec);
        self.kind_names.push(name.to_owned());
        self.kind_hashes.push(hash);
        Ok(Kind { index, hash, state: PhantomData })
    }

    fn add_fingerprint(&mut self, name: &str, hash: u64, fields: Vec<(String, String)>) -> Result<(), Error> {
        check_room("fingerprints", self.fingerprints, MAX_FINGERPRINTS)?;
        self.add_term(format!("fingerprint `{name}`"), hash, fields)?;
        self.fingerprints += 1;
        Ok(())
    }

    pub(crate) fn add_term(&mut self, name: String, hash: u64, fields: Vec<(String, String)>) -> Result<(), Error> {
        check_fit("the handshake", self.terms.bytes_with(1), self.settings.max_datagram)?;
        self.terms.add_hash(name, hash, fields)
    }

    /// Whether a server can do with datagrams of this size.
    pub(crate) fn check_all_fit(&self, max_datagram: usize) -> Result<(), Error> {
        Settings { max_datagram, ..self.settings }.validate()?;
        check_fit("the handshake", self.terms.bytes_with(0), max_datagram)?;
        let mut kinds = self.kind_names.iter().zip(&self.codecs);
        kinds.try_for_each(|(name, codec)| check_state_fits(name, codec, max_datagram))
    }
}

fn check_state_fits(name: &str, codec: &Codec, max_datagram: usize) -> Result<(), Error> {
    let bits = codec.exact().max_bits().max(codec.shared().max_bits());
    check_fit(&format!("the state of a `{name}`"), bits.div_ceil(8), max_datagram)
}

fn check_fit(what: &str, bytes: usize, limit: usize) -> Result<(), Error> {
    let needed = bytes + MAX_HEADER_BYTES;
    if needed <= limit { Ok(()) } else { Err(Error::TooLarge { what: what.to_owned(), needed, limit }) }
}

impl<I> Clone for Protocol<I> {
    fn clone(&self) -> Self {
        Self { rules: self.rules.clone(), input: self.input.clone() }
    }
}

impl<I> fmt::Debug for Protocol<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Protocol").field("terms", &self.rules.terms).finish_non_exhaustive()
    }
}
