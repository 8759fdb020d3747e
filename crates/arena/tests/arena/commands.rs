use surefoot_wire::{Codec, Schema, Space, Wire};

use crate::*;

#[test]
fn a_command_is_44_bits() {
    assert_eq!(Codec::new(Schema::of::<Command>().unwrap(), &Space::default()).unwrap().shared().plain_bits(), 44);
}

#[test]
fn a_pointer_is_as_fine_in_metres_as_in_pixels() {
    let rng = &mut rng(1);
    for reach in [0.1, 10.0, 1000.0, 100_000.0] {
        for offset in (0..500).map(|_| point(rng, reach)).filter(|offset| offset.length() > 0.001) {
            let kept = pointing(offset).pointer().unwrap();
            assert_near(kept.length() / offset.length(), 1.0, 0.004);
            assert!(kept.normalize().distance(offset.normalize()) < 0.05f32.to_radians());
            assert_eq!(pointing(kept), pointing(offset));
        }
    }
}

#[test]
fn what_is_not_a_number_asks_for_nothing() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(pointing([bad, 1.0]).moving([1.0, bad]), Command::default());
    }
    assert_eq!(pointing([0.0, 0.0]).pointer(), None);
    assert!(pointing([f32::MAX, f32::MAX]).pointer().unwrap().length() < 1.1e6);
}

#[test]
fn no_bits_move_faster_than_a_full_stick() {
    let rng = &mut rng(2);
    for (settings, speed) in
        [(ArenaSettings::blob(), 420.0), (ArenaSettings::top_down(), 300.0), (ArenaSettings::thrust(), 400.0)]
    {
        let (motor, mut fastest) = (motor(&settings), 0.0);
        let mut player: State = motor.spawn(Vec2::ZERO);
        for _ in 0..300 {
            let command = Command::load(&(0..Command::WORDS).map(|_| rng.random()).collect::<Vec<u32>>());
            let mut twin = player;
            run(&motor, &mut player, command, &(), 20);
            run(&motor, &mut twin, command.sanitised(), &(), 20);
            assert_eq!(player, twin);
            fastest = surefoot_collide::math::max(fastest, player.pieces[0].unwrap().velocity.length());
        }
        assert!(fastest > speed / 2.0 && fastest < speed + 0.01, "{fastest}");
    }
}

#[test]
fn any_bits_in_a_state_become_a_legal_state_in_one_step() {
    let (settings, rng) = (ArenaSettings::blob(), &mut rng(3));
    let (arena, motor) = (cluttered(&settings, rng), switching_motor(&settings));
    let nasty = [0, 1, 1, 1, f32::NAN.to_bits(), f32::INFINITY.to_bits(), f32::MAX.to_bits(), u32::MAX];
    for command in random_commands(rng, 3000) {
        let word = |_| nasty.get(rng.random_range(0..10)).copied().unwrap_or_else(|| rng.random());
        let mut player = State::<16>::load(&(0..State::<16>::WORDS).map(word).collect::<Vec<_>>());
        let _ = arena.interest(&player);
        player.frozen = false;
        motor.step(&mut player, command, &arena);
        for (_, piece) in player.iter() {
            assert!(piece.mass > 0.0 && piece.velocity.is_finite() && piece.position.abs().max_element() < 2000.0);
        }
    }
}
