//! An OBJ file as numbered statements, and a search among them that puts a line number on an error.

use std::borrow::Cow;
use std::str::SplitWhitespace;

use crate::LoadErrorKind::Malformed;
use crate::error::{Fault, excerpt};

#[derive(Default)]
pub(super) struct Statement<'a> {
    line: usize,
    text: Cow<'a, str>,
    unterminated: bool,
}

impl Statement<'_> {
    pub(super) fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// All that follows the keyword. Names may hold spaces and `#`.
    pub(super) fn name(&self) -> &str {
        self.text[self.keyword().len()..].trim_start()
    }

    /// The words between the keyword and any comment.
    pub(super) fn arguments(&self) -> SplitWhitespace<'_> {
        let rest = self.name();
        // In `1.#INF` the sign starts no comment.
        let comment = rest.match_indices('#').map(|(at, _)| at).find(|&at| !rest[..at].ends_with('.'));
        rest[..comment.unwrap_or(rest.len())].split_whitespace()
    }

    /// Whether the file ends here without a line break.
    pub(super) fn is_unterminated(&self) -> bool {
        self.unterminated
    }

    pub(super) fn blame(&self, fault: Fault) -> Fault {
        fault.at(format_args!("line {}, {}", self.line, excerpt(&self.text)))
    }
}

pub(super) struct Statements<'a> {
    rest: &'a str,
    unterminated: bool,
    lines_read: usize,
}

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, unterminated: false, lines_read: 0 }
    }

    fn next_line(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, end) = self.rest.split_at(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
        self.rest = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
        self.unterminated = end.is_empty();
        self.lines_read += 1;
        // Files that were joined keep their byte-order marks.
        Some(line.trim_start_matches('\u{feff}').trim())
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut text = Cow::Borrowed(self.next_line()?);
        let line = self.lines_read;
        // A backslash continues a statement, but in a comment it is only the end of a Windows path.
        while text.ends_with('\\') && !text.starts_with('#') {
            let joined = text.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(self.next_line().unwrap_or_default());
        }
        if text.starts_with(' ') {
            text = text.trim_start().to_owned().into();
        }
        Some(Statement { line, text, unterminated: self.unterminated })
    }
}

pub(super) fn first_absent_vertex(text: &str) -> Option<Fault> {
    let mut vertices = 0;
    Statements::new(text).find_map(|statement| {
        vertices += u64::from(statement.keyword() == "v");
        if !matches!(statement.keyword(), "f" | "p") {
            return None;
        }
        let absent = statement
            .arguments()
            .filter_map(|corner| corner.split('/').next()?.parse::<i64>().ok())
            .find(|number| !(1..=vertices).contains(&number.unsigned_abs()))?;
        let cause = format!("vertex {absent} does not exist: {vertices} come before this line, numbered from 1");
        Some(statement.blame(Malformed.because(cause)))
    })
}
