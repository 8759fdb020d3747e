use std::collections::BTreeMap;
use std::time::Duration;

use surefoot::glam::Vec2;
use surefoot::motion::{Character2d, Command2d, Controller2d};
use surefoot::net::{Error, Server, ServerEvent};

use super::{GIVE_UP, Playground};

/// The server of a match.
#[derive(Debug)]
pub struct Host<'a> {
    /// The end that a transport talks to.
    pub server: Server<Command2d>,
    game: &'a Playground<'a>,
    spawned: usize,
    respawns: u64,
    falls: u64,
}

impl<'a> Host<'a> {
    /// A server with no players yet.
    pub fn new(game: &'a Playground<'a>) -> Self {
        Self { server: Server::new(&game.protocol), game, spawned: 0, respawns: 0, falls: 0 }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) -> Result<(), Error> {
        let (game, kind) = (self.game, self.game.players.kind());
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined(owner) = event {
                let player = self.fresh_player();
                self.server.spawn(kind, Some(owner), &player)?;
            }
        }
        while self.server.next_tick(now) {
            // After a late input a player makes several steps at once, and still respawns only once.
            let mut lost = BTreeMap::new();
            game.players.step_server(&mut self.server, |player, command, _, step| {
                let has_fallen = game.has_fallen_out(player);
                if has_fallen || command.buttons().contains(GIVE_UP) {
                    lost.insert(step.entity, has_fallen);
                }
            });
            for (entity, has_fallen) in lost {
                let player = self.fresh_player();
                self.server.teleport(kind, entity, &player)?;
                (self.respawns, self.falls) = (self.respawns + 1, self.falls + u64::from(has_fallen));
            }
        }
        Ok(())
    }

    /// How often a player has fallen out of the level, or has given up in a trap.
    pub fn respawns(&self) -> u64 {
        self.respawns
    }

    /// Those of the respawns that followed a fall.
    pub fn falls(&self) -> u64 {
        self.falls
    }

    fn fresh_player(&mut self) -> Character2d {
        let (spawns, body) = (self.game.level.spawns(), self.game.players.controller().body(&Character2d::default()));
        let feet = spawns[self.spawned % spawns.len()];
        self.spawned += 1;
        Character2d::at(feet - Vec2::Y * (body.map_or(0.0, |body| body.size().y / 2.0) + self.game.scaled.skin_width))
    }
}
