use serde_json::json;

use crate::{FLOOR, Outcome, surefoot};

fn inspect(level: &str, args: &[&str]) -> Outcome {
    surefoot(&[("level.obj", level.as_bytes())], &[&["inspect"], args].concat())
}

#[test]
fn json_is_one_object_with_the_counts_and_the_scaled_bounds() {
    let outcome = inspect(FLOOR, &["level.obj", "--scale", "2", "--json"]);
    let report = outcome.json();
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
    assert_eq!(outcome.json()["spawns"], 0);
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
        outcome.assert_refused(status, message);
        assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    }
}

#[test]
fn separate_processes_agree_on_the_fingerprint_of_the_course() {
    let fingerprint = || surefoot(&[], &["inspect", "course", "--json"]).json()["fingerprint"].take();
    let first = fingerprint();
    assert!(first.is_string());
    assert_eq!(fingerprint(), first);
}
