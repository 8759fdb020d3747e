//! Chooses the records of one client's snapshot: its own entities, then removals, then what has most priority.

use std::cmp::Reverse;
use std::time::Duration;

use super::budget::{Budget, largest_snapshot};
use super::peer::Player;
use super::tracked::{Phase, Tracked};
use super::world::World;
use crate::Settings;
use crate::ids::Frame;
use crate::protocol::Rules;

/// What a record is guessed to take besides its row, and a datagram besides its records.
const HEAD_BITS: u32 = 40;
const HEADER_BITS: f64 = 80.0;
/// The share of the budget that entering entities get, however much else is overdue.
const ENTERING_SHARE: f64 = 0.25;

/// A record that the client needs.
#[derive(Clone, Copy, Debug)]
struct Want {
    /// In the client's tracked list.
    place: usize,
    bits: f64,
    /// The snapshots that it can still go in, this one included. Entering entities have no bound: a join is paced.
    chances: Option<u16>,
    priority: f32,
    is_chosen: bool,
}

#[derive(Debug, Default)]
pub(super) struct Selection {
    /// Places in the client's tracked list, in the order of writing.
    pub(super) places: Vec<usize>,
    pub(super) is_starved: bool,
    wants: Vec<Want>,
}

impl Selection {
    pub(super) fn choose(&mut self, rules: &Rules, world: &World, player: &mut Player) {
        let settings = &rules.settings;
        let own_bits = HEADER_BITS + self.list_wants(rules, world, player);
        let credit = player.budget.snapshots.clamp(f64::MIN, largest_snapshot(settings)) * 8.0 - own_bits;
        let mut left = credit - self.wants.iter().map(|want| want.bits).sum::<f64>();
        if left < 0.0 {
            left = self.ration(settings, world.captured, credit, &mut player.budget);
        }

        self.is_starved = std::mem::take(&mut player.budget.held_back);
        let own = self.places.len();
        for want in &self.wants {
            if want.is_chosen {
                self.places.push(want.place);
                continue;
            }
            self.is_starved = true;
            player.stats.deferred += 1;
            if want.chances.is_some() {
                let waited = f64::from(player.tracked.0[want.place].waited) / settings.snapshot_rate();
                player.stats.longest_wait = player.stats.longest_wait.max(Duration::from_secs_f64(waited));
            }
        }
        // What the last snapshot's datagrams had no room for goes first.
        let (others, cut) = (&mut self.places[own..], std::mem::take(&mut player.cut_at));
        others.rotate_left(others.partition_point(|&place| player.tracked.0[place].entity.index < cut));
        player.stats.snapshots += 1;
        player.stats.over_budget += u64::from(left < -player.budget.per_snapshot(settings) * 8.0);
        player.chart.now.starved.count(self.is_starved);
    }

    /// Moves each life cycle on, and chooses the client's own entities. Returns their bits.
    fn list_wants(&mut self, rules: &Rules, world: &World, player: &mut Player) -> f64 {
        self.places.clear();
        self.wants.clear();
        player.tracked.0.retain(|tracked| tracked.phase != Phase::Gone);
        let (patience, mut own_bits) = (rules.settings.wait_frames(), 0.0);
        for (place, tracked) in player.tracked.0.iter_mut().enumerate() {
            let live = world.get(tracked.entity);
            if live.is_none() {
                tracked.leave(world);
            }
            let (bits, priority, is_bound) = match (tracked.phase, live) {
                (Phase::Leaving(_), _) => (expected_bits(tracked, || 0), f32::INFINITY, true),
                (Phase::Present, Some(live)) => {
                    let is_own = live.owner == Some(player.id);
                    let bits = || expected_bits(tracked, || rules.layout(live.kind, is_own).plain_bits());
                    if is_own {
                        own_bits += bits();
                        self.places.push(place);
                        continue;
                    }
                    // It is sent until the client has seen it at rest.
                    if live.changes.newest() < tracked.baseline() {
                        (tracked.priority, tracked.waited) = (0.0, 0);
                        continue;
                    }
                    // With no bound to rescue it, an entering entity needs a priority that grows.
                    let is_live = tracked.baseline() != Frame::NEVER;
                    let priority = if is_live { live.priority } else { live.priority.clamp(1.0, f32::MAX) };
                    (bits(), tracked.priority + priority * tracked.nearness, is_live)
                }
                _ => continue,
            };
            let chances = is_bound.then(|| patience.saturating_sub(tracked.waited).max(1));
            self.wants.push(Want { place, bits, chances, priority, is_chosen: true });
            (tracked.priority, tracked.waited) = (priority, tracked.waited.saturating_add(1));
        }
        own_bits
    }

    /// Chooses among wants that do not all fit in `credit` bits, and returns what is left of it.
    fn ration(&mut self, settings: &Settings, frame: Frame, mut credit: f64, budget: &mut Budget) -> f64 {
        let share = budget.per_snapshot(settings);
        self.wants.iter_mut().for_each(|want| want.is_chosen = false);
        self.wants.sort_unstable_by_key(|want| (want.chances.is_none(), want.chances, want.place));
        let urgent = self.urgent(share * 8.0);
        credit -= take(self.wants.iter_mut().take(urgent), largest_snapshot(settings) * 8.0);

        // Priorities are never negative, so their bits sort as they do. Ties go in turns.
        let first =
            frame.0.wrapping_mul(7919) as usize % (self.wants.iter().map(|want| want.place).max().unwrap_or(0) + 1);
        self.wants
            .sort_unstable_by_key(|want| (Reverse(want.priority.abs().to_bits()), want.place.wrapping_sub(first)));
        budget.entering = budget.entering.clamp(f64::MIN, 0.0) + share * ENTERING_SHARE;
        let entering = take(self.wants.iter_mut().filter(|want| want.chances.is_none()), budget.entering * 8.0);
        (credit, budget.entering) = (credit - entering, budget.entering - entering / 8.0);
        credit -= take(self.wants.iter_mut(), credit);
        self.wants.sort_unstable_by_key(|want| want.place);
        credit
    }

    /// How many of the wants, sorted by their chances, must go now so that the rest keep the bound without a burst later.
    fn urgent(&self, share: f64) -> usize {
        let bound = || {
            self.wants.iter().zip(1..).filter_map(|(want, count): (_, usize)| Some((count, usize::from(want.chances?))))
        };
        let mean_bits = self.wants.iter().map(|want| want.bits).sum::<f64>() / self.wants.len() as f64;
        // Later snapshots can give them half of their room, or as much as it takes.
        let pace = bound()
            .map(|(count, chances)| count.div_ceil(chances))
            .fold((share / 2.0 / mean_bits) as usize, usize::max);
        bound().map(|(count, chances)| count.saturating_sub((chances - 1).saturating_mul(pace))).max().unwrap_or(0)
    }
}

/// Chooses wants in turn while any of `room` is left, and returns their bits.
fn take<'a>(wants: impl Iterator<Item = &'a mut Want>, room: f64) -> f64 {
    let mut taken = 0.0;
    for want in wants.filter(|want| !want.is_chosen) {
        if taken >= room {
            break;
        }
        want.is_chosen = true;
        taken += want.bits;
    }
    taken
}

/// The same as last time, if there was one. The budget makes up for the error in later snapshots.
fn expected_bits(tracked: &Tracked, row_bits: impl FnOnce() -> usize) -> f64 {
    if tracked.bits > 0 { tracked.bits.into() } else { f64::from(HEAD_BITS) + row_bits() as f64 }
}
