//! Wavefront OBJ.

use std::fmt::Write;

use proptest::prelude::*;
use surefoot_collide::Tag;
use surefoot_level::LoadErrorKind::{Empty, Malformed, TooLarge, Unsupported};
use surefoot_level::Spawn;

use crate::{assert_refused, load, seeded, surface_at, triangles, upward_areas};

const CORNERS: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n";

/// A square metre of floor that starts at `x`.
fn tile(x: i32) -> String {
    format!("v {x} 0 0\nv {x} 0 1\nv {0} 0 1\nv {0} 0 0\nf -4 -3 -2 -1\n", x + 1)
}

#[test]
fn the_ways_that_exporters_spell_one_square_give_the_same_triangles() {
    let plain = format!("{CORNERS}f 1 2 3 4\n");
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings: [Vec<u8>; 14] = [
        plain.replace('\n', "\r").into(),
        format!("# two files, joined\n\u{feff}{plain}").into(),
        format!("{plain}\0").into(),
        format!("\u{feff}{plain}").into(),
        plain.replace('\n', "\r\n").replace(' ', "\t").into(),
        plain.trim_end().into(),
        utf16,
        [b"# caf\xe9 C:\\maps\\\n", plain.as_bytes()].concat(),
        format!("{CORNERS}f 1 2 \\\n 3 4 # the floor\nl 1 3\np 2\n").into(),
        format!("mtllib absent.mtl\nusemtl\nvt 0.5\nvn -1.#IND 0 0\n{CORNERS}s off\nf 1/1/1 2/9/9 3//1 4/1\n").into(),
        format!("{}f 1 2 3 4\n", CORNERS.replace('\n', " 1 0.5 0 1\n")).into(),
        tile(0).into(),
        plain.replace(' ', "\u{a0}").into(),
        format!("f 1 2 3 4\n{CORNERS}").into(),
    ];
    let expected = triangles(&load("a.obj", plain).unwrap());
    assert_eq!(expected.len(), 2);
    for (index, spelling) in spellings.iter().enumerate() {
        assert_eq!(triangles(&load("a.obj", spelling).unwrap()), expected, "spelling {index}");
    }
}

#[test]
fn the_notch_of_a_concave_face_stays_open() {
    let corners = "v 4 0 0\nv 0 0 0\nv 0 0 4\nv 1 0 4\nv 1 0 1\nv 4 0 1\n";
    let whole = load("a.obj", format!("{corners}f 1 2 3 4 5 6\n")).unwrap();
    let fan = load("a.obj", format!("{corners}f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6\n")).unwrap();
    assert_eq!(upward_areas(&whole).iter().sum::<f32>(), 7.0);
    assert!(surface_at(&whole, 1.5, 1.5).is_none());
    assert!(surface_at(&fan, 1.5, 1.5).is_some(), "a fan would have covered it");
}

#[test]
fn surfaces_come_from_the_material_then_the_group_then_the_object() {
    let headers = ["o Yard", "o Rink@ice.001", "g Edge@Mud", "usemtl planks@wood", "usemtl plain"];
    let text: String = headers.iter().zip(0..).map(|(header, x)| format!("{header}\n{}", tile(x))).collect();
    let level = load("a.obj", text).unwrap();
    let found = [0.5, 1.5, 2.5, 3.5, 4.5].map(|x| surface_at(&level, x, 0.3).unwrap());
    assert_eq!(found, [Tag::NONE, Tag::new("ice"), Tag::new("mud"), Tag::new("wood"), Tag::new("mud")]);
    assert_eq!(level.solids().next().unwrap().0, "Yard");
}

#[test]
fn an_object_named_spawn_is_a_start_and_not_a_solid() {
    let text = format!("o spawn_room\n{}o Spawn.001\n{}g player_start_2\no spawn\nv 7 8 9\np -1\n", tile(0), tile(4));
    let level = load("a.obj", text).unwrap();
    assert_eq!(level.spawns(), [Spawn::new([4.5, 0.0, 0.5], 0.0), Spawn::new([7.0, 8.0, 9.0], 0.0)]);
    assert_eq!(level.solids().map(|(name, _)| name).collect::<Vec<_>>(), ["spawn_room"]);
}

#[test]
fn objects_may_share_vertices_and_an_unused_one_may_be_anywhere() {
    let shared = load("a.obj", format!("{CORNERS}v 1e30 0 0\no a\nf 3 4 1\no b\nf 1 2 3\n")).unwrap();
    assert_eq!(shared.solids().len(), 2);
    assert_eq!(triangles(&shared), triangles(&load("a.obj", format!("{CORNERS}f 3 4 1\nf 1 2 3\n")).unwrap()));
}

#[test]
fn an_object_of_very_many_faces_is_one_whole_solid() {
    let level = load("a.obj", (0..70_000).map(tile).collect::<String>()).unwrap();
    assert_eq!((level.solids().len(), level.triangle_count()), (1, 140_000));
    assert!(surface_at(&level, 69_999.5, 0.3).is_some());
}

#[test]
fn a_bad_statement_is_refused_with_its_line_and_cause() {
    for (rest, cause) in [
        ("f 1 2", "cut short"),
        ("v 1 2\n", "three numbers"),
        ("v 1,5 2 3\n", "no commas"),
        ("f 1 2 x", "vertex numbers"),
        ("f 1/1 2/1 3/1v 0 0 0\n", "vertex numbers"),
        ("f 1 2 4294967297", "vertex 4294967297 does not exist"),
        ("f 1 2 5\nf 1 2 3", "vertex 5 does not exist"),
        ("f 0 1 2", "vertex 0 does not exist"),
        ("f 1 2 -5", "vertex -5 does not exist"),
        ("v 0 NaN 0\nf 1 2 5", "not finite"),
        ("v 0 inf 0\nf 1 2 3", "not finite"),
        ("v 0 inf 0", "not finite"),
        ("v 0 0 -1.#IND00\nf 1 2 5", "not finite"),
        ("v -nan(ind) 0 0\nf 1 2 5", "not finite"),
        ("v 0 1e999 0\nf 1 2 5", "not finite"),
    ] {
        assert_refused(load("a.obj", format!("{CORNERS}{rest}")), Malformed, &["a.obj: line 5,", cause]);
    }
    let endless_face = format!("{CORNERS}f{}", " 1".repeat(5000));
    assert_refused(load("a.obj", endless_face), TooLarge, &["line 5,", "4096 corners"]);
    assert_refused(load("a.obj", format!("{}surf 0 1 0 1 1 2 3 4\n", tile(0))), Unsupported, &["line 6,", "polygons"]);
}

#[test]
fn a_cut_that_leaves_a_trace_is_refused_as_one() {
    for end in ["v 1 2", "v 1 2 3.1", "vn 0", "f 1 2", "f 1/1/1 2/1/1 3", "f 1//1 2//1 3//", "\0\0\0\0"] {
        assert_refused(load("a.obj", format!("{}{end}", tile(0))), Malformed, &["line 6,", "cut short"]);
    }
    assert_refused(load("a.obj", CORNERS), Empty, &["no faces", "cut short"]);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_skyline_polygon_keeps_its_area_and_winding(
        depths in prop::collection::vec(1..9, 2..12),
        first in 0..100_usize,
        faces_down: bool,
    ) {
        let skyline = depths.iter().enumerate().flat_map(|(x, &z)| [(x, z), (x + 1, z)]);
        let mut outline: Vec<_> = [(depths.len(), 0), (0, 0)].into_iter().chain(skyline).collect();
        let first = first % outline.len();
        outline.rotate_left(first);
        if faces_down {
            outline.reverse();
        }
        let mut text: String = outline.iter().map(|(x, z)| format!("v {x} 0 {z}\n")).collect();
        text.push('f');
        (1..=outline.len()).for_each(|corner| write!(text, " {corner}").unwrap());

        let sign = if faces_down { -1.0 } else { 1.0 };
        let areas = upward_areas(&load("a.obj", text).unwrap());
        prop_assert!(areas.iter().all(|area| area * sign >= 0.0));
        prop_assert_eq!(areas.iter().sum::<f32>() * sign, depths.iter().sum::<i32>() as f32);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_jumble_of_statements_loads_or_is_refused_in_one_line(
        jumble in r"((v|f|p|o|g|usemtl|#|\\|\u{a0})( (-?[0-5]|1/2/3|/|nan|1e40|spawn|é@|\\|-9223372036854775808)){0,6}\n){1,8}",
    ) {
        match load("a.obj", format!("{CORNERS}{jumble}")) {
            Ok(level) => prop_assert!(level.triangle_count() > 0),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
