use std::time::Duration;

use surefoot_net::*;

use crate::harness::{Match, bad_link, chaos, link};
use crate::toy::{Command, Prop, Runner, Toy};

#[test]
fn an_entity_obeys_only_its_owner_and_goes_from_hand_to_hand_without_vanishing() {
    let mut game = Match::new(3, bad_link());
    game.script = |bot, _| Command { moves: [0, [31, -31, 0][bot]], ..Command::default() };
    let (runners, cart) = (game.toy.runners, game.server.spawn(game.toy.runners, None, &Runner::default()).unwrap());
    game.play(2.0);
    for (owner, speed) in [(Some(0), 7.0), (Some(1), -7.0), (None, 0.0), (Some(0), 7.0)] {
        let owner = owner.map(ClientId);
        game.server.set_owner(cart, owner).unwrap();
        game.play_with(1.0, |game| assert!(game.bots.iter().all(|bot| bot.client.view(runners, cart).is_some())));
        let z = game.server.get(runners, cart).unwrap().position.z;
        assert!((game.play(1.0).server.get(runners, cart).unwrap().position.z - z - speed).abs() < 0.6);
        for bot in &game.bots {
            let is_mine = owner == Some(bot.id);
            assert_eq!((bot.client.owner(cart), bot.client.predicted(runners, cart).is_some()), (owner, is_mine));
            assert_eq!(
                bot.client.view(runners, cart).unwrap().steps > 0,
                is_mine,
                "only the owner gets owner-only fields"
            );
        }
    }
    assert!(game.bots.iter().all(|bot| {
        bot.count(|event| matches!(*event, ClientEvent::OwnerChanged { entity, .. } if entity == cart)) == 4
    }));
    assert_eq!(game.corrections(), [0; 3]);

    game.server.set_owner(cart, Some(ClientId(1))).unwrap();
    game.server.disconnect(ClientId(0));
    assert!(game.server.get(runners, cart).is_some());
    assert_eq!(game.server.set_owner(cart, Some(ClientId(0))), Err(Error::UnknownClient(ClientId(0))));
}

#[test]
fn ownership_that_changes_faster_than_the_link_ends_right_and_explained() {
    let mut game = Match::new(2, chaos(0.3));
    game.play(3.0);
    let cart = game.server.spawn(game.toy.runners, None, &Runner::default()).unwrap();
    for turn in 0..300u64 {
        game.server.set_owner(cart, (turn % 7 > 0).then_some(ClientId(turn % 2))).unwrap();
        game.play((turn % 11) as f64 * 0.02);
    }
    game.play(2.0);
    assert!(
        game.bots.iter().all(|bot| bot.client.owner(cart) == Some(ClientId(1)) && bot.entities_by_events().len() == 3)
    );
    assert_eq!(game.corrections()[2], 0);
}

#[test]
fn an_entity_that_is_given_away_out_of_sight_is_hidden() {
    let mut game = Match::of(Toy::new(|settings| settings.reach = Reach::Grid), 1, bad_link(), 1);
    game.play(2.0);
    let scout = game.server.spawn(game.toy.props, Some(ClientId(0)), &Prop::at(900.0)).unwrap();
    game.play(1.0).server.set_owner(scout, None).unwrap();
    assert!(matches!(game.play(1.0).bots[0].events[..], [.., ClientEvent::Hidden { entity, .. }] if entity == scout));
}

#[test]
fn what_a_leaver_owned_can_be_saved_or_kept_when_the_game_hears_of_it() {
    for departure in [Departure::Disconnected, Departure::TimedOut] {
        let (mut game, leaver) = (Match::of(Toy::new(|_| {}), 2, bad_link(), 1), ClientId(0));
        let runner = game.play(2.0).runner(0).0;
        let cart = game.server.spawn(game.toy.props, Some(leaver), &Prop::at(1.0)).unwrap();
        game.bots[0].stalled = true;
        if departure == Departure::Disconnected {
            game.server.disconnect(leaver);
        }
        while game.server.is_connected(leaver) {
            game.frame();
        }
        let Some(ServerEvent::Left { client, departure: told, .. }) = game.server.poll_event() else { panic!() };
        assert_eq!((client, told), (leaver, departure));
        assert!(game.server.owned_by(leaver) == [runner, cart] && game.runner(0).1.steps > 60);
        game.server.set_owner(cart, None).unwrap();

        let client = &game.play(2.0).bots[1].client;
        assert_eq!([runner, cart].map(|entity| client.kind_name(entity)), [None, Some("prop")]);
        assert_eq!([runner, cart].map(|entity| game.server.kind_name(entity)), [None, Some("prop")]);
    }
}

#[test]
fn a_client_hears_within_the_bound_that_it_lost_an_entity() {
    let mut game = Match::of(Toy::new(|settings| settings.budget = 4000), 1, link(100, 0, 0.0), 1);
    game.play(1.0);
    let cart = game.server.spawn(game.toy.runners, Some(ClientId(0)), &Runner::default()).unwrap();
    game.play(1.0);
    (0..2000).for_each(|place| _ = game.add_prop(Prop::at(place as f32)));
    game.play(0.5).server.set_owner(cart, None).unwrap();
    let start = game.now;
    while game.bots[0].client.owner(cart).is_some() && game.now.as_secs() < 100 {
        game.frame();
    }
    assert!(game.now - start < Duration::from_millis(1200), "drove it for {:?} more", game.now - start);
}
