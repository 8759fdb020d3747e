//! Who eats what. Only the server runs this.

use surefoot::arena::{Circle, Grid, Pellet, Piece, Scatter};

use super::lumps::Lumps;
use super::seat::Seat;
use super::{Blobs, Census, PIECES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Prey {
    Piece { seat: usize, slot: usize },
    Lump(usize),
}

/// All that can be eaten, but for the players.
#[derive(Debug)]
pub(super) struct Pantry {
    pub(super) field: Scatter,
    pub(super) lumps: Lumps,
    prey: Grid<Prey>,
    near_pellets: Vec<Pellet>,
    near_prey: Vec<Prey>,
}

impl Pantry {
    pub(super) fn new(game: &Blobs) -> Self {
        let (mut field, (lumps, near_pellets, near_prey)) = (game.empty_field.clone(), Default::default());
        field.fill(&game.arena);
        Self { field, lumps, prey: game.arena.grid(), near_pellets, near_prey }
    }

    /// Lets every piece eat what it can.
    pub(super) fn serve(&mut self, seats: &mut [Seat], game: &Blobs, census: &mut Census) {
        self.find_prey(seats, game);
        for (seat, slot) in (0..seats.len()).flat_map(|seat| (0..PIECES).map(move |slot| (seat, slot))) {
            let Some(eater) = seats[seat].player.state.pieces[slot] else { continue };
            let mouth = Circle::new(eater.position, game.motor.rules().radius(eater.mass) * game.settings.eat_reach);
            self.near_pellets.extend(self.field.grid().overlapping(mouth).map(|(pellet, _)| pellet));
            self.near_prey.extend(self.prey.overlapping(mouth).map(|(prey, _)| prey));
            let mass = self.eat_pellets(&eater, game, census) + self.eat_prey(&eater, seat, seats, game, census);
            let Seat { eaten, player, .. } = &mut seats[seat];
            census.mass_out += eaten.add(slot, mass, &player.digested);
        }
    }

    fn find_prey(&mut self, seats: &[Seat], game: &Blobs) {
        self.prey.clear();
        let pieces = seats.iter().enumerate().flat_map(|(seat, Seat { player, .. })| {
            player.state.iter().map(move |(slot, piece)| (Prey::Piece { seat, slot }, piece))
        });
        for (prey, piece) in pieces.chain(self.lumps.iter().map(|(index, lump)| (Prey::Lump(index), lump))) {
            self.prey.place(prey, game.motor.rules().circle(piece));
        }
    }

    fn eat_pellets(&mut self, eater: &Piece, game: &Blobs, census: &mut Census) -> f64 {
        let mut mass = 0.0;
        for pellet in self.near_pellets.drain(..) {
            let meal = self.field.piece(pellet);
            if game.motor.rules().can_eat(eater, &meal) && self.field.remove(pellet) {
                mass += f64::from(meal.mass);
                census.pellets_eaten += 1;
            }
        }
        census.mass_in += mass;
        mass
    }

    fn eat_prey(
        &mut self,
        eater: &Piece,
        own_seat: usize,
        seats: &mut [Seat],
        game: &Blobs,
        census: &mut Census,
    ) -> f64 {
        let (mut mass, is_edible) = (0.0, |meal: &mut Piece| game.motor.rules().can_eat(eater, meal));
        for prey in self.near_prey.drain(..) {
            match prey {
                Prey::Piece { seat, slot } if seat != own_seat => {
                    let Seat { eaten, player, .. } = &mut seats[seat];
                    let Some(meal) = player.state.pieces[slot].take_if(is_edible) else { continue };
                    mass += f64::from(meal.mass) + f64::from(player.digested.take(eaten.claim(slot)));
                    census.pieces_eaten += 1;
                }
                Prey::Piece { .. } => {}
                Prey::Lump(index) => {
                    let Some(meal) = self.lumps.take_if(index, is_edible) else { continue };
                    mass += f64::from(meal.mass);
                    census.lumps_eaten += 1;
                }
            }
        }
        mass
    }

    /// Whether a newcomer here would be clear of everything that moves.
    pub(super) fn is_clear(&self, place: Circle) -> bool {
        self.prey.overlapping(place).next().is_none()
    }
}
