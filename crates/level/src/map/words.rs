//! A map's text as words with line numbers.

use crate::LoadErrorKind::Malformed;
use crate::error::{Fault, excerpt};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word<'a> {
    /// A bracket of any kind.
    Sign(u8),
    Bare(&'a str),
    /// Without its quotes.
    Quoted(&'a str),
}

pub(super) struct Words<'a> {
    rest: &'a str,
    /// Of the last word, counted from 1.
    pub(super) line: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        self.peek().is_none()
    }

    /// The first byte of the next word.
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            // Files that were joined keep their byte-order marks, and text from a web page has other spaces.
            self.take_lines(self.rest.len() - self.rest.trim_start_matches(is_space).len());
            // QuArK starts its comments with a semicolon.
            if !self.rest.starts_with("//") && !self.rest.starts_with(';') {
                return self.rest.bytes().next();
            }
            self.take(memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len()));
        }
    }

    pub(super) fn next(&mut self) -> Result<Word<'a>, Fault> {
        match self.peek().ok_or_else(cut_short)? {
            b'"' => self.quoted().map(Word::Quoted),
            sign if is_sign(sign.into()) => Ok(Word::Sign(self.take(1).as_bytes()[0])),
            _ => Ok(Word::Bare(self.take_until(|letter| is_space(letter) || is_sign(letter)))),
        }
    }

    /// A texture's name, which may hold brackets: `{fence` is one that can be seen through.
    pub(super) fn texture(&mut self) -> Result<&'a str, Fault> {
        match self.peek().ok_or_else(cut_short)? {
            b'"' => self.quoted(),
            _ => Ok(self.take_until(is_space)),
        }
    }

    pub(super) fn sign(&mut self, sign: u8) -> Result<(), Fault> {
        match self.next()? {
            Word::Sign(found) if found == sign => Ok(()),
            other => Err(self.unexpected(other, &format!("\"{}\"", char::from(sign)))),
        }
    }

    pub(super) fn number(&mut self) -> Result<f64, Fault> {
        let word = self.next()?;
        let number = if let Word::Bare(text) = word { text.parse().ok() } else { None };
        number.ok_or_else(|| self.unexpected(word, "a number"))
    }

    pub(super) fn unexpected(&self, word: Word, wanted: &str) -> Fault {
        let found = match word {
            // An interrupted download leaves zeros where the rest should be.
            Word::Bare(text) if text.contains('\0') => {
                return Malformed.because("it holds zero bytes, so the file is cut short or is not text");
            }
            Word::Bare(_) if self.rest.is_empty() => return cut_short(),
            Word::Sign(sign) => format!("\"{}\"", char::from(sign)),
            Word::Bare(text) | Word::Quoted(text) => excerpt(text),
        };
        Malformed.because(format_args!("expected {wanted}, but found {found}"))
    }

    /// TrenchBroom escapes a quote with a backslash, but older editors end a Windows path with a bare one.
    fn quoted(&mut self) -> Result<&'a str, Fault> {
        let inside = &self.rest[1..];
        let is_end = |&at: &usize| {
            let is_escaped = inside[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            !is_escaped || inside[at + 1..].trim_start_matches([' ', '\t']).starts_with(['\n', '\r', '}'])
        };
        let end = memchr::memchr_iter(b'"', inside.as_bytes()).find(is_end);
        let end = end.ok_or_else(|| Malformed.because("a quote is never closed; is the file cut short?"))?;
        Ok(&self.take_lines(end + 2)[1..=end])
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    fn take_lines(&mut self, length: usize) -> &'a str {
        let taken = self.take(length);
        let bytes = taken.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.line += (0..length).filter(ends_line).count();
        taken
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

fn is_sign(letter: char) -> bool {
    matches!(letter, '{' | '}' | '(' | ')' | '[' | ']')
}

fn cut_short() -> Fault {
    Malformed.because("the file is cut short")
}
