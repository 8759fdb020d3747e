//! Changes to the world and to settings in mid-match. This file has the calls that a game makes.

mod change;
mod doubts;
mod error;
mod feed;
mod follower;
mod history;
mod journal;
mod marks;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot_collide::{Moment, Path, Pose, ShapeError, Solid, SolidId};
use surefoot_motion::Controller;
use surefoot_net::{Client, Server, Tick};
use surefoot_wire::Value;

use self::change::Change;
pub use self::error::ChangeError;
pub(crate) use self::feed::Feed;
pub(crate) use self::history::History;
use self::journal::Entry;
pub(crate) use self::marks::ChangedSolids;
use crate::Players;

/// Changes in mid-match. The server makes each for a tick that it has not stepped yet, up to three seconds ahead. One
/// that reaches a client before it predicts that tick costs it nothing; a later one makes it replay.
impl<C: Controller> Players<C> {
    /// Says how to make a controller from what [`change_settings`](Self::change_settings) is given. Every end needs the
    /// same function.
    #[must_use]
    pub fn rebuilding_with<S: DeserializeOwned, E: Display>(
        mut self,
        rebuild: impl Fn(S) -> Result<C, E> + Send + Sync + 'static,
    ) -> Self {
        self.history.set_rebuild(move |json| {
            rebuild(serde_json::from_str(json).map_err(|error| error.to_string())?).map_err(|error| error.to_string())
        });
        self
    }

    /// Server: gives every player the controller of these settings, from `tick` on. They travel as JSON.
    pub fn change_settings(&mut self, settings: &impl Serialize, tick: Tick) -> Result<(), ChangeError> {
        let json = serde_json::to_string(settings).map_err(ChangeError::settings)?;
        let fingerprint = self.history.rebuild(&json)?.fingerprint().hash();
        self.make(Change::Settings { json, fingerprint }, tick)
    }

    /// Server: adds a solid from `tick` on, which is also when it sets out on its path. Its id is the same on every end.
    pub fn add_solid(&mut self, solid: Solid, tick: Tick) -> Result<SolidId, ChangeError> {
        let id = self.scene().next_id();
        self.make(Change::Add(id, solid), tick).map(|()| id)
    }

    /// Server: takes a solid away from `tick` on.
    pub fn remove_solid(&mut self, solid: SolidId, tick: Tick) -> Result<(), ChangeError> {
        self.make(Change::Remove(solid), tick)
    }

    /// Server: moves a solid to a pose during `tick`, carrying and pushing characters. There it stays.
    pub fn move_solid_to(&mut self, solid: SolidId, tick: Tick, pose: Pose) -> Result<(), ChangeError> {
        self.make(Change::Move(solid, pose, None), tick)
    }

    /// Server: like [`move_solid_to`](Self::move_solid_to), and from there the solid follows a path. For one that the
    /// game moves in every tick, give [`Path::coasting`].
    pub fn move_solid_along(&mut self, solid: SolidId, tick: Tick, pose: Pose, path: Path) -> Result<(), ChangeError> {
        self.make(Change::Move(solid, pose, Some(path)), tick)
    }

    /// Server: puts a solid at a pose from `tick` on, without its riders and without passing through the space between.
    pub fn teleport_solid(&mut self, solid: SolidId, tick: Tick, pose: Pose) -> Result<(), ChangeError> {
        self.make(Change::Teleport(solid, pose), tick)
    }

    /// Server: sends each client the changes that it lacks, which for a new one is all that still matter. What finds no
    /// room waits for a later call. Call it in every tick or every frame.
    pub fn send_changes(&mut self, server: &mut Server<impl Value>) -> Result<(), ChangeError> {
        self.history.present = server.tick();
        self.feed.send(server, &self.history.scene)
    }

    /// Client: takes in the changes that have come, and has the ticks that they alter replayed. Call it in every frame,
    /// after handing the client its datagrams and before its ticks.
    ///
    /// A change that is refused is skipped, and the first such is returned. The ends then differ for good, so leave.
    pub fn receive_changes(&mut self, client: &mut Client<impl Value>) -> Result<(), ChangeError> {
        if self.feed.is_serving() {
            return Err(ChangeError::BothEnds);
        }
        self.history.present = client.tick();
        let mut outcome = Ok(());
        for bytes in client.receive(self.feed.channel) {
            outcome = outcome.and(self.take_in(&bytes).map(|tick| client.replay_from(tick)));
        }
        outcome
    }

    fn take_in(&mut self, bytes: &[u8]) -> Result<Tick, ChangeError> {
        let (change, tick) = Change::decode(bytes)?;
        match self.history.apply(change, tick) {
            // The arrival of a solid that is gone is no longer sent, though its last changes may be.
            Ok(()) | Err(ChangeError::Scene(ShapeError::UnknownSolid { .. })) => Ok(tick),
            Err(error) => Err(error),
        }
    }

    fn make(&mut self, change: Change, tick: Tick) -> Result<(), ChangeError> {
        let bytes = change.encode(tick)?;
        self.feed.check(tick, bytes.len())?;
        // What clients would refuse is refused here.
        Change::decode(&bytes)?;
        let (topic, moment) = (change.topic(), Moment(tick.0));
        let course = |history: &History<C>| history.scene.at(moment).course(topic.solid()?);
        let before = course(&self.history);
        self.history.apply(change, tick)?;
        let is_doomed = topic.solid().is_some_and(|solid| self.scene().at(Moment(u64::MAX - 1)).pose(solid).is_none());
        let entry = Entry { topic, tick, bytes, before, after: course(&self.history), is_doomed };
        self.feed.record(entry, self.history.original());
        Ok(())
    }
}
