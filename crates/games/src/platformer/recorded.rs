//! A recorded match: simulated again, or watched.

use surefoot::glam::Vec3;
use surefoot::motion::Command2d;
use surefoot::net::{ClientId, Playback, Replay, Tick};

use super::{Picture, Platforms};
use crate::recorded::Speedometer;
use crate::{Error, Recorded, Viewing};

/// Draws a recording.
#[derive(Debug)]
pub struct Viewer {
    game: Platforms,
    speedometer: Speedometer,
}

impl Recorded for Platforms {
    type Viewer = Viewer;

    fn replayer(&self) -> impl FnMut(&mut Replay<Command2d>) -> Result<(), Error> {
        let mut players = self.players.clone();
        move |replay| {
            players.follow_changes(replay.messages())?;
            players.step_server(replay.server(), |_, _, _, _| {});
            Ok(())
        }
    }

    fn players_in(&self, playback: &Playback) -> Vec<(ClientId, Vec3)> {
        let players = playback.entities(self.players.kind());
        players.filter_map(|(entity, player)| Some((playback.owner(entity)?, player.position.extend(0.0)))).collect()
    }

    fn viewer(&self) -> Result<Viewer, Error> {
        Ok(Viewer { game: self.clone(), speedometer: Speedometer::default() })
    }
}

impl Viewing for Viewer {
    type Picture = Picture;

    fn picture(&mut self, playback: &mut Playback, followed: ClientId, _: f32) -> Option<Picture> {
        // A later release may refuse old settings. They only decide the size of the players here.
        _ = self.game.players.follow_changes(playback.messages());
        let players = playback.entities(self.game.players.kind());
        let players = players.filter_map(|(entity, character)| Some((playback.owner(entity)?, character)));
        let moment = (Tick(playback.tick() as u64 + 1), playback.tick().fract() as f32);
        let picture = Picture::new(&self.game, players, followed, moment)?;
        let velocity = self.speedometer.measure(playback, followed, picture.me.character.position.extend(0.0));
        Some(Picture { velocity: velocity.truncate(), ..picture })
    }
}
