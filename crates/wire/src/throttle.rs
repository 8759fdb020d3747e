use crate::Codec;
use crate::limits::Group;

/// A value that has stood still for this many seconds is passed even inside its deadband.
const SETTLE_AFTER: f64 = 0.5;
/// Times are rounded, and a wait of exactly four snapshots must not take five.
const SLACK: f64 = 1e-4;

/// Holds back the changes of one entity that its fields' `deadband` and `max_rate` spare others.
///
/// A field passes or is held as a whole. One that lies inside another such field must meet the limits of both.
#[derive(Clone, Debug)]
pub struct Throttle {
    clocks: Vec<Clock>,
    /// The row of the last call, before anything was held.
    fresh: Vec<u32>,
}

/// When a group's value last changed, and when a change of it last passed.
#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    changed_at: Option<f64>,
    passed_at: Option<f64>,
}

impl Throttle {
    /// The state for one entity, or `None` if nothing that others get has a `deadband` or a `max_rate`.
    pub fn new(codec: &Codec) -> Option<Self> {
        (!codec.groups.is_empty())
            .then(|| Self { clocks: vec![Clock::default(); codec.groups.len()], fresh: vec![0; codec.columns.len()] })
    }

    /// Puts the fields of `codes` that must wait back to what they are in `sent`, the row that others got last.
    ///
    /// Returns whether any is held. If so, call again at the next snapshot, even if the entity has not changed.
    /// `force` passes everything, as a spawn or a teleport must. So does a field in which something appears or
    /// vanishes, with an `Option` or a variant.
    ///
    /// # Panics
    /// May panic if `codec` is not the one that this was made from, or a row is not as long as its shared layout.
    pub fn apply(&mut self, codec: &Codec, seconds: f64, sent: &[u32], codes: &mut [u32], force: bool) -> bool {
        for (group, clock) in codec.groups.iter().zip(&mut self.clocks) {
            if clock.changed_at.is_none() || group.differs(&self.fresh, codes) {
                clock.changed_at = Some(seconds);
            }
        }
        self.fresh.copy_from_slice(codes);
        for (group, clock) in codec.groups.iter().zip(&self.clocks) {
            if !force && group.differs(sent, codes) && clock.holds(group, seconds, sent, codes) {
                for &column in &group.columns {
                    codes[column] = sent[column];
                }
            }
        }
        // Only now is it known what passed, since an outer group can hold what an inner one let through.
        for (group, clock) in codec.groups.iter().zip(&mut self.clocks) {
            if force || group.differs(sent, codes) {
                clock.passed_at = Some(seconds);
            }
        }
        self.fresh != codes
    }
}

impl Clock {
    fn holds(&self, group: &Group, seconds: f64, sent: &[u32], codes: &[u32]) -> bool {
        // A time that ran backwards is not within any wait, so it cannot strand a value.
        let is_within =
            |wait: f64, since: Option<f64>| since.is_some_and(|at| (0.0..wait - SLACK).contains(&(seconds - at)));
        let is_too_soon = group.limits.max_rate.is_some_and(|rate| is_within(1.0 / f64::from(rate), self.passed_at));
        let is_too_small = || is_within(SETTLE_AFTER, self.changed_at) && group.is_inside_deadband(sent, codes);
        (is_too_soon || is_too_small()) && !group.presence_differs(sent, codes)
    }
}
