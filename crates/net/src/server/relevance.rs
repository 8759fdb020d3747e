//! Decides which entities each client is to have.

use std::time::Duration;

use glam::Vec3;

use super::grid::Grid;
use super::peer::Player;
use super::tracked::Tracked;
use super::world::{Live, World};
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
    /// As of the last full review.
    viewpoints: Vec<Vec3>,
    /// The snapshot of the next full review.
    pub(super) due: Frame,
}

#[derive(Default)]
pub(super) struct Judge {
    pub(super) rule: Option<Box<dyn Interest>>,
    grid: Grid,
    /// The indices of the entities that the grid cannot rule out.
    everywhere: Vec<u16>,
    /// Spreads the clients' reviews over the snapshots.
    turn: u64,
    candidates: Vec<u16>,
    viewpoints: Vec<Vec3>,
    merged: Vec<Tracked>,
}

impl Judge {
    /// Takes in a new capture, once for all clients.
    pub(super) fn survey(&mut self, settings: &Settings, world: &World) {
        let gridded = |live: &Live| live.position.filter(|_| settings.reach == Reach::Grid);
        let placed = world.iter().filter_map(|live| Some((live.entity.index, gridded(live)?)));
        self.grid.rebuild(settings.interest_radius * (1.0 + HYSTERESIS), placed);
        self.everywhere.clear();
        self.everywhere.extend(world.iter().filter(|live| gridded(live).is_none()).map(|live| live.entity.index));
    }

    /// Brings a client's list up to the capture: all of it if that is due, and otherwise for what has just arrived.
    pub(super) fn review(&mut self, rules: &Rules, world: &World, player: &mut Player) {
        let has_jumped = self.find_viewpoints(&rules.settings, world, player);
        let is_full = has_jumped || world.captured >= player.outlook.due;
        if is_full {
            self.schedule(&rules.settings, world.captured, &mut player.outlook);
            self.find_candidates(player);
        } else if world.arrivals.is_empty() {
            return;
        }

        let (horizon, tick) = (horizon(&rules.settings, player), Tick(rules.settings.tick_of(world.captured)));
        let (client, owned, viewpoints) = (player.id, &player.owned[..], &self.viewpoints[..]);
        let mut known = player.tracked.0.iter().copied().peekable();
        let pass_over = |mut tracked: Tracked| {
            if is_full {
                tracked.leave(world);
            }
            tracked
        };
        self.merged.clear();
        for live in if is_full { &self.candidates } else { &world.arrivals }.iter().filter_map(|&index| world.at(index))
        {
            let (entity, owner, position) = (live.entity, live.owner, live.position);
            self.merged
                .extend(std::iter::from_fn(|| known.next_if(|each| each.entity.index < entity.index)).map(pass_over));
            let before = known.next_if(|each| each.entity.index == entity.index);
            let kept = before.filter(|before| before.follows(live));
            let (distance, was_relevant) = (position.and_then(|there| nearest(viewpoints, there)), kept.is_some());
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
                world,
                rules,
            };
            if is_relevant(&sighting, self.rule.as_deref()) {
                let tracked = kept.unwrap_or_else(|| Tracked::entering(entity, world.captured, before));
                self.merged.push(Tracked { nearness: nearness(&rules.settings, distance), ..tracked });
            } else if let Some(mut tracked) = before {
                tracked.leave(world);
                self.merged.push(tracked);
            }
        }
        self.merged.extend(known.map(pass_over));
        player.tracked.0.clone_from(&self.merged);
    }

    /// Returns whether they are far from where the last full review was made.
    fn find_viewpoints(&mut self, settings: &Settings, world: &World, player: &Player) -> bool {
        let eyes = || world.viewers(&player.owned).filter_map(|entity| world.get(entity));
        let last = &player.outlook.viewpoints;
        self.viewpoints.clear();
        match player.outlook.chosen {
            Some(chosen) => self.viewpoints.push(chosen),
            None => self.viewpoints.extend(eyes().filter_map(|live| live.position)),
        }
        // A player who is dead for a while goes on seeing the place.
        if self.viewpoints.is_empty() {
            self.viewpoints.extend(last);
        }
        let is_far = |(now, then): (&Vec3, &Vec3)| now.distance(*then) > settings.interest_radius * HYSTERESIS;
        self.viewpoints.len() != last.len()
            || self.viewpoints.iter().zip(last).any(is_far)
            || eyes().any(|live| live.teleports.newest() == world.captured)
    }

    fn schedule(&mut self, settings: &Settings, frame: Frame, outlook: &mut Outlook) {
        let period = settings.refresh_frames();
        let is_in_step = outlook.due == frame;
        self.turn += u64::from(!is_in_step);
        outlook.due = Frame(frame.0 + if is_in_step { period } else { 1 + self.turn % period });
        outlook.viewpoints.clone_from(&self.viewpoints);
    }

    fn find_candidates(&mut self, player: &Player) {
        self.candidates.clone_from(&self.everywhere);
        self.candidates.extend(player.owned.iter().map(|entity| entity.index));
        self.candidates.extend(self.viewpoints.iter().flat_map(|&viewpoint| self.grid.near(viewpoint)));
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }
}

fn is_relevant(sighting: &Sighting, rule: Option<&dyn Interest>) -> bool {
    let settings = &sighting.rules.settings;
    let radius = settings.interest_radius * if sighting.was_relevant { 1.0 + HYSTERESIS } else { 1.0 };
    let is_within_reach = settings.reach == Reach::Everything
        || sighting.position.is_none()
        || sighting.distance.is_some_and(|distance| distance <= radius);
    sighting.owner == Some(sighting.client) || is_within_reach && rule.is_none_or(|rule| rule.is_relevant(sighting))
}

/// A position that is not finite is near nothing.
fn nearest(viewpoints: &[Vec3], position: Vec3) -> Option<f32> {
    let distances = viewpoints.iter().map(|viewpoint| viewpoint.distance(position));
    distances.filter(|distance| distance.is_finite()).min_by(f32::total_cmp)
}

fn nearness(settings: &Settings, distance: Option<f32>) -> f32 {
    let farness = distance.map_or(0.0, |distance| (distance / settings.interest_radius).clamp(0.0, 1.0));
    NEAREST_PRIORITY + (1.0 - NEAREST_PRIORITY) * farness
}

fn horizon(settings: &Settings, player: &Player) -> Duration {
    let snapshots = settings.refresh_frames() as f64 + f64::from(settings.interpolation_snapshots);
    player.sent.likely_round_trip().min(LONGEST_TRIP) + Duration::from_secs_f64(snapshots / settings.snapshot_rate())
}
