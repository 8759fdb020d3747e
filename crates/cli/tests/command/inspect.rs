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

/// A slab of 10 by 10 m.
const BRUSH: &str = "{
( -200 0 0 ) ( -200 1 0 ) ( -200 0 1 ) stone 0 0 0 1 1
( 0 -200 0 ) ( 0 -200 1 ) ( 1 -200 0 ) stone 0 0 0 1 1
( 0 0 -40 ) ( 1 0 -40 ) ( 0 1 -40 ) stone 0 0 0 1 1
( 200 200 0 ) ( 200 201 0 ) ( 201 200 0 ) stone 0 0 0 1 1
( 200 200 0 ) ( 201 200 0 ) ( 200 200 1 ) stone 0 0 0 1 1
( 200 200 0 ) ( 200 200 1 ) ( 200 201 0 ) stone 0 0 0 1 1
}";

#[test]
fn a_trenchbroom_map_is_in_metres_with_no_scale_given_and_its_volumes_are_counted() {
    let map = format!("{{ {BRUSH} {} }}", BRUSH.replace("stone", "*water"));
    let report = surefoot(&[("a.map", map.as_bytes())], &["inspect", "a.map", "--json"]).json();
    assert_eq!([&report["triangles"], &report["solids"], &report["triggers"]], [24, 2, 1]);
    assert_eq!(report["bounds"], json!([[-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]]));
}

#[test]
#[cfg(target_os = "linux")]
fn under_a_memory_cap_a_small_level_loads_and_a_large_one_of_each_format_is_refused_without_a_crash() {
    type Writer = fn(usize) -> String;
    let levels: [(&str, usize, Writer); 5] = [
        ("a.obj", 1_000_000, |count| FLOOR.to_owned() + &"f 1 2 3\n".repeat(count)),
        ("a.map", 60_000, |count| format!("{{ {} }}", BRUSH.repeat(count))),
        ("a.gltf", 900_000, |count| {
            let vertices = json!({"bufferView": 0, "componentType": 5120, "count": 3, "type": "VEC3"});
            let document = json!({
                "asset": {"version": "2.0"},
                "buffers": [{"byteLength": 9, "uri": "data:;base64,AAAAAAAJCQAA"}],
                "bufferViews": [{"buffer": 0, "byteLength": 9}],
                "accessors": [vertices],
                "meshes": [{"primitives": vec![json!({"attributes": {"POSITION": 0}}); count.isqrt()]}],
                "nodes": vec![json!({"mesh": 0}); count.isqrt()],
            });
            document.to_string()
        }),
        ("a.tmx", 400_000, |count| MAP.replace("<object type", &("<object/>".repeat(count) + "<object type"))),
        ("a.ldtk", 1500, |side| {
            let cells: Vec<_> = (0..side * side).map(|cell| (1 + cell % side + cell / side) % 2).collect();
            let layer = json!({
                "__identifier": "Collision", "__cWid": side, "__cHei": side, "__gridSize": 16,
                "layerDefUid": 1, "intGridCsv": cells,
            });
            let level = json!({"identifier": "a", "pxWid": 16, "pxHei": 16, "layerInstances": [layer]});
            json!({"defs": {"layers": []}, "levels": [level]}).to_string()
        }),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, large, write) in levels {
        for (count, status) in [(2, 0), (large, 1)] {
            std::fs::write(folder.path().join(name), write(count)).unwrap();
            let capped = ["-c", r#"ulimit -v 200000 && exec "$0" inspect "$1""#, env!("CARGO_BIN_EXE_surefoot"), name];
            let output = std::process::Command::new("sh").args(capped).current_dir(&folder).output().unwrap();
            let stderr = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(status), "{name}: {stderr}");
            assert_eq!(stderr.contains("too large for the memory"), status == 1, "{name}: {stderr}");
        }
    }
}

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" tilewidth="16" tileheight="16"/>
 <layer name="Collision" width="3" height="1"><data encoding="csv">1,1,1</data></layer>
 <objectgroup name="Things"><object type="crate" y="-8" width="8" height="8"/><object name="door" x="30"/></objectgroup>
</map>"#;

fn inspect_map(map: &str, args: &[&str]) -> Outcome {
    surefoot(&[("map.tmx", map.as_bytes())], &[&["inspect"], args].concat())
}

#[test]
fn a_2d_map_is_described_with_what_was_taken_and_what_was_not() {
    let report = inspect_map(MAP, &["map.tmx", "--json"]).json();
    assert_eq!([&report["solids"], &report["solid_cells"], &report["solid_objects"], &report["spawns"]], [1, 3, 0, 3]);
    assert_eq!(report["bounds"], json!([[0.0, 0.0], [48.0, 16.0]]));
    assert_eq!(
        report["taken"],
        json!([{"layer": "Collision", "name": "", "kind": "cell", "role": "solid", "count": 3}])
    );
    let text = inspect_map(MAP, &["map.tmx"]).stdout;
    assert!(text.contains("not taken    1 object \"crate\" in \"Things\""), "{text}");
}

#[test]
fn flags_name_what_to_take_from_a_2d_map() {
    let flags = ["map.tmx", "--json", "--solid", "crate", "--one-way", "collision", "--spawn", "door"];
    let report = inspect_map(MAP, &flags).json();
    assert_eq!([0, 1, 2].map(|row| &report["taken"][row]["role"]), ["one_way", "solid", "spawn"]);
    assert_eq!(report["spawn_points"], json!([{"position": [30.0, 0.0]}]));
}

#[test]
fn a_2d_map_without_collision_exits_with_1_and_a_flag_that_does_not_fit_with_2() {
    inspect_map(&MAP.replace("Collision", "Art"), &["map.tmx"]).assert_refused(1, "\"Art\", \"Things\"");
    for (args, message) in [
        (["map.tmx", "--solid", "rock"], "\"rock\" matches nothing"),
        (["map.tmx", "--scale", "2"], "--scale is for 3D"),
        (["course", "--solid", "rock"], "are for .tmx and .ldtk"),
        (["course2d", "--spawn", "door"], "are for .tmx and .ldtk"),
    ] {
        inspect_map(MAP, &args).assert_refused(2, message);
    }
}

#[test]
fn the_word_course2d_names_the_platformer_course_which_can_be_drawn() {
    let outcome = surefoot(&[], &["inspect", "course2d", "--json", "--picture", "map.png"]);
    assert_eq!(outcome.json()["bounds"], json!([[0.0, 0.0], [1600.0, 384.0]]));
    assert!(tiny_skia::Pixmap::load_png(outcome.folder.path().join("map.png")).is_ok());
}
