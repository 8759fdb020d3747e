//! Ticks, snapshots and datagrams are numbered in 16 bits on the wire.

use std::time::Duration;

use surefoot_net::Tick;

use crate::harness::{Match, chaos};
use crate::toy::{Prop, Toy};

#[test]
fn a_match_plays_through_the_wrap_of_tick_and_snapshot_numbers() {
    for wrap in [1 << 15, 1 << 16, 3 << 15, 3 << 16, 1 << 32, 3 << 32, 1 << 40] {
        let mut game = Match::of(Toy::new(|settings| settings.start_tick = Tick(wrap - 150)), 2, chaos(0.1), 1);
        let prop = game.server.spawn(game.toy.props, None, &Prop::default()).unwrap();
        game.play_with(4.0, |game| {
            game.server.set(game.toy.props, prop, &Prop::at((game.server.tick().0 % 100) as f32)).unwrap();
        });
        game.assert_healthy();
        assert!(game.in_sync() && game.server.tick().0 > wrap);
        assert_eq!(game.corrections(), [0; 3], "at {wrap}");
        assert_eq!(game.server.stats().traffic.malformed + game.sum(|stats| stats.traffic.malformed), 0);
    }
}

#[test]
fn baselines_are_still_acknowledged_after_datagram_numbers_wrap() {
    let mut game = Match::of(Toy::new(|settings| settings.ticks_per_snapshot = 1), 1, chaos(0.1), 1);
    while game.server.stats().traffic.datagrams_sent < 66_000 {
        game.play(1.0);
    }
    assert!(game.now > Duration::from_secs(15 * 60));
    game.server.spawn(game.toy.props, None, &Prop::at(3.0)).unwrap();
    let settled = game.play(1.0).server.stats().snapshot_bits.life_cycle;
    game.assert_healthy();
    assert!(game.in_sync() && settled > 0);
    assert_eq!(game.server.stats().snapshot_bits.life_cycle, settled, "the spawn should have been acknowledged");
}
