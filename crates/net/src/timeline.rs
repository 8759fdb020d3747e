//! What an entity looks like at a moment, given the snapshots of it that a client has. The client draws with this, and
//! the server rebuilds with it what the client drew.

use surefoot_wire::Codec;

use crate::Settings;
use crate::ids::Frame;
use crate::rows::ZEROS;

/// An entity in one snapshot.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    pub(crate) frame: Frame,
    /// It was the same in the snapshot before.
    pub(crate) resting: bool,
    pub(crate) teleported: Frame,
    pub(crate) codes: &'a [u32],
}

/// Fills `words` with the state at `tick`. The samples may come in any order.
pub(crate) fn show<'a>(
    codec: &Codec,
    settings: &Settings,
    tick: f64,
    samples: impl Iterator<Item = Sample<'a>>,
    words: &mut [u32],
) {
    let time = settings.to_frames(tick);
    let [earlier, before, after] = neighbours(Frame(time as u64), samples);
    let Some(nearest) = before.or(after) else { return };
    codec.dequantise(nearest.codes, words);

    let other = &mut { ZEROS }[..words.len()];
    match (earlier, before, after) {
        (_, Some(before), Some(after)) if after.teleported <= before.frame => {
            // A gap after a resting sample is silence, not loss: the motion began just before the next one.
            let end = after.frame.0 as f64;
            let start = if before.resting { end - 1.0 } else { before.frame.0 as f64 };
            if time > start {
                codec.dequantise(after.codes, other);
                codec.blend(words, other, ((time - start) / (end - start)) as f32);
            }
        }
        // One change after a rest may be all there is, so it takes two to make a motion.
        (Some(earlier), Some(last), None) if !earlier.resting && !last.resting && last.teleported <= earlier.frame => {
            let reach = settings.to_frames(settings.to_ticks(settings.max_extrapolation));
            let beyond = (time - last.frame.0 as f64).clamp(0.0, reach);
            codec.dequantise(earlier.codes, other);
            codec.extrapolate(words, other, (beyond / last.frame.since(earlier.frame) as f64) as f32);
        }
        _ => {}
    }
}

/// The last two samples up to `now`, and the first after it.
fn neighbours<'a>(now: Frame, samples: impl Iterator<Item = Sample<'a>>) -> [Option<Sample<'a>>; 3] {
    let [mut earlier, mut before, mut after]: [Option<Sample>; 3] = [None; 3];
    for sample in samples {
        let is_newer_than = |other: Option<Sample>| other.is_none_or(|other| sample.frame > other.frame);
        if sample.frame > now {
            after = after.filter(|after| after.frame < sample.frame).or(Some(sample));
        } else if is_newer_than(before) {
            earlier = before.replace(sample);
        } else if is_newer_than(earlier) {
            earlier = Some(sample);
        }
    }
    [earlier, before, after]
}
