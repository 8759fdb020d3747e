//! The calls by which a game makes, sends and receives changes, and reads their result.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot_collide::{
    Moment, Path, Path2d, Pose, Pose2d, Scene, Scene2d, SceneAt, SceneAt2d, Solid, Solid2d, SolidId,
};
use surefoot_motion::{Controller, Controller2d};
use surefoot_net::{Client, Entity, RecordedMessages, Server, Tick};
use surefoot_wire::Value;

use super::{Change, ChangeError, steering};
use crate::players::number;
use crate::{Players, Players2d};

/// A trait would have to be imported, and would show its helper types in every signature.
macro_rules! calls {
    ($players:ident, $controller:ident, $scene:ident, $scene_at:ident, $solid:ident, $pose:ident, $path:ident) => {
        impl<C: $controller> $players<C> {
            /// The controller that was in force when changes were last sent or received.
            pub fn controller(&self) -> &C {
                self.controller_at(self.changes.history.present)
            }

            /// The controller of a tick. Inside a step, ask with [`Step::tick`](surefoot_net::Step::tick).
            pub fn controller_at(&self, tick: Tick) -> &C {
                self.changes.history.controller_at(tick)
            }

            /// What impacts and the ground call a player, in a [crowd](Self::in_crowd).
            pub fn solid_of(&self, player: Entity) -> SolidId {
                SolidId::character(number(player).into())
            }

            /// The world in time. Its moments are the netcode's ticks.
            pub fn scene(&self) -> &$scene {
                &self.changes.history.scene
            }

            /// The solids as they are in a tick, for queries.
            pub fn scene_at(&self, tick: Tick) -> $scene_at<'_> {
                self.scene().at(Moment(tick.0))
            }
        }

        /// Changes in mid-match. The server makes each for a tick that it has not stepped yet, up to three seconds
        /// ahead. One that reaches a client before it predicts that tick costs it nothing; a later one makes it replay.
        impl<C: $controller> $players<C> {
            /// Says how to make a controller from what [`change_settings`](Self::change_settings) is given. Every end
            /// needs the same function.
            #[must_use]
            pub fn rebuilding_with<S: DeserializeOwned, E: Display>(
                mut self,
                rebuild: impl Fn(S) -> Result<C, E> + Send + Sync + 'static,
            ) -> Self {
                self.changes.history.set_rebuild(move |json| {
                    rebuild(serde_json::from_str(json).map_err(|error| error.to_string())?)
                        .map_err(|error| error.to_string())
                });
                self
            }

            /// Server: gives every player the controller of these settings, from `tick` on. They travel as JSON.
            pub fn change_settings(&mut self, settings: &impl Serialize, tick: Tick) -> Result<(), ChangeError> {
                self.changes.change_settings(settings, tick)
            }

            /// Server: adds a solid from `tick` on, which is also when it sets out on its path. Its id is the same on
            /// every end.
            pub fn add_solid(&mut self, solid: $solid, tick: Tick) -> Result<SolidId, ChangeError> {
                let id = self.scene().next_id();
                self.changes.make(Change::Add(id, solid), tick).map(|()| id)
            }

            /// Server: takes a solid away from `tick` on.
            pub fn remove_solid(&mut self, solid: SolidId, tick: Tick) -> Result<(), ChangeError> {
                self.changes.make(Change::Remove(solid), tick)
            }

            /// Server: moves a solid to a pose during `tick`, carrying and pushing characters. There it stays.
            pub fn move_solid_to(&mut self, solid: SolidId, tick: Tick, pose: $pose) -> Result<(), ChangeError> {
                self.changes.make(Change::Move(solid, pose, None), tick)
            }

            /// Server: like [`move_solid_to`](Self::move_solid_to), and from there the solid follows a path.
            pub fn move_solid_along(
                &mut self,
                solid: SolidId,
                tick: Tick,
                pose: $pose,
                path: $path,
            ) -> Result<(), ChangeError> {
                self.changes.make(Change::Move(solid, pose, Some(path)), tick)
            }

            /// Server: for a solid that the game moves freely. Call it in every tick until the solid has rested for one,
            /// with its pose `before` the tick and `after` it. Every end lets the solid coast, and a change is made only
            /// when that is off by a millimetre, or in 2D by 0.02. Returns whether one was.
            pub fn steer_solid(
                &mut self,
                solid: SolidId,
                tick: Tick,
                before: $pose,
                after: $pose,
            ) -> Result<bool, ChangeError> {
                let expected = |ahead| self.scene().at(Moment(tick.0.saturating_add(ahead))).pose(solid);
                let course = steering::new_course([before, after], self.scene().tick_rate() as f32, expected);
                course.map_or(Ok(false), |path| self.move_solid_along(solid, tick, after, path).map(|()| true))
            }

            /// Server: puts a solid at a pose from `tick` on, without its riders and without passing through the space
            /// between.
            pub fn teleport_solid(&mut self, solid: SolidId, tick: Tick, pose: $pose) -> Result<(), ChangeError> {
                self.changes.make(Change::Teleport(solid, pose), tick)
            }

            /// Server: sends each client the changes that it lacks, which for a new one is all that still matter. What
            /// finds no room waits for a later call. Call it in every tick or every frame.
            pub fn send_changes(&mut self, server: &mut Server<impl Value>) -> Result<(), ChangeError> {
                self.changes.send(server)
            }

            /// Client: takes in the changes that have come, and has the ticks that they alter replayed. Call it in
            /// every frame, after handing the client its datagrams and before its ticks.
            ///
            /// A change that is refused is skipped, and the first such is returned. The ends then differ for good, so
            /// leave.
            pub fn receive_changes(&mut self, client: &mut Client<impl Value>) -> Result<(), ChangeError> {
                self.changes.receive(client)
            }

            /// For a playback or a replay: takes in the changes that were recorded so far. Call it after each seek, or
            /// before each tick's steps. A server records its own by itself.
            pub fn follow_changes(&mut self, messages: &mut RecordedMessages) -> Result<(), ChangeError> {
                self.changes.follow(messages)
            }
        }
    };
}

calls!(Players, Controller, Scene, SceneAt, Solid, Pose, Path);
calls!(Players2d, Controller2d, Scene2d, SceneAt2d, Solid2d, Pose2d, Path2d);
