//! The movement settings of `demo`, from files, variables and flags.

use serde_json::Value;

use crate::{Outcome, surefoot_with};

/// A short match, with `file` saved as `movement.json`.
fn demo(file: impl AsRef<[u8]>, variables: &[(&str, &str)], flags: &str) -> Outcome {
    let line = format!("demo --simulated --clients 6 --seconds 10 --json {flags}");
    surefoot_with(variables, &[("movement.json", file.as_ref())], &line.split_whitespace().collect::<Vec<_>>())
}

#[track_caller]
fn report(file: impl AsRef<[u8]>, variables: &[(&str, &str)], flags: &str) -> Value {
    let outcome = demo(file, variables, flags);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let mut report = outcome.json();
    report["wall_seconds"].take();
    report
}

#[test]
fn lower_speeds_slow_the_bots_and_both_ends_still_agree() {
    let speed = |flags| report("", &[], flags)["distance_per_client_second"].as_f64().unwrap();
    let (usual, slow) = (speed(""), speed("--fps-run-speed 1 --tps-walk-speed=1 --tps-sprint-speed=1"));
    assert!(slow > 0.3 && slow < usual / 2.0, "{slow} against {usual}");
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file_for_each_controller() {
    let usual = report("", &[], "");
    for (option, variable, flag) in [
        ("--first-person movement.json", "SUREFOOT_FPS_GRAVITY", "--fps-gravity 12"),
        ("--third-person movement.json", "SUREFOOT_TPS_GRAVITY", "--tps-gravity 12"),
    ] {
        let wanted = report(r#"{"gravity": 12}"#, &[], option);
        assert_ne!(wanted, usual, "{option}");
        assert_eq!(report(r#"{"gravity": 30}"#, &[(variable, "12")], option), wanted);
        assert_eq!(report(r#"{"gravity": 30}"#, &[(variable, "40")], &format!("{flag} {option}")), wanted);
    }
}

#[test]
fn a_file_as_windows_saves_it_means_the_same_as_flags() {
    let text = "\u{feff}{\r\n\t\"preset\": \"quake\",\r\n\t\"auto_hop\": true\r\n}\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wanted = report("", &[], "--fps-auto-hop --fps-preset quake");
    assert_ne!(wanted, report("", &[], "--fps-auto-hop"));
    for file in [text.as_bytes(), &wide] {
        assert_eq!(report(file, &[], "--first-person movement.json"), wanted);
    }
}

#[test]
fn a_bad_flag_is_wrong_usage_and_names_the_cause() {
    for (flags, message) in [
        ("--fps-run-sped 9", "--fps-run-sped: there is no setting `run_sped`; did you mean `run_speed`?"),
        ("--tps-air-jump 1", "did you mean `air_jumps`?"),
        ("--fps-preset quak", "did you mean `quake`?"),
        ("--fps-gravity -1", "--fps-gravity: gravity is -1; it must be from 0 to 1000"),
        ("--tps-gravity strong", "--tps-gravity: gravity: invalid type"),
        ("--tps-radius 1", "--tps-radius: height is 1.8; it must be at least twice the radius"),
        ("--fps-gravity", "--fps-gravity: it needs a value"),
    ] {
        demo("", &[], flags).assert_refused(2, message);
    }
}

#[test]
fn a_bad_file_or_variable_is_refused_with_its_name_and_the_cause() {
    for (file, message) in [
        (r#"{"gravty": 9}"#, "movement.json: there is no setting `gravty`; did you mean `gravity`?"),
        (r#"{"slope_limit": 90}"#, "movement.json: slope_limit is 90; it must be from 0 to 85"),
        (r#"{"gravity": [9]}"#, "movement.json: gravity: invalid type"),
        (r#"{"gravity": 9, "gravity": 8}"#, "`gravity` is set twice"),
        (r#"{"gravity": 9"#, "movement.json: EOF"),
    ] {
        for option in ["--first-person movement.json", "--third-person movement.json"] {
            demo(file, &[], option).assert_refused(1, message);
        }
    }
    demo("", &[], "--first-person absent.json").assert_refused(1, "absent.json: cannot be read");
    demo("", &[("SUREFOOT_TPS_BRAKING", "-1")], "").assert_refused(1, "SUREFOOT_TPS_BRAKING: braking is -1");
}

#[test]
fn a_folder_of_settings_tunes_each_game_as_its_own_file_does() {
    for (game, file, flag, json) in [
        ("shooter", "first_person.json", "--first-person", r#"{"gravity": 12}"#),
        ("shooter", "third_person.json", "--third-person", r#"{"gravity": 12}"#),
        ("platformer", "platformer.json", "--platformer", r#"{"gravity": 900}"#),
        ("blobs", "arena.json", "--arena", r#"{"speed": 200}"#),
    ] {
        let distance = |flags: &str| {
            let line = format!("demo --simulated --clients 6 --seconds 10 --json --game {game} {flags}");
            let outcome = surefoot_with(&[], &[(file, json.as_bytes())], &line.split_whitespace().collect::<Vec<_>>());
            outcome.json()["distance_per_client_second"].as_f64().unwrap()
        };
        assert_eq!(distance("--settings ."), distance(&format!("{flag} {file}")), "{file}");
        assert_ne!(distance("--settings ."), distance(""), "{file}");
    }
}
