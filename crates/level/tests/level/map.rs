//! TrenchBroom's maps.

use glam::{DVec3, Vec3, dvec3, vec3};
use proptest::prelude::*;
use surefoot_collide::{Body, Layers, Moment, Queries, Scene, Tag};
use surefoot_level::LoadErrorKind::{Empty, Malformed, TooLarge, Unsupported};
use surefoot_level::{Level, LoadError, LoadOptions, Spawn};
use surefoot_motion::{Buttons, Character, Command, Controller, FirstPerson, FirstPersonSettings};

use crate::sights::rulebook;
use crate::{assert_refused, load, seeded, surface_at, triggers_at};

const STANDARD: &str = "0 0 0 1 1";
const EAST: f32 = -90.0;

/// The face through a point, with `look` for all that follows its three points.
fn face(point: DVec3, outward: DVec3, look: &str) -> String {
    let across = outward.cross(DVec3::AXES[outward.abs().min_position()]);
    let points = [point + across, point, point + outward.cross(across)];
    points.map(|DVec3 { x, y, z }| format!("( {x} {y} {z} ) ")).concat() + look + "\n"
}

/// The last is the top.
fn box_faces(min: [i32; 3], max: [i32; 3], look: &str) -> Vec<String> {
    let [min, max] = [min, max].map(|corner| DVec3::from(corner.map(f64::from)));
    DVec3::AXES.into_iter().flat_map(|axis| [face(min, -axis, look), face(max, axis, look)]).collect()
}

fn brush(faces: &[String]) -> String {
    format!("{{\n{}}}\n", faces.concat())
}

fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> String {
    brush(&box_faces(min, max, &format!("{texture} {STANDARD}")))
}

fn entity(class: &str, keys: &[(&str, &str)], brushes: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

/// Eleven lines, with a floor of 20 by 20 m at height 0.
fn floor() -> String {
    entity("worldspawn", &[], &block([-400, -400, -16], [400, 400, 0], "stone"))
}

fn on_floor(entities: &str) -> Result<Level, LoadError> {
    load("a.map", floor() + entities + &entity("spawn", &[], ""))
}

/// The faces of a cube of 2 m on the floor, whose middle is at (1, 1, -1).
fn cube(look: &str) -> Vec<String> {
    box_faces([0; 3], [80; 3], look)
}

fn plain_cube() -> Vec<String> {
    cube("a 0 0 0 1 1")
}

fn with_brush(faces: &[String]) -> Result<Level, LoadError> {
    on_floor(&entity("func_detail", &[], &brush(faces)))
}

fn fingerprint(outcome: Result<Level, LoadError>) -> u64 {
    outcome.unwrap().world().fingerprint()
}

/// What the cube became: its surface if it blocks, and the volumes that it is.
fn fate(level: &Level) -> (Option<Tag>, Vec<Tag>) {
    let is_filled = level.world().overlaps(&Body::sphere(0.1).unwrap(), [1.0, 1.0, -1.0], Layers::ALL);
    (surface_at(level, 1.0, -1.0).filter(|_| is_filled), triggers_at(level, [1.0, 1.0, -1.0]))
}

fn solid(surface: &str) -> (Option<Tag>, Vec<Tag>) {
    (Some(Tag::new(surface)), vec![])
}

fn volumes(tags: &[&str]) -> (Option<Tag>, Vec<Tag>) {
    (None, tags.iter().map(|tag| Tag::new(tag)).collect())
}

/// A default player's state after each tick of holding a command.
fn play(level: &Level, start: Vec3, command: Command, ticks: u64) -> Vec<Character> {
    let scene = Scene::new(level.world().clone(), 60).unwrap();
    let controller = FirstPerson::new(FirstPersonSettings::default(), 60).unwrap().with_rulebook(rulebook());
    let mut player = Character::at(start);
    let step = |tick| {
        controller.step(&mut player, command, &scene.at(Moment(tick)));
        player
    };
    (1..=ticks).map(step).collect()
}

fn run(yaw: f32) -> Command {
    Command::new([0.0, 1.0], yaw, 0.0, Buttons::NONE)
}

#[test]
fn forty_units_are_a_metre_with_z_up_and_scale_multiplies_that() {
    let map = "{\n\"classname\" \"worldspawn\"\n{
        ( 40 0 0 ) ( 40 1 0 ) ( 40 0 1 ) a 0 0 0 1 1
        ( 0 120 0 ) ( 0 120 1 ) ( 1 120 0 ) a 0 0 0 1 1
        ( 0 0 200 ) ( 1 0 200 ) ( 0 1 200 ) a 0 0 0 1 1
        ( 80 160 240 ) ( 80 161 240 ) ( 81 160 240 ) a 0 0 0 1 1
        ( 80 160 240 ) ( 81 160 240 ) ( 80 160 241 ) a 0 0 0 1 1
        ( 80 160 240 ) ( 80 160 241 ) ( 80 161 240 ) a 0 0 0 1 1\n}\n}";
    for scale in [1.0, 1.25] {
        let level = Level::from_bytes("a.MAP", map.as_bytes(), &LoadOptions::default().with_scale(scale)).unwrap();
        let expected = [vec3(1.0, 5.0, -4.0), vec3(2.0, 6.0, -3.0)].map(|corner| corner * scale as f32);
        assert_eq!(([level.bounds().min, level.bounds().max], level.triangle_count()), (expected, 12));
    }
}

#[test]
fn every_dialect_of_a_face_gives_the_same_world() {
    let plain = fingerprint(with_brush(&plain_cube()));
    assert_ne!(plain, fingerprint(on_floor("")));
    for look in [
        "a [ 1 0 0 -16 ] [ 0 -1 6.1e-17 0 ] 90 1 1",
        "a [1 0 0 0] [0 -1 0 0] 0 1 1 0 0 0",
        "e1u1/a 0 0 0 0.5 0.5 134217728 4 0",
        "a 0 0 0 1 1 -1",
        "a 0 0 0 1 1 -2147483647 0 0.5 255 128 0",
        "{fence 0 0 0 1 1 // a comment",
        "\"old (wet) bricks\" 0 0 0 1 1",
        "+0b[1] nan 0 0 inf 1",
    ] {
        assert_eq!(fingerprint(with_brush(&cube(look))), plain, "{look}");
    }
}

#[test]
fn the_way_that_the_text_is_saved_changes_nothing() {
    let keys = [("origin", "8 16 24"), ("message", r#"say \"caf~\" {now} // or never"#), ("wad", r"c:\wads\")];
    let text = format!("// Game: ~\n{}{}", floor().replace("stone", "caf~"), entity("info_player_start", &keys, ""));
    let read = |bytes: Vec<u8>| load("a.map", bytes).map(|level| (level.world().fingerprint(), level.spawns()[0]));
    let plain = read(text.clone().into()).unwrap();
    assert_eq!(plain.1.position, vec3(0.2, 0.0, -0.4));
    for bytes in [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\t").into(),
        text.replace("( ", "(").replace(" )", ")").into(),
        format!("\u{feff}{text}").into(),
        text.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    ] {
        assert_eq!(read(bytes).unwrap(), plain);
    }
}

#[test]
fn a_brushs_class_says_whether_it_blocks() {
    for (class, keys, expected) in [
        ("func_group", &[][..], solid("")),
        ("func_detail_wall", &[], solid("")),
        ("func_train", &[], solid("")),
        ("of_the_games_own", &[("targetname", "deck@Wood")], solid("wood")),
        ("ice", &[], solid("ice")),
        ("func_ladder", &[], solid("ladder")),
        ("trigger_ladder", &[], solid("ladder")),
        ("water", &[], volumes(&["water"])),
        ("FUNC_WATER", &[], volumes(&["water"])),
        ("trigger_teleport", &[], volumes(&["teleport"])),
        ("trigger_multiple", &[("targetname", "line@finish")], volumes(&["finish"])),
        ("func_illusionary", &[], volumes(&[])),
        ("func_detail_illusionary", &[], volumes(&[])),
        ("func_wall", &[("zhlt_noclip", "1")], volumes(&[])),
        ("func_door", &[], volumes(&["door"])),
        ("func_door", &[("targetname", "bridge")], solid("")),
        ("func_door", &[("health", "5")], solid("")),
    ] {
        assert_eq!(fate(&on_floor(&entity(class, keys, &brush(&plain_cube()))).unwrap()), expected, "{class} {keys:?}");
    }
}

#[test]
fn a_brushs_texture_and_flags_say_whether_it_blocks() {
    for (textures, flags, expected) in [
        ("clip common/clip sky4 skip common/caulk hinterland original bladder water_wall", "", solid("")),
        ("hint HINT hintskip common/hint origin tools\\origin trigger e1u1/clip_mon", "", volumes(&[])),
        ("*water1 *teleport !toxic quake/*04mwat1 liquids/pool", "", volumes(&["water"])),
        ("*LAVA1 liquids/lavahell", "", volumes(&["water", "lava"])),
        ("{ladder1 metal/Rusty_Ladder common/ladderclip", "", solid("ladder")),
        ("floors/rink@Ice common/slick", "", solid("ice")),
        ("a", "32 0 0", volumes(&["water"])),
        ("a", "16 0 0", volumes(&["water", "slime"])),
        ("a", "64 0 0", volumes(&[])),
        ("a", "131072 0 0", volumes(&[])),
        ("a", "196608 0 0", solid("")),
        ("a", "1 256 0", volumes(&[])),
        ("a", "536870912 0 0", solid("ladder")),
        ("a", "0 2 0", solid("ice")),
    ] {
        for texture in textures.split(' ') {
            let level = with_brush(&cube(&format!("{texture} {STANDARD} {flags}"))).unwrap();
            assert_eq!(fate(&level), expected, "{texture} {flags}");
        }
    }
}

#[test]
fn hidden_faces_leave_it_to_the_others_and_one_wet_face_makes_no_pool() {
    for (sides, top, expected) in [
        ("skip", "hint", volumes(&[])),
        ("common/nodraw", "*water", volumes(&["water"])),
        ("stone", "*water", solid("")),
        ("a@wood", "b@mud", solid("mud")),
    ] {
        let mut faces = cube(&format!("{sides} {STANDARD}"));
        faces[5] = faces[5].replace(sides, top);
        assert_eq!(fate(&with_brush(&faces).unwrap()), expected, "{sides} {top}");
    }
}

#[test]
fn a_solid_is_named_for_its_entity_and_its_tag() {
    let origin = block([0; 3], [8; 3], "origin");
    let level = on_floor(&entity("water", &[("targetname", "moat")], &(brush(&plain_cube()) + &origin))).unwrap();
    assert_eq!(level.solids().map(|(name, _)| name).collect::<Vec<_>>(), ["worldspawn", "water:moat@water"]);
}

fn spawns(entities: &[String]) -> Vec<Spawn> {
    load("a.map", floor() + &entities.concat()).unwrap().spawns().to_vec()
}

#[test]
fn a_spawn_stands_24_units_under_its_origin_and_faces_its_angle() {
    for (key, value, yaw) in [
        ("light", "300", EAST),
        ("angle", "90", 0.0),
        ("angle", "180", 90.0),
        ("angle", "315", -135.0),
        ("angle", "-2", EAST),
        ("angles", "10 135 0", 45.0),
    ] {
        let start = entity("info_player_start", &[("origin", "40 80 64"), (key, value)], "");
        assert_eq!(spawns(&[start]), [Spawn::new([1.0, 1.0, -2.0], yaw)], "{key} {value}");
    }
    let lost = entity("info_player_start", &[("origin", "1,5 2 3")], "");
    assert_refused(on_floor(&lost), Malformed, &["line 12, \"info_player_start\": origin is \"1,5 2 3\""]);
}

#[test]
fn spawns_for_matches_win_over_starts_and_a_map_with_neither_has_some_found() {
    let count =
        |classes: &[&str]| spawns(&classes.iter().map(|class| entity(class, &[], "")).collect::<Vec<_>>()).len();
    assert_eq!(count(&["info_player_start", "info_player_coop", "spawn_player", "info_player_start2", "light"]), 3);
    assert_eq!(count(&["info_player_start", "info_player_deathmatch", "info_player_deathmatch"]), 2);
    assert_eq!(count(&["light"]), 32);
}

#[test]
fn a_layer_that_is_omitted_from_export_takes_its_groups_and_entities_with_it() {
    let with = |omit| {
        let cube = brush(&plain_cube());
        let group = |id, holder| entity("func_group", &[("_tb_type", "_tb_group"), ("_tb_id", id), holder], &cube);
        let layer = [("_tb_type", "_tb_layer"), ("_tb_id", "1"), ("_tb_layer_omit_from_export", omit)];
        let entities = [
            entity("func_wall", &[("_tb_group", "3")], &cube),
            group("3", ("_tb_group", "2")),
            group("2", ("_tb_layer", "1")),
            group("4", ("_tb_group", "4")),
            entity("func_group", &layer, &cube),
            entity("info_player_start", &[("_tb_layer", "1")], ""),
        ];
        on_floor(&entities.concat()).map(|level| (level.solids().len(), level.spawns().len())).unwrap()
    };
    assert_eq!([with("0"), with("1")], [(6, 2), (2, 1)]);
}

#[test]
fn faces_that_add_nothing_and_brushes_with_no_inside_are_passed_over() {
    let look = "a 0 0 0 1 1";
    for extra in [
        plain_cube().remove(2),
        face(DVec3::splat(500.0), DVec3::ONE, look),
        face(DVec3::splat(80.0), DVec3::ONE, look),
        face(DVec3::splat(80.0), dvec3(1.0, 0.0, 1.0), look),
        format!("( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) {look}\n"),
    ] {
        let faces = [vec![extra.clone()], plain_cube()].concat();
        assert_eq!(fingerprint(with_brush(&faces)), fingerprint(with_brush(&plain_cube())), "{extra}");
    }
    for faces in [vec![], box_faces([0; 3], [80, 80, 0], look), box_faces([0; 3], [80, 80, -8], look)] {
        assert_eq!(with_brush(&faces).unwrap().solids().len(), 1);
    }
}

#[test]
fn a_brush_that_would_leave_a_hole_is_refused_at_its_line() {
    let in_brush = |text: &str| with_brush(&[text.to_owned()]);
    assert_refused(with_brush(&plain_cube()[..5]), Malformed, &["a.map: line 14: the brush is open"]);
    assert_refused(with_brush(&plain_cube()[..1]), Malformed, &["line 14: the brush is open"]);
    assert_refused(with_brush(&box_faces([80; 3], [0; 3], "a 0 0 0 1 1")), Malformed, &["line 14", "inside out"]);
    assert_refused(in_brush("patchDef2\n{\n"), Unsupported, &["line 15", "curved patches"]);
    assert_refused(in_brush("brushDef\n{\n"), Unsupported, &["line 15", "brushDef", "Valve"]);
    assert_refused(in_brush("( 0 nan 0 )"), Malformed, &["line 15", "not finite"]);
    assert_refused(in_brush("( 0 1e9 0 )"), TooLarge, &["line 15", "from the origin"]);
    assert_refused(in_brush("( 0,5 0 0 )"), Malformed, &["line 15: expected a number, but found \"0,5\""]);
    assert_refused(on_floor(&entity("misc_external_map", &[], "")), Unsupported, &["line 12", "another map"]);
    assert_refused(load("a.map", "Version 2\n{\n}"), Unsupported, &["Doom 3"]);
    assert_refused(load("a.map", entity("water", &[], &brush(&plain_cube()))), Empty, &["no brush that blocks"]);
    for end in ["\r\n", "\r"] {
        assert_refused(load("a.map", (floor() + "oops\n").replace('\n', end)), Malformed, &["line 12: expected"]);
    }
}

#[test]
fn a_map_cut_inside_an_entity_is_refused_as_cut_short() {
    let map = entity("worldspawn", &[], &brush(&cube("a [ 1 0 0 -1.5e-3 ] [ 0 1 0 0 ] 0 1 1 0 0 0")));
    for length in 1..map.trim_end().len() {
        assert_refused(load("a.map", &map[..length]), Malformed, &["line ", "cut short"]);
    }
    assert_refused(load("a.map", map[..99].to_owned() + "\0\0\0\0"), Malformed, &["cut short"]);
}

#[test]
fn a_map_cannot_ask_for_unbounded_work() {
    assert_refused(load("a.map", "{".repeat(100_000)), Malformed, &["inside each other"]);
    assert_refused(load("a.map", "{}".repeat(250_001)), TooLarge, &["250000 entities"]);
    assert_refused(load("a.map", format!("{{{}", "{}".repeat(250_001))), TooLarge, &["250000 brushes"]);
    assert_refused(load("a.map", format!("{{{}", "\"\"".repeat(8_000_002))), TooLarge, &["4000000 keys"]);
    assert_refused(with_brush(&vec![plain_cube().concat(); 342]), TooLarge, &["2048 faces in one brush"]);
    assert_refused(on_floor(&entity(&"a".repeat(1025), &[], "")), TooLarge, &["bytes in one name"]);
    assert_refused(on_floor(&entity("func_plat", &[], &brush(&plain_cube()).repeat(4097))), TooLarge, &["in lifts"]);
}

#[test]
fn a_brush_of_many_faces_loads_but_not_any_number_of_them() {
    let side = |n: i32| {
        let (sin, cos) = libm::sincos(f64::from(n) * std::f64::consts::TAU / 1000.0);
        face(dvec3(cos, sin, 0.0) * 30.0 + 40.0, dvec3(cos, sin, 0.0), "a 0 0 0 1 1")
    };
    let pillar = brush(&(0..1000).map(side).chain(plain_cube()).collect::<Vec<_>>());
    assert_eq!(fate(&on_floor(&entity("func_detail", &[], &pillar)).unwrap()), solid(""));
    assert_refused(on_floor(&entity("func_detail", &[], &pillar.repeat(9))), TooLarge, &["line ", "shapes of all"]);
}

#[test]
fn a_default_player_walks_up_stairs_of_16_units_and_not_of_20() {
    let height_reached = |base: i32, riser: i32| {
        let step = |n| block([32 * n, -64, base - 16], [2000, 64, base + riser * n], "a");
        let level = load("a.map", entity("worldspawn", &[], &(0..9).map(step).collect::<String>())).unwrap();
        let start = vec3(0.4, base as f32 / 40.0, 0.0);
        play(&level, start, run(EAST), 180)[179].position.y - start.y
    };
    for base in [0, -248, 1616, 4000] {
        assert!(height_reached(base, 16) > 3.19 && height_reached(base, 20) < 0.1, "{base}");
    }
}

#[test]
fn a_runner_never_feels_the_seams_of_a_ramp_and_a_wall_that_are_cut_into_brushes() {
    let path = |width: i32, kerb: f64| {
        let piece = |west: i32| {
            let mut ramp = box_faces([west, -400, -400], [west + width, 400, 2000], "a 0 0 0 1 1");
            let lift = if west > 200 { kerb } else { 0.0 };
            ramp[5] = face(dvec3(0.0, 0.0, lift), dvec3(-1.0, 0.3, 7.0), "a 0 0 0 1 1");
            let mut wall = box_faces([west, -400, -400], [west + width, 400, 2000], "a 0 0 0 1 1");
            wall[2] = face(dvec3(0.0, 20.0, 0.0), dvec3(-1.0, -9.0, 0.0), "a 0 0 0 1 1");
            brush(&ramp) + &brush(&wall)
        };
        let pieces: String = (-60..1140).step_by(width as usize).map(piece).collect();
        let level = load("a.map", entity("worldspawn", &[], &pieces) + &entity("spawn", &[], "")).unwrap();
        play(&level, Vec3::Y * 0.05, run(EAST + 10.0), 150).iter().map(|state| state.position).collect::<Vec<_>>()
    };
    let whole = path(1200, 0.0);
    let strays = |other: Vec<Vec3>| other.iter().zip(&whole).any(|(a, b)| a.distance(*b) > 0.005);
    assert!(whole[149].x > 10.0 && !strays(path(24, 0.0)) && strays(path(24, 1.0)));
}

#[test]
fn a_ladder_that_is_flush_with_its_wall_can_be_climbed() {
    let peak = |class| {
        let wall = entity("func_detail", &[], &block([80, -200, 0], [400, 200, 160], "stone"));
        let level = on_floor(&(wall + &entity(class, &[], &block([80, -16, 0], [84, 16, 160], "trigger")))).unwrap();
        play(&level, Vec3::ZERO, run(EAST), 130)[129].position.y
    };
    assert!(peak("func_ladder") > 3.99 && peak("func_wall") < 0.1);
}

#[test]
fn a_liquid_of_several_brushes_is_swum_across() {
    let swims = |texture| {
        let pool: String = (-2..10).map(|n| block([40 * n, -80, 0], [40 * n + 40, 80, 200], texture)).collect();
        let states = play(&on_floor(&entity("func_group", &[], &pool)).unwrap(), Vec3::Y, run(EAST), 90);
        states[2..].iter().all(|state| state.mode() == Tag::new("swim")) && states[89].position.x > 3.0
    };
    assert!(swims("*water") && !swims("hint"));
}

#[test]
fn a_lift_takes_its_rider_down_by_its_height_and_up_again() {
    let ride = |class, keys| {
        let level = on_floor(&entity(class, keys, &block([-40, -40, 0], [40, 40, 128], "metal"))).unwrap();
        let states = play(&level, Vec3::Y * 3.2, Command::default(), 400);
        [100, 220, 399].map(|tick| (states[tick].position.y * 10.0).round() / 10.0)
    };
    assert_eq!(ride("func_plat", &[]), [3.2, 0.2, 3.2]);
    assert_eq!(ride("func_plat", &[("height", "40"), ("speed", "40")]), [3.2, 2.2, 3.2]);
    assert_eq!(ride("func_wall", &[]), [3.2; 3]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_brush_is_filled_just_where_all_its_planes_say(
        cuts in prop::collection::vec((prop::array::uniform3(-9..=9), 5.0..50.0), 0..12),
        points in prop::collection::vec(prop::array::uniform3(5.0..75.0), 30),
    ) {
        let cuts = cuts.into_iter().map(|(normal, depth)| (DVec3::from(normal.map(f64::from)), depth));
        let cuts: Vec<_> = cuts.filter(|cut| cut.0 != DVec3::ZERO).map(|(n, depth)| (40.0 + n.normalize() * depth, n)).collect();
        let faces = cuts.iter().map(|&(point, normal)| face(point, normal, "a 0 0 0 1 1"));
        let level = with_brush(&faces.chain(plain_cube()).collect::<Vec<_>>()).unwrap();
        let ball = Body::sphere(0.01).unwrap();
        for point in points.into_iter().map(DVec3::from) {
            let heights = || cuts.iter().map(|&(on_plane, normal)| normal.normalize().dot(point - on_plane));
            let feet = (dvec3(point.x, point.z, -point.y) / 40.0).as_vec3() - ball.centre();
            let is_filled = level.world().overlaps(&ball, feet, Layers::ALL);
            let is_right = if is_filled { heights().all(|height| height < 0.5) } else { heights().any(|height| height > 0.0) };
            prop_assert!(is_right, "{point}");
        }
    }

    #[test]
    fn a_map_with_words_swapped_loads_with_finite_bounds_or_is_refused_by_name(
        swaps in prop::collection::vec((any::<prop::sample::Index>(), "[-0-9.e]{1,5}|1e-300|[{}()\"é\\\\]|nan"), 1..4),
    ) {
        let map = floor() + &entity("func_plat", &[("height", " 8 "), ("speed", " 8 ")], &brush(&plain_cube()));
        let mut words: Vec<_> = map.split(' ').collect();
        swaps.iter().for_each(|(place, word)| *place.get_mut(&mut words) = word);
        match load("a.map", words.join(" ") + &entity("spawn", &[], "")) {
            Ok(level) => prop_assert!(level.bounds().min.is_finite() && level.bounds().max.is_finite()),
            Err(error) => prop_assert!(error.to_string().starts_with("a.map: line "), "{error}"),
        }
    }
}
