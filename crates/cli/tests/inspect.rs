//! `surefoot inspect`, run as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const FLOOR: &str = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n";

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
    folder: TempDir,
}

/// Runs in a folder whose `level.obj` holds `level`.
fn inspect(level: &str, args: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("level.obj"), level).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    let output = command.current_dir(&folder).arg("inspect").args(args).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), stdout, stderr, folder }
}

#[test]
fn json_is_one_object_with_the_counts_and_the_scaled_bounds() {
    let outcome = inspect(FLOOR, &["level.obj", "--scale", "2", "--json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    assert_eq!([&report["triangles"], &report["solids"], &report["spawns"]], [2, 1, 32]);
    assert_eq!(report["bounds"], json!([[-20.0, 0.0, -20.0], [20.0, 0.0, 20.0]]));
}

#[test]
fn the_word_course_names_the_built_in_course_which_can_be_drawn() {
    let outcome = inspect("", &["course", "--picture", "map.png"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert!(outcome.stdout.contains("74.0 by 58.0 m"), "{}", outcome.stdout);
    let picture = tiny_skia::Pixmap::load_png(outcome.folder.path().join("map.png")).unwrap();
    let corner = picture.pixel(0, 0).unwrap();
    assert!(picture.pixels().iter().filter(|&&pixel| pixel != corner).count() > picture.pixels().len() / 2);
}

#[test]
fn a_level_with_nowhere_to_stand_is_described_and_drawn_with_a_warning() {
    let outcome = inspect("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", &["level.obj", "--json", "--picture", "map.png"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["spawns"], 0);
    assert!(outcome.stderr.contains("nowhere to stand"));
}

#[test]
fn a_refused_file_exits_with_1_and_wrong_usage_with_2_after_one_line_on_stderr() {
    for (level, args, status, message) in [
        (FLOOR, &["absent.obj"][..], 1, "absent.obj: cannot be read"),
        ("v 0 nan 0\nf 1 1 1\n", &["level.obj", "--json"], 1, "level.obj: line 1"),
        (FLOOR, &["level.obj", "--picture", "absent/map.png"], 1, "map.png: cannot write"),
        (FLOOR, &["level.obj", "--scale", "-1"], 2, "scale is -1"),
        (FLOOR, &["course", "--scale", "2"], 2, "--scale is for level files"),
    ] {
        let outcome = inspect(level, args);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (status, ""), "{args:?}");
        assert!(outcome.stderr.contains(message) && outcome.stderr.lines().count() == 1, "{}", outcome.stderr);
    }
}
