//! The spatial hash.

mod cells;
mod tier;

use std::collections::HashMap;
use std::hash::Hash;

use self::cells::{Cells, Seat};
use self::tier::Tier;
use crate::Circle;
use surefoot_collide::Bounds2d;

/// Finds the circles near a place, among very many. [`Arena::grid`](crate::Arena::grid) makes one.
///
/// Large circles are kept in coarser cells of their own, so one giant does not slow every query. What lies outside the
/// world is found too. Only a circle beyond the most that it has held so far can allocate.
///
/// Queries give each circle once, in an order that depends only on the calls so far.
#[derive(Clone, Debug)]
pub struct Grid<Id> {
    /// From fine to coarse. The last is one cell.
    tiers: Vec<Tier>,
    cells: Cells<Id>,
    /// Never iterated.
    seats: HashMap<Id, Seat>,
    most_held: usize,
}

impl<Id: Copy + Eq + Hash> Grid<Id> {
    pub(crate) fn over(bounds: Bounds2d, cell_size: f32) -> Self {
        let tiers = Tier::all(bounds, cell_size);
        Self { cells: Cells::new(tiers.iter().map(Tier::cells).sum()), tiers, seats: HashMap::new(), most_held: 0 }
    }

    /// Registers `id` with this circle, or moves it there. Returns whether it is new.
    pub fn place(&mut self, id: Id, circle: Circle) -> bool {
        let tier = self.tiers.iter().position(|tier| tier.takes(circle.radius)).unwrap_or(self.tiers.len() - 1);
        let cell = self.tiers[tier].cell_at(circle.centre);
        let old = self.seats.get(&id).copied();
        match old {
            Some(seat) if self.cells.cell_of(seat) == cell => self.cells.set(seat, circle),
            _ => {
                old.into_iter().for_each(|seat| self.vacate(seat));
                let seat = self.cells.push(cell, id, circle);
                self.seats.insert(id, seat);
                self.tiers[tier].count += 1;
            }
        }
        self.tiers[tier].make_room(circle.radius);
        if self.len() > self.most_held {
            self.most_held = self.len();
            // With twice the room, the table sweeps out removed ids in place.
            self.seats.reserve(self.most_held + 2);
        }
        old.is_none()
    }

    /// Removes `id`, and returns its circle if it was there.
    pub fn forget(&mut self, id: Id) -> Option<Circle> {
        let seat = self.seats.remove(&id)?;
        let circle = self.cells.get(seat);
        self.vacate(seat);
        Some(circle)
    }

    /// Removes everything, and keeps the memory.
    pub fn clear(&mut self) {
        self.tiers.iter_mut().for_each(Tier::clear);
        self.cells.clear();
        self.seats.clear();
    }

    /// The circle of `id`.
    pub fn get(&self, id: Id) -> Option<Circle> {
        self.seats.get(&id).map(|&seat| self.cells.get(seat))
    }

    /// How many it holds.
    pub fn len(&self) -> usize {
        self.seats.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    /// All that touch this circle.
    #[inline]
    pub fn overlapping(&self, circle: Circle) -> impl Iterator<Item = (Id, Circle)> {
        self.near(circle.bounds()).filter(move |(_, other)| other.overlaps(circle))
    }

    /// All that touch this rectangle.
    #[inline]
    pub fn within(&self, area: Bounds2d) -> impl Iterator<Item = (Id, Circle)> {
        self.near(area).filter(move |(_, other)| other.overlaps(Circle::new(area.nearest(other.centre), 0.0)))
    }

    #[inline]
    fn near(&self, area: Bounds2d) -> impl Iterator<Item = (Id, Circle)> {
        let cells = self.tiers.iter().filter(|tier| tier.count > 0).flat_map(move |tier| tier.cells_near(area));
        cells.flat_map(|cell| self.cells.contents(cell))
    }

    fn vacate(&mut self, seat: Seat) {
        let cell = self.cells.cell_of(seat);
        self.tiers.iter_mut().filter(|tier| tier.has(cell)).for_each(Tier::remove_one);
        if let Some(moved) = self.cells.remove(seat).and_then(|id| self.seats.get_mut(&id)) {
            *moved = seat;
        }
    }
}
