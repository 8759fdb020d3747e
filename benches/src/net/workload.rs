//! Bodies that run about a square as players do, turning and now and then jumping.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot::glam::Vec3;
use surefoot::wire::Wire;

pub const SNAPSHOT_RATE: u32 = 20;
pub const RADIUS: f32 = 100.0;
/// In metres a second, degrees a second, and seconds.
const SPEEDS: std::ops::Range<f32> = 3.0..7.0;
const TURNS: std::ops::Range<f32> = -90.0..90.0;
const BETWEEN_TURNS: f64 = 1.0;
const BETWEEN_JUMPS: f64 = 5.0;
const JUMP_SPEED: f32 = 6.0;
const GRAVITY: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub clients: usize,
    pub entities: usize,
    /// Of the square, in metres.
    side: f32,
    /// Whether each client sees only what is near the body with its number.
    pub has_interest: bool,
    pub is_moving: bool,
}

const INTEREST: Case =
    Case { name: "interest", clients: 1000, entities: 10_000, side: 1260.0, has_interest: true, is_moving: true };

pub const CASES: [Case; 4] = [
    Case { name: "all_visible", clients: 100, entities: 1000, side: 400.0, has_interest: false, is_moving: true },
    INTEREST,
    Case { name: "crowded", clients: 500, entities: 1000, side: RADIUS / 2.0, ..INTEREST },
    Case { name: "idle", is_moving: false, ..INTEREST },
];

#[derive(Clone, Copy, Wire)]
pub struct Body {
    #[wire(position, interpolate)]
    pub position: Vec3,
    #[wire(velocity, bits = 12)]
    pub velocity: Vec3,
    #[wire(angle, bits = 12, interpolate)]
    pub yaw: f32,
}

pub struct Workload {
    pub case: Case,
    pub bodies: Vec<Body>,
    /// Each body's speed and rate of turn.
    gaits: Vec<(f32, f32)>,
    random: Pcg64Mcg,
}

impl Workload {
    pub fn new(case: Case) -> Self {
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut body = || {
            let [x, z] = [(); 2].map(|()| random.random_range(0.0..case.side));
            Body { position: Vec3::new(x, 0.0, z), velocity: Vec3::ZERO, yaw: random.random_range(0.0..360.0) }
        };
        let bodies = (0..case.entities).map(|_| body()).collect();
        let gaits = (0..case.entities).map(|_| (random.random_range(SPEEDS), random.random_range(TURNS))).collect();
        Self { case, bodies, gaits, random }
    }

    /// Moves on by one snapshot.
    pub fn advance(&mut self) {
        if !self.case.is_moving {
            return;
        }
        let (dt, random) = (1.0 / SNAPSHOT_RATE as f32, &mut self.random);
        for (Body { position, velocity, yaw }, (speed, turn)) in self.bodies.iter_mut().zip(&mut self.gaits) {
            if random.random_bool(f64::from(dt) / BETWEEN_TURNS) {
                *turn = random.random_range(TURNS);
            }
            *yaw = (*yaw + *turn * dt).rem_euclid(360.0);
            let is_outside = |point: Vec3| [point.x, point.z].iter().any(|axis| !(0.0..self.case.side).contains(axis));
            let ahead = |yaw: f32| Vec3::new(-yaw.to_radians().sin(), 0.0, -yaw.to_radians().cos()) * *speed;
            if is_outside(*position + ahead(*yaw) * dt) {
                *yaw = (*yaw + 180.0) % 360.0;
            }
            let climb = match position.y > 0.0 {
                true => velocity.y - GRAVITY * dt,
                false => JUMP_SPEED * f32::from(random.random_bool(f64::from(dt) / BETWEEN_JUMPS)),
            };
            *velocity = ahead(*yaw).with_y(climb);
            *position += *velocity * dt;
            position.y = position.y.max(0.0);
        }
    }
}
