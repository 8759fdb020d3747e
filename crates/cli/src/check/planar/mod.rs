//! `check` on a 2D level, with the sample platformer's settings.

mod terrain;

use anyhow::{Context, Result, ensure};
use surefoot::collide::{Bounds2d, Moment, Scene2d, Solid2d, math};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Character2d, Command2d, Controller2d, Platformer};
use surefoot_games::command_line::{load_settings, open_platformer_level};
use surefoot_games::platformer::Movement;

use self::terrain::Plane;
use super::args::Args;
use super::report::Preamble;
use super::venue::{Gauge, Input, Player, Pose, Press, Support, TICK_RATE, rounded};

/// Enough for a wall of some 80 tiles.
const MOST_WALL_JUMPS: u8 = 40;

struct Runner {
    platformer: Platformer,
    scene: Scene2d,
    axes: Axes,
    gauge: Gauge,
}

/// The player's right and up, in the level's coordinates.
#[derive(Clone, Copy)]
struct Axes {
    right: Vec2,
    up: Vec2,
}

impl Axes {
    fn new(up: Vec2) -> Self {
        Self { right: if up.y > 0.0 { -up.perp() } else { up.perp() }, up }
    }

    fn upright(self, in_level: Vec2) -> Vec3 {
        Vec3::new(in_level.dot(self.right), in_level.dot(self.up), 0.0)
    }

    fn in_level(self, upright: Vec3) -> Vec2 {
        self.right * upright.x + self.up * upright.y
    }

    /// The lowest and the highest.
    fn heights(self, Bounds2d { min, max }: Bounds2d) -> [f32; 2] {
        let (middle, half) = (min.midpoint(max).dot(self.up), (max - min).dot(self.up.abs()) / 2.0);
        [middle - half, middle + half]
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (level, scale) = open_platformer_level(&args.level, args.scale, &args.map.flags)?;
    ensure!(
        !level.spawns().is_empty(),
        "{}: it names no spawn, and a player of 12 by 24 pixels has nowhere to stand; give the map a spawn point",
        args.level.display()
    );
    let settings = load_settings(args.settings_folder.as_deref(), args.platformer.as_deref())?;
    let settings = Movement { settings, scale }.scaled();
    let platformer = Platformer::new(settings.clone(), TICK_RATE).with_context(|| format!("at a scale of {scale}"))?;
    let body = platformer.body(&Character2d::default()).context("the platformer has no body")?;
    let axes = Axes::new(Vec2::from(settings.up).normalize_or(Vec2::NEG_Y));
    let gauge = Gauge {
        is_2d: true,
        width: 2.0 * body.extent(axes.right),
        height: 2.0 * body.extent(axes.up),
        speed: settings.run_speed,
        step_height: settings.step_height,
        jump_height: settings.jump_height,
        kicks: if settings.wall_jump_speed > 0.0 { MOST_WALL_JUMPS } else { 0 },
        has_movers: level.world().solids().iter().any(Solid2d::has_path),
        bottom: axes.heights(level.bounds())[0],
    };
    let runner = Runner { platformer, scene: Scene2d::new(level.world().clone(), TICK_RATE)?, axes, gauge };
    let plane = Plane::new(&level, &runner, body)?;
    super::check(args, &runner, &plane, &Preamble::new(args, &settings, &args.map.options, ())?)
}

impl Player for Runner {
    type State = Character2d;

    fn gauge(&self) -> &Gauge {
        &self.gauge
    }

    fn spawn(&self, feet: Vec3) -> Character2d {
        let lift = self.gauge.height / 2.0 + self.platformer.settings().skin_width;
        Character2d::at(self.axes.in_level(feet + Vec3::Y * lift))
    }

    fn press(&self, Input { heading, push, buttons, .. }: Input) -> Press {
        Press { movement: [rounded(-math::sin_cos(heading).0 * push), 0.0], yaw: 0.0, pitch: 0.0, buttons }
    }

    fn step(&self, character: &mut Character2d, press: Press, tick: u64) {
        self.platformer.step(character, Command2d::new(press.movement, press.buttons), &self.scene.at(Moment(tick)));
    }

    fn pose(&self, character: &Character2d) -> Pose {
        Pose {
            feet: self.axes.upright(character.position) - Vec3::Y * self.gauge.height / 2.0,
            velocity: self.axes.upright(character.velocity),
            support: if character.is_grounded() { Support::Ground } else { Support::Nothing },
            crouch: 0.0,
            can_kick: character.is_on_wall(),
        }
    }

    fn position(&self, character: &Character2d) -> Vec<f32> {
        character.position.to_array().into()
    }
}
