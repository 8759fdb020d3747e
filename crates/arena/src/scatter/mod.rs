//! Fields of pellets, whose places follow from a seed.

mod changes;
mod slots;

use surefoot_wire::{ReadError, Wire};

use self::slots::Slots;
use crate::figures::hashed_point;
use crate::{ArenaSettings, Circle, Grid, MassRules, Piece, SettingsError, Walls};
use surefoot_collide::Bounds2d;

/// Names one pellet. Its place is a hash of its seed and its index, so this is all that a peer needs to be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Wire)]
pub struct Pellet {
    seed: u32,
    index: u32,
    slot: u32,
}

impl Pellet {
    /// The seed of its field.
    pub fn seed(self) -> u32 {
        self.seed
    }

    /// How many were tried before it, in all fields. It wraps after 2³².
    pub fn index(self) -> u32 {
        self.index
    }
}

/// How much of a [`Scatter`]'s history a peer has been sent. The default is none of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(u64);

/// Why a [`Scatter`] refused what a peer sent.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScatterError {
    /// The bytes are not a list of changes.
    #[error("the changes to the pellets cannot be read: {0}")]
    Unreadable(#[from] ReadError),
    /// The peer's field is larger than this one.
    #[error("a pellet's slot is {slot}; it must be below {slots}, so the peers' `pellets` settings differ")]
    #[non_exhaustive]
    NoSuchSlot {
        /// What was sent.
        slot: u32,
        /// How many this end has.
        slots: u32,
    },
}

/// The pellets of a world. One end lays them with [`refill`](Self::refill); the others only follow it, with
/// [`apply`](Self::apply) or [`adopt`](Self::adopt).
#[derive(Clone, Debug)]
pub struct Scatter {
    slots: Slots,
    grid: Grid<Pellet>,
    area: Bounds2d,
    mass: f32,
    radius: f32,
    wanted: u32,
    refills_per_tick: u16,
    seed: u32,
    /// How many have that seed.
    current: u32,
    next_index: u32,
}

impl Scatter {
    /// An empty field.
    pub fn new(settings: &ArenaSettings) -> Result<Self, SettingsError> {
        let rules = MassRules::new(settings)?;
        let (mass, bounds) = (rules.settings.pellet_mass, settings.bounds());
        Ok(Self {
            // Room for an old field beside a new one.
            slots: Slots::new(2 * settings.pellets),
            grid: Grid::over(bounds, settings.cell_size),
            area: bounds.shrunk([rules.radius(mass); 2]),
            mass,
            radius: rules.radius(mass),
            wanted: settings.pellets,
            refills_per_tick: settings.refills_per_tick,
            seed: settings.pellet_seed,
            current: 0,
            next_index: 0,
        })
    }

    /// Lays up to `refills_per_tick` of the pellets that are missing, and returns how many. Call it once a tick. A
    /// place in a wall is passed over, and counts against that budget.
    pub fn refill(&mut self, walls: &(impl Walls + ?Sized)) -> u32 {
        self.lay(self.refills_per_tick.into(), walls)
    }

    /// Lays the whole field at once, and returns how many that took. If walls cover over nine tenths of the world, it
    /// leaves some for `refill`.
    pub fn fill(&mut self, walls: &(impl Walls + ?Sized)) -> u32 {
        self.lay(10 * self.wanted, walls)
    }

    /// Takes a pellet away, and returns whether it was there. Of two that eat it in one tick, only the first is told so.
    pub fn remove(&mut self, pellet: Pellet) -> bool {
        let is_there = self.slots.get(pellet.slot) == Some(pellet);
        if is_there {
            self.put(pellet.slot, None);
        }
        is_there
    }

    /// Adds a pellet that another end laid, under the name that it was given there.
    pub fn adopt(&mut self, pellet: Pellet) -> Result<(), ScatterError> {
        self.check_slot(pellet.slot)?;
        self.put(pellet.slot, Some(pellet));
        self.next_index = self.next_index.max(pellet.index.wrapping_add(1));
        Ok(())
    }

    /// Starts a new field, which `refill` or `fill` then lays. Indices go on counting, so no name is used twice.
    ///
    /// Old pellets stay until they are eaten or [removed](Self::remove_old). There is room for one old field.
    pub fn reseed(&mut self, seed: u32) {
        self.seed = seed;
        self.current = self.iter().filter(|pellet| pellet.seed == seed).count() as u32;
    }

    /// Takes away the pellets of earlier seeds, and returns how many.
    pub fn remove_old(&mut self) -> u32 {
        let before = self.len();
        for slot in 0..self.slots.len() {
            if self.slots.get(slot).is_some_and(|pellet| pellet.seed != self.seed) {
                self.put(slot, None);
            }
        }
        (before - self.len()) as u32
    }

    /// A pellet's place and mass, to draw it or to pass to [`MassRules::can_eat`].
    #[inline]
    pub fn piece(&self, pellet: Pellet) -> Piece {
        Piece::new(hashed_point(self.area, pellet.seed.into(), pellet.index), self.mass)
    }

    /// The pellets by their places.
    pub fn grid(&self) -> &Grid<Pellet> {
        &self.grid
    }

    /// Every pellet, in the same order on every end.
    pub fn iter(&self) -> impl Iterator<Item = Pellet> {
        (0..self.slots.len()).filter_map(|slot| self.slots.get(slot))
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.grid.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.grid.is_empty()
    }

    fn lay(&mut self, tries: u32, walls: &(impl Walls + ?Sized)) -> u32 {
        let before = self.current;
        for _ in 0..tries {
            let Some(slot) = self.slots.vacant().filter(|_| self.current < self.wanted) else { break };
            let pellet = Pellet { seed: self.seed, index: self.next_index, slot };
            self.next_index = self.next_index.wrapping_add(1);
            if !walls.overlaps(self.circle(pellet)) {
                self.put(slot, Some(pellet));
            }
        }
        self.current - before
    }

    fn put(&mut self, slot: u32, pellet: Option<Pellet>) {
        if let Some(old) = self.slots.replace(slot, pellet) {
            self.grid.forget(old);
            self.current -= u32::from(old.seed == self.seed);
        }
        if let Some(new) = pellet {
            self.grid.place(new, self.circle(new));
            self.current += u32::from(new.seed == self.seed);
        }
    }

    fn circle(&self, pellet: Pellet) -> Circle {
        Circle::new(self.piece(pellet).position, self.radius)
    }

    fn check_slot(&self, slot: u32) -> Result<(), ScatterError> {
        let slots = self.slots.len();
        if slot < slots { Ok(()) } else { Err(ScatterError::NoSuchSlot { slot, slots }) }
    }
}
