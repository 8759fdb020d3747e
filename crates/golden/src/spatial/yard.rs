//! A yard so full that a random walk meets all that a controller can.

use anyhow::Result;
use glam::{Vec3, vec3};
use surefoot_collide::{Moment, Path, Pose, Rotation, Scene, Shape, Solid, SolidId, Tag, World, math};
use surefoot_motion::{CrouchSlide, Ladder, Modifier, Noclip, Rulebook, Surface, Swim};

use crate::TICK_RATE;
use crate::dice::Dice;

pub(crate) const HALF_WIDTH: f32 = 7.0;
/// The first solid, which no path moves.
const RAFT: SolidId = SolidId::new(0);

pub(super) fn rulebook() -> Result<Rulebook> {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("ice", Surface::with(|ice| (ice.friction, ice.acceleration) = (0.1, 0.2)))?;
    rulebook.add_surface("belt", Surface::with(|belt| (belt.conveyor, belt.jump) = ([1.7, 0.0, -0.9], 0.8)))?;
    rulebook.add_surface("slick", Surface::with(|slick| slick.standable = false))?;
    rulebook.add_modifier("launcher", Modifier::with(|pad| (pad.ticks, pad.impulse) = (9, [1.0, 6.5, 0.3])))?;
    rulebook
        .add_modifier("field", Modifier::with(|field| (field.ticks, field.speed, field.gravity) = (40, 1.3, 0.7)))?;
    rulebook.add_modifier("stun", Modifier::with(|stun| (stun.ticks, stun.deny_move) = (15, true)))?;
    rulebook.add_mode("ladder", Ladder::default())?;
    rulebook.add_mode("swim", Swim::default())?;
    rulebook.add_mode("slide", CrouchSlide::with(|slide| slide.start_speed = 3.5))?;
    rulebook.add_mode("noclip", Noclip::with(|noclip| noclip.speed = 2.0))?;
    Ok(rulebook)
}

/// Turned as a whole by `tilt`, for characters with another up.
pub(crate) fn world(tilt: Rotation) -> Result<World> {
    let solids = [rides(tilt)?, ground()?, clutter()?].concat().into_iter().map(|solid| {
        let Pose { position, rotation, .. } = solid.pose();
        solid.at(tilt * position).turned(tilt * rotation)
    });
    Ok(World::new(solids)?)
}

/// What a game does to the scene before a tick: it steers the raft, and drops and removes a spinning crate.
pub(super) fn stir(scene: &mut Scene, tick: u64, tilt: Rotation) -> Result<()> {
    let (moment, (sin, cos)) = (Moment(tick), math::sin_cos(tick as f32 * 1.3));
    let rock = Rotation::yaw(tick as f32 * 0.7) * Rotation::about(Vec3::X, 6.0 * sin);
    let afloat = Pose::at(tilt * vec3(0.5 + 1.5 * sin, 0.15 + 0.1 * cos, 4.0 + cos)).turned(tilt * rock);
    match tick % 200 {
        50 => {
            let tumble = Path::steady(tilt * vec3(0.4, -1.1, 0.2), [20.0, 35.0, 0.0]);
            scene.add(Solid::new(Shape::cuboid([2.5; 3])?).at(tilt * vec3(0.0, 4.0, 0.0)).on_path(tumble), moment)?;
        }
        190 => scene.remove(SolidId::new(scene.next_id().number() - 1), moment)?,
        0 => return Ok(scene.teleport(RAFT, moment, afloat)?),
        _ => {}
    }
    Ok(scene.move_to(RAFT, moment, afloat)?)
}

pub(super) fn scene(tilt: Rotation) -> Result<Scene> {
    Ok(Scene::new(world(tilt)?, TICK_RATE)?)
}

fn block(centre: [f32; 3], size: [f32; 3]) -> Result<Solid> {
    Ok(Solid::new(Shape::cuboid(size)?).at(centre))
}

fn rides(tilt: Rotation) -> Result<Vec<Solid>> {
    let there_and_back = |seconds, offset: Vec3| {
        Path::default().wait(0.3).to(seconds, tilt * offset, Vec3::ZERO).to(seconds, Vec3::ZERO, Vec3::ZERO).looped()
    };
    let rim = (0..9).flat_map(|n| [0.0, 0.2].map(|y| Rotation::yaw(40.0 * n as f32) * vec3(2.0, y, 0.0)));
    let spin = Path::steady(Vec3::ZERO, tilt * Vec3::Y * 70.0);
    Ok(vec![
        block([0.5, 0.25, 5.0], [3.0, 0.2, 2.5])?,
        Solid::new(Shape::hull(rim)?).at([-3.5, 0.0, 0.0]).on_path(spin),
        block([4.0, -0.9, -1.0], [2.5, 2.0, 2.5])?.on_path(there_and_back(1.1, vec3(0.0, 1.6, 0.6)).eased()),
        // A piston, which crushes against the north wall.
        block([1.0, 1.0, -4.5], [3.0, 2.0, 0.5])?.on_path(there_and_back(0.8, vec3(0.0, 0.0, -2.1))),
    ])
}

fn ground() -> Result<Vec<Solid>> {
    let (mut dice, side) = (Dice::new(1), 15);
    let grid = |side: u32| (0..side * side).map(move |index| [index % side, index / side]);
    let bumps = grid(side).map(|[x, z]| vec3(x as f32 - HALF_WIDTH, dice.within(0.08), z as f32 - HALF_WIDTH));
    let squares = grid(side - 1).map(|[x, z]| z * side + x);
    let triangles = squares.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    let mut solids = vec![Solid::new(Shape::mesh(bumps, triangles)?)];
    for (quarter, surface) in [Tag::NONE, Tag::new("ladder"), Tag::NONE, Tag::new("ladder")].into_iter().enumerate() {
        let turn = Rotation::yaw(90.0 * quarter as f32);
        let wall = Solid::new(Shape::cuboid([16.0, 8.0, 1.0])?).at(turn * vec3(0.0, 3.0, -HALF_WIDTH - 0.5));
        solids.push(wall.turned(turn).with_surface(surface));
    }
    for (name, centre) in [("ice", [-4.0, 0.0, -4.5]), ("belt", [0.5, 0.0, -1.5]), ("launcher", [-6.0, 0.0, 3.0])] {
        solids.push(block(centre, [3.0, 0.24, 3.0])?.with_surface(Tag::new(name)));
    }
    Ok(solids)
}

fn clutter() -> Result<Vec<Solid>> {
    let mut dice = Dice::new(2);
    let slope = |degrees, centre| anyhow::Ok(block(centre, [2.0, 0.3, 3.0])?.turned(Rotation::about(Vec3::X, degrees)));
    let mut solids = vec![
        block([5.0, 1.2, 5.0], [4.0, 2.6, 4.0])?.as_trigger(Tag::new("water")),
        Solid::new(Shape::sphere(1.5)?).at([0.0, 0.5, 1.0]).as_trigger(Tag::new("field")),
        Solid::new(Shape::sphere(2.0)?).at([-3.0, -1.4, 5.0]),
        Solid::new(Shape::capsule(0.4, 4.0)?).at([2.5, 1.0, 1.5]).turned(Rotation::about([1.0, 0.0, 0.4], 35.0)),
        Solid::new(Shape::hull((0..30).map(|_| dice.vec3(0.9)))?).at([-1.5, 0.3, -3.0]),
        // A roof that only a crouch fits under.
        block([-5.5, 1.5, -5.5], [3.0, 0.3, 3.0])?,
        slope(28.0, [5.5, 0.5, -5.0])?,
        slope(57.0, [3.5, 0.9, -5.5])?,
        slope(-15.0, [-1.0, 0.2, 6.0])?.with_surface(Tag::new("slick")),
    ];
    for step in [0.0, 1.0, 2.0, 3.0] {
        solids.push(block([5.4 + 0.45 * step, 0.0, 1.5], [0.45, 0.5 + 0.5 * step, 2.0])?);
    }
    Ok(solids)
}
