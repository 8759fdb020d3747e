//! Folders of settings.

use std::fs;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::arena::ArenaSettings;
use surefoot::motion::{FirstPersonSettings, PlatformerSettings, ThirdPersonSettings};
use surefoot_games::Tuning;
use surefoot_games::command_line::{Filed, load_settings, save_settings};

/// Each preset, with one number after another changed at random wherever that is allowed.
fn assert_survives_saving<S: Filed + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Pcg32::seed_from_u64(1));
    let folder = folder.path().join("made on demand");
    for (_, mut settings) in S::presets() {
        for setting in S::describe().iter().filter(|setting| setting.default.is_f64()) {
            let mut json = serde_json::to_value(&settings).unwrap();
            json[setting.name] = (json[setting.name].as_f64().unwrap() * random.random_range(0.9..1.1)).into();
            settings =
                Some(serde_json::from_value::<S>(json).unwrap()).filter(|new| new.check().is_ok()).unwrap_or(settings);
            save_settings(&settings, &folder).unwrap();
            assert_eq!(load_settings::<S>(Some(&folder), None).unwrap(), settings);
        }
        assert!(S::presets().all(|(_, preset)| preset != settings));
    }
    assert_eq!(folder.read_dir().unwrap().count(), 1);
}

#[test]
fn what_is_saved_is_read_back_exactly() {
    assert_survives_saving::<FirstPersonSettings>();
    assert_survives_saving::<ThirdPersonSettings>();
    assert_survives_saving::<PlatformerSettings>();
    assert_survives_saving::<ArenaSettings>();
}

#[test]
fn a_missing_file_leaves_the_games_own_settings_and_a_misnamed_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for harmless in ["notes.txt", "._arena.json", "arena.json", "arena.json~"] {
        fs::write(folder.path().join(harmless), "{}").unwrap();
    }
    assert_eq!(Tuning::load(Some(folder.path())).unwrap(), Tuning::default());

    for stray in ["first-person.json", "platformer.json.txt"] {
        fs::write(folder.path().join(stray), "{}").unwrap();
        assert!(format!("{:#}", Tuning::load(Some(folder.path())).unwrap_err()).contains(stray));
        fs::remove_file(folder.path().join(stray)).unwrap();
    }
}

#[test]
fn a_save_that_fails_names_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = save_settings(&ArenaSettings::default(), file.path()).unwrap_err();
    assert!(error.to_string().ends_with("arena.json: cannot be written"), "{error}");
}
