//! Which moves to try from a place.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::glam::Vec3;
use surefoot::motion::{Buttons, Look};

use super::bot::{SECOND, heading_of};
use super::stunt::{Dash, Jump, Stunt, Swerve};
use crate::check::venue::{Gauge, Input, Terrain};

/// In spacings. A walk must end beyond the place that it left.
const STRIDE: f32 = 1.2;
const RUN_UP: f32 = 4.0;
const WALKING_PUSH: f32 = 0.6;
const SLANTS: usize = 3;
/// A perch is looked for with this many rays, out to this many spacings.
const PERCH_RAYS: usize = 128;
const PERCH_REACH: f32 = 10.0;
const LONGEST_WAIT: usize = 8 * SECOND;
const LONGEST_CHAIN: usize = 4;

pub(in crate::check) struct Repertoire<'a> {
    gauge: &'a Gauge,
    random: Pcg32,
}

impl<'a> Repertoire<'a> {
    pub(in crate::check) fn new(gauge: &'a Gauge, seed: u64) -> Self {
        Self { gauge, random: Pcg32::seed_from_u64(seed) }
    }

    /// All round. They differ from place to place, so that no direction is missed everywhere.
    pub(in crate::check) fn headings(&mut self) -> Vec<f32> {
        if self.gauge.is_2d {
            return vec![-90.0, 90.0];
        }
        let offset = self.random.random_range(0..45);
        (0..8).map(|eighth| (45 * eighth + offset) as f32).collect()
    }

    pub(in crate::check) fn stride(&self) -> f32 {
        STRIDE * self.gauge.spacing()
    }

    pub(in crate::check) fn walk(&self, heading: f32) -> Vec<Stunt> {
        vec![Stunt::Dash(dash(heading, WALKING_PUSH, Buttons::NONE, self.stride()))]
    }

    /// Under, over and through whatever stopped a walk.
    pub(in crate::check) fn past_wall(&mut self, heading: f32) -> Vec<Vec<Stunt>> {
        let crawl = dash(heading, 1.0, Buttons::CROUCH, 2.0 * self.stride());
        let vault = Dash { jump: Some(self.full_jump()), ..dash(heading, WALKING_PUSH, Buttons::NONE, 0.0) };
        // A slanting jump slides along the wall, and so into a window that a square one would miss.
        let slants = (0..if self.gauge.is_2d { 0 } else { SLANTS }).map(|_| {
            let input = Input { heading: heading + self.random.random_range(-45..45) as f32, ..vault.input };
            Dash { input, distance: self.random.random_range(-0.5..1.0) * self.gauge.spacing(), ..vault }
        });
        [crawl, vault].into_iter().chain(slants).map(|dash| vec![Stunt::Dash(dash)]).collect()
    }

    /// Down and across whatever a walk dropped into.
    pub(in crate::check) fn past_edge(&mut self, heading: f32) -> Vec<Vec<Stunt>> {
        let run_up = RUN_UP * self.gauge.spacing();
        let back = dash(heading + 180.0, 1.0, Buttons::NONE, run_up / 2.0);
        let jump = Jump { late: self.random.random_range(0..6), ..self.full_jump() };
        let leap = Dash { jump: Some(jump), ..dash(heading, 1.0, Buttons::SPRINT, 2.0 * run_up) };
        let push = self.random.random_range(0.3..1.0);
        let hop = Dash { jump: Some(self.full_jump()), ..dash(heading, push, Buttons::NONE, self.stride()) };
        vec![vec![Stunt::Dash(back), Stunt::Dash(leap)], vec![Stunt::Dash(hop)]]
    }

    /// A 2D level has few places, and more of its ways are through the air.
    pub(in crate::check) fn whims(&mut self, is_in_the_open: bool) -> Vec<Vec<Stunt>> {
        let count = match (self.gauge.is_2d, is_in_the_open) {
            (false, true) => 1,
            (false, false) => 4,
            (true, true) => 32,
            (true, false) => 160,
        };
        (0..count).map(|_| self.chain(1)).collect()
    }

    /// Several moves on end, which start from other spots than the place's own and carry speed into each other.
    pub(in crate::check) fn escape(&mut self) -> Vec<Stunt> {
        let length = self.random.random_range(1..=LONGEST_CHAIN);
        self.chain(length)
    }

    /// A jump that is aimed at higher ground, if any is in sight. A blind one seldom lands on a post.
    pub(in crate::check) fn onto_perch(&mut self, terrain: &dyn Terrain, feet: Vec3) -> Option<Vec<Stunt>> {
        let reach = self.gauge.jump_height + self.gauge.height;
        let perch = (0..PERCH_RAYS).find_map(|_| {
            let way = Look::new(self.any_turn() + 90.0, 0.0).forward_flat();
            let spot = feet + way * self.random.random_range(1.0..PERCH_REACH) * self.gauge.spacing();
            let height = terrain.ground_under(spot + Vec3::Y * reach)?;
            (height > feet.y + self.gauge.step_height).then_some(spot.with_y(height))
        })?;
        let jump = Jump { late: self.random.random_range(0..8), ..self.full_jump() };
        let run = self.random.random_range(0.0..1.0) * feet.distance(perch);
        let leap = dash(heading_of(perch - feet), 1.0, Buttons::SPRINT, run);
        Some(vec![Stunt::Dash(Dash { jump: Some(jump), perch: Some(perch), ..leap })])
    }

    fn chain(&mut self, length: usize) -> Vec<Stunt> {
        let (mut stunts, mut heading) = (Vec::new(), self.any_turn() + 90.0);
        for link in 0..length {
            if link > 0 && self.random.random_bool(0.5) {
                heading += self.any_turn();
                stunts.extend(self.random.random_bool(0.5).then_some(Stunt::Stop));
            }
            if self.gauge.has_movers && self.random.random_bool(0.2) {
                stunts.extend([Stunt::Stop, Stunt::Wait(self.random.random_range(0..LONGEST_WAIT))]);
            }
            stunts.push(Stunt::Dash(self.any_dash(heading)));
        }
        stunts
    }

    fn any_dash(&mut self, heading: f32) -> Dash {
        let push = if self.random.random_bool(0.6) { 1.0 } else { self.random.random_range(0.0..1.0) };
        let buttons =
            Buttons::SPRINT.when(self.random.random_bool(0.6)) | Buttons::CROUCH.when(self.random.random_bool(0.1));
        let spacings = self.random.random_range(-1.0..2.0 * RUN_UP) * self.random.random_range(0.0..1.0);
        let mut dash = dash(heading, push, buttons, spacings * self.gauge.spacing());
        // It steers a swimmer, and takes a climber down.
        dash.input.pitch = [0.0, 0.0, -70.0, -30.0, 45.0][self.random.random_range(0..5)];
        dash.jump = self.random.random_bool(0.8).then(|| self.any_jump());
        dash.swerve = self.random.random_bool(0.5).then(|| self.any_swerve());
        dash
    }

    fn full_jump(&self) -> Jump {
        Jump { late: 0, hold: usize::from(u16::MAX), tucks: true, kicks: self.gauge.kicks, zigzags: false }
    }

    fn any_jump(&mut self) -> Jump {
        let (full, random) = (self.full_jump(), &mut self.random);
        Jump {
            late: if random.random_bool(0.5) { 0 } else { random.random_range(1..8) },
            hold: if random.random_bool(0.75) { full.hold } else { random.random_range(0..SECOND / 4) },
            tucks: random.random_bool(0.7),
            kicks: [0, full.kicks.min(1), full.kicks.min(3), full.kicks][random.random_range(0..4)],
            zigzags: self.gauge.is_2d && random.random_bool(0.5),
        }
    }

    fn any_swerve(&mut self) -> Swerve {
        let strafes = !self.gauge.is_2d && self.random.random_bool(0.3);
        let side = if self.random.random_bool(0.5) { 1.0 } else { -1.0 };
        Swerve {
            after: self.random.random_range(0..2 * SECOND / 3),
            turn: if strafes { 90.0 * side } else { self.any_turn() },
            curl: if strafes { side * self.random.random_range(1..6) as f32 } else { 0.0 },
            push: if strafes || self.random.random_bool(0.7) { 1.0 } else { 0.0 },
        }
    }

    fn any_turn(&mut self) -> f32 {
        (if self.gauge.is_2d { 180 * self.random.random_range(0..2) } else { self.random.random_range(0..360) }) as f32
    }
}

fn dash(heading: f32, push: f32, buttons: Buttons, distance: f32) -> Dash {
    Dash { input: Input { heading, pitch: 0.0, push, buttons }, distance, jump: None, swerve: None, perch: None }
}
