//! A client whose transport carries smaller datagrams than the server's other clients get.

use std::time::Duration;

use surefoot_net::{Client, ClientId, Delivery, Direction, Error, Protocol, Server, Settings, Status};

const NARROW: usize = 300;

fn protocol(max_datagram: usize, tuning: u32) -> Protocol<u8> {
    let mut settings = Settings::default();
    settings.max_datagram = max_datagram;
    let mut protocol = Protocol::new(settings).unwrap();
    protocol.add_fingerprint_of_fields("tunables", (0..200).map(|field| (field, tuning))).unwrap();
    protocol
}

/// Returns the largest datagram that the client was sent.
fn exchange(now: Duration, server: &mut Server<u8>, id: ClientId, client: &mut Client<u8>) -> usize {
    while client.next_tick(now, |_| 0) {}
    while let Some(datagram) = client.poll_datagram(now) {
        server.handle_datagram(now, id, datagram);
    }
    let sizes = std::iter::from_fn(|| {
        server.poll_datagram(id).inspect(|sent| client.handle_datagram(now, sent)).map(<[u8]>::len)
    });
    sizes.max().unwrap_or(0)
}

#[test]
fn snapshots_and_messages_keep_to_each_clients_own_limit_and_all_arrive() {
    let mut protocol = protocol(1200, 0);
    let props = protocol.add_kind::<[u32; 8]>("prop").unwrap();
    let files = protocol.add_bytes_channel("file", Direction::ToClient, Delivery::Ordered).unwrap();
    let (mut server, mut clients) = (Server::new(&protocol), [(); 2].map(|()| Client::new(&protocol)));
    server.connect(ClientId(0)).unwrap();
    server.connect_limited(ClientId(1), NARROW).unwrap();
    (0..200).for_each(|prop| _ = server.spawn(props, None, &[u32::MAX - prop; 8]).unwrap());
    let (file, mut largest): (Vec<u8>, _) = ((0..9000).map(|byte| byte as u8).collect(), [0; 2]);
    for frame in 0..240 {
        let now = Duration::from_secs(frame) / 60;
        if frame == 60 {
            server.broadcast(files, &file).unwrap();
        }
        while server.next_tick(now) {}
        for (index, client) in clients.iter_mut().enumerate() {
            largest[index] = exchange(now, &mut server, ClientId(index as u64), client).max(largest[index]);
        }
    }
    assert!(largest[0] > 1100 && (NARROW - 30..=NARROW).contains(&largest[1]), "{largest:?}");
    for client in &mut clients {
        assert_eq!((client.entities(props).count(), client.receive(files)), (200, vec![file.clone()]));
    }
}

#[test]
fn a_refusal_keeps_to_the_limit() {
    let (mut server, mut client) = (Server::new(&protocol(1200, 0)), Client::new(&protocol(1200, 1)));
    server.connect_limited(ClientId(0), NARROW).unwrap();
    assert!(exchange(Duration::ZERO, &mut server, ClientId(0), &mut client) <= NARROW);
    assert!(matches!(client.status(), Status::Refused(_)));
}

#[test]
fn a_limit_that_a_state_does_not_fit_is_refused_by_name() {
    let mut protocol = protocol(1200, 0);
    protocol.add_kind::<[u32; 100]>("ledger").unwrap();
    let mut server = Server::new(&protocol);
    let refusal = server.connect_limited(ClientId(0), NARROW).unwrap_err();
    assert!(matches!(&refusal, Error::TooLarge { what, limit: NARROW, .. } if what.contains("ledger")), "{refusal}");
    assert!(server.connect_limited(ClientId(0), 0).unwrap_err().to_string().starts_with("`max_datagram` is 0"));
    assert_eq!(server.connect_limited(ClientId(0), usize::MAX), Ok(()));
}
