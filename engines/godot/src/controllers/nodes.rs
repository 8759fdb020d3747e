use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use surefoot::motion::Layerable;

use super::scripted::{SurefootDrive2D, SurefootDrive3D};
use crate::characters::{SurefootArenaCharacter, SurefootCharacter2D, SurefootCharacter3D, is_character};
use crate::report::{Outcome, is_editing, refuse, warnings};
use crate::revision::{Revision, Sources};
use crate::settings::{
    Slot, SurefootArenaSettings, SurefootFirstPersonSettings, SurefootKinematic2DSettings, SurefootKinematic3DSettings,
    SurefootPlatformerSettings, SurefootThirdPersonSettings,
};

/// What makes a node a controller: a character builds itself again when it changes.
macro_rules! controller_node {
    ($(#[doc = $help:literal])+ $class:ident { $($fields:tt)* } { $($methods:tt)* } $({ $($virtuals:tt)* })?) => {
        $(#[doc = $help])+
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub(crate) struct $class {
            $($fields)*
            pub(super) revision: Revision,
            base: Base<Node>,
        }

        #[godot_api]
        impl INode for $class {
            fn on_notification(&mut self, what: NodeNotification) {
                if [NodeNotification::CHILD_ORDER_CHANGED, NodeNotification::PATH_RENAMED].contains(&what) {
                    self.revision.raise();
                }
                if what == NodeNotification::EDITOR_PRE_SAVE {
                    self.base_mut().update_configuration_warnings();
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_problems()
            }

            $($($virtuals)*)?
        }

        #[allow(unused_variables, reason = "a virtual method only tells the editor what to override")]
        #[godot_api]
        impl $class {
            /// What is wrong with the set-up, as the editor's warning shows it.
            #[func]
            fn get_problems(&self) -> PackedStringArray {
                warnings(self.check())
            }

            $($methods)*
        }
    };
}

macro_rules! controller {
    ($(#[doc = $help:literal])+ $class:ident, $settings:ident, $character:ident $(, { $($methods:tt)* } $({ $($fields:tt)* })?)?) => {
        controller_node! {
            $(#[doc = $help])+
            $class {
                /// Empty means the defaults, which a script gets as a resource that it can edit. An edit counts from the next
                /// tick. In a match all players share the prefab's: edit that on the server, and do not replace it.
                #[export]
                #[var(get, set)]
                settings: PhantomVar<Option<Gd<$settings>>>,
                pub(super) slot: Slot<$settings>,
                $($($($fields)*)?)?
            } {
                #[func]
                fn get_settings(&self) -> Option<Gd<$settings>> {
                    self.slot.get()
                }

                #[func]
                fn set_settings(&mut self, settings: Option<Gd<$settings>>) {
                    if is_editing() {
                        let warn = self.to_gd().callable("update_configuration_warnings");
                        self.slot.get().iter_mut().for_each(|old| old.disconnect("changed", &warn));
                        // The resource is still being written when it says so.
                        let deferred = godot::classes::object::ConnectFlags::DEFERRED;
                        settings.clone().iter_mut().for_each(|new| _ = new.connect_flags("changed", &warn, deferred));
                        warn.call_deferred(&[]);
                    }
                    self.slot.set(settings);
                }

                $($($methods)*)?
            } {
                fn on_validate_property(&self, property: &mut PropertyInfo) {
                    self.slot.validate("settings", property);
                }
            }
        }

        impl $class {
            fn check(&self) -> [Outcome; 2] {
                let settings = self.slot.read(&mut Sources::default());
                [check_parent::<$character>(&self.base()), settings.and_then(|settings| Ok(settings.check()?))]
            }
        }
    };
}

controller! {
    /// First-person movement, with air-strafing, bunny-hopping, surfing, stairs and crouching. Commands drive it.
    SurefootFirstPerson, SurefootFirstPersonSettings, SurefootCharacter3D
}

controller! {
    /// Third-person movement, which goes the camera's way and turns the character to face its travel. Commands drive it.
    SurefootThirdPerson, SurefootThirdPersonSettings, SurefootCharacter3D
}

controller! {
    /// Moves a character as its `walk` and `queue_jump` ask, with gravity, steps and slopes.
    SurefootKinematic3D, SurefootKinematic3DSettings, SurefootCharacter3D
}

controller! {
    /// Running and jumping in 2D, with coyote time, a jump buffer and wall jumps. Commands drive it.
    SurefootPlatformer, SurefootPlatformerSettings, SurefootCharacter2D
}

controller! {
    /// Moves a character by its `velocity`, as far as the world allows. It adds no gravity.
    SurefootKinematic2D, SurefootKinematic2DSettings, SurefootCharacter2D
}

controller! {
    /// Top-down, thrust or blob movement, inside the settings' bounds. In a switch, the first one's bounds and mass rules
    /// count, and its `layers`.
    SurefootArena, SurefootArenaSettings, SurefootArenaCharacter, {
        #[func]
        fn set_layers(&mut self, layers: u32) {
            self.layers = layers;
            self.revision.raise();
        }
    } {
        /// The layers whose bodies block it. A match keeps those of the prefab.
        #[export(flags_2d_physics)]
        #[var(set)]
        #[init(val = u32::MAX)]
        pub(super) layers: u32,
    }
}

controller! {
    /// A 3D controller of your own: extend it and write `_drive`. Its ticks are replayed, so it holds only settings, as
    /// exported variables, which the handshake compares. What it remembers goes in `SurefootDrive3D.set_data`.
    SurefootController3D, SurefootKinematic3DSettings, SurefootCharacter3D, {
        /// Takes one tick.
        #[func(virtual, gd_self)]
        fn drive(this: Gd<Self>, drive: Gd<SurefootDrive3D>) {}

        /// Runs when a switch hands a character to this controller. It can read the position, the velocity and the look,
        /// which are handed over as they are. `set_data` and `face` count here.
        #[func(virtual, gd_self)]
        fn activate(this: Gd<Self>, drive: Gd<SurefootDrive3D>) {}
    }
}

controller! {
    /// A 2D controller of your own: extend it and write `_drive`. Its ticks are replayed, so it holds only settings, as
    /// exported variables, which the handshake compares. What it remembers goes in `SurefootDrive2D.set_data`.
    SurefootController2D, SurefootKinematic2DSettings, SurefootCharacter2D, {
        /// Takes one tick.
        #[func(virtual, gd_self)]
        fn drive(this: Gd<Self>, drive: Gd<SurefootDrive2D>) {}

        /// Runs when a switch hands a character to this controller. `set_data` counts here; the position and
        /// the velocity are handed over afterwards.
        #[func(virtual, gd_self)]
        fn activate(this: Gd<Self>, drive: Gd<SurefootDrive2D>) {}
    }
}

controller_node! {
    /// Hands a character from one of its child controllers to another, with its position, velocity and look. A character
    /// starts under the first, and its `controller` is the name of the node that it is under.
    SurefootSwitch {
        /// The `Surefoot` buttons, such as `Surefoot.USE`, that go on to the next controller. A client predicts that. For
        /// a key, bind it to the button's action in the Input Map.
        #[export(flags = (Jump, Crouch, Sprint, Walk, Aim, Fire, Use, Ability))]
        #[var(set)]
        pub(super) cycle_buttons: i64,
    } {
        #[func]
        fn set_cycle_buttons(&mut self, buttons: i64) {
            self.cycle_buttons = buttons;
            self.revision.raise();
            if let Some(refusal) = check_buttons(buttons).err().filter(|_| !is_editing()) {
                refusal.at(&self.to_gd().upcast()).warn();
            }
        }
    }
}

impl SurefootSwitch {
    fn check(&self) -> [Outcome; 3] {
        let is_on_character = self.base().get_parent().is_some_and(|parent| is_character(&parent));
        let has_controllers = self.base().get_children().iter_shared().any(|child| is_controller(&child));
        [
            if is_on_character { Ok(()) } else { refuse("its parent must be a Surefoot character") },
            if has_controllers { Ok(()) } else { refuse("it needs controllers as children") },
            check_buttons(self.cycle_buttons),
        ]
    }
}

/// A character's controllers, whether below a switch or not.
pub(crate) fn controllers_of(character: &Gd<Node>) -> Vec<Gd<Node>> {
    let opened =
        |node: Gd<Node>| if node.is_dynamic_class_of::<SurefootSwitch>() { controllers_of(&node) } else { vec![node] };
    character.get_children().iter_shared().filter(is_controller).flat_map(opened).collect()
}

/// Gives a character the settings resources of another instance of its scene.
pub(crate) fn share_settings(from: &Gd<Node>, to: &Gd<Node>) {
    for (from, mut to) in controllers_of(from).into_iter().zip(controllers_of(to)) {
        to.set("settings", &from.get("settings"));
    }
}

/// The code of a digit's or a letter's key fits in the buttons' bits, but as a mix that no game wants.
fn check_buttons(bits: i64) -> Outcome {
    if u8::try_from(bits).is_ok_and(|bits| !matches!(bits, b'1'..=b'9' | b'A'..=b'Z')) {
        return Ok(());
    }
    refuse(format!(
        "`cycle_buttons` takes buttons such as `Surefoot.USE`, and {bits} is a key's code or has unknown bits: for a key, \
         bind it to an action such as `surefoot_use`"
    ))
}

pub(super) fn is_controller(node: &Gd<Node>) -> bool {
    let names =
        ["FirstPerson", "ThirdPerson", "Kinematic3D", "Controller3D", "Platformer", "Kinematic2D", "Controller2D"];
    let class = node.get_class().to_string();
    class.strip_prefix("Surefoot").is_some_and(|name| names.contains(&name) || ["Arena", "Switch"].contains(&name))
}

fn check_parent<C: GodotClass + Inherits<Node>>(controller: &Node) -> Outcome {
    let parent = controller.get_parent();
    let in_switch = parent.as_ref().filter(|parent| parent.is_dynamic_class_of::<SurefootSwitch>());
    let character = in_switch.map_or(parent.clone(), |switch| switch.get_parent());
    if character.is_some_and(|character| character.is_dynamic_class_of::<C>()) {
        return Ok(());
    }
    refuse(format!("its parent must be a {}, or a SurefootSwitch below one", C::class_id()))
}
