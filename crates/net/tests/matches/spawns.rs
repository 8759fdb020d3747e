use std::collections::BTreeSet;

use glam::Vec3;
use surefoot_net::*;

use crate::harness::{Bot, Match, bad_link, chaos, link};
use crate::toy::{Command, FIRE, JAMMED, Rocket, SPEED, Toy, idle, restless};

fn armed(fuel: u8, shards: u8, conditions: Conditions) -> Match {
    let mut game = Match::of(Toy::new(|_| {}).armed(fuel, shards), 2, conditions, 1);
    game.script = idle;
    game.play(3.0);
    game
}

/// The first bot fires in one tick.
fn fire(game: &mut Match) -> Entity {
    let before = game.bots[0].client.tick();
    game.script = |bot, _| Command { buttons: FIRE * u8::from(bot == 0), ..Command::default() };
    game.frame_length /= 4;
    while game.bots[0].client.tick() == before {
        game.frame();
    }
    (game.script, game.frame_length) = (idle, game.frame_length * 4);
    game.bots[0].client.owned().last().unwrap()
}

fn rockets_of(game: &Match, bot: usize) -> Vec<(Entity, Rocket)> {
    game.bots[bot].client.entities(game.toy.rockets()).collect()
}

/// Each provisional entity must have had exactly one answer. Returns how many were confirmed and rejected.
fn answers(bot: &Bot) -> [u64; 2] {
    let (mut open, mut answered) = (BTreeSet::new(), BTreeSet::new());
    for event in &bot.events {
        match *event {
            ClientEvent::Spawned { entity, .. } if entity.is_provisional() => _ = open.insert(entity),
            ClientEvent::Confirmed { provisional: entity, .. } | ClientEvent::Rejected { entity, .. } => {
                assert!(open.remove(&entity) && answered.insert(entity), "{event:?}")
            }
            _ => {}
        }
    }
    let stats = bot.client.stats();
    assert!(open.is_empty() && answered.len() as u64 == stats.spawns_confirmed + stats.spawns_rejected, "{open:?}");
    [stats.spawns_confirmed, stats.spawns_rejected]
}

#[test]
fn a_spawn_shows_at_once_and_flies_on_unbroken_when_it_is_confirmed() {
    let mut game = armed(90, 0, bad_link());
    let provisional = fire(&mut game);
    assert!(provisional.is_provisional() && game.server.entities(game.toy.rockets()).count() == 0);
    let mut z = 1.0;
    game.play_with(1.2, |game| {
        let [(_, rocket)] = rockets_of(game, 0)[..] else { panic!("there should be one rocket") };
        assert!(rocket.position.z < std::mem::replace(&mut z, rocket.position.z));
        assert_eq!(game.bots[0].client.view(game.toy.rockets(), provisional), Some(rocket));
    });
    let (entity, _) = game.server.entities(game.toy.rockets()).next().unwrap();
    assert_eq!([0, 1].map(|bot| rockets_of(&game, bot)[0].0), [entity; 2]);
    assert_eq!(game.bots[1].client.owner(entity), Some(ClientId(0)));

    game.play(2.0);
    assert_eq!((answers(&game.bots[0]), game.corrections()), ([1, 0], [0; 3]));
    assert!(game.bots.iter().all(|bot| bot.entities_by_events().len() == 2));
}

#[test]
fn spawns_and_their_own_spawns_are_all_confirmed_on_a_terrible_link_even_if_they_die_before_any_snapshot() {
    for (fuel, shards) in [(1, 0), (1, 2), (12, 3), (3, 20)] {
        let mut game = armed(fuel, shards, chaos(0.2));
        game.script = restless;
        game.play(15.0).script = idle;
        game.play(3.0);
        let spawned = u64::from(game.runner(0).1.shots) * u64::from(1 + shards);
        assert!(spawned > 75);
        assert_eq!((answers(&game.bots[0]), game.corrections()), ([spawned, 0], [0; 3]), "{fuel} {shards}");
        assert!(game.bots.iter().all(|bot| bot.entities_by_events().len() == 2));
    }
}

#[test]
fn a_spawn_that_the_server_does_not_make_is_rejected_whether_it_lives_or_has_died() {
    for (fuel, wait) in [(90, 0.0), (1, 0.0), (90, 0.06)] {
        let mut game = armed(fuel, 0, link(200, 0, 0.0));
        game.disturb(0, |runner| runner.spare[JAMMED] = 1);
        let provisional = fire(game.play(wait));
        assert!(fuel == 1 || provisional.is_provisional());
        assert_eq!(answers(&game.play(0.5).bots[0]), [0, 1]);
        assert!(rockets_of(&game, 0).is_empty() && game.bots[0].entities_by_events().len() == 2);
    }
}

#[test]
fn a_spawn_that_only_the_server_makes_arrives_as_any_entity() {
    let mut game = armed(90, 0, link(200, 0, 0.0));
    game.disturb(0, |runner| runner.spare[JAMMED] = 1);
    game.play(1.0).disturb(0, |runner| runner.spare[JAMMED] = 0);
    fire(&mut game);
    assert!(rockets_of(&game, 0).is_empty());
    assert_eq!(rockets_of(game.play(0.5), 0).len(), 1);
    assert_eq!(game.play(2.0).corrections()[2], 0);
    assert!(game.bots[0].entities_by_events().len() == 2 && answers(&game.bots[0])[1] == 0);
}

#[test]
fn spawns_past_the_owners_limit_are_rejected_and_counted() {
    let mut game = armed(250, 0, bad_link());
    game.script = |_, _| Command { buttons: FIRE, ..Command::default() };
    game.play(2.0).script = idle;
    assert_eq!(game.play(1.0).server.owned_by(ClientId(0)).len(), 64);
    let refused = game.server.stats_of(ClientId(0)).unwrap().spawns_refused;
    assert!(refused > 50 && answers(&game.bots[0]) == [63, refused]);
    assert_eq!((rockets_of(&game, 0).len(), game.corrections()), (2 * 63, [0; 3]));
}

#[test]
fn one_disturbance_is_one_correction_though_it_moves_the_spawns_that_follow_it() {
    let mut game = armed(30, 0, bad_link());
    game.script = restless;
    for _ in 0..30 {
        game.play(1.01).disturb(0, |runner| runner.position.x += 1.0);
    }
    assert_eq!(game.play(1.0).corrections(), [0, 30, 0]);
    assert!(game.bots[0].client.stats().spawns_adjusted > 0);
}

#[test]
fn a_spawn_that_differs_for_no_reason_is_unexplained() {
    let mut game = armed(60, 0, bad_link());
    game.script = restless;
    game.bots[0].speed = 7.5;
    let runner = game.play(3.0).runner(0).0;
    let of_rocket = |event: &ClientEvent| matches!(event, ClientEvent::Corrected(Correction { entity, cause: Cause::Unexplained, .. }) if *entity != runner);
    assert!(game.bots[0].count(of_rocket) > 3);
}

#[test]
fn a_predicted_despawn_is_undone_if_the_server_disagrees_and_the_servers_own_despawn_is_no_correction() {
    let mut game = armed(40, 0, link(200, 0, 0.0));
    fire(&mut game);
    game.play(0.62);
    let (entity, rocket) = game.server.entities(game.toy.rockets()).next().unwrap();
    game.server.set(game.toy.rockets(), entity, &Rocket { fuel: 200, position: Vec3::Y, ..rocket }).unwrap();
    assert!(rockets_of(game.play(0.07), 0).is_empty());
    assert_eq!(rockets_of(game.play(0.4), 0)[0].0, entity);
    game.server.despawn(entity);
    assert_eq!(game.play(0.5).corrections(), [0, 1, 0]);
    assert_eq!(game.bots[0].entities_by_events().len(), 2);
}

/// A client that steps rockets before runners, as the harness's server does.
fn frame_rockets_first(game: &mut Match, mut on_rocket: impl FnMut(&Step)) {
    game.bots[0].stalled = true;
    game.frame();
    let Match { bots, toy, network, server, now, script, .. } = game;
    let bot = &mut bots[0];
    network.exchange(*now, server, bot.id, &mut bot.client);
    while bot.client.next_tick(*now, |tick| script(0, tick)) {
        bot.client.step(toy.rockets(), |rocket, _, step| {
            toy.fly(rocket, step);
            on_rocket(step)
        });
        bot.client.step(toy.runners, |runner, command, step| _ = toy.run(runner, command, step, SPEED));
    }
    network.exchange(*now, server, bot.id, &mut bot.client);
    bot.events.extend(std::iter::from_fn(|| bot.client.poll_event()));
}

#[test]
fn a_rocket_does_not_flash_back_to_the_muzzle_when_its_kind_is_stepped_first() {
    let mut game = Match::of(Toy::new(|_| {}).armed(200, 0), 1, link(300, 0, 0.0), 1);
    game.script = idle;
    game.play(3.0).disturb(0, |runner| runner.spare[5] = 1);
    game.script = |_, _| Command { buttons: FIRE, ..Command::default() };
    frame_rockets_first(&mut game, |_| {});
    game.script = idle;
    let rocket = game.bots[0].client.owned().last().unwrap();
    let zs: Vec<f32> = (0..20)
        .map(|_| {
            frame_rockets_first(&mut game, |_| {});
            game.bots[0].client.view(game.toy.rockets(), rocket).unwrap().position.z
        })
        .collect();
    assert!(zs.windows(2).all(|pair| pair[1] <= pair[0]), "{zs:.1?}");
}

#[test]
fn the_effects_of_a_rejected_spawn_are_cancelled() {
    let mut game = Match::of(Toy::new(|_| {}).armed(1, 0), 1, link(300, 0, 0.0), 1);
    game.script = idle;
    game.play(3.0).disturb(0, |runner| runner.spare[JAMMED] = 1);
    game.script = |_, _| Command { buttons: FIRE, ..Command::default() };
    frame_rockets_first(&mut game, |_| {});
    game.script = idle;
    let mut bangs = 0;
    (0..120).for_each(|_| frame_rockets_first(&mut game, |step| bangs += usize::from(step.once(9).is_some())));
    let bot = &game.bots[0];
    assert_eq!((bangs, bot.client.stats().spawns_rejected), (1, 1));
    assert_eq!(bot.count(|event| matches!(event, ClientEvent::Cancelled(_))), 1, "cancelled");
}

#[test]
fn a_late_datagram_revives_no_predicted_spawn() {
    let mut revived = Vec::new();
    for (budget, datagram) in [(65_536, 1200), (1000, 1200), (65_536, 280)] {
        let mut count = 0;
        for seed in 0..6 {
            let toy = Toy::new(|settings| (settings.budget, settings.max_datagram) = (budget, datagram)).armed(3, 3);
            let mut game = Match::of(toy, 1, chaos(0.1), seed);
            game.script = restless;
            game.play(20.0);
            if game.corrections() != [0; 3] {
                continue;
            }
            let mut confirmed = BTreeSet::new();
            for event in &game.bots[0].events {
                match event {
                    ClientEvent::Confirmed { entity, .. } => _ = confirmed.insert(*entity),
                    ClientEvent::Spawned { entity, .. } => count += u32::from(confirmed.contains(entity)),
                    _ => {}
                }
            }
        }
        revived.push(count);
    }
    assert_eq!(revived, [0; 3]);
}
