//! Colours a relief by height and slope, in muted tones that paths stand out from.

use surefoot::glam::Vec3;
use tiny_skia::Pixmap;

use super::frame::Frame;
use super::relief::Relief;
use super::scan::Ground;
use super::{OUTLINE, set_pixel};

pub(super) const VOID: Vec3 = Vec3::new(0.07, 0.08, 0.11);
/// The tint of ground too steep to stand on.
pub(super) const STEEP: Vec3 = Vec3::new(0.66, 0.40, 0.36);
const LOW_TO_HIGH: [Vec3; 4] = [
    Vec3::new(0.27, 0.33, 0.43),
    Vec3::new(0.42, 0.56, 0.58),
    Vec3::new(0.70, 0.74, 0.64),
    Vec3::new(0.95, 0.92, 0.84),
];
/// The cosine of the default slope limit, 46 degrees.
const WALKABLE_NORMAL_Y: f32 = 0.695;
/// From the top left of the picture, where the eye expects it.
const TOWARDS_LIGHT: Vec3 = Vec3::new(-0.42, 0.8, -0.42);
/// A step of this many metres between two pixels, beyond what their slopes explain, is outlined.
const EDGE: f32 = 0.08;
const SHADOW_PIXELS: usize = 14;

/// Paints the ground, and returns the heights at the two ends of the colour scale.
pub(super) fn paint(relief: &Relief, frame: &Frame, canvas: &mut Pixmap) -> [f32; 2] {
    let [low, high] = height_range(relief);
    for (pixel, (ground, &is_wall)) in relief.ground.iter().zip(&relief.is_wall).enumerate() {
        let rgb = match *ground {
            // A wall with no floor beside it must still show against the void.
            None if is_wall && frame.neighbours(pixel).all(|next| relief.ground[next].is_none()) => height_colour(0.5),
            None => continue,
            Some(_) if is_wall => OUTLINE,
            Some(ground) => {
                let normal = ground.normal * ground.normal.y.signum();
                let base = height_colour((ground.height - low) / (high - low));
                let tinted = if normal.y < WALKABLE_NORMAL_Y { base.lerp(STEEP, 0.65) } else { base };
                let sun = 0.5 + 0.5 * normal.dot(TOWARDS_LIGHT).max(0.0) / TOWARDS_LIGHT.y;
                tinted * sun * shadow(relief, frame, pixel, ground) * edge(relief, frame, pixel, ground)
            }
        };
        set_pixel(canvas, pixel % frame.width, pixel / frame.width, rgb);
    }
    [low, high]
}

/// The colour at a fraction of the way up. The lower part, where most play is, gets more of the scale.
pub(super) fn height_colour(fraction: f32) -> Vec3 {
    let fraction = fraction.clamp(0.0, 1.0);
    let along = (LOW_TO_HIGH.len() - 1) as f32 * 2.0 * fraction / (1.0 + fraction);
    let below = (along as usize).min(LOW_TO_HIGH.len() - 2);
    LOW_TO_HIGH[below].lerp(LOW_TO_HIGH[below + 1], along - below as f32)
}

/// Leaves out the extremes, so that one spire does not flatten the rest. Ends on tenths, at least a metre apart.
fn height_range(relief: &Relief) -> [f32; 2] {
    let walkable = relief.ground.iter().flatten().filter(|ground| ground.normal.y.abs() >= WALKABLE_NORMAL_Y);
    let mut heights: Vec<_> = walkable.map(|ground| ground.height).collect();
    heights.sort_unstable_by(f32::total_cmp);
    let [low, high] = [1, 99].map(|percent| heights.get(heights.len() * percent / 100).copied().unwrap_or_default());
    [low, high.max(low + 1.0)].map(|height| (height * 10.0).round() / 10.0 + 0.0)
}

/// Darkens ground that has something higher towards the light.
fn shadow(relief: &Relief, frame: &Frame, pixel: usize, ground: Ground) -> f32 {
    let blocks = |&step: &usize| {
        let other = pixel.checked_sub(step * (frame.width + 1)).and_then(|other| relief.ground[other]);
        other.is_some_and(|other| other.height - ground.height > 3.0 * step as f32 / frame.pixels_per_unit + EDGE)
    };
    (1..=SHADOW_PIXELS).find(blocks).map_or(1.0, |step| 0.68 + 0.32 * step as f32 / SHADOW_PIXELS as f32)
}

/// Outlines steps and ledges.
fn edge(relief: &Relief, frame: &Frame, pixel: usize, ground: Ground) -> f32 {
    let rise_per_pixel =
        |ground: Ground| ground.normal.with_y(0.0).length() / ground.normal.y.abs() / frame.pixels_per_unit;
    let is_step =
        |other: Ground| (other.height - ground.height).abs() > EDGE + rise_per_pixel(ground).max(rise_per_pixel(other));
    let neighbours = [1, frame.width].into_iter().filter_map(|offset| *relief.ground.get(pixel + offset)?);
    if neighbours.into_iter().any(is_step) { 0.55 } else { 1.0 }
}
