//! Why a level was refused.

use std::fmt::{self, Display, Write};

/// Why a level was refused. It prints as `file: place: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {}", fault.message)]
#[non_exhaustive]
pub struct LoadError {
    file: String,
    fault: Fault,
}

impl LoadError {
    /// The class of the failure, for callers that handle some and report the rest.
    pub fn kind(&self) -> LoadErrorKind {
        self.fault.kind
    }
}

/// The classes of [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The level, or a file that it names, could not be read.
    Unreadable,
    /// The file uses a format or a feature that the loader does not have.
    Unsupported,
    /// The file is cut short or breaks the rules of its format.
    Malformed,
    /// The file holds nothing to collide with.
    Empty,
    /// The level passes a limit on size or on distance from the origin, or does not fit in the memory that is left.
    TooLarge,
    /// A load option is out of range, or names something that the level does not have.
    BadOption,
}

impl LoadErrorKind {
    pub(crate) fn because(self, cause: impl Display) -> Fault {
        let mut message = Clipped(String::new());
        if write!(message, "{cause}").is_err() {
            message.0.push_str("...");
        }
        Fault { kind: self, message: message.0 }
    }
}

/// A message that takes only so much, since a parser's error may quote a whole file.
struct Clipped(String);

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST: usize = 8192;
        let room = text.floor_char_boundary(LONGEST - self.0.len());
        self.0.push_str(&text[..room]);
        if room == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// A failure on its way up, gathering the places that it passes through.
#[derive(Debug)]
pub(crate) struct Fault {
    kind: LoadErrorKind,
    message: String,
}

impl Fault {
    /// Adds advice after the cause.
    pub(crate) fn and(self, advice: impl Display) -> Self {
        self.kind.because(format_args!("{}; {advice}", self.message))
    }

    pub(crate) fn at(self, place: impl Display) -> Self {
        self.kind.because(format_args!("{place}: {}", self.message))
    }

    pub(crate) fn in_file(self, file: impl Display) -> LoadError {
        LoadError { file: file.to_string(), fault: self }
    }
}

/// The start of some text from a file, quoted so that it fits one line of a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
