//! The server, with a clock and a heap meter around all that it does.

use std::time::Duration;

use anyhow::{Result, ensure};
use surefoot::motion::{Character, Command};
use surefoot::net::{Server, ServerEvent};

use super::WARM_UP_TICKS;
use super::venue::Venue;
use crate::clock::timed;
use crate::heap::Usage;

#[derive(Clone, Copy)]
pub enum Phase {
    /// Datagrams in, and the choice of each player's input.
    Receive,
    Move,
    /// History, interest and snapshots.
    Replicate,
    Send,
}

/// Milliseconds, by `Phase`.
pub type TickTimes = [f64; 4];

pub struct Host<'a> {
    pub venue: &'a Venue,
    pub server: Server<Command>,
    pub heap: Usage,
    /// The rest leave out the warm-up.
    pub ticks: Vec<TickTimes>,
    pub falls: u64,
    open: TickTimes,
    ticks_run: u32,
}

impl<'a> Host<'a> {
    pub fn new(venue: &'a Venue) -> Self {
        let mut heap = Usage::default();
        let mut server = heap.watch(|| Server::new(&venue.protocol));
        server.next_tick(Duration::ZERO);
        Self { venue, server, heap, ticks: Vec::new(), falls: 0, open: TickTimes::default(), ticks_run: 0 }
    }

    /// Counts `work` towards the open tick.
    pub fn spend<T>(&mut self, phase: Phase, work: impl FnOnce(&mut Server<Command>) -> T) -> T {
        self.heap.watch(|| timed(&mut self.open[phase as usize], || work(&mut self.server)))
    }

    /// Runs the tick whose datagrams have been received, and ends it with `send`.
    pub fn tick(&mut self, now: Duration, send: impl FnOnce(&mut Server<Command>)) -> Result<()> {
        let (venue, mut falls) = (self.venue, 0);
        let was_due = self.spend(Phase::Receive, |server| admit(server, venue).map(|()| server.next_tick(now)))?;
        self.spend(Phase::Move, |server| {
            venue.players.step_server(server, |character, _, _, step| falls += u64::from(venue.rescue(character, step)))
        });
        let is_another_due = self.spend(Phase::Replicate, |server| server.next_tick(now));
        ensure!(was_due && !is_another_due, "a frame did not have exactly one tick");
        self.spend(Phase::Send, send);

        self.ticks.push(std::mem::take(&mut self.open));
        self.falls += falls;
        self.ticks_run += 1;
        if self.ticks_run == WARM_UP_TICKS {
            (self.ticks, self.falls, self.heap.allocations) = Default::default();
        }
        Ok(())
    }
}

fn admit(server: &mut Server<Command>, venue: &Venue) -> Result<()> {
    while let Some(event) = server.poll_event() {
        if let ServerEvent::Joined { client: owner, .. } = event {
            server.spawn(venue.players.kind(), Some(owner), &Character::at(venue.home(owner)))?;
        }
    }
    Ok(())
}
