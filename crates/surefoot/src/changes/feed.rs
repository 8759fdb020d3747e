//! The server's side of the changes: keeps them, and gets them to each client.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::Vacant;

use surefoot_collide::__private::Course;
use surefoot_collide::{Moment, SolidId};
use surefoot_net::{Channel, ClientId, Delivery, Direction, Error, Protocol, Server, Settings, Tick};
use surefoot_wire::Value;

use super::change::Change;
use super::doubts::Doubts;
use super::follower::Follower;
use super::journal::{Entry, Journal};
use super::marks::Marks;
use super::{ChangeError, Stage};
use crate::LineOfSight;

/// A scene remembers four seconds before its latest change, which must reach back to every tick that is still stepped.
const MAX_NOTICE_SECONDS: u64 = 3;
const MAX_RECENT: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct Feed {
    pub(super) channel: Channel<Vec<u8>>,
    pub(crate) marks: Marks,
    settings: Settings,
    journal: Journal,
    /// In the order of their ids.
    followers: Vec<(ClientId, Follower)>,
    /// Kept for its room.
    clients: Vec<ClientId>,
    /// Of the world's solids that have changed: where a client has them that has heard nothing.
    original_courses: BTreeMap<SolidId, Course>,
    has_lost_a_wall: bool,
}

impl Feed {
    pub(super) fn new(protocol: &mut Protocol<impl Value>, scene: &impl Stage) -> Result<Self, Error> {
        Ok(Self {
            channel: protocol.add_bytes_channel("player changes", Direction::ToClient, Delivery::Ordered)?,
            marks: Marks::new(scene, protocol.settings().start_tick),
            settings: *protocol.settings(),
            journal: Journal::default(),
            followers: Vec::new(),
            clients: Vec::new(),
            original_courses: BTreeMap::new(),
            has_lost_a_wall: false,
        })
    }

    pub(super) fn is_serving(&self) -> bool {
        self.journal.end > 0 || !self.followers.is_empty()
    }

    /// Whether a change of `size` bytes can be made for `tick`.
    pub(super) fn check(&self, tick: Tick, size: usize) -> Result<(), ChangeError> {
        let earliest = Tick(self.marks.stepped().0 + 1);
        let latest = Tick(earliest.0 + MAX_NOTICE_SECONDS * u64::from(self.settings.tick_rate));
        if tick < earliest {
            Err(ChangeError::TooLate { tick, earliest })
        } else if tick > latest {
            Err(ChangeError::TooEarly { tick, latest })
        } else if size > self.settings.max_message {
            Err(ChangeError::TooLarge { size, limit: self.settings.max_message, of: "`max_message`" })
        } else if self.journal.recent() >= MAX_RECENT {
            Err(ChangeError::TooMany { limit: MAX_RECENT })
        } else {
            Ok(())
        }
    }

    pub(super) fn record(&mut self, entry: Entry, original: &impl Stage) {
        if let Some(solid) = entry.topic.solid() {
            self.has_lost_a_wall |= self.marks.changed.insert(solid);
            if let Vacant(vacant) = self.original_courses.entry(solid)
                && let Some(course) = original.course(solid, Moment(0))
            {
                vacant.insert(course);
            }
        }
        self.journal.push(entry);
    }

    /// Call it before a server's steps.
    pub(crate) fn begin_steps(&self, server: &mut Server<impl Value>) {
        self.marks.note_stepped(server.tick());
        self.write_to_recording(server);
    }

    /// After each full state, a recording gets all that a new client would.
    fn write_to_recording(&self, server: &mut Server<impl Value>) {
        let Some(full_state) = server.last_full_state() else { return };
        let place = self.marks.note_recorded(full_state, self.journal.end);
        let begin = Change::<(), (), ()>::Begin.encode(Tick(0)).ok().filter(|_| place.is_none());
        let entries = self.journal.read_from(place.unwrap_or(0)).map(|entry| &entry.bytes);
        // Each was found to fit a message when it was made.
        begin.iter().chain(entries).for_each(|bytes| _ = server.record(self.channel, bytes));
    }

    pub(super) fn send(&mut self, server: &mut Server<impl Value>, scene: &impl Stage) -> Result<(), ChangeError> {
        // The game may not be stepping players yet, as in a lobby. The server's own tick can still be open.
        self.marks.note_stepped(self.marks.stepped().max(Tick(server.tick().0.saturating_sub(1))));
        if std::mem::take(&mut self.has_lost_a_wall) {
            // Asking for the rule has all interest reviewed, whatever rule it is part of.
            server.interest_mut::<LineOfSight>();
        }
        self.write_to_recording(server);
        self.follow_clients(server)?;
        let channel = self.channel;
        for &mut (client, ref mut follower) in &mut self.followers {
            let heard = server.stats_of(client).map_or(0, |stats| stats.traffic.datagrams_received);
            if heard < follower.heard {
                *follower = Follower::new()?;
            }
            follower.heard = heard;
            if !follower.is_up_to_date(&self.journal) {
                follower.note_pending(server.pending(channel, client));
                follower.send(&self.journal, |bytes| server.send(channel, client, bytes))?;
            }
        }
        // A late input is stepped after its tick, and a step asks where solids were in the tick before.
        let lateness = (self.settings.input_wait.as_secs_f64() * f64::from(self.settings.tick_rate)) as u64 + 3;
        let readers = self.followers.iter().map(|(_, follower)| follower.place);
        self.journal.compact(Tick(server.tick().0.saturating_sub(lateness)), scene, readers);
        Ok(())
    }

    /// Leaves one follower for each client.
    fn follow_clients(&mut self, server: &Server<impl Value>) -> Result<(), ChangeError> {
        self.clients.clear();
        self.clients.extend(server.clients());
        if self.followers.iter().map(|(client, _)| client).ne(&self.clients) {
            self.followers.retain(|(client, _)| self.clients.binary_search(client).is_ok());
            for (place, &client) in self.clients.iter().enumerate() {
                if self.followers.get(place).is_none_or(|&(known, _)| known != client) {
                    self.followers.insert(place, (client, Follower::new()?));
                }
            }
        }
        Ok(())
    }

    /// What each client may be wrong about in the server's tick.
    pub(crate) fn doubts(&self, server: &Server<impl Value>) -> Doubts<'_> {
        let (mut doubts, mut followers) = (Doubts::default(), self.followers.iter().peekable());
        for client in server.clients().take_while(|_| self.is_serving()) {
            while followers.next_if(|&&(known, _)| known < client).is_some() {}
            let follower = followers.next_if(|&&(known, _)| known == client).map(|(_, follower)| follower);
            let belief = |solid| match follower.and_then(|follower| follower.known.get(&solid)) {
                Some(entry) => entry.after.as_ref(),
                None => self.original_courses.get(&solid),
            };
            match follower {
                Some(follower) if follower.is_up_to_date(&self.journal) => {}
                Some(follower) => {
                    let outstanding = follower.outstanding(&self.journal, server.pending(self.channel, client));
                    doubts.add(client, server.tick(), outstanding, belief);
                }
                None => doubts.add(client, server.tick(), self.journal.read_from(0).map(|e| (&**e, false)), belief),
            }
        }
        doubts
    }
}
