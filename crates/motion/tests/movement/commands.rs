use glam::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use surefoot_motion::{Buttons, Character, Command, Controller};
use surefoot_wire::{Codec, Schema, Space, Wire};

use crate::rig::*;

#[test]
fn a_command_is_49_bits() {
    assert_eq!(Codec::new(Schema::of::<Command>().unwrap(), &Space::default()).unwrap().shared().plain_bits(), 49);
}

#[test]
fn rest_full_sticks_and_right_angles_survive_exactly() {
    let intent = Command::new([-1.0, 0.0], -90.0, 45.0, NONE).intent(NONE);
    assert_eq!((intent.movement, intent.look.yaw(), intent.look.pitch()), (Vec2::NEG_X, -90.0, 45.0));
    assert_eq!(intent.direction(), Vec3::NEG_Z);
}

#[test]
fn quantising_is_fine_and_happens_once() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(3);
    for _ in 0..5000 {
        let (yaw, pitch) = (random.random_range(-179.0..179.0), random.random_range(-89.0..89.0));
        let command = Command::new([0.5, -0.2], yaw + 720.0, pitch, NONE);
        let intent = command.intent(NONE);
        assert!((intent.look.yaw() - yaw).abs() < 0.006 && (intent.look.pitch() - pitch).abs() < 0.006);
        assert_eq!(Command::new(intent.movement, intent.look.yaw(), intent.look.pitch(), NONE), command);
    }
}

#[test]
fn an_intent_knows_which_buttons_changed() {
    let intent = hold(Buttons::JUMP | Buttons::SPRINT).intent(Buttons::SPRINT | Buttons::CROUCH);
    assert_eq!(
        [intent.held, intent.pressed, intent.released],
        [Buttons::JUMP | Buttons::SPRINT, Buttons::JUMP, Buttons::CROUCH]
    );
}

#[test]
fn a_hostile_command_is_no_better_than_an_honest_one() {
    assert_eq!(Command::new([f32::NAN, 1e9], f32::INFINITY, -1e9, NONE), Command::new([0.0, 1.0], 0.0, -89.0, NONE));
    let mut random = rand_pcg::Pcg32::seed_from_u64(4);
    for _ in 0..5000 {
        let command = Command::load(&random.random::<[u32; Command::WORDS]>());
        let intent = command.intent(NONE);
        assert!(intent.direction().length() < 1.000_001 && intent.look.pitch().abs() <= 89.0);
        assert_eq!(command.sanitised().intent(NONE), intent);
    }
}

#[test]
fn a_state_of_any_bits_steps_without_a_panic_or_a_runaway() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(5);
    let rig = Rig::new(random_scene(&mut random, Vec3::ZERO));
    for _ in 0..5000 {
        let odd = [f32::NAN, f32::INFINITY, -1e30, 0.3, 0.0, 1e-44].map(f32::to_bits);
        let words = [(); Character::WORDS].map(|()| *odd.get(random.random_range(0..8)).unwrap_or(&random.random()));
        let mut state = Character::load(&words);
        rig.motor.step(&mut state, random_command(&mut random), &rig.world);
        assert!(state.velocity.length() <= 400.01 && (0.0..=1.0).contains(&state.crouch()), "{state:?}");
    }
}
