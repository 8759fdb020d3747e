//! The built-in course. North is -Z, and the yard's floor is at height 0.

mod builder;

use glam::{Vec3, vec3};
use surefoot_collide::{Path, Rotation, Shape, Tag};

use self::builder::{Builder, EAST, NORTH, SOUTH};
use crate::{Level, Spawn};

const HALF_WIDTH: f32 = 36.0;
const HALF_DEPTH: f32 = 28.0;
/// Higher than a jump from the tower, so that the pit is the only way out.
const WALL_HEIGHT: f32 = 14.0;
const TOWER_HEIGHT: f32 = 8.0;
const TERRACE_HEIGHT: f32 = 2.0;
const SLAB: f32 = 1.0;
/// The hole in the floor, from west to east and from north to south.
const PIT: [[f32; 2]; 2] = [[10.0, 30.0], [15.0, 23.0]];

/// The pool lies between here and the east wall, beside the pit.
const POOL_WEST: f32 = 31.0;

pub(crate) fn build() -> Level {
    let mut course = Builder::default();
    yard(&mut course);
    terrace(&mut course);
    ledges(&mut course);
    duct(&mut course);
    pads(&mut course);
    surf_run(&mut course);
    garden(&mut course);
    pool(&mut course);
    rides(&mut course);
    course.finish(spawns())
}

fn yard(course: &mut Builder) {
    let (x, z) = (HALF_WIDTH, HALF_DEPTH);
    let [[west, east], [north, south]] = PIT;
    for (across, along) in
        [([-x, x], [-z, north]), ([-x, x], [south, z]), ([-x, west], PIT[1]), ([east, POOL_WEST], PIT[1])]
    {
        course.block("floor", "stone", [across, [-SLAB, 0.0], along]);
    }
    let (outer_x, outer_z, height) = (x + SLAB, z + SLAB, [-SLAB, WALL_HEIGHT]);
    for side in [-1.0, 1.0] {
        course.block("wall", "stone", [[-outer_x, outer_x], height, [side * z, side * outer_z]]);
        course.block("wall", "stone", [[side * x, side * outer_x], height, [-z, z]]);
    }
}

/// A deck with stairs from the west, slopes that can be walked from the south, and steeper ones from the north.
fn terrace(course: &mut Builder) {
    let (west, north, south) = (-22.0, -8.0, -2.0);
    course.block("terrace", "stone", [[west, -6.0], [0.0, TERRACE_HEIGHT], [north, south]]);
    course.stairs("stairs", vec3(west, TERRACE_HEIGHT, -5.0), EAST);
    for (degrees, x) in [(15, -19.5), (30, -14.0), (45, -8.5)] {
        course.slope(degrees, vec3(x, TERRACE_HEIGHT, south), NORTH);
    }
    for (degrees, x) in [(50, -17.0), (60, -11.0)] {
        course.slope(degrees, vec3(x, TERRACE_HEIGHT, north), SOUTH);
    }
}

/// Named for what it takes to get on top.
fn ledges(course: &mut Builder) {
    for (name, west, height) in [("ledge_step", 8.0, 0.35), ("ledge_jump", 14.0, 1.0), ("ledge_crouch_jump", 20.0, 1.6)]
    {
        course.block(name, "wood", [[west, west + 4.0], [0.0, height], [1.0, 5.0]]);
    }
}

fn duct(course: &mut Builder) {
    let (length, clearance) = ([8.0, 20.0], 1.1);
    for side in [[-8.4, -8.0], [-6.0, -5.6]] {
        course.block("duct", "metal", [length, [0.0, clearance], side]);
    }
    course.block("duct", "metal", [length, [clearance, clearance + 0.3], [-8.4, -5.6]]);
}

/// Stepping stones over the pit. The gaps widen from 2 m in the west to 3.5 m in the east.
fn pads(course: &mut Builder) {
    let mut edge = PIT[0][0];
    for (name, gap) in [("pad_1", 2.0), ("pad_2", 2.5), ("pad_3", 3.0)] {
        let across = [edge + gap, edge + gap + 3.0];
        course.block(name, "wood", [across, [-SLAB, 0.0], [17.5, 20.5]]);
        edge = across[1];
    }
}

/// Along the north wall: up the tower, east along two ridges too steep to stand on, and down onto a deck.
fn surf_run(course: &mut Builder) {
    let (middle, south) = (-22.0, -18.0);
    course.block("tower", "stone", [[-HALF_WIDTH, -28.0], [0.0, TOWER_HEIGHT], [-HALF_DEPTH, south]]);
    course.stairs("tower_stairs", vec3(2.0 - HALF_WIDTH, TOWER_HEIGHT, south), NORTH);
    for (name, ends, height) in [("surf_1", [-26.0, -2.0], 6.5), ("surf_2", [0.0, 22.0], 5.0)] {
        // A rise of 10 in 7 is 55 degrees.
        let half_width = 0.7 * height;
        let section =
            |x| [vec3(x, height, middle), vec3(x, 0.0, middle - half_width), vec3(x, 0.0, middle + half_width)];
        course.hull(name, "surf", ends.into_iter().flat_map(section));
    }
    course.block("landing", "metal", [[24.0, HALF_WIDTH], [0.0, 0.3], [-HALF_DEPTH, south]]);
}

/// Round and slanted things, in the south-west.
fn garden(course: &mut Builder) {
    // Sunk until its rim is gentle enough to walk up.
    course.place("dome", "grass", Shape::sphere(6.0), vec3(-27.0, -4.6, 20.0), Rotation::IDENTITY);
    for (x, z) in [(-17.0, 16.0), (-17.0, 23.0), (-12.0, 16.0), (-12.0, 23.0)] {
        course.place("pillar", "stone", Shape::capsule(0.7, 7.0), vec3(x, 2.0, z), Rotation::IDENTITY);
    }
    let foot =
        [[-2.4, -0.8], [-0.9, -2.2], [1.7, -1.8], [2.5, 0.6], [0.6, 2.3], [-1.8, 1.6]].map(|[x, z]| vec3(x, 0.0, z));
    let crown = [vec3(-0.9, 1.5, -0.4), vec3(0.8, 1.9, -0.6), vec3(0.3, 1.6, 0.9)];
    course.hull("boulder", "stone", foot.into_iter().chain(crown).map(|point| point + vec3(-5.0, 0.0, 21.0)));
    for (x, z, yaw) in [(2.0, 17.0, 25.0), (4.5, 22.5, 50.0), (1.0, 24.5, 10.0)] {
        course.place("crate", "wood", Shape::cuboid(vec3(1.6, 1.0, 1.6)), vec3(x, 0.5, z), Rotation::yaw(yaw));
    }
}

/// Deep enough to dive in, and only left by hopping out.
fn pool(course: &mut Builder) {
    let ([north, south], bottom) = (PIT[1], -3.0);
    let (across, along, sides) = ([POOL_WEST - SLAB, HALF_WIDTH + SLAB], [north - SLAB, south + SLAB], [bottom, -SLAB]);
    course.block("pool", "stone", [across, [bottom - SLAB, bottom], along]);
    for x in [[across[0], POOL_WEST], [HALF_WIDTH, across[1]]] {
        course.block("pool", "stone", [x, sides, [north, south]]);
    }
    for z in [[along[0], north], [south, along[1]]] {
        course.block("pool", "stone", [across, sides, z]);
    }
    course.block("water", "water", [[POOL_WEST, HALF_WIDTH], [bottom, -0.3], [north, south]]);
    course.amend(|water| water.as_trigger(Tag::new("water")));
}

/// Things that move, or that a rulebook gives a meaning by their tags.
fn rides(course: &mut Builder) {
    course.block("ice", "ice", [[22.0, 28.0], [0.0, 0.05], [-11.0, -2.0]]);
    course.block("launcher", "launcher", [[4.0, 6.5], [0.0, 0.05], [-4.0, -1.5]]);
    course.block("ladder", "ladder", [[-30.8, -29.2], [0.0, TOWER_HEIGHT], [-18.0, -17.9]]);

    // It sinks into the floor, so nobody can get under it.
    let (rise, still) = (Vec3::Y * (TERRACE_HEIGHT - 0.1), Vec3::ZERO);
    course.block("platform", "metal", [[-6.0, -2.5], [-TERRACE_HEIGHT, 0.1], [-7.0, -3.0]]);
    let trip = Path::default().wait(1.5).to(1.5, rise, still).wait(0.5).to(1.5, still, still);
    course.amend(|platform| platform.on_path(trip.eased().looped()));

    let rim = (0..24).flat_map(|n| [0.0, 0.2].map(|y| Rotation::yaw(15.0 * n as f32) * vec3(3.5, y, 0.0)));
    course.place("turntable", "metal", Shape::hull(rim), vec3(-28.5, 0.0, 4.0), Rotation::IDENTITY);
    course.amend(|turntable| turntable.on_path(Path::steady(still, Vec3::Y * 45.0)));
}

/// Along the avenues between the features, in an order that keeps even a few players apart.
fn spawns() -> impl Iterator<Item = Spawn> {
    let rows = (0..12).flat_map(|i| [(-14.0, -90.0), (10.5, 90.0)].map(|(z, yaw)| (5.0 * i as f32 - 27.5, z, yaw)));
    let columns = (0..4).flat_map(|i| [(1.0, 180.0), (30.0, 0.0)].map(|(x, yaw)| (x, 5.0 * i as f32 - 9.0, yaw)));
    let places: Vec<_> = rows.chain(columns).collect();
    // 13 shares no factor with 32, so every place comes up once.
    (0..places.len())
        .map(move |i| places[13 * i % places.len()])
        .map(|(x, z, yaw)| Spawn::new(Vec3::new(x, 0.02, z), yaw))
}
