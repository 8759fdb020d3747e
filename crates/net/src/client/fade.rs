use surefoot_wire::Codec;

use crate::Settings;

/// Hides a jump in an entity's picture, by an offset that shrinks to nothing. The state is never touched.
#[derive(Debug)]
pub(super) struct Fade {
    /// By word.
    offsets: Vec<f32>,
    /// The uptime, in ticks, at which the offsets are gone.
    ends: f64,
}

impl Fade {
    pub(super) fn new(codec: &Codec) -> Self {
        Self { offsets: vec![0.0; codec.schema().words()], ends: 0.0 }
    }

    /// The state to show has just changed `from` one `to` another.
    pub(super) fn add(&mut self, settings: &Settings, codec: &Codec, now: f64, from: &[u32], to: &[u32]) {
        if from == to {
            return;
        }
        let distance = codec.position(from).zip(codec.position(to)).map_or(0.0, |(from, to)| from.distance(to));
        // Easing across a long way would drag the picture through walls.
        if distance > settings.snap_distance {
            return self.snap();
        }
        let left = self.share(settings, now);
        self.offsets.iter_mut().for_each(|offset| *offset = if left > 0.0 { *offset * left } else { 0.0 });
        codec.add_offsets(&mut self.offsets, from, to);
        self.ends = now + settings.to_ticks(settings.smoothing);
    }

    pub(super) fn snap(&mut self) {
        self.ends = 0.0;
    }

    pub(super) fn apply(&self, settings: &Settings, codec: &Codec, now: f64, words: &mut [u32]) {
        if now < self.ends {
            codec.apply_offsets(words, &self.offsets, self.share(settings, now));
        }
    }

    fn share(&self, settings: &Settings, now: f64) -> f32 {
        if now < self.ends { ((self.ends - now) / settings.to_ticks(settings.smoothing)) as f32 } else { 0.0 }
    }
}
