//! Refuses the statements that a lenient reading would turn into a wrong level.

use super::statement::Statement;
use crate::LoadErrorKind::{Malformed, Unsupported};
use crate::error::Fault;

pub(super) fn check(statement: &Statement) -> Result<(), Fault> {
    match statement.keyword() {
        "v" => statement.arguments().take(3).try_for_each(check_coordinate),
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

fn check_coordinate(word: &str) -> Result<(), Fault> {
    // Microsoft's C library prints such numbers as `1.#INF`, `-1.#IND` and `-nan(ind)`.
    if word.parse().map_or_else(|_| word.contains(".#") || word.contains("nan("), |x: f64| !x.is_finite()) {
        return Err(Malformed.because("the vertex is not finite"));
    }
    if word.contains(',') {
        return Err(Malformed.because("a vertex needs three numbers with decimal points, and no commas"));
    }
    Ok(())
}
