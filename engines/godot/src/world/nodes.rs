//! The world nodes.

use std::rc::Rc;

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::global::Error;
use godot::prelude::*;
use surefoot::collide::{Body, Body2d, Hit, Hit2d, Moment, Queries, Queries2d};

use super::{Dimension, Planar, Realm, Spatial};
use crate::names::layers;
use crate::placement::Across;
use crate::report::{given, is_editing, logged, report, warnings};
use crate::rules::SurefootRulebook;

/// After the game's own scripts, so that a tick sees this frame's commands and platforms.
const PRIORITY: i32 = 100;
const TREE_SIGNALS: [&str; 2] = ["node_added", "node_removed"];

macro_rules! world {
    (
        $(#[doc = $help:literal])+ $class:ident, $base:ident, $interface:ident, $notification:ident, $dimension:ident,
        $vector:ident, $hit:ident, $ball:expr; { $($fields:tt)* } { $($methods:tt)* }
    ) => {
        $(#[doc = $help])+
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub(crate) struct $class {
            /// Whether it steps in every physics frame. If not, call `step`.
            #[export]
            #[init(val = true)]
            auto_step: bool,
            $($fields)*
            pub(super) realm: Rc<Realm<$dimension>>,
            listener: Option<Callable>,
            base: Base<$base>,
        }

        // A script's `_ready` or `_physics_process` would replace this class's own, but notifications reach both.
        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                let realm = self.realm.clone();
                match what {
                    $notification::ENTER_TREE => {
                        realm.set_root(self.base().instance_id());
                        if !is_editing() {
                            let listener = listen(&realm, &mut self.base_mut());
                            self.listener = Some(listener);
                        }
                    }
                    $notification::EXIT_TREE => {
                        let mut tree = self.base().get_tree();
                        if let Some(listener) = self.listener.take() {
                            TREE_SIGNALS.iter().for_each(|signal| tree.disconnect(*signal, &listener));
                        }
                    }
                    $notification::READY if !is_editing() => {
                        let _reentrant = self.base_mut();
                        if !realm.is_in_match() {
                            logged(realm.restart());
                        }
                    }
                    $notification::PHYSICS_PROCESS if self.auto_step && !is_editing() && !realm.is_in_match() => {
                        let _reentrant = self.base_mut();
                        logged(realm.step_alone());
                    }
                    $notification::EDITOR_PRE_SAVE => self.base_mut().update_configuration_warnings(),
                    _ => {}
                }
            }

            #[func(gd_self)]
            fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
                Self::get_problems(this)
            }
        }

        #[godot_api]
        impl $class {
            /// After each tick, once the characters have moved and sent their own signals.
            #[signal]
            fn ticked(tick: i64);

            /// On a client: the server has removed, disabled or reshaped every shape of this body. The node is left alone.
            #[signal]
            fn body_removed(body: Gd<Node>);

            /// Runs one tick. In a match the `SurefootNet` does that.
            #[func(gd_self)]
            fn step(this: Gd<Self>) -> Error {
                let realm = this.bind().realm.clone();
                report(realm.step_alone())
            }

            /// The last tick. Inside a step, it is the one being stepped or replayed, which queries then ask about.
            #[func]
            fn get_tick(&self) -> i64 {
                self.realm.tick.get() as i64
            }

            /// Reads a node and all below it again. Call it after editing tiles, cells, CSG, polygons, paths or marks. A
            /// moving body that has been put elsewhere then jumps there, without pushing or carrying anyone.
            #[func]
            fn refresh(&self, node: Variant) {
                logged(given(&node).map_err(|refusal| refusal.of("refresh"))).inspect(|node| self.realm.note_all(node));
            }

            /// What is wrong with the set-up, as the editor's warning shows it.
            #[func(gd_self)]
            fn get_problems(this: Gd<Self>) -> PackedStringArray {
                let realm = this.bind().realm.clone();
                warnings(realm.check(&this.upcast()))
            }

            /// The first solid on a line: its `collider`, `position`, `normal`, `surface` and the `fraction` of the way.
            /// It is empty if there is none. Unlike Godot's own queries, it replays exactly. It does not see characters.
            #[func]
            fn intersect_ray(&self, from: $vector, to: $vector, #[opt(default = -1)] mask: i64) -> VarDictionary {
                self.query(|scene| {
                    scene.at(Moment(self.realm.tick.get())).ray(from.across(), (to - from).across(), layers(mask))
                })
            }

            /// Like `intersect_ray`, for a ball whose centre goes along the line.
            #[func]
            fn sweep_ball(&self, from: $vector, to: $vector, radius: f32, #[opt(default = -1)] mask: i64) -> VarDictionary {
                self.query(|scene| {
                    let ball = logged($ball(radius).map_err(Into::into))?;
                    scene.at(Moment(self.realm.tick.get())).sweep(&ball, from.across(), (to - from).across(), layers(mask))
                })
            }

            $($methods)*
        }

        impl $class {
            fn query(&self, ask: impl FnOnce(&<$dimension as Dimension>::Scene) -> Option<$hit>) -> VarDictionary {
                self.realm.catch_up();
                let hit = self.realm.ledger.try_borrow().ok().and_then(|ledger| ask(ledger.scene()));
                hit.map_or_else(VarDictionary::new, |found| {
                    let mut entry = crate::placement::found(found.point, found.normal, found.surface, found.fraction);
                    entry.set("collider", &self.realm.node_of(found.solid).to_variant());
                    entry
                })
            }
        }
    };
}

world! {
    /// Makes a collision world of the bodies below it, and steps the characters below it. Collision shapes, CSG with
    /// `use_collision` and grid maps are solid, and an `Area3D` with a trigger's mark is a trigger.
    SurefootWorld3D, Node3D, INode3D, Node3DNotification, Spatial, Vector3, Hit,
    |radius: f32| Body::sphere(radius).and_then(|ball| ball.with_offset([0.0, -radius, 0.0]));
    {
        /// What surfaces and triggers do, and the modes that characters can be in.
        #[export]
        #[var(set)]
        rulebook: Option<Gd<SurefootRulebook>>,
    }
    {
        #[func]
        fn set_rulebook(&mut self, rulebook: Option<Gd<SurefootRulebook>>) {
            self.realm.set_rulebook(rulebook.clone());
            self.rulebook = rulebook;
        }
    }
}

world! {
    /// Makes a collision world of the bodies and tile map layers below it, and steps the characters below it.
    SurefootWorld2D, Node2D, INode2D, CanvasItemNotification, Planar, Vector2, Hit2d, Body2d::circle; {} {}
}

fn listen<D: Dimension>(realm: &Rc<Realm<D>>, world: &mut Node) -> Callable {
    world.set_physics_process(true);
    if world.get_physics_process_priority() == 0 {
        world.set_physics_process_priority(PRIORITY);
    }
    let realm = Rc::downgrade(realm);
    let listener = Callable::from_fn("note_body", move |arguments| {
        if let (Some(realm), Some(Ok(node))) = (realm.upgrade(), arguments.first().map(|node| node.try_to())) {
            realm.note(&node);
        }
    });
    TREE_SIGNALS.iter().for_each(|signal| _ = world.get_tree().connect(*signal, &listener));
    listener
}
