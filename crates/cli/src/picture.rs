//! Draws a 3D level from above or a 2D one from the side, with the paths of its players.

#![allow(clippy::disallowed_methods, reason = "a picture is not part of the simulation")]

mod blobs;
mod faults;
mod frame;
mod legend;
mod planar;
mod relief;
mod scan;
mod shading;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use surefoot::glam::{Vec2, Vec3};
use surefoot::level::{Level, Level2d, Spawn};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

pub(crate) use self::blobs::save_blobs;
pub(crate) use self::faults::{Chart, Mark, Meaning, save_faults, save_faults_2d};
use self::frame::Frame;
use self::relief::Relief;

/// Where one player went: a polyline of feet positions for each life.
pub(crate) type PlayerPath = Vec<Vec<Vec3>>;

const OUTLINE: Vec3 = Vec3::new(0.05, 0.06, 0.08);
const SPAWN: Vec3 = Vec3::new(1.0, 0.72, 0.2);

/// Writes a PNG of the level with -Z at the top. Without paths it marks the spawns.
pub(crate) fn save(level: &Level, paths: &[PlayerPath], file: &Path) -> Result<()> {
    write(&draw(level, paths), file)
}

/// Writes a PNG of a 2D level, with each player's polylines. Without any it marks the spawns.
pub(crate) fn save_2d(level: &Level2d, paths: &[Vec<Vec<Vec2>>], file: &Path) -> Result<()> {
    write(&planar::draw(level, paths), file)
}

fn write(canvas: &Pixmap, file: &Path) -> Result<()> {
    fs::write(file, canvas.encode_png()?).with_context(|| format!("{}: cannot write the picture", file.display()))
}

fn draw(level: &Level, paths: &[PlayerPath]) -> Pixmap {
    let frame = Frame::around(level.bounds());
    let relief = Relief::of(level, &frame);
    let mut canvas = blank_canvas(&frame);
    let heights = shading::paint(&relief, &frame, &mut canvas);
    if paths.is_empty() {
        level.spawns().iter().for_each(|spawn| draw_spawn(&mut canvas, &frame, spawn));
    }
    for (player, lives) in paths.iter().enumerate() {
        for life in lives {
            draw_life(&mut canvas, life.iter().map(|&point| frame.project(point)), player_colour(player));
        }
    }
    legend::draw(&mut canvas, &frame, heights);
    canvas
}

fn blank_canvas(frame: &Frame) -> Pixmap {
    let mut canvas =
        Pixmap::new(frame.width as u32, frame.height as u32 + legend::HEIGHT).expect("a frame has an area");
    canvas.fill(colour(shading::VOID));
    canvas
}

/// An arrowhead that points the way the spawn faces.
fn draw_spawn(canvas: &mut Pixmap, frame: &Frame, spawn: &Spawn) {
    let (centre, turn) = (frame.project(spawn.position), Vec2::from_angle(-spawn.yaw.to_radians()));
    let corners = [[0.0, -10.0], [7.0, 8.0], [0.0, 4.0], [-7.0, 8.0], [0.0, -10.0]];
    if let Some(arrow) = polyline(corners.into_iter().map(|corner| centre + turn.rotate(corner.into()))) {
        stroke(canvas, &arrow, OUTLINE, 3.0);
        fill(canvas, &arrow, SPAWN);
    }
}

/// A line with a dot where it starts.
fn draw_life(canvas: &mut Pixmap, life: impl Iterator<Item = Vec2> + Clone, rgb: Vec3) {
    let points = || life.clone().filter(|point| point.is_finite());
    if let Some(line) = polyline(points()) {
        stroke(canvas, &line, OUTLINE, 3.6);
        stroke(canvas, &line, rgb, 2.2);
    }
    if let Some(dot) = points().next().and_then(|start| PathBuilder::from_circle(start.x, start.y, 4.5)) {
        stroke(canvas, &dot, OUTLINE, 3.0);
        fill(canvas, &dot, rgb);
    }
}

/// Steps of the golden ratio around the hues keep any number of players as far apart as they can be.
fn player_colour(player: usize) -> Vec3 {
    let hue = (player as f32 * 0.618_034).fract();
    let pure = (((Vec3::new(3.0, 2.0, 1.0) / 3.0 + hue).fract() * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
    pure.lerp(Vec3::ONE, [0.12, 0.45][player / 8 % 2])
}

fn polyline(mut points: impl Iterator<Item = Vec2>) -> Option<tiny_skia::Path> {
    let (mut line, start) = (PathBuilder::new(), points.next()?);
    line.move_to(start.x, start.y);
    points.for_each(|point| line.line_to(point.x, point.y));
    line.finish()
}

fn stroke(canvas: &mut Pixmap, path: &tiny_skia::Path, rgb: Vec3, width: f32) {
    let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    canvas.stroke_path(path, &paint(rgb), &stroke, Transform::identity(), None);
}

fn fill(canvas: &mut Pixmap, path: &tiny_skia::Path, rgb: Vec3) {
    canvas.fill_path(path, &paint(rgb), FillRule::Winding, Transform::identity(), None);
}

fn paint(rgb: Vec3) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(rgb));
    paint
}

fn colour(rgb: Vec3) -> Color {
    let [red, green, blue] = rgb.to_array().map(|channel| (channel * 255.0).round() as u8);
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn set_pixel(canvas: &mut Pixmap, x: usize, y: usize, rgb: Vec3) {
    let index = y * canvas.width() as usize + x;
    canvas.pixels_mut()[index] = colour(rgb).premultiply().to_color_u8();
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use surefoot::collide::{Shape, Solid};
    use surefoot::glam::vec3;

    use super::*;

    fn block(size: Vec3, centre: Vec3) -> (&'static str, Solid) {
        ("block", Solid::new(Shape::cuboid(size).unwrap()).at(centre))
    }

    /// A floor at height 0 with a crate on it, under a roof whose top is at 5 m.
    fn hall(spawn_height: f32) -> Level {
        let slab = |y| block(vec3(20.0, 1.0, 20.0), Vec3::Y * y);
        let solids = [slab(-0.5), slab(4.5), block(Vec3::splat(3.0), vec3(5.0, 1.5, 5.0))];
        Level::from_solids(solids, [Spawn::new(Vec3::Y * spawn_height, 0.0)]).unwrap()
    }

    fn height_shown(level: &Level, point: Vec3) -> f32 {
        let frame = Frame::around(level.bounds());
        Relief::of(level, &frame).ground[frame.pixel_at(frame.project(point)).unwrap()].unwrap().height.round()
    }

    #[test]
    fn a_roof_does_not_hide_the_floor_that_players_are_on() {
        assert_eq!(height_shown(&hall(0.0), vec3(-5.0, 0.0, 3.0)), 0.0);
        assert_eq!(height_shown(&hall(0.0), vec3(5.0, 0.0, 5.5)), 3.0, "the crate shows its top");
        assert_eq!(height_shown(&hall(5.0), vec3(-5.0, 0.0, 3.0)), 5.0, "players on the roof see the roof");
    }

    #[test]
    fn a_path_is_drawn_in_its_players_colour_and_broken_at_a_respawn() {
        let level = hall(0.0);
        let life = |from: f32, to: f32, z: f32| vec![vec3(from, 0.0, z), vec3(to, 0.0, z)];
        let canvas = draw(&level, &[vec![life(-8.0, -4.0, 0.0), life(4.0, 8.0, 0.0)], vec![life(-8.0, 8.0, -5.0)]]);
        let shows = |player, x, z| {
            let at = Frame::around(level.bounds()).project(vec3(x, 0.0, z));
            let pixel = canvas.pixel(at.x as u32, at.y as u32).unwrap();
            let rgb = Vec3::from([pixel.red(), pixel.green(), pixel.blue()].map(f32::from)) / 255.0;
            rgb.abs_diff_eq(player_colour(player), 0.1)
        };
        assert!(shows(0, -6.0, 0.0) && shows(0, 6.0, 0.0) && shows(1, 0.0, -5.0));
        assert!(!shows(0, 0.0, 0.0) && !shows(0, 0.0, -5.0));
    }

    #[test]
    fn sixty_four_players_have_sixty_four_colours() {
        let colours: BTreeSet<_> = (0..64).map(|player| (player_colour(player) * 32.0).as_uvec3().to_array()).collect();
        assert_eq!(colours.len(), 64);
    }
}
