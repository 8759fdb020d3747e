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

/// The default settings of a controller, on a floor with these solids.
fn scenario(controller: &str, solids: &[Value], script: Value) -> Value {
    let floor = json!({"box": {"center": [0, -0.5, 0], "size": [40, 1, 40]}});
    json!({"version": 1, "controller": controller, "level": {"solids": ([&[floor], solids].concat())}, "script": script})
}

fn with(mut scenario: Value, key: &str, value: Value) -> Value {
    scenario[key] = value;
    scenario
}

#[track_caller]
fn end(scenario: &Value) -> Value {
    lines(scenario).pop().unwrap()
}

#[track_caller]
fn peak(scenario: &Value) -> Value {
    lines(scenario).iter().map(|line| line["position"][1].as_f64().unwrap()).max_by(f64::total_cmp).into()
}

const CONTROLLERS: [&str; 3] = ["first_person", "third_person", "kinematic_3d"];

#[test]
fn third_person_moves_by_the_camera_and_faces_its_way_unless_it_aims() {
    for (buttons, speed, facing) in [(json!([]), 4.0, 0.0), (json!(["sprint"]), 7.0, 0.0), (json!(["aim"]), 4.0, 90.0)]
    {
        let script = json!([{"ticks": 60, "move": [1, 0], "yaw": 90, "buttons": buttons}]);
        let end = end(&scenario("third_person", &[], script));
        assert_near(&end["velocity"][2], -speed);
        assert_near(&end["facing"], facing);
    }
}

#[test]
fn third_person_has_tunables_of_its_own() {
    let jump = json!({"ticks": 1, "buttons": ["jump"]});
    let twice = scenario("third_person", &[], json!([{"ticks": 5}, jump, {"ticks": 19}, jump, {"ticks": 40}]));
    assert_near(&peak(&twice), 1.1);
    assert_near(&peak(&with(twice, "tunables", json!({"air_jumps": 1}))), 2.2);
    trace(&walk_with(&["tunables"], json!({"air_jumps": 1}))).assert_refused(1, "no setting `air_jumps`");
}

#[test]
fn a_kinematic_velocity_holds_until_the_next_and_a_jump_is_a_speed() {
    let script = json!([{"ticks": 30, "velocity": [3, 9, 0]}, {"ticks": 1, "jump": 6}, {"ticks": 59}, {"ticks": 30, "velocity": [0, 0, 2]}]);
    let scenario = scenario("kinematic_3d", &[], script);
    let end = end(&scenario);
    assert_near(&end["position"][0], 4.5);
    assert_near(&end["position"][2], 1.0);
    assert_near(&peak(&scenario), 1.02);
}

#[test]
fn a_kinematic_shape_decides_where_a_wall_stops_it() {
    let wall = json!({"box": {"center": [3.5, 2, 0], "size": [1, 4, 10]}});
    let run = scenario("kinematic_3d", &[wall], json!([{"ticks": 60, "velocity": [5, 0, 0]}]));
    for (tunables, x, height) in [
        (json!({}), 2.63, 1.8),
        (json!({"shape": "sphere", "radius": 0.5}), 2.48, 1.0),
        (json!({"shape": "box", "size": [2, 1.5, 1]}), 1.98, 1.5),
    ] {
        let end = end(&with(run.clone(), "tunables", tunables));
        assert_near(&end["position"][0], x);
        assert_near(&end["height"], height);
    }
}

#[test]
fn another_up_makes_a_wall_the_ground() {
    let wall = json!({"box": {"center": [-3.5, 5, 0], "size": [1, 10, 10]}});
    let fall = |script: Value, start: Value| {
        end(&with(scenario("kinematic_3d", std::slice::from_ref(&wall), script), "start", start))
    };
    let (aloft, east) = ([0, 5, 0], [1, 0, 0]);
    assert_near(&fall(json!([{"ticks": 90}]), json!({"position": aloft}))["position"][0], 0.0);
    for end in [
        fall(json!([{"ticks": 90}]), json!({"position": aloft, "up": east})),
        fall(json!([{"ticks": 90, "up": east}]), json!({"position": aloft})),
    ] {
        assert_near(&end["position"][0], -2.98);
        assert_eq!(end["grounded"], true);
    }
}

#[test]
fn a_solid_with_a_velocity_or_a_spin_carries_every_controller() {
    for controller in CONTROLLERS {
        for (key, value, shift, quarter_turn) in [
            ("surface", json!("steel"), [0.0, 0.0], false),
            ("velocity", json!([1, 0, -2]), [1.0, -2.0], false),
            ("spin", json!(90), [0.0, 0.0], true),
        ] {
            let deck = with(json!({"box": {"center": [0, 0.5, 0], "size": [6, 1, 6]}}), key, value);
            let ride = scenario(controller, &[deck], json!([{"ticks": 90}]));
            let lines = lines(&with(ride, "start", json!({"position": [2, 1.005, 0]})));
            // Put down at rest, it slips before it has the deck's speed. So the ride is the last sixty ticks.
            let (from, end) = (&lines[29], &lines[89]);
            let [x, z] = [0, 2].map(|axis| from["position"][axis].as_f64().unwrap());
            let [x, z] = if quarter_turn { [z, -x] } else { [x + shift[0], z + shift[1]] };
            assert_near(&end["position"][0], x);
            assert_near(&end["position"][2], z);
            let turn = if quarter_turn && controller == "third_person" { 90.0 } else { 0.0 };
            assert_near(&end["facing"], from["facing"].as_f64().unwrap() + turn);
        }
    }
}

#[test]
fn a_trigger_blocks_nothing_and_starts_the_modifier_with_its_tag() {
    for controller in CONTROLLERS {
        let pad = json!({"box": {"size": [2, 1, 2]}, "trigger": "pad"});
        let stand = with(scenario(controller, &[pad], json!([{"ticks": 40}])), "tunables", json!({"gravity": 20}));
        let peak = |name: &str| peak(&with(stand.clone(), "modifiers", json!({name: {"impulse": [0, 10, 0]}})));
        assert_near(&peak("pad"), 2.51);
        assert_near(&peak("other"), 0.01);
    }
}

#[test]
fn a_mode_works_only_if_the_scenario_lists_it() {
    let water = json!({"box": {"center": [0, 5, 0], "size": [9, 10, 9]}, "trigger": "water"});
    let dive =
        with(scenario("first_person", &[water], json!([{"ticks": 120}])), "start", json!({"position": [0, 5, 0]}));
    assert_eq!(end(&dive)["grounded"], true);
    assert_near(&end(&with(dive, "modes", json!({"swim": {"sink_speed": 1}})))["velocity"][1], -1.0);
}

#[test]
fn a_step_or_a_shape_that_the_controller_cannot_take_is_refused() {
    let kinematic = |script| scenario("kinematic_3d", &[], script);
    let mesh = json!({"mesh": {"vertices": [], "triangles": []}, "spin": 10});
    for (scenario, message) in [
        (kinematic(json!([{"ticks": 1, "move": [0, 1]}])), "script[0].move: unknown field"),
        (kinematic(json!([{"ticks": 1, "jump": -1}])), "script[0].jump is -1"),
        (kinematic(json!([{"ticks": 1, "up": [0, 0, 0]}])), "script[0].up must be a direction"),
        (with(kinematic(json!([])), "tunables", json!({"height": 0.5})), "at least as high as it is wide"),
        (with(kinematic(json!([])), "modifiers", json!({"pad": {"impuls": [0, 1, 0]}})), "did you mean `impulse`?"),
        (scenario("third_person", &[], json!([{"ticks": 1, "velocity": [1, 0, 0]}])), "unknown field `velocity`"),
        (scenario("third_person", &[mesh], json!([])), "level.solids[1]: only a box can spin"),
    ] {
        trace(&scenario).assert_refused(1, message);
    }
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
