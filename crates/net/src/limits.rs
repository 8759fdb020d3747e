//! The fixed bounds of the protocol. docs/protocol.md lists them for users.

/// Snapshots that both ends keep of each entity, as baselines.
pub(crate) const BASELINES: usize = 32;
/// How far a client may predict past the newest snapshot. It also bounds the round trip.
pub(crate) const MAX_LEAD_SECONDS: u32 = 2;
pub(crate) const MAX_TICKS_PER_FRAME: u32 = 8;
pub(crate) const MAX_KINDS: usize = 64;
pub(crate) const MAX_FINGERPRINTS: usize = 16;
pub(crate) const MAX_OWNED: usize = 64;
pub(crate) const MAX_DATAGRAMS_PER_SNAPSHOT: usize = 128;
/// Datagrams that one acknowledgement can cover: two of the largest snapshots.
pub(crate) const ACK_WINDOW: usize = 2 * MAX_DATAGRAMS_PER_SNAPSHOT;
/// Datagrams whose contents the server remembers for one client.
pub(crate) const MAX_UNACKNOWLEDGED: usize = 8 * ACK_WINDOW;
/// Events that wait for `poll_event`.
pub(crate) const MAX_EVENTS: usize = 1 << 17;
/// Clocks are `f64` ticks, which keep a useful fraction up to here.
pub(crate) const MAX_FIRST_TICK: u64 = 1 << 40;
/// Room in a datagram for its header and the head of one record.
pub(crate) const MAX_HEADER_BYTES: usize = 72;
pub(crate) const MAX_CHANNELS: usize = 32;
/// Predicted spawns that a client has not acknowledged the answer to.
pub(crate) const MAX_RECEIPTS: usize = 4 * MAX_OWNED;
/// The most that loss and lateness add up to as a client's delay of others.
pub(crate) const MAX_VIEW_DELAY_SECONDS: f64 = 0.25;
/// How much older than the bound on a rewind a snapshot may be, and still be blended from.
pub(crate) const REWIND_GAP_SECONDS: f64 = 0.25;
/// The least that a budget or a rate can be, in bytes a second.
pub(crate) const MIN_BYTE_RATE: u32 = 1000;
pub(crate) const MAX_DATAGRAM: usize = 1200;
/// Every packet repeats the inputs of this long, and of the margin. That hides scattered loss.
pub(crate) const REPEAT_SECONDS: f64 = 0.1;
/// One packet in this many also has any older inputs that the server still waits for. That hides an outage.
pub(crate) const CATCH_UP_EVERY: u64 = 4;
