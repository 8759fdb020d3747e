//! How much of a level's ground the bots reached.

use super::search::Search;
use super::venue::{Player, Sample};

const SAMPLES: usize = 8192;
/// Ground within this many spacings of a place was reached.
const REACH: f32 = 1.5;

/// From 0 to 1. Undersides and the outsides of roofs count only where bots stood on them.
pub(super) fn measure<P: Player>(search: &Search<P>) -> f32 {
    let reach = REACH * search.player.gauge().spacing();
    let is_reached = |sample: &Sample| search.atlas.around(sample.feet, reach, reach).next().is_some();
    let (reached, missed): (Vec<_>, Vec<_>) = search.terrain.samples(SAMPLES).into_iter().partition(is_reached);
    let is_indoors = reached.iter().all(|sample| sample.is_roofed);
    let missed = missed.iter().filter(|sample| sample.is_likely_floor && (sample.is_roofed || !is_indoors)).count();
    reached.len() as f32 / (reached.len() + missed).max(1) as f32
}

/// Picks `count` of the items, or the same one again, in proportion to their sizes. With each pick come two fractions that
/// scatter evenly, for a spot on it.
pub(super) fn scatter<T: Copy, I: Iterator<Item = (T, f32)>>(
    items: impl Fn() -> I,
    count: usize,
) -> Vec<(T, [f32; 2])> {
    let total: f64 = items().map(|(_, size)| f64::from(size)).sum();
    let (mut picks, mut so_far) = (Vec::new(), 0.0);
    for (item, size) in items() {
        so_far += f64::from(size);
        while (picks.len() as f64 + 0.5) * total < so_far * count as f64 {
            let fractions = [std::f64::consts::SQRT_2, std::f64::consts::E].map(|step| step * picks.len() as f64);
            picks.push((item, fractions.map(|fraction| fraction.fract() as f32)));
        }
    }
    picks
}
