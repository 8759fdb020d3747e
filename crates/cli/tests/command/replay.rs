use std::fs;

use ::surefoot::motion::SIMULATION_REVISION;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::served::{Served, until};
use crate::{Outcome, surefoot};

/// Never write these again: they stand for the files that users have.
const VERSION_1: [(&str, &[u8]); 3] = [
    ("shooter", include_bytes!("../recordings/v1-shooter.sfrec")),
    ("platformer", include_bytes!("../recordings/v1-platformer.sfrec")),
    ("blobs", include_bytes!("../recordings/v1-blobs.sfrec")),
];

fn record(flags: &[&str]) -> Vec<u8> {
    let outcome = surefoot(&[], &[&["demo", "--simulated", "--record=match"], flags].concat());
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    fs::read(outcome.folder.path().join("match")).unwrap()
}

fn replay(file: &[u8], flags: &[&str]) -> Outcome {
    surefoot(&[("match", file)], &[&["replay", "match", "--json"], flags].concat())
}

#[track_caller]
fn assert_verifies(file: &[u8], ending: &str) -> u64 {
    let outcome = replay(file, &["--verify"]);
    let report = outcome.json();
    assert_eq!(
        (outcome.status, &report["ending"], &report["verified_ticks"]),
        (0, &ending.into(), &report["ticks"]),
        "{report}"
    );
    report["ticks"].as_u64().unwrap()
}

fn header_length(file: &[u8]) -> usize {
    32 + u32::from_le_bytes(*file[16..].first_chunk().unwrap()) as usize
}

#[test]
fn every_game_verifies_after_a_match_with_late_and_guessed_inputs() {
    let crowded = ["--game=shooter", "--fps-blocked-by-characters"];
    for flags in [
        &crowded[..],
        &["--game=shooter"],
        &["--game=platformer"],
        &["--game=platformer", "--platformer-blocked-by-characters"],
        &["--game=blobs", "--arena-width=1500", "--arena-height=1500"],
    ] {
        let file = record(&[flags, &["--clients=8", "--seconds=16", "--loss=20", "--burst=150"]].concat());
        let ticks = assert_verifies(&file, "finished");
        let later = replay(&file, &["--verify", "--at=12"]).json();
        assert_eq!((&later["verified_ticks"], later["players"].as_array().unwrap().len()), (&(ticks - 600).into(), 8));
    }
}

#[test]
fn other_settings_are_found_with_the_first_tick_and_field() {
    let [file, heavier] =
        ["--fps-gravity=20", "--fps-gravity=20.001"].map(|flag| record(&["--seconds=6", "--clients=4", flag]));
    let outcome = replay(&[&heavier[..header_length(&heavier)], &file[header_length(&file)..]].concat(), &["--verify"]);
    let (report, found) = (outcome.json(), outcome.json()["first_difference"].clone());
    assert_eq!((outcome.status, &found["kind"]), (1, &"player".into()), "{report}");
    assert!(["position.y", "velocity.y"].contains(&found["field"].as_str().unwrap()), "{report}");
    assert_eq!(found["tick"].as_u64().unwrap(), report["verified_ticks"].as_u64().unwrap() + 1);
    assert!(
        outcome.stderr.contains(&format!("it first differs at tick {}, in `", found["tick"])),
        "{}",
        outcome.stderr
    );
}

#[test]
fn the_recordings_of_version_1_open_whole() {
    let expected = [
        json!([[-20.09, 0.0, -15.03], [1.4499999, 0.0, -17.69], [-2.6399999, 0.11, -4.8399997]]),
        json!([[657.0, 218.25, 0.0], [225.875, 307.875, 0.0], [114.5, 307.875, 0.0]]),
        json!([[-953.3163, -1606.1561, 0.0], [38.695496, -940.56433, 0.0], [-320.9967, -605.20337, 0.0]]),
    ];
    for ((game, file), players) in VERSION_1.into_iter().zip(expected) {
        let report = replay(file, &["--at=5.5"]).json();
        assert_eq!((&report["game"], &report["ending"]), (&game.into(), &"finished".into()));
        let found: Vec<Value> =
            report["players"].as_array().unwrap().iter().map(|player| player["position"].clone()).collect();
        assert_eq!(Value::from(found), players);
        if SIMULATION_REVISION == 1 {
            assert!(assert_verifies(file, "finished") > 360);
        }
    }
}

#[test]
fn a_cut_file_verifies_and_a_changed_one_is_a_fault() {
    let file = VERSION_1[1].1;
    let (whole, cut) = (replay(file, &[]).json()["ticks"].as_u64().unwrap(), replay(&file[..file.len() - 2000], &[]));
    assert!(cut.status == 0 && cut.json()["ending"] == "cut_off" && cut.json()["ticks"].as_u64().unwrap() < whole);
    let mut changed = file.to_vec();
    changed[file.len() - 2000] ^= 1;
    let outcome = replay(&changed, &[]);
    assert!(outcome.status == 1 && outcome.stderr.contains("match: it is damaged after tick"), "{}", outcome.stderr);
    replay(&file[..100], &[]).assert_refused(1, "match: its header is cut short");
    replay(b"", &[]).assert_refused(1, "match: it is not a Surefoot recording");
    replay(file, &["--at=60"]).assert_refused(2, "the recording lasts");
}

#[test]
fn a_second_that_was_rewritten_with_a_fitting_checksum_crashes_no_game() {
    let (mut random, mut faults) = (rand_pcg::Pcg32::seed_from_u64(1), 0);
    for (game, file) in VERSION_1.into_iter().cycle().take(90) {
        // The first second, which starts with a full state.
        let (mut file, frame) = (file.to_vec(), header_length(file));
        let length = u32::from_le_bytes(*file[frame..].first_chunk().unwrap()) as usize;
        let (head, contents) = file[frame..][..16 + length].split_at_mut(16);
        (0..3).for_each(|_| contents[random.random_range(10..length)] = random.random());
        head[8..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(contents).to_le_bytes());
        let outcome = replay(&file, &["--verify", "--at=0.5"]);
        assert!(matches!(outcome.status, 0 | 1), "{game}: {}", outcome.stderr);
        faults += outcome.status;
    }
    assert!((10..90).contains(&faults), "{faults}");
}

#[test]
fn after_a_kill_the_recording_verifies_and_the_next_server_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    let server = Served::start(folder.path(), &["--record=match.sfrec", "--bots=4", "--fps-run-speed=9"]);
    until(|| server.metric("ticks_total") > 390.0);
    until(|| replay(&fs::read(folder.path().join("match.sfrec")).unwrap(), &[]).json()["ticks"].as_u64() >= Some(360));
    drop(server);
    let file = fs::read(folder.path().join("match.sfrec")).unwrap();
    let ticks = assert_verifies(&file, "cut_off");
    assert!(ticks >= 360 && ticks.is_multiple_of(60), "{ticks}");
    assert_eq!(replay(&file, &["--verify", "--at=5"]).json()["verified_ticks"], ticks - 300);

    drop(Served::start(folder.path(), &["--record=match.sfrec"]));
    assert!(fs::read(folder.path().join("match.1.sfrec")).unwrap() == file);
    let refused = surefoot(&[("notes.txt", b"mine")], &["demo", "--simulated", "--record=notes.txt"]);
    refused.assert_refused(1, "notes.txt: cannot be written: it holds something else");
    assert_eq!(fs::read(refused.folder.path().join("notes.txt")).unwrap(), b"mine");
}

/// A limit on the size of files stands in for the disk.
#[cfg(unix)]
#[test]
fn a_full_disk_ends_the_recording_and_not_the_match() {
    let (folder, mut shell) = (tempfile::tempdir().unwrap(), std::process::Command::new("sh"));
    shell.args(["-c", r#"ulimit -f 48 && exec "$@""#, "sh", crate::served::COMMAND]);
    let server = Served::start_by(shell, folder.path(), &["--record=match.sfrec", "--bots=8"]);
    until(|| server.metric("ticks_total") > 60.0 && server.metric("recording") == 0.0);
    assert_eq!(server.bots(folder.path(), &["--clients=1", "--seconds=0.5"]).finish().0, 0);
    let (_, log) = server.terminate();
    assert!(
        log.iter()
            .any(|line| line["level"] == "ERROR"
                && line["cause"].as_str().is_some_and(|cause| cause.contains("too large"))),
        "{log:?}"
    );
    assert!(assert_verifies(&fs::read(folder.path().join("match.sfrec")).unwrap(), "cut_off") >= 60);
}
