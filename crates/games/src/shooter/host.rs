use std::time::Duration;

use surefoot::motion::{Character, Command, Look};
use surefoot::net::{Entity, Error, Server, ServerEvent};

use super::{FALL_LIMIT, Shooter};

/// The server of a match.
#[derive(Debug)]
pub struct Host<'a> {
    /// The end that a transport talks to.
    pub server: Server<Command>,
    game: &'a Shooter<'a>,
    spawned: usize,
    respawns: u64,
}

impl<'a> Host<'a> {
    /// A server with no players yet.
    pub fn new(game: &'a Shooter<'a>) -> Self {
        Self { server: Server::new(&game.protocol), game, spawned: 0, respawns: 0 }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) -> Result<(), Error> {
        let players = &self.game.players;
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined(owner) = event {
                let player = self.fresh_player();
                self.server.spawn(players.kind(), Some(owner), &player)?;
            }
        }
        while self.server.next_tick(now) {
            players.step_server(&mut self.server, |_, _, _, _| ());
            self.respawn_the_fallen()?;
        }
        Ok(())
    }

    /// How often a player has fallen out of the level.
    pub fn respawns(&self) -> u64 {
        self.respawns
    }

    fn respawn_the_fallen(&mut self) -> Result<(), Error> {
        let (kind, lowest) = (self.game.players.kind(), self.game.level.bounds().min.y - FALL_LIMIT);
        let fallen = self.server.entities(kind).filter(|(_, player)| player.position.y < lowest);
        for entity in fallen.map(|(entity, _)| entity).collect::<Vec<Entity>>() {
            let player = self.fresh_player();
            self.server.teleport(kind, entity, &player)?;
            self.respawns += 1;
        }
        Ok(())
    }

    fn fresh_player(&mut self) -> Character {
        let spawns = self.game.level.spawns();
        let spawn = spawns[self.spawned % spawns.len()];
        self.spawned += 1;
        let mut player = Character::at(spawn.position);
        player.look = Look::new(spawn.yaw, 0.0);
        player
    }
}
