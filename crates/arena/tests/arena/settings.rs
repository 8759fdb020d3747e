use surefoot_arena::{CameraRig, Feel, Scatter};
use surefoot_motion::Layered;

use crate::*;

fn refusal(json: &str) -> String {
    Layered::<ArenaSettings>::new().json("arena.json", json).and_then(Layered::finish).unwrap_err().to_string()
}

#[test]
fn each_layer_overrides_the_one_before_and_a_preset_lies_under_all() {
    let mut arguments = ["--arena-speed", "3", "--port=1", "--arena-preset=thrust"].map(Into::into).to_vec();
    let layers = Layered::new().json("arena.json", r#"{"speed": 1, "braking": 1, "pellets": 5.0}"#).unwrap();
    let layers = layers.environment([("SUREFOOT_ARENA_SPEED", "2"), ("SUREFOOT_ARENA_BRAKING", "2")]).unwrap();
    let settings: ArenaSettings = layers.flags(&mut arguments).unwrap().finish().unwrap();
    assert_eq!((settings.feel, settings.speed, settings.braking, settings.pellets), (Feel::Thrust, 3.0, 2.0, 5));
    assert_eq!(arguments, ["--port=1"]);
}

#[test]
fn a_refusal_names_the_place_the_field_the_value_and_the_range() {
    assert_eq!(refusal(r#"{"sped": 1}"#), "arena.json: there is no setting `sped`; did you mean `speed`?");
    assert_eq!(refusal(r#"{"max_pieces": 17}"#), "arena.json: max_pieces is 17; it must be from 1 to 16");
    assert_eq!(refusal(r#"{"pellets": 2000000}"#), "arena.json: pellets is 2000000; it must be from 0 to 1000000");
    assert_eq!(
        refusal(r#"{"ejected_mass": 40}"#),
        "arena.json: eject_cost is 32; it must be at least ejected_mass, 40"
    );
    assert!(refusal(r#"{"cell_size": 1}"#).contains("cell_size is 1; it must be at least 3.9"));
    let bad = ArenaSettings::with(|settings| settings.width = f32::NAN);
    assert!(Arena::new(&bad).is_err() && Motor::new(&bad, 60).is_err() && Scatter::new(&bad).is_err());
    assert!(CameraRig::new(&bad).is_err() && Motor::new(&ArenaSettings::blob(), 0).is_err());
    assert!(Obstacle::rectangle([0.0, 0.0], [1.0, -1.0]).is_err() && Obstacle::circle([f32::NAN, 0.0], 1.0).is_err());
}

#[test]
fn a_fingerprint_names_what_differs_and_leaves_out_what_is_a_players_own() {
    let usual = motor(&ArenaSettings::blob()).fingerprint();
    let other = motor(&ArenaSettings::with(|settings| (settings.eat_ratio, settings.follow_rate) = (1.5, 1.0)));
    assert_eq!(usual.differences(&other.fingerprint()), ["eat_ratio is 1.25 here and 1.5 there"]);
    assert_ne!(usual.hash(), switching_motor(&ArenaSettings::blob()).fingerprint().hash());
    let [one, two] = [1, 2].map(|seed| cluttered(&ArenaSettings::blob(), &mut rng(seed)).fingerprint().hash());
    assert_ne!(one, two);
}

#[test]
fn no_accepted_mix_of_extreme_settings_panics_or_loses_a_player() {
    let (rng, mut accepted) = (&mut rng(1), 0);
    let defaults = serde_json::to_value(ArenaSettings::blob()).unwrap();
    let names: Vec<&String> = defaults.as_object().unwrap().keys().filter(|name| *name != "pellets").collect();
    let values = [-4.0, 0.0, 0.001, 0.01, 0.125, 1.0, 2.0, 1000.0, 65_536.0, 100_000.0, 1e7];
    for _ in 0..150 {
        let mut layers = Layered::<ArenaSettings>::new();
        for _ in 0..30 {
            let (name, value) = (names[rng.random_range(0..names.len())], values[rng.random_range(0..values.len())]);
            let more = layers.clone().json("", &format!(r#"{{"{name}": {value}}}"#));
            if let Some(more) = more.ok().filter(|more| more.clone().finish().is_ok()) {
                (layers, accepted) = (more, accepted + 1);
            }
        }
        let settings = layers.finish().unwrap();
        let (arena, motor) = (Arena::new(&settings).unwrap(), switching_motor(&settings));
        let (mut player, mut camera) = (blob(5000.0), CameraRig::new(&settings).unwrap());
        Scatter::new(&settings).unwrap().fill(&arena);
        arena.space().position().unwrap();
        for command in random_commands(rng, 200) {
            motor.step(&mut player, command, &arena);
            assert!(
                player.iter().all(|(_, piece)| arena.bounds().nearest(piece.position) == piece.position),
                "{settings:?}"
            );
            assert!(camera.follow(&player, 0.016).centre.is_finite() && arena.interest(&player).is_some());
        }
    }
    assert!(accepted > 1500, "{accepted}");
}
