use std::fmt;
use std::ops::Deref;

use crate::bits::bits_for;
use crate::leaf::{Part, Scalar};
use crate::{Field, Schema, SchemaBuilder, TextTooLong, Wire};

/// A string of at most `N` bytes of UTF-8. It takes one word for its length, and one for every four bytes of room.
///
/// ```
/// use surefoot_wire::Text;
///
/// assert_eq!(&*Text::<8>::try_from("Zoë")?, "Zoë");
/// assert_eq!(&*Text::<3>::truncated("Zoë"), "Zo");
/// # Ok::<(), surefoot_wire::TextTooLong>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text<const N: usize> {
    /// UTF-8 up to `length` and zeros after it, so that equal strings have equal words.
    bytes: [u8; N],
    length: usize,
}

impl<const N: usize> Text<N> {
    /// As many whole characters of `text` as fit.
    pub fn truncated(text: &str) -> Self {
        let (mut bytes, length) = ([0; N], text.floor_char_boundary(N));
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { bytes, length }
    }
}

impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self::truncated("")
    }
}

impl<const N: usize> TryFrom<&str> for Text<N> {
    type Error = TextTooLong;

    fn try_from(text: &str) -> Result<Self, TextTooLong> {
        if text.len() <= N { Ok(Self::truncated(text)) } else { Err(TextTooLong { bytes: text.len(), capacity: N }) }
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        valid_start(&self.bytes[..self.length])
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

impl<const N: usize> Wire for Text<N> {
    const WORDS: usize = 1 + N.div_ceil(4);

    fn describe(field: Field, schema: &mut SchemaBuilder) {
        schema.add_text(field, N);
    }

    fn store(&self, words: &mut [u32]) {
        words[0] = self.length as u32;
        for (word, bytes) in words[1..].iter_mut().zip(self.bytes.chunks(4)) {
            *word = bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        }
    }

    fn load(words: &[u32]) -> Self {
        let bytes: [u8; N] = std::array::from_fn(|index| words[1 + index / 4].to_le_bytes()[index % 4]);
        Self::truncated(valid_start(&bytes[..N.min(words[0] as usize)]))
    }
}

impl SchemaBuilder {
    /// Adds the words of a [`Text`] whose room, in bytes, is known only at run time.
    pub fn add_text(&mut self, field: Field, room: usize) -> &mut Self {
        let [length, bytes] = ["length", "bytes"].map(|name| Field::new(name).within(&field.plain()));
        self.push_part(length, Scalar::Unsigned(bits_for(room as u32).max(1)), Part::Text);
        // `build` refuses so many.
        for index in 0..room.div_ceil(4).min(Schema::MAX_WORDS) {
            let width = 8 * (room - 4 * index).min(4) as u32;
            self.push_part(bytes.element(index), Scalar::Unsigned(width), Part::Text);
        }
        self
    }
}

/// What comes before the first byte that is not UTF-8.
fn valid_start(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}
