//! A real client, whose player runs, turns, looks about and jumps at random.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::motion::{Buttons, Command};
use surefoot::net::{Client, ClientId};

use super::TICK_RATE;
use super::venue::Venue;

/// The server cannot tell who predicts, so only one client in this many does: enough to check it.
const PREDICTING: u64 = 16;

pub struct Bot {
    pub id: ClientId,
    pub client: Client<Command>,
    whim: Whim,
}

struct Whim {
    random: Pcg32,
    yaw: f32,
    /// Degrees a tick.
    turn: f32,
    pitch: f32,
}

impl Bot {
    pub fn new(venue: &Venue, id: ClientId) -> Self {
        let mut whim = Whim { random: Pcg32::seed_from_u64(id.0), yaw: 0.0, turn: 0.0, pitch: 0.0 };
        whim.swerve();
        Self { id, client: Client::new(&venue.protocol), whim }
    }

    pub fn frame(&mut self, now: Duration, venue: &Venue) {
        while self.client.next_tick(now, |_| self.whim.command()) {
            if self.id.0.is_multiple_of(PREDICTING) {
                venue.players.step_client(&mut self.client, |character, _, _, step| {
                    venue.rescue(character, step);
                });
            }
        }
        while self.client.poll_event().is_some() {}
    }
}

impl Whim {
    fn command(&mut self) -> Command {
        if self.once_in(1.5) {
            self.swerve();
        }
        self.yaw += self.turn;
        self.pitch = 0.98 * self.pitch + self.random.random_range(-1.0..1.0);
        let buttons = if self.once_in(3.0) { Buttons::JUMP } else { Buttons::NONE };
        Command::new([0.0, 1.0], self.yaw, self.pitch, buttons)
    }

    fn swerve(&mut self) {
        (self.yaw, self.turn) = (self.random.random_range(-180.0..180.0), self.random.random_range(-1.0..1.0));
    }

    fn once_in(&mut self, seconds: f64) -> bool {
        self.random.random_bool(1.0 / (seconds * f64::from(TICK_RATE)))
    }
}
