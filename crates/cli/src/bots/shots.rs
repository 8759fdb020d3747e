//! Pairs each hit that a bot saw with the server's report of the same shot.

use std::collections::VecDeque;

use serde::Serialize;
use surefoot::glam::Vec3;
use surefoot::net::ClientId;
use surefoot_games::shooter::Bot;

/// More than a bot fires in the longest round trip.
const MAX_PENDING: usize = 8;

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Shots {
    pub(super) fired: u64,
    pub(super) hit_on_client: u64,
    pub(super) confirmed_by_server: u64,
}

/// Of one bot.
#[derive(Default)]
pub(super) struct Tally {
    shots: Shots,
    /// Where each hit that has yet to be reported started, and its victim.
    pending: VecDeque<(Vec3, Option<ClientId>)>,
}

impl Tally {
    /// Call it after each of the bot's frames.
    pub(super) fn count(&mut self, Bot { guest, .. }: &Bot) {
        self.shots.fired += guest.outcomes().len() as u64;
        for (outcome, (victim, _)) in guest.outcomes().iter().filter_map(|outcome| Some((outcome, outcome.victim?))) {
            self.shots.hit_on_client += 1;
            self.pending.push_front((outcome.shot.eye, guest.client.owner(victim)));
            self.pending.truncate(MAX_PENDING);
        }
        for report in guest.reports().iter().filter(|report| Some(report.shooter) == guest.client.id()) {
            let place = self.pending.iter().position(|hit| *hit == (report.from, report.victim));
            self.shots.confirmed_by_server += u64::from(place.and_then(|place| self.pending.remove(place)).is_some());
        }
    }

    pub(super) fn add_to(&self, sum: Shots) -> Shots {
        Shots {
            fired: sum.fired + self.shots.fired,
            hit_on_client: sum.hit_on_client + self.shots.hit_on_client,
            confirmed_by_server: sum.confirmed_by_server + self.shots.confirmed_by_server,
        }
    }
}
