//! Files that are cut short or nested too deeply, or that are small and would take long.

use std::fs::{self, File};

use surefoot_level::LoadErrorKind::{Empty, Malformed, TooLarge};
use surefoot_level::{Level, Level2d, LoadError, LoadOptions, LoadOptions2d};

use crate::{assert_refused, load};

const FLOOR: &str = "v -40 0 -40\nv -40 0 40\nv 40 0 40\nv 40 0 -40\nf 1 2 3 4\n";
const TMX: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">"#;

fn load_2d(name: &str, text: String) -> Result<Level2d, LoadError> {
    Level2d::from_bytes(name, text.as_bytes(), &LoadOptions2d::default())
}

#[test]
fn nesting_is_limited_even_where_nothing_is_read() {
    let json = |depth: usize| {
        let (nest, brackets) = ("[".repeat(depth) + &"]".repeat(depth), "[".repeat(200));
        format!(r#"{{"asset": {{"version": "2.0"}}, "defs": {{"layers": []}}, "a": "\"{brackets}", "extras": {nest}}}"#)
    };
    assert_refused(load("a.gltf", json(127)), Empty, &[]);
    assert_refused(load("a.gltf", json(128)), TooLarge, &["line 1", "128 lists and objects nested"]);
    assert_refused(load_2d("a.ldtk", json(127)), Empty, &[]);
    assert_refused(load_2d("a.ldtk", json(128)), TooLarge, &["128 lists and objects nested"]);

    let xml = |depth: usize| format!("{TMX}{}{}</map>", "<art>".repeat(depth), "</art>".repeat(depth));
    assert_refused(load_2d("a.tmx", xml(32)), Empty, &[]);
    assert_refused(load_2d("a.tmx", xml(33)), TooLarge, &["32 elements inside each other"]);
}

#[test]
fn a_file_past_the_limit_is_refused_unread_whether_it_is_the_level_or_is_named_by_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["a.obj", "a.gltf", "a.map", "a.tmx", "a.ldtk", "a.tsx", "a.tx"] {
        File::create(path(name)).unwrap().set_len((1 << 30) + 1).unwrap();
    }
    fs::write(path("tsx.tmx"), format!(r#"{TMX}<tileset firstgid="1" source="a.tsx"/></map>"#)).unwrap();
    fs::write(path("tx.tmx"), format!(r#"{TMX}<objectgroup><object template="a.tx"/></objectgroup></map>"#)).unwrap();
    for name in ["a.obj", "a.gltf", "a.map"] {
        assert_refused(Level::load(path(name), &LoadOptions::default()), TooLarge, &[name, "1073741824 bytes"]);
    }
    for (name, culprit) in [("a.tmx", "a.tmx"), ("a.ldtk", "a.ldtk"), ("tsx.tmx", "a.tsx"), ("tx.tmx", "a.tx")] {
        assert_refused(Level2d::load(path(name), &LoadOptions2d::default()), TooLarge, &[culprit, "268435456 bytes"]);
    }
}

#[test]
fn a_tiled_map_cut_inside_any_tag_is_refused_as_cut_short() {
    let map = format!(r#"{TMX}<art><b c="d"/></art><objectgroup name="a"><object x="1"/></objectgroup></map>"#);
    // With only its last bracket gone, nothing is lost.
    for length in 2..map.len() - 1 {
        assert_refused(load_2d("a.tmx", map[..length].to_owned()), Malformed, &["line 1", "cut short"]);
    }
}

#[test]
fn json_that_would_swell_to_gigabytes_is_refused_unparsed() {
    let swollen = format!(r#"{{"accessors": [{{"min": [{}"#, "{},".repeat(6_000_000));
    assert_refused(load("a.gltf", swollen), TooLarge, &["bytes of memory"]);
}

#[test]
fn a_large_file_of_noise_is_refused_as_not_text() {
    let with_noise = |length| load("a.obj", [FLOOR.as_bytes(), b"o spawn\np 1\n#", &vec![0xe9; length]].concat());
    assert!(with_noise(1000).is_ok());
    assert_refused(with_noise(1_000_001), TooLarge, &["not UTF-8"]);
}

#[test]
fn an_error_never_quotes_a_whole_file() {
    let outcome = load("a.gltf", format!(r#"{{"asset": "{}"}}"#, "é".repeat(100_000)));
    assert!(outcome.as_ref().is_err_and(|error| error.to_string().len() < 10_000));
    assert_refused(outcome, Malformed, &["not valid glTF", "é..."]);
}

#[test]
fn large_triggers_are_limited_together() {
    let vertices: String = (0..3072).map(|n| format!("v {} {} {}\n", n % 16, n / 16 % 16, n / 256)).collect();
    let faces: String = (0..1024).map(|n| format!("f {} {} {}\n", n + 1, n + 1025, n + 2049)).collect();
    let triggers =
        |count| load("a.obj", (0..count).fold(vertices.clone(), |all, n| format!("{all}o trigger{n}\n{faces}")));
    assert!(triggers(3).is_ok());
    assert_refused(triggers(4), TooLarge, &["trigger3", "wrap all triggers"]);
}

#[test]
fn large_concave_faces_are_limited_together() {
    let rim = (0..4096).map(|n| libm::sincos(f64::from(n) * std::f64::consts::TAU / 4096.0));
    let radii = [9.0, 8.0].into_iter().cycle();
    let vertices: String =
        rim.zip(radii).map(|((x, z), radius)| format!("v {} 0 {}\n", x * radius, z * radius)).collect();
    let face = format!("f{}\n", (1..=4096).map(|n| format!(" {n}")).collect::<String>());
    let stars = |count| load("a.obj", format!("{vertices}{}o spawn\np 1\n", face.repeat(count)));
    assert!(stars(1).is_ok());
    assert_refused(stars(17), TooLarge, &["corner counts"]);
}

#[test]
fn the_search_for_spawns_gives_up_on_triangles_that_lie_over_the_whole_floor() {
    let wires = format!("{FLOOR}v -40 1 -40\nv 40 1 40\nv 40 1.01 40\n{}", "f 5 6 7\n".repeat(10_000));
    assert_refused(load("a.obj", &wires), TooLarge, &["search for spawns"]);
    assert_eq!(load("a.obj", wires + "o spawn\np 1\n").unwrap().spawns().len(), 1);
}

#[test]
fn a_dense_ornament_does_not_stop_the_search_for_spawns() {
    let ornament = format!("{FLOOR}v 0 1 0\nv 0.1 1 0\nv 0 1.1 0\n{}", "f 5 6 7\n".repeat(100_000));
    assert_eq!(load("a.obj", ornament).unwrap().spawns().len(), 32);
}
