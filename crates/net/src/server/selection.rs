//! Chooses the records of one client's snapshot: its own entities, then removals, then what has most priority.

use std::cmp::Reverse;
use std::time::Duration;

use super::budget::Budget;
use super::capture::Capture;
use super::peer::Player;
use super::tracked::{Phase, TrackedList};
use crate::Settings;
use crate::ids::Frame;

/// What a datagram is guessed to take besides its records.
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
    pub(super) places: Vec<u16>,
    pub(super) is_starved: bool,
    /// The places of others' records, which follow the client's own.
    others: Vec<u16>,
    wants: Vec<Want>,
}

impl Selection {
    pub(super) fn choose(&mut self, settings: &Settings, capture: &Capture, player: &mut Player) {
        let [own_bits, others_bits] = self.list_needs(capture, &mut player.tracked).map(f64::from);
        let credit =
            player.budget.snapshots.clamp(f64::MIN, player.budget.largest_snapshot()) * 8.0 - HEADER_BITS - own_bits;
        let mut left = credit - others_bits;
        self.is_starved = std::mem::take(&mut player.budget.held_back);
        if left < 0.0 {
            self.weigh(settings, capture, player);
            left = self.ration(settings, capture.frame, credit, &mut player.budget);
            self.defer(settings, player);
        }

        // What the last snapshot's datagrams had no room for goes first.
        let cut = std::mem::take(&mut player.cut_at);
        let is_before_cut = |&place: &u16| player.tracked.tags[usize::from(place)].index < cut;
        let (last, first) = self.others.split_at(if cut == 0 { 0 } else { self.others.partition_point(is_before_cut) });
        self.places.extend_from_slice(first);
        self.places.extend_from_slice(last);
        player.stats.snapshots += 1;
        player.stats.over_budget += u64::from(left < -player.budget.per_snapshot(settings) * 8.0);
        player.chart.now.starved.count(self.is_starved);
    }

    /// Moves each life cycle on, and lists the records that the client needs. Returns the bits of its own and of others'.
    fn list_needs(&mut self, capture: &Capture, list: &mut TrackedList) -> [u32; 2] {
        self.places.clear();
        self.others.resize(list.tags.len(), 0);
        let (others, mut count, mut own_bits, mut others_bits) = (&mut self.others[..], 0, 0, 0);
        for (place, tag) in list.tags.iter_mut().enumerate() {
            if capture.stirred.contains(tag.index) && tag.phase == Phase::Shared {
                tag.is_busy = true;
            } else if tag.is_busy || capture.vanished.contains(tag.index) {
                let changed = capture.changed(tag.index);
                if changed == Frame::NEVER {
                    list.details[place].leave(tag, capture);
                }
                // An entity is sent until the client has seen it at rest.
                let is_seen = tag.phase == Phase::Shared && changed < list.acked[place].newest();
                tag.is_busy = !is_seen && tag.phase != Phase::Gone;
                tag.is_waiting &= tag.is_busy;
            }
            if !tag.is_busy {
                continue;
            }
            if tag.phase == Phase::Owned {
                own_bits += u32::from(tag.bits);
                self.places.push(place as u16);
            } else {
                others_bits += u32::from(tag.bits);
                others[count] = place as u16;
                count += 1;
            }
        }
        self.others.truncate(count);
        [own_bits, others_bits]
    }

    /// Turns the records of others into wants, each of which has waited for one more snapshot until it is written.
    fn weigh(&mut self, settings: &Settings, capture: &Capture, player: &mut Player) {
        let patience = settings.wait_frames();
        self.wants.clear();
        for place in self.others.drain(..).map(usize::from) {
            let TrackedList { tags, acked, details } = &mut player.tracked;
            let (tag, tracked) = (&mut tags[place], &mut details[place]);
            if !std::mem::replace(&mut tag.is_waiting, true) {
                (tracked.priority, tracked.waited) = (0.0, 0);
            }
            let (priority, is_bound) = match capture.at(tag.index).filter(|_| tag.is_present()) {
                Some(captured) => {
                    // With no bound to rescue it, an entering entity needs a priority that grows.
                    let is_live = acked[place].newest() != Frame::NEVER;
                    let priority = if is_live { captured.priority } else { captured.priority.clamp(1.0, f32::MAX) };
                    let nearness = player.outlook.nearness(settings, capture.position(tag.index));
                    (tracked.priority + priority * nearness, is_live)
                }
                None => (f32::INFINITY, true),
            };
            let chances = is_bound.then(|| patience.saturating_sub(tracked.waited).max(1));
            self.wants.push(Want { place, bits: tag.bits.into(), chances, priority, is_chosen: false });
            (tracked.priority, tracked.waited) = (priority, tracked.waited.saturating_add(1));
        }
    }

    /// Lists the wants that were chosen, and counts the rest.
    fn defer(&mut self, settings: &Settings, player: &mut Player) {
        let mut longest = 0;
        for want in &self.wants {
            if want.is_chosen {
                self.others.push(want.place as u16);
                continue;
            }
            self.is_starved = true;
            player.stats.deferred += 1;
            longest = longest.max(want.chances.map_or(0, |_| player.tracked.details[want.place].waited));
        }
        let waited = Duration::from_secs_f64(f64::from(longest) / settings.snapshot_rate());
        player.stats.longest_wait = player.stats.longest_wait.max(waited);
    }

    /// Chooses among wants that do not all fit in `credit` bits, and returns what is left of it.
    fn ration(&mut self, settings: &Settings, frame: Frame, mut credit: f64, budget: &mut Budget) -> f64 {
        let share = budget.per_snapshot(settings);
        self.wants.sort_unstable_by_key(|want| (want.chances.is_none(), want.chances, want.place));
        let urgent = self.urgent(share * 8.0);
        credit -= take(self.wants.iter_mut().take(urgent), budget.largest_snapshot() * 8.0);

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
