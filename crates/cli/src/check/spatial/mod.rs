//! `check` on a 3D level, with the sample shooter's tags and modes.

mod hollow;
mod terrain;

use anyhow::{Result, ensure};
use serde::Serialize;
use surefoot::collide::{Layers, Moment, Scene, Solid, Tag};
use surefoot::glam::Vec3;
use surefoot::level::Level;
use surefoot::motion::{
    Character, Command, Controller, FirstPerson, FirstPersonSettings, ThirdPerson, ThirdPersonSettings,
};
use surefoot_games::command_line::{load_settings, open_level};
use surefoot_games::shooter::Movement;

use self::terrain::Space;
use super::args::{Args, ControllerName};
use super::report::Preamble;
use super::venue::{Gauge, Input, Player, Pose, Press, Support, TICK_RATE, rounded};

const LADDER: Tag = Tag::new("ladder");
const SWIM: Tag = Tag::new("swim");

struct Walker {
    controller: Box<dyn Controller>,
    scene: Scene,
    gauge: Gauge,
}

/// What the two controllers' settings have in common.
struct Physique {
    radius: f32,
    height: f32,
    crouch_height: f32,
    step_height: f32,
    jump_height: f32,
    slope_limit: f32,
    layers: Layers,
    speed: f32,
    air_jumps: u8,
}

macro_rules! physique {
    ($settings:ident, $speed:expr, $air_jumps:expr) => {
        Physique {
            radius: $settings.radius,
            height: $settings.height,
            crouch_height: $settings.crouch_height,
            step_height: $settings.step_height,
            jump_height: $settings.jump_height,
            slope_limit: $settings.slope_limit,
            layers: $settings.layers,
            speed: $speed,
            air_jumps: $air_jumps,
        }
    };
}

#[derive(Serialize)]
struct LevelOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f64>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (level, folder) = (open_level(&args.level, args.scale)?, args.settings_folder.as_deref());
    ensure!(
        !level.spawns().is_empty(),
        "{}: it names no spawn, and a player 1.8 m tall has nowhere to stand; check that +Y is up, and try --scale",
        args.level.display()
    );
    if args.controller() == ControllerName::ThirdPerson {
        let settings: ThirdPersonSettings = load_settings(folder, args.third_person.as_deref())?;
        let controller = ThirdPerson::new(settings.clone(), TICK_RATE)?.with_rulebook(Movement::rulebook()?);
        check(
            args,
            &level,
            Box::new(controller),
            physique!(settings, settings.walk_speed, settings.air_jumps),
            &settings,
        )
    } else {
        let settings: FirstPersonSettings = load_settings(folder, args.first_person.as_deref())?;
        let controller = FirstPerson::new(settings.clone(), TICK_RATE)?.with_rulebook(Movement::rulebook()?);
        check(args, &level, Box::new(controller), physique!(settings, settings.run_speed, 0), &settings)
    }
}

fn check(
    args: &Args,
    level: &Level,
    controller: Box<dyn Controller>,
    physique: Physique,
    settings: &impl Serialize,
) -> Result<()> {
    let gauge = Gauge {
        is_2d: false,
        width: 2.0 * physique.radius,
        height: physique.height,
        speed: physique.speed,
        step_height: physique.step_height,
        jump_height: physique.jump_height,
        kicks: physique.air_jumps,
        has_movers: level.world().solids().iter().any(Solid::has_path),
        bottom: level.bounds().min.y,
    };
    let walker = Walker { controller, scene: Scene::new(level.world().clone(), TICK_RATE)?, gauge };
    let preamble = Preamble::new(args, settings, LevelOptions { scale: args.scale }, Movement::scenario_rules())?;
    super::check(args, &walker, &Space::new(level, &physique)?, &preamble)
}

impl Player for Walker {
    type State = Character;

    fn gauge(&self) -> &Gauge {
        &self.gauge
    }

    fn spawn(&self, feet: Vec3) -> Character {
        Character::at(feet)
    }

    fn press(&self, Input { heading, pitch, push, buttons }: Input) -> Press {
        Press { movement: [0.0, rounded(push)], yaw: rounded(heading), pitch, buttons }
    }

    fn step(&self, character: &mut Character, press: Press, tick: u64) {
        let command = Command::new(press.movement, press.yaw, press.pitch, press.buttons);
        self.controller.step(character, command, &self.scene.at(Moment(tick)));
    }

    fn pose(&self, character: &Character) -> Pose {
        let support = match character.mode() {
            LADDER => Support::Ladder,
            SWIM => Support::Water,
            _ if character.is_grounded() => Support::Ground,
            _ => Support::Nothing,
        };
        Pose {
            feet: character.position,
            velocity: character.velocity,
            support,
            crouch: character.crouch(),
            can_kick: true,
        }
    }

    fn position(&self, character: &Character) -> Vec<f32> {
        character.position.to_array().into()
    }
}
