use std::ffi::OsString;

use surefoot_motion::{
    Controller, Fingerprint, FirstPersonSettings, KinematicSettings, Layerable, Layered, Rulebook, SettingsError,
    Surface, Swim, Switch, ThirdPersonSettings,
};

use crate::stage::{first, only, third};

fn words(line: &str) -> Vec<OsString> {
    line.split_whitespace().map(Into::into).collect()
}

fn load<S: Layerable>(json: &str, variables: &str, flags: &str) -> Result<S, SettingsError> {
    let variables = variables.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    Layered::new().json(r"C:\it's.json", json)?.environment(variables)?.flags(&mut words(flags))?.finish()
}

fn fps(json: &str, variables: &str, flags: &str) -> FirstPersonSettings {
    load(json, variables, flags).unwrap()
}

#[test]
fn each_layer_wins_over_those_before_it() {
    let json = r#"{"gravity": 1, "friction": 1, "run_speed": 1, "stop_speed": 1}"#;
    let variables =
        "SUREFOOT_FPS_GRAVITY=3 SUREFOOT_FPS_FRICTION=3 DOT_FPS_GRAVITY=2 DOT_FPS_FRICTION=2 DOT_FPS_MAX_SPEED=2";
    let wanted =
        FirstPersonSettings::with(|it| (it.stop_speed, it.run_speed, it.friction, it.gravity) = (1.0, 2.0, 3.0, 4.0));
    assert_eq!(fps(json, variables, "--fps-gravity 4"), wanted);
}

#[test]
fn the_last_preset_lies_under_every_layer() {
    let mut wanted = FirstPersonSettings::source();
    wanted.gravity = 5.0;
    assert_eq!(fps(r#"{"preset": "quake", "gravity": 5}"#, "", "--fps-preset source"), wanted);
    assert_eq!(fps("{}", "SUREFOOT_FPS_PRESET=quake", ""), FirstPersonSettings::quake());
    assert_eq!((wanted.check(), FirstPersonSettings::quake().check()), (Ok(()), Ok(())));
}

#[test]
fn each_controller_reads_only_its_own_names() {
    let (variables, flags) =
        ("SUREFOOT_TPS_AIR_JUMPS=2 DOT_FPS_GRAVITY=1", "--kinematic-shape box --kinematic-size [1,2,1]");
    assert_eq!(load("{}", variables, flags), Ok(ThirdPersonSettings::with(|it| it.air_jumps = 2)));
    assert_eq!(load::<KinematicSettings>("{}", variables, flags).unwrap().size, [1.0, 2.0, 1.0]);
}

#[test]
fn a_switch_is_read_in_the_usual_words() {
    for (on, words) in [(true, ["true", "True", "1", "on", "yes"]), (false, ["false", "FALSE", "0", "off", "no"])] {
        for word in words {
            let json = format!(r#"{{"auto_hop": {}}}"#, !on);
            assert_eq!(fps(&json, &format!("SUREFOOT_FPS_AUTO_HOP={word}"), "").auto_hop, on, "{word}");
            assert_eq!(fps(&json, "", &format!("--fps-auto-hop {word}")).auto_hop, on, "{word}");
        }
    }
}

#[test]
fn flags_are_taken_out_and_all_else_is_left() {
    let mut arguments = words("game --fps-auto-hop map --fps-gravity=.5 --fps 60 --tps-gravity 1 -- --fps-friction 2");
    let settings = Layered::new().flags(&mut arguments).unwrap().finish();
    assert_eq!(settings, Ok(FirstPersonSettings::with(|it| (it.auto_hop, it.gravity) = (true, 0.5))));
    assert_eq!(arguments, words("game map --fps 60 --tps-gravity 1 -- --fps-friction 2"));
}

#[test]
fn an_error_names_its_layer_and_the_way_out() {
    for (json, variables, flags, message) in [
        (r#"{"gravty": 1}"#, "", "", r"C:\it's.json: there is no setting `gravty`; did you mean `gravity`?"),
        (r#"{"presets": "quake"}"#, "", "", "did you mean `preset`?"),
        (r#"{"max_speed": 1}"#, "", "", "did you mean `run_speed`?"),
        (r#"{"gravity": 1, "gravity": 2}"#, "", "", "`gravity` is set twice"),
        (r#"{"gravity": "low"}"#, "", "--fps-gravity 1", ".json: gravity: invalid type"),
        (r#"{"layers": 1.5}"#, "", "", "layers: invalid type"),
        ("{}", "DOT_FPS_MAX_SPEED=-1", "", "DOT_FPS_MAX_SPEED: run_speed is -1; it must be from 0 to 400"),
        ("{}", "SUREFOOT_FPS_GRAVITY=nan", "", "SUREFOOT_FPS_GRAVITY: gravity: invalid type"),
        ("{}", "", "--fps-preset quak", "--fps-preset: there is no preset `quak`; did you mean `quake`?"),
        ("{}", "", "--fps-gravity --port 1", "--fps-gravity: it needs a value"),
        ("{}", "", "--fps-autohop", "--fps-autohop: there is no setting `autohop`; did you mean `auto_hop`?"),
        ("{}", "", "--fps-radius 1 --fps-gravity 3", "--fps-radius: height is 1.8; it must be at least twice"),
    ] {
        let error = load::<FirstPersonSettings>(json, variables, flags).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_is_read_however_an_editor_saved_it() {
    let (text, file) =
        ("\u{feff}{\r\n\t\"gravity\": 5,\r\n\t\"layers\": 3.0\r\n}\r\n", tempfile::NamedTempFile::new().unwrap());
    let read = |bytes: Vec<u8>| {
        std::fs::write(&file, bytes).unwrap();
        Layered::new().file(&file)?.finish()
    };
    let wanted =
        Ok(FirstPersonSettings::with(|it| (it.gravity, it.layers) = (5.0, surefoot_collide::Layers::from_bits(3))));
    assert_eq!(read(text.into()), wanted);
    assert_eq!(read(text.encode_utf16().flat_map(u16::to_le_bytes).collect()), wanted);
    assert_eq!(read(text.encode_utf16().flat_map(u16::to_be_bytes).collect()), wanted);
    assert_eq!(load(text, "", ""), wanted);
    assert!(read(vec![b' '; 2 << 20]).unwrap_err().to_string().ends_with("larger than 1 MiB"));
    let missing = Layered::<FirstPersonSettings>::new().file(file.path().with_extension("gone"));
    assert!(missing.unwrap_err().to_string().contains(".gone: cannot be read"));
}

#[test]
fn fingerprints_name_each_difference() {
    let print = |gravity: f32, rulebook: Rulebook| {
        let third = third(60, |it| it.gravity = gravity).with_rulebook(rulebook);
        Switch::new("first", first(60)).with("third", third).unwrap().fingerprint()
    };
    let mut theirs = only("swim", Swim::with(|swim| swim.speed = 2.0));
    theirs.add_surface("ice", Surface::default()).unwrap();
    let (ours, theirs) = (print(9.81, only("swim", Swim::default())), print(20.0, theirs));
    assert_ne!(ours.hash(), theirs.hash());
    assert_eq!(
        ours.differences(&theirs)[..3],
        [
            "third.gravity is 9.81 here and 20 there",
            "third.modes.swim.speed is 3.8 here and 2 there",
            "third.surfaces.ice.acceleration is absent here and 1 there"
        ]
    );
    let sent: Fingerprint = serde_json::from_str(&serde_json::to_string(&ours).unwrap()).unwrap();
    assert_eq!((sent.hash(), sent.differences(&ours)), (ours.hash(), vec![]));
}
