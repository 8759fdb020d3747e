//! What a recording says of its match.

use surefoot::level::{Level, Level2d};
use surefoot_games::{Place, Recipe, Tuning};

fn unpack(json: &[u8]) -> String {
    Recipe::unpack(&miniz_oxide::deflate::compress_to_vec_zlib(json, 1)).unwrap_err().to_string()
}

#[test]
fn a_level_comes_back_with_the_same_bits() {
    let describe = |place: &Place| match place {
        Place::Shooter(level) => format!("{} {:?}", level.world().fingerprint(), level.spawns()),
        Place::Platformer(level, scale) => format!("{} {:?} {scale}", level.world().fingerprint(), level.spawns()),
        Place::Blobs => String::new(),
    };
    for place in [Place::Shooter(Level::course()), Place::Platformer(Level2d::course(), 0.1), Place::Blobs] {
        let mut recipe = Recipe { place, name: "é\n".to_owned(), tuning: Tuning::default(), is_for_people: true };
        recipe.tuning.first_person.gravity = 9.8_f32.next_up();
        let copy = Recipe::unpack(&recipe.pack().unwrap()).unwrap();
        assert_eq!(
            (describe(&copy.place), copy.name, copy.tuning),
            (describe(&recipe.place), recipe.name, recipe.tuning)
        );
    }
}

#[test]
fn a_recipe_that_is_huge_deep_or_foreign_is_refused() {
    assert!(unpack(&vec![b' '; 65 << 20]).contains("over the limit"));
    assert!(
        unpack(&[&br#"{"tuning": {"arena": {"speed": "#[..], &[b'['; 100_000]].concat()).contains("recursion limit")
    );
    assert!(Recipe::unpack(b"my game").unwrap_err().to_string().contains("not of one of the sample games"));
}
