//! Snapshots that leave some ticks after their capture.

use surefoot_net::*;

use crate::harness::{Match, bad_link, link};
use crate::toy::{Prop, Toy};

fn toy(stagger_above: usize) -> Toy {
    Toy::new(|settings| settings.stagger_above = stagger_above)
}

/// How many snapshots are built in the tick of a capture, and in each up to the next.
fn loads(game: &mut Match) -> Vec<u64> {
    let period = u64::from(game.server.settings().ticks_per_snapshot);
    game.play(1.0);
    while !(game.server.tick().0 + 1).is_multiple_of(period) {
        game.frame();
    }
    let load = |_| {
        let before = game.server.stats().snapshots;
        game.frame();
        game.server.stats().snapshots - before
    };
    (0..period).map(load).collect()
}

#[test]
fn only_clients_beyond_the_setting_wait_and_a_full_server_is_spread_evenly() {
    for (bots, expected) in [(4, [4, 0, 0]), (6, [4, 2, 0]), (9, [4, 4, 1]), (20, [7, 7, 6])] {
        assert_eq!(loads(&mut Match::of(toy(4), bots, link(0, 0, 0.0), 1)), expected);
    }
}

#[test]
fn nobody_waits_for_fifty_milliseconds_however_rare_snapshots_are() {
    let toy = Toy::new(|settings| (settings.stagger_above, settings.ticks_per_snapshot) = (1, 6));
    assert_eq!(loads(&mut Match::of(toy, 6, link(0, 0, 0.0), 1)), [2, 2, 2, 0, 0, 0]);
}

#[test]
fn a_newcomer_takes_the_turn_of_a_client_that_left() {
    let mut game = Match::of(toy(1), 2, link(0, 0, 0.0), 1);
    game.play(1.0).server.disconnect(ClientId(0));
    assert_eq!(loads(&mut game), [0, 1, 0]);
    game.add_bot();
    assert_eq!(loads(&mut game), [1, 1, 0]);
}

#[test]
fn a_late_turn_delays_the_view_by_its_ticks_and_the_inputs_not_at_all() {
    let mut game = Match::staggered(toy(1), link(100, 0, 0.0));
    game.play(20.0);
    let [late, prompt] = [0, 1].map(|bot| &game.bots[bot].client);
    assert!((prompt.view_tick() - late.view_tick() - 2.0).abs() < 0.2, "{} {}", prompt.view_tick(), late.view_tick());
    assert!(prompt.tick().0.abs_diff(late.tick().0) <= 1);
}

#[test]
fn prediction_and_predicted_spawns_are_as_right_in_a_late_turn() {
    let mut game = Match::staggered(toy(1).armed(9, 2), bad_link());
    let before = game.bots[0].client.stats();
    let after = game.play(20.0).bots[0].client.stats();
    assert_eq!((after.corrections, after.spawns_rejected), (before.corrections, before.spawns_rejected));
    assert!(after.spawns_confirmed > 250 && after.predictions_checked > 300 && game.corrections()[2] == 0);
}

#[test]
fn a_rule_judges_the_state_that_is_sent_and_not_a_later_one() {
    const SECRET: u16 = 1;
    let mut game = Match::staggered(toy(1), link(0, 0, 0.0));
    let props = game.toy.props;
    game.server.set_interest(move |sighting: &Sighting| sighting.state(props).is_none_or(|prop| prop.label != SECRET));
    let mut shown = 0;
    for ticks in (1..=6).cycle().take(36) {
        let [unveiled, doomed] = [(); 2].map(|()| game.add_prop(Prop { label: SECRET, ..Prop::default() }));
        (0..ticks).for_each(|_| game.frame());
        game.server.teleport(props, unveiled, &Prop::default()).unwrap();
        game.server.despawn(doomed);
        game.play_with(0.31, |game| {
            assert!(game.bots[0].client.entities(props).all(|(_, prop)| prop.label != SECRET));
        });
        shown += usize::from(game.props_of(0).contains(&unveiled));
    }
    assert_eq!(shown, 36);
}

#[test]
fn a_change_to_a_rule_shows_in_the_next_snapshot_of_every_turn_though_it_is_changed_in_each_tick() {
    struct Curtain(bool);
    impl Interest for Curtain {
        fn is_relevant(&self, _: &Sighting) -> bool {
            self.0
        }
    }
    let mut game = Match::staggered(toy(1), link(0, 0, 0.0));
    let prop = game.add_prop(Prop::default());
    game.server.set_interest(Curtain(false));
    for is_open in [true, false].repeat(10) {
        // Up to three ticks until a capture, and two more until the last turn.
        for _ in 0..5 {
            game.server.interest_mut::<Curtain>().unwrap().0 = is_open;
            game.frame();
        }
        assert_eq!([0, 1, 2].map(|id| game.server.is_relevant(ClientId(id), prop)), [is_open; 3]);
    }
}

#[test]
fn a_change_to_a_rule_does_not_uncover_what_was_captured_before_it() {
    struct Veil(Option<Entity>);
    impl Interest for Veil {
        fn is_relevant(&self, sighting: &Sighting) -> bool {
            self.0 != Some(sighting.entity)
        }
    }
    let mut game = Match::staggered(toy(1), link(0, 0, 0.0));
    for ticks in (1..=6).cycle().take(36) {
        let secret = game.add_prop(Prop::default());
        game.server.set_interest(Veil(Some(secret)));
        (0..ticks).for_each(|_| game.frame());
        game.server.despawn(secret);
        game.server.interest_mut::<Veil>().unwrap().0 = None;
        game.play(0.31);
        assert!(game.bots.iter().all(|bot| {
            bot.count(|event| matches!(*event, ClientEvent::Spawned { entity, .. } if entity == secret)) == 0
        }));
    }
}
