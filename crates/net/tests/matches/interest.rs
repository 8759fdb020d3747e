use std::collections::BTreeSet;

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot_net::*;

use crate::harness::{Match, bad_link, link};
use crate::toy::{Door, Prop, Toy, idle};

const VIEWER: ClientId = ClientId(0);

/// One bot that stands at the origin.
fn watching(reach: Reach, conditions: Conditions) -> Match {
    let mut game = Match::of(Toy::new(|settings| settings.reach = reach), 1, conditions, 1);
    game.script = idle;
    game.play(2.0);
    game
}

fn events_of(game: &Match, entity: Entity) -> Vec<&'static str> {
    let name = |event: &ClientEvent| match *event {
        ClientEvent::Spawned { entity: it, .. } if it == entity => Some("spawned"),
        ClientEvent::Hidden { entity: it, .. } if it == entity => Some("hidden"),
        ClientEvent::Despawned { entity: it, .. } if it == entity => Some("despawned"),
        _ => None,
    };
    game.bots[0].events.iter().filter_map(name).collect()
}

/// What the viewer is sent while a prop wanders, jumps and dies around `x`.
fn downstream(reach: Reach, rule: Option<fn(&Sighting) -> bool>, x: Option<f32>) -> Vec<Vec<u8>> {
    let mut game = watching(reach, link(0, 0, 0.0));
    game.add_prop(Prop::at(5.0));
    rule.into_iter().for_each(|rule| game.server.set_interest(rule));
    game.bots[0].tap = Some(Vec::new());
    let prop = x.map(|x| (game.add_prop(Prop::at(x)), x));
    game.play_with(2.0, |game| {
        let Some((prop, x)) = prop else { return };
        let there = Prop::at(x + (game.server.tick().0 % 50) as f32);
        game.server.teleport(game.toy.props, prop, &there).unwrap();
    });
    prop.into_iter().for_each(|(prop, _)| assert!(game.server.despawn(prop)));
    game.play(1.0).bots[0].tap.take().unwrap()
}

#[test]
fn not_one_bit_that_a_client_is_sent_depends_on_what_is_outside_its_interest() {
    let west: fn(&Sighting) -> bool = |sighting| sighting.position.is_none_or(|position| position.x < 10.0);
    for (reach, rule, x) in
        [(Reach::Grid, None, 201.0), (Reach::Distance, None, -260.0), (Reach::Everything, Some(west), 11.0)]
    {
        let without = downstream(reach, rule, None);
        assert!(without.len() > 50 && downstream(reach, rule, Some(x)) == without, "{reach:?}");
        assert!(downstream(reach, rule, Some(-100.0)) != without, "{reach:?}");
    }
}

#[test]
fn grid_and_distance_send_the_same_bytes_and_so_does_everything_when_all_is_near() {
    let play = |reach, spread: f32, seed| {
        let toy = Toy::new(|settings| (settings.reach, settings.interest_radius) = (reach, 50.0));
        let (mut game, mut random) = (Match::of(toy, 1, link(0, 0, 0.0), 1), Pcg64Mcg::seed_from_u64(seed));
        let mut somewhere = || Vec3::from([0; 3].map(|_| random.random_range(-spread..spread)));
        game.bots[0].tap = Some(Vec::new());
        game.play(0.5).server.set_viewpoint(VIEWER, Some(Vec3::ZERO)).unwrap();
        let props: Vec<_> =
            (0..200).map(|_| game.add_prop(Prop { position: somewhere(), ..Prop::default() })).collect();
        for round in 0..30 {
            game.server.set_viewpoint(VIEWER, Some(somewhere())).unwrap();
            for &entity in props.iter().skip(round % 3).step_by(3) {
                let prop = game.server.get(game.toy.props, entity).unwrap();
                game.set_prop(entity, Prop { position: prop.position + somewhere() / 30.0, ..prop });
            }
            game.play(0.2);
        }
        (game.props_of(0).len(), game.bots[0].tap.take())
    };
    for seed in 0..5 {
        let grid = play(Reach::Grid, 90.0, seed);
        assert!((1..100).contains(&grid.0) && grid == play(Reach::Distance, 90.0, seed));
        assert!(grid != play(Reach::Everything, 90.0, seed));
    }
    let near = |reach| play(reach, 5.0, 0).0;
    assert_eq!([Reach::Grid, Reach::Distance, Reach::Everything].map(near), [200; 3]);
}

#[test]
fn an_entity_enters_at_the_radius_leaves_a_tenth_further_and_is_hidden_not_despawned() {
    let mut game = watching(Reach::Grid, bad_link());
    let prop = game.add_prop(Prop::at(215.0));
    for (x, is_shown) in [(205.0, false), (195.0, true), (215.0, true), (225.0, false), (210.0, false), (199.0, true)] {
        game.set_prop(prop, Prop::at(x));
        game.play(1.5);
        let shown = game.bots[0].client.view(game.toy.props, prop);
        assert_eq!(
            (shown, game.server.is_relevant(VIEWER, prop)),
            (is_shown.then_some(Prop::at(x)), is_shown),
            "at {x}"
        );
    }
    game.server.despawn(prop);
    assert_eq!(events_of(game.play(1.0), prop), ["spawned", "hidden", "spawned", "despawned"]);
}

#[test]
fn where_an_entity_teleports_out_of_interest_is_never_sent() {
    let mut game = watching(Reach::Grid, link(50, 0, 0.0));
    for delay in 0..8 {
        let prop = game.add_prop(Prop::at(1.0));
        game.play(1.0 + 0.05 * f64::from(delay));
        game.server.teleport(game.toy.props, prop, &Prop::at(900.0)).unwrap();
        game.play_with(1.0, |game| {
            assert!(game.bots[0].client.view(game.toy.props, prop).is_none_or(|prop| prop.position.x == 1.0));
        });
        assert_eq!(events_of(&game, prop), ["spawned", "hidden"]);
    }
}

#[test]
fn what_a_client_owns_or_has_no_position_is_always_sent_and_its_entities_are_its_eyes() {
    let mut game = watching(Reach::Grid, bad_link());
    let door = game.server.spawn(game.toy.doors, None, &Door::Open).unwrap();
    let far = game.add_prop(Prop::at(1000.0));
    assert!(game.play(1.0).props_of(0).is_empty() && game.bots[0].client.view(game.toy.doors, door).is_some());

    let scout = game.server.spawn(game.toy.props, Some(VIEWER), &Prop::at(900.0)).unwrap();
    assert_eq!(game.play(1.0).props_of(0), [far, scout]);
    game.server.set_interest(|_: &Sighting| false);
    assert_eq!(game.play(1.0).props_of(0), [scout]);
}

#[test]
fn a_predicted_spawn_is_no_viewpoint() {
    let toy = Toy::new(|settings| (settings.reach, settings.interest_radius) = (Reach::Grid, 20.0)).armed(200, 0);
    let mut game = Match::of(toy, 1, link(50, 0, 0.0), 1);
    game.script = |bot, tick| crate::toy::Command { moves: [0; 2], ..crate::toy::restless(bot, tick) };
    game.add_prop(Prop { position: Vec3::NEG_Z * 50.0, ..Prop::default() });
    game.play_with(5.0, |game| assert!(game.props_of(0).is_empty()));
    assert!(game.server.entities(game.toy.rockets()).any(|(_, rocket)| rocket.position.z < -50.0));
}

#[test]
fn a_spectator_sees_from_where_it_is_put_and_the_dead_from_where_they_fell() {
    let mut game = watching(Reach::Grid, bad_link());
    let (near, far) = (game.add_prop(Prop::at(1.0)), game.add_prop(Prop::at(1000.0)));
    game.server.set_viewpoint(VIEWER, Some(Vec3::X * 990.0)).unwrap();
    assert_eq!(game.play(1.0).props_of(0), [far]);
    game.server.set_viewpoint(VIEWER, None).unwrap();
    let runner = game.play(1.0).runner(0).0;
    game.server.despawn(runner);
    assert_eq!(game.play(2.0).props_of(0), [near]);

    game.server.set_viewpoint(VIEWER, Some(Vec3::NAN)).unwrap();
    assert!(game.play(1.0).props_of(0).is_empty());
    assert_eq!(game.server.set_viewpoint(ClientId(9), None), Err(Error::UnknownClient(ClientId(9))));
}

#[test]
fn a_rule_reads_states_and_a_change_to_it_shows_in_the_next_snapshot() {
    struct Labels(Kind<Prop>, BTreeSet<u16>);
    impl Interest for Labels {
        fn is_relevant(&self, sighting: &Sighting) -> bool {
            sighting.state(self.0).is_none_or(|prop| self.1.contains(&prop.label))
        }
    }
    let mut game = watching(Reach::Grid, bad_link());
    game.server.set_interest(Labels(game.toy.props, [1].into()));
    let props = [0, 1, 2].map(|label| game.add_prop(Prop { label, ..Prop::default() }));
    assert_eq!(game.play(1.0).props_of(0), [props[1]]);

    game.server.interest_mut::<Labels>().unwrap().1 = [0, 2].into();
    game.play(0.07);
    assert_eq!(props.map(|prop| game.server.is_relevant(VIEWER, prop)), [true, false, true]);
    assert_eq!(game.play(1.0).props_of(0), [props[0], props[2]]);
    assert!(game.server.interest_mut::<fn(&Sighting) -> bool>().is_none());
}

#[test]
fn a_rule_is_asked_four_times_a_second_and_only_about_what_is_within_reach() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let mut game = watching(Reach::Grid, link(100, 0, 0.0));
    (0..100).for_each(|place| _ = game.add_prop(Prop::at(195.5 + place as f32)));
    game.server.set_interest(|sighting: &Sighting| {
        assert!((425..445).contains(&sighting.horizon.as_millis()), "{:?}", sighting.horizon);
        ASKED.fetch_add(1, Relaxed) < u32::MAX
    });
    game.play(1.0);
    ASKED.store(0, Relaxed);
    game.play(5.0);
    assert_eq!(ASKED.load(Relaxed), 5 * 4 * 5);
}
