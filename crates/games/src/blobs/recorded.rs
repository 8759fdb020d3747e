//! A recorded match: simulated again, or watched.

use std::collections::BTreeMap;

use surefoot::arena::{CameraRig, Scatter};
use surefoot::glam::Vec3;
use surefoot::net::{ClientId, Playback, Replay};

use super::{Blobs, Input, Picture};
use crate::recorded::Speedometer;
use crate::{Error, Recorded, Viewing};

/// Draws a recording.
#[derive(Debug)]
pub struct Viewer {
    game: Blobs,
    pellets: Scatter,
    camera: CameraRig,
    speedometer: Speedometer,
}

impl Recorded for Blobs {
    type Viewer = Viewer;

    fn replayer(&self) -> impl FnMut(&mut Replay<Input>) -> Result<(), Error> {
        move |replay| {
            let server = replay.server();
            let meals = server.entities(self.meals).map(|(entity, meals)| (server.owner(entity), meals));
            let eaten: BTreeMap<_, _> = meals.collect();
            server.step(self.players, |player, input, step| {
                let is_owed = eaten.get(&Some(step.owner)).is_some_and(|eaten| eaten.covers(input.claim));
                player.step(input.command, is_owed.then_some(input.claim), self);
            });
            Ok(())
        }
    }

    fn players_in(&self, playback: &Playback) -> Vec<(ClientId, Vec3)> {
        let players = playback.entities(self.players);
        players
            .filter_map(|(entity, player)| Some((playback.owner(entity)?, player.state.centre().extend(0.0))))
            .collect()
    }

    fn viewer(&self) -> Result<Viewer, Error> {
        let (pellets, camera) = (self.empty_field.clone(), CameraRig::new(&self.settings)?);
        Ok(Viewer { game: self.clone(), pellets, camera, speedometer: Speedometer::default() })
    }
}

impl Viewing for Viewer {
    type Picture = Picture;

    fn picture(&mut self, playback: &mut Playback, followed: ClientId, seconds: f32) -> Option<Picture> {
        let Self { game, pellets, camera, speedometer } = self;
        playback.messages().take(game.pellets).iter().for_each(|(_, changes)| _ = pellets.apply(changes));
        let players =
            || playback.entities(game.players).filter_map(|(entity, player)| Some((playback.owner(entity)?, player)));
        let me = players().find(|(owner, _)| *owner == followed)?.1.state;
        let lumps = playback.entities(game.lumps).map(|(_, lump)| lump);
        let picture = Picture::new(game, (followed, &me), camera.follow(&me, seconds), players(), lumps, pellets);
        Some(Picture {
            velocity: speedometer.measure(playback, followed, picture.centre.extend(0.0)).truncate(),
            ..picture
        })
    }
}
