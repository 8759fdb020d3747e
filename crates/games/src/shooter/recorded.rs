//! A recorded match: simulated again, or watched over a player's shoulder.

use surefoot::collide::Moment;
use surefoot::glam::Vec3;
use surefoot::motion::{Controller, Frame, Orbit, OrbitSettings};
use surefoot::net::{ClientId, Playback, Replay, Tick};

use super::picture::doing;
use super::{Discharges, Input, Outcome, Picture, Report, Shooter, Shot};
use crate::recorded::{Speedometer, is_fresh};
use crate::{Error, Recorded, Viewing};

/// Draws a recording.
#[derive(Debug)]
pub struct Viewer {
    game: Shooter,
    orbit: Orbit,
    speedometer: Speedometer,
}

impl Recorded for Shooter {
    type Viewer = Viewer;

    fn replayer(&self) -> impl FnMut(&mut Replay<Input>) -> Result<(), Error> {
        let (mut game, mut discharges) = (self.clone(), Discharges::default());
        move |replay| {
            game.players.follow_changes(replay.messages())?;
            let server = replay.server();
            server.step(game.arms, |arms, input, step| arms.step(input, step, &mut discharges));
            game.players.step_server(server, |player, _, _, step| _ = game.fire(player, &discharges, step));
            server.step(game.rockets, |rocket, _, step| _ = rocket.fly(&game, step));
            Ok(())
        }
    }

    fn players_in(&self, playback: &Playback) -> Vec<(ClientId, Vec3)> {
        let players = playback.entities(self.players.kind());
        players.filter_map(|(entity, player)| Some((playback.owner(entity)?, player.position))).collect()
    }

    fn viewer(&self) -> Result<Viewer, Error> {
        let orbit = Orbit::new(OrbitSettings::with(|orbit| orbit.field_of_view = 62.0))?;
        Ok(Viewer { game: self.clone(), orbit, speedometer: Speedometer::default() })
    }
}

impl Viewing for Viewer {
    type Picture = Picture;

    fn picture(&mut self, playback: &mut Playback, followed: ClientId, seconds: f32) -> Option<Picture> {
        // A later release may refuse old settings. They only decide the size of the players here.
        _ = self.game.players.follow_changes(playback.messages());
        let (game, moment) = (&self.game, playback.tick());
        let reports = playback.messages().take(game.reports).into_iter().filter(|(tick, _)| is_fresh(*tick, moment));
        let reports: Vec<Report> = reports.map(|(_, report)| report).collect();
        let players = || playback.entities(game.players.kind());
        let (entity, mut me) = players().find(|(entity, _)| playback.owner(*entity) == Some(followed))?;
        me.velocity = self.speedometer.measure(playback, followed, me.position);

        let (tick, body) = (Tick(moment as u64 + 1), game.players.controller().body(&me)?);
        let camera = self.orbit.update(&Frame::new(&me, &body, me.look, seconds), &game.scene().at(Moment(tick.0)));
        let others = || players().filter(|(other, _)| *other != entity);
        let shot = Shot { shooter: followed, tick, eye: game.eye(&me), direction: me.rotation() * me.look.forward() };
        let own = reports.iter().filter(|report| report.shooter == followed);
        let rockets = playback.entities(game.rockets).filter_map(|(entity, rocket)| {
            Some((playback.owner(entity)?, rocket.position_at(moment, game.settings().tick_rate), rocket.direction()))
        });
        Some(Picture {
            camera,
            me: game.figure(followed, &me)?,
            others: others().filter_map(|(entity, other)| game.figure(playback.owner(entity)?, &other)).collect(),
            is_third_person: true,
            velocity: me.velocity,
            doing: doing(&me),
            aim: game.trace(shot, others()).end,
            reloaded: 1.0,
            rockets: rockets.collect(),
            movers: game.movers(tick).collect(),
            tick_fraction: moment.fract() as f32,
            shots: own.map(|report| Outcome { shot, victim: None, end: report.to, was_cut: false }).collect(),
            reports,
        })
    }
}
