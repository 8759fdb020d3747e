//! A server's work in a blob game, without its netcode.

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use surefoot::arena::{Arena, ArenaSettings, Command, Grid, Motor, Obstacle, Pellet, Piece, Scatter, State};
use surefoot::glam::Vec2;

pub const TICK_RATE: u32 = 60;
const PELLETS_PER_BLOB: u32 = 10;
const BLOBS_PER_OBSTACLE: u32 = 10;

/// What the blobs did.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Work {
    pub distance: f64,
    pub pellets_eaten: f64,
    pub blobs_eaten: f64,
}

impl Work {
    pub fn per(self, count: f64) -> Self {
        let [distance, pellets_eaten, blobs_eaten] =
            [self.distance, self.pellets_eaten, self.blobs_eaten].map(|total| total / count);
        Self { distance, pellets_eaten, blobs_eaten }
    }
}

pub struct World {
    pub work: Work,
    arena: Arena,
    motor: Motor,
    field: Scatter,
    grid: Grid<usize>,
    blobs: Vec<State>,
    commands: Vec<Command>,
    near_pellets: Vec<Pellet>,
    near_blobs: Vec<usize>,
    rng: Pcg32,
}

impl World {
    /// Pellets lie as densely as they do by default.
    pub fn new(blobs: u32, seed: u64) -> Result<Self> {
        let settings = ArenaSettings::with(|settings| {
            let scale = (blobs * PELLETS_PER_BLOB) as f32 / settings.pellets as f32;
            (settings.width, settings.height) = (settings.width * scale.sqrt(), settings.height * scale.sqrt());
            settings.refills_per_tick = (f32::from(settings.refills_per_tick) * scale) as u16;
            settings.pellet_seed = seed as u32;
            // Or the largest would grow without end, and no two runs would be alike.
            (settings.pellets, settings.max_mass) = (blobs * PELLETS_PER_BLOB, 400.0);
        });
        let (mut rng, mut field) = (Pcg32::seed_from_u64(seed), Scatter::new(&settings)?);
        let rock = |_| Obstacle::circle(direction(&mut rng) * settings.width / 2.0, 100.0);
        let rocks = (0..blobs / BLOBS_PER_OBSTACLE).map(rock).collect::<Result<Vec<_>, _>>()?;
        let (arena, motor) = (Arena::new(&settings)?.with_obstacles(rocks), Motor::new(&settings, TICK_RATE)?);
        field.fill(&arena);
        let (grid, (work, states, commands, near_pellets, near_blobs)) = (arena.grid(), Default::default());
        let mut world =
            Self { work, arena, motor, field, grid, blobs: states, commands, near_pellets, near_blobs, rng };
        world.blobs = (0..blobs).map(|_| world.newcomer()).collect();
        Ok(world)
    }

    pub fn pellets(&self) -> usize {
        self.field.len()
    }

    pub fn choose_commands(&mut self) {
        let command = |_| Command::default().pointing(direction(&mut self.rng).normalize_or(Vec2::X) * 500.0);
        self.commands = (0..self.blobs.len()).map(command).collect();
    }

    pub fn tick(&mut self) {
        for (id, (blob, &command)) in self.blobs.iter_mut().zip(&self.commands).enumerate() {
            let before = blob.centre();
            self.motor.step(blob, command, &self.arena);
            self.work.distance += f64::from(blob.centre().distance(before));
            self.grid.place(id, self.motor.rules().circle(&piece(blob)));
        }
        (0..self.blobs.len()).for_each(|id| self.eat(id));
        self.field.refill(&self.arena);
    }

    fn eat(&mut self, id: usize) {
        let (mut eater, mut meal) = (piece(&self.blobs[id]), 0.0);
        let circle = self.motor.rules().circle(&eater);
        self.field.grid().overlapping(circle).for_each(|(pellet, _)| self.near_pellets.push(pellet));
        self.grid.overlapping(circle).for_each(|(other, _)| self.near_blobs.push(other));
        for pellet in self.near_pellets.drain(..) {
            let food = self.field.piece(pellet);
            if self.motor.rules().can_eat(&eater, &food) && self.field.remove(pellet) {
                meal += food.mass;
                self.work.pellets_eaten += 1.0;
            }
        }
        while let Some(other) = self.near_blobs.pop() {
            if self.motor.rules().can_eat(&eater, &piece(&self.blobs[other])) {
                meal += self.blobs[other].mass();
                self.blobs[other] = self.newcomer();
                self.work.blobs_eaten += 1.0;
            }
        }
        self.motor.rules().feed(&mut eater, meal);
        self.blobs[id].pieces[0] = Some(eater);
    }

    fn newcomer(&mut self) -> State {
        self.motor.spawn(self.arena.spawn_point(self.rng.random(), 20.0, |_| true).unwrap_or_default())
    }
}

fn piece(blob: &State) -> Piece {
    blob.pieces[0].expect("one that is eaten starts again at once")
}

/// From -1 to 1 along each axis.
fn direction(rng: &mut Pcg32) -> Vec2 {
    Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0))
}
