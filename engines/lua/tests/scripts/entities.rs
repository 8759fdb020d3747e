//! Controllers from JSON.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::{FlatWorld, Layers};
use surefoot::motion::{Character, Controller, Kinematic};
use surefoot_lua::{EntityError, EntityReader};

use crate::{COURIER, Game, assert_near, courier};

fn read(json: impl AsRef<[u8]>) -> Result<Kinematic, EntityError> {
    EntityReader::new(60).kinematic(json)
}

fn with_controller(components: &str) -> String {
    format!(r#"{{"CharacterController3D": {{}}, {components}}}"#)
}

#[track_caller]
fn assert_refused<C: std::fmt::Debug>(result: Result<C, EntityError>, start: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.starts_with(start), "{error}");
}

#[test]
fn fields_become_settings_and_have_defaults() {
    let numbers = |kinematic: Kinematic| {
        let (settings, body) = (kinematic.settings(), kinematic.body(&Character::default()).unwrap());
        [
            settings.slope_limit,
            settings.step_height,
            settings.skin_width,
            settings.gravity,
            body.radius(),
            body.height(),
        ]
    };
    assert_eq!(numbers(courier()), [42.0, 0.3, 0.02, 16.0, 0.4, 1.8]);
    assert_eq!(
        numbers(read(with_controller(r#""CapsuleCollider3D": {}"#)).unwrap()),
        [50.0, 0.3, 0.02, 20.0, 0.5, 2.0]
    );
    let other =
        r#"{"CharacterController3D": {"step_height": 0, "skin_width": 0.05, "gravity": 0}, "SphereCollider3D": {}}"#;
    assert_eq!(numbers(read(other).unwrap()), [50.0, 0.0, 0.05, 0.0, 0.5, 1.0]);
}

#[test]
fn each_kind_of_collider_rests_at_its_own_height() {
    for (collider, height) in [
        (r#""CapsuleCollider3D": {"height": 1.5, "offset": [0, 0.75, 0]}"#, 0.0),
        (r#""CapsuleCollider3D": {"height": 1.5, "debug_visible": true}"#, 0.75),
        (r#""SphereCollider3D": {"radius": 0.6, "offset": [0, -1, 0]}"#, 1.6),
        (r#""BoxCollider3D": {"size": [1, 3, 2]}"#, 1.5),
        (r#""ConvexCollider3D": {"points": [[-1, -2, -1], [1, -2, -1], [0, -2, 1], [0, 1, 0]]}"#, 2.0),
        (r#""SphereCollider3D": {"radius": 3, "is_trigger": true}, "BoxCollider3D": {}"#, 0.5),
        (r#""ModelCollider3D": {"asset": "aura", "is_trigger": true}, "BoxCollider3D": {}"#, 0.5),
    ] {
        let mut game = Game::of(read(with_controller(collider)).unwrap(), Character::at([0.0, 4.0, 0.0]));
        game.steps(90, &FlatWorld::default());
        assert_near(game.hero().position.y, height + 0.02, 1e-3);
    }
}

#[test]
fn a_layer_chooses_what_a_character_meets() {
    let lands = |layer, meets| {
        let kinematic = EntityReader::new(60).with_layer(layer, meets).kinematic(COURIER).unwrap();
        let mut game = Game::of(kinematic, Character::at([0.0, 1.0, 0.0]));
        game.steps(60, &FlatWorld::default());
        game.hero().is_grounded()
    };
    assert!(lands("couriers", Layers::DEFAULT) && lands("ghosts", Layers::NONE));
    assert!(!lands("couriers", Layers::from_bits(2)));
}

#[test]
fn an_entity_reads_the_same_however_it_is_saved_and_whatever_else_it_has() {
    let utf16 = format!("\u{feff}{COURIER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others = r#"{"LuaScript": {"gravity": 3}, "LuaScript": "again", "Tags": [1e999], "BoxCollider2D": null,"#;
    let forms: [Vec<u8>; 4] = [
        format!("\u{feff}{}", COURIER.replace('\n', "\r\n")).into(),
        utf16,
        COURIER.replacen('{', others, 1).into(),
        format!(r#"{{"id": "courier", "components": {COURIER}}}"#).into(),
    ];
    for form in forms {
        assert_eq!(read(form).unwrap().fingerprint(), courier().fingerprint());
    }
}

#[test]
fn a_character_needs_exactly_one_convex_collider_and_no_rigid_body() {
    for (components, start) in [
        (r#""CapsuleColider3D": {}"#, "CharacterController3D: it has no collider: add a CapsuleCollider3D"),
        (r#""BoxCollider3D": {"is_trigger": true}"#, "BoxCollider3D: is_trigger is true; a character needs one"),
        (r#""BoxCollider3D": {}, "SphereCollider3D": {}"#, "SphereCollider3D: is_trigger is false, as for BoxColl"),
        (r#""BoxCollider3D": {}, "BoxCollider3D": {}"#, "BoxCollider3D: is_trigger is false, as for BoxCollider3D"),
        (r#""BoxCollider3D": {}, "ModelCollider3D": {}"#, "ModelCollider3D: is_trigger is false, as for BoxColl"),
        (r#""ModelCollider3D": {"asset": "a"}"#, "ModelCollider3D: a character's shape must be primitive or convex"),
        (r#""BoxCollider3D": {}, "Rigidbody3D": {}"#, "Rigidbody3D: an entity with a CharacterController3D cannot"),
        (r#""BoxCollider3D": {}, "RigidBody3D": {}"#, "RigidBody3D: an entity with a CharacterController3D cannot"),
        (r#""CharacterController3D": {}"#, "CharacterController3D: it is given twice"),
        (r#""BoxCollider3D": [1, 2]"#, "BoxCollider3D: it is [1, 2]; it must be an object"),
        (r#""ConvexCollider3D": {}"#, "ConvexCollider3D: points is not set; a hull needs four points"),
    ] {
        assert_refused(read(with_controller(components)), start);
    }
    assert_refused(read(r#"{"BoxCollider3D": {}}"#), "CharacterController3D: the entity has no such component");
    assert_refused(read("[]"), "the entity: it is not a JSON object: invalid type: sequence");
    assert_refused(read("{\n,"), "the entity: it is not a JSON object: key must be a string at line 2");
    assert_refused(read(COURIER.to_owned() + &" ".repeat(1 << 20)), "the entity: it is larger than 1 MiB");
}

#[test]
fn an_error_names_the_component_the_field_and_the_value() {
    let controller = [
        (r#""gravity": 18"#, "gravity is 18; it must be from -1000 to 0"),
        (r#""gravity": "-18""#, r#"gravity is "-18"; it must be a number"#),
        (r#""gravity": -1, "gravity": -2"#, "gravity: it is given twice"),
        (r#""gravty": -18"#, "there is no field `gravty` to set to -18; there are: slope_limit, step_height,"),
        (r#""slope_limit": 90"#, "slope_limit is 90; it must be from 0 to 85"),
        (r#""step_height": 1.5"#, "step_height is 1.5; it must be less than the height, 1"),
        (r#""skin_width": 0"#, "skin_width is 0; it must be from 0.002 to 1"),
        (r#""skin_width": null"#, "skin_width is null; it must be a number"),
    ];
    for (fields, start) in controller {
        let entity = format!(r#"{{"CharacterController3D": {{{fields}}}, "BoxCollider3D": {{}}}}"#);
        assert_refused(read(entity), &format!("CharacterController3D: {start}"));
    }
    for (kind, fields, start) in [
        ("Capsule", r#""radius": -1"#, "radius is -1; it must be above 0"),
        ("Capsule", r#""height": 1e9"#, "height is 1e9; it must be above 0 and at most 100000"),
        ("Capsule", r#""height": 0.5"#, "height is 0.5; a capsule of radius 0.5 is 0.5 high"),
        ("Capsule", r#""offset": [0, 1]"#, "offset is [0, 1]; it must be [x, y, z]"),
        ("Capsule", r#""offset": [0, 1e60, 0]"#, "offset is [0, 1e60, 0]; it"),
        ("Box", r#""offset": [2e5, 0, 0]"#, "offset is [2e5, 0, 0]; it puts the shape too far out"),
        ("Box", r#""size": [1, 0, 1]"#, "size is [1, 0, 1]; it must be above 0"),
        ("Box", r#""radius": 1"#, "there is no field `radius` to set to 1; there are: size, offset,"),
        ("Sphere", r#""is_triger": true"#, "there is no field `is_triger`"),
        ("Sphere", r#""is_trigger": 0"#, "is_trigger is 0; it must be true or false"),
        ("Sphere", r#""layer": 2"#, "layer is 2; it must be a string"),
        ("Convex", r#""points": [[0, 0, 0]]"#, "points is [[0, 0, 0]]; a hull needs four points"),
    ] {
        let entity = with_controller(&format!(r#""{kind}Collider3D": {{{fields}}}"#));
        assert_refused(read(entity), &format!("{kind}Collider3D: {start}"));
    }
}

#[test]
fn a_hull_of_too_many_corners_is_refused_in_a_short_message() {
    let bowl: Vec<_> = (-10..10).flat_map(|x| (-10..10).map(move |z| [x, x * x + z * z, z])).collect();
    let error =
        read(with_controller(&format!(r#""ConvexCollider3D": {{"points": {bowl:?}}}"#))).unwrap_err().to_string();
    assert!(error.starts_with("ConvexCollider3D: points is [[-10, 200, -10],"), "{error}");
    assert!(error.contains("…; there are more than 256") && error.len() < 200, "{error}");
}

#[test]
fn a_2d_entity_needs_a_shape_and_sound_settings() {
    let reader = EntityReader::new(60);
    for (entity, start) in [
        (r#"{"Platformer2D": {}, "BoxCollider2D": {}}"#, "Platformer2D: shape is not set; give one"),
        (r#"{"Platformer2D": {"gravty": 9}}"#, "Platformer2D: there is no setting `gravty`; did you mean `gravity`?"),
        (r#"{"Platformer2D": {"gravity": -9}}"#, "Platformer2D: gravity is -9; it must be from 0"),
        (r#"{"Platformer2D": {"shape": {"circle": {"radius": 0}}}}"#, "Platformer2D: radius is 0"),
        (r#"{"Platformer2D": {}, "Rigidbody2D": {}}"#, "Rigidbody2D: an entity with a Platformer2D cannot"),
        (r#"{"Platformer2D": {"gravity": 1, "gravity": 2}}"#, "Platformer2D: gravity: it is given twice"),
        (COURIER, "Platformer2D: the entity has no such component"),
    ] {
        assert_refused(reader.platformer(entity), start);
    }
}

#[test]
fn any_numbers_give_a_character_that_can_step_or_a_short_error() {
    const NUMBERS: [&str; 14] =
        ["0", "-0", "-1", "0.4", "0.5", "1", "1", "2", "3", "1e-30", "1e-4", "99999", "1e39", "1e999"];
    let (mut random, mut accepted) = (Pcg32::seed_from_u64(3), 0);
    for _ in 0..3000 {
        let form = [
            r#""CapsuleCollider3D": {"radius": #, "height": #, "offset": [0, #, 0]}"#,
            r#""SphereCollider3D": {"radius": #, "offset": [#, 0, #]}"#,
            r#""BoxCollider3D": {"size": [#, #, #]}"#,
            r#""ConvexCollider3D": {"points": [[#, 0, 0], [0, #, 0], [0, 0, #], [-1, -1, #]]}"#,
        ][random.random_range(0..4)];
        let mut collider = form.to_owned();
        while collider.contains('#') {
            collider = collider.replacen('#', NUMBERS.choose(&mut random).unwrap(), 1);
        }
        match read(with_controller(&collider)) {
            Ok(kinematic) => {
                let mut character = Character::at([0.0, 1.0, 0.0]);
                kinematic.set_velocity(&mut character, [3.0, 0.0, 1.0]);
                (0..3).for_each(|_| drop(kinematic.advance(&mut character, &FlatWorld::default())));
                assert!(character.position.is_finite(), "{collider}");
                accepted += 1;
            }
            Err(error) => assert!(error.to_string().contains("3D: ") && error.to_string().len() < 300, "{error}"),
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}
