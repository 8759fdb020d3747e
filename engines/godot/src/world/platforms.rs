//! Paths for bodies. A path has a pose for every tick, so clients predict it exactly, as they cannot an animation.

use godot::prelude::*;
use surefoot::collide::{Path, Path2d};

use crate::placement::Across;
use crate::report::{refuse, warnings};

macro_rules! platform {
    ($class:ident, $dimension:ty, $path:ident, $vector:ident, $stops:ident, $turn:ident, $across_turn:expr) => {
        /// Moves its parent, which must be a body, along a path that clients predict exactly. Offsets and turns are in the
        /// world's directions, from where the body starts. A turn is in degrees: in 3D, an axis times an angle.
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub(crate) struct $class {
            /// The offsets that it goes to, in order, from where the body starts. That is itself the first stop, so leave
            /// it out. With none it follows `velocity` and `spin`.
            #[export]
            stops: $stops,
            /// How far it has turned at the last stop. Each stretch takes an equal share.
            #[export]
            turn: $turn,
            /// Seconds from one stop to the next.
            #[export(range = (0.01, 60.0, 0.01, or_greater))]
            #[init(val = 2.0)]
            travel_time: f32,
            /// Seconds that it waits before each stretch.
            #[export(range = (0.0, 60.0, 0.01, or_greater))]
            wait_time: f32,
            /// Starts and ends each stretch gently.
            #[export]
            eased: bool,
            /// After the last stop it goes straight back to the start, and begins again.
            #[export]
            #[init(val = true)]
            looped: bool,
            /// With no stops: how far it goes in a second, for ever.
            #[export]
            velocity: $vector,
            /// With no stops: how far it turns in a second, for ever.
            #[export]
            spin: $turn,
            base: Base<Node>,
        }

        #[godot_api]
        impl INode for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_problems()
            }
        }

        #[godot_api]
        impl $class {
            /// What is wrong with the set-up, as the editor's warning shows it.
            #[func]
            fn get_problems(&self) -> PackedStringArray {
                let is_on_body =
                    self.base().get_parent().is_some_and(|parent| <$dimension as super::Dimension>::is_body(&parent));
                let is_steady = self.velocity != $vector::ZERO || self.spin != $turn::default();
                let faults = [
                    (!is_on_body, "its parent must be a body, such as an AnimatableBody"),
                    (is_steady && !self.stops.is_empty(), "`velocity` and `spin` count only without stops"),
                ];
                warnings(faults.into_iter().filter(|fault| fault.0).map(|fault| refuse(fault.1)))
            }

            /// The path of a body, if it has one, and whether that turns it.
            pub(super) fn path_of(body: &Gd<Node>) -> Option<($path, bool)> {
                let platform = body.get_children().iter_shared().find_map(|child| child.try_cast::<Self>().ok())?;
                Some(platform.bind().path())
            }

            fn path(&self) -> ($path, bool) {
                let (stops, still) = (self.stops.as_slice(), $turn::default());
                if stops.is_empty() {
                    return ($path::steady(self.velocity.across(), $across_turn(self.spin)), self.spin != still);
                }
                let turns = (1..).map(|number: u32| self.turn * (number as f32 / stops.len() as f32));
                let home = self.looped.then_some(($vector::ZERO, still));
                let path = stops.iter().copied().zip(turns).chain(home).fold($path::default(), |path, (stop, turn)| {
                    let path = if self.wait_time > 0.0 { path.wait(self.wait_time) } else { path };
                    path.to(self.travel_time, stop.across(), $across_turn(turn))
                });
                let path = if self.eased { path.eased() } else { path };
                (if self.looped { path.looped() } else { path }, self.turn != still)
            }
        }
    };
}

platform!(SurefootPlatform3D, super::Spatial, Path, Vector3, PackedVector3Array, Vector3, Across::across);
platform!(SurefootPlatform2D, super::Planar, Path2d, Vector2, PackedVector2Array, f32, std::convert::identity);
