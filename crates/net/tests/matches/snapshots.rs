use glam::Vec3;
use surefoot_net::{ClientId, Entity, ServerEvent};

use crate::harness::{Match, bad_link, link};
use crate::toy::{Door, Prop, Runner, Toy};

fn spawn_props(game: &mut Match, count: u16) -> Vec<Entity> {
    let prop = |label| Prop { label, ..Prop::at((label % 2000).into()) };
    (0..count).map(|label| game.server.spawn(game.toy.props, None, &prop(label)).unwrap()).collect()
}

fn move_props(game: &mut Match, props: &[Entity]) {
    let prop = Prop::at((game.server.tick().0 % 1000) as f32);
    props.iter().for_each(|&entity| game.server.set(game.toy.props, entity, &prop).unwrap());
}

#[test]
fn others_get_centimetres_and_nothing_that_is_owner_only() {
    let mut game = Match::new(2, bad_link());
    game.play(2.0);
    let secret = Runner { position: Vec3::new(1.234_567, 0.0, 2.0), shots: 77, ..Runner::default() };
    let entity = game.server.spawn(game.toy.runners, None, &secret).unwrap();
    game.play(1.0);
    let seen = game.bots[1].client.view(game.toy.runners, entity);
    assert_eq!(seen, Some(Runner { position: Vec3::new(1.23, 0.0, 2.0), ..Runner::default() }));

    let (entity, _) = game.runner(0);
    assert!(game.bots[0].client.view(game.toy.runners, entity).unwrap().steps > 100);
    assert_eq!(game.bots[1].client.view(game.toy.runners, entity).unwrap().steps, 0);
    assert_eq!(game.bots[1].client.predicted(game.toy.runners, entity), None);
}

#[test]
fn a_change_reaches_a_client_that_was_cut_off_while_the_others_acknowledged_it() {
    let mut game = Match::new(3, link(50, 0, 0.0));
    let door = game.server.spawn(game.toy.doors, None, &Door::Shut).unwrap();
    game.play(1.0).bots[2].stalled = true;
    game.server.set(game.toy.doors, door, &Door::Open).unwrap();
    game.play(1.0);
    // A new network has nothing in flight, so all that was sent to the stalled bot is lost.
    game.network = surefoot_net::SimulatedNetwork::new(link(50, 0, 0.0), link(50, 0, 0.0), 2).unwrap();
    assert!(!game.in_sync());
    game.bots[2].stalled = false;
    assert!(game.play(1.0).in_sync());
}

#[test]
fn a_change_that_is_undone_before_it_is_acknowledged_is_undone_on_the_client() {
    let mut game = Match::new(1, link(0, 0, 0.0));
    let door = game.server.spawn(game.toy.doors, None, &Door::Shut).unwrap();
    game.play(1.0).network.set_conditions(link(0, 0, 1.0), link(0, 0, 0.0)).unwrap();
    for state in [Door::Open, Door::Shut] {
        game.server.set(game.toy.doors, door, &state).unwrap();
        game.play(0.4);
        assert_eq!(game.bots[0].client.view(game.toy.doors, door), Some(state));
    }
}

#[test]
fn entities_at_rest_and_unchanged_owner_fields_cost_nearly_nothing() {
    let mut game = Match::new(1, bad_link());
    spawn_props(&mut game, 500);
    let before = game.play(4.0).server.stats();
    let after = game.play(5.0).server.stats();
    let (old, new) = (before.snapshot_bits, after.snapshot_bits);
    assert!(game.in_sync());
    assert_eq!((new.updates, new.life_cycle), (old.updates, old.life_cycle));
    // Of a runner's 43 words, 8 floats and 2 counters change; whole, it would take 169 bytes.
    assert!((new.owner_state - old.owner_state) / 8 / 100 < 36);
    assert_eq!(after.traffic.datagrams_sent - before.traffic.datagrams_sent, 100);
}

#[test]
fn every_bit_of_the_snapshots_is_accounted_for() {
    let mut game = Match::new(3, bad_link());
    let before = game.play(3.0).server.stats();
    spawn_props(&mut game, 300);
    let after = game.play(2.0).server.stats();
    let [old, new] = [before, after]
        .map(|stats| stats.snapshot_bits)
        .map(|bits| [bits.headers, bits.owner_state, bits.updates, bits.life_cycle]);
    assert!(old.iter().zip(new).all(|(&old, new)| new > old));
    assert_eq!(
        new.iter().sum::<u64>() - old.iter().sum::<u64>(),
        8 * (after.traffic.bytes_sent - before.traffic.bytes_sent)
    );
}

#[test]
fn a_crowd_spans_datagrams_that_each_fit_and_decode_alone() {
    let mut game = Match::of(
        Toy::new(|settings| (settings.max_datagram, settings.budget) = (400, u32::MAX)),
        1,
        link(0, 0, 0.0),
        1,
    );
    game.play(1.0);
    spawn_props(&mut game, 1000);
    let now = game.now + game.frame_length * 3;
    while game.server.next_tick(now) {}
    let datagrams: Vec<_> = std::iter::from_fn(|| game.server.poll_datagram(ClientId(0)).map(<[u8]>::to_vec)).collect();
    assert!(datagrams.len() > 20 && datagrams.iter().all(|datagram| datagram.len() <= 400));

    game.set_link(link(0, 0, 1.0));
    datagrams.iter().rev().step_by(2).for_each(|datagram| game.bots[0].client.handle_datagram(now, datagram));
    game.play(0.5);
    let shown = game.bots[0].client.entities(game.toy.props).collect::<Vec<_>>();
    assert!((450..550).contains(&shown.len()));
    assert!(shown.iter().all(|&(entity, prop)| game.server.get(game.toy.props, entity) == Some(prop)));
}

#[test]
fn a_crowd_too_large_for_one_snapshot_takes_turns_and_the_owner_comes_first() {
    let mut game = Match::of(
        Toy::new(|settings| (settings.max_datagram, settings.budget) = (280, u32::MAX)),
        1,
        link(50, 0, 0.0),
        1,
    );
    game.play(1.0);
    let props = spawn_props(&mut game, 12_000);
    let before = game.server.stats().traffic.datagrams_sent;
    game.play_with(2.0, |game| move_props(game, &props));
    assert!((40 * 80..=40 * 128).contains(&(game.server.stats().traffic.datagrams_sent - before)));
    assert_eq!(game.bots[0].client.entities(game.toy.props).count(), props.len());
    assert!(game.sum(|stats| stats.predictions_checked) > 50);
    assert!(game.play(2.0).in_sync());
}

#[test]
fn a_position_outside_the_space_is_reported_once_and_clamped_until_the_space_is_moved() {
    let far = Prop::at(5000.0);
    let mut game = Match::new(1, link(0, 0, 0.0));
    let prop = game.server.spawn(game.toy.props, None, &far).unwrap();
    game.play_with(1.0, |game| {
        game.server.set(game.toy.props, prop, &Prop { label: game.now.as_millis() as u16, ..far }).unwrap()
    });
    let [ServerEvent::Joined { .. }, ServerEvent::OutOfRange { entity, message, .. }] = &game.events[..] else {
        panic!("{:?}", game.events)
    };
    assert_eq!((*entity, message.as_str()), (prop, "`position.x` is 5000.0, outside -2048 to 2048"));
    assert_eq!(game.bots[0].client.view(game.toy.props, prop).unwrap().position.x, 2048.0);

    let mut game = Match::of(Toy::new(|settings| settings.space.centre.x = 5000.0), 1, link(0, 0, 0.0), 1);
    game.server.spawn(game.toy.props, None, &far).unwrap();
    assert!(game.play(1.0).in_sync() && game.server.stats().out_of_range == 0);
}

#[test]
fn reordering_and_duplication_are_not_counted_as_loss() {
    let lost_share = |loss| {
        let mut conditions = link(100, 40, loss);
        (conditions.reordering, conditions.duplication) = (0.3, 0.3);
        let mut game = Match::new(1, conditions);
        game.play(60.0).set_link(link(400, 0, 0.0));
        game.play(1.0).sum(|stats| stats.datagrams_lost) as f64 / 1200.0
    };
    assert_eq!(lost_share(0.0), 0.0);
    assert!((0.16..0.24).contains(&lost_share(0.2)));
}

#[test]
fn a_steady_tick_allocates_nothing_though_a_spawn_does() {
    let mut game = Match::new(4, link(100, 0, 0.0));
    game.script = |_, tick| crate::toy::Command { moves: [31, 0], yaw: (tick.0 % 2) as u16, ..Default::default() };
    let props = spawn_props(&mut game, 50);
    let play = |game: &mut Match| {
        game.play_with(20.0, |game| {
            move_props(game, &props);
            assert!(game.bots[0].client.entities(game.toy.props).count() <= 50);
        });
    };
    play(&mut game);
    assert_eq!(allocation_counter::measure(|| play(&mut game)).count_total, 0);
    assert!(allocation_counter::measure(|| drop(game.server.spawn(game.toy.doors, None, &Door::Open))).count_total > 0);
}
