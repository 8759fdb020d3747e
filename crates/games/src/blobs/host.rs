use std::time::Duration;

use surefoot::arena::{Circle, Piece, Revision, Scatter, State};
use surefoot::glam::Vec2;
use surefoot::net::{Server, ServerEvent, Tick};

use super::pantry::Pantry;
use super::retuning::Announcement;
use super::seat::Seat;
use super::{Blobs, Census, Input, Meals, PIECES, Player, interest};
use crate::{Error, Ghost, Hosting, Tuning};

/// A client has between one and two of these periods to claim a meal.
const CLAIM_SECONDS: u32 = 2;
/// How many of its own radii a new player would like to have to itself.
const ELBOW_ROOM: f32 = 8.0;

/// The server of a match.
#[derive(Debug)]
pub struct Host {
    /// The end that a transport talks to.
    pub server: Server<Input>,
    /// While this is set, players move but nothing is eaten or laid.
    pub is_fasting: bool,
    game: Blobs,
    announcement: Option<Announcement>,
    seats: Vec<Seat>,
    pantry: Pantry,
    census: Census,
    spawned: u64,
    ejected: Vec<Piece>,
    message: Vec<u8>,
    /// The full state of the recording since which it has been given the pellets, and how far.
    recorded: (Tick, Revision),
}

impl Hosting<Input> for Host {
    fn server(&mut self) -> &mut Server<Input> {
        &mut self.server
    }

    fn update(&mut self, now: Duration) -> Result<(), Error> {
        while let Some(event) = self.server.poll_event() {
            // One may have joined and left again since the last frame.
            if let ServerEvent::Joined { client, .. } = event
                && self.server.clients().any(|joined| joined == client)
            {
                let player = Player { state: self.newcomer(), digested: Meals::default() };
                self.seats.push(Seat::new(client, player, &self.game, &mut self.server)?);
            }
        }
        while self.server.next_tick(now) {
            if let Some(announcement) = &mut self.announcement {
                announcement.spread(&self.game, &mut self.server);
            }
            self.move_players();
            self.pantry.lumps.advance(&self.game, &mut self.server, &mut self.census)?;
            if !self.is_fasting {
                self.pantry.serve(&mut self.seats, &self.game, &mut self.census);
                self.pantry.lumps.remove_eaten(&mut self.server);
                self.pantry.field.refill(&self.game.arena);
            }
            self.force_overdue_meals();
            self.publish_players()?;
            self.send_pellets();
            self.record_pellets()?;
        }
        Ok(())
    }

    fn retune(&mut self, tuning: &Tuning) -> Result<(), Error> {
        let announcement = Announcement::new(&self.game, &tuning.arena)?;
        self.game.adopt(&tuning.arena)?;
        self.server.set_interest(interest::by_rectangle(&self.game));
        self.announcement = Some(announcement);
        Ok(())
    }

    fn ghosts(&self) -> Vec<Ghost> {
        let ghost = |owner, piece: &Piece| {
            let size = Vec2::splat(2.0 * self.game.motor.rules().radius(piece.mass));
            Ghost { owner, centre: piece.position.extend(0.0), size }
        };
        let pieces = self.seats.iter().flat_map(|seat| seat.player.state.iter().map(|(_, piece)| (seat.client, piece)));
        pieces.map(|(owner, piece)| ghost(owner, piece)).collect()
    }
}

impl Host {
    pub(super) fn new(game: &Blobs) -> Self {
        let (mut server, (seats, census, ejected, message)) = (Server::new(&game.protocol), Default::default());
        server.set_interest(interest::by_rectangle(game));
        let (pantry, spawned) = (Pantry::new(game), u64::from(game.settings.pellet_seed) << 32);
        Self {
            server,
            is_fasting: false,
            game: game.clone(),
            announcement: None,
            seats,
            pantry,
            census,
            spawned,
            ejected,
            message,
            recorded: (Tick(u64::MAX), Revision::default()),
        }
    }

    /// What has happened so far.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// The pellets.
    pub fn pellets(&self) -> &Scatter {
        &self.pantry.field
    }

    /// Whether every client has acknowledged every change to them.
    pub fn has_delivered_pellets(&self) -> bool {
        self.seats.iter().all(|seat| seat.has_all_pellets(&self.pantry.field, &self.game, &self.server))
    }

    /// The mass that players have eaten and not yet grown by.
    pub fn undigested_mass(&self) -> f64 {
        self.seats.iter().map(Seat::undigested).sum()
    }

    fn move_players(&mut self) {
        let Self { server, game, seats, census, ejected, .. } = self;
        server.step(game.players, |player, input, step| {
            let seat = seats.iter().find(|seat| seat.entity == step.entity);
            let claim = Some(input.claim).filter(|&claim| seat.is_some_and(|seat| seat.eaten.covers(claim)));
            let (events, spilt) = player.step(input.command, claim, game);
            census.splits += u64::from(events.splits);
            census.merges += u64::from(events.merges);
            census.mass_out += [spilt, events.decayed, events.spent].map(f64::from).iter().sum::<f64>();
            ejected.extend(events.ejected.into_iter().flatten());
        });
        seats.retain_mut(|seat| {
            let player = server.get(game.players, seat.entity);
            census.mass_out += if player.is_none() { seat.mass() } else { 0.0 };
            player.map(|player| seat.player = player).is_some()
        });
        for lump in ejected.drain(..) {
            census.ejections += 1;
            census.mass_out -= f64::from(lump.mass);
            self.pantry.lumps.add(lump, game, server, census);
        }
    }

    fn force_overdue_meals(&mut self) {
        if self.server.tick().0.is_multiple_of(self.game.ticks(CLAIM_SECONDS)) {
            self.seats.iter_mut().for_each(|seat| seat.force_overdue_meals(&self.game, &mut self.census));
        }
    }

    /// A `set` that changes nothing excuses nothing, so only a player that was bitten or force-fed is interfered with.
    fn publish_players(&mut self) -> Result<(), Error> {
        for index in 0..self.seats.len() {
            let is_dead = self.seats[index].player.state.iter().next().is_none();
            if is_dead {
                self.seats[index].player.state = self.newcomer();
                self.census.deaths += 1;
            }
            let (seat, change) = (&self.seats[index], if is_dead { Server::teleport } else { Server::set });
            change(&mut self.server, self.game.players, seat.entity, &seat.player)?;
            self.server.set(self.game.meals, seat.meals_entity, &seat.eaten)?;
        }
        Ok(())
    }

    fn send_pellets(&mut self) {
        if self.server.tick().0.is_multiple_of(self.server.settings().ticks_per_snapshot.into()) {
            for seat in &mut self.seats {
                seat.send_pellets(&self.pantry.field, &self.game, &mut self.server, &mut self.message);
            }
        }
    }

    fn record_pellets(&mut self) -> Result<(), Error> {
        let Some(full_state) = self.server.last_full_state() else { return Ok(()) };
        let mut reached = if self.recorded.0 == full_state { self.recorded.1 } else { Revision::default() };
        while reached != self.pantry.field.revision() {
            self.message.clear();
            reached = self.pantry.field.write_changes(reached, self.server.settings().max_message, &mut self.message);
            self.server.record(self.game.pellets, &self.message)?;
        }
        self.recorded = (full_state, reached);
        Ok(())
    }

    fn newcomer(&mut self) -> State<PIECES> {
        let (arena, radius) = (&self.game.arena, self.game.motor.rules().radius(self.game.settings.start_mass));
        self.spawned += 1;
        let is_clear = |place: Circle| self.pantry.is_clear(Circle { radius: ELBOW_ROOM * radius, ..place });
        let place = arena.spawn_point(self.spawned, radius, is_clear);
        let place = place.or_else(|| arena.spawn_point(self.spawned, radius, |_| true));
        let state = self.game.motor.spawn(place.unwrap_or(arena.bounds().centre()));
        self.census.mass_in += f64::from(state.mass());
        state
    }
}
