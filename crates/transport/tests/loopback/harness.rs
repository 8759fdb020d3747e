//! A server and its guests, who each add up their inputs.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use surefoot_net::{Client, Kind, Protocol, Server, ServerEvent, Settings, Step};
use surefoot_transport::{Admission, Token, UdpClient, UdpServer};

pub(crate) const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
const FRAME: Duration = Duration::from_millis(20);
/// Twelve virtual seconds: short of the default timeout, which thus cannot stand in for a goodbye.
const PATIENCE_FRAMES: u32 = 600;

pub(crate) struct Guest {
    pub(crate) client: Client<u8>,
    pub(crate) socket: UdpClient,
}

pub(crate) struct Party {
    pub(crate) server: Server<u8>,
    pub(crate) listener: UdpServer,
    pub(crate) events: Vec<ServerEvent>,
    pub(crate) guests: Vec<Guest>,
    pub(crate) sums: Kind<u32>,
    pub(crate) now: Duration,
}

pub(crate) fn protocol(adjust: fn(&mut Settings)) -> (Protocol<u8>, Kind<u32>) {
    let mut settings = Settings::default();
    adjust(&mut settings);
    let mut protocol = Protocol::new(settings).unwrap();
    let sums = protocol.add_kind("sum").unwrap();
    (protocol, sums)
}

pub(crate) fn add(sum: &mut u32, input: &u8, _: &Step) {
    *sum += u32::from(*input);
}

impl Party {
    pub(crate) fn new(admission: Admission, adjust: fn(&mut Settings)) -> Self {
        let (protocol, sums) = protocol(adjust);
        let (server, listener) = (Server::new(&protocol), UdpServer::bind(ANY_PORT, admission).unwrap());
        Self { server, listener, events: Vec::new(), guests: Vec::new(), sums, now: Duration::ZERO }
    }

    /// An open server with `guests` who are playing.
    pub(crate) fn playing(guests: usize) -> Self {
        let mut party = Self::new(Admission::Open, |_| {});
        (0..guests).for_each(|_| party.walk_in(|_| {}));
        party.assert_all_play();
        party
    }

    pub(crate) fn walk_in(&mut self, adjust: fn(&mut Settings)) {
        let socket = UdpClient::connect_open(self.listener.local_addr()).unwrap();
        self.guests.push(Guest { client: Client::new(&protocol(adjust).0), socket });
    }

    pub(crate) fn present(&mut self, token: &Token) {
        let socket = UdpClient::connect(token).unwrap();
        self.guests.push(Guest { client: Client::new(&protocol(|_| {}).0), socket });
    }

    pub(crate) fn frame(&mut self) {
        self.now += FRAME;
        self.listener.receive(self.now, &mut self.server).unwrap();
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                self.server.spawn(self.sums, Some(owner), &0).unwrap();
            }
            self.events.push(event);
        }
        while self.server.next_tick(self.now) {
            self.server.step(self.sums, add);
        }
        self.listener.send(&mut self.server);
        for Guest { client, socket } in &mut self.guests {
            socket.receive(self.now, client).unwrap();
            while client.next_tick(self.now, |tick| tick.0 as u8) {
                client.step(self.sums, add);
            }
            socket.send(self.now, client);
        }
        // Some systems deliver loopback packets on another thread.
        std::thread::sleep(Duration::from_micros(200));
    }

    #[track_caller]
    pub(crate) fn play_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..PATIENCE_FRAMES {
            if is_done(self) {
                return;
            }
            self.frame();
        }
        panic!("it never happened; the server saw {:?}", self.events);
    }

    /// Plays on until every guest has had more predictions checked, and asserts that none was unexplained.
    #[track_caller]
    pub(crate) fn assert_all_play(&mut self) {
        let checked = |guest: &Guest| guest.client.stats().predictions_checked;
        let before: Vec<_> = self.guests.iter().map(checked).collect();
        self.play_until(|party| party.guests.iter().zip(&before).all(|(guest, before)| checked(guest) > before + 20));
        assert!(self.guests.iter().all(|guest| guest.client.stats().corrections.unexplained == 0));
    }
}
