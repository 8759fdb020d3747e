use serde_json::Value;

use crate::{FLOOR, Outcome, surefoot};

pub(crate) fn demo(flags: &str) -> Outcome {
    let args: Vec<&str> = ["demo"].into_iter().chain(flags.split(' ')).collect();
    surefoot(&[("floor.obj", FLOOR.as_bytes()), ("wall.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")], &args)
}

const BAD_LINK: &str = "--simulated --clients 8 --seconds 20 --rtt 150 --jitter 20 --loss 20 --json";
const FIGHT: &str = "--simulated --clients 16 --seconds 60 --rtt 150 --jitter 20 --loss 20 --json";

pub(crate) fn number(value: &Value) -> f64 {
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

fn confirmed_share(report: &Value) -> f64 {
    let shots = &report["shots"];
    let (seen, confirmed) = (number(&shots["hit_on_client"]), number(&shots["confirmed_by_server"]));
    assert!(seen > 300.0 && seen < 0.8 * number(&shots["fired"]), "{report}");
    let unconfirmed: f64 = shots["unconfirmed"].as_object().unwrap().values().map(number).sum();
    assert_eq!(confirmed + unconfirmed, seen, "{report}");
    confirmed / seen
}

#[test]
fn a_fight_on_a_bad_link_keeps_its_hits_predictions_and_bytes() {
    let report = demo(FIGHT).json();
    let (corrections, knock_backs) = (&report["corrections"], number(&report["knock_backs"]));
    assert!(confirmed_share(&report) >= 0.99, "{report}");
    assert_eq!(corrections["unexplained"], 0);
    assert!(number(&corrections["late_input"]) <= number(&report["predicted_ticks"]) / 10_000.0, "{report}");
    assert!(
        (1.0..=number(&report["respawns"]) + knock_backs).contains(&number(&corrections["interference"])),
        "{report}"
    );
    assert!(knock_backs > 5.0 && number(&report["projectiles"]["confirmed"]) > knock_backs, "{report}");
    assert!(number(&report["bytes_per_entity_update"]) <= 10.0, "{report}");
    assert!(number(&report["bytes_up_per_client_second"]) <= 3000.0, "{report}");
}

#[test]
fn without_rewind_most_hits_are_not_confirmed() {
    let report = demo(&format!("{FIGHT} --no-rewind")).json();
    assert!(confirmed_share(&report) < 0.4, "{report}");
}

#[test]
fn outages_lose_inputs_that_scattered_loss_does_not_and_nothing_is_unexplained() {
    let [scattered, bursts] = ["", " --burst 200"].map(|flag| demo(&format!("{FIGHT}{flag}")).json());
    let late = |report: &Value| number(&report["corrections"]["late_input"]);
    assert!(late(&bursts) > late(&scattered) + 50.0, "{bursts}");
    assert!(confirmed_share(&bursts) > 0.6 && number(&bursts["shots"]["unconfirmed"]["input_lost"]) > 0.0, "{bursts}");
    assert_eq!(bursts["corrections"]["unexplained"], 0);
}

#[test]
fn the_diagnosis_names_what_was_done_to_the_match() {
    for (flags, verdict) in [
        ("--loss 0", "healthy"),
        ("--loss 20", "loss"),
        ("--loss 0 --budget 1500", "bandwidth"),
        ("--loss 0 --sabotage", "determinism"),
    ] {
        let report = demo(&format!("--simulated --json {flags}")).json();
        assert!(report["diagnoses"][verdict].as_u64() >= Some(14), "{flags}: {report}");
        assert!(report["diagnosis"].as_str().unwrap().starts_with(verdict), "{flags}: {report}");
    }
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
    let changes = respawns + number(&report["knock_backs"]);
    assert!(respawns > 10.0, "{report}");
    assert!((1.0..=changes).contains(&number(&corrections["interference"])), "{report}");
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
    demo("--burst 0").assert_refused(2, "from 1 to 2000");
    demo("--budget 999").assert_refused(2, "1000..=");
    demo("--rtt NaN").assert_refused(2, "--rtt");
    demo("--seconds -1").assert_refused(2, "--seconds");
    demo("--clients 0").assert_refused(2, "--clients");
    demo("--level absent.obj").assert_refused(1, "absent.obj: cannot be read");
    demo("--level wall.obj").assert_refused(1, "wall.obj: the level has nowhere to stand");
}
