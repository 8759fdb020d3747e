//! Describes the settings, from which the package's build writes their TypeScript. No browser downloads this.

use serde_json::{Value, json};
use surefoot::arena::ArenaSettings;
use surefoot::motion::{
    CrouchSlide, Describe, FirstPersonSettings, Kinematic2dSettings, KinematicSettings, Ladder, Layerable,
    LookSettings, Modifier, Noclip, OrbitSettings, PlatformerSettings, Setting, StickSettings, Surface, Swim,
    ThirdPersonSettings, ViewSettings,
};
use wasm_bindgen::prelude::*;

/// For each type: its name, its presets and its fields, as JSON.
#[wasm_bindgen]
pub fn describe_settings() -> String {
    let all = [
        ("FirstPersonSettings", with_presets::<FirstPersonSettings>()),
        ("ThirdPersonSettings", with_presets::<ThirdPersonSettings>()),
        ("KinematicSettings", with_presets::<KinematicSettings>()),
        ("Kinematic2dSettings", with_presets::<Kinematic2dSettings>()),
        ("PlatformerSettings", with_presets::<PlatformerSettings>()),
        ("ArenaSettings", with_presets::<ArenaSettings>()),
        ("LookSettings", (LookSettings::describe(), vec![])),
        ("StickSettings", (StickSettings::describe(), vec![])),
        ("ViewSettings", (ViewSettings::describe(), vec![])),
        ("OrbitSettings", (OrbitSettings::describe(), vec![])),
        ("SurfaceSettings", (Surface::describe(), vec![])),
        ("ModifierSettings", (Modifier::describe(), vec![])),
        ("LadderSettings", (Ladder::describe(), vec![])),
        ("SwimSettings", (Swim::describe(), vec![])),
        ("SlideSettings", (CrouchSlide::describe(), vec![])),
        ("NoclipSettings", (Noclip::describe(), vec![])),
    ];
    let field = |Setting { name, help, default, range, .. }| {
        json!([name, help, default, range.map(|range| [*range.start(), *range.end()])])
    };
    let describe = |(name, (fields, presets)): (&str, (Vec<Setting>, Vec<&str>))| {
        json!([name, presets, fields.into_iter().map(field).collect::<Value>()])
    };
    all.into_iter().map(describe).collect::<Value>().to_string()
}

fn with_presets<S: Layerable>() -> (Vec<Setting>, Vec<&'static str>) {
    (S::describe(), S::presets().map(|(name, _)| name).collect())
}
