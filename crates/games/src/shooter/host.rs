use std::time::Duration;

use surefoot::motion::{Character, Look};
use surefoot::net::{Entity, Error, Server, ServerEvent, Sighting};

use super::targets::Targets;
use super::{Arms, Discharges, FALL_LIMIT, Input, Outcome, Shooter, rocket};

/// The server of a match.
#[derive(Debug)]
pub struct Host<'a> {
    /// The end that a transport talks to.
    pub server: Server<Input>,
    game: &'a Shooter<'a>,
    discharges: Discharges,
    outcomes: Vec<Outcome>,
    spawned: usize,
    respawns: u64,
    knock_backs: u64,
}

impl<'a> Host<'a> {
    /// A server with no players yet.
    pub fn new(game: &'a Shooter<'a>) -> Self {
        let (mut server, arms) = (Server::new(&game.protocol), game.arms);
        // Having no position, a player's arms would be sent to everyone.
        server.set_interest(move |sighting: &Sighting| sighting.state(arms).is_none());
        let (discharges, outcomes) = Default::default();
        Self { server, game, discharges, outcomes, spawned: 0, respawns: 0, knock_backs: 0 }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) -> Result<(), Error> {
        let game = self.game;
        self.outcomes.clear();
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined(owner) = event {
                let player = self.fresh_player();
                self.server.spawn(game.players.kind(), Some(owner), &player)?;
                self.server.spawn(game.arms, Some(owner), &Arms::default())?;
            }
        }
        while self.server.next_tick(now) {
            self.server.step(game.arms, |arms, input, step| arms.step(input, step, &mut self.discharges));
            self.move_and_shoot();
            self.fly_rockets()?;
            self.respawn_the_fallen()?;
        }
        Ok(())
    }

    /// How often a player has fallen out of the level.
    pub fn respawns(&self) -> u64 {
        self.respawns
    }

    /// How often a rocket has hit a player.
    pub fn knock_backs(&self) -> u64 {
        self.knock_backs
    }

    /// The shots of the last frame, as the server judged them. A game would deal its damage by these.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    fn move_and_shoot(&mut self) {
        let (game, mut shots) = (self.game, Vec::new());
        game.players.step_server(&mut self.server, |player, input, _, step| {
            shots.extend(game.fire(player, &self.discharges, step).map(|shot| (shot, input.seen)));
        });
        for (shot, seen) in shots {
            let past = self.server.past(shot.shooter, shot.tick, seen);
            let outcome = game.trace(shot, past.entities(game.players.kind()));
            self.outcomes.push(Outcome { was_cut: past.was_cut(), ..outcome });
        }
    }

    /// A rocket can be dodged, so it meets the players where they are now.
    fn fly_rockets(&mut self) -> Result<(), Error> {
        let (game, players, mut flights) = (self.game, self.game.players.kind(), Vec::new());
        self.server.step(game.rockets, |rocket, _, step| {
            flights.push((step.entity, step.owner, *rocket, rocket.fly(game, step)));
        });
        if flights.is_empty() {
            return Ok(());
        }
        let targets = Targets::new(game, self.server.entities(players));
        // After a late input a rocket makes several steps at once, and still hits only one player.
        for steps in flights.chunk_by(|one, next| one.0 == next.0) {
            let (entity, owner, rocket, _) = steps[0];
            let gunner = self.server.owned_by(owner).first().copied();
            let hit = steps
                .iter()
                .find_map(|(.., from, way)| targets.first_hit(rocket::RADIUS, from.position(), *way, gunner));
            if let Some((victim, mut player)) =
                hit.and_then(|(victim, _)| Some((victim, self.server.get(players, victim)?)))
            {
                player.velocity += rocket.knock_back();
                self.server.set(players, victim, &player)?;
                self.server.despawn(entity);
                self.knock_backs += 1;
            }
        }
        Ok(())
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
