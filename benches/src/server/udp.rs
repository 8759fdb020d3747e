//! Real sockets on loopback, with connect tokens and encryption.

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use surefoot::transport::{Admission, Key, UdpClient, UdpServer};

use super::bot::Bot;
use super::host::{Host, Phase};
use super::{Network, conditions};

const MAX_CLIENTS: usize = 1024;
/// The server reads its socket after this many clients have sent, as a real one reads it between ticks.
const CLIENTS_PER_READ: usize = 32;
const TOKEN_LIFE: Duration = Duration::from_secs(600);

pub struct Udp {
    listener: UdpServer,
    sockets: Vec<UdpClient>,
}

impl Udp {
    pub fn new(host: &mut Host) -> Result<Self> {
        ensure!(host.venue.clients().len() <= MAX_CLIENTS, "one UDP socket takes at most {MAX_CLIENTS} players");
        let key = Key::generate();
        let admission = Admission::tokens(key.clone(), None);
        let listener = host.spend(Phase::Receive, |_| UdpServer::bind((Ipv4Addr::LOCALHOST, 0).into(), admission))?;
        let connect = |client| {
            let token = key.issue(client, listener.local_addr(), TOKEN_LIFE)?;
            let mut socket = UdpClient::connect(&token).context("each client needs a socket: see `ulimit -n`")?;
            socket.simulate(conditions(), conditions(), client.0)?;
            Ok(socket)
        };
        Ok(Self { sockets: host.venue.clients().map(connect).collect::<Result<_>>()?, listener })
    }
}

impl Network for Udp {
    fn frame(&mut self, now: Duration, host: &mut Host, bots: &mut [Bot]) -> Result<()> {
        for (bots, sockets) in bots.chunks_mut(CLIENTS_PER_READ).zip(self.sockets.chunks_mut(CLIENTS_PER_READ)) {
            for (bot, socket) in bots.iter_mut().zip(sockets) {
                socket.receive(now, &mut bot.client)?;
                bot.frame(now, host.venue);
                socket.send(now, &mut bot.client);
            }
            host.spend(Phase::Receive, |server| self.listener.receive(now, server))?;
        }
        host.tick(now, |server| self.listener.send(server))
    }
}
