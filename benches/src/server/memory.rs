//! A network without sockets. It records what the server is given, so that the match can be played again without the
//! clients, whose work between ticks empties the processor's caches as nothing on a dedicated server does.

use std::time::Duration;

use anyhow::{Result, ensure};
use surefoot::net::{ClientId, Link};

use super::bot::Bot;
use super::host::{Host, Phase};
use super::{Network, conditions, time_of};

/// More than a tick's datagrams for one client, so that the server's heap does not count the buffer.
const ROOM_PER_CLIENT: usize = 16 << 10;

pub struct Memory {
    /// Up and down, for each client.
    links: Vec<[Link; 2]>,
    /// What the server received in each tick.
    tape: Vec<Datagrams>,
    sent: Datagrams,
}

#[derive(Default)]
struct Datagrams {
    bytes: Vec<u8>,
    /// The client and the length of each.
    heads: Vec<(ClientId, usize)>,
}

impl Memory {
    pub fn new(host: &mut Host) -> Result<Self> {
        let links = |ClientId(id)| Ok([Link::new(conditions(), id)?, Link::new(conditions(), !id)?]);
        let links = host.venue.clients().map(links).collect::<Result<_>>()?;
        Ok(Self { links, tape: Vec::new(), sent: connect(host)? })
    }

    /// Has a new server play the recorded match, and checks that it does just what the `original` did.
    pub fn replay<'a>(&self, original: &Host<'a>) -> Result<Host<'a>> {
        let mut host = Host::new(original.venue);
        let mut sent = connect(&mut host)?;
        (0..).zip(&self.tape).try_for_each(|(tick, received)| serve(time_of(tick), &mut host, received, &mut sent))?;
        let is_same = host.server.stats() == original.server.stats() && sent.bytes == self.sent.bytes;
        ensure!(is_same, "the replay differs from the match");
        Ok(host)
    }
}

impl Network for Memory {
    fn frame(&mut self, now: Duration, host: &mut Host, bots: &mut [Bot]) -> Result<()> {
        let mut received = Datagrams::default();
        for (bot, [up, down]) in bots.iter_mut().zip(&mut self.links) {
            while let Some(datagram) = down.receive(now) {
                bot.client.handle_datagram(now, datagram);
            }
            bot.frame(now, host.venue);
            while let Some(datagram) = bot.client.poll_datagram(now) {
                up.send(now, datagram);
            }
            while let Some(datagram) = up.receive(now) {
                received.push(bot.id, datagram);
            }
        }
        serve(now, host, &received, &mut self.sent)?;
        self.sent.iter().for_each(|(client, datagram)| self.links[client.0 as usize][1].send(now, datagram));
        self.tape.push(received);
        Ok(())
    }
}

/// Returns a buffer for what the server sends.
fn connect(host: &mut Host) -> Result<Datagrams> {
    let mut clients = host.venue.clients();
    let room = clients.len() * ROOM_PER_CLIENT;
    host.spend(Phase::Receive, |server| clients.try_for_each(|client| server.connect(client)))?;
    Ok(Datagrams { bytes: Vec::with_capacity(room), heads: Vec::with_capacity(room / 1024) })
}

fn serve(now: Duration, host: &mut Host, received: &Datagrams, sent: &mut Datagrams) -> Result<()> {
    host.spend(Phase::Receive, |server| {
        received.iter().for_each(|(client, datagram)| server.handle_datagram(now, client, datagram))
    });
    sent.bytes.clear();
    sent.heads.clear();
    let clients = host.venue.clients();
    host.tick(now, |server| {
        for client in clients {
            while let Some(datagram) = server.poll_datagram(client) {
                sent.push(client, datagram);
            }
        }
    })
}

impl Datagrams {
    fn push(&mut self, client: ClientId, datagram: &[u8]) {
        self.bytes.extend_from_slice(datagram);
        self.heads.push((client, datagram.len()));
    }

    fn iter(&self) -> impl Iterator<Item = (ClientId, &[u8])> {
        let mut rest = &self.bytes[..];
        self.heads.iter().map_while(move |&(client, length)| Some((client, rest.split_off(..length)?)))
    }
}
