//! The options of a field, as the two ends of a match see them.

use std::time::Duration;

use surefoot_net::wire::{Text, Wire};
use surefoot_net::*;

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
struct Tank {
    #[wire(deadband = 1.0)]
    heat: f32,
    #[wire(max_rate = 2)]
    score: u32,
    #[wire(others_only)]
    is_marked: bool,
    #[wire(owner_only)]
    ammo: u8,
    name: Text<8>,
    target: Option<Entity>,
    #[wire(bits = 20)]
    serial: u64,
}

/// What the tank's owner and another client show in each frame, while the server animates it for 4 s and then leaves it.
fn watch(animate: impl Fn(u64, Entity) -> Tank) -> (Vec<[Tank; 2]>, Tank) {
    let mut protocol = Protocol::<()>::new(Settings::default()).unwrap();
    let tanks = protocol.add_kind::<Tank>("tank").unwrap();
    let (mut server, mut clients) = (Server::new(&protocol), [(); 2].map(|()| Client::new(&protocol)));
    (0..2).for_each(|id| server.connect(ClientId(id)).unwrap());
    let (tank, mut shown) = (server.spawn(tanks, None, &Tank::default()).unwrap(), Vec::new());
    for frame in 0..420 {
        let now = Duration::from_secs(frame) / 60;
        if (60..300).contains(&frame) {
            server.set_owner(tank, Some(ClientId(0))).and(server.set(tanks, tank, &animate(frame - 60, tank))).unwrap();
        }
        while server.next_tick(now) {}
        for (id, client) in (0..).map(ClientId).zip(&mut clients) {
            while client.next_tick(now, |_| ()) {}
            server.exchange_locally(now, id, client);
        }
        shown.extend((frame > 75).then(|| clients.each_ref().map(|client| client.view(tanks, tank).unwrap())));
    }
    (shown, server.get(tanks, tank).unwrap())
}

fn changes<T: PartialEq>(shown: &[[Tank; 2]], field: fn(&Tank) -> T) -> [usize; 2] {
    [0, 1].map(|client| shown.windows(2).filter(|pair| field(&pair[0][client]) != field(&pair[1][client])).count())
}

#[test]
fn a_deadband_and_a_rate_thin_out_what_others_get_and_both_settle_on_the_last_value() {
    let (shown, last) = watch(|tick, _| Tank { heat: tick as f32 * 0.02, score: tick as u32, ..Tank::default() });
    let (heat, score) = (changes(&shown, |tank| tank.heat), changes(&shown, |tank| tank.score));
    assert!(heat[0] > 70 && score[0] > 70 && heat[1] == 5 && (8..=9).contains(&score[1]), "{heat:?} {score:?}");
    assert_eq!(shown.last(), Some(&[last; 2]));
}

#[test]
fn each_audience_gets_its_own_fields_and_all_get_text_and_references() {
    let name = Text::truncated("Grüße");
    let (shown, last) =
        watch(|_, me| Tank { is_marked: true, ammo: 9, name, target: Some(me), serial: 999_999, ..Tank::default() });
    assert_eq!(shown.last(), Some(&[Tank { is_marked: false, ..last }, Tank { ammo: 0, ..last }]));
}

#[test]
fn an_input_or_a_message_may_have_a_narrow_wide_integer_but_no_audience() {
    #[derive(Wire)]
    struct Serial(#[wire(bits = 20)] u64, u8);
    let mut protocol = Protocol::<Serial>::new(Settings::default()).unwrap();
    let kind = protocol.add_kind::<()>("nothing").unwrap();
    protocol.sync_test(kind, &(), [Serial(77, 5)], |(), input, _| assert_eq!((input.0, input.1), (77, 5))).unwrap();
    let error = protocol.add_channel::<Tank>("tanks", Direction::Both, Delivery::Latest).unwrap_err();
    assert_eq!(error.to_string(), "a message of `tanks` cannot have `owner_only` or `others_only` fields");
}

#[derive(Wire, Clone, Copy, Default)]
struct Spy {
    count: u32,
    #[wire(others_only)]
    disguise: u32,
}

#[test]
fn setting_what_the_owner_never_gets_excuses_nothing() {
    let mut protocol = Protocol::<()>::new(Settings::default()).unwrap();
    let spies = protocol.add_kind::<Spy>("spy").unwrap();
    let (mut server, mut client, id) = (Server::new(&protocol), Client::new(&protocol), ClientId(0));
    server.connect(id).unwrap();
    for now in (0..400).map(|frame| Duration::from_secs(frame) / 60) {
        server.exchange_locally(now, id, &mut client);
        if server.poll_event().is_some() {
            server.spawn(spies, Some(id), &Spy::default()).unwrap();
        }
        while server.next_tick(now) {
            server.step(spies, |spy, (), _| spy.count += 1);
            for (entity, spy) in server.entities(spies).collect::<Vec<_>>() {
                server.set(spies, entity, &Spy { disguise: spy.disguise + 1, ..spy }).unwrap();
            }
        }
        while client.next_tick(now, |_| ()) {
            client.step(spies, |spy, (), _| spy.count += 2);
        }
    }
    assert!(
        client.stats().corrections.unexplained > 0,
        "{:?} {}",
        client.stats().corrections,
        client.diagnose().unwrap()
    );
}
