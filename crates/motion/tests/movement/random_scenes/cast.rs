//! A random controller, and the solids that move around it.

use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;
use surefoot_collide::{Path, Rotation, Shape, Solid};
use surefoot_motion::*;

pub(super) const JUMP_SPEED: f32 = 6.7;
pub(super) const TOP_WISH: f32 = 10.5;
/// No point of a moving solid is faster, in m/s.
pub(super) const MOVER_SPEED: f32 = 40.0;

pub(super) fn vector(random: &mut Pcg32, size: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.random_range(-size..size)))
}

pub(super) struct Actor {
    pub(super) name: &'static str,
    pub(super) controller: Box<dyn Controller>,
    kinematic: Option<Kinematic>,
}

impl Actor {
    pub(super) fn random(random: &mut Pcg32, rate: u32) -> Self {
        let (radius, step, slope) = match random.random_bool(0.5) {
            true => (random.random_range(0.2..0.6), random.random_range(0.0..0.7), random.random_range(20.0..70.0)),
            false => (0.35, 0.35, 45.0),
        };
        let commanded = |name, controller| Self { name, controller, kinematic: None };
        let (name, shape) = match random.random_range(0..10) {
            0..3 => {
                let settings =
                    FirstPersonSettings::with(|s| (s.radius, s.step_height, s.slope_limit) = (radius, step, slope));
                return commanded("first person", Box::new(FirstPerson::new(settings, rate).unwrap()));
            }
            3..5 => {
                let settings =
                    ThirdPersonSettings::with(|s| (s.radius, s.step_height, s.slope_limit) = (radius, step, slope));
                return commanded("third person", Box::new(ThirdPerson::new(settings, rate).unwrap()));
            }
            5 | 6 => ("capsule", ShapeKind::Capsule),
            7 => ("sphere", ShapeKind::Sphere),
            8 => ("box", ShapeKind::Box),
            _ => ("hull", ShapeKind::Hull),
        };
        let settings = KinematicSettings::with(|s| {
            (s.shape, s.radius, s.slope_limit) = (shape, radius, slope);
            s.step_height = if shape == ShapeKind::Sphere { step * radius } else { step };
            s.skin_width = [0.005, 0.02][random.random_range(0..2)];
            s.size = [2.0 * radius, random.random_range(0.8..2.0), random.random_range(0.4..1.2)];
            let lumps = [(); 6].map(|()| vector(random, 0.5) * Vec3::new(1.0, 1.6, 1.0));
            let tips =
                Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis].map(|tip| tip * Vec3::new(0.35, 0.6, 0.35)));
            s.points = tips.chain(lumps).map(Into::into).collect();
            s.offset = random.random_bool(0.3).then(|| vector(random, 1.0).into());
        });
        let kinematic = Kinematic::new(settings, rate).unwrap();
        Self { name, controller: Box::new(kinematic.clone()), kinematic: Some(kinematic) }
    }

    /// Tells a kinematic character what the command tells the others.
    pub(super) fn prepare(&self, character: &mut Character, command: Command) {
        let Some(kinematic) = &self.kinematic else { return };
        let intent = command.intent(Buttons::NONE);
        kinematic.set_velocity(character, character.rotation() * intent.direction() * 7.0);
        if intent.held.contains(Buttons::JUMP) {
            kinematic.jump(character, 6.0);
        }
    }

    /// The most level speed that its own controls add in a tick.
    pub(super) fn own_gain(&self, dt: f32) -> f32 {
        if self.name == "third person" { 60.0 * dt } else { TOP_WISH }
    }
}

/// A lift, a ram, a turntable, a seesaw, a ball or a thin sheet, in a room around the origin.
pub(super) fn random_mover(random: &mut Pcg32, turn: Rotation) -> (Solid, Path) {
    let at = vector(random, 5.0) * Vec3::new(1.0, 0.2, 1.0);
    let (seconds, none) = (random.random_range(0.6..3.0), Vec3::ZERO);
    let there_and_back = |offset: Vec3, angle: Vec3| {
        Path::default().to(seconds, turn * offset, turn * angle).wait(0.3).to(seconds, none, none).looped()
    };
    let (shape, path) = match random.random_range(0..6) {
        0 => (Shape::cuboid([5.0, 0.3, 5.0]), there_and_back(Vec3::Y * random.random_range(-2.0..12.0), none).eased()),
        1 => (Shape::cuboid([2.0, 4.0, 6.0]), there_and_back(vector(random, 9.0).with_y(0.0), none)),
        2 => (Shape::cuboid([7.0, 0.6, 3.0]), Path::steady(none, turn * Vec3::Y * random.random_range(-120.0..120.0))),
        3 => (Shape::cuboid([6.0, 0.2, 6.0]), there_and_back(vector(random, 2.0), vector(random, 40.0))),
        4 => (Shape::sphere(1.0), there_and_back(vector(random, 7.0), none)),
        _ => {
            let sheet = Shape::mesh([[0.0, -2.0, -5.0], [0.0, -2.0, 5.0], [0.0, 7.0, 0.0]], [[0, 1, 2]]);
            (sheet, there_and_back(Vec3::X * random.random_range(-14.0..14.0), none))
        }
    };
    (Solid::new(shape.unwrap()).at(at).turned(Rotation::yaw(random.random_range(0.0..30.0))), path)
}
