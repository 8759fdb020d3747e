use std::time::Duration;

use surefoot_net::wire::Wire;
use surefoot_net::*;

/// Rings every `period` ticks.
#[derive(Wire, Clone, Copy)]
struct Bell {
    left: u8,
    period: u8,
}

/// The effects that a client fires and has cancelled, if the server changes the bell `early` ticks before the client's
/// first ring.
fn ring(period: u8, early: u64, change: fn(&mut Bell)) -> (Vec<u64>, Vec<u64>) {
    let mut protocol = Protocol::<()>::new(Settings::default()).unwrap();
    let bells = protocol.add_kind::<Bell>("bell").unwrap();
    let (mut server, mut client, id) = (Server::new(&protocol), Client::new(&protocol), ClientId(0));
    let slow = Conditions::from_round_trip(Duration::from_millis(400), Duration::ZERO, 0.0);
    let mut network = SimulatedNetwork::new(slow, slow, 0).unwrap();
    server.connect(id).unwrap();
    let tick = |bell: &mut Bell, step: &Step| {
        bell.left -= 1;
        let rings = bell.left == 0;
        bell.left = if rings { bell.period } else { bell.left };
        rings.then(|| (step.once(7), step.once(7)))
    };

    let (mut fired, mut cancelled) = (Vec::new(), Vec::new());
    for now in (0..260).map(|frame| Duration::from_secs(frame) / 60) {
        network.exchange(now, &mut server, id, &mut client);
        while server.next_tick(now) {
            server.step(bells, |bell, (), step| assert!(tick(bell, step).is_none_or(|(first, _)| first.is_some())));
            if server.tick() == Tick(100) {
                server.spawn(bells, Some(id), &Bell { left: 100, period }).unwrap();
            } else if server.tick() == Tick(200 - early) {
                let (entity, mut bell) = server.entities(bells).next().unwrap();
                change(&mut bell);
                server.set(bells, entity, &bell).unwrap();
            }
        }
        while client.next_tick(now, |_| ()) {
            client.step(bells, |bell, (), step| {
                let (first, second) = tick(bell, step).unwrap_or_default();
                fired.extend(first.into_iter().chain(second));
            });
        }
        while let Some(event) = client.poll_event() {
            if let ClientEvent::Cancelled(effect) = event {
                assert!(fired.contains(&effect));
                cancelled.push(effect.tick.0);
            }
        }
    }
    (fired.iter().map(|effect| effect.tick.0).collect(), cancelled)
}

#[test]
fn a_replay_fires_nothing_again_even_if_it_moves_the_effect_a_little() {
    assert_eq!(ring(200, 10, |bell| bell.period = 199), (vec![200], vec![]));
    assert_eq!(ring(200, 10, |bell| bell.left += 4), (vec![200], vec![]));
    assert_eq!(ring(200, 10, |bell| bell.left -= 4), (vec![200], vec![]));
    // The server's state is from tick 201, by when the client has rung and the server has not.
    assert_eq!(ring(200, 1, |bell| bell.left += 4), (vec![200], vec![]));
}

#[test]
fn an_effect_that_a_replay_does_not_find_is_cancelled_and_one_that_only_it_finds_is_fired() {
    assert_eq!(ring(200, 10, |bell| bell.left = 250), (vec![200], vec![200]));
    assert_eq!(ring(200, 10, |bell| bell.left += 40), (vec![200, 240], vec![200]));
    assert_eq!(ring(200, 20, |bell| bell.left = 5), (vec![200, 185], vec![200]));
}

#[test]
fn rapid_effects_of_one_key_each_fire_once_through_a_replay() {
    let (fired, cancelled) = ring(2, 10, |bell| bell.left += 2);
    assert!(fired.len() > 30 && fired.iter().zip((200..).step_by(2)).all(|(&tick, due)| tick == due), "{fired:?}");
    assert_eq!(cancelled, [200]);
}
