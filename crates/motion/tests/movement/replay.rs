use glam::Vec3;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use surefoot_motion::{Character, Command, Controller};
use surefoot_wire::Wire;

use crate::rig::*;

/// A run whose input changes every few ticks, and the words of its state before each tick and after the last.
fn record(seed: u64) -> (Rig, Vec<Command>, Vec<Vec<u32>>) {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut rig = Rig::new(random_scene(&mut random, Vec3::ZERO)).from([0.0, 4.0, 0.0], [0.0; 3]);
    let commands: Vec<Command> = (0..100).flat_map(|n| vec![random_command(&mut random); 1 + n % 7]).collect();
    let mut snapshots = vec![rig.state.to_word_vec()];
    snapshots.extend(commands.iter().map(|command| rig.run(1, *command)[0].to_word_vec()));
    (rig, commands, snapshots)
}

fn replay(rig: &Rig, snapshot: &[u32], commands: &[Command]) -> Vec<Vec<u32>> {
    let mut state = Character::load(snapshot);
    let step = |command: &Command| {
        rig.motor.step(&mut state, *command, &rig.world);
        state.to_word_vec()
    };
    commands.iter().map(step).collect()
}

#[test]
fn a_run_replays_bit_for_bit_from_the_snapshot_of_any_tick() {
    for seed in 0..3 {
        let (rig, commands, snapshots) = record(seed);
        for tick in 0..commands.len() {
            assert!(
                replay(&rig, &snapshots[tick], &commands[tick..]) == snapshots[tick + 1..],
                "seed {seed}, tick {tick}"
            );
        }
    }
}

#[test]
fn a_replay_that_reuses_one_command_or_forgets_a_timer_is_noticed() {
    let (rig, commands, snapshots) = record(0);
    assert_ne!(replay(&rig, &snapshots[250], &vec![commands[250]; commands.len() - 250]).last(), snapshots.last());
    let forgetful = |tick: &usize| {
        let whole = Character::load(&snapshots[*tick]);
        let mut visible = Character::at(whole.position);
        visible.velocity = whole.velocity;
        replay(&rig, &visible.to_word_vec(), &commands[*tick..]).last() != snapshots.last()
    };
    assert!((0..commands.len()).filter(forgetful).count() > 20);
}
