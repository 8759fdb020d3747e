//! The attempts that are made from one place. They change nothing, so any number of outings can run at once.

use surefoot::glam::{Vec3, Vec3Swizzles};
use surefoot::motion::Look;

use super::atlas::{Atlas, Origin, Route};
use crate::check::bots::{Bot, FellOut, Repertoire, Stunt};
use crate::check::venue::{Player, Pose, Support, Terrain};

/// A walk that makes less than this share of its stride has met a wall.
const UNHINDERED: f32 = 0.9;
const MOST_OPENINGS: usize = 2;
const ESCAPES_AN_AIMED_ONE: usize = 4;

pub(super) enum Ending<S> {
    Known(usize),
    New {
        state: S,
        tick: u64,
        pose: Pose,
    },
    /// At this brink.
    Fell(Vec3),
}

pub(super) struct Outing<'a, P: Player> {
    pub(super) player: &'a P,
    pub(super) terrain: &'a dyn Terrain,
    pub(super) atlas: &'a Atlas,
    pub(super) from: Origin,
    pub(super) start: (P::State, u64),
    pub(super) log: Log<P::State>,
}

pub(super) struct Log<S> {
    pub(super) attempts: Vec<(Route, Ending<S>)>,
    pub(super) ticks: u64,
}

impl<P: Player> Outing<'_, P> {
    /// Walks every way, and does more wherever the ground is not open.
    pub(super) fn look_around(&mut self, mut repertoire: Repertoire) {
        let (here, mut is_in_the_open) = (self.player.pose(&self.start.0), true);
        for heading in repertoire.headings() {
            let end = self.attempt(repertoire.walk(heading));
            let progress = |end: Vec3| (end - here.feet).dot(Look::new(heading, 0.0).forward_flat());
            let drops = |end: Vec3| here.feet.y - end.y > end.xz().distance(here.feet.xz()) / 3.0;
            let more = match end {
                Some(end) if !drops(end) && progress(end) >= UNHINDERED * repertoire.stride() => continue,
                Some(end) if !drops(end) => repertoire.past_wall(heading),
                _ => repertoire.past_edge(heading),
            };
            is_in_the_open = false;
            more.into_iter().for_each(|stunts| _ = self.attempt(stunts));
        }
        for opening in self.terrain.openings(here.feet).into_iter().take(MOST_OPENINGS) {
            self.attempt(vec![Stunt::SlipInto(opening)]);
        }
        let aimed = (!is_in_the_open).then(|| repertoire.onto_perch(self.terrain, here.feet)).flatten();
        for stunts in repertoire.whims(is_in_the_open && here.support == Support::Ground).into_iter().chain(aimed) {
            self.attempt(stunts);
        }
    }

    /// Tries hard to get somewhere new.
    pub(super) fn escape(&mut self, mut repertoire: Repertoire, attempts: usize) {
        let feet = self.player.pose(&self.start.0).feet;
        for attempt in 0..attempts {
            let aimed = (attempt % ESCAPES_AN_AIMED_ONE == 0).then(|| repertoire.onto_perch(self.terrain, feet));
            self.attempt(aimed.flatten().unwrap_or_else(|| repertoire.escape()));
        }
    }

    /// Returns where the bot came to rest, if it did.
    pub(super) fn attempt(&mut self, stunts: Vec<Stunt>) -> Option<Vec3> {
        let mut bot = Bot::new(self.player, self.start.0, self.start.1);
        let outcome = bot.perform(&stunts);
        let Bot { state, tick, pose, .. } = bot;
        let ending = match outcome {
            Ok(()) => self.atlas.find(&pose).map_or(Ending::New { state, tick, pose }, Ending::Known),
            Err(FellOut) => Ending::Fell(self.brink(&bot.trail)),
        };
        self.log.ticks += tick - self.start.1;
        self.log.attempts.push((Route { from: self.from, stunts }, ending));
        outcome.ok().map(|()| pose.feet)
    }

    /// Where a fall passed the last thing that lay below it. That is the place to mend, however far off the jump began.
    fn brink(&self, trail: &[Vec3]) -> Vec3 {
        let waist = Vec3::Y * self.player.gauge().height / 4.0;
        let over_ground = |step: &[Vec3]| Some(step[1].with_y(self.terrain.ground_under(step[0] + waist)?));
        trail.windows(2).rev().find_map(over_ground).unwrap_or(trail[0])
    }
}
