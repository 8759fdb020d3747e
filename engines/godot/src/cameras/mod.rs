//! Cameras that follow the character above them.

mod veil;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::camera_3d::KeepAspect;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{Camera2D, Camera3D, ICamera2D, ICamera3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use surefoot::arena::CameraRig;
use surefoot::collide::Moment;
use surefoot::motion::{Camera, Events, FirstPersonView, Frame, Orbit};

use self::veil::Veil;
use crate::characters::{Listener, Pawn, Puppet, SurefootArenaCharacter, SurefootCharacter3D, Walker};
use crate::controllers::controllers_of;
use crate::placement::{Across, matrix};
use crate::report::{Outcome, alive, is_editing, logged, refuse, warnings};
use crate::revision::Sources;
use crate::settings::{Slot, SurefootOrbitSettings, SurefootViewSettings};

/// After the netcode and the game's scripts have placed the character.
const PRIORITY: i32 = 100;

macro_rules! camera {
    (
        $(#[doc = $help:literal])+ $class:ident, $settings:ident, $rig:ident, $kept:ident,
        { $($fields:tt)* } { $($methods:tt)* }
    ) => {
        $(#[doc = $help])+
        #[derive(GodotClass)]
        #[class(init, tool, base = Camera3D)]
        pub(crate) struct $class {
            /// Empty means the defaults, which a script gets as a resource that it can edit.
            #[export]
            #[var(get, set)]
            settings: PhantomVar<Option<Gd<$settings>>>,
            /// Whether it makes itself the current camera when its character is this machine's player.
            #[export]
            #[init(val = true)]
            takes_over: bool,
            /// If its character has a switch: the name of the controller node under which it takes over. Empty means any.
            #[export]
            controller: StringName,
            $($fields)*
            rig: Rc<RefCell<Option<$rig>>>,
            slot: Slot<$settings>,
            sources: Sources,
            was_wanted: Option<bool>,
            /// What it has done to its character, its input and its model.
            link: Link,
            base: Base<Camera3D>,
        }

        #[godot_api]
        impl ICamera3D for $class {
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::ENTER_TREE if !is_editing() => {
                        self.base_mut().set_keep_aspect_mode(KeepAspect::$kept);
                        follow_each_frame(&mut self.base_mut());
                    }
                    Node3DNotification::EXIT_TREE => self.link = Link::default(),
                    Node3DNotification::PROCESS if !is_editing() => _ = self.update(),
                    Node3DNotification::EDITOR_PRE_SAVE => self.base_mut().update_configuration_warnings(),
                    _ => {}
                }
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                self.slot.validate("settings", property);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_problems()
            }
        }

        #[godot_api]
        impl $class {
            /// What is wrong with the set-up, as the editor's warning shows it.
            #[func]
            fn get_problems(&self) -> PackedStringArray {
                let character = above::<SurefootCharacter3D>(&self.base());
                let chosen = character.and_then(|character| check_controller(&character.upcast(), &self.controller));
                warnings([chosen, self.build(&mut Sources::default()).map(drop)])
            }

            #[func]
            fn get_settings(&self) -> Option<Gd<$settings>> {
                self.slot.get()
            }

            #[func]
            fn set_settings(&mut self, settings: Option<Gd<$settings>>) {
                self.slot.set(settings);
            }

            $($methods)*
        }

        impl $class {
            fn build(&self, sources: &mut Sources) -> Outcome<$rig> {
                Ok($rig::new(self.slot.read(sources)?)?)
            }

            fn update(&mut self) -> Option<()> {
                let character = above::<SurefootCharacter3D>(&self.base()).ok()?;
                let is_chosen = self.controller.is_empty() || character.bind().get_controller() == self.controller;
                let puppet = character.bind().puppet();
                let is_wanted = self.takes_over && puppet.is_mine() && is_chosen;
                if self.was_wanted.replace(is_wanted) != Some(is_wanted) && self.takes_over {
                    // Godot makes the first camera current, even if it is another player's.
                    self.base_mut().set_current(is_wanted);
                }
                if self.sources.are_stale() {
                    let mut sources = Sources::default();
                    let built = logged(self.build(&mut sources).map_err(|refusal| refusal.at(&self.to_gd().upcast())));
                    self.rig.replace_with(|old| built.or(old.take()));
                    (self.sources, self.link) = (sources, Link::default());
                }
                let (state, fraction) = puppet.drawn();
                let body = puppet.driver()?.controller.body(&state)?;
                let look = puppet.input().map_or(state.look, |input| input.bind().sampler.look);
                let seconds = self.base().get_process_delta_time() as f32;
                let camera = self.aim(&puppet, &Frame::new(&state, &body, look, seconds).at_tick_fraction(fraction))?;
                let placement = Transform3D::new(matrix(camera.rotation).across(), camera.position.across());
                self.base_mut().set_global_transform(placement);
                self.base_mut().set_fov(camera.field_of_view.clamp(1.0, 179.0));
                Some(())
            }
        }
    };
}

#[derive(Default)]
struct Link {
    listener: Option<Rc<Listener<Walker>>>,
    limits_pitch: Option<bool>,
    veil: Veil,
}

camera! {
    /// A first-person camera for the `SurefootCharacter3D` above it. It turns at the frame rate, follows a crouch, smooths
    /// steps, dips on landing and widens with speed. It sets its own transform, and its `fov`, as a width, from the
    /// settings' `field_of_view`.
    SurefootView, SurefootViewSettings, FirstPersonView, WIDTH, {
        /// While this is the current camera, the meshes at and below this node are not drawn, but cast their shadows.
        #[export]
        #[var(get)]
        hidden_model: Option<Gd<Node3D>>,
    } {
        #[func]
        fn get_hidden_model(&self) -> Option<Gd<Node3D>> {
            self.hidden_model.as_ref().and_then(alive)
        }
    }
}

camera! {
    /// A third-person camera on a spring arm, for the `SurefootCharacter3D` above it. It never enters a solid. It sets
    /// its own transform, and its `fov`, as a height, from the settings' `field_of_view`.
    SurefootOrbit, SurefootOrbitSettings, Orbit, HEIGHT, {} {
        /// Goes over to the other shoulder.
        #[func]
        fn swap_shoulder(&self) {
            self.rig.borrow_mut().iter_mut().for_each(Orbit::swap_shoulder);
        }
    }
}

impl SurefootView {
    fn aim(&mut self, puppet: &Puppet<Walker>, frame: &Frame) -> Option<Camera> {
        let model = self.get_hidden_model().filter(|_| self.base().is_current());
        self.link.veil.cover(model.map(Gd::upcast));
        if self.link.listener.is_none() {
            let rig = self.rig.clone();
            let follow = move |events: &Events| rig.borrow_mut().iter_mut().for_each(|view| view.follow(events));
            puppet.listen(self.link.listener.insert(Rc::new(follow)));
        }
        Some(self.rig.borrow_mut().as_mut()?.update(frame))
    }
}

impl SurefootOrbit {
    fn aim(&mut self, puppet: &Puppet<Walker>, frame: &Frame) -> Option<Camera> {
        let is_current = self.base().is_current();
        if let Some(mut input) = puppet.input()
            && self.link.limits_pitch.replace(is_current) != Some(is_current)
        {
            input.bind_mut().limit_to(self.rig.borrow().clone().filter(|_| is_current));
        }
        let realm = puppet.realm()?;
        let ledger = realm.ledger.try_borrow().ok()?;
        Some(self.rig.borrow_mut().as_mut()?.update(frame, &ledger.scene().at(Moment(realm.tick.get()))))
    }
}

/// Follows the `SurefootArenaCharacter` above it, zooms out as that grows or splits, and stays inside the arena. Its
/// settings are among the arena's. It becomes the current camera when the character is this machine's player.
#[derive(GodotClass)]
#[class(init, tool, base = Camera2D)]
struct SurefootArenaCamera {
    rig: Option<(std::sync::Arc<crate::controllers::ArenaRules>, CameraRig)>,
    was_mine: Option<bool>,
    base: Base<Camera2D>,
}

#[godot_api]
impl ICamera2D for SurefootArenaCamera {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            // Before it enters the tree, where Godot would warn of an interpolated camera.
            CanvasItemNotification::PARENTED if !is_editing() => follow_each_frame(&mut self.base_mut()),
            CanvasItemNotification::PROCESS if !is_editing() => _ = self.update(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }
}

#[godot_api]
impl SurefootArenaCamera {
    /// What is wrong with the set-up, as the editor's warning shows it.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        warnings([above::<SurefootArenaCharacter>(&self.base()).map(drop)])
    }

    /// Has the next frame jump to the character, as after a respawn.
    #[func]
    fn snap(&mut self) {
        self.rig.iter_mut().for_each(|(_, rig)| rig.snap());
    }

    fn update(&mut self) -> Option<()> {
        let puppet = above::<SurefootArenaCharacter>(&self.base()).ok()?.bind().puppet();
        let (is_mine, rules) = (puppet.is_mine(), puppet.driver()?.controller.clone());
        if self.was_mine.replace(is_mine) != Some(is_mine) {
            self.base_mut().set_enabled(is_mine);
            is_mine.then(|| self.base_mut().make_current());
        }
        if self.rig.as_ref().is_none_or(|(built_from, _)| !std::sync::Arc::ptr_eq(built_from, &rules)) {
            self.rig = CameraRig::new(&rules.settings).ok().map(|rig| (rules, rig));
        }
        let (seconds, window) = (self.base().get_process_delta_time() as f32, self.base().get_viewport_rect().size);
        let view = self.rig.as_mut()?.1.follow(&puppet.drawn().0, seconds);
        self.base_mut().set_global_position(view.centre.across());
        let zoom = Some(view.scale(window.across())).filter(|zoom| *zoom > 0.0)?;
        self.base_mut().set_zoom(Vector2::splat(zoom));
        Some(())
    }
}

fn follow_each_frame(camera: &mut Node) {
    camera.set_process(true);
    camera.set_process_priority(PRIORITY);
    camera.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    // Or it would be dragged between frames by its character's own interpolation.
    camera.set("top_level", &true.to_variant());
}

fn check_controller(character: &Gd<Node>, name: &StringName) -> Outcome {
    if name.is_empty() || controllers_of(character).iter().any(|controller| controller.get_name() == *name) {
        return Ok(());
    }
    refuse(format!("its character has no controller `{name}`, so it never takes over"))
}

fn above<C: Inherits<Node>>(camera: &Node) -> Outcome<Gd<C>> {
    let found =
        std::iter::successors(camera.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok());
    found.ok_or_else(|| format!("it must be below a {}", C::class_id()).into())
}
