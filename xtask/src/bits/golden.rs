//! The golden file. Each line starts with a name and a value: the revision, or a hash.

use anyhow::{Result, ensure};

pub(super) const PATH: &str = "crates/golden/golden.txt";

pub(super) fn value<'a>(report: &'a str, name: &str) -> Option<&'a str> {
    report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.split(' ').next())
}

/// The names of the lines that only one of the two has.
pub(super) fn differences<'a>(golden: &'a str, actual: &'a str) -> Vec<&'a str> {
    let only_in = |one: &'a str, other: &'a str| one.lines().filter(|line| !other.lines().any(|same| same == *line));
    let lines = only_in(golden, actual).chain(only_in(actual, golden));
    let mut names: Vec<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Ends that compute different results must not get through the handshake.
pub(super) fn check_revision(golden: &str, actual: &str) -> Result<()> {
    let changed = differences(golden, actual);
    ensure!(
        changed.is_empty() || changed.contains(&"revision"),
        "{} changed, but motion::SIMULATION_REVISION did not. Raise it, or pass --keep-revision if only the runs \
         changed or this revision was never released",
        changed.join(", ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOLDEN: &str = "revision 1\nall aa\nwire bb clamped=3\n";

    #[test]
    fn a_changed_missing_or_new_line_is_named_but_a_line_ending_is_not() {
        assert_eq!(differences(GOLDEN, "revision 1\nall ab\narena cc\n"), ["all", "arena", "wire"]);
        assert!(differences(&GOLDEN.replace('\n', "\r\n"), GOLDEN).is_empty());
        assert_eq!(value(GOLDEN, "wire"), Some("bb"));
    }

    #[test]
    fn new_hashes_need_a_new_revision() {
        let changed = GOLDEN.replace("bb", "bc");
        assert!(check_revision(GOLDEN, &changed).unwrap_err().to_string().starts_with("wire changed"));
        check_revision(GOLDEN, &changed.replace("revision 1", "revision 2")).unwrap();
        check_revision(GOLDEN, GOLDEN).unwrap();
    }
}
