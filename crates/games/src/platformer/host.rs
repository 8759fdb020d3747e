use std::collections::BTreeMap;
use std::time::Duration;

use surefoot::glam::Vec2;
use surefoot::motion::{Character2d, Command2d, Controller2d};
use surefoot::net::{Server, ServerEvent};

use super::{GIVE_UP, Movement, Platforms, limits};
use crate::tuning::tick_for_change;
use crate::{Error, Ghost, Hosting, Tuning};

/// The server of a match.
#[derive(Debug)]
pub struct Host {
    /// The end that a transport talks to.
    pub server: Server<Command2d>,
    game: Platforms,
    is_retuned: bool,
    spawned: usize,
    respawns: u64,
    falls: u64,
}

impl Hosting<Command2d> for Host {
    fn server(&mut self) -> &mut Server<Command2d> {
        &mut self.server
    }

    fn update(&mut self, now: Duration) -> Result<(), Error> {
        while let Some(event) = self.server.poll_event() {
            // One may have joined and left again since the last frame.
            if let ServerEvent::Joined { client: owner, .. } = event
                && self.server.clients().any(|joined| joined == owner)
            {
                let player = self.fresh_player();
                self.server.spawn(self.game.players.kind(), Some(owner), &player)?;
            }
        }
        while self.server.next_tick(now) {
            if self.is_retuned {
                self.game.players.send_changes(&mut self.server)?;
            }
            self.move_and_respawn()?;
        }
        Ok(())
    }

    fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        let (game, settings) = (&mut self.game, tuning.platformer.clone());
        let movement = Movement { settings, scale: game.movement.scale };
        game.players.change_settings(&movement, tick_for_change(&self.server))?;
        (game.limits, game.scaled) = (limits(&game.level, &movement), movement.scaled());
        (game.movement, self.is_retuned) = (movement, true);
        Ok(())
    }

    fn ghosts(&self) -> Vec<Ghost> {
        let ghost = |(entity, player): (_, Character2d)| {
            let size = self.game.players.controller().body(&player)?.size();
            Some(Ghost { owner: self.server.owner(entity)?, centre: player.position.extend(0.0), size })
        };
        self.server.entities(self.game.players.kind()).filter_map(ghost).collect()
    }
}

impl Host {
    pub(super) fn new(game: &Platforms) -> Self {
        let server = Server::new(&game.protocol);
        Self { server, game: game.clone(), is_retuned: false, spawned: 0, respawns: 0, falls: 0 }
    }

    /// How often a player has fallen out of the level, or has given up in a trap.
    pub fn respawns(&self) -> u64 {
        self.respawns
    }

    /// Those of the respawns that followed a fall.
    pub fn falls(&self) -> u64 {
        self.falls
    }

    fn move_and_respawn(&mut self) -> Result<(), Error> {
        // After a late input a player makes several steps at once, and still respawns only once.
        let (game, mut lost) = (&self.game, BTreeMap::new());
        game.players.step_server(&mut self.server, |player, command, _, step| {
            let has_fallen = game.has_fallen_out(player);
            if has_fallen || command.buttons().contains(GIVE_UP) {
                lost.insert(step.entity, has_fallen);
            }
        });
        for (entity, has_fallen) in lost {
            let player = self.fresh_player();
            self.server.teleport(self.game.players.kind(), entity, &player)?;
            (self.respawns, self.falls) = (self.respawns + 1, self.falls + u64::from(has_fallen));
        }
        Ok(())
    }

    fn fresh_player(&mut self) -> Character2d {
        let (spawns, body) = (self.game.level.spawns(), self.game.players.controller().body(&Character2d::default()));
        let feet = spawns[self.spawned % spawns.len()].feet;
        self.spawned += 1;
        Character2d::at(feet - Vec2::Y * (body.map_or(0.0, |body| body.size().y / 2.0) + self.game.scaled.skin_width))
    }
}
