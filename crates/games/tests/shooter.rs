//! The shooter's weapons, in whole matches.

use std::collections::BTreeSet;
use std::time::Duration;

use surefoot::level::Level;
use surefoot::net::{ClientId, Conditions, Settings, SimulatedNetwork};
use surefoot_games::shooter::{Bot, Host, Movement, Shooter};
use surefoot_games::{Game, Hosting, Playing};

/// Plays on the course with a round trip of 150 ms, and calls `watch` after each frame.
fn play(loss: f64, seconds: u64, mut watch: impl FnMut(&Shooter, &Host, &[Bot])) {
    let level = Level::course();
    let game = Shooter::new(&level, Movement::default(), Settings::default()).unwrap();
    let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::ZERO, loss);
    let (mut network, mut host) = (SimulatedNetwork::new(link, link, 1).unwrap(), game.host());
    let mut bots: Vec<Bot> = (0..12).map(|seed| game.bot(seed)).collect();
    (0..12).for_each(|id| host.server.connect(ClientId(id)).unwrap());
    for now in (0..seconds * 100).map(|frame| Duration::from_millis(frame * 10)) {
        host.update(now).unwrap();
        for (id, bot) in (0..).map(ClientId).zip(&mut bots) {
            network.exchange(now, &mut host.server, id, &mut bot.guest.client);
            bot.update(now);
        }
        watch(&game, &host, &bots);
    }
}

#[test]
fn hits_are_spread_over_the_whole_width_and_height_of_the_target() {
    let body = Movement::default().first_person;
    let (mut across, mut up) = ([0; 8], [0; 4]);
    play(0.0, 60, |_, _, bots| {
        for outcome in bots.iter().flat_map(|bot| bot.guest.outcomes()) {
            let Some((_, feet)) = outcome.victim else { continue };
            let (way, level) = (feet - outcome.shot.eye, outcome.shot.direction.with_y(0.0));
            let miss = outcome.shot.direction * (way.dot(level) / level.length_squared()) - way;
            let band = |share: f32, bands: usize| ((share * bands as f32) as usize).min(bands - 1);
            across[band(0.5 + level.normalize().cross(miss).y / body.radius / 2.0, across.len())] += 1;
            up[band(miss.y / body.height, up.len())] += 1;
        }
    });
    for bands in [&across[..], &up[..]] {
        let even_share = bands.iter().sum::<usize>() / bands.len();
        assert!(even_share > 20 && bands.iter().all(|&hits| hits > even_share / 2), "{across:?} {up:?}");
    }
}

#[test]
fn neither_a_replay_nor_a_guessed_input_fires_a_shot_that_the_player_did_not() {
    let (mut fired, mut judged, mut guessed, mut replayed) = (BTreeSet::new(), 0, 0, 0);
    play(0.8, 30, |_, host, bots| {
        for outcome in bots.iter().flat_map(|bot| bot.guest.outcomes()) {
            assert!(fired.insert((outcome.shot.shooter, outcome.shot.tick)), "{outcome:?}");
        }
        for outcome in host.outcomes() {
            assert!(fired.remove(&(outcome.shot.shooter, outcome.shot.tick)), "{outcome:?}");
            judged += 1;
        }
        assert_eq!(bots.iter().find_map(|bot| bot.progress().first_unexplained), None);
        (guessed, replayed) = (host.server.stats().inputs_guessed, bots[0].guest.usage().replayed_ticks);
    });
    assert!(judged > 50 && guessed > 1000 && replayed > 100, "{judged} {guessed} {replayed}");
}

#[test]
fn others_draw_a_rocket_on_its_path_from_its_launch_alone() {
    let mut compared = 0;
    play(0.0, 20, |game, host, bots| {
        let (client, now) = (&bots[0].guest.client, host.server.tick().0 as f64);
        for (entity, drawn) in
            client.entities(game.rockets()).filter(|(entity, _)| client.owner(*entity) != client.id())
        {
            let Some(real) = host.server.get(game.rockets(), entity) else { continue };
            assert!(drawn.position_at(now, game.settings().tick_rate).distance(real.position()) < 0.05);
            compared += 1;
        }
    });
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_client_is_sent_the_character_of_another_but_not_its_arms() {
    let mut known = [0, 0];
    play(0.0, 2, |_, host, _| {
        for (count, &entity) in known.iter_mut().zip(host.server.owned_by(ClientId(1))) {
            *count += u32::from(host.server.is_relevant(ClientId(0), entity));
        }
    });
    assert!(known[0] > 100 && known[1] == 0, "{known:?}");
}
