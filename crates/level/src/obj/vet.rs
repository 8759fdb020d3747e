//! Refuses the statements that a lenient reading would turn into a wrong level.

use glam::DVec3;

use super::statement::{Statement, Statements, corner_number, vertex_index};
use crate::LoadErrorKind::{Malformed, Unsupported};
use crate::error::Fault;

pub(super) fn check(statement: &Statement) -> Result<(), Fault> {
    match statement.keyword() {
        "surf" => Err(Unsupported.because("free-form surfaces cannot be read; export polygons")),
        // An interrupted download leaves zeros where the rest should be. A lone one only ends a C string.
        word if word.len() > 1 && word.contains('\0') => {
            Err(Malformed.because("it holds zero bytes, so the file is cut short or is not text"))
        }
        _ => Ok(()),
    }?;
    if statement.is_unterminated() && ends_too_soon(statement) {
        return Err(Malformed.because("the file is cut short"));
    }
    Ok(())
}

/// Whether a whole file could not end with this. OBJ has no end marker, so a cut between faces cannot be seen.
fn ends_too_soon(last: &Statement) -> bool {
    let slashes = |corner: Option<&str>| corner.map(|corner| corner.trim_end_matches('/').matches('/').count());
    match last.keyword() {
        "v" | "vt" | "vn" => true,
        "f" => slashes(last.arguments().next_back()) < slashes(last.arguments().next()),
        _ => false,
    }
}

pub(super) fn vertex(statement: &Statement) -> Result<DVec3, Fault> {
    let mut words = statement.arguments();
    let mut next = || words.next().map_or(Ok(None), coordinate);
    let coordinates = [next()?, next()?, next()?];
    check(statement)?;
    let [Some(x), Some(y), Some(z)] = coordinates else {
        return Err(Malformed.because("a vertex needs three numbers"));
    };
    Ok(DVec3::new(x, y, z))
}

/// `None` if the word is no number, and there is no more to say of it.
fn coordinate(word: &str) -> Result<Option<f64>, Fault> {
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(Some(number)),
        Err(_) if word.contains(',') => {
            Err(Malformed.because("a vertex needs three numbers with decimal points, and no commas"))
        }
        // Microsoft's C library prints such numbers as `1.#INF`, `-1.#IND` and `-nan(ind)`.
        Err(_) if !word.contains(".#") && !word.contains("nan(") => Ok(None),
        _ => Err(Malformed.because("the vertex is not finite")),
    }
}

/// Blames the first line that names a vertex which is not among the file's `total`.
pub(super) fn find_absent_vertex(text: &str, total: usize) -> Fault {
    let mut before = 0;
    let blame = |statement: Statement| {
        before += usize::from(statement.keyword() == "v");
        let is_absent = |&number: &i64| vertex_index(number, before).is_none_or(|index| index as usize >= total);
        let corners = matches!(statement.keyword(), "f" | "p").then(|| statement.arguments())?;
        let absent = corners.filter_map(corner_number).find(is_absent)?;
        let cause = format!("vertex {absent} does not exist: {before} come before this line, numbered from 1");
        Some(statement.blame(Malformed.because(cause)))
    };
    Statements::new(text).find_map(blame).unwrap_or_else(|| Malformed.because("a vertex does not exist"))
}
