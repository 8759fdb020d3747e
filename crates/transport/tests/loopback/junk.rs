use std::net::UdpSocket;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot_net::{Client, Protocol, Settings, Status};
use surefoot_transport::UdpClient;

use crate::harness::{ANY_PORT, Party};

/// Every first byte, at the lengths of real packets and around the shortest, filled with ones and with noise.
fn junk() -> Vec<Vec<u8>> {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut packets = vec![Vec::new()];
    for prefix in 0..=u8::MAX {
        for length in [1, 17, 18, 25, 26, 33, 326, 1078] {
            let noise = std::iter::repeat_with(|| random.random());
            packets.push([prefix].into_iter().chain(noise).take(length).collect());
            packets.push([vec![prefix], vec![u8::MAX; length - 1]].concat());
        }
    }
    packets
}

/// Few enough for any system's receive buffer.
const BURST: usize = 16;

#[test]
fn junk_from_a_stranger_is_counted_and_unanswered_while_the_match_goes_on() {
    let mut party = Party::playing(1);
    let stranger = UdpSocket::bind(ANY_PORT).unwrap();
    let mut expected = party.listener.stats().rejected;
    for burst in junk().chunks(BURST) {
        for packet in burst {
            stranger.send_to(packet, party.listener.local_addr()).unwrap();
        }
        expected += burst.len() as u64;
        party.play_until(|party| party.listener.stats().rejected >= expected);
    }
    party.assert_all_play();
    assert_eq!((party.listener.stats().rejected, party.server.stats().traffic.malformed), (expected, 0));
    stranger.set_nonblocking(true).unwrap();
    assert!(stranger.recv(&mut [0; 2048]).is_err());
}

/// A client has keys for its server's address, so this junk gets as far as being decrypted.
#[test]
fn junk_from_the_servers_address_is_counted_and_never_reaches_the_client() {
    let mock = UdpSocket::bind(ANY_PORT).unwrap();
    mock.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let mut client = Client::new(&Protocol::<u8>::new(Settings::default()).unwrap());
    let mut socket = UdpClient::connect_open(mock.local_addr().unwrap()).unwrap();
    socket.send(Duration::ZERO, &mut client);
    let (_, address) = mock.recv_from(&mut [0; 2048]).unwrap();

    let packets = junk();
    for (sent, packet) in (1..).zip(&packets) {
        mock.send_to(packet, address).unwrap();
        let arrived = (0..2000).any(|wait| {
            std::thread::sleep(Duration::from_micros(wait));
            socket.receive(Duration::ZERO, &mut client).unwrap();
            socket.stats().packets_received == sent
        });
        assert!(arrived);
    }
    assert_eq!(socket.stats().rejected, packets.len() as u64);
    assert_eq!((client.status(), client.stats().traffic.datagrams_received), (&Status::Connecting, 0));
}
