//! Clients that speak netcode.io by hand, so that they can stall, repeat themselves and read the packets' numbers.

use std::net::UdpSocket;
use std::time::Duration;

use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};
use surefoot_net::ClientId;
use surefoot_transport::{Admission, Key, Token};

use crate::harness::{ANY_PORT, Party};

const HOUR: Duration = Duration::from_secs(3600);
const RESEND: Duration = Duration::from_millis(250);

struct Caller {
    socket: UdpSocket,
    netcode: NetcodeClient,
    /// Of the packets that came.
    sequences: Vec<u64>,
}

impl Caller {
    fn new(token: &Token) -> Self {
        let socket = UdpSocket::bind(ANY_PORT).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self { socket, netcode: netcode(token), sequences: Vec::new() }
    }

    fn speak(&mut self) {
        if let Some((packet, server)) = self.netcode.update(RESEND) {
            self.socket.send_to(packet, server).unwrap();
        }
    }

    fn listen(&mut self, is_deaf: bool) {
        let mut buffer = [0; 1500];
        while let Ok(length) = self.socket.recv(&mut buffer) {
            let sequence = &buffer[1..][..usize::from(buffer[0] >> 4)];
            self.sequences.push(sequence.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)));
            _ = (!is_deaf).then(|| self.netcode.process_packet(&mut buffer[..length]));
        }
    }

    fn talk(&mut self, party: &mut Party, rounds: usize, is_deaf: bool) {
        for _ in 0..rounds {
            self.speak();
            (0..13).for_each(|_| party.frame());
            self.listen(is_deaf);
        }
    }
}

fn netcode(token: &Token) -> NetcodeClient {
    let connect_token = ConnectToken::read(&mut &token.to_bytes()[..]).unwrap();
    NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }).unwrap()
}

fn guarded() -> (Party, impl Fn(u64) -> Token) {
    let key = Key::generate();
    let party = Party::new(Admission::tokens(key.to_text().parse().unwrap(), None), |_| {});
    let address = party.listener.local_addr();
    (party, move |client| key.issue(ClientId(client), address, HOUR).unwrap().to_text().parse().unwrap())
}

#[test]
fn no_two_packets_under_one_key_have_the_same_nonce() {
    let (mut party, issue) = guarded();
    for client in 0..2 {
        let mut caller = Caller::new(&issue(client));
        caller.talk(&mut party, 3, true);
        caller.talk(&mut party, 20, false);
        assert!(caller.netcode.is_connected());
        let (all, highest_challenge) = (caller.sequences.len(), caller.sequences[3]);
        caller.sequences.sort_unstable();
        caller.sequences.dedup();
        assert!(
            caller.sequences.len() == all && caller.sequences[all - 1] > highest_challenge,
            "{:?}",
            caller.sequences
        );
    }
}

#[test]
fn a_spent_token_is_refused_from_its_own_address_too() {
    let (mut party, issue) = guarded();
    let (token, fresh) = (issue(7), issue(7));
    let mut caller = Caller::new(&token);
    caller.talk(&mut party, 3, false);
    assert!(party.server.is_connected(ClientId(7)));
    party.server.disconnect(ClientId(7));
    caller.talk(&mut party, 1, false);
    for (token, is_admitted) in [(token, false), (fresh, true)] {
        caller.netcode = netcode(&token);
        caller.talk(&mut party, 4, false);
        assert_eq!(party.server.is_connected(ClientId(7)), is_admitted);
    }
}

/// There are more of them than renetcode has places for handshakes, or for spent tokens.
#[test]
fn thousands_of_abandoned_handshakes_keep_nobody_out_and_revive_no_token() {
    let (mut party, issue) = guarded();
    let spent = issue(0);
    party.present(&spent);
    party.assert_all_play();
    party.guests.clear();
    let mut ports = std::collections::BTreeSet::new();
    while ports.len() < 4200 {
        let mut callers: Vec<_> = (0..40).map(|_| Caller::new(&issue(1))).collect();
        callers.iter_mut().for_each(Caller::speak);
        party.frame();
        ports.extend(callers.iter().map(|caller| caller.socket.local_addr().unwrap()));
    }
    party.present(&issue(2));
    party.assert_all_play();
    party.present(&spent);
    (0..100).for_each(|_| party.frame());
    assert_eq!(party.server.clients().collect::<Vec<_>>(), [ClientId(2)]);
}

#[test]
fn a_flood_of_requests_gets_a_few_answers_and_others_still_join() {
    let mut party = Party::playing(1);
    let token = Key::from_bytes([0; 32]).issue(ClientId(1), party.listener.local_addr(), HOUR).unwrap();
    let (mut flooder, mut sent) = (Caller::new(&token), 0);
    party.walk_in(|_| {});
    for _ in 0..50 {
        (0..30).for_each(|_| flooder.speak());
        party.frame();
        flooder.listen(true);
        sent += 30;
    }
    assert!((1..=11).contains(&flooder.sequences.len()), "{} of {sent}", flooder.sequences.len());
    assert_eq!(party.server.clients().count(), 2);
}

#[test]
fn text_that_is_no_key_or_token_is_refused_without_being_quoted() {
    let (key, token) = (Key::generate().to_text(), guarded().1(1).to_text());
    assert_eq!(format!(" {key}\r\n").parse::<Key>().unwrap().to_text(), key);
    for secret in [&key[1..], &token, &format!("{key}!")] {
        assert!(secret.parse::<Key>().unwrap_err().to_string().starts_with("it is not a key"));
    }
    for secret in [&key, &token[..100]] {
        assert!(!secret.parse::<Token>().unwrap_err().to_string().contains(&secret[..8]));
    }
}

#[test]
fn a_stalled_handshake_is_given_up_though_its_client_has_connected_from_elsewhere() {
    let (mut party, issue) = guarded();
    let mut stalled = Caller::new(&issue(1));
    stalled.talk(&mut party, 1, true);
    party.present(&issue(1));
    party.assert_all_play();
    stalled.netcode = netcode(&issue(2));
    stalled.talk(&mut party, 4, false);
    assert!(stalled.netcode.is_connected() && party.server.is_connected(ClientId(2)));
}

#[test]
fn a_killed_client_comes_back_under_its_id_once_it_has_timed_out() {
    let (mut party, issue) = guarded();
    Caller::new(&issue(7)).talk(&mut party, 3, false);
    let mut again = Caller::new(&issue(7));
    again.talk(&mut party, 4, false);
    assert!(party.server.is_connected(ClientId(7)) && !again.netcode.is_connected());
    let rounds = (0..200).position(|_| (again.talk(&mut party, 1, false), again.netcode.is_connected()).1);
    assert!(rounds.is_some() && party.server.is_connected(ClientId(7)));
}
