use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Body, Crowd, Geometry, Layers, Queries, World};
use surefoot_motion::{Buttons, Character, Controller, Frame, Look, LookSettings, Orbit, OrbitSettings};

use crate::rig::{block, floor, hold, random_command, random_scene};
use crate::stage::{near, third};

fn orbit(tune: impl FnOnce(&mut OrbitSettings)) -> Orbit {
    Orbit::new(OrbitSettings::with(tune)).unwrap()
}

fn body(character: &Character) -> Body {
    third(60, |_| {}).body(character).unwrap()
}

fn place(orbit: &mut Orbit, character: &Character, seconds: f32, world: &dyn Geometry) -> Vec3 {
    orbit.update(&Frame::new(character, &body(character), Look::default(), seconds), world).position
}

fn nothing() -> World {
    World::new([]).unwrap()
}

const RESTING: Vec3 = Vec3::new(0.55, 1.5, 4.0);

#[test]
fn the_camera_never_enters_a_solid_or_leaves_the_room() {
    let (controller, lens) = (third(30, |_| {}), Body::sphere(0.19).unwrap());
    let mut blind_faults = 0;
    for seed in 0..24 {
        let random = &mut Pcg32::seed_from_u64(seed);
        let world = World::new(random_scene(random, Vec3::ZERO)).unwrap();
        let up = [Vec3::Y, Vec3::Y, Vec3::new(1.0, 0.3, -0.5), Vec3::NEG_Y][seed as usize % 4];
        let mut character = Character::at([0.0, 8.0, 0.0]).with_up(up);
        let mut camera = orbit(|settings| settings.margin = [0.2, 0.2, 0.6][seed as usize % 3]);
        let (mut blind, mut command) = (orbit(|settings| settings.layers = Layers::NONE), random_command(random));
        for tick in 0..300 {
            if random.random_range(0..8) == 0 {
                command = random_command(random);
                camera.swap_shoulder();
            }
            controller.step(&mut character, command, &world);
            let (body, seconds) = (body(&character), random.random_range(0.0..0.1));
            let frame = Frame::new(&character, &body, character.look, seconds);
            let is_clear = |at: Vec3| {
                let is_in_room = at.x.abs() < 8.0 && at.z.abs() < 8.0 && (-1.0..12.0).contains(&at.y);
                is_in_room && !world.overlaps(&lens, at - Vec3::Y * lens.radius(), Layers::ALL)
            };
            assert!(is_clear(camera.update(&frame, &world).position), "seed {seed}, tick {tick}");
            blind_faults += usize::from(!is_clear(blind.update(&frame, &world).position));
        }
    }
    assert!(blind_faults > 500);
}

#[test]
fn a_wall_shortens_the_arm_at_once_and_it_grows_back_gently() {
    let (mut camera, character) = (orbit(|_| {}), Character::default());
    near(place(&mut camera, &character, 0.0, &nothing()).distance(RESTING), 0.0, 1e-5);
    let wall = World::new([block([-9.0, 9.0], [0.0, 9.0], [2.0, 3.0])]).unwrap();
    near(place(&mut camera, &character, 0.001, &wall).z, 1.8, 1e-3);
    near(place(&mut camera, &character, 0.01, &nothing()).z, 2.0, 0.05);
}

#[test]
fn it_changes_shoulder_and_aims_alike_at_any_frame_rate() {
    for rate in [10, 60, 500] {
        let (mut camera, mut character) = (orbit(|_| {}), Character::default());
        place(&mut camera, &character, 0.0, &nothing());
        camera.swap_shoulder();
        third(60, |_| {}).step(&mut character, hold(Buttons::AIM), &World::new([floor()]).unwrap());
        let frames: Vec<_> = (0..rate).map(|_| place(&mut camera, &character, 1.0 / rate as f32, &nothing())).collect();
        near(frames[rate / 10 - 1].x, -0.55 + 1.1 / std::f32::consts::E, 1e-3);
        near(frames[rate - 1].distance(Vec3::new(-0.55, 1.5, 1.6)), 0.0, 0.01);
    }
}

/// How far the camera is behind its resting place, in each frame of a steady run.
fn lags(mut camera: Orbit, speed: f32, frames: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut character = Character::default();
    character.velocity = Vec3::X * speed;
    let lag = |seconds: f32| {
        character.position += character.velocity * seconds;
        character.position.x + RESTING.x - place(&mut camera, &character, seconds, &nothing()).x
    };
    frames.map(lag).collect()
}

#[test]
fn it_trails_a_runner_by_the_same_distance_however_uneven_the_frames() {
    let lags = lags(orbit(|_| {}), 7.0, [0.004, 0.05, 0.016, 0.0001].into_iter().cycle().take(80));
    lags[60..].iter().for_each(|lag| near(*lag, 7.0 / 20.0, 1e-3));
}

#[test]
fn speed_is_not_mistaken_for_a_teleport() {
    for (follow_rate, speed) in [(1.0, 7.0), (20.0, 400.0)] {
        let lags = lags(orbit(|settings| settings.follow_rate = follow_rate), speed, std::iter::repeat_n(0.02, 200));
        assert!(lags.windows(2).all(|pair| pair[1] > pair[0] - 0.01) && lags[199] > 5.0, "{lags:?}");
    }
}

#[test]
fn it_is_in_place_at_once_after_a_teleport_or_a_senseless_frame() {
    let (mut camera, far) = (orbit(|_| {}), Vec3::X * 50.0);
    for (position, seconds) in
        [(Vec3::ZERO, 0.01), (Vec3::NAN, 0.01), (far, f32::NAN), (far, -1.0), (far, f32::INFINITY)]
    {
        place(&mut camera, &Character::at(position), seconds, &nothing());
        near(place(&mut camera, &Character::at(far), 0.01, &nothing()).distance(far + RESTING), 0.0, 1e-4);
    }
}

#[test]
fn in_a_crowd_its_owner_never_stops_the_arm_and_others_only_by_a_setting() {
    let (owner, mut crowd) = (Character::default(), Crowd::default());
    crowd.put(1, body(&owner), owner.position);
    crowd.put(2, body(&owner), [0.55, 0.1, 3.0]);
    for (layers, length) in [(OrbitSettings::default().layers, 4.0), (Layers::ALL, 2.45)] {
        let at = place(&mut orbit(|settings| settings.layers = layers), &owner, 0.0, &crowd.around(1, nothing()));
        near(at.distance(RESTING.with_z(length)), 0.0, 0.01);
    }
}

#[test]
fn it_turns_with_the_characters_up_and_keeps_to_its_pitch() {
    let character = Character::default().with_up([1.0, -1.0, 0.5]);
    near(place(&mut orbit(|_| {}), &character, 0.0, &nothing()).distance(character.rotation() * RESTING), 0.0, 1e-4);
    let camera =
        orbit(|_| {}).update(&Frame::new(&character, &body(&character), Look::new(0.0, -89.0), 0.0), &nothing());
    near(Look::along(character.rotation().inverse() * (camera.rotation * Vec3::NEG_Z)).pitch(), -60.0, 0.01);
    assert_eq!(orbit(|_| {}).limit(LookSettings::default()).min_pitch, -60.0);
    assert!(Orbit::new(OrbitSettings::with(|settings| settings.min_pitch = 80.0)).is_err());
}
