//! Decides which entities each client is to have.

use std::time::Duration;

use glam::Vec3;

use super::capture::{Capture, Captured};
use super::grid::Grid;
use super::index_set::IndexSet;
use super::peer::Player;
use super::prefetch::prefetch;
use super::tracked::Tracked;
use crate::ids::Frame;
use crate::protocol::Rules;
use crate::{Interest, Reach, Settings, Sighting, Tick};

/// The share of the radius by which an entity must be beyond it to leave.
pub(super) const HYSTERESIS: f32 = 0.1;
/// The priority of an entity at a viewpoint, against one at the radius.
const NEAREST_PRIORITY: f32 = 4.0;

/// A client that holds its acknowledgements back is shown no further ahead than one with this round trip.
const LONGEST_TRIP: Duration = Duration::from_millis(500);

/// Where one client looks from.
#[derive(Debug, Default)]
pub(super) struct Outlook {
    /// The game's choice, in the place of the client's entities.
    pub(super) chosen: Option<Vec3>,
    /// As of the last full review, of which there has been one if this is not `None`.
    viewpoints: Option<Vec<Vec3>>,
    /// The snapshot of the last review of any sort.
    reviewed: Frame,
}

/// What all clients' reviews read.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) rule: Option<Box<dyn Interest>>,
    /// The first snapshot after the rule last changed.
    pub(super) rule_changed: Frame,
    all: Grid,
    arrivals: Grid,
}

/// Room for one review at a time.
#[derive(Debug, Default)]
pub(super) struct Judge {
    /// Empty between reviews.
    within_reach: IndexSet,
    viewpoints: Vec<Vec3>,
    newcomers: Vec<Tracked>,
}

impl Outlook {
    pub(super) fn prefetch(&self) {
        prefetch(self.viewpoints.as_deref().unwrap_or_default());
    }

    /// How near an entity is, as a factor on its priority.
    pub(super) fn nearness(&self, settings: &Settings, position: Option<Vec3>) -> f32 {
        let distance = position.and_then(|there| nearest(self.viewpoints.as_ref()?, there));
        let farness = distance.map_or(0.0, |distance| (distance / settings.interest_radius).clamp(0.0, 1.0));
        NEAREST_PRIORITY + (1.0 - NEAREST_PRIORITY) * farness
    }
}

impl Survey {
    /// Takes in a new capture.
    pub(super) fn update(&mut self, settings: &Settings, capture: &Capture) {
        if capture.has_moved {
            self.all.rebuild(settings, capture, capture.indices());
        }
        self.arrivals.rebuild(settings, capture, capture.arrivals.iter().copied());
    }
}

impl Judge {
    /// Brings a client's list up to the capture: all of it if that is due, and otherwise for what has just arrived.
    pub(super) fn review(&mut self, rules: &Rules, capture: &Capture, survey: &Survey, player: &mut Player) {
        let (settings, frame) = (&rules.settings, capture.frame);
        if std::mem::replace(&mut player.outlook.reviewed, frame) == frame {
            return;
        }
        let has_jumped = self.find_viewpoints(settings, capture, player);
        let is_full = has_jumped || survey.rule_changed == frame || player.turn.has_review(settings, frame);
        if is_full {
            prefetch(&player.tracked.details[..]);
            player.outlook.viewpoints.get_or_insert_default().clone_from(&self.viewpoints);
        } else if capture.arrivals.is_empty() {
            return;
        }
        let (client, owned) = (player.id, &player.standing.owned[..]);
        let is_reviewed = |index| is_full || capture.arrived.contains(index);
        self.within_reach.reserve(capture.slots());
        if is_full { &survey.all } else { &survey.arrivals }.find(&self.viewpoints, &mut self.within_reach);
        owned.iter().for_each(|entity| self.within_reach.insert_if(is_reviewed(entity.index), entity.index));

        let (horizon, tick) = (horizon(settings, player), Tick(settings.tick_of(frame)));
        let (viewpoints, rule) = (&self.viewpoints[..], survey.rule.as_deref());
        let judge = |&Captured { entity, owner, .. }: &Captured, was_relevant| {
            let position = capture.position(entity.index);
            let distance = position.and_then(|there| nearest(viewpoints, there));
            let sighting = Sighting {
                client,
                entity,
                owner,
                position,
                viewpoints,
                distance,
                was_relevant,
                horizon,
                tick,
                owned,
                capture,
                rules,
            };
            is_relevant(&sighting, rule)
        };

        let list = &mut player.tracked;
        list.drop_gone();
        for place in 0..list.tags.len() {
            let tag = list.tags[place];
            if !is_reviewed(tag.index) {
                continue;
            }
            let is_near = self.within_reach.remove(tag.index);
            let is_settled = tag.is_present() && !capture.arrived.contains(tag.index);
            // Without a rule, where it is decides.
            if is_settled && rule.is_none() {
                if !is_near && !capture.position(tag.index).is_some_and(|there| reaches(settings, viewpoints, there)) {
                    list.details[place].leave(&mut list.tags[place], capture);
                }
                continue;
            }
            let captured = capture.at(tag.index);
            let follows = |captured: &Captured| is_settled || list.at(place).follows(captured.entity, captured.renewed);
            let is_kept = captured.is_some_and(follows);
            match captured.filter(|captured| judge(captured, is_kept)) {
                Some(_) if is_kept => {}
                Some(captured) => {
                    list.set(place, Tracked::entering(rules, captured, client, frame));
                    list.tags[place].is_told = tag.is_told;
                }
                None => list.details[place].leave(&mut list.tags[place], capture),
            }
        }
        self.newcomers.clear();
        self.within_reach.retain(|index| {
            capture.prefetch(index);
            true
        });
        self.within_reach.retain(|index| {
            let captured = capture.at(index).filter(|captured| judge(captured, false));
            self.newcomers.extend(captured.map(|captured| Tracked::entering(rules, captured, client, frame)));
            false
        });
        list.merge(&self.newcomers);
    }

    /// Returns whether they are far from where the last full review was made.
    fn find_viewpoints(&mut self, settings: &Settings, capture: &Capture, player: &Player) -> bool {
        let eyes = || capture.viewers(&player.standing.owned).filter_map(|entity| capture.get(entity));
        self.viewpoints.clear();
        match player.outlook.chosen {
            Some(chosen) => self.viewpoints.push(chosen),
            None => self.viewpoints.extend(eyes().filter_map(|eye| capture.position(eye.entity.index))),
        }
        let Some(last) = &player.outlook.viewpoints else { return true };
        // A player who is dead for a while goes on seeing the place.
        if self.viewpoints.is_empty() {
            self.viewpoints.extend(last);
        }
        let is_far = |(now, then): (&Vec3, &Vec3)| now.distance(*then) > settings.interest_radius * HYSTERESIS;
        self.viewpoints.len() != last.len()
            || self.viewpoints.iter().zip(last).any(is_far)
            || eyes().any(|eye| eye.teleports.newest() == capture.frame)
    }
}

fn is_relevant(sighting: &Sighting, rule: Option<&dyn Interest>) -> bool {
    let settings = &sighting.rules.settings;
    let is_within_reach = settings.reach == Reach::Everything
        || sighting.position.is_none()
        || sighting.distance.is_some_and(|distance| distance <= radius(settings, sighting.was_relevant));
    sighting.owner == Some(sighting.client) || is_within_reach && rule.is_none_or(|rule| rule.is_relevant(sighting))
}

/// Whether an entity that the client has stays within its reach.
fn reaches(settings: &Settings, viewpoints: &[Vec3], position: Vec3) -> bool {
    nearest(viewpoints, position).is_some_and(|distance| distance <= radius(settings, true))
}

fn radius(settings: &Settings, was_relevant: bool) -> f32 {
    settings.interest_radius * if was_relevant { 1.0 + HYSTERESIS } else { 1.0 }
}

/// A position that is not finite is near nothing.
fn nearest(viewpoints: &[Vec3], position: Vec3) -> Option<f32> {
    let distances = viewpoints.iter().map(|viewpoint| viewpoint.distance(position));
    distances.filter(|distance| distance.is_finite()).min_by(f32::total_cmp)
}

fn horizon(settings: &Settings, player: &Player) -> Duration {
    let snapshots = settings.refresh_frames() as f64
        + f64::from(settings.interpolation_snapshots)
        + settings.to_frames(player.turn.lag() as f64);
    player.sent.likely_round_trip().min(LONGEST_TRIP) + Duration::from_secs_f64(snapshots / settings.snapshot_rate())
}
