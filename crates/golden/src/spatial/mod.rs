//! The runs of the 3D controllers.

mod walker;
pub(crate) mod yard;

use anyhow::{Result, ensure};
use glam::{Vec3, vec3};
use surefoot_collide::{Crowd, Geometry, Moment, Rotation, Scene};
use surefoot_level::{Level, LoadOptions};
use surefoot_motion::{
    Buttons, Character, Command, Controller, Events, FirstPerson, FirstPersonSettings, Kinematic, KinematicSettings,
    ShapeKind, Switch, ThirdPerson, ThirdPersonSettings,
};

pub(crate) use self::walker::Walker;
use crate::dice::Dice;
use crate::{TICK_RATE, Trace};

const WALKERS: u64 = 6;
/// A walker starts afresh this often, so that none spends the run in one corner or outside the yard.
const LIFE: u64 = 200;

pub(crate) fn first_person(trace: &mut Trace) -> Result<()> {
    let feels = [
        (FirstPersonSettings::default(), Rotation::IDENTITY, 3000),
        (FirstPersonSettings::quake(), Rotation::IDENTITY, 800),
        (FirstPersonSettings::source(), askew(), 800),
    ];
    for (mut settings, tilt, ticks) in feels {
        settings.gravity = trace.nudged(settings.gravity);
        let controller = first(settings)?;
        roam(trace, tilt, ticks, |walker, world, trace| {
            walker.count_postures(trace);
            let command = walker.command();
            controller.step(&mut walker.me, command, world)
        })?;
    }
    Ok(())
}

pub(crate) fn third_person(trace: &mut Trace) -> Result<()> {
    for (tilt, ticks) in [(Rotation::IDENTITY, 2000), (askew(), 800)] {
        let controller = third(trace)?;
        roam(trace, tilt, ticks, |walker, world, trace| {
            walker.count_postures(trace);
            let (command, was_aloft) = (walker.command(), !walker.me.is_grounded());
            let events = controller.step(&mut walker.me, command, world);
            trace.count("air_jumps", events.jumped && was_aloft);
            events
        })?;
    }
    Ok(())
}

pub(crate) fn kinematic(trace: &mut Trace) -> Result<()> {
    for shape in [ShapeKind::Capsule, ShapeKind::Sphere, ShapeKind::Box, ShapeKind::Hull] {
        let controller = robot(shape, trace)?;
        for tilt in [Rotation::IDENTITY, askew()] {
            roam(trace, tilt, 400, |walker, world, _| {
                let command = walker.command();
                steer(&controller, &mut walker.me, command);
                controller.advance(&mut walker.me, world)
            })?;
        }
    }
    Ok(())
}

pub(crate) fn switch(trace: &mut Trace) -> Result<()> {
    let robot = robot(ShapeKind::Capsule, trace)?;
    let switch = Switch::new("first", first(FirstPersonSettings::default())?).with("third", third(trace)?)?;
    let switch = switch.with("robot", robot.clone())?.cycling_on(Buttons::ABILITY);
    roam(trace, Rotation::IDENTITY, 2000, |walker, world, trace| {
        let (command, before) = (walker.command(), switch.active(&walker.me));
        if before == "robot" {
            steer(&robot, &mut walker.me, command);
        }
        let events = switch.step(&mut walker.me, command, world);
        trace.count("switches", switch.active(&walker.me) != before);
        events
    })
}

pub(crate) fn crowd(trace: &mut Trace) -> Result<()> {
    let mut settings = FirstPersonSettings::with(|settings| settings.blocked_by_characters = true);
    settings.gravity = trace.nudged(settings.gravity);
    let (controller, world, mut crowd) = (first(settings)?, yard::world(Rotation::IDENTITY)?, Crowd::default());
    let mut walkers: Vec<_> = (0..24).map(Walker::new).collect();
    for tick in 0..400 {
        for (number, walker) in (0..).zip(&mut walkers) {
            if tick == 0 {
                walker.me = Character::at(walker.dice.vec3(2.0) + Vec3::Y * 3.0);
            }
            let command = walker.command();
            let events = controller.step(&mut walker.me, command, &crowd.around(number, &world));
            controller.body(&walker.me).into_iter().for_each(|body| crowd.put(number, body, walker.me.position));
            walker.record(&events, trace);
            trace.count("bumps", events.impacts().iter().any(|impact| impact.solid.as_character().is_some()));
        }
    }
    Ok(())
}

/// Builds each level, and walks it from its spawns.
pub(crate) fn levels(trace: &mut Trace) -> Result<()> {
    let options = LoadOptions::default().with_scale(trace.nudged(0.37).into());
    let yard = yard::world(Rotation::IDENTITY)?;
    let levels = [
        Level::course(),
        Level::from_solids(yard.solids().iter().map(|solid| ("", solid.clone())), [])?,
        Level::from_bytes("hall.obj", include_bytes!("../../levels/hall.obj"), &options)?,
        Level::from_bytes("tower.gltf", include_bytes!("../../levels/tower.gltf"), &options)?,
        Level::from_bytes("quarry.map", include_bytes!("../../levels/quarry.map"), &LoadOptions::default())?,
    ];
    let controller = first(FirstPersonSettings::default())?;
    // The handshake compares these.
    trace.add(&controller.fingerprint().hash());
    for level in levels {
        ensure!(!level.spawns().is_empty(), "a level has no spawns");
        trace.add(&level.world().fingerprint());
        trace.add_all(level.solids().flat_map(|(_, solid)| solid.triangles()));
        trace.add_all(level.spawns().iter().map(|spawn| spawn.position.extend(spawn.yaw).to_array()));
        trace.count("triangles", level.triangle_count() as u64);
        trace.count("spawns", level.spawns().len() as u64);

        let scene = Scene::new(level.world().clone(), TICK_RATE)?;
        for (seed, spawn) in (0..10).zip(level.spawns().iter().cycle()) {
            let mut walker = Walker::new(seed);
            walker.me = Character::at(spawn.position);
            for tick in 1..=400 {
                let command = walker.command();
                let events = controller.step(&mut walker.me, command, &scene.at(Moment(tick)));
                walker.record(&events, trace);
            }
        }
    }
    Ok(())
}

/// Lets walkers loose in the yard, turned by `tilt`, with that as their up.
fn roam(
    trace: &mut Trace,
    tilt: Rotation,
    ticks: u64,
    step: impl Fn(&mut Walker, &dyn Geometry, &mut Trace) -> Events,
) -> Result<()> {
    let mut scene = yard::scene(tilt)?;
    let mut walkers: Vec<_> = (0..WALKERS).map(|_| Walker::new(trace.next_seed())).collect();
    for tick in 1..=ticks {
        yard::stir(&mut scene, tick, tilt)?;
        for walker in &mut walkers {
            if tick % LIFE == 1 {
                let place = walker.dice.vec3(yard::HALF_WIDTH - 0.5).with_y(1.0);
                walker.me = Character::at(tilt * place).with_up(tilt * Vec3::Y);
            }
            walker.meddle();
            let events = step(walker, &scene.at(Moment(tick)), trace);
            walker.record(&events, trace);
            walker.count_encounters(&events, &scene, tick, trace);
            trace.count("grounded_askew", walker.me.is_grounded() && walker.me.up() != Vec3::Y);
        }
    }
    Ok(())
}

fn askew() -> Rotation {
    Rotation::about([0.8, 0.1, -0.5], 115.0)
}

fn first(settings: FirstPersonSettings) -> Result<FirstPerson> {
    Ok(FirstPerson::new(settings, TICK_RATE)?.with_rulebook(yard::rulebook()?))
}

fn third(trace: &Trace) -> Result<ThirdPerson> {
    let settings = ThirdPersonSettings::with(|it| (it.air_jumps, it.gravity) = (1, trace.nudged(it.gravity)));
    Ok(ThirdPerson::new(settings, TICK_RATE)?.with_rulebook(yard::rulebook()?))
}

fn robot(shape: ShapeKind, trace: &Trace) -> Result<Kinematic> {
    let mut settings = KinematicSettings::with(|it| (it.shape, it.gravity) = (shape, trace.nudged(it.gravity)));
    if shape == ShapeKind::Hull {
        let mut dice = Dice::new(3);
        settings.points = (0..14).map(|_| (dice.vec3(1.0) * vec3(0.4, 0.8, 0.4) + Vec3::Y * 0.8).into()).collect();
    }
    Ok(Kinematic::new(settings, TICK_RATE)?.with_rulebook(yard::rulebook()?))
}

fn steer(robot: &Kinematic, me: &mut Character, command: Command) {
    robot.set_velocity(me, me.rotation() * command.intent(Buttons::NONE).direction() * 5.0);
    if command.buttons().contains(Buttons::JUMP) {
        robot.jump(me, 5.5);
    }
}
