//! An OBJ file as numbered statements, and searches among them that put a line number on an error.

use std::borrow::Cow;
use std::str::{Lines, SplitWhitespace};

use crate::LoadErrorKind::Malformed;
use crate::error::{Fault, excerpt};

#[derive(Default)]
pub(super) struct Statement<'a> {
    line: usize,
    text: Cow<'a, str>,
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
        self.name().split('#').next().unwrap_or_default().split_whitespace()
    }

    pub(super) fn blame(&self, fault: Fault) -> Fault {
        fault.at(format_args!("line {}, {}", self.line, excerpt(&self.text)))
    }
}

pub(super) struct Statements<'a> {
    lines: Lines<'a>,
    lines_read: usize,
}

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { lines: text.lines(), lines_read: 0 }
    }

    fn next_line(&mut self) -> Option<&'a str> {
        self.lines_read += 1;
        self.lines.next().map(str::trim)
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
        Some(Statement { line, text })
    }
}

pub(super) fn first_non_finite_vertex(text: &str) -> Option<Fault> {
    let non_finite = |word: &str| word.parse().is_ok_and(|x: f64| !x.is_finite());
    let vertex = Statements::new(text).find(|s| s.keyword() == "v" && s.arguments().take(3).any(non_finite))?;
    Some(vertex.blame(Malformed.because("the vertex is not finite")))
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
