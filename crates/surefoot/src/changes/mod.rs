//! Changes to the world and to settings in mid-match. All of it serves both 3D and 2D.

mod calls;
mod change;
mod doubts;
mod error;
mod feed;
mod follower;
mod history;
mod journal;
mod marks;
mod stage;
mod steering;

use serde::Serialize;
use surefoot_collide::{Moment, ShapeError};
use surefoot_motion::SIMULATION_REVISION;
use surefoot_net::{Client, Kind, Protocol, RecordedMessages, Server, Tick};
use surefoot_wire::{Value, Wire};

use self::change::{Change, ChangeTo};
pub use self::error::ChangeError;
use self::feed::Feed;
use self::history::History;
use self::journal::Entry;
pub(crate) use self::marks::ChangedSolids;
use self::stage::{Stage, Steering};
use crate::SetupError;

/// One end's scene and controller through time, and the way that changes to them travel.
#[derive(Clone, Debug)]
pub(crate) struct Changes<S, C> {
    pub(crate) history: History<S, C>,
    pub(crate) feed: Feed,
}

impl<S: Stage, C: Steering<S>> Changes<S, C> {
    /// Also adds the kind of the players, and puts the state from which the changes start into the handshake.
    pub(crate) fn new<T: Wire>(
        protocol: &mut Protocol<impl Value>,
        controller: C,
        scene: S,
    ) -> Result<(Self, Kind<T>), SetupError> {
        let tick_rate = protocol.settings().tick_rate;
        if controller.tick_rate() != tick_rate {
            return Err(SetupError::TickRate { controller: controller.tick_rate(), protocol: tick_rate });
        }
        protocol.add_fingerprint_of_fields("movement", [("revision", SIMULATION_REVISION)])?;
        protocol.add_fingerprint_of_fields("controller", controller.fingerprint().fields())?;
        protocol.add_fingerprint("level", scene.world_fingerprint().to_le_bytes())?;
        let kind = protocol.add_kind("player")?;
        Ok((Self { feed: Feed::new(protocol, &scene)?, history: History::new(controller, scene) }, kind))
    }

    fn change_settings(&mut self, settings: &impl Serialize, tick: Tick) -> Result<(), ChangeError> {
        let json = serde_json::to_string(settings).map_err(ChangeError::settings)?;
        let fingerprint = self.history.rebuild(&json)?.fingerprint().hash();
        self.make(Change::Settings { json, fingerprint }, tick)
    }

    fn send(&mut self, server: &mut Server<impl Value>) -> Result<(), ChangeError> {
        self.history.present = server.tick();
        self.feed.send(server, &self.history.scene)
    }

    fn receive(&mut self, client: &mut Client<impl Value>) -> Result<(), ChangeError> {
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

    fn follow(&mut self, messages: &mut RecordedMessages) -> Result<(), ChangeError> {
        self.history.present = messages.tick();
        let changes = messages.take(self.feed.channel);
        changes.iter().map(|(_, bytes)| self.take_in(bytes).map(drop)).fold(Ok(()), Result::and)
    }

    fn take_in(&mut self, bytes: &[u8]) -> Result<Tick, ChangeError> {
        let (change, tick) = ChangeTo::<S>::decode(bytes)?;
        match self.history.apply(change, tick) {
            // The arrival of a solid that is gone is no longer sent, though its last changes may be.
            Ok(()) | Err(ChangeError::Scene(ShapeError::UnknownSolid { .. })) => Ok(tick),
            Err(error) => Err(error),
        }
    }

    fn make(&mut self, change: ChangeTo<S>, tick: Tick) -> Result<(), ChangeError> {
        let bytes = change.encode(tick)?;
        self.feed.check(tick, bytes.len())?;
        // What clients would refuse is refused here.
        ChangeTo::<S>::decode(&bytes)?;
        let (topic, moment) = (change.topic(), Moment(tick.0));
        let course = |history: &History<S, C>| history.scene.course(topic.solid()?, moment);
        let before = course(&self.history);
        self.history.apply(change, tick)?;
        let is_doomed = topic.solid().is_some_and(|solid| !self.history.scene.has(solid, Moment(u64::MAX - 1)));
        let entry = Entry { topic, tick, bytes, before, after: course(&self.history), is_doomed };
        self.feed.record(entry, self.history.original());
        Ok(())
    }
}
