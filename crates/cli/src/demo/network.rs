//! The two ways that a demo's packets travel, and the clock that goes with each.

use std::net::{Ipv4Addr, SocketAddr};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use surefoot::net::{ClientId, Server, SimulatedNetwork};
use surefoot::transport::{Admission, UdpClient, UdpServer};
use surefoot::wire::Value;
use surefoot_games::{Game, Hosting, Playing};

use super::{Args, Match};

/// Not a multiple of the tick rate, so that frames and ticks drift past each other as they do on a real screen.
const SIMULATED_FRAME: Duration = Duration::from_micros(6944);
const REAL_PAUSE: Duration = Duration::from_millis(2);

pub(super) enum Network {
    Simulated { links: SimulatedNetwork, now: Duration },
    Udp { listener: Box<UdpServer>, sockets: Vec<UdpClient>, start: Instant },
}

impl Network {
    pub(super) fn open(args: &Args, server: &mut Server<impl Value>) -> Result<Self> {
        let (link, clients) = (args.conditions(), 0..u64::from(args.clients));
        if args.simulated {
            clients.map(ClientId).try_for_each(|id| server.connect(id))?;
            return Ok(Self::Simulated { links: SimulatedNetwork::new(link, link, args.seed)?, now: Duration::ZERO });
        }
        let listener = UdpServer::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), Admission::Open)?;
        let connect = |index: u64| {
            let mut socket = UdpClient::connect_open(listener.local_addr()).context("cannot open a client's socket")?;
            socket.simulate(link, link, args.seed_of(index))?;
            Ok(socket)
        };
        let sockets = clients.map(connect).collect::<Result<_>>()?;
        Ok(Self::Udp { listener: Box::new(listener), sockets, start: Instant::now() })
    }

    /// Runs one frame of the server and of every client, and returns the time.
    pub(super) fn frame<G: Game>(&mut self, Match { host, bots, .. }: &mut Match<G>) -> Result<Duration> {
        match self {
            Self::Simulated { links, now } => {
                *now += SIMULATED_FRAME;
                host.update(*now)?;
                for (bot, id) in bots.iter_mut().zip((0..).map(ClientId)) {
                    bot.update(*now);
                    links.exchange(*now, host.server(), id, bot.client());
                }
                Ok(*now)
            }
            Self::Udp { listener, sockets, start } => {
                thread::sleep(REAL_PAUSE);
                let now = start.elapsed();
                listener.receive(now, host.server())?;
                host.update(now)?;
                listener.send(host.server());
                for (bot, socket) in bots.iter_mut().zip(sockets) {
                    bot.update_over(socket, now)?;
                }
                Ok(now)
            }
        }
    }

    /// The bytes that the transport added to the datagrams, down and up.
    pub(super) fn overhead(&self) -> [u64; 2] {
        match self {
            Self::Simulated { .. } => [0, 0],
            Self::Udp { listener, sockets, .. } => {
                [listener.stats().overhead_bytes, sockets.iter().map(|socket| socket.stats().overhead_bytes).sum()]
            }
        }
    }
}
