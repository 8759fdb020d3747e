//! Draws a 2D level.

use surefoot::collide::Solid2d;
use surefoot::glam::{Vec2, Vec3};
use surefoot::level::Level2d;
use tiny_skia::{PathBuilder, Pixmap};

use super::frame::Frame;
use super::{OUTLINE, SPAWN, blank_canvas, draw_life, fill, legend, player_colour, polyline, stroke};

const SOLID: Vec3 = Vec3::new(0.42, 0.48, 0.56);
const ONE_WAY: Vec3 = Vec3::new(0.36, 0.78, 0.52);
const MOVING: Vec3 = Vec3::new(0.40, 0.62, 0.95);
/// In the level's units: room for a jump from the highest ledge.
const HEADROOM: f32 = 64.0;

pub(super) fn draw(level: &Level2d, paths: &[Vec<Vec<Vec2>>]) -> Pixmap {
    let frame = frame_around(level);
    let mut canvas = blank_canvas(&frame);
    level.world().solids().iter().for_each(|solid| draw_solid(&mut canvas, &frame, solid));
    let mut keys = vec![("solid", SOLID), ("one-way", ONE_WAY), ("moving", MOVING)];
    if paths.is_empty() {
        level.spawns().iter().for_each(|spawn| draw_spawn(&mut canvas, frame.project_2d(spawn.feet)));
        keys.push(("spawn", SPAWN));
    }
    for (player, lives) in paths.iter().enumerate() {
        for life in lives {
            // A fall out of the level would run through the legend.
            let points = life.iter().map(|&point| frame.project_2d(point));
            let shown = points.map(|point| point.with_y(point.y.min(frame.height as f32 - 4.0)));
            draw_life(&mut canvas, shown, player_colour(player));
        }
    }
    legend::draw_2d(&mut canvas, &frame, &keys);
    canvas
}

pub(super) fn frame_around(level: &Level2d) -> Frame {
    let (bounds, spawns) = (level.bounds(), level.spawns().iter().map(|spawn| spawn.feet));
    Frame::between(spawns.clone().fold(bounds.min, Vec2::min) - Vec2::Y * HEADROOM, spawns.fold(bounds.max, Vec2::max))
}

fn draw_solid(canvas: &mut Pixmap, frame: &Frame, solid: &Solid2d) {
    let still = if solid.one_way_normal().is_some() { ONE_WAY } else { SOLID };
    let rgb = if solid.has_path() { MOVING } else { still };
    for (points, radius) in solid.parts() {
        let (start, radius) = (frame.project_2d(points[0]), radius * frame.pixels_per_unit);
        let outline = match points.len() {
            1 => PathBuilder::from_circle(start.x, start.y, radius),
            _ => polyline(points.iter().map(|&point| frame.project_2d(point)).chain([start])),
        };
        let Some(outline) = outline else { continue };
        if points.len() != 2 {
            fill(canvas, &outline, rgb);
        }
        // The stroke shows a line, and hides the faint joints that smoothing leaves between parts.
        stroke(canvas, &outline, rgb, if points.len() == 2 { (2.0 * radius).max(3.0) } else { 1.5 });
    }
}

/// An arrowhead that points down at the feet.
fn draw_spawn(canvas: &mut Pixmap, feet: Vec2) {
    let corners = [[0.0, 0.0], [-6.0, -14.0], [6.0, -14.0], [0.0, 0.0]];
    if let Some(arrow) = polyline(corners.into_iter().map(|corner| feet + Vec2::from(corner))) {
        stroke(canvas, &arrow, OUTLINE, 3.0);
        fill(canvas, &arrow, SPAWN);
    }
}

#[cfg(test)]
mod tests {
    use surefoot::glam::vec2;

    use super::*;

    #[test]
    fn solids_shelves_and_paths_have_their_colours() {
        let level = Level2d::course();
        let canvas = draw(&level, &[vec![vec![vec2(300.0, 100.0), vec2(400.0, 100.0)]]]);
        for (point, expected) in
            [([100.0, 350.0], SOLID), ([100.0, 274.0], ONE_WAY), ([350.0, 100.0], player_colour(0))]
        {
            let at = frame_around(&level).project_2d(point.into());
            let pixel = canvas.pixel(at.x as u32, at.y as u32).unwrap();
            let rgb = Vec3::from([pixel.red(), pixel.green(), pixel.blue()].map(f32::from)) / 255.0;
            assert!(rgb.abs_diff_eq(expected, 0.1), "{point:?} is {rgb}");
        }
    }
}
