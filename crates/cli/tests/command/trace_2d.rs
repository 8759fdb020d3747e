use serde_json::{Value, json};

use crate::{Outcome, surefoot};

fn trace(controller: &str, solids: Value, script: Value) -> Outcome {
    let scenario = json!({"version": 1, "controller": controller, "level": {"solids": solids}, "script": script});
    surefoot(&[("scenario.json", scenario.to_string().as_bytes())], &["trace", "scenario.json"])
}

/// The position in tenths, and the three flags.
#[track_caller]
fn ending(outcome: Outcome) -> ([i64; 2], [bool; 3]) {
    let last: Value = serde_json::from_str(outcome.stdout.lines().last().expect(&outcome.stderr)).unwrap();
    let tenths = [0, 1].map(|axis| (last["position"][axis].as_f64().unwrap() * 10.0).round() as i64);
    (tenths, ["grounded", "on_wall", "on_ceiling"].map(|flag| last[flag] == true))
}

#[test]
fn a_kinematic_script_keeps_its_velocity_and_meets_each_kind_of_solid() {
    let script = || json!([{"ticks": 1, "velocity": [60, 0], "move_by": [4, 0]}, {"ticks": 99}]);
    for solid in [
        json!({"box": {"center": [60, 0], "size": [99, 20], "angle": 90}}),
        json!({"circle": {"center": [60, 0], "radius": 10}, "dynamic": true}),
        json!({"polygon": {"points": [[50, -40], [50, 40], [70, 0]]}}),
        json!({"segment": {"points": [[50, -40], [50, 40]]}, "one_way": [-1, 0]}),
    ] {
        assert_eq!(ending(trace("kinematic_2d", json!([solid]), script())), ([439, 0], [false, true, false]));
    }
    assert_eq!(ending(trace("kinematic_2d", json!([]), script())), ([1040, 0], [false; 3]));
}

#[test]
fn a_platformer_script_runs_rides_and_drops() {
    let solids = || {
        json!([
            {"box": {"center": [0, 16.1], "size": [999, 8]}, "one_way": [0, -1], "velocity": [30, 0]},
            {"box": {"center": [0, 104], "size": [999, 8]}},
        ])
    };
    let ride = json!({"ticks": 61, "run": 60});
    assert_eq!(ending(trace("platformer", solids(), json!([ride]))), ([910, 0], [true, false, false]));
    let script = json!([ride, {"ticks": 1, "drop": true}, {"ticks": 60}]);
    // It keeps the shelf's speed through the 0.4 s of its fall.
    assert_eq!(ending(trace("platformer", solids(), script)), ([910 + 120, 879], [true, false, false]));
}

#[test]
fn mistakes_are_named_with_their_place() {
    let dent = json!([{"polygon": {"points": [[0, 0], [9, 0], [2, 2], [0, 9]]}}]);
    trace("platformer", dent, json!([])).assert_refused(1, "level.solids[0]: the polygon is not convex at [2, 2]");
    trace("platformer", json!([]), json!([{"ticks": 1, "jump": -4}])).assert_refused(1, "script[0].jump is -4");
    trace("kinematic_2d", json!([]), json!([{"ticks": 1, "up": [0, 0]}]))
        .assert_refused(1, "script[0].up must be a direction");
    trace("kinematic_2d", json!([]), json!([{"ticks": 1, "run": 4}])).assert_refused(1, "unknown field `run`");
}

#[test]
fn a_platformer_step_can_be_a_players_command_but_not_speeds_as_well() {
    let floor = || json!([{"box": {"center": [0, 16.1], "size": [999, 8]}}]);
    let run = json!([{"ticks": 60, "move": [-1, 0]}]);
    assert_eq!(ending(trace("platformer", floor(), run)), ([-1500, 0], [true, false, false]));
    let jump = json!([{"ticks": 1}, {"ticks": 20, "buttons": ["jump"]}]);
    assert_eq!(ending(trace("platformer", floor(), jump)), ([0, -640], [false; 3]));
    trace("platformer", floor(), json!([{"ticks": 1, "move": [1, 0], "run": 9}])).assert_refused(1, "but not both");
}
