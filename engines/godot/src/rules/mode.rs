use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use surefoot::motion::{Fingerprint, Flow, Mode, Motor};

use super::motor::SurefootMotor;
use crate::loan::Loan;
use crate::report::call_script;
use crate::revision::{Revision, Sources};

/// A way of moving that takes over from the controller for a time. Extend it, and name it in a `SurefootRulebook`.
///
/// One resource serves every character, and its ticks are replayed. So it holds only settings, as exported variables,
/// which the handshake compares. What it remembers goes in `SurefootMotor.set_data`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub(crate) struct SurefootMode {
    /// It interrupts modes of a lower priority. Noclip has 300, the ladder 200, swimming 100 and the slide 0.
    #[export]
    #[var(set)]
    priority: i32,
    /// Whether solids push and carry the character while it is in this mode.
    #[export]
    #[var(set)]
    #[init(val = true)]
    collides: bool,
    revision: Revision,
    base: Base<Resource>,
}

// These tell the editor what a script can override. `ScriptedMode` calls them in a way that survives a faulty script.
#[expect(unused_variables)]
#[godot_api]
impl SurefootMode {
    #[func]
    fn set_priority(&mut self, priority: i32) {
        self.priority = priority;
        self.revision.raise();
    }

    #[func]
    fn set_collides(&mut self, collides: bool) {
        self.collides = collides;
        self.revision.raise();
    }

    /// Takes one tick: changes the velocity, and calls `motor.move` once. Returns whether the mode goes on.
    #[func(virtual)]
    fn step(&self, motor: Gd<SurefootMotor>) -> bool {
        false
    }

    /// Asked on each tick in no mode, or in one of a lower priority. Without it, only the character's `mode` enters.
    #[func(virtual)]
    fn should_enter(&self, motor: Gd<SurefootMotor>) -> bool {
        false
    }

    /// Runs before the first step.
    #[func(virtual)]
    fn enter(&self, motor: Gd<SurefootMotor>) {}

    /// Runs when the mode ends or is interrupted.
    #[func(virtual)]
    fn exit(&self, motor: Gd<SurefootMotor>) {}
}

/// It holds an id, as a mode must be fit for any thread. The add-on uses only the main one.
pub(super) struct ScriptedMode {
    script: InstanceId,
    priority: i32,
    collides: bool,
    fingerprint: Fingerprint,
}

impl ScriptedMode {
    pub(super) fn new(mode: &Gd<SurefootMode>, sources: &mut Sources) -> Self {
        sources.add(&mode.bind().revision);
        let (priority, collides) = (mode.bind().priority, mode.bind().collides);
        let fingerprint = fingerprint_of_script(&mode.clone().upcast());
        let fingerprint = fingerprint.with("priority", &priority).with("collides", &collides);
        Self { script: mode.instance_id(), priority, collides, fingerprint }
    }

    fn call(&self, method: &str, motor: &mut Motor) -> bool {
        let Ok(script) = Gd::try_from_instance_id(self.script) else { return false };
        Loan::during(motor, |loan| call_script(&script, method, vslice![SurefootMotor::new(loan)]).booleanize())
    }
}

impl Mode for ScriptedMode {
    fn step(&self, motor: &mut Motor) -> Flow {
        if self.call("_step", motor) { Flow::Stay } else { Flow::Leave }
    }

    fn should_enter(&self, motor: &mut Motor) -> bool {
        self.call("_should_enter", motor)
    }

    fn enter(&self, motor: &mut Motor) {
        self.call("_enter", motor);
    }

    fn exit(&self, motor: &mut Motor) {
        self.call("_exit", motor);
    }

    fn priority(&self) -> i32 {
        self.priority
    }

    fn collides(&self) -> bool {
        self.collides
    }

    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint.clone()
    }
}

/// A script's exported values. Objects are left out, as their text differs between processes.
pub(crate) fn fingerprint_of_script(object: &Gd<Object>) -> Fingerprint {
    let exported = (PropertyUsageFlags::SCRIPT_VARIABLE | PropertyUsageFlags::STORAGE).ord() as i64;
    object.get_property_list().iter_shared().fold(Fingerprint::default(), |fingerprint, property| {
        let is_exported = property.get_or_nil("usage").try_to::<i64>().is_ok_and(|usage| usage & exported == exported);
        let name = property.get_or_nil("name").to_string();
        match is_exported.then(|| object.get(&name)) {
            Some(value) if value.get_type() != VariantType::OBJECT => {
                fingerprint.with(&name, &godot::global::var_to_str(&value).to_string())
            }
            _ => fingerprint,
        }
    })
}
