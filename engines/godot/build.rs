//! Writes a Resource class for each of the library's structs of settings. Godot shows help, and GDScript checks and
//! completes names, only for properties that a class registers.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;
use surefoot_arena::ArenaSettings;
use surefoot_motion::*;

const BUTTONS: &str = "Jump,Crouch,Sprint,Walk,Aim,Fire,Use,Ability";

fn main() {
    let classes = [
        layered::<FirstPersonSettings>("FirstPersonSettings", "How a `SurefootFirstPerson` moves."),
        layered::<ThirdPersonSettings>("ThirdPersonSettings", "How a `SurefootThirdPerson` moves."),
        layered::<KinematicSettings>("Kinematic3DSettings", "The body and the limits of a 3D kinematic controller."),
        layered::<PlatformerSettings>("PlatformerSettings", "How a `SurefootPlatformer` moves."),
        layered::<Kinematic2dSettings>("Kinematic2DSettings", "The body and the limits of a 2D kinematic controller."),
        layered::<ArenaSettings>("ArenaSettings", "An arena's bounds, movement, mass rules, pellets and camera."),
        plain::<ViewSettings>("ViewSettings", "How a `SurefootView` follows its character."),
        plain::<OrbitSettings>("OrbitSettings", "How a `SurefootOrbit` follows its character."),
        plain::<LookSettings>("LookSettings", "How the mouse turns a player's view."),
        plain::<StickSettings>("StickSettings", "The dead zone and the turning speed of a gamepad."),
        plain::<Surface>("Surface", "How one kind of ground behaves. Name it in a `SurefootRulebook`."),
        plain::<Modifier>("Modifier", "A change to movement, for a time. Name it in a `SurefootRulebook`."),
        plain::<Ladder>("Ladder", "The mode for climbing. Name it in a `SurefootRulebook`."),
        plain::<Swim>("Swim", "The mode for water. Name it in a `SurefootRulebook`."),
        plain::<Noclip>("Noclip", "The mode for flying through solids. Name it in a `SurefootRulebook`."),
        plain::<CrouchSlide>("CrouchSlide", "The mode for sliding. Name it in a `SurefootRulebook`."),
    ];
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("settings.rs"), classes.concat()).expect("the folder is the build's own");
    println!("cargo::rerun-if-changed=build.rs");
}

fn plain<S: Describe>(name: &str, help: &str) -> String {
    class::<S>(name, help, "", "")
}

fn layered<S: Layerable>(name: &str, help: &str) -> String {
    let presets: Vec<_> = S::presets().map(|(name, _)| name).collect();
    let field = format!(
        r#"/// Setting this replaces every value with a preset's. It reads `custom` once they match none.
        #[var(get, set, hint = ENUM, hint_string = "{},custom", usage_flags = [EDITOR])] preset: PhantomVar<GString>,"#,
        presets.join(",")
    );
    let methods = r#"
        #[func] fn get_preset(&self) -> GString { self.sheet.preset().into() }
        #[func] fn set_preset(&mut self, name: GString) {
            report(self.sheet.apply_preset(&name.to_string()));
            self.base_mut().emit_changed();
        }
        /// Overrides these values with a JSON file's, then with the environment's, then with the flags after `--`.
        /// On an error nothing changes.
        #[func] fn load_layers(&mut self, #[opt(default = "")] file: GString) -> Error {
            let outcome = report(self.sheet.load_layers(&file));
            self.base_mut().emit_changed();
            outcome
        }"#;
    class::<S>(name, help, &field, methods)
}

fn class<S: Describe>(name: &str, help: &str, more_fields: &str, more_methods: &str) -> String {
    let settings = std::any::type_name::<S>().rsplit("::").next().expect("a type has a name");
    let (mut fields, mut methods) = (more_fields.to_owned(), more_methods.to_owned());
    for setting in S::describe() {
        let (Setting { name, help, .. }, (kind, hint)) = (&setting, export(&setting, settings));
        let usage = if kind == "Variant" { "STORAGE, EDITOR, NIL_IS_VARIANT" } else { "STORAGE, EDITOR" };
        let _ = write!(
            fields,
            "\n/// {help}\n#[var(get, set, {hint} usage_flags = [{usage}])] {name}: PhantomVar<{kind}>,"
        );
        let _ = write!(
            methods,
            r#"
            #[func] fn get_{name}(&self) -> {kind} {{ self.sheet.get("{name}") }}
            #[func] fn set_{name}(&mut self, value: {kind}) {{
                self.sheet.set("{name}", value.to_variant());
                self.base_mut().emit_changed();
            }}"#
        );
    }
    format!(
        r#"/// {help}
        #[derive(GodotClass)]
        #[class(init, tool, base = Resource)]
        pub(crate) struct Surefoot{name} {{ {fields} sheet: Sheet<{settings}>, base: Base<Resource> }}
        #[godot_api]
        impl Surefoot{name} {{ {methods} }}
        impl HasSheet for Surefoot{name} {{
            type Settings = {settings};
            fn sheet(&self) -> &Sheet<{settings}> {{ &self.sheet }}
        }}
        "#
    )
}

/// The type that GDScript sees, and the hint for the inspector. `Sheet` converts them alike.
fn export(setting: &Setting, settings: &str) -> (&'static str, String) {
    let hint = |hint: &str, text: &str| format!(r#"hint = {hint}, hint_string = "{text}","#);
    let range = |step: f32| {
        let range = setting.range.as_ref();
        range.map_or(String::new(), |range| hint("RANGE", &format!("{},{},{step}", range.start(), range.end())))
    };
    let is_2d = ["PlatformerSettings", "Kinematic2dSettings"].contains(&settings);
    match (setting.name, &setting.default) {
        ("layers", _) => ("i64", hint(if is_2d { "LAYERS_2D_PHYSICS" } else { "LAYERS_3D_PHYSICS" }, "")),
        ("points", _) => ("PackedVector3Array", String::new()),
        ("feel", _) => ("GString", hint("ENUM", "top_down,thrust,blob")),
        ("motion_mode", _) => ("GString", hint("ENUM", "surface,free")),
        ("shape", Value::String(_)) => ("GString", hint("ENUM", "capsule,sphere,box,hull")),
        (_, Value::Object(_)) => {
            ("Option<Gd<Shape2D>>", hint("RESOURCE_TYPE", "RectangleShape2D,CircleShape2D,CapsuleShape2D"))
        }
        (_, Value::Null) => ("Variant", String::new()),
        (_, Value::Bool(_)) => ("bool", String::new()),
        (_, Value::String(_)) => ("GString", String::new()),
        // The inspector rounds to steps from the minimum, which must not move a value that is left as it is.
        (_, Value::Number(number)) if number.is_f64() => ("f64", range(0.0001)),
        (_, Value::Number(_)) => ("i64", range(1.0)),
        (_, Value::Array(items)) => match items.as_slice() {
            [Value::Number(_), _] => ("Vector2", String::new()),
            [Value::Number(_), _, _] => ("Vector3", String::new()),
            _ => ("i64", hint("FLAGS", BUTTONS)),
        },
    }
}
