//! What goes on beside the bots that are measured. Each kind runs until the match is over, and returns its count.

use std::net::UdpSocket;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg32;
use renetcode::{ClientAuthentication, NetcodeClient};

use super::Stage;

type Maker = fn(&Stage, &AtomicBool) -> Result<u64>;

pub(super) const MAKERS: [(&str, Maker); 3] = [
    ("clients killed", kill_clients),
    ("clients that joined, played and left", come_and_go),
    ("packets of garbage", send_garbage),
];

const CLIENTS: u32 = 4;
/// So many packets of each kind in each period make 2,000 a second in all.
const BURST: u64 = 10;
const PERIOD: Duration = Duration::from_millis(10);
/// After these, the sender of garbage starts a new connection from a new port.
const PERIODS: u32 = 500;

fn kill_clients(stage: &Stage, is_over: &AtomicBool) -> Result<u64> {
    repeat(is_over, || {
        let _doomed = stage.bots(CLIENTS, 30)?;
        thread::sleep(Duration::from_secs(4));
        Ok(CLIENTS.into())
    })
}

fn come_and_go(stage: &Stage, is_over: &AtomicBool) -> Result<u64> {
    repeat(is_over, || {
        ensure!(stage.bots(CLIENTS, 3)?.0.wait()?.success(), "clients that came later could not play");
        Ok(CLIENTS.into())
    })
}

/// Half is noise, and half is noise that a connected client has sealed as it should.
fn send_garbage(stage: &Stage, is_over: &AtomicBool) -> Result<u64> {
    let (mut random, mut buffer) = (Pcg32::seed_from_u64(1), [0; 1400]);
    repeat(is_over, || {
        let (socket, server_addr) = (UdpSocket::bind("127.0.0.1:0")?, stage.address.parse()?);
        socket.connect(server_addr).and_then(|()| socket.set_nonblocking(true))?;
        let (protocol_id, client_id) = (u64::from_le_bytes(*b"Surefoot"), random.random());
        let authentication = ClientAuthentication::Unsecure { protocol_id, client_id, server_addr, user_data: None };
        let (mut client, mut sent) = (NetcodeClient::new(std::time::UNIX_EPOCH.elapsed()?, authentication)?, 0);
        for _ in 0..PERIODS {
            while let Ok(length) = socket.recv(&mut buffer) {
                client.process_packet(&mut buffer[..length]);
            }
            client.update(PERIOD).into_iter().for_each(|(packet, _)| _ = socket.send(packet));
            for _ in 0..BURST {
                let noise = &mut buffer[..random.random_range(0..1200)];
                random.fill_bytes(noise);
                let sealed = client.generate_payload_packet(noise).is_ok_and(|(_, packet)| socket.send(packet).is_ok());
                sent += u64::from(sealed) + u64::from(socket.send(noise).is_ok());
            }
            thread::sleep(PERIOD);
        }
        Ok(sent)
    })
}

fn repeat(is_over: &AtomicBool, mut round: impl FnMut() -> Result<u64>) -> Result<u64> {
    std::iter::from_fn(|| (!is_over.load(Ordering::Relaxed)).then(&mut round)).sum()
}
