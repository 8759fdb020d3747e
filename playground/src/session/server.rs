//! The listen server, with its bots.

use std::time::Instant;

use anyhow::Result;
use surefoot::transport::{UdpClient, UdpServer};
use surefoot_games::command_line::flags::from_here;
use surefoot_games::{Game, Ghost, Hosting, Playing, Tuning};

use super::worker::Task;

/// A [`Server`] of any game.
pub(super) trait Serving: Task {
    fn retune(&mut self, tuning: &Tuning) -> Result<()>;
    fn ghosts(&self) -> Vec<Ghost>;
}

pub(super) struct Server<G: Game> {
    host: G::Host,
    listener: UdpServer,
    bots: Vec<(G::Bot, UdpClient)>,
    start: Instant,
}

impl<G: Game> Server<G> {
    pub(super) fn new(game: &G, listener: UdpServer, bots: u8, tuning: &Tuning) -> Result<Self> {
        let (mut host, address) = (game.host(), from_here(listener.local_addr()));
        host.retune(tuning)?;
        let bots = (0..bots.into()).map(|seed| Ok((game.bot(seed), UdpClient::connect_open(address)?)));
        Ok(Self { host, listener, bots: bots.collect::<Result<_>>()?, start: Instant::now() })
    }
}

impl<G: Game> Task for Server<G> {
    fn frame(&mut self) -> Result<()> {
        let now = self.start.elapsed();
        self.listener.receive(now, self.host.server())?;
        self.host.update(now)?;
        self.listener.send(self.host.server());
        // They let a person join first, who then has the first spawn.
        if self.host.server().clients().next().is_none() {
            return Ok(());
        }
        self.bots.iter_mut().try_for_each(|(bot, socket)| Ok(bot.update_over(socket, now)?))
    }
}

impl<G: Game> Serving for Server<G> {
    fn retune(&mut self, tuning: &Tuning) -> Result<()> {
        Ok(self.host.retune(tuning)?)
    }

    fn ghosts(&self) -> Vec<Ghost> {
        self.host.ghosts()
    }
}
