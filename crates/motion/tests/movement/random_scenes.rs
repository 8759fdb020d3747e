//! What must hold in any scene. Set `SUREFOOT_SCENES` to try more than the usual few hundred.

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Layers, Queries, math};
use surefoot_motion::{Buttons, Character, Command, Controller};

use crate::rig::{NONE, Rig, flat_speed, hold, random_command, random_scene};

struct Trial {
    rig: Rig,
    centre: Vec3,
    rate: u32,
}

impl Trial {
    fn tick(&mut self, command: Command) -> Result<(), String> {
        let Rig { motor, world, state, .. } = &mut self.rig;
        let before = *state;
        motor.step(state, command, world);
        let (settings, dt) = (motor.settings(), 1.0 / self.rate as f32);
        let fault = |what: &str| Err(format!("{what}: {before:?} {command:?} {state:?}"));

        if world.overlaps(&motor.body(state).unwrap(), state.position, Layers::ALL) {
            return fault("inside a solid");
        }
        let offset = state.position - self.centre;
        if offset.x.abs() > 8.0 || offset.z.abs() > 8.0 || !(-1.0..12.0).contains(&offset.y) {
            return fault("out of the room");
        }
        let wish = if command.intent(NONE).movement == [0.0; 2].into() {
            0.0
        } else {
            settings.run_speed * settings.sprint_scale
        };
        let jump = if state.velocity.y > 0.0 || before.is_grounded() || command.buttons().contains(Buttons::JUMP) {
            6.7
        } else {
            0.0
        };
        let pushed = math::min(settings.air_acceleration * wish * dt, wish);
        let speed = before.velocity.length() + pushed + settings.gravity * dt + 1e-3;
        if flat_speed(state) > speed + jump || state.velocity.length() > speed + 6.7 {
            return fault("speed from nowhere");
        }
        if before.is_grounded()
            && (state.position - before.position).with_y(0.0).length() > 2.0 * (speed + jump) * dt + 0.03
        {
            return fault("moved further than its speed");
        }
        Ok(())
    }

    fn run(&mut self, seconds: f32, command: Command) -> Result<Vec<Character>, String> {
        (0..(seconds * self.rate as f32) as u32).map(|_| self.tick(command).map(|()| self.rig.state)).collect()
    }
}

fn length(path: &[Character]) -> f32 {
    path.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
}

/// Momentum may swing a character past the bottom of a hollow and back, but not again and again.
fn reversals(path: &[Character]) -> usize {
    let moves = path.windows(2).map(|pair| pair[1].position - pair[0].position).filter(|step| *step != Vec3::ZERO);
    moves.collect::<Vec<_>>().windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).count()
}

fn try_scene(seed: u64) -> Result<(), String> {
    let mut random = Pcg32::seed_from_u64(seed);
    let centre = Vec3::new(1.0, 0.01, -1.0) * [0.0, 40.0, 900.0, 5000.0][random.random_range(0..4)];
    let rate = [20, 30, 60, 60, 128, 240][random.random_range(0..6)];
    let mut rig = Rig::new(random_scene(&mut random, centre)).tuned(rate, |settings| {
        if seed.is_multiple_of(2) {
            settings.radius = random.random_range(0.2..0.6);
            settings.step_height = random.random_range(0.0..0.7);
            settings.slope_limit = random.random_range(20.0..70.0);
        }
    });
    rig.state.position = centre + Vec3::new(random.random_range(-7.0..7.0), 8.0, random.random_range(-7.0..7.0));
    let mut trial = Trial { rig, centre, rate };

    for _ in 0..4 {
        if random.random_bool(0.2) {
            trial.rig.state.velocity = Vec3::from_array([(); 3].map(|()| random.random_range(-150.0..150.0)));
        }
        for _ in 0..8 {
            trial.run(random.random_range(0.05..0.6), random_command(&mut random))?;
        }

        let push =
            Command::new([0.0, [0.1, 1.0][random.random_range(0..2)]], random.random_range(-180.0..180.0), 0.0, NONE);
        trial.run(4.0, push)?;
        let path = trial.run(1.0, push)?;
        let stays = path.iter().all(|state| state.position.distance(path[0].position) < 0.02 && state.is_grounded());
        if stays && length(&path) > 0.005 && reversals(&path) > 3 {
            return Err(format!("shakes while pushing: {:?}", trial.rig.state));
        }

        let mut waited = 0;
        while !trial.run(0.5, hold(NONE))?.iter().all(|state| state.is_grounded() && state.velocity == Vec3::ZERO) {
            waited += 1;
            if waited > 60 {
                return Err(format!("never comes to rest: {:?}", trial.rig.state));
            }
        }
        if length(&trial.run(0.5, hold(NONE))?) != 0.0 {
            return Err(format!("shakes at rest: {:?}", trial.rig.state));
        }
    }
    Ok(())
}

#[test]
fn nobody_sinks_tunnels_shakes_or_gains_speed_in_a_random_scene() {
    let scenes = std::env::var("SUREFOOT_SCENES").map_or(400, |count| count.parse().unwrap());
    let faults: Vec<String> =
        (0..scenes).filter_map(|seed| Some(format!("seed {seed}: {}", try_scene(seed).err()?))).collect();
    assert!(faults.is_empty(), "{} of {scenes} scenes:\n{}", faults.len(), faults.join("\n"));
}
