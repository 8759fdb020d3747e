//! Draws the end of a blob match, with the last stretch of each player's path before the time was up.

use std::path::Path;

use anyhow::Result;
use surefoot::arena::Circle;
use surefoot::collide::Bounds2d;
use surefoot::glam::{Vec2, Vec3, Vec3Swizzles};
use surefoot_games::blobs::{Blobs, Host};
use tiny_skia::{PathBuilder, Pixmap};

use super::{Frame, OUTLINE, PlayerPath, colour, fill, player_colour, polyline, shading, stroke, write};

const FLOOR: Vec3 = Vec3::new(0.13, 0.15, 0.19);
const ROCK: Vec3 = Vec3::new(0.42, 0.45, 0.5);
const PELLET: Vec3 = Vec3::new(0.6, 0.75, 0.55);
const LUMP: Vec3 = Vec3::new(0.95, 0.95, 0.9);
/// Points of a path. Whole paths would hide the blobs.
const TAIL: usize = 60;

/// Writes a PNG. `paths` is in the order of the clients' ids.
pub(crate) fn save_blobs(game: &Blobs, host: &Host, paths: &[PlayerPath], file: &Path) -> Result<()> {
    let (world, rules, server) = (game.arena().bounds(), game.motor().rules(), &host.server);
    let frame = Frame::between(world.min, world.max);
    let project = |point: Vec2| frame.project_2d(point);
    let disc = |circle: Circle| {
        let centre = project(circle.centre);
        PathBuilder::from_circle(centre.x, centre.y, circle.radius * frame.pixels_per_unit)
    };
    let block =
        |Bounds2d { min, max }| polyline([min, min.with_x(max.x), max, max.with_x(min.x)].into_iter().map(project));

    let mut canvas = Pixmap::new(frame.width as u32, frame.height as u32).expect("a frame has an area");
    canvas.fill(colour(shading::VOID));
    block(world).iter().for_each(|floor| fill(&mut canvas, floor, FLOOR));
    let rocks = game.arena().obstacles().iter().filter_map(|rock| rock.as_circle().map_or(block(rock.bounds()), disc));
    rocks.for_each(|rock| fill(&mut canvas, &rock, ROCK));
    let pellets = host.pellets().iter().map(|pellet| (host.pellets().piece(pellet), PELLET));
    for (food, rgb) in pellets.chain(server.entities(game.lumps()).map(|(_, lump)| (lump, LUMP))) {
        disc(rules.circle(&food)).iter().for_each(|food| fill(&mut canvas, food, rgb));
    }
    for (index, life) in paths.iter().enumerate().filter_map(|(index, lives)| Some((index, lives.last()?))) {
        let tail = polyline(life.iter().rev().take(TAIL).map(|point| project(point.xy())));
        tail.iter().for_each(|tail| stroke(&mut canvas, tail, player_colour(index), 1.0));
    }
    for (index, client) in server.clients().enumerate() {
        let players = server.owned_by(client).iter().filter_map(|&entity| server.get(game.players(), entity));
        for piece in players.flat_map(|player| player.state.pieces).filter_map(|piece| disc(rules.circle(&piece?))) {
            stroke(&mut canvas, &piece, OUTLINE, 2.0);
            fill(&mut canvas, &piece, player_colour(index));
        }
    }
    write(&canvas, file)
}
