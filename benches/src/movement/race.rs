//! Times contenders in turns, so that a busy machine slows them all alike, and checks how much each really did.

#[cfg(not(unix))]
use std::time::Instant as Clock;

use anyhow::Result;
// On a busy machine the wall clock favours the fastest contender, whose short turns are seldom interrupted.
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;
use serde::Serialize;
use surefoot::glam::{Vec3, Vec3Swizzles};

use super::CHARACTERS;
use super::wishes::{Wish, Wishes};

/// Untimed seconds, in which the characters leave their spawns and the caches fill.
const WARM_UP_RUNS: u32 = 1;
/// A character this many metres below the level has fallen out.
const FALL: f32 = 1.0;

/// Where a race is run, in metres with +Y up.
pub struct Field {
    /// For each character.
    pub starts: Vec<Vec3>,
    pub lowest: f32,
}

/// A controller with all its characters.
pub trait Contender {
    /// Moves one character through one tick.
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance>;

    /// Puts a character's feet here, at rest.
    fn place(&mut self, character: usize, feet: Vec3) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Stance {
    pub feet: Vec3,
    pub grounded: bool,
}

pub struct Entrant<'a> {
    pub name: &'static str,
    pub configuration: &'static str,
    pub contender: Box<dyn Contender + 'a>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub name: &'static str,
    pub configuration: &'static str,
    /// The median over the runs, per character-tick.
    pub ns: f64,
    /// Metres over the ground, per character.
    pub distance_per_second: f64,
    pub ground_share: f64,
    pub falls: u32,
}

#[derive(Default)]
struct Tally {
    ns_of_runs: Vec<f64>,
    steps: u64,
    grounded_steps: u64,
    metres: f64,
    falls: u32,
}

struct Lane<'a> {
    entrant: Entrant<'a>,
    feet: Vec<Vec3>,
    tally: Tally,
}

/// Returns an outcome for each entrant, in order.
pub fn race(field: &Field, entrants: Vec<Entrant>, runs: u32) -> Result<Vec<Outcome>> {
    let lane = |entrant| Lane { entrant, feet: field.starts.clone(), tally: Tally::default() };
    let mut lanes: Vec<_> = entrants.into_iter().map(lane).collect();
    let mut wishes = Wishes::new();
    for run in 0..WARM_UP_RUNS.saturating_add(runs) {
        let second = wishes.next_second();
        for lane in &mut lanes {
            lane.play(field, &second)?;
            if run < WARM_UP_RUNS {
                lane.tally = Tally::default();
            }
        }
    }
    Ok(lanes.into_iter().map(Lane::outcome).collect())
}

impl Lane<'_> {
    fn play(&mut self, field: &Field, wishes: &[Wish]) -> Result<()> {
        let lowest = field.lowest - FALL;
        let mut stances = vec![Stance { feet: Vec3::NAN, grounded: false }; wishes.len()];
        let started = Clock::now();
        for (wishes, stances) in wishes.chunks(CHARACTERS).zip(stances.chunks_mut(CHARACTERS)) {
            for (character, (&wish, stance)) in wishes.iter().zip(stances).enumerate() {
                *stance = self.entrant.contender.step(character, wish)?;
                if stance.feet.y < lowest {
                    self.entrant.contender.place(character, field.starts[character])?;
                }
            }
        }
        self.tally.ns_of_runs.push(started.elapsed().as_nanos() as f64 / wishes.len() as f64);

        for (character, Stance { feet, grounded }) in (0..CHARACTERS).cycle().zip(stances) {
            self.tally.metres += f64::from(feet.xz().distance(self.feet[character].xz()));
            self.tally.grounded_steps += u64::from(grounded);
            self.tally.falls += u32::from(feet.y < lowest);
            self.feet[character] = if feet.y < lowest { field.starts[character] } else { feet };
        }
        self.tally.steps += wishes.len() as u64;
        Ok(())
    }

    fn outcome(self) -> Outcome {
        let Tally { mut ns_of_runs, steps, grounded_steps, metres, falls } = self.tally;
        ns_of_runs.sort_by(f64::total_cmp);
        let runs = ns_of_runs.len();
        Outcome {
            name: self.entrant.name,
            configuration: self.entrant.configuration,
            ns: ns_of_runs[(runs - 1) / 2].midpoint(ns_of_runs[runs / 2]),
            distance_per_second: metres / (runs * CHARACTERS) as f64,
            ground_share: grounded_steps as f64 / steps as f64,
            falls,
        }
    }
}
