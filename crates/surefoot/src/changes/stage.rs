//! What changes need of a scene and of a controller, in either dimension.

use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot_collide::__private::Course;
use surefoot_collide::{Moment, Path, Path2d, Pose, Pose2d, Scene, Scene2d, ShapeError, Solid, Solid2d, SolidId};
use surefoot_motion::{Controller, Controller2d, Fingerprint};

/// A scene.
pub(crate) trait Stage: Clone {
    type Solid: Serialize + DeserializeOwned;
    type Pose: Serialize + DeserializeOwned;
    type Path: Serialize + DeserializeOwned + Default;

    fn tick_rate(&self) -> u32;
    fn world_fingerprint(&self) -> u64;
    /// For each of the world's solids, whether it has a path.
    fn paths_of_world(&self) -> impl Iterator<Item = bool>;
    fn is_of_world(&self, solid: SolidId) -> bool;
    fn has(&self, solid: SolidId, moment: Moment) -> bool;
    fn course(&self, solid: SolidId, moment: Moment) -> Option<Course>;

    fn add_as(&mut self, id: SolidId, solid: &Self::Solid, moment: Moment) -> Outcome;
    fn remove(&mut self, solid: SolidId, moment: Moment) -> Outcome;
    fn move_along(&mut self, solid: SolidId, moment: Moment, pose: Self::Pose, path: Self::Path) -> Outcome;
    fn teleport(&mut self, solid: SolidId, moment: Moment, pose: Self::Pose) -> Outcome;
}

type Outcome = Result<(), ShapeError>;

/// A controller for scenes of type `S`.
pub(crate) trait Steering<S> {
    fn tick_rate(&self) -> u32;
    fn fingerprint(&self) -> Fingerprint;
}

/// Both dimensions have the same methods under the same names.
macro_rules! dimension {
    ($scene:ident, $solid:ident, $pose:ident, $path:ident, $controller:ident) => {
        impl Stage for $scene {
            type Solid = $solid;
            type Pose = $pose;
            type Path = $path;

            fn tick_rate(&self) -> u32 {
                $scene::tick_rate(self)
            }

            fn world_fingerprint(&self) -> u64 {
                self.world().fingerprint()
            }

            fn paths_of_world(&self) -> impl Iterator<Item = bool> {
                self.world().solids().iter().map($solid::has_path)
            }

            fn is_of_world(&self, solid: SolidId) -> bool {
                (solid.number() as usize) < self.world().solids().len()
            }

            fn has(&self, solid: SolidId, moment: Moment) -> bool {
                self.at(moment).pose(solid).is_some()
            }

            fn course(&self, solid: SolidId, moment: Moment) -> Option<Course> {
                self.at(moment).course(solid)
            }

            fn add_as(&mut self, id: SolidId, solid: &$solid, moment: Moment) -> Outcome {
                $scene::add_as(self, id, solid, moment)
            }

            fn remove(&mut self, solid: SolidId, moment: Moment) -> Outcome {
                $scene::remove(self, solid, moment)
            }

            fn move_along(&mut self, solid: SolidId, moment: Moment, pose: $pose, path: $path) -> Outcome {
                $scene::move_along(self, solid, moment, pose, path)
            }

            fn teleport(&mut self, solid: SolidId, moment: Moment, pose: $pose) -> Outcome {
                $scene::teleport(self, solid, moment, pose)
            }
        }

        impl<C: $controller> Steering<$scene> for C {
            fn tick_rate(&self) -> u32 {
                $controller::tick_rate(self)
            }

            fn fingerprint(&self) -> Fingerprint {
                $controller::fingerprint(self)
            }
        }
    };
}

dimension!(Scene, Solid, Pose, Path, Controller);
dimension!(Scene2d, Solid2d, Pose2d, Path2d, Controller2d);
