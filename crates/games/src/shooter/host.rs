use std::time::Duration;

use surefoot::glam::Vec2;
use surefoot::motion::{Character, Look};
use surefoot::net::{Entity, Server, ServerEvent, Sighting};

use super::shot::RIFLE_RANGE;
use super::targets::Targets;
use super::{Arms, Discharges, FALL_LIMIT, GIVE_UP, HitBox, Input, Movement, Outcome, Report, Shooter, rocket};
use crate::tuning::tick_for_change;
use crate::{Error, Ghost, Hosting, Tuning};

/// How far a player can have got, in metres, since the moment that a shooter saw. Those further off are not rewound.
const RUNAWAY: f32 = 50.0;

/// The server of a match.
#[derive(Debug)]
pub struct Host {
    /// The end that a transport talks to.
    pub server: Server<Input>,
    game: Shooter,
    is_retuned: bool,
    discharges: Discharges,
    outcomes: Vec<Outcome>,
    quitters: Vec<Entity>,
    spawned: usize,
    respawns: u64,
    knock_backs: u64,
}

impl Hosting<Input> for Host {
    fn server(&mut self) -> &mut Server<Input> {
        &mut self.server
    }

    fn update(&mut self, now: Duration) -> Result<(), Error> {
        self.outcomes.clear();
        while let Some(event) = self.server.poll_event() {
            // One may have joined and left again since the last frame.
            if let ServerEvent::Joined { client: owner, .. } = event
                && self.server.clients().any(|joined| joined == owner)
            {
                let player = self.fresh_player();
                self.server.spawn(self.game.players.kind(), Some(owner), &player)?;
                self.server.spawn(self.game.arms, Some(owner), &Arms::default())?;
            }
        }
        while self.server.next_tick(now) {
            if self.is_retuned {
                self.game.players.send_changes(&mut self.server)?;
            }
            self.server.step(self.game.arms, |arms, input, step| arms.step(input, step, &mut self.discharges));
            self.move_and_shoot();
            self.fly_rockets()?;
            self.respawn_the_lost()?;
        }
        Ok(())
    }

    fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        let Tuning { first_person, third_person, .. } = tuning.clone();
        self.game.players.change_settings(&Movement { first_person, third_person }, tick_for_change(&self.server))?;
        self.is_retuned = true;
        Ok(())
    }

    fn ghosts(&self) -> Vec<Ghost> {
        let ghost = |(entity, player)| {
            let HitBox { centre, radius, height } = self.game.hit_box(&player)?;
            Some(Ghost { owner: self.server.owner(entity)?, centre, size: Vec2::new(2.0 * radius, height) })
        };
        self.server.entities(self.game.players.kind()).filter_map(ghost).collect()
    }
}

impl Host {
    pub(super) fn new(game: &Shooter) -> Self {
        let (mut server, arms) = (Server::new(&game.protocol), game.arms);
        // Having no position, a player's arms would be sent to everyone.
        server.set_interest(move |sighting: &Sighting| sighting.state(arms).is_none());
        let (is_retuned, discharges, outcomes, quitters, respawns, knock_backs) = Default::default();
        let spawned = game.first_spawn;
        Self { server, game: game.clone(), is_retuned, discharges, outcomes, quitters, spawned, respawns, knock_backs }
    }

    /// How often a player has fallen out of the level, or has given up.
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
        let (game, mut shots) = (&self.game, Vec::new());
        game.players.step_server(&mut self.server, |player, input, _, step| {
            shots.extend(game.fire(player, &self.discharges, step).map(|shot| (shot, input.seen)));
            self.quitters.extend(input.command.buttons().contains(GIVE_UP).then_some(step.entity));
        });
        if shots.is_empty() {
            return;
        }
        let (kind, is_recorded) = (game.players.kind(), self.server.last_full_state().is_some());
        let everyone: Vec<_> = self.server.entities(kind).map(|(entity, player)| (entity, player.position)).collect();
        for (shot, seen) in shots {
            let past = self.server.past(shot.shooter, shot.tick, seen);
            let near = everyone.iter().filter(|(_, position)| position.distance(shot.eye) < RIFLE_RANGE + RUNAWAY);
            let rewound: Vec<_> = near.filter_map(|&(entity, _)| Some((entity, past.get(kind, entity)?))).collect();
            let outcome = game.trace(shot, rewound.iter().copied());
            self.outcomes.push(Outcome { was_cut: past.was_cut(), ..outcome });
            if is_recorded || game.names.is_some() {
                let report = game.report(outcome, |victim| self.server.owner(victim), rewound.into_iter());
                tell(&mut self.server, game, &report);
            }
        }
    }

    /// A rocket can be dodged, so it meets the players where they are now.
    fn fly_rockets(&mut self) -> Result<(), Error> {
        let (game, players, mut flights) = (&self.game, self.game.players.kind(), Vec::new());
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
                hit.and_then(|(victim, ..)| Some((victim, self.server.get(players, victim)?)))
            {
                player.velocity += rocket.knock_back();
                self.server.set(players, victim, &player)?;
                self.server.despawn(entity);
                self.knock_backs += 1;
            }
        }
        Ok(())
    }

    fn respawn_the_lost(&mut self) -> Result<(), Error> {
        let (kind, lowest) = (self.game.players.kind(), self.game.level.bounds().min.y - FALL_LIMIT);
        let is_lost =
            |(entity, player): &(Entity, Character)| player.position.y < lowest || self.quitters.contains(entity);
        let lost: Vec<Entity> = self.server.entities(kind).filter(is_lost).map(|(entity, _)| entity).collect();
        self.quitters.clear();
        for entity in lost {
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

/// A client whose queue is full only misses a tracer.
fn tell(server: &mut Server<Input>, game: &Shooter, report: &Report) {
    _ = server.record(game.reports, report);
    let gunner = server.owned_by(report.shooter).first().copied().filter(|_| game.names.is_some());
    let audience = server.clients().filter(|&client| gunner.is_some_and(|gunner| server.is_relevant(client, gunner)));
    audience.collect::<Vec<_>>().into_iter().for_each(|client| _ = server.send(game.reports, client, report));
}
