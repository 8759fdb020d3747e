use std::collections::BTreeSet;

use proptest::prelude::*;
use surefoot_net::{ClientEvent, ClientId, Entity, Error, Protocol, Settings};

use crate::harness::{Bot, Match, bad_link, chaos};
use crate::toy::{Door, Prop, Runner, Toy};

/// With no interest to leave, an entity never comes back.
fn entities_by_events(bot: &Bot) -> BTreeSet<Entity> {
    let mut ever = BTreeSet::new();
    for event in &bot.events {
        assert!(!matches!(*event, ClientEvent::Spawned { entity, .. } if !ever.insert(entity)), "{event:?} again");
    }
    bot.entities_by_events()
}

fn act(game: &mut Match, live: &mut Vec<Entity>, (action, number): (u8, u16)) {
    let Toy { props, doors, runners, .. } = game.toy;
    let prop = Prop { label: number, ..Prop::at((number % 2000).into()) };
    let chosen = usize::from(number) % live.len().max(1);
    let owner = Some(ClientId(u64::from(number) % 3));
    // A full match and an owner who has yet to join are refused, which is part of the mix.
    match action {
        0 => live.extend(game.server.spawn(props, None, &prop)),
        1 => live.extend(game.server.spawn(doors, None, &Door::Open)),
        2 => live.extend(game.server.spawn(props, owner, &prop)),
        3 => live.extend(game.server.spawn(runners, owner, &Runner::default())),
        _ if live.is_empty() => {}
        4..=7 => assert!(game.server.despawn(live.swap_remove(chosen))),
        8 => drop(game.server.set(doors, live[chosen], &Door::Shut)),
        _ => drop(game.server.set(props, live[chosen], &prop)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn after_random_spawns_and_despawns_on_a_terrible_link_every_client_equals_the_server(
        seed: u64,
        loss in 0.0..=0.5,
        jitter_ms in prop_oneof![Just(50u64), 0..1500u64],
        actions in prop::collection::vec((0..12u8, any::<u16>()), 300..900),
    ) {
        let small = Toy::new(|settings| (settings.max_entities, settings.max_datagram) = (60, 300));
        let mut game = Match::of(small, 3, chaos(loss), seed);
        let mut wild = chaos(loss);
        wild.jitter = std::time::Duration::from_millis(jitter_ms);
        game.play(1.0).set_link(wild);
        let mut live = Vec::new();
        for action in actions {
            act(&mut game, &mut live, action);
            game.frame();
        }
        game.set_link(chaos(loss));
        game.play(6.0);

        prop_assert!(game.in_sync());
        let runners = game.server.entities(game.toy.runners).map(|(entity, _)| entity);
        let expected: BTreeSet<_> = live.iter().copied().chain(runners).collect();
        for bot in &game.bots {
            prop_assert_eq!(&entities_by_events(bot), &expected);
            prop_assert!(expected.iter().all(|&entity| bot.client.owner(entity) == game.server.owner(entity)));
        }
        prop_assert_eq!(game.corrections()[2], 0);
        prop_assert_eq!(game.server.stats().traffic.malformed + game.sum(|stats| stats.traffic.malformed), 0);
    }
}

#[test]
fn a_reused_slot_is_a_new_entity_even_to_a_client_that_never_heard_of_the_despawn() {
    let mut game = Match::of(Toy::new(|settings| settings.max_entities = 2), 1, bad_link(), 1);
    let Toy { props, doors, .. } = game.toy;
    let old = game.server.spawn(props, None, &Prop::at(1.0)).unwrap();
    assert!(game.play(2.0).in_sync());

    game.set_link(chaos(1.0));
    assert!(game.server.despawn(old));
    assert!(matches!(game.server.spawn(doors, None, &Door::Open), Err(Error::TooMany { limit: 2, .. })));
    let new = game.play(2.0).server.spawn(doors, None, &Door::Open).unwrap();
    assert!(!game.in_sync());
    game.set_link(bad_link());
    assert!(game.play(2.0).in_sync());

    assert!(new != old && !game.server.despawn(old));
    assert_eq!(game.server.set(props, old, &Prop::default()), Err(Error::UnknownEntity(old)));
    assert_eq!(Entity::from_bits(new.to_bits()), new);
    assert_eq!(entities_by_events(&game.bots[0]), [game.runner(0).0, new].into());
}

#[test]
fn a_late_joiner_gets_what_has_long_been_at_rest_and_a_leaver_takes_its_entities_along() {
    let mut game = Match::new(1, bad_link());
    game.server.spawn(game.toy.props, None, &Prop::at(5.0)).unwrap();
    let first = game.play(5.0).runner(0).0;
    game.add_bot();
    assert!(game.play(2.0).in_sync() && entities_by_events(&game.bots[1]).contains(&first));

    game.server.disconnect(ClientId(0));
    assert!(!entities_by_events(&game.play(1.0).bots[1]).contains(&first));
}

#[test]
fn a_spawn_is_refused_for_an_absent_owner_a_foreign_kind_or_one_entity_too_many() {
    let mut game = Match::new(1, bad_link());
    let (doors, owner) = (game.toy.doors, Some(ClientId(0)));
    assert_eq!(game.server.spawn(doors, owner, &Door::Open), Err(Error::UnknownClient(ClientId(0))));
    game.play(2.0);
    assert_eq!((0..100).filter(|_| game.server.spawn(doors, owner, &Door::Open).is_ok()).count(), 63);

    let foreign = Protocol::<u8>::new(Settings::default()).unwrap().add_kind::<[u32; 99]>("runner").unwrap();
    assert_eq!(game.server.spawn(foreign, None, &[0; 99]), Err(Error::UnknownKind));
    assert_eq!(game.server.get(foreign, game.runner(0).0), None);
}
