//! The arena, through its public API.

mod allocation;
mod commands;
mod control;
mod feels;
mod grid;
mod pieces;
mod replay;
mod scatter;
mod settings;
mod walls;

use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_arena::{Arena, ArenaSettings, Command, Motor, Obstacle, State, Walls};
use surefoot_motion::Buttons;

const SPLIT: Buttons = Buttons::JUMP;
const EJECT: Buttons = Buttons::USE;

fn rng(seed: u64) -> Pcg32 {
    Pcg32::seed_from_u64(seed)
}

fn point(rng: &mut Pcg32, reach: f32) -> Vec2 {
    Vec2::new(rng.random_range(-reach..reach), rng.random_range(-reach..reach))
}

fn motor(settings: &ArenaSettings) -> Motor {
    Motor::new(settings, 60).unwrap()
}

fn blob(mass: f32) -> State<16> {
    let mut player = motor(&ArenaSettings::blob()).spawn(Vec2::ZERO);
    player.pieces[0].as_mut().unwrap().mass = mass;
    player
}

fn pointing(offset: impl Into<Vec2>) -> Command {
    Command::default().pointing(offset)
}

fn moving(stick: impl Into<Vec2>) -> Command {
    Command::default().moving(stick)
}

fn run<const N: usize>(motor: &Motor, player: &mut State<N>, command: Command, walls: &impl Walls, ticks: u32) {
    for _ in 0..ticks {
        motor.step(player, command, walls);
    }
}

/// Every feel, with the ability button going from one to the next.
fn switching_motor(settings: &ArenaSettings) -> Motor {
    let motor = motor(settings).with_feel("walk", &ArenaSettings::top_down()).unwrap();
    motor.with_feel("ship", &ArenaSettings::thrust()).unwrap().cycling_on(Buttons::ABILITY)
}

fn cluttered(settings: &ArenaSettings, rng: &mut Pcg32) -> Arena {
    let obstacles = (0..40).map(|index| match (point(rng, 1900.0), point(rng, 200.0).abs()) {
        (centre, size) if index % 2 == 0 => Obstacle::rectangle(centre, size).unwrap(),
        (centre, size) => Obstacle::circle(centre, size.x / 2.0).unwrap(),
    });
    Arena::new(settings).unwrap().with_obstacles(obstacles)
}

/// Each wish is held for a while, as a player's is.
fn random_commands(rng: &mut Pcg32, ticks: usize) -> Vec<Command> {
    let mut wish = Command::default();
    let next = |_| {
        if rng.random_ratio(1, 40) {
            wish = pointing(point(rng, 400.0)).moving(if rng.random() { point(rng, 1.5) } else { Vec2::ZERO });
        }
        let buttons = [(SPLIT, 90), (EJECT, 60), (Buttons::ABILITY, 200)];
        wish.holding(buttons.iter().fold(Buttons::NONE, |all, (one, odds)| all | one.when(rng.random_ratio(1, *odds))))
    };
    (0..ticks).map(next).collect()
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
