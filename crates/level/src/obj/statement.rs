//! An OBJ file as numbered statements.

use std::borrow::Cow;
use std::str::SplitAsciiWhitespace;

use memchr::{memchr_iter, memchr2};

use crate::error::{Fault, excerpt};

pub(super) struct Statement<'a> {
    line: usize,
    text: Cow<'a, str>,
    keyword_length: usize,
    unterminated: bool,
}

impl Statement<'_> {
    pub(super) fn keyword(&self) -> &str {
        &self.text[..self.keyword_length]
    }

    /// All that follows the keyword. Names may hold spaces and `#`.
    pub(super) fn name(&self) -> &str {
        self.text[self.keyword_length..].trim_start()
    }

    /// The words between the keyword and any comment.
    pub(super) fn arguments(&self) -> SplitAsciiWhitespace<'_> {
        let rest = &self.text[self.keyword_length..];
        // In `1.#INF` the sign starts no comment.
        let comment = memchr_iter(b'#', rest.as_bytes()).find(|&at| !rest[..at].ends_with('.'));
        rest[..comment.unwrap_or(rest.len())].split_ascii_whitespace()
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
        let (line, end) = self.rest.split_at(memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len()));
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
        let keyword_length = text.find(char::is_whitespace).unwrap_or(text.len());
        // Text that was copied from a web page has other spaces. A name keeps its own.
        if !text.is_ascii() && matches!(&text[..keyword_length], "v" | "f" | "p") {
            text = text.replace(char::is_whitespace, " ").into();
        }
        Some(Statement { line, text, keyword_length, unterminated: self.unterminated })
    }
}

/// The number of the vertex in a corner such as `7`, `7/2` or `-1//3`.
pub(super) fn corner_number(word: &str) -> Option<i64> {
    let (number, rest) = word.split_at(word.bytes().position(|byte| byte == b'/').unwrap_or(word.len()));
    number.parse().ok().filter(|_| rest.bytes().all(|byte| byte.is_ascii_digit() || b"/-+".contains(&byte)))
}

/// Numbers count from 1, or if negative back from the vertices that came `before`.
pub(super) fn vertex_index(number: i64, before: usize) -> Option<u32> {
    (if number < 0 { number + before as i64 } else { number - 1 }).try_into().ok()
}
