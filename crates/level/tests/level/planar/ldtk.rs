use serde_json::{Value, json};
use surefoot_level::LoadErrorKind::{BadOption, Empty, Malformed, TooLarge, Unreadable};
use surefoot_level::Spawn2d;

use super::*;

/// A level of one row of cells, each 8 pixels wide.
fn level(name: &str, [x, y]: [i32; 2], cells: &[u32]) -> Value {
    let layer = json!({
        "__identifier": "Collisions", "__cWid": cells.len(), "__cHei": 1, "__gridSize": 8, "layerDefUid": 1,
        "intGridCsv": cells,
    });
    json!({"identifier": name, "worldX": x, "worldY": y, "pxWid": 8 * cells.len(), "pxHei": 8, "layerInstances": [layer]})
}

fn project(value_names: &[&str], levels: &[Value]) -> Value {
    let values: Vec<_> =
        (1..).zip(value_names).map(|(value, name)| json!({"value": value, "identifier": name})).collect();
    json!({"defs": {"layers": [{"uid": 1, "intGridValues": values}]}, "worldLayout": "Free", "levels": levels})
}

fn open(project: &Value, options: LoadOptions2d) -> Outcome {
    Level2d::from_bytes("game.ldtk", project.to_string().as_bytes(), &options)
}

fn usual(project: &Value) -> Outcome {
    open(project, LoadOptions2d::default())
}

fn solid_cells(level: &Level2d) -> [bool; 3] {
    [4.0, 12.0, 20.0].map(|x| blocks(level, [x, 4.0]))
}

#[test]
fn a_value_is_judged_by_its_name_and_not_its_number() {
    let with_names = |names| usual(&project(names, &[level("A", [0, 0], &[1, 2, 3])])).unwrap();
    assert_eq!(solid_cells(&with_names(&["dirt", "ladder", "stone"])), [true, false, true]);
    assert_eq!(solid_cells(&with_names(&["water", "ice", "lava"])), [false, true, false]);
    assert_eq!(count(&with_names(&["dirt", "oneWayPlatform", "dirt"]), ItemRole::OneWay), 1);
}

#[test]
fn in_any_other_layer_a_value_needs_a_name_a_group_or_an_option() {
    let mut game = project(&["wall", "moss", "fog"], &[level("A", [0, 0], &[1, 2, 3])]);
    game["levels"][0]["layerInstances"][0]["__identifier"] = json!("Stuff");
    assert_eq!(solid_cells(&usual(&game).unwrap()), [true, false, false]);
    game["defs"]["layers"][0]["intGridValuesGroups"] = json!([{"uid": 4, "identifier": "walls"}]);
    game["defs"]["layers"][0]["intGridValues"][1]["groupUid"] = json!(4);
    assert_eq!(solid_cells(&usual(&game).unwrap()), [true, true, false]);
    for name in ["Fog", "3"] {
        assert_eq!(solid_cells(&open(&game, LoadOptions2d::default().with_solid(name)).unwrap()), [false, false, true]);
    }
}

#[test]
fn levels_lie_at_their_offsets_and_join_without_a_seam() {
    let levels = [level("A", [-13, 5], &[1, 1]), level("B", [3, 5], &[1])];
    let both = usual(&project(&["dirt"], &levels)).unwrap();
    let one = usual(&project(&["dirt"], &[level("A", [-13, 5], &[1; 3])])).unwrap();
    assert_eq!((extent(&both), both.world().fingerprint()), ([-13.0, 5.0, 11.0, 13.0], one.world().fingerprint()));
    assert_eq!(both.contents().levels, ["A", "B"]);

    let only = open(&project(&["dirt"], &levels), LoadOptions2d::default().with_level("b")).unwrap();
    assert_eq!(extent(&only), [3.0, 5.0, 11.0, 13.0]);
    assert_eq!(only.contents().levels_left_out, ["A"]);
}

#[test]
fn a_linear_layout_puts_its_levels_end_to_end() {
    let mut game = project(&["dirt"], &[level("A", [-1, -1], &[1, 1]), level("B", [-1, -1], &[1])]);
    for (layout, expected) in [("LinearHorizontal", [0.0, 0.0, 24.0, 8.0]), ("LinearVertical", [0.0, 0.0, 16.0, 16.0])]
    {
        game["worldLayout"] = json!(layout);
        assert_eq!(extent(&usual(&game).unwrap()), expected);
    }
}

#[test]
fn one_world_and_one_depth_are_taken_at_a_time() {
    let mut cellar = level("Cellar", [0, 0], &[1, 1]);
    cellar["worldDepth"] = json!(-1);
    let mut game = project(&["dirt"], &[]);
    game["worldLayout"] = Value::Null;
    game["worlds"] = json!([
        {"identifier": "Earth", "worldLayout": "Free", "levels": [cellar, level("A", [0, 0], &[1])]},
        {"identifier": "Moon", "worldLayout": "Free", "levels": [level("A", [80, 0], &[1])]},
    ]);
    assert_eq!(usual(&game).unwrap().contents().levels_left_out, ["Cellar", "A"]);
    let named = |name| open(&game, LoadOptions2d::default().with_level(name));
    assert_eq!(["A", "Cellar", "Moon", "Moon/A"].map(|name| extent(&named(name).unwrap())[2]), [8.0, 16.0, 88.0, 88.0]);
    assert_refused(named("Mars"), BadOption, &["\"Mars\"", "\"Moon\"", "\"Cellar\""]);
}

#[test]
fn a_player_entity_is_a_spawn_at_its_feet_whatever_its_pivot() {
    let mut game = project(&["dirt"], &[level("A", [100, 200], &[1])]);
    let entity = |name, pivot| json!({"__identifier": name, "__pivot": pivot, "px": [8, 0], "width": 10, "height": 20});
    let layer = &mut game["levels"][0]["layerInstances"][0];
    layer["__identifier"] = json!("Walls");
    layer["__pxTotalOffsetX"] = json!(1);
    layer["entityInstances"] = json!([entity("Player", [0.5, 1.0]), entity("PlayerStart", [0.0, 0.0])]);
    assert_eq!(usual(&game).unwrap().spawns(), [Spawn2d::new([109.0, 200.0]), Spawn2d::new([114.0, 220.0])]);
}

#[test]
fn found_spawns_are_inside_levels_and_not_on_their_roofs() {
    let mut room = level("Room", [0, 0], &[0, 0, 0, 0, 1]);
    room["pxHei"] = json!(40);
    room["layerInstances"][0]["__cWid"] = json!(1);
    room["layerInstances"][0]["__cHei"] = json!(5);
    let game = project(&["dirt"], &[level("Sky", [200, -80], &[1; 4]), level("Rock", [100, 0], &[1; 4]), room]);
    assert_eq!(usual(&game).unwrap().spawns(), [Spawn2d::new([4.0, 32.0])]);
}

#[test]
fn a_level_may_have_a_file_of_its_own() {
    let whole = level("A", [16, 0], &[1]);
    let mut stub = whole.clone();
    stub["layerInstances"] = Value::Null;
    stub["externalRelPath"] = json!("game/A.ldtkl");
    let game = project(&["dirt"], &[stub]).to_string();
    let loaded = load_files(&[("game.ldtk", &game), ("game/A.ldtkl", &whole.to_string())]);
    assert_eq!(extent(&loaded.unwrap()), [16.0, 0.0, 24.0, 8.0]);
    assert_refused(load_files(&[("game.ldtk", &game)]), Unreadable, &["level \"A\"", "A.ldtkl"]);
}

#[test]
fn a_broken_project_is_refused_with_the_place_and_the_cause() {
    let game = project(&["dirt", "water"], &[level("A", [0, 0], &[1, 1])]);
    let with = |key: &str, value: Value| {
        let mut game = game.clone();
        game["levels"][0]["layerInstances"][0][key] = value;
        usual(&game)
    };
    assert_refused(
        with("__cHei", json!(4_000_000_000_u32)),
        Malformed,
        &["level \"A\": layer \"Collisions\"", "2 cells"],
    );
    assert_refused(with("__gridSize", json!(0)), Malformed, &["nonzero", "line 1"]);
    assert_refused(with("__gridSize", json!(1_000_000)), TooLarge, &["from the origin"]);
    assert_refused(with("intGridCsv", json!([2, 2])), Empty, &["\"Collisions\"", "\"water\""]);
    assert_refused(load("game.ldtk", &game.to_string()[..50]), Malformed, &["cut short"]);
}
