//! Trigger volumes that an OBJ file declares by name.

use surefoot_collide::Tag;
use surefoot_level::LoadErrorKind::TooLarge;

use crate::{assert_refused, load, surface_at, triggers_at};

const FLOOR: &str = "o Floor@stone\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf -4 -3 -2 -1\n";
/// The bottom and the top of a cube of 4 m, without its sides.
const LIDS: &str =
    "v 0 1 0\nv 0 1 4\nv 4 1 4\nv 4 1 0\nf -4 -3 -2 -1\nv 0 5 0\nv 0 5 4\nv 4 5 4\nv 4 5 0\nf -4 -3 -2 -1\n";
const GATE: &str = "v 0 0 0\nv 4 0 0\nv 0 4 0\nf -3 -2 -1\n";
const WATER: Tag = Tag::new("water");

#[test]
fn a_name_whose_first_word_is_trigger_makes_a_filled_volume_that_blocks_nothing() {
    for (names, tag) in [
        ("o trigger@water", WATER),
        ("o Trigger_pool@Water.001", WATER),
        ("g TRIGGER2 @water", WATER),
        ("o Trigger\nusemtl blue@water", WATER),
        ("o Trigger@water\ng default", WATER),
        ("o Trigger", Tag::NONE),
    ] {
        let level = load("a.obj", format!("{FLOOR}{names}\n{LIDS}")).unwrap();
        assert_eq!(triggers_at(&level, [2.0, 3.0, 2.0]), [tag], "{names}");
        assert_eq!(triggers_at(&level, [4.2, 3.0, 2.0]), [], "{names}");
        assert_eq!(surface_at(&level, 2.0, 2.0), Some(Tag::new("stone")), "{names}");
    }
}

#[test]
fn any_other_name_stays_solid() {
    for name in ["pool@water", "pool_trigger@water", "Triggers@water", "TriggerPool@water"] {
        let level = load("a.obj", format!("{FLOOR}o {name}\n{LIDS}")).unwrap();
        assert_eq!(
            (surface_at(&level, 2.0, 2.0), triggers_at(&level, [2.0, 5.0, 2.0])),
            (Some(WATER), vec![]),
            "{name}"
        );
    }
}

#[test]
fn a_flat_trigger_is_met_only_at_its_face() {
    let level = load("a.obj", format!("{FLOOR}o trigger@finish\n{GATE}")).unwrap();
    assert_eq!([0.0, 0.2].map(|z| triggers_at(&level, [1.0, 1.0, z])), [vec![Tag::new("finish")], vec![]]);
}

#[test]
fn nobody_spawns_on_top_of_a_trigger() {
    let lids = LIDS.replace("v 4", "v 40").replace(" 4\n", " 40\n");
    let highest = |name: &str| {
        let level = load("a.obj", format!("{FLOOR}o {name}\n{lids}")).unwrap();
        level.spawns().iter().map(|spawn| spawn.position.y).max_by(f32::total_cmp).unwrap()
    };
    assert!(highest("trigger") < 0.5 && highest("deck") > 0.5);
}

#[test]
fn triggers_are_limited_in_number_and_in_triangles_and_solids_are_not() {
    let many = |name: &str, count: usize| {
        load("a.obj", (0..count).map(|n| format!("o {name}_{n}\n{GATE}")).collect::<String>())
    };
    assert_eq!(many("trigger", 4096).unwrap().solids().len(), 4096);
    assert_refused(many("trigger", 4097), TooLarge, &["trigger_4096", "4096 triggers"]);
    assert!(many("gate", 4097).is_ok());

    let fine = |name: &str, count: usize| load("a.obj", format!("o {name}\n{}", GATE.repeat(count)));
    assert!(fine("trigger", 1024).is_ok() && fine("gate", 1025).is_ok());
    assert_refused(fine("trigger", 1025), TooLarge, &["\"trigger\"", "1024 triangles in one trigger"]);
}
