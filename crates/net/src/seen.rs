use surefoot_wire::Wire;

use crate::Settings;
use crate::frame_set::FrameSet;
use crate::ids::Frame;

/// Others are shown at whole numbers of these parts of a tick, so that a [`Seen`] names the moment exactly.
pub(crate) const VIEW_PARTS: f64 = 64.0;
const FRAME_BITS: u32 = 8;
const ARRIVED_BITS: u32 = 9;
const LAG_SHIFT: u32 = 1 + FRAME_BITS + ARRIVED_BITS;
const MAX_LAG: f64 = (i32::MAX >> LAG_SHIFT) as f64;

/// What a client was showing of others: the fractional tick, and the snapshots that it had to blend.
///
/// Take it from [`Client::seen`](crate::Client::seen), put it in the input that fires, and give it to
/// [`Server::past`](crate::Server::past). The default claims nothing and costs a bit, so use it in all other inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Wire)]
pub struct Seen(u32);

/// A [`Seen`], unpacked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub(crate) tick: f64,
    newest: Frame,
    /// A bit for each snapshot before the newest.
    arrived: u32,
}

impl Seen {
    pub(crate) fn new(settings: &Settings, view_tick: f64, arrived: FrameSet) -> Self {
        let newest = arrived.newest();
        let lag = ((settings.tick_of(newest) as f64 - view_tick) * VIEW_PARTS).clamp(-MAX_LAG, MAX_LAG) as i32;
        let before = arrived.before_newest() as u32 % (1 << ARRIVED_BITS);
        Self(1 | u32::from(newest.0 as u8) << 1 | before << (1 + FRAME_BITS) | (lag << LAG_SHIFT) as u32)
    }

    /// Unpacks it for a server whose newest snapshot is `captured`.
    pub(crate) fn claim(self, settings: &Settings, captured: Frame) -> Option<Claim> {
        let age = (captured.0 as u8).wrapping_sub((self.0 >> 1) as u8);
        let newest = Frame(captured.0.saturating_sub(age.into()));
        let lag = f64::from(self.0 as i32 >> LAG_SHIFT) / VIEW_PARTS;
        let arrived = (self.0 >> (1 + FRAME_BITS)) % (1 << ARRIVED_BITS);
        (self.0 & 1 == 1).then(|| Claim { tick: settings.tick_of(newest) as f64 - lag, newest, arrived })
    }
}

impl Claim {
    /// Whether any of this snapshot had arrived. Those that are too old to be named are taken to have.
    pub(crate) fn had(&self, frame: Frame) -> bool {
        match self.newest.0.checked_sub(frame.0) {
            Some(age) if (1..=ARRIVED_BITS.into()).contains(&age) => self.arrived >> (age - 1) & 1 == 1,
            age => age.is_some(),
        }
    }
}
