//! One entity that this client owns, as it predicts it.

use super::fade::Fade;
use super::prediction::Prediction;
use super::replica::Replica;
use crate::events::Events;
use crate::ids::{Frame, Lineage};
use crate::protocol::Rules;
use crate::{Cause, ClientEvent, ClientStats, Correction, Entity, Tick};

/// Where a predicted spawn came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Birth {
    pub(super) provisional: Entity,
    pub(super) parent: Lineage,
    pub(super) tick: Tick,
    /// Its parent is being replayed, and has not spawned it again yet.
    pub(super) is_doubted: bool,
}

/// A replay that waits for the entity's next step, so that the picture stays as it is until then.
#[derive(Debug, Default)]
pub(super) struct Pending {
    /// Its spawner has been replayed, and gave it this state in this tick.
    pub(super) rebirth: Option<(Tick, Vec<u32>)>,
    pub(super) from: Option<Tick>,
}

#[derive(Debug)]
pub(super) struct Own {
    pub(super) entity: Entity,
    pub(super) kind: usize,
    pub(super) lineage: Lineage,
    pub(super) birth: Option<Birth>,
    /// A snapshot in which the server had it as this client's.
    pub(super) known: Frame,
    /// The snapshot that the prediction follows from. For a predicted spawn, that is at first its parent's.
    pub(super) checked: Frame,
    /// Whether the prediction rests on nothing but its parent's.
    is_guess: bool,
    pub(super) prediction: Prediction,
    /// The game may never step its kind. It is then shown as the server last had it.
    pub(super) is_stepped: bool,
    /// Whether its last step despawned it.
    pub(super) has_ended: bool,
    pub(super) is_shown: bool,
    pub(super) pending: Pending,
    /// The tick after which a replay has begun, until that is taken note of.
    pub(super) rewound: Option<Tick>,
    /// What the picture was of before the replay: a tick, and the state after it.
    pictured: Option<Tick>,
    picture: Vec<u32>,
    pub(super) fade: Fade,
}

impl Own {
    pub(super) fn new(rules: &Rules, entity: Entity, kind: usize, lineage: Lineage, tick: Tick, state: &[u32]) -> Self {
        Self {
            entity,
            kind,
            lineage,
            birth: None,
            known: Frame::NEVER,
            checked: Frame::NEVER,
            is_guess: entity.is_provisional(),
            prediction: Prediction::new(rules.settings.input_slots(), tick, state),
            is_stepped: false,
            has_ended: false,
            is_shown: false,
            pending: Pending::default(),
            rewound: None,
            pictured: None,
            picture: state.to_vec(),
            fade: Fade::new(&rules.codecs[kind]),
        }
    }

    /// Compares the server's newest state bit for bit, and goes back to it unless it was predicted.
    pub(super) fn reconcile(
        &mut self,
        rules: &Rules,
        replica: &Replica,
        stats: &mut ClientStats,
    ) -> Option<Correction> {
        let Replica { samples, testimony, .. } = replica;
        let (frame, state, tick) = (samples.newest_frame(), samples.newest_row(), testimony.tick);
        if frame <= self.checked {
            return None;
        }
        let (checked, was_guess) = (std::mem::replace(&mut self.checked, frame), std::mem::take(&mut self.is_guess));
        let outlived = self.has_ended && tick >= self.prediction.last;
        let difference = match self.prediction.after(tick) {
            _ if outlived => Some(("despawned".to_owned(), true.to_string(), false.to_string())),
            None => None,
            Some(predicted) => match rules.codecs[self.kind].schema().first_difference(predicted, state) {
                Some(difference) => Some((difference.field, difference.left, difference.right)),
                None => {
                    stats.predictions_checked += 1;
                    self.prediction.first = tick;
                    return None;
                }
            },
        };
        self.restart(tick, state);
        if testimony.teleported > checked {
            self.pictured = None;
            self.fade.snap();
        }

        let ((field, predicted, actual), cause) = (difference?, testimony.cause_since(checked));
        stats.predictions_checked += 1;
        if was_guess && cause != Cause::Unexplained {
            stats.spawns_adjusted += 1;
            return None;
        }
        stats.corrections.count(cause);
        Some(Correction { entity: self.entity, tick, cause, field, predicted, actual })
    }

    /// Starts the replay that is pending. It goes back no further than the server has confirmed.
    pub(super) fn start_pending(&mut self) {
        let Pending { rebirth, from } = std::mem::take(&mut self.pending);
        if let Some((tick, state)) = rebirth {
            self.restart(tick, &state);
        }
        let before = from.map(|tick| Tick(tick.0.saturating_sub(1)).max(self.prediction.first));
        if let Some(before) = before.filter(|&before| before < self.prediction.last) {
            self.begin_replay(before);
            self.prediction.last = before;
        }
    }

    /// Once a replay is back at the tick that was pictured, hides the difference.
    pub(super) fn smooth(&mut self, rules: &Rules, now: f64) {
        if self.pictured.take_if(|tick| *tick <= self.prediction.last) == Some(self.prediction.last) {
            self.fade.add(&rules.settings, &rules.codecs[self.kind], now, &self.picture, self.prediction.latest());
        }
    }

    /// Tells the game if it has come or gone.
    pub(super) fn announce(&mut self, events: &mut Events<ClientEvent>) {
        if self.is_shown == self.has_ended {
            self.is_shown = !self.is_shown;
            events.push(if self.is_shown {
                ClientEvent::Spawned { entity: self.entity }
            } else {
                ClientEvent::Despawned { entity: self.entity }
            });
        }
    }

    fn restart(&mut self, tick: Tick, state: &[u32]) {
        self.begin_replay(tick);
        self.prediction.restart(tick, state);
    }

    fn begin_replay(&mut self, after: Tick) {
        if self.pictured.is_none() && self.is_stepped && !self.has_ended {
            self.pictured = Some(self.prediction.last);
            self.picture.copy_from_slice(self.prediction.latest());
        }
        (self.rewound, self.has_ended) = (Some(self.rewound.map_or(after, |earlier| earlier.min(after))), false);
    }
}
