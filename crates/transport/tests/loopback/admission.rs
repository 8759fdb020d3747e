use std::time::Duration;

use surefoot_net::{ClientId, ServerEvent, Status};
use surefoot_transport::{Admission, Error, Key, Token, UdpServer};

use crate::harness::{ANY_PORT, Party};

const MINUTE: Duration = Duration::from_secs(60);

/// A server that wants tokens, and a token for client 7 from its key or from another.
fn guarded(signer: Option<Key>) -> (Party, Token) {
    let key = Key::generate();
    let admission = Admission::tokens(Key::from_bytes(key.to_bytes()), None);
    let party = Party::new(admission, |_| {});
    let token = signer.unwrap_or(key).issue(ClientId(7), party.listener.local_addr(), MINUTE).unwrap();
    (party, token)
}

#[track_caller]
fn assert_last_guest_is_kept_out(party: &mut Party) {
    let before = party.listener.stats().rejected;
    party.play_until(|party| party.listener.stats().rejected >= before + 8);
    assert_eq!(*party.guests.last().unwrap().client.status(), Status::Connecting);
}

#[test]
fn a_token_that_travelled_as_bytes_admits_its_client_under_its_id() {
    let (mut party, token) = guarded(None);
    party.present(&Token::from_bytes(&token.to_bytes()).unwrap());
    party.assert_all_play();
    assert!(matches!(party.events[..], [ServerEvent::Joined { client: ClientId(7), .. }]));
    assert_eq!((party.guests[0].client.id(), party.listener.stats().rejected), (Some(ClientId(7)), 0));
}

#[test]
fn a_token_from_another_key_is_ignored_until_the_client_times_out() {
    let (mut party, token) = guarded(Some(Key::generate()));
    party.present(&token);
    assert_last_guest_is_kept_out(&mut party);
    (0..300).for_each(|_| party.frame());
    party.play_until(|party| *party.guests[0].client.status() == Status::TimedOut);
    party.frame();
    assert_eq!(party.guests[0].socket.close_reason(), Some(surefoot_transport::CloseReason::NoAnswer));
    assert_eq!((party.events.len(), party.listener.stats().packets_sent), (0, 0));
}

#[test]
fn a_client_without_a_token_is_kept_out() {
    let (mut party, _) = guarded(None);
    party.walk_in(|_| {});
    assert_last_guest_is_kept_out(&mut party);
}

#[test]
fn an_expired_token_is_kept_out() {
    let (mut party, token) = guarded(None);
    party.frame();
    party.now += 10 * MINUTE;
    party.present(&token);
    assert_last_guest_is_kept_out(&mut party);
}

#[test]
fn a_token_that_does_not_name_the_public_address_is_kept_out() {
    let key = Key::generate();
    let mut party = Party::new(Admission::tokens(key.clone(), Some(ANY_PORT)), |_| {});
    party.present(&key.issue(ClientId(7), party.listener.local_addr(), MINUTE).unwrap());
    assert_last_guest_is_kept_out(&mut party);
}

#[test]
fn a_token_admits_only_the_first_to_use_it() {
    let (mut party, token) = guarded(None);
    party.present(&token);
    party.assert_all_play();
    party.present(&token);
    assert_last_guest_is_kept_out(&mut party);
    assert_eq!(*party.guests[0].client.status(), Status::Playing);
}

#[test]
fn a_full_server_says_so_and_has_room_again_when_someone_leaves() {
    let mut party = Party::new(Admission::Open, |settings| settings.max_clients = 1);
    party.walk_in(|_| {});
    party.assert_all_play();
    party.walk_in(|_| {});
    party.play_until(|party| *party.guests[1].client.status() == Status::Disconnected);
    assert_eq!(party.guests[1].socket.close_reason().unwrap(), surefoot_transport::CloseReason::Full);

    party.guests.clear();
    party.play_until(|party| party.server.clients().count() == 0);
    party.walk_in(|_| {});
    party.assert_all_play();
}

#[test]
fn of_several_who_knock_at_once_those_without_a_place_are_told_that_it_is_full() {
    let mut party = Party::new(Admission::Open, |settings| settings.max_clients = 1);
    (0..3).for_each(|_| party.walk_in(|_| {}));
    party.play_until(|party| party.guests.iter().filter(|guest| guest.client.status().is_over()).count() == 2);
    let reasons: Vec<_> = party.guests.iter().filter_map(|guest| guest.socket.close_reason()).collect();
    assert_eq!(reasons, [surefoot_transport::CloseReason::Full; 2]);
}

#[test]
fn every_truncation_of_a_token_and_an_impossible_life_are_errors() {
    let issue = |life| Key::generate().issue(ClientId(1), ANY_PORT, life);
    let bytes = issue(MINUTE).unwrap().to_bytes();
    assert!((0..bytes.len()).all(|length| matches!(Token::from_bytes(&bytes[..length]), Err(Error::Token(_)))));
    for life in [Duration::ZERO, Duration::MAX] {
        assert!(issue(life).unwrap_err().to_string().contains("`valid_for`"));
    }
}

#[test]
fn a_taken_port_is_an_error_that_names_it() {
    let first = UdpServer::bind(ANY_PORT, Admission::Open).unwrap();
    let error = UdpServer::bind(first.local_addr(), Admission::Open).unwrap_err();
    assert!(error.to_string().contains(&first.local_addr().to_string()), "{error}");
}
