//! Explores a level outward from its spawns, as a directed graph of places.
//!
//! Outings run in batches of a fixed size and are entered in order, so the number of threads changes nothing.

mod atlas;
mod outing;
mod regions;

use std::collections::BTreeMap;

use indicatif::ProgressBar;
use rayon::prelude::*;
use surefoot::collide::math;
use surefoot::glam::Vec3;

pub(super) use self::atlas::{Atlas, Origin, Place, Route};
use self::outing::{Ending, Log, Outing};
pub(super) use self::regions::{Region, on_foot};
use super::bots::Repertoire;
use super::venue::{Player, Terrain};

const BATCH: usize = 128;
/// It bounds the memory, whatever the budget.
const MOST_PLACES: usize = 1_000_000;
/// The share of the budget that is kept for trying to get out of traps.
const RESERVE: f64 = 0.2;
/// A closed region gets this many attempts to leave it, or so many from each place if that is more.
const ESCAPES: usize = 4000;
const ESCAPES_A_PLACE: usize = 4;
/// They come in rounds, since most regions are left in the first.
const ROUNDS: usize = 8;
const ESCAPES_AN_OUTING: usize = 64;
/// Few, or a level of many traps would spend its budget and confirm none.
const REGIONS_AT_ONCE: usize = 4;

/// A way out of the world.
pub(super) struct Leak {
    pub(super) brink: Vec3,
    pub(super) route: Route,
}

pub(super) struct Search<'a, P: Player> {
    pub(super) player: &'a P,
    pub(super) terrain: &'a dyn Terrain,
    pub(super) atlas: Atlas,
    /// The first in each column, or the first that takes no jump.
    pub(super) leaks: BTreeMap<[i32; 3], Leak>,
    pub(super) ticks: u64,
    /// False once the budget has cut anything short.
    pub(super) is_complete: bool,
    /// Of each place, with its tick.
    states: Vec<(P::State, u64)>,
    /// Bots have looked around in this many of the first places.
    explored: usize,
    seed: u64,
    budget: u64,
    progress: &'a ProgressBar,
}

#[derive(Clone, Copy)]
enum Job {
    Spawn(Vec3),
    LookAround(usize),
    Escape { place: usize, first: usize, count: usize },
}

impl<'a, P: Player> Search<'a, P> {
    pub(super) fn new(
        player: &'a P,
        terrain: &'a dyn Terrain,
        seed: u64,
        budget: u64,
        progress: &'a ProgressBar,
    ) -> Self {
        let (atlas, leaks, states) = (Atlas::new(player.gauge()), BTreeMap::new(), Vec::new());
        Self { player, terrain, atlas, leaks, ticks: 0, is_complete: true, states, explored: 0, seed, budget, progress }
    }

    /// Goes everywhere that it can from these starts. Returns the regions that bots could not leave, however they tried.
    pub(super) fn run(&mut self, starts: &[Vec3]) -> Vec<Region> {
        self.work(&starts.iter().copied().map(Job::Spawn).collect::<Vec<_>>());
        loop {
            self.explore();
            let mut regions = regions::closed_regions(&regions::exits_of(&self.atlas.places));
            regions.retain(|region| region.places.iter().all(|&place| place < self.explored));
            regions.sort_by_key(|region| region.places.len());
            let rounds = regions.iter().map(|region| self.next_escapes(region)).filter(|round| !round.is_empty());
            let escapes: Vec<_> = rounds.take(REGIONS_AT_ONCE).flatten().collect();
            if escapes.is_empty() || !self.can_spend(1.0) {
                self.is_complete &= escapes.is_empty();
                regions.retain(|region| self.next_escapes(region).is_empty());
                return regions;
            }
            self.progress.set_prefix("testing traps");
            self.work(&escapes);
            // Finding the regions takes time too, and must not go on unpaid.
            self.budget = self.budget.saturating_sub(self.atlas.places.len() as u64);
        }
    }

    fn explore(&mut self) {
        self.progress.set_prefix("exploring");
        while self.explored < self.atlas.places.len() {
            if !self.can_spend(1.0 - RESERVE) {
                self.is_complete = false;
                return;
            }
            let end = self.atlas.places.len().min(self.explored + BATCH);
            self.work(&(self.explored..end).map(Job::LookAround).collect::<Vec<_>>());
            self.explored = end;
        }
    }

    /// The next round of attempts to leave a region. One with a spawn and most of the places needs none.
    fn next_escapes(&self, region: &Region) -> Vec<Job> {
        let places = &self.atlas.places;
        let is_home = region.places.iter().any(|&place| places[place].spawn.is_some());
        if is_home && 2 * region.places.len() > places.len() {
            return Vec::new();
        }
        // The way out is likelier from a post than from the floor around it, so the two share the attempts equally.
        let floor = region.places.iter().map(|&place| places[place].feet.y).fold(f32::MAX, math::min);
        let is_raised = |place: &usize| places[*place].feet.y > floor + self.player.gauge().width;
        let (raised, low): (Vec<usize>, Vec<usize>) = region.places.iter().copied().partition(is_raised);
        let share = if raised.is_empty() { ESCAPES } else { ESCAPES / 2 };
        [raised, low].iter().flat_map(|group| self.next_round(group, share)).collect()
    }

    fn next_round(&self, group: &[usize], share: usize) -> impl Iterator<Item = Job> {
        group.iter().flat_map(move |&place| {
            let wanted = share.div_ceil(group.len()).max(ESCAPES_A_PLACE);
            let tried = self.atlas.places[place].escapes_tried;
            let end = wanted.min(tried + wanted.div_ceil(ROUNDS));
            let job = move |first| Job::Escape { place, first, count: ESCAPES_AN_OUTING.min(end - first) };
            (tried..end).step_by(ESCAPES_AN_OUTING).map(job)
        })
    }

    fn can_spend(&self, share: f64) -> bool {
        (self.ticks as f64) < share * self.budget as f64 && self.atlas.places.len() < MOST_PLACES
    }

    fn work(&mut self, jobs: &[Job]) {
        for (index, batch) in jobs.chunks(BATCH).enumerate() {
            if index > 0 && !self.can_spend(1.0) {
                self.is_complete = false;
                return;
            }
            let logs: Vec<_> = batch.par_iter().map(|&job| self.go_out(job)).collect();
            for (job, log) in batch.iter().zip(logs) {
                if let Job::Escape { place, count, .. } = *job {
                    self.atlas.places[place].escapes_tried += count;
                }
                self.ticks += log.ticks;
                log.attempts.into_iter().for_each(|(route, ending)| self.enter(route, ending));
            }
            self.progress.set_length(self.atlas.places.len() as u64);
            self.progress.set_position(self.explored as u64);
            self.progress.set_message(format!("{}% of the budget", 100 * self.ticks / self.budget.max(1)));
        }
    }

    fn go_out(&self, job: Job) -> Log<P::State> {
        let (from, start) = match job {
            Job::Spawn(feet) => (Origin::Spawn(feet), (self.player.spawn(feet), 0)),
            Job::LookAround(place) | Job::Escape { place, .. } => (Origin::Place(place), self.states[place]),
        };
        let log = Log { attempts: Vec::new(), ticks: 0 };
        let mut outing = Outing { player: self.player, terrain: self.terrain, atlas: &self.atlas, from, start, log };
        let repertoire = |place: usize, round: usize| {
            Repertoire::new(self.player.gauge(), self.seed.rotate_left(40) ^ (place as u64) << 16 ^ round as u64)
        };
        match job {
            Job::Spawn(_) => _ = outing.attempt(Vec::new()),
            Job::LookAround(place) => outing.look_around(repertoire(place, 0)),
            Job::Escape { place, first, count } => outing.escape(repertoire(place, 1 + first), count),
        }
        outing.log
    }

    fn enter(&mut self, route: Route, ending: Ending<P::State>) {
        let (from, takes_a_jump) = (route.from, route.takes_a_jump());
        let to = match ending {
            Ending::Fell(brink) => return self.enter_leak(Leak { brink, route }),
            Ending::Known(place) => place,
            Ending::New { state, tick, pose } => self.atlas.find(&pose).unwrap_or_else(|| {
                self.states.push((state, tick));
                self.atlas.add(pose, route)
            }),
        };
        match from {
            Origin::Place(from) => self.atlas.connect(from, to, takes_a_jump),
            Origin::Spawn(feet) => _ = self.atlas.places[to].spawn.get_or_insert(feet),
        }
    }

    fn enter_leak(&mut self, leak: Leak) {
        if let Origin::Place(place) = leak.route.from {
            self.atlas.places[place].leaks = true;
        }
        let column = (leak.brink.with_y(0.0) / self.player.gauge().spacing()).floor().as_ivec3().to_array();
        if self.leaks.get(&column).is_none_or(|known| known.route.takes_a_jump() && !leak.route.takes_a_jump()) {
            self.leaks.insert(column, leak);
        }
    }
}
