use serde_json::{Value, json};

use surefoot_motion::{Controller, FirstPerson, FirstPersonSettings, Rulebook, Surface};

fn motor(settings: Value, tick_rate: u32) -> Result<FirstPerson, String> {
    let settings = serde_json::from_value(settings).map_err(|error| error.to_string())?;
    FirstPerson::new(settings, tick_rate).map_err(|error| error.to_string())
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    for (settings, message) in [
        (json!({"gravity": -18}), "gravity is -18; it must be from 0 to 1000"),
        (json!({"height": 0.5}), "height is 0.5; it must be at least twice the radius, 0.35"),
        (json!({"step_height": 2}), "step_height is 2; it must be less than the height, 1.8"),
        (json!({"run_speed": 1e300}), "run_speed is inf"),
        (json!({"run_sped": 5}), "there is no setting `run_sped`; did you mean `run_speed`?"),
    ] {
        let error = motor(settings, 60).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(motor(json!({}), 0).unwrap_err(), "tick_rate is 0; it must be from 10 to 1000");
}

#[test]
fn every_setting_changes_the_fingerprint() {
    let plain = motor(json!({}), 60).unwrap();
    let Value::Object(defaults) = serde_json::to_value(FirstPersonSettings::default()).unwrap() else { panic!() };
    for (name, default) in defaults {
        let changed = match &default {
            Value::Bool(on) => json!(!on),
            number => number.as_u64().map_or_else(|| json!(number.as_f64().unwrap() + 0.001), |bits| json!(bits ^ 1)),
        };
        assert_ne!(motor(json!({&name: changed}), 60).unwrap().fingerprint(), plain.fingerprint(), "{name}");
        assert_eq!(motor(json!({&name: default}), 60).unwrap().fingerprint(), plain.fingerprint(), "{name}");
    }
    assert_ne!(motor(json!({}), 61).unwrap().fingerprint(), plain.fingerprint());
    let mut surfaces = Rulebook::default();
    surfaces.add_surface("ice", Surface::default()).unwrap();
    assert_ne!(plain.clone().with_rulebook(surfaces).fingerprint(), plain.fingerprint());
}
