use serde_json::Value;

use crate::{FLOOR, Outcome, surefoot};

fn demo(flags: &str) -> Outcome {
    let args: Vec<&str> = ["demo"].into_iter().chain(flags.split(' ')).collect();
    surefoot(&[("floor.obj", FLOOR.as_bytes()), ("wall.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")], &args)
}

const BAD_LINK: &str = "--simulated --clients 8 --seconds 20 --rtt 150 --jitter 20 --loss 20 --json";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn busy_bots_on_a_bad_link_have_no_unexplained_correction() {
    let outcome = demo(BAD_LINK);
    let report = outcome.json();
    assert_eq!((outcome.status, &report["corrections"]["unexplained"]), (0, &0.into()));
    assert!((9600.0..10_500.0).contains(&number(&report["predicted_ticks"])), "{report}");
    assert!(number(&report["predictions_checked"]) > 2000.0, "{report}");
    assert!(number(&report["distance_per_client_second"]) > 3.0, "{report}");
}

#[test]
fn bots_use_every_sight_of_the_course_and_none_on_a_bare_floor() {
    let [course, floor] = ["course", "floor.obj"]
        .map(|level| demo(&format!("--simulated --level {level} --seconds 60 --rtt 150 --loss 20 --json")).json());
    for sight in ["on_platforms", "on_turntables", "on_ice", "on_ladders", "swimming"] {
        assert!(number(&course["seconds_spent"][sight]) > 1.0, "{sight}: {course}");
        assert_eq!(floor["seconds_spent"][sight], 0.0, "{sight}: {floor}");
    }
    for way in ["sliding", "in_third_person"] {
        assert!(number(&course["seconds_spent"][way]) > 1.0, "{way}: {course}");
    }
    assert!(number(&course["launches"]) > 0.0, "{course}");
    assert_eq!([&floor["launches"], &course["corrections"]["unexplained"]], [0, 0]);
}

#[test]
fn sabotage_is_found_and_the_first_field_is_named_with_both_values() {
    let outcome = demo(&format!("{BAD_LINK} --sabotage"));
    let report = outcome.json();
    assert_eq!(outcome.status, 1);
    assert!(number(&report["corrections"]["unexplained"]) > 100.0);
    let first = &report["first_unexplained"];
    assert_ne!(first["predicted"], first["actual"]);
    for key in ["field", "predicted", "actual"] {
        assert!(outcome.stderr.contains(first[key].as_str().unwrap()), "{}", outcome.stderr);
    }
}

#[test]
fn the_same_seed_gives_the_same_report_and_another_seed_does_not() {
    let [first, again, other] = [5, 5, 6].map(|seed| {
        let mut report = demo(&format!("--simulated --clients 3 --seconds 3 --json --seed {seed}")).json();
        report["wall_seconds"].take();
        report
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn players_who_fall_out_respawn_and_that_explains_their_corrections() {
    let report = demo("--simulated --level floor.obj --json").json();
    let (respawns, corrections) = (number(&report["respawns"]), &report["corrections"]);
    assert!(respawns > 10.0, "{report}");
    assert!((1.0..=respawns).contains(&number(&corrections["interference"])), "{report}");
    assert_eq!(corrections["unexplained"], 0);
}

#[test]
fn a_match_over_udp_ends_by_itself_with_a_report_and_a_picture() {
    let outcome = demo("--clients 2 --seconds 1 --picture paths.png");
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert!(outcome.stdout.contains("UDP on loopback") && outcome.stdout.contains("OK:"), "{}", outcome.stdout);
    assert!(tiny_skia::Pixmap::load_png(outcome.folder.path().join("paths.png")).is_ok());
}

#[test]
fn bad_flags_and_levels_are_refused_with_their_cause() {
    demo("--loss 101").assert_refused(2, "from 0 to 90");
    demo("--rtt NaN").assert_refused(2, "--rtt");
    demo("--seconds -1").assert_refused(2, "--seconds");
    demo("--clients 0").assert_refused(2, "--clients");
    demo("--level absent.obj").assert_refused(1, "absent.obj: cannot be read");
    demo("--level wall.obj").assert_refused(1, "wall.obj: the level has nowhere to stand");
}
