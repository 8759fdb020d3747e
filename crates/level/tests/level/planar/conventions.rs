use glam::vec2;
use surefoot_level::ItemRole::{Ignored, OneWay, Solid};
use surefoot_level::LoadErrorKind::{BadOption, Empty};
use surefoot_level::Spawn2d;

use super::*;

const BOX: &str = r#"width="16" height="16">"#;

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// The role of the first thing in a map that has one solid cell besides.
fn first_role(body: &str) -> ItemRole {
    tmx(&(body.to_owned() + &row("other", &[COLLIDES]))).unwrap().contents().items[0].role
}

fn with(options: LoadOptions2d, body: &str) -> Outcome {
    Level2d::from_bytes("map.tmx", map(body).as_bytes(), &options)
}

#[test]
fn a_layers_name_says_what_its_tiles_do() {
    for (role, names) in [
        (Solid, &["Collisions", "SOLID", "collision_layer", "StoneWalls", "Ground 2", "Platforms", "wall left"][..]),
        (OneWay, &["OneWay", "one-way platforms", "JumpThru", "semi_solid"]),
        (Ignored, &["Tile Layer 1", "Background", "Wall_shadows", "wall torches", "WaterCollision", "NoCollision"]),
    ] {
        names.iter().for_each(|name| assert_eq!(first_role(&row(name, &[PLAIN])), role, "{name}"));
    }
}

#[test]
fn an_objects_own_marks_win_over_its_layers() {
    let line = r#"><polyline points="0,0 16,0"/>"#;
    for (layer, object, role) in [
        ("things", BOX.to_owned(), Ignored),
        ("things", format!(r#"type="wall" {BOX}"#), Solid),
        ("things", format!("{BOX}{}", property("collides", "true")), Solid),
        ("things", format!("{BOX}{}", property("collision_group", "1")), Ignored),
        ("things", format!("{BOX}{}", property("oneWay", "true")), OneWay),
        ("Background", format!("{BOX}{}", property("bodyType", "static")), Solid),
        ("Collision", format!("{BOX}{}", property("solid", "false")), Ignored),
        ("Collision", format!("{BOX}{}", property("sensor", "true")), Ignored),
        ("Collision", format!(r#"class="ladder" {BOX}"#), Ignored),
        ("Collision", format!(r#"type="platform" {BOX}"#), Solid),
        ("Collision", format!(r#"type="platform"{line}"#), OneWay),
        ("Collision", line.to_owned(), Solid),
    ] {
        assert_eq!(first_role(&object_layer(layer, &format!("<object {object}</object>"))), role, "{layer}: {object}");
    }
}

#[test]
fn a_tile_that_blocks_elsewhere_does_not_in_the_background_and_a_ladder_never_does() {
    assert_eq!(first_role(&row("art", &[SHAPED])), Solid);
    assert_eq!(first_role(&row("one_way", &[COLLIDES])), OneWay);
    assert_eq!(first_role(&row("Background", &[SHAPED])), Ignored);
    assert_eq!(first_role(&row("far", &[COLLIDES]).replace("<layer ", r#"<layer parallaxx="0.5" "#)), Ignored);
    assert_eq!(first_role(&row("Collision", &[LADDER])), Ignored);
}

#[test]
fn a_layer_called_ground_is_only_art_where_the_map_says_more() {
    let mixed = tmx(&row("Ground", &[PLAIN, COLLIDES])).unwrap();
    assert!(!blocks(&mixed, [8.0, 8.0]) && blocks(&mixed, [24.0, 8.0]));
    assert_eq!(first_role(&(row("Ground", &[PLAIN]) + &row("Collision", &[PLAIN]))), Ignored);
    assert_eq!(first_role(&(row("Ground", &[PLAIN]) + &row("Collision", &[0]))), Solid);
    assert_eq!(first_role(&(row("Ground", &[PLAIN]) + &row("OneWay", &[PLAIN]))), Solid);
}

#[test]
fn one_way_solids_face_up_and_names_give_surfaces() {
    let level = tmx(&row("OneWay@ice", &[PLAIN])).unwrap();
    let solid = &level.world().solids()[0];
    assert_eq!((solid.one_way_normal(), solid.surface()), (Some(vec2(0.0, -1.0)), surefoot_collide::Tag::new("ice")));
}

#[test]
fn options_take_the_place_of_the_conventions() {
    let door = r#"<object name="door" x="40" y="-5"><point/></object><object name="player" x="9"><point/></object>"#;
    let body = row("Collision", &[COLLIDES])
        + &row("Rocks", &[0, PLAIN, LADDER])
        + &row("Clouds", &[0, 0, 0, PLAIN])
        + &object_layer("things", door);
    let level =
        with(LoadOptions2d::default().with_solid("rocks").with_one_way("Clouds").with_spawn("door"), &body).unwrap();
    assert_eq!([8.0, 24.0, 40.0].map(|x| blocks(&level, [x, 8.0])), [false, true, false]);
    assert_eq!((count(&level, OneWay), level.spawns()), (1, &[Spawn2d::new([40.0, -5.0])][..]));

    for (name, x) in [("ladder", 40.0), ("collides", 8.0)] {
        let level = with(LoadOptions2d::default().with_solid(name), &body).unwrap();
        assert!(blocks(&level, [x, 8.0]) && count(&level, Solid) == 1, "{name}");
    }
}

#[test]
fn a_name_that_matches_nothing_and_a_map_without_collision_list_what_it_holds() {
    let body = row("Rocks", &[PLAIN, LADDER]);
    let options = LoadOptions2d::default;
    assert_refused(tmx(&body), Empty, &["nothing in it collides", "\"Rocks\"", "\"ladder\""]);
    assert_refused(tmx(""), Empty, &["no tiles"]);
    assert_refused(with(options().with_solid("Rock"), &body), BadOption, &["solid name \"Rock\"", "\"Rocks\""]);
    assert_refused(with(options().with_one_way("x"), &body), BadOption, &["one-way name", "\"Rocks\""]);
    assert_refused(with(options().with_spawn("Rocks"), &body), BadOption, &["spawn name", "\"Rocks\""]);
    assert_refused(with(options().with_level("x"), &body), BadOption, &["LDtk"]);
}
