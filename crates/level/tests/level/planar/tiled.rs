use std::io::Write;
use surefoot_level::Spawn2d;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use surefoot_level::LoadErrorKind::{Malformed, TooLarge, Unreadable, Unsupported};

use super::*;

const FLIP_H: u32 = 1 << 31;
const FLIP_V: u32 = 1 << 30;
const FLIP_D: u32 = 1 << 29;

fn collision(objects: &str) -> Level2d {
    tmx(&object_layer("Collision", objects)).unwrap()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, BASE64_STANDARD.encode(bytes))
}

fn two_by_two(data: &str) -> Outcome {
    tmx(&format!(r#"<layer name="solid" width="2" height="2">{data}</layer>"#))
}

fn infinite(chunks: &str) -> Outcome {
    let layer = format!(r#"<layer name="solid" width="4" height="4"><data encoding="csv">{chunks}</data></layer>"#);
    load("map.tmx", &map(&layer).replace("<map ", r#"<map infinite="1" "#))
}

#[test]
fn objects_of_each_shape_block_where_they_are_drawn() {
    let level = collision(
        r#"<object x="0" y="0" width="20" height="10"/>
        <object x="100" y="0" width="20" height="20"><ellipse/></object>
        <object x="200" y="0" width="60" height="20"><ellipse/></object>
        <object x="300" y="0" width="60" height="20"><capsule/></object>
        <object x="400" y="0"><polyline points="0,0 20,0 20,20"/></object>
        <object x="500" y="0" width="20" height="0"/>
        <object x="600" y="0"><point/></object>
        <object x="700" y="0" width="20" height="20"><text>note</text></object>"#,
    );
    for inside in [[19.0, 9.0], [110.0, 1.0], [258.0, 10.0], [310.0, 1.0], [359.0, 10.0], [420.0, 10.0], [510.0, 0.0]] {
        assert!(blocks(&level, inside), "{inside:?}");
    }
    for outside in [[21.0, 9.0], [101.0, 1.0], [210.0, 1.0], [301.0, 1.0], [415.0, 5.0], [600.0, 0.0], [710.0, 9.0]] {
        assert!(!blocks(&level, outside), "{outside:?}");
    }
    assert_eq!((level.world().solids().len(), level.contents().blocking(ItemKind::Object)), (6, 6));
}

#[test]
fn a_concave_polygon_keeps_its_notch_in_either_winding() {
    let mut points = ["0,0", "10,0", "10,20", "20,20", "20,0", "30,0", "30,30", "0,30"];
    for _ in 0..2 {
        let level = collision(&format!(r#"<object><polygon points="{}"/></object>"#, points.join(" ")));
        assert!(!blocks(&level, [15.0, 10.0]));
        assert!([[5.0, 5.0], [25.0, 5.0], [15.0, 25.0]].into_iter().all(|point| blocks(&level, point)));
        points.reverse();
    }
}

#[test]
fn an_object_turns_clockwise_about_its_position_after_the_offsets_of_its_groups() {
    let level = tmx(r#"<group name="Collision" offsetx="1000"><group offsety="500"><objectgroup offsetx="1">
        <object x="100" y="50" width="40" height="10" rotation="90"/></objectgroup></group></group>"#);
    assert_eq!(extent(&level.unwrap()), [1091.0, 550.0, 1101.0, 590.0]);
}

#[test]
fn a_tile_object_hangs_from_its_bottom_left_unless_its_tileset_says_otherwise() {
    let object = r#"<object gid="1" x="100" y="50" width="32" height="8"/>"#;
    assert_eq!(extent(&collision(object)), [100.0, 42.0, 132.0, 50.0]);
    assert_eq!(extent(&collision(r#"<object gid="1" rotation="90"/>"#)), [0.0, 0.0, 16.0, 16.0]);
    let centred = map(&object_layer("Collision", object)).replace("<tileset ", r#"<tileset objectalignment="center" "#);
    assert_eq!(extent(&load("map.tmx", &centred).unwrap()), [84.0, 46.0, 116.0, 54.0]);
}

#[test]
fn a_tile_objects_shapes_are_stretched_and_flipped_with_it() {
    let object = format!(r#"<object gid="{}" y="32" width="32" height="32"/>"#, SHAPED | FLIP_H);
    assert_eq!(extent(&tmx(&object_layer("things", &object)).unwrap()), [16.0, 0.0, 32.0, 8.0]);
}

#[test]
fn a_tiles_shapes_follow_all_eight_flips() {
    for (flips, expected) in [
        (0, [0, 0, 8, 4]),
        (FLIP_H, [8, 0, 16, 4]),
        (FLIP_V, [0, 12, 8, 16]),
        (FLIP_H | FLIP_V, [8, 12, 16, 16]),
        (FLIP_D, [0, 0, 4, 8]),
        (FLIP_D | FLIP_H, [12, 0, 16, 8]),
        (FLIP_D | FLIP_V, [0, 8, 4, 16]),
        (FLIP_D | FLIP_H | FLIP_V, [12, 8, 16, 16]),
        (1 << 28, [0, 0, 8, 4]),
    ] {
        let level = tmx(&row("art", &[SHAPED | flips])).unwrap();
        assert_eq!(extent(&level), expected.map(|side| side as f32), "{flips:x}");
    }
}

#[test]
fn a_large_tile_stands_on_the_bottom_left_of_its_cell() {
    let large = r#"<tileset firstgid="50" tilewidth="32" tileheight="48"><tileoffset x="2" y="1"/></tileset>"#;
    assert_eq!(extent(&tmx(&(large.to_owned() + &row("solid", &[50]))).unwrap()), [2.0, -31.0, 34.0, 17.0]);
}

#[test]
fn whole_cells_of_all_layers_become_one_solid() {
    let level = tmx(&(row("solid", &[PLAIN, 0, PLAIN]) + &row("art", &[0, COLLIDES, 0]))).unwrap();
    let at_once = tmx(&row("solid", &[PLAIN; 3])).unwrap();
    assert_eq!((level.world().solids().len(), level.world().fingerprint()), (1, at_once.world().fingerprint()));
}

#[test]
fn every_encoding_gives_the_same_world() {
    let bytes = [1_u32, 0, 1, 1].map(u32::to_le_bytes).concat();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&bytes).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let expected = two_by_two("<data encoding=\"csv\">\r\n1,0,\r\n1,1\r\n</data>").unwrap();
    assert!(blocks(&expected, [24.0, 24.0]) && !blocks(&expected, [24.0, 8.0]));
    for data in [
        r#"<data><tile gid="1"/><tile/><tile gid="1"/><tile gid="1"/></data>"#.to_owned(),
        packed("", &bytes),
        packed("zlib", &zlib(&bytes)),
        packed("gzip", &gzip.finish().unwrap()),
        packed("zstd", &zstd),
    ] {
        assert_eq!(two_by_two(&data).unwrap().world().fingerprint(), expected.world().fingerprint(), "{data}");
    }
}

#[test]
fn an_infinite_map_has_chunks_on_both_sides_of_the_origin_and_loads_the_same_each_time() {
    let chunk = |x| format!(r#"<chunk x="{x}" y="-17" width="2" height="1">1,{SHAPED}</chunk>"#);
    let chunks: String = [-33, 0, 16, 32, 64].map(chunk).concat();
    let level = infinite(&chunks).unwrap();
    assert_eq!(extent(&level), [-528.0, -272.0, 1048.0, -256.0]);
    assert!((0..8).all(|_| infinite(&chunks).unwrap().world().fingerprint() == level.world().fingerprint()));
}

#[test]
fn templates_and_tilesets_are_found_beside_and_above_the_map() {
    let template = r#"<template><tileset firstgid="1" source="../art.tsx"/><object gid="1" width="32" height="16">
        <properties><property name="bodyType" value="static"/></properties></object></template>"#;
    let objects = r#"<object template="..\parts\slab.tx" y="16"/><object template="../parts/slab.tx" x="90" width="10"/>
        <object template="../parts/slab.tx" x="500"><properties><property name="bodyType" value="dynamic"/></properties></object>"#;
    let level = load_files(&[
        ("maps/map.tmx", &map(&object_layer("things", objects))),
        ("parts/slab.tx", template),
        ("art.tsx", r#"<tileset tilewidth="16" tileheight="16"><image source="absent.png"/></tileset>"#),
    ]);
    assert_eq!(extent(&level.unwrap()), [0.0, -16.0, 100.0, 16.0]);
}

#[test]
fn spawns_are_at_the_feet_of_their_objects() {
    let objects = r#"<object name="Player 1" x="10" y="20" width="12" height="24"/><object name="spawn_room" x="9"/>
        <object class="PlayerStart" x="50" y="60"><point/></object><object name="hero" gid="1" x="100" y="70"/>"#;
    let level = tmx(&(row("solid", &[PLAIN]) + &object_layer("things", objects))).unwrap();
    assert_eq!(level.spawns(), [Spawn2d::new([16.0, 44.0]), Spawn2d::new([50.0, 60.0]), Spawn2d::new([108.0, 70.0])]);
}

#[test]
fn faults_in_the_art_do_not_matter() {
    let art = r#"<imagelayer><image/></imagelayer><tileset firstgid="9" tilewidth="1" tileheight="1" tilecount="4000000000"
        margin="99"><image width="1"/></tileset><properties><property name="tint" type="color" value=""/></properties>"#;
    assert!(tmx(&(art.to_owned() + &row("solid", &[PLAIN]))).is_ok());
}

#[test]
fn a_broken_map_is_refused_with_the_place_and_the_cause() {
    let object = |object| tmx(&object_layer("Collision", object));
    let whole = map(&row("solid", &[PLAIN]));
    assert_refused(load("map.tmx", &whole.replace("orthogonal", "isometric")), Unsupported, &["isometric"]);
    assert_refused(load("map.tmx", &whole.replace("</map>", "")), Malformed, &["map.tmx: line", "cut short"]);
    assert_refused(load("map.tmx", &whole.replace(r#"tilewidth="16""#, r#"tilewidth="0""#)), Malformed, &["tilewidth"]);
    assert_refused(load("map.tmx", "{}"), Malformed, &["not the XML"]);
    assert_refused(object(r#"<object x="NaN"/>"#), Malformed, &["x: \"NaN\""]);
    assert_refused(object(r#"<object><polygon points="0,0 1e99,0 1,1"/></object>"#), Malformed, &["1e99"]);
    assert_refused(object(r#"<object id="7" width="1e30" height="1"/>"#), TooLarge, &["\"Collision\": object 7"]);
    assert_refused(two_by_two(r#"<data encoding="csv">1,1,1</data>"#), Malformed, &["\"solid\"", "3 of the 4"]);
    assert_refused(two_by_two(&packed("zlib", b"nonsense")), Malformed, &["zlib is damaged"]);
    assert_refused(tmx(r#"<tileset firstgid="9" source="a.tsx"/>"#), Unreadable, &["a.tsx", "as bytes"]);
}

#[test]
fn a_small_map_cannot_ask_for_unbounded_work() {
    assert_refused(two_by_two(&packed("zlib", &zlib(&vec![0; 1 << 24]))), Malformed, &["more than the 4 cells"]);
    assert_refused(tmx(r#"<layer width="2000000000" height="2000000000"><data/></layer>"#), TooLarge, &["cells"]);
    assert_refused(infinite(r#"<chunk x="2147483647" y="0" width="2" height="1">1,1</chunk>"#), TooLarge, &["chunk"]);
    assert_refused(tmx(&"<group>".repeat(100_000)), TooLarge, &["inside each other"]);
    let vast = r#"<tileset firstgid="9" tilewidth="64000" tileheight="64000"/>"#;
    assert_refused(tmx(&(vast.to_owned() + &row("solid", &[9]))), TooLarge, &["solid cells"]);

    let with_template = |instances: usize, path: &str, template: &str| {
        let objects = format!(r#"<object template="{path}"/>"#).repeat(instances);
        load_files(&[("map.tmx", &map(&object_layer("Collision", &objects))), ("a.tx", template)])
    };
    assert_refused(
        with_template(1, "a.tx", r#"<template><object template="a.tx"/></template>"#),
        TooLarge,
        &["itself"],
    );
    let long = format!(r#"<template><object><polyline points="{}"/></object></template>"#, "1,1 ".repeat(4096));
    assert_refused(with_template(20_000, "a.tx", &long), TooLarge, &["instances of templates"]);
    assert_refused(with_template(65, "a.tx", &long.replace("polyline", "polygon")), TooLarge, &["corner counts"]);
    assert_refused(with_template(1, "/a.tx", ""), Unsupported, &["relative"]);
    assert_refused(with_template(1, "notes.txt", ""), Unsupported, &["notes.txt", "extension"]);
    assert_refused(with_template(1, "absent.tx", ""), Unreadable, &["absent.tx"]);
}
