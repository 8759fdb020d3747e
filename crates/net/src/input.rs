use std::sync::Arc;

use surefoot_wire::{Clamped, Codec, Layout, Value};

use crate::rows::ZEROS;

pub(crate) type Hook<I> = Option<Arc<dyn Fn(&mut I) + Send + Sync>>;

/// Turns a game's inputs into codes and back. Both ends simulate only what [`decode`](Self::decode) gives, so
/// neither quantising nor sanitising can make them disagree.
pub(crate) struct InputCodec<I> {
    pub(crate) codec: Codec,
    /// The codes of an input whose fields are all zero.
    pub(crate) neutral: Vec<u32>,
    pub(crate) sanitise: Hook<I>,
    pub(crate) guess: Hook<I>,
}

impl<I: Value> InputCodec<I> {
    pub(crate) fn new(codec: Codec) -> Self {
        let mut neutral = vec![0; codec.shared().columns()];
        // A range without zero in it starts from its nearest end.
        let _ = codec.quantise(&ZEROS[..codec.schema().words()], &mut neutral);
        Self { codec, neutral, sanitise: None, guess: None }
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.codec.shared()
    }

    pub(crate) fn encode(&self, input: &I, codes: &mut [u32]) -> Option<Clamped> {
        let words = &mut { ZEROS }[..self.codec.schema().words()];
        input.to_words(words);
        self.codec.quantise(words, codes)
    }

    pub(crate) fn decode(&self, codes: &[u32]) -> I {
        let words = &mut { ZEROS }[..self.codec.schema().words()];
        self.codec.dequantise(codes, words);
        self.codec.zero_non_finite(words);
        let mut input = I::from_words(words);
        if let Some(sanitise) = &self.sanitise {
            sanitise(&mut input);
        }
        input
    }

    /// Turns the codes of one input into the guess at the next.
    pub(crate) fn guess_next(&self, codes: &mut [u32]) {
        if let Some(guess) = &self.guess {
            let mut input = self.decode(codes);
            guess(&mut input);
            self.encode(&input, codes);
        }
    }
}

impl<I> Clone for InputCodec<I> {
    fn clone(&self) -> Self {
        let Self { codec, neutral, sanitise, guess } = self;
        Self { codec: codec.clone(), neutral: neutral.clone(), sanitise: sanitise.clone(), guess: guess.clone() }
    }
}
