//! What must hold in any scene, for any controller, shape, tick rate and up.
//!
//! `SUREFOOT_TICKS` sets how many character-ticks are tried, and `SUREFOOT_SEED` the first scene.

mod cast;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Layers, Moment, Path, Pose, Queries, Rotation, Scene, Solid, SolidId, World};
use surefoot_motion::{Buttons, Character, Command};

use self::cast::{Actor, JUMP_SPEED, MOVER_SPEED, random_mover, vector};
use crate::rig::{NONE, hold, random_command, random_scene};

const GRAVITY: f32 = 20.0;

struct Trial {
    random: Pcg32,
    actor: Actor,
    state: Character,
    scene: Scene,
    room: Pose,
    movers: Vec<(SolidId, Path)>,
    movers_run: bool,
    tick: u64,
    /// Whether the last tick ended crushed, and how many have.
    is_crushed: bool,
    crushes: u64,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let centre = Vec3::new(1.0, 0.01, -1.0) * [0.0, 40.0, 900.0, 5000.0][random.random_range(0..4)];
        let turn = Rotation::about(vector(&mut random, 1.0), [0.0, 0.0, 90.0, 140.0][random.random_range(0..4)]);
        let place = |solid: Solid| {
            let Pose { position, rotation } = solid.pose();
            solid.at(centre + turn * position).turned(turn * rotation)
        };
        let rate = [20, 30, 60, 60, 128, 240][random.random_range(0..6)];
        let world = World::new(random_scene(&mut random, Vec3::ZERO).into_iter().map(place)).unwrap();
        let mut scene = Scene::new(world, rate).unwrap();
        let movers = (0..[0, 0, 0, 1, 2, 4][random.random_range(0..6)]).map(|_| {
            let (solid, path) = random_mover(&mut random, turn);
            (scene.add(place(solid), Moment(0)).unwrap(), path)
        });
        let movers = movers.collect();
        let state = Character::at(centre + turn * vector(&mut random, 5.5).with_y(8.0)).with_up(turn * Vec3::Y);
        let (actor, room) = (Actor::random(&mut random, rate), Pose::at(centre).turned(turn));
        Self { random, actor, state, scene, room, movers, movers_run: false, tick: 0, is_crushed: false, crushes: 0 }
    }

    fn tick(&mut self, command: Command) -> Result<Character, String> {
        self.tick += 1;
        self.actor.prepare(&mut self.state, command);
        let (before, was_crushed, now) = (self.state, self.is_crushed, self.scene.at(Moment(self.tick)));
        self.is_crushed = self.actor.controller.step(&mut self.state, command, &now).crushed_by.is_some();
        self.crushes += u64::from(self.is_crushed);
        let (state, body) = (self.state, self.actor.controller.body(&self.state).unwrap());
        let fault = |what: &str| Err(format!("{what} at tick {}: {} to {}", self.tick, brief(&before), brief(&state)));

        if self.scene.world().overlaps(&body, state.position, Layers::ALL) {
            return fault("inside a still solid");
        }
        if !self.movers.is_empty() && !self.is_crushed && now.overlaps(&body, state.position, Layers::ALL) {
            return fault("inside a moving solid, and not crushed");
        }
        let in_room =
            self.room.rotation.inverse() * (state.position + body.to_world(body.centre()) - self.room.position);
        if !((in_room - Vec3::Y * 5.5).abs().cmplt(Vec3::new(8.0, 6.5, 8.0)).all()) {
            return fault("out of the room");
        }

        let (dt, intent) = (1.0 / self.scene.tick_rate() as f32, command.intent(NONE));
        let own = if intent.direction() == Vec3::ZERO { 0.0 } else { self.actor.own_gain(dt) };
        let jumps = intent.held.contains(Buttons::JUMP) || state.velocity.dot(state.up()) > 0.0;
        let given = if self.movers_run { 2.0 * MOVER_SPEED } else { 0.0 };
        let speed = before.velocity.length() + own + given + GRAVITY * dt + if jumps { JUMP_SPEED } else { 0.0 } + 1e-2;
        if state.velocity.length() > speed {
            return fault("speed from nowhere");
        }
        let moved = (state.position - before.position).reject_from_normalized(state.up()).length();
        if before.is_grounded() && !was_crushed && before.up() == state.up() && moved > 2.0 * speed * dt + 0.05 {
            return fault("moved further than its speed");
        }
        Ok(state)
    }

    fn run(&mut self, seconds: f32, command: Command) -> Result<Vec<Character>, String> {
        (0..(seconds * self.scene.tick_rate() as f32) as u32).map(|_| self.tick(command)).collect()
    }

    fn start_movers(&mut self) {
        for (solid, path) in &self.movers {
            let pose = self.scene.at(Moment(self.tick)).pose(*solid).unwrap();
            self.scene.move_along(*solid, Moment(self.tick + 1), pose, path.clone()).unwrap();
        }
        self.movers_run = !self.movers.is_empty();
    }

    fn stop_movers(&mut self) -> Result<(), String> {
        for (solid, ..) in &self.movers {
            let pose = self.scene.at(Moment(self.tick)).pose(*solid).unwrap();
            self.scene.move_to(*solid, Moment(self.tick + 1), pose).unwrap();
            // Nothing is promised to a character that a solid has come to rest in.
            if self.is_crushed {
                self.scene.remove(*solid, Moment(self.tick + 1)).unwrap();
            }
        }
        self.movers.retain(|_| !self.is_crushed);
        self.tick(hold(NONE))?;
        self.movers_run = false;
        Ok(())
    }

    fn thrash(&mut self) -> Result<(), String> {
        self.start_movers();
        if self.random.random_bool(0.2) {
            self.state.velocity = vector(&mut self.random, 150.0);
        }
        for _ in 0..10 {
            if self.random.random_bool(0.03) {
                let lean = [0.05, 3.0][self.random.random_range(0..2)];
                self.state.set_up(self.state.up() + vector(&mut self.random, lean));
            }
            let (seconds, command) = (self.random.random_range(0.05..0.6), random_command(&mut self.random));
            self.run(seconds, command)?;
        }
        // A turn that has found no room yet is called off.
        self.state.set_up(self.state.up());
        self.stop_movers()
    }

    fn push(&mut self) -> Result<(), String> {
        let (stick, yaw) = ([0.1, 1.0][self.random.random_range(0..2)], self.random.random_range(-180.0..180.0));
        let push = Command::new([0.0, stick], yaw, 0.0, NONE);
        self.run(3.0, push)?;
        let path = self.run(1.0, push)?;
        let stays = path.iter().all(|state| state.position.distance(path[0].position) < 0.02 && state.is_grounded());
        if stays && shaking(&path) > 0.005 {
            return Err(format!("shakes while pushing at tick {}: {}", self.tick, brief(&self.state)));
        }
        Ok(())
    }

    fn rest(&mut self) -> Result<(), String> {
        let is_still = |state: &Character| state.is_grounded() && state.velocity == Vec3::ZERO;
        let mut waited = 0;
        while !self.run(0.25, hold(NONE))?.iter().all(is_still) {
            waited += 1;
            if waited > 120 {
                return Err(format!("never comes to rest at tick {}: {}", self.tick, brief(&self.state)));
            }
        }
        let position = self.state.position;
        if self.run(0.5, hold(NONE))?.iter().any(|state| state.position != position) {
            return Err(format!("shakes at rest at tick {}: {}", self.tick, brief(&self.state)));
        }
        Ok(())
    }
}

fn brief(state: &Character) -> String {
    format!(
        "{} at {} m/s, {}",
        state.position,
        state.velocity,
        if state.is_grounded() { "grounded" } else { "in the air" }
    )
}

/// The metres by which a path goes to and fro. Momentum may swing a character past the bottom of a hollow and back, but
/// not again and again, so the first reversals are free.
fn shaking(path: &[Character]) -> f32 {
    let moves = path.windows(2).map(|pair| pair[1].position - pair[0].position).filter(|step| *step != Vec3::ZERO);
    let moves: Vec<Vec3> = moves.collect();
    moves.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).skip(3).map(|pair| pair[1].length()).sum()
}

#[test]
fn nobody_sinks_tunnels_shakes_or_gains_speed_in_a_random_scene() {
    let number = |name: &str, usual: u64| std::env::var(name).map_or(usual, |number| number.parse().unwrap());
    let (wanted, next_seed) = (number("SUREFOOT_TICKS", 1_500_000), AtomicU64::new(number("SUREFOOT_SEED", 0)));
    let (ticks, crushes) = (AtomicU64::new(0), AtomicU64::new(0));
    let try_scenes = || {
        let mut faults = Vec::new();
        while ticks.load(Relaxed) < wanted {
            let seed = next_seed.fetch_add(1, Relaxed);
            let mut trial = Trial::new(seed);
            if let Err(fault) =
                (0..4).try_for_each(|_| trial.thrash().and_then(|()| trial.push()).and_then(|()| trial.rest()))
            {
                faults.push(format!("seed {seed}, {}, {} Hz: {fault}", trial.actor.name, trial.scene.tick_rate()));
            }
            ticks.fetch_add(trial.tick, Relaxed);
            crushes.fetch_add(trial.crushes, Relaxed);
        }
        faults
    };
    let faults = std::thread::scope(|scope| {
        let threads = [scope.spawn(try_scenes), scope.spawn(try_scenes)];
        threads.map(|thread| thread.join().unwrap()).concat()
    });
    println!("{ticks:?} ticks, up to scene {next_seed:?}, {crushes:?} of them crushed");
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(crushes.into_inner() > 0 || wanted < 100_000, "the movers reach nobody");
}

#[test]
fn the_trial_notices_a_character_that_is_moved_behind_its_back() {
    let mut trial = Trial::new(1);
    trial.rest().unwrap();
    let path: Vec<Character> = (0..20).map(|tick| Character::at(Vec3::X * 0.002 * (tick % 2) as f32)).collect();
    assert!(shaking(&path) > 0.005);
    trial.state.position -= trial.state.up() * 30.0;
    assert!(trial.tick(hold(NONE)).unwrap_err().starts_with("out of the room"));
}
