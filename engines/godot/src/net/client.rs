//! A client's frame: receive, predict, send, and show.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use godot::prelude::*;
use surefoot::glam::Vec3;
use surefoot::motion::Look;
use surefoot::net::{Cause, Client, ClientEvent, Entity, Status};
use surefoot::transport::UdpClient;

use super::layout::seen_number;
use super::plan::Input;
use super::session::{End, Ending, Session};
use super::{HOST, NOBODY, client_number};
use crate::report::{Outcome, refuse};

/// As many as a client can own.
const MAX_TURNS: usize = 64;

pub(super) struct Guest {
    pub(super) client: Client<Input>,
    pub(super) socket: Option<UdpClient>,
    start: Instant,
    has_warned: bool,
    /// A turn can come before its entity.
    turns: Vec<(Entity, Look)>,
}

/// An entity as it is to be drawn: its prefab, its id, its owner, its state and a character's velocity.
type Picture = (usize, Entity, i64, Vec<u32>, Vec3);

impl Guest {
    pub(super) fn new(client: Client<Input>, socket: Option<UdpClient>) -> Self {
        Self { client, socket, start: Instant::now(), has_warned: false, turns: Vec::new() }
    }

    fn outgoing(&mut self, now: Duration) -> Vec<(i64, PackedByteArray)> {
        self.socket.iter_mut().for_each(|socket| socket.send(now, &mut self.client));
        std::iter::from_fn(|| Some((HOST, self.client.poll_datagram(now)?.into()))).collect()
    }

    fn check(&self) -> Outcome {
        match self.client.status() {
            Status::Refused(mismatch) => refuse(format!("the server refused this client: {mismatch}")),
            Status::TimedOut => refuse("the server does not answer"),
            status if status.is_over() => refuse(
                self.socket
                    .as_ref()
                    .and_then(UdpClient::close_reason)
                    .map_or("the connection was closed".into(), |reason| reason.to_string()),
            ),
            _ => Ok(()),
        }
    }
}

impl Session {
    pub(super) fn with_guest<R>(&self, work: impl FnOnce(&mut Guest) -> Outcome<R>) -> Outcome<R> {
        self.with_end(
            |end| if let End::Client(guest) = end { work(guest) } else { refuse("only a client can do that") },
        )
    }

    /// `frame` is the time since the last call, if the clock is not to be the real one.
    pub(super) fn play(&self, frame: Option<Duration>) -> Outcome {
        let (now, id) = self.with_guest(|guest| {
            let now = frame.map_or_else(|| guest.start.elapsed(), |frame| self.now.get().saturating_add(frame));
            guest.socket.as_mut().map(|socket| socket.receive(now, &mut guest.client)).transpose()?;
            self.plan.players.as_ref().map_or(Ok(()), |players| players.receive(&mut guest.client))?;
            Ok((now, guest.client.id().map(client_number)))
        })?;
        self.now.set(now);
        if let Some(id) = id.filter(|_| self.local.replace(id).is_none()) {
            self.emit("connected", vslice![id]);
        }
        while self.predict(now)? {
            self.announce();
            self.emit("ticked", vslice![self.tick.get().0 as i64]);
        }
        self.transmit(self.with_guest(|guest| Ok(guest.outgoing(now)))?);
        self.show(self.take_events()?)?;
        self.turn_views()?;
        for lane in &self.plan.lanes {
            for message in self.with_guest(|guest| Ok(lane.receive_down(&mut guest.client)))? {
                self.emit("message_from_server", vslice![lane.name, message]);
            }
        }
        // Last, so that a farewell message is heard.
        self.with_guest(|guest| guest.check())
    }

    /// Runs the next tick, if it is due.
    fn predict(&self, now: Duration) -> Outcome<bool> {
        let has_ticked = self.with_guest(|Guest { client, .. }| {
            let own: Vec<_> = client.owned().filter_map(|id| self.roster.get(id)).collect();
            Ok(client.next_tick(now, |tick| {
                self.tick.set(tick);
                self.sample(&own)
            }))
        })?;
        has_ticked.then(|| self.step_all(|| self.show_if_any_is_new())).transpose()?;
        Ok(has_ticked)
    }

    fn show_if_any_is_new(&self) -> Outcome {
        let any_is_new = self.with_guest(|guest| Ok(guest.client.owned().any(|id| self.roster.get(id).is_none())))?;
        if any_is_new { self.show(self.take_events()?) } else { Ok(()) }
    }

    fn turn_views(&self) -> Outcome {
        self.with_guest(|Guest { client, turns, .. }| {
            turns.extend(self.plan.players.iter().flat_map(|players| players.turned_views(client)));
            turns.retain(|&(id, look)| {
                let pawn = self.roster.get(id).and_then(|member| member.avatar.pawn.clone());
                pawn.map(|pawn| pawn.turn_view(look)).is_none()
            });
            turns.drain(..turns.len().saturating_sub(MAX_TURNS));
            Ok(())
        })
    }

    /// Returns the entities that have left this client's interest.
    fn take_events(&self) -> Outcome<BTreeSet<Entity>> {
        let mut hidden = BTreeSet::new();
        while let Some(event) = self.with_guest(|guest| Ok(guest.client.poll_event()))? {
            match event {
                ClientEvent::Hidden { entity: id, .. } => _ = hidden.insert(id),
                ClientEvent::Confirmed { provisional, entity, .. } => {
                    let Some(member) = self.roster.get(provisional) else { continue };
                    // The server's own may have been shown first.
                    self.roster.get(entity).inspect(|twin| self.dismiss(twin, Ending::Replaced));
                    self.roster.remove(&member);
                    member.id.set(Some(entity));
                    self.enrol(&member);
                }
                ClientEvent::Cancelled(effect) => {
                    self.emit(
                        "effect_cancelled",
                        vslice![self.roster.node(effect.entity), effect.key, effect.tick.0 as i64],
                    );
                }
                ClientEvent::Corrected(correction) => {
                    let is_news = correction.cause == Cause::Unexplained
                        && !self.with_guest(|guest| Ok(std::mem::replace(&mut guest.has_warned, true)))?;
                    if is_news {
                        godot_warn!("Surefoot: a predicted step differs from the server's: {correction}");
                    }
                    let (node, cause) =
                        (self.roster.node(correction.entity), StringName::from(&correction.cause.to_string()));
                    self.emit("corrected", vslice![node, cause, correction.to_string()]);
                }
                ClientEvent::InputOutOfRange { message: explanation, .. } => godot_warn!("Surefoot: {explanation}"),
                _ => {}
            }
        }
        Ok(hidden)
    }

    fn show(&self, hidden: BTreeSet<Entity>) -> Outcome {
        let (pictures, fraction) = self.with_guest(|Guest { client, .. }| {
            self.seen.set(seen_number(client.seen()));
            let mut pictures = Vec::<Picture>::new();
            for (index, prefab) in self.plan.prefabs.iter().enumerate() {
                let owner = |id| client.owner(id).map_or(NOBODY, client_number);
                let pace = |id| prefab.template.pawn.as_ref().and_then(|_| client.view_velocity(prefab.kind, id));
                for (id, state) in client.entities(prefab.kind) {
                    pictures.push((index, id, owner(id), state.words().to_vec(), pace(id).unwrap_or_default()));
                }
            }
            Ok((pictures, client.tick_fraction()))
        })?;
        let shown: BTreeSet<_> = pictures.iter().map(|picture| picture.1).collect();
        for member in self.roster.all() {
            let id = member.id.get();
            if !member.avatar.is_alive() || id.is_none_or(|id| !shown.contains(&id)) {
                let is_hidden = id.is_some_and(|id| hidden.contains(&id));
                self.dismiss(&member, if is_hidden { Ending::Hidden } else { Ending::Destroyed });
            }
        }
        for (prefab, id, owner, words, velocity) in pictures.into_iter().take_while(|_| !self.is_over()) {
            let Some(member) = self.roster.get(id) else {
                self.materialise(prefab, id, owner, words)
                    .inspect(|member| self.emit("spawned", vslice![member.avatar.node]));
                continue;
            };
            member.show(&self.plan.prefabs[prefab].layout, words, fraction);
            member.avatar.pawn.as_ref().inspect(|pawn| pawn.finish_picture(velocity));
            if member.owner.get() != owner && member.avatar.is_alive() {
                self.assign(&member, owner);
                member.avatar.pawn.as_ref().inspect(|pawn| pawn.share_look());
                self.emit("owner_changed", vslice![member.avatar.node]);
            }
        }
        self.plan.players.as_ref().inspect(|players| players.show(self.tick.get(), fraction));
        Ok(())
    }
}
