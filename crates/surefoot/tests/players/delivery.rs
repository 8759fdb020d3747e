//! Changes reach every client, however late or slow, from a bounded store.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot::Players;
use surefoot::collide::{Path, Pose, SolidId};
use surefoot::motion::FirstPerson;
use surefoot::net::{Client, ClientId, Settings, Tick};

use crate::rig::{End, Match, block, circle, floor, later, pose};

const NONE: [f32; 3] = [0.0; 3];

fn yard(max_message: usize) -> End {
    let mut settings = Settings::default();
    settings.max_message = max_message;
    let crates = (0..8).map(|index| block([1.0; 3], [3.0 * index as f32, 0.5, 20.0]));
    End::with(settings, FirstPerson::new(Default::default(), 60).unwrap(), [floor()].into_iter().chain(crates))
}

/// Moves one solid in every tick, and in every tenth adds one that lives for half a second.
fn churn(players: &mut Players<FirstPerson>, tick: Tick) {
    let there = Pose::at([(tick.0 % 100) as f32, 0.5, 20.0]);
    players.move_solid_along(SolidId::new(1), tick, there, Path::coasting([60.0, 0.0, 0.0], NONE)).unwrap();
    if tick.0.is_multiple_of(10) {
        let solid = players.add_solid(block([1.0; 3], [0.0, 9.0, 0.0]), tick).unwrap();
        players.remove_solid(solid, later(tick, 30)).unwrap();
        players.move_solid_to(solid, later(tick, 5), Pose::at([1.0, 9.0, 0.0])).unwrap();
    }
}

fn sent(game: &Match, client: u64) -> u64 {
    game.server.stats_of(ClientId(client)).unwrap().messages.sent
}

#[test]
fn a_late_joiner_gets_the_outcome_and_not_the_history() {
    let end = yard(64 << 10);
    let mut game = Match::new(&end, &end, &[NONE]);
    game.host.remove_solid(SolidId::new(2), Tick(1)).unwrap();
    game.play_with(10, churn);
    let stage = game.host.add_solid(block([9.0, 1.0, 9.0], [-30.0, 0.5, 0.0]), later(game.server.tick(), 1)).unwrap();
    game.play(2).join(&end, [-30.0, 1.0, 0.0]);
    assert!(!game.scenes_agree(stage.number() + 1));

    assert!(game.play(3).scenes_agree(stage.number() + 1));
    assert_eq!(game.player(1).ground().map(|ground| ground.solid()), Some(stage));
    assert_eq!(game.corrections()[2], 0);
    // The beginning, the removal, the last move and the stage.
    assert_eq!(sent(&game, 1), 4);
    assert!(sent(&game, 0) > 700);
}

#[test]
fn a_client_that_comes_back_under_its_id_starts_afresh() {
    let end = yard(64 << 10);
    let mut game = Match::new(&end, &end, &[NONE]);
    let solid = game.host.add_solid(block([1.0; 3], [9.0; 3]), Tick(1)).unwrap();
    game.host.add_solid(block([1.0; 3], [7.0; 3]), Tick(1)).unwrap();
    game.play(2).server.disconnect(ClientId(0));
    game.host.remove_solid(solid, later(game.server.tick(), 1)).unwrap();
    assert!(!game.play(1).scenes_agree(11));

    game.server.connect(ClientId(0)).unwrap();
    game.clients[0].0 = Client::new(&end.protocol);
    assert!(game.play(3).scenes_agree(11));
}

#[test]
fn a_full_queue_loses_nothing() {
    let end = yard(1 << 10);
    let mut game = Match::new(&end, &end, &[NONE]);
    let tick = later(game.play(2).server.tick(), 1);
    let solids: Vec<_> = (0..60).map(|n| game.host.add_solid(block([1.0; 3], [n as f32, 9.0, 0.0]), tick)).collect();
    assert!(!game.play(1).scenes_agree(69) && game.server.stats().messages.refused > 0);
    game.play(6);
    for (n, solid) in solids.into_iter().enumerate() {
        assert_eq!(pose(&game.clients[0].1, solid.unwrap(), tick), Some(Pose::at([n as f32, 9.0, 0.0])));
    }
}

#[test]
fn a_slow_client_skips_moves_and_still_hears_of_every_solid() {
    let end = yard(1 << 10);
    let mut game = Match::new(&end, &end, &[NONE]);
    let solids = || (1..=8).map(SolidId::new);
    game.play(2).play_with(15, |players, tick| {
        solids().for_each(|solid| players.move_solid_to(solid, tick, Pose::at([tick.0 as f32, 0.5, 20.0])).unwrap());
    });
    let now = game.server.tick();
    let ages = solids().map(|solid| now.0 as f32 - pose(&game.clients[0].1, solid, now).unwrap().position.x);
    assert!(ages.clone().all(|age| age < 180.0), "{:?}", ages.collect::<Vec<_>>());
    assert!(sent(&game, 0) < 15 * 60 * 8 / 2);
    assert!(game.play(5).scenes_agree(9));
}

#[test]
fn random_changes_in_any_order_of_ticks_end_with_all_equal() {
    for seed in 0..6 {
        let (end, mut random) = (yard(if seed % 2 == 0 { 1 << 10 } else { 64 << 10 }), Pcg64Mcg::seed_from_u64(seed));
        let (mut game, mut made) = (Match::new(&end, &end, &[]), 0);
        game.script = circle;
        for index in 0..4 {
            game.join(&end, [4.0 * index as f32, 0.0, 20.0]);
            game.play_with(4, |players, now| {
                let newest = players.scene().next_id().number();
                let solid = SolidId::new(random.random_range(newest.saturating_sub(12).max(1)..newest));
                let tick = later(now, if random.random() { 0 } else { random.random_range(0..180) });
                let there = [random.random_range(0.0..16.0), 0.5, random.random_range(16.0..24.0)];
                let outcome = match random.random_range(0..20) {
                    0 => players.add_solid(block([1.0; 3], there), tick).map(drop),
                    1 | 2 => players.remove_solid(solid, tick),
                    3..12 => players.teleport_solid(solid, tick, Pose::at(there)),
                    _ => players.move_solid_along(solid, tick, Pose::at(there), Path::steady([1.0, 0.0, 0.0], NONE)),
                };
                made += u32::from(outcome.is_ok());
            });
        }
        let count = game.host.scene().next_id().number();
        assert!(game.play(6).scenes_agree(count) && made > 200, "{seed} {made}");
        assert_eq!(game.corrections()[2], 0, "{seed}");
    }
}

/// The bytes by which a match with constant changes grows in this time, while its client takes them in or while it
/// does not.
fn growth(seconds: u32) -> i64 {
    let end = yard(4 << 10);
    let mut game = Match::new(&end, &end, &[NONE]);
    game.play_with(20, churn);
    let reading = allocation_counter::measure(|| _ = game.play_with(seconds, churn)).bytes_current;
    game.receives = false;
    game.play_with(20, churn);
    reading.max(allocation_counter::measure(|| _ = game.play_with(seconds, churn)).bytes_current)
}

#[test]
fn memory_stays_flat() {
    // Keeping each change would take 2 MB.
    let bytes = growth(60);
    assert!(bytes < 50_000, "{bytes}");
}

#[test]
#[ignore = "plays two days"]
fn memory_stays_flat_for_a_day() {
    let bytes = growth(24 * 3600);
    println!("grew by {bytes} bytes");
    assert!(bytes < 200_000);
}
