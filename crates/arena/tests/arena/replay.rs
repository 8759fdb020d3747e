use surefoot_wire::{Codec, Schema, Wire};

use crate::*;

/// Counts the ticks from which a replay through `restore` ends in other bits than the first run.
fn broken_replays(seed: u64, restore: impl Fn(&[u32]) -> State<16>) -> usize {
    let (settings, rng) = (ArenaSettings::with(|settings| settings.merge_time = 1.0), &mut rng(seed));
    let (arena, motor, commands) = (cluttered(&settings, rng), switching_motor(&settings), random_commands(rng, 400));
    let mut player = blob(2000.0);
    let step = |&command: &Command| {
        let before = player.to_word_vec();
        motor.step(&mut player, command, &arena);
        before
    };
    let history: Vec<_> = commands.iter().map(step).collect();
    let is_broken = |&from: &usize| {
        let mut replayed = restore(&history[from]);
        commands[from..].iter().for_each(|&command| _ = motor.step(&mut replayed, command, &arena));
        replayed.to_word_vec() != player.to_word_vec()
    };
    (0..commands.len()).filter(is_broken).count()
}

#[test]
fn a_replay_from_any_tick_gives_the_same_bits() {
    assert_eq!([1, 2, 3].map(|seed| broken_replays(seed, State::load)), [0; 3]);
}

#[test]
fn a_replay_from_a_state_that_has_lost_its_launches_does_not() {
    let forgetful = |words: &[u32]| {
        let mut player = State::<16>::load(words);
        player.pieces.iter_mut().flatten().for_each(|piece| piece.launch = Vec2::ZERO);
        player
    };
    assert!([1, 2, 3].into_iter().map(|seed| broken_replays(seed, forgetful)).sum::<usize>() > 100);
}

#[test]
fn the_largest_state_fits_a_schema_and_the_arenas_space() {
    let extremes = [(4000.0, 4.0), (1.0, 1000.0), (100_000.0, 0.001)];
    for (width, scale) in extremes {
        let settings = ArenaSettings::with(|it| (it.width, it.height, it.radius_scale) = (width, width, scale));
        Codec::new(Schema::of::<State<16>>().unwrap(), &Arena::new(&settings).unwrap().space()).unwrap();
    }
}
