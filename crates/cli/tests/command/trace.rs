use serde_json::{Value, json};

use crate::{FLOOR, Outcome, surefoot};

fn walk() -> Value {
    json!({
        "version": 1,
        "controller": "first_person",
        "tunables": {"run_speed": 5},
        "level": {"solids": [{"box": {"center": [0, -0.5, 0], "size": [40, 1, 40]}, "surface": "mud"}]},
        "start": {"position": [0, 0.05, 0]},
        "script": [{"ticks": 10}, {"ticks": 60, "move": [0, 1], "yaw": 90}],
    })
}

/// The walk, with one value replaced or added.
fn walk_with(path: &[&str], value: Value) -> Value {
    let mut scenario = walk();
    *path.iter().fold(&mut scenario, |place, key| &mut place[key]) = value;
    scenario
}

fn trace_bytes(scenario: &[u8]) -> Outcome {
    surefoot(&[("scenario.json", scenario), ("floor.obj", FLOOR.as_bytes())], &["trace", "scenario.json"])
}

fn trace(scenario: &Value) -> Outcome {
    trace_bytes(scenario.to_string().as_bytes())
}

#[track_caller]
fn lines(scenario: &Value) -> Vec<Value> {
    let outcome = trace(scenario);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_near(value: &Value, wanted: f64) {
    assert!((value.as_f64().unwrap() - wanted).abs() < 0.02, "{value} is not {wanted}");
}

#[test]
fn there_is_a_line_for_each_tick_with_the_state_after_it() {
    let lines = lines(&walk());
    assert_eq!((lines.len(), &lines[0]["tick"], &lines[0]["grounded"]), (70, &json!(1), &json!(false)));
    assert_eq!((&lines[69]["grounded"], &lines[69]["height"]), (&json!(true), &json!(1.8)));
    assert_near(&lines[69]["velocity"][0], -5.0);
}

#[test]
fn surfaces_and_level_files_are_used() {
    assert_near(&lines(&walk_with(&["surfaces"], json!({"mud": {"speed": 0.5}})))[69]["velocity"][0], -2.5);
    assert_eq!(lines(&walk_with(&["level"], json!({"file": "floor.obj"})))[69]["grounded"], true);
    assert_eq!(lines(&walk_with(&["level"], json!({"file": "floor.obj", "scale": 0.1})))[69]["grounded"], false);
}

#[test]
fn a_scenario_as_windows_saves_it_gives_the_same_trace() {
    let text = format!("\u{feff}{:#}\n", walk()).replace('\n', "\r\n");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = trace(&walk()).stdout;
    assert_eq!([trace_bytes(text.as_bytes()).stdout, trace_bytes(&wide).stdout], [clean.as_str(); 2]);
}

#[test]
fn a_bad_scenario_is_refused_with_the_place_and_the_cause() {
    let flat_box = json!([{"box": {"size": [1, 0, 1]}}]);
    let bad_mesh = json!([{"mesh": {"vertices": [[0, 0, 0]], "triangles": [[0, 0, 7]]}}]);
    for (path, value, message) in [
        (&["version"][..], json!(2), "version is 2"),
        (&["controller"], json!("tank"), "unknown variant `tank`"),
        (&["tick_rate"], json!(0), "tick_rate is 0"),
        (&["tunables", "run_sped"], json!(1), "`run_sped`"),
        (&["tunables", "gravity"], json!(-20), "gravity is -20; it must be from 0"),
        (&["tunables", "height"], json!(0.5), "tunables: height is 0.5"),
        (&["surfaces"], json!({"ice": {"friction": -1}}), "surfaces.ice: friction is -1"),
        (&["level", "solids"], flat_box, "level.solids[0]: size.y is 0"),
        (&["level", "solids"], bad_mesh, "uses vertex 7"),
        (&["level"], json!({}), "level needs either"),
        (&["start", "position"], json!([1e60, 0, 0]), "start.position"),
        (&["script"], json!([{"ticks": 1, "buttons": ["jmup"]}]), "script[0].buttons"),
        (&["script"], json!([{"ticks": 4_000_000_000_u32}]), "the most is"),
    ] {
        trace(&walk_with(path, value)).assert_refused(1, message);
    }
    trace_bytes(b"").assert_refused(1, "scenario.json: EOF");
    trace_bytes(&walk().to_string().as_bytes()[..80]).assert_refused(1, "line 1 column 80");
    surefoot(&[], &["trace", "absent.json"]).assert_refused(1, "absent.json: cannot be read");
}
