//! Pairs each hit that a client saw with what the server made of the same shot.

use std::collections::BTreeMap;

use serde::Serialize;
use surefoot::net::{ClientId, Tick};
use surefoot_games::shooter::{Bot, Host, Outcome};

#[derive(Default)]
pub(super) struct Tally {
    pub(super) shots: Shots,
    /// The clients' hits that the server has yet to judge.
    pending: BTreeMap<(Tick, ClientId), Outcome>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Shots {
    fired: u64,
    hit_on_client: u64,
    confirmed_by_server: u64,
    /// Whatever their clients saw.
    hit_on_server: u64,
    unconfirmed: Unconfirmed,
}

/// Each counts under the first cause that applies.
#[derive(Clone, Copy, Default, Serialize)]
struct Unconfirmed {
    input_lost: u64,
    shooter_corrected: u64,
    rewind_cut: u64,
    view_differed: u64,
}

impl Tally {
    /// Call it after every frame.
    pub(super) fn count(&mut self, host: &Host, bots: &[Bot]) {
        for &seen in bots.iter().flat_map(|bot| bot.guest.outcomes()) {
            self.shots.fired += 1;
            if seen.victim.is_some() {
                self.shots.hit_on_client += 1;
                self.pending.insert((seen.shot.tick, seen.shot.shooter), seen);
            }
        }
        for judged in host.outcomes() {
            self.shots.hit_on_server += u64::from(judged.victim.is_some());
            if let Some(seen) = self.pending.remove(&(judged.shot.tick, judged.shot.shooter)) {
                self.shots.compare(&seen, judged);
            }
        }
        let settings = host.server.settings();
        let wait = (settings.input_wait.as_secs_f64() * f64::from(settings.tick_rate)).ceil() as u64;
        let given_up = self.pending.extract_if(.., |(tick, _), _| tick.0 + wait < host.server.tick().0);
        self.shots.unconfirmed.input_lost += given_up.count() as u64;
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }
}

impl Shots {
    fn compare(&mut self, seen: &Outcome, judged: &Outcome) {
        let victim = |outcome: &Outcome| outcome.victim.map(|(entity, _)| entity);
        *if victim(seen) == victim(judged) {
            &mut self.confirmed_by_server
        } else if seen.shot != judged.shot {
            &mut self.unconfirmed.shooter_corrected
        } else if judged.was_cut {
            &mut self.unconfirmed.rewind_cut
        } else {
            &mut self.unconfirmed.view_differed
        } += 1;
    }

    pub(super) fn to_text(self) -> String {
        let Self { fired, hit_on_client: seen, confirmed_by_server: confirmed, .. } = self;
        if seen == 0 {
            return format!("{fired} fired, and none hit");
        }
        let percent = 100.0 * confirmed as f64 / seen as f64;
        format!("{fired} fired, {seen} hit on the client, {confirmed} of those on the server ({percent:.1}%)")
    }
}
