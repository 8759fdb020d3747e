//! One fixture for every scene. Scenes are laid out along +X.

use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;
use surefoot_collide::{Layers, Queries, Rotation, Shape, Solid, World, math};
use surefoot_motion::{Buttons, Character, Command, Controller, Events, FirstPerson, FirstPersonSettings};

pub(crate) const NONE: Buttons = Buttons::NONE;

pub(crate) fn block(x: [f32; 2], y: [f32; 2], z: [f32; 2]) -> Solid {
    let (min, max) = (Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1]));
    Solid::new(Shape::cuboid(max - min).unwrap()).at((min + max) / 2.0)
}

pub(crate) fn floor() -> Solid {
    block([-90.0, 90.0], [-1.0, 0.0], [-90.0, 90.0])
}

/// An (x, y) outline drawn out along Z.
pub(crate) fn profile(points: &[[f32; 2]]) -> Solid {
    let vertices = points.iter().flat_map(|&[x, y]| [[x, y, -90.0], [x, y, 90.0]]);
    let triangles = (0..points.len() as u32 - 1).flat_map(|n| [[0, 1, 2], [1, 3, 2]].map(|t| t.map(|i| i + 2 * n)));
    Solid::new(Shape::mesh(vertices, triangles).unwrap())
}

pub(crate) fn tan(degrees: f32) -> f32 {
    let (sin, cos) = math::sin_cos(degrees);
    sin / cos
}

/// Heading 0 is +X and 90 is +Z.
pub(crate) fn go(heading: f32, buttons: Buttons) -> Command {
    Command::new([0.0, 1.0], -90.0 - heading, 0.0, buttons)
}

pub(crate) fn hold(buttons: Buttons) -> Command {
    Command::new([0.0, 0.0], 0.0, 0.0, buttons)
}

pub(crate) fn flat_speed(state: &Character) -> f32 {
    state.velocity.with_y(0.0).length()
}

pub(crate) struct Rig {
    pub(crate) motor: FirstPerson,
    pub(crate) world: World,
    pub(crate) state: Character,
    pub(crate) events: Vec<Events>,
}

impl Rig {
    pub(crate) fn new(solids: impl IntoIterator<Item = Solid>) -> Self {
        let motor = FirstPerson::new(FirstPersonSettings::default(), 60).unwrap();
        Self { motor, world: World::new(solids).unwrap(), state: Character::default(), events: Vec::new() }
    }

    pub(crate) fn tuned(self, tick_rate: u32, tune: impl FnOnce(&mut FirstPersonSettings)) -> Self {
        let mut settings = FirstPersonSettings::default();
        tune(&mut settings);
        Self { motor: FirstPerson::new(settings, tick_rate).unwrap(), ..self }
    }

    pub(crate) fn from(mut self, position: [f32; 3], velocity: [f32; 3]) -> Self {
        (self.state.position, self.state.velocity) = (position.into(), velocity.into());
        self
    }

    /// The state after each tick. No tick may end inside a solid.
    #[track_caller]
    pub(crate) fn run(&mut self, ticks: usize, command: Command) -> Vec<Character> {
        let mut path = Vec::new();
        for tick in 0..ticks {
            self.events.push(self.motor.step(&mut self.state, command, &self.world));
            let inside = self.world.overlaps(&self.motor.body(&self.state).unwrap(), self.state.position, Layers::ALL);
            assert!(!inside, "tick {tick} ended inside a solid: {:?}", self.state);
            path.push(self.state);
        }
        path
    }
}

pub(crate) fn stays_grounded(path: &[Character]) -> bool {
    path.iter().all(Character::is_grounded)
}

pub(crate) fn rests(path: &[Character]) -> bool {
    path.iter().all(|state| state.position == path[0].position)
}

pub(crate) fn highest(path: &[Character]) -> f32 {
    path.iter().map(|state| state.position.y).fold(f32::MIN, math::max)
}

pub(crate) fn random_command(random: &mut Pcg32) -> Command {
    let movement = [(); 2].map(|()| [-1.0, 0.0, 0.1, 1.0, 1.0][random.random_range(0..5)]);
    let buttons = Buttons::from_bits(random.random::<u8>() & random.random::<u8>());
    Command::new(movement, random.random_range(-180.0..180.0), random.random_range(-90.0..90.0), buttons)
}

/// A closed room, 16 m across, around `centre`: bumpy ground, stairs, and tumbled solids of every kind.
pub(crate) fn random_scene(random: &mut Pcg32, centre: Vec3) -> Vec<Solid> {
    let mut solids = vec![
        Solid::new(
            Shape::mesh(
                (0..8).map(|n| Vec3::new([-8.0, 8.0][n & 1], [-1.0, 12.0][n >> 1 & 1], [-8.0, 8.0][n >> 2])),
                [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
                    .into_iter()
                    .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]),
            )
            .unwrap(),
        )
        .at(centre),
    ];

    let roughness = [0.0, 0.1, 0.4, 0.9][random.random_range(0..4)];
    let ground: Vec<_> = (0..19 * 19)
        .map(|n| [(n % 19 - 9) as f32, roughness * random.random_range(-1.0..1.0), (n / 19 - 9) as f32])
        .collect();
    let cells = (0..18 * 18).map(|n| n + n / 18).flat_map(|n| [[n, n + 19, n + 1], [n + 1, n + 19, n + 20]]);
    solids.push(Solid::new(Shape::mesh(ground, cells).unwrap()).at(centre));

    for _ in 0..random.random_range(5..25) {
        let mut vector = |min: f32, max: f32| Vec3::from_array([(); 3].map(|()| random.random_range(min..max)));
        let (at, size, axis) =
            (centre + vector(-7.0, 7.0) * Vec3::new(1.0, 0.15, 1.0), vector(0.05, 4.0), vector(-1.0, 1.0));
        let points = [(); 6].map(|()| vector(-2.0, 2.0));
        let (upright, tumbled) = (Rotation::yaw(axis.x * 180.0), Rotation::about(axis, size.x * 90.0));
        let mut add = |shape: Result<Shape, _>, at: Vec3, turn: Rotation| {
            solids.push(Solid::new(shape.unwrap()).at(at).turned(turn))
        };
        match random.random_range(0..8) {
            0 | 1 => add(Shape::cuboid(size), at, upright),
            2 => add(Shape::cuboid(size), at, tumbled),
            3 => add(Shape::hull(points), at, upright),
            4 => add(Shape::capsule(size.x / 3.0, size.x + size.y - 0.05), at, tumbled),
            5 => add(Shape::mesh(points, [[0, 1, 2], [1, 2, 3]]), at, upright),
            6 => add(Shape::mesh([Vec3::ZERO, Vec3::X * 5.0, Vec3::new(2.0, 0.0, 0.003)], [[0, 1, 2]]), at, tumbled),
            _ => (0..6).for_each(|n| {
                let stair = Vec3::new(0.15 + size.x / 10.0, 0.05 + size.y / 10.0, 0.0) * n as f32;
                add(Shape::cuboid([2.0, 0.5, 3.0]), at.with_y(centre.y - 0.2) + upright * stair, upright);
            }),
        }
    }
    solids
}
