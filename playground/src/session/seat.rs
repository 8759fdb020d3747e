//! The client that this window plays.

use std::mem;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::Result;
use bevy::math::{Vec2, Vec3};
use bevy_surefoot::PlayerInput;
use surefoot::motion::Sampler;
use surefoot::net::{ClientStats, Diagnosis, Status};
use surefoot::transport::UdpClient;
use surefoot_games::command_line::flags;
use surefoot_games::{Game, Playing, Presenting, Progress};

use super::worker::Task;

pub(crate) type PictureOf<G> = <<G as Game>::Person as Presenting>::Picture;

/// What a client says of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub(crate) position: Option<Vec3>,
    pub(crate) predicted_ticks: u64,
    pub(crate) stats: ClientStats,
    pub(crate) round_trip: Duration,
    pub(crate) interpolation_delay: Duration,
    pub(crate) diagnosis: Option<Diagnosis>,
}

/// A [`Seat`] of any game.
pub(super) trait Seated: Task {
    /// Lends the sampler out for a frame's events, or takes it back. No tick runs in between.
    fn swap_sampler(&mut self, other: &mut Sampler);
    fn point_at(&mut self, pixel: Option<Vec2>, window: Vec2);
    fn give_up(&mut self);
    fn simulate(&mut self, link: [f64; 3]) -> Result<()>;
    fn picture(&mut self, seconds: f32) -> Option<super::Picture>;
    fn reading(&mut self) -> Reading;
    /// With the transport's reason, once it has closed.
    fn status(&mut self) -> (Status, Option<String>);
}

pub(super) struct Seat<G: Game> {
    person: G::Person,
    wrap: fn(PictureOf<G>) -> super::Picture,
    socket: UdpClient,
    is_sampler_lent: bool,
    start: Instant,
}

impl<G: Game> Seat<G> {
    pub(super) fn new(game: &G, server: SocketAddr, wrap: fn(PictureOf<G>) -> super::Picture) -> Result<Self> {
        let (person, socket) =
            (game.person(Sampler::clone(&PlayerInput::default()))?, UdpClient::connect_open(server)?);
        Ok(Self { person, wrap, socket, is_sampler_lent: false, start: Instant::now() })
    }
}

impl<G: Game> Task for Seat<G> {
    fn frame(&mut self) -> Result<()> {
        if !self.is_sampler_lent {
            self.person.update_over(&mut self.socket, self.start.elapsed())?;
        }
        Ok(())
    }
}

impl<G: Game> Seated for Seat<G> {
    fn swap_sampler(&mut self, other: &mut Sampler) {
        mem::swap(self.person.sampler(), other);
        self.is_sampler_lent = !self.is_sampler_lent;
    }

    fn point_at(&mut self, pixel: Option<Vec2>, window: Vec2) {
        self.person.point_at(pixel, window);
    }

    fn give_up(&mut self) {
        self.person.give_up();
    }

    fn simulate(&mut self, [round_trip, jitter, loss]: [f64; 3]) -> Result<()> {
        let link = flags::link(round_trip, jitter, loss);
        Ok(self.socket.simulate(link, link, 1)?)
    }

    fn picture(&mut self, seconds: f32) -> Option<super::Picture> {
        self.person.picture(seconds).map(self.wrap)
    }

    fn reading(&mut self) -> Reading {
        let Progress { position, predicted_ticks, .. } = self.person.progress();
        let client = self.person.client();
        let [round_trip, interpolation_delay] =
            [client.round_trip(), client.interpolation_delay()].map(Option::unwrap_or_default);
        let (stats, diagnosis) = (client.stats(), client.diagnose());
        Reading { position, predicted_ticks, stats, round_trip, interpolation_delay, diagnosis }
    }

    fn status(&mut self) -> (Status, Option<String>) {
        (self.person.client().status().clone(), self.socket.close_reason().map(|reason| reason.to_string()))
    }
}
