use thiserror::Error;

/// Bytes that no [`BitWriter`](crate::BitWriter) call of the same shape could have written.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes ended in the middle of a value.
    #[error("the data ends early")]
    Truncated,
    /// A varint went on past 64 bits.
    #[error("a varint is wider than 64 bits")]
    VarintTooWide,
    /// Something other than padding follows the last value.
    #[error("the data goes on after its end")]
    TrailingData,
}

/// A declaration or setting that cannot be encoded.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("`{field}` {problem}")]
#[non_exhaustive]
pub struct SchemaError {
    /// The path of the field, or the name of the setting.
    pub field: String,
    /// What it is, and what it may be.
    pub problem: String,
}

impl SchemaError {
    pub(crate) fn new(field: &str, problem: impl Into<String>) -> Self {
        Self { field: field.to_owned(), problem: problem.into() }
    }
}

/// A number that a [`Quantiser`](crate::Quantiser) has no code for.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the value is outside its declared range")]
#[non_exhaustive]
pub struct OutOfRange {
    /// The code of the nearest end of the range, or of its middle for a NaN.
    pub nearest: u32,
}

/// A string that does not fit a [`Text`](crate::Text).
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the text has {bytes} bytes, but there is room for {capacity}")]
#[non_exhaustive]
pub struct TextTooLong {
    /// The length of the string in UTF-8.
    pub bytes: usize,
    /// The most bytes that fit.
    pub capacity: usize,
}
