//! A stand-in for a browser, beside UDP clients. A real one is in the tests of the npm package.

use std::net::SocketAddr;
use std::time::Duration;

use surefoot_net::{Client, ClientId, ServerEvent};
use surefoot_transport::{Admission, Certificate, Key};
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use wtransport::tls::Sha256Digest;
use wtransport::{ClientConfig, Connection, Endpoint, Identity};

use crate::harness::{ANY_PORT, Party, add, protocol};

const MINUTE: Duration = Duration::from_secs(60);

struct Door {
    address: SocketAddr,
    hash: Sha256Digest,
}

struct Browser {
    client: Client<u8>,
    connection: Connection,
    reason: JoinHandle<String>,
    runtime: Runtime,
    largest: usize,
}

impl Door {
    fn of(party: &mut Party) -> Self {
        let certificate = Certificate::for_development();
        let hex = certificate.hash().unwrap();
        let hash = Sha256Digest::new(std::array::from_fn(|at| u8::from_str_radix(&hex[2 * at..][..2], 16).unwrap()));
        Self { address: party.listener.accept_browsers(ANY_PORT, &certificate).unwrap(), hash }
    }

    fn knock(&self, token: &[u8]) -> Browser {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let config = ClientConfig::builder().with_bind_address(ANY_PORT);
        let config = config.with_server_certificate_hashes([self.hash.clone()]).build();
        let (connection, mut answer) = runtime.block_on(async {
            let url = format!("https://{}/", self.address);
            let connection = Endpoint::client(config).unwrap().connect(url).await.unwrap();
            let (mut greeting, answer) = connection.open_bi().await.unwrap().await.unwrap();
            _ = greeting.write_all(token).await.and(greeting.finish().await);
            (connection, answer)
        });
        let reason = runtime.spawn(async move {
            String::from_utf8(answer.quic_stream_mut().read_to_end(1000).await.unwrap_or_default()).unwrap()
        });
        let client = Client::new(&protocol(|settings| settings.max_datagram = 1024).0);
        Browser { client, connection, reason, runtime, largest: 0 }
    }
}

impl Browser {
    #[track_caller]
    fn play_until(&mut self, party: &mut Party, is_done: impl Fn(&Self, &Party) -> bool) {
        for _ in 0..600 {
            if is_done(self, party) {
                return;
            }
            party.frame();
            // A closed connection answers at once, which would leave the reason unread.
            self.runtime.block_on(tokio::task::yield_now());
            let wait = async || timeout(Duration::from_millis(1), self.connection.receive_datagram()).await;
            while let Ok(Ok(datagram)) = self.runtime.block_on(wait()) {
                self.largest = self.largest.max(datagram.len());
                self.client.handle_datagram(party.now, &datagram);
            }
            while self.client.next_tick(party.now, |tick| tick.0 as u8) {
                self.client.step(party.sums, add);
            }
            while let Some(datagram) = self.client.poll_datagram(party.now) {
                _ = self.connection.send_datagram(datagram);
            }
        }
        panic!("it never happened; the server saw {:?}", party.events);
    }

    #[track_caller]
    fn assert_plays(&mut self, party: &mut Party) {
        self.play_until(party, |browser, _| browser.client.stats().predictions_checked > 20);
        assert_eq!(self.client.stats().corrections.unexplained, 0);
    }

    #[track_caller]
    fn farewell(mut self, party: &mut Party) -> String {
        self.play_until(party, |browser, _| browser.reason.is_finished());
        self.runtime.block_on(self.reason).unwrap()
    }
}

#[test]
fn a_browser_and_udp_clients_see_each_other_and_its_datagrams_are_smaller() {
    let mut party = Party::playing(2);
    (0..600).for_each(|number| _ = party.server.spawn(party.sums, None, &(u32::MAX - number)).unwrap());
    let mut browser = Door::of(&mut party).knock(&[]);
    browser.assert_plays(&mut party);
    let counts = [&browser.client, &party.guests[0].client].map(|client| client.entities(party.sums).count());
    assert_eq!((counts, party.listener.stats().send_failures), ([603; 2], 0));
    assert!((1100..=1140).contains(&browser.largest), "{}", browser.largest);

    let id = browser.client.id().unwrap();
    browser.connection.close(0_u8.into(), b"");
    browser.play_until(&mut party, |_, party| !party.server.is_connected(id));
    party.assert_all_play();
}

#[test]
fn both_transports_take_the_same_tokens_and_each_token_only_once() {
    let key = Key::generate();
    let mut party = Party::new(Admission::tokens(key.clone(), None), |_| {});
    let (door, address) = (Door::of(&mut party), party.listener.local_addr());
    let [native, web, twin] = [1, 2, 2].map(|id| key.issue(ClientId(id), address, MINUTE).unwrap());
    party.present(&native);
    let mut browser = door.knock(&web.to_bytes());
    browser.assert_plays(&mut party);
    assert_eq!(party.server.clients().collect::<Vec<_>>(), [ClientId(1), ClientId(2)]);
    assert!(door.knock(&twin.to_bytes()).farewell(&mut party).contains("already"));

    party.guests.clear();
    party.server.disconnect(ClientId(2));
    assert_eq!(browser.farewell(&mut party), "the server closed the connection");
    let forged = Key::generate().issue(ClientId(3), address, MINUTE).unwrap();
    let elsewhere = key.issue(ClientId(4), door.address, MINUTE).unwrap();
    let expired = key.issue(ClientId(5), address, Duration::from_secs(1)).unwrap();
    (0..100).for_each(|_| party.frame());
    for token in [&native, &web, &forged, &elsewhere, &expired] {
        assert!(door.knock(&token.to_bytes()).farewell(&mut party).contains("expired, forged"), "{token:?}");
    }
    assert!(door.knock(&[]).farewell(&mut party).contains("only those with a token"));
    assert!(door.knock(&[7; 900]).farewell(&mut party).starts_with("bad connect token"));
    assert_eq!(door.knock(&[7; 5000]).farewell(&mut party), "");

    party.present(&web);
    (0..100).for_each(|_| party.frame());
    assert_eq!(party.events.iter().filter(|event| matches!(event, ServerEvent::Joined { .. })).count(), 2);
}

#[test]
fn a_browser_is_told_when_the_server_is_full_and_when_it_stops() {
    let mut party = Party::new(Admission::Open, |settings| settings.max_clients = 1);
    let door = Door::of(&mut party);
    let mut first = door.knock(&[]);
    first.assert_plays(&mut party);
    assert_eq!(door.knock(&[]).farewell(&mut party), "there can be at most 1 clients");
    let stopping = std::thread::spawn(move || drop(party.listener));
    assert_eq!(first.runtime.block_on(first.reason).unwrap(), "the server has stopped");
    stopping.join().unwrap();
}

#[test]
fn a_certificate_comes_from_pem_and_must_match_its_key() {
    let [one, other] = [(); 2].map(|()| Identity::self_signed(["localhost"]).unwrap());
    let (leaf, key) = (&one.certificate_chain().as_slice()[0], one.private_key().to_secret_pem());
    let load = |chain: &str, key: &str| Certificate::from_pem(chain.as_bytes(), key.as_bytes());
    let certificate = load(&leaf.to_pem().replace("\r\n", "\n"), &key).unwrap();
    assert_eq!(certificate.hash(), None);
    let mut party = Party::new(Admission::Open, |_| {});
    let door = Door { address: party.listener.accept_browsers(ANY_PORT, &certificate).unwrap(), hash: leaf.hash() };
    door.knock(&[]).assert_plays(&mut party);

    let refusal = |chain: &str, key: &str| load(chain, key).unwrap_err().to_string();
    assert!(refusal(&leaf.to_pem(), &other.private_key().to_secret_pem()).contains("do not make a pair"));
    assert!(
        refusal("", &key).contains("do not make a pair") && refusal(&key, &leaf.to_pem()).contains("no private key")
    );
    let taken = Party::new(Admission::Open, |_| {}).listener.accept_browsers(door.address, &certificate);
    assert!(taken.unwrap_err().to_string().starts_with("cannot open a UDP socket"));
}

#[test]
fn a_udp_client_that_takes_a_dropped_browsers_id_has_it_alone() {
    // The browser is dropped in each frame of the other's handshake in turn.
    for frames in 0..4 {
        let key = Key::generate();
        let mut party = Party::new(Admission::tokens(key.clone(), None), |_| {});
        let (door, address) = (Door::of(&mut party), party.listener.local_addr());
        assert!(party.listener.accept_browsers(ANY_PORT, &Certificate::for_development()).is_err());
        let [web, native] = [7; 2].map(|id| key.issue(ClientId(id), address, MINUTE).unwrap());
        let mut browser = door.knock(&web.to_bytes());
        browser.assert_plays(&mut party);
        party.present(&native);
        (0..frames).for_each(|_| party.frame());
        party.server.disconnect(ClientId(7));
        assert_eq!(browser.farewell(&mut party), "the server closed the connection", "{frames}");
    }
}
