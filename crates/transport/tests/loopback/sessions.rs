use std::time::Duration;

use surefoot_net::{Conditions, ServerEvent, Status};
use surefoot_transport::Admission;

use crate::harness::Party;

#[test]
fn clients_of_an_open_server_see_each_other_and_nothing_is_rejected() {
    let party = Party::playing(3);
    assert_eq!((party.server.clients().count(), party.listener.stats().rejected), (3, 0));
    for guest in &party.guests {
        assert_eq!(guest.client.entities(party.sums).filter(|&(_, sum)| sum > 0).count(), 3);
        let stats = guest.socket.stats();
        assert!(stats.rejected == 0 && stats.datagrams_sent > 0 && stats.overhead_bytes == 18 * stats.datagrams_sent);
    }
}

#[test]
fn a_simulated_link_in_front_of_the_socket_delays_and_loses() {
    let mut party = Party::playing(1);
    party.walk_in(|_| {});
    let bad = Conditions::from_round_trip(Duration::from_millis(200), Duration::from_millis(10), 0.2);
    party.guests[1].socket.simulate(bad, bad, 1).unwrap();
    (0..3).for_each(|_| party.assert_all_play());
    let [direct, delayed] = [0, 1].map(|guest| &party.guests[guest].client);
    assert!(delayed.round_trip().unwrap() > direct.round_trip().unwrap() + Duration::from_millis(150));
    assert!(delayed.stats().datagrams_lost > 3 && direct.stats().datagrams_lost == 0);
}

#[test]
fn changing_a_simulated_link_loses_nothing_that_is_on_its_way() {
    let mut party = Party::playing(1);
    for round_trip in 200..300 {
        let link = Conditions::from_round_trip(Duration::from_millis(round_trip), Duration::ZERO, 0.0);
        party.guests[0].socket.simulate(link, link, 1).unwrap();
        party.frame();
    }
    party.assert_all_play();
    let client = &party.guests[0].client;
    assert!(client.round_trip().unwrap() > Duration::from_millis(200) && client.stats().datagrams_lost == 0);
}

#[test]
fn a_mismatch_is_named_on_both_ends_and_frees_the_place() {
    let mut party = Party::new(Admission::Open, |_| {});
    party.walk_in(|settings| settings.tick_rate = 30);
    party.play_until(|party| party.guests[0].client.status().is_over());
    let (Status::Refused(here), &[ServerEvent::Refused { client: id, mismatch: ref there, .. }]) =
        (party.guests[0].client.status(), &party.events[..])
    else {
        panic!("not refused: {:?}", party.events)
    };
    assert!(here.to_string().starts_with("tick rate is 30 here and 60 there"), "{here}");
    assert!(there.to_string().starts_with("tick rate is 60 here and 30 there"), "{there}");
    party.play_until(|party| !party.server.is_connected(id));
    assert_eq!(party.guests[0].socket.close_reason(), Some(surefoot_transport::CloseReason::Refused));
}

#[test]
fn a_client_that_disconnects_or_is_dropped_leaves_and_the_others_stay() {
    let mut party = Party::playing(3);
    let leavers = [2, 1].map(|guest| party.guests[guest].client.id());
    let leaver = |event: &ServerEvent| match *event {
        ServerEvent::Left { client, departure: surefoot_net::Departure::Disconnected, .. } => Some(client),
        _ => None,
    };
    party.guests[2].client.disconnect();
    party.play_until(|party| party.events.iter().any(|event| leaver(event) == leavers[0]));
    party.guests.truncate(1);
    party.play_until(|party| party.guests[0].client.entities(party.sums).count() == 1);
    assert_eq!(party.events[3..].iter().map(leaver).collect::<Vec<_>>(), leavers);
    party.assert_all_play();
}

#[test]
fn a_kicked_client_is_told_and_so_are_all_when_the_server_goes() {
    let mut party = Party::playing(2);
    party.server.disconnect(party.guests[0].client.id().unwrap());
    party.play_until(|party| *party.guests[0].client.status() == Status::Disconnected);
    assert_eq!(party.guests[0].socket.close_reason().unwrap(), surefoot_transport::CloseReason::Dismissed);
    assert_eq!((party.guests[1].client.status(), party.guests[1].socket.close_reason()), (&Status::Playing, None));

    // From here on the guest only listens, since the port may pass to another test.
    let (mut guest, now) = (party.guests.remove(1), party.now);
    drop(party);
    let told = (0..2000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        guest.socket.receive(now, &mut guest.client).unwrap();
        *guest.client.status() == Status::Disconnected
    });
    assert!(told);
}

#[test]
fn a_silent_client_is_dropped_after_the_timeout_of_the_settings() {
    let mut party = Party::new(Admission::Open, |settings| settings.timeout = Duration::from_secs(2));
    party.walk_in(|_| {});
    party.assert_all_play();
    let (_silent, since) = (party.guests.pop(), party.now);
    party.play_until(|party| party.server.clients().count() == 0);
    assert!(party.now - since >= Duration::from_secs(2));
}

#[test]
fn an_hour_at_a_breakpoint_disconnects_nobody() {
    let mut party = Party::playing(1);
    party.now += Duration::from_secs(3600);
    party.assert_all_play();
    assert_eq!(party.events.len(), 1);
}
