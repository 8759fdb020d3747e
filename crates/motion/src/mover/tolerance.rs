//! Every tolerance of the collide-and-slide.
//!
//! A character keeps a skin's width from everything, and touches what lies within 1.25 skins. Sweeps use a thinner body
//! than that, so a surface that it slides along, with all its seams, stays out of their way.

/// The share of the skin that a sweep's body includes.
pub(super) const SWEEP_SKIN: f32 = 0.5;

/// The same for a drop onto the ground. It is above the gap at which depenetration pushes back, so a character that
/// creeps over the edge of a step is caught by it instead of being returned to where it was.
pub(super) const DROP_SKIN: f32 = 0.9;

/// Sinking onto an edge keeps this share of the skin from a steep face beside it: depenetration pushes back at 0.75.
pub(super) const SINK_SKIN: f32 = 0.8;

/// It sinks at most this share of the skin in a tick, so that what it did not touch cannot push back either.
pub(super) const MAX_SINK: f32 = 0.5;

/// A sweep's body stays this share of the skin inside the nearest contact, however near that is.
pub(super) const CONTACT_CLEARANCE: f32 = 0.125;

/// The most times that one move changes direction.
pub(super) const MAX_SLIDES: usize = 8;

/// Slopes may exceed the limit by this many degrees, so that one built exactly at it is walkable.
pub(super) const SLOPE_SLACK: f32 = 0.05;

/// Steps may exceed the limit by this many metres, likewise.
pub(super) const STEP_SLACK: f32 = 1e-3;

/// The edge of a ledge holds a character that arrives from the air, or walks outwards, while its normal points at
/// least this much upwards: 60° round the capsule.
pub(super) const LEDGE_GRIP: f32 = 0.5;

/// A face whose normal points less upwards than this is a wall, and never the side of a low bank.
pub(super) const UPRIGHT: f32 = 0.01;

/// A wanted motion that enters a wall by less than this share of its length runs along it.
pub(super) const ALONG_WALL: f32 = 2e-5;

/// The same for a motion that already follows another wall. Walls that are meant to be parallel never quite are.
pub(super) const BETWEEN_WALLS: f32 = 1e-3;

/// A slide slower than this share of the wanted speed is a stop: pushing straight at a wall does not creep along it.
pub(super) const HEAD_ON: f32 = 2e-3;

/// A walk that gets less far than this, in metres, did not happen.
pub(super) const NO_PROGRESS: f32 = 1e-6;

/// Ground that a character stood on a tick ago is looked for this far below it, in metres.
pub(super) const THICKEST_USUAL_SKIN: f32 = 0.05;
