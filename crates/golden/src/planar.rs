//! The runs of the 2D controllers. Y is down.

use anyhow::{Result, ensure};
use glam::{Vec2, vec2};
use surefoot_collide::{
    Crowd2d, Geometry2d, Moment, Path2d, Pose2d, Scene2d, Shape2d, Solid2d, SolidId, World2d, math,
};
use surefoot_level::{Level2d, LoadOptions2d};
use surefoot_motion::{
    BodyShape2d, Buttons, Character2d, Command2d, Controller2d, Events2d, Kinematic2d, Kinematic2dSettings, MotionMode,
    Platformer, PlatformerSettings, Switch2d,
};

use crate::dice::Dice;
use crate::{TICK_RATE, Trace};

const UP: Vec2 = Vec2::NEG_Y;
/// A character starts afresh this often, so that none spends the run in one corner.
const LIFE: u64 = 100;
/// The first solid, which no path moves.
const RAFT: SolidId = SolidId::new(0);
const SHAPES: [BodyShape2d; 3] = [
    BodyShape2d::Box { size: [12.0, 24.0] },
    BodyShape2d::Circle { radius: 8.0 },
    BodyShape2d::Capsule { radius: 6.0, height: 24.0 },
];

pub(crate) fn room() -> Result<World2d> {
    let block = |size: [f32; 2], centre: [f32; 2]| anyhow::Ok(Solid2d::new(Shape2d::rectangle(size)?).at(centre));
    let there_and_back = |offset, turn| Path2d::default().to(1.2, offset, turn).to(0.9, [0.0; 2], 0.0).eased().looped();
    let frame = (-11..11).flat_map(|n| [[n, 4], [n, -11], [-11, n], [10, n]]);
    Ok(World2d::new([
        block([50.0, 6.0], [0.0, 10.0])?,
        Solid2d::new(Shape2d::tiles([16.0, 16.0], frame)?),
        Solid2d::new(Shape2d::polygon([[-160.0, 64.0], [-160.0, 21.0], [-131.0, 30.5], [-90.0, 64.0]])?),
        Solid2d::new(Shape2d::polyline([[70.0, 64.0], [83.0, 55.0], [97.0, 58.0], [101.0, 64.0]])?),
        Solid2d::new(Shape2d::circle(30.0)?).at([20.0, 85.0]),
        Solid2d::new(Shape2d::capsule(5.0, 60.0)?).at([110.0, -50.0]).turned(63.0),
        Solid2d::new(Shape2d::segment([-150.0, -15.0], [-70.0, -21.0])?).one_way(UP),
        block([30.0, 6.0], [-55.0, 64.0])?,
        block([12.0, 5.0], [-20.0, 64.0])?,
        block([10.0, 7.0], [55.0, 64.0])?,
        block([60.0, 4.0], [-55.0, 25.0])?.one_way(UP).on_path(there_and_back([0.0, -45.0], 0.0)),
        block([45.0, 6.0], [60.0, 20.0])?.on_path(there_and_back([50.0, -30.0], 14.0)),
        block([50.0, 5.0], [-20.0, -60.0])?.on_path(Path2d::steady([0.0; 2], 50.0)),
        // A piston, which crushes against the right wall.
        block([6.0, 30.0], [125.0, 49.0])?.on_path(there_and_back([29.0, 0.0], 0.0)),
    ])?)
}

pub(crate) fn kinematic(trace: &mut Trace) -> Result<()> {
    for shape in SHAPES {
        for (mode, up) in [(MotionMode::Surface, UP), (MotionMode::Surface, vec2(0.6, -0.8)), (MotionMode::Free, UP)] {
            let settings = Kinematic2dSettings::with(|it| {
                (it.shape, it.motion_mode, it.up, it.step_height) = (shape, mode, up.into(), 4.0)
            });
            let (controller, speed) = (Kinematic2d::new(settings, TICK_RATE)?, trace.nudged(140.0));
            roam(trace, 400, |me, command, world, _| {
                me.velocity = command.intent(Buttons::NONE).movement * speed - up * 110.0;
                controller.advance(me, world)
            })?;
        }
    }
    Ok(())
}

pub(crate) fn platformer(trace: &mut Trace) -> Result<()> {
    for shape in SHAPES {
        let (mut plain, mut agile) = (PlatformerSettings::default(), PlatformerSettings::agile());
        (plain.run_speed, agile.shape) = (trace.nudged(plain.run_speed), shape);
        let switch = Switch2d::new("agile", Platformer::new(agile, TICK_RATE)?);
        let switch = switch.with("plain", Platformer::new(plain, TICK_RATE)?)?.cycling_on(Buttons::ABILITY);
        roam(trace, 1200, |me, command, world, trace| {
            let before = switch.active(me);
            let events = switch.step(me, command, world);
            trace.count("switches", switch.active(me) != before);
            trace.count("jumps", events.jumped);
            trace.count("wall_jumps", events.wall_jumped);
            trace.count("wall_slides", events.wall_slid);
            events
        })?;
    }
    Ok(())
}

pub(crate) fn crowd(trace: &mut Trace) -> Result<()> {
    let (world, mut crowd) = (room()?, Crowd2d::default());
    let mut cast = Vec::new();
    for (number, shape) in (0..12).zip(SHAPES.into_iter().cycle()) {
        let mut settings = PlatformerSettings::agile();
        (settings.shape, settings.blocked_by_characters, settings.run_speed) =
            (shape, true, trace.nudged(settings.run_speed));
        let me = Character2d::at([(number / 2) as f32 * 30.0 - 90.0, -100.0]);
        cast.push((number, Platformer::new(settings, TICK_RATE)?, me, Player::new(trace.next_seed())));
    }
    for _ in 0..800 {
        for (number, controller, me, player) in &mut cast {
            let events = controller.step(me, player.command(), &crowd.around(*number, &world));
            controller.body(me).into_iter().for_each(|body| crowd.put(*number, body, me.position));
            record(me, &events, trace);
            trace.count("bumps", events.impacts().iter().any(|impact| impact.solid.as_character().is_some()));
        }
    }
    Ok(())
}

/// Builds each level, and runs over it from its spawns.
pub(crate) fn levels(trace: &mut Trace) -> Result<()> {
    let levels = [
        Level2d::course(),
        Level2d::from_bytes("cave.tmx", include_bytes!("../levels/cave.tmx"), &LoadOptions2d::default())?,
        Level2d::from_bytes("keep.ldtk", include_bytes!("../levels/keep.ldtk"), &LoadOptions2d::default())?,
    ];
    let mut settings = PlatformerSettings::agile();
    settings.run_speed = trace.nudged(settings.run_speed);
    let controller = Platformer::new(settings, TICK_RATE)?;
    for level in levels {
        ensure!(!level.spawns().is_empty(), "a level has no spawns");
        trace.add(&level.world().fingerprint());
        trace.add_all(level.spawns().iter().map(|spawn| spawn.feet));
        trace.count("spawns", level.spawns().len() as u64);
        for (corners, radius) in level.world().solids().iter().flat_map(Solid2d::parts) {
            trace.add_all(corners.into_iter().map(|corner| corner.extend(radius)));
            trace.count("parts", true);
        }

        let scene = Scene2d::new(level.world().clone(), TICK_RATE)?;
        for (seed, feet) in (0..8).zip(level.spawns().iter().map(|spawn| spawn.feet).cycle()) {
            let (mut me, mut player) = (Character2d::at(feet + UP * 12.0), Player::new(seed));
            for tick in 1..=400 {
                let events = controller.step(&mut me, player.command(), &scene.at(Moment(tick)));
                record(&me, &events, trace);
            }
        }
    }
    Ok(())
}

fn roam(
    trace: &mut Trace,
    ticks: u64,
    step: impl Fn(&mut Character2d, Command2d, &dyn Geometry2d, &mut Trace) -> Events2d,
) -> Result<()> {
    let mut scene = Scene2d::new(room()?, TICK_RATE)?;
    let mut cast: Vec<_> = (0..6).map(|_| (Character2d::default(), Player::new(trace.next_seed()))).collect();
    for tick in 1..=ticks {
        let (sin, cos) = math::sin_cos(tick as f32 * 1.7);
        scene.move_to(RAFT, Moment(tick), Pose2d::at([25.0 * sin, 10.0 * cos]).turned(8.0 * sin))?;
        for (me, player) in &mut cast {
            match player.dice.below(300) {
                _ if tick % LIFE == 1 => *me = Character2d::at(player.dice.vec2(1.0) * vec2(150.0, 50.0)),
                0 => me.move_by(player.dice.vec2(40.0)),
                1 => me.recover(),
                2..6 => _ = me.drop_through(),
                _ => {}
            }
            let events = step(me, player.command(), &scene.at(Moment(tick)), trace);
            record(me, &events, trace);
            let is_on_raft = me.ground().is_some_and(|ground| ground.solid() == RAFT);
            trace.count("free_rides", events.carried != Vec2::ZERO && is_on_raft);
            trace.count("path_rides", events.carried != Vec2::ZERO && !is_on_raft);
            trace.count("crushed", events.crushed_by.is_some());
        }
    }
    Ok(())
}

fn record(me: &Character2d, events: &Events2d, trace: &mut Trace) {
    trace.add(me);
    trace.add_all([events.landed, Some(events.stepped), Some(events.carried.x), Some(events.carried.y)]);
    trace.add(&events.crushed_by.map(SolidId::number));
    for hit in events.impacts() {
        trace.add(&[hit.solid.number(), hit.kind as u32]);
        trace.add(&[hit.point, hit.normal, Vec2::splat(hit.distance)]);
    }
    trace.count("ticks", true);
    trace.count("landings", events.landed.is_some());
    trace.count("steps", events.stepped != 0.0);
    trace.count("walls", me.is_on_wall());
    trace.count("ceilings", me.is_on_ceiling());
    trace.count("one_way", me.ground().is_some_and(|ground| ground.is_one_way()));
}

struct Player {
    dice: Dice,
    stick: Vec2,
    held: Buttons,
}

impl Player {
    fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), stick: Vec2::ZERO, held: Buttons::NONE }
    }

    fn command(&mut self) -> Command2d {
        if self.dice.one_in(35) {
            self.stick = self.dice.vec2(1.6);
        }
        if self.dice.one_in(9) {
            self.held = self.dice.buttons(&[(Buttons::JUMP, 3), (Buttons::CROUCH, 20), (Buttons::ABILITY, 25)]);
        }
        Command2d::new(self.stick, self.held)
    }
}
