//! A server's tick: receive, step, send. Between ticks its nodes hold the truth.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use surefoot::net::{ClientId, Departure, Entity, Interest, Seen, Server, ServerEvent, Sighting, Tick};
use surefoot::transport::UdpServer;
use surefoot::wire::{Record, Value};

use super::plan::Input;
use super::roster::Member;
use super::session::{End, Ending, FREED, Session};
use super::{HOST, NOBODY, client_id, client_number};
use crate::report::{Outcome, Refusal, alive, logged, refuse};

/// Ticks from one look at a player's settings to the next. A script's variables tell nobody of an edit.
const AUDIT_TICKS: u64 = 10;
const UNDRIVEN: &str = "only the prefab `player` is driven by its owner, or one with a `_net_step`";

pub(super) struct Host {
    pub(super) server: Server<Input>,
    pub(super) socket: Option<UdpServer>,
    /// Those that come by the game's own transport.
    pub(super) peers: BTreeSet<ClientId>,
    steps: u32,
    is_open: bool,
}

/// The walls' rule and the game's. It holds an id, as a rule must be fit for any thread. The add-on uses only the main one.
pub(super) struct Rule {
    pub(super) net: InstanceId,
    pub(super) walls: Option<Box<dyn Interest>>,
}

impl Host {
    pub(super) fn new(mut server: Server<Input>, socket: Option<UdpServer>, rule: Rule) -> Self {
        server.set_interest(rule);
        // Its clock starts with the first reading.
        server.next_tick(Duration::ZERO);
        Self { server, socket, peers: BTreeSet::new(), steps: 0, is_open: false }
    }

    fn outgoing(&mut self) -> Vec<(i64, PackedByteArray)> {
        let mut datagrams = Vec::new();
        for &peer in &self.peers {
            while let Some(bytes) = self.server.poll_datagram(peer) {
                datagrams.push((client_number(peer), bytes.into()));
            }
        }
        self.peers.retain(|&peer| self.server.is_connected(peer));
        datagrams
    }
}

impl Interest for Rule {
    fn is_relevant(&self, sighting: &Sighting) -> bool {
        let by_script = || {
            let session = Session::of(self.net)?;
            let (rule, node) = (session.callable(|net| &net.interest)?, session.roster.node(sighting.entity));
            // A faulty rule gives null, and so hides what it was asked about.
            Some(node.is_some_and(|node| rule.call(vslice![client_number(sighting.client), node]).booleanize()))
        };
        by_script().unwrap_or(true) && self.walls.as_ref().is_none_or(|walls| walls.is_relevant(sighting))
    }
}

impl Session {
    pub(super) fn with_host<R>(&self, work: impl FnOnce(&mut Host) -> Outcome<R>) -> Outcome<R> {
        self.with_end(|end| if let End::Server(host) = end { work(host) } else { refuse("only a server can do that") })
    }

    pub(super) fn with_server<R>(&self, work: impl FnOnce(&mut Server<Input>) -> Outcome<R>) -> Outcome<R> {
        self.with_host(|host| work(&mut host.server))
    }

    /// It counts physics frames, so that each is one tick.
    pub(super) fn serve(&self) -> Outcome {
        self.receive_up()?;
        let now = self.now.get();
        let tick = self.with_host(|host| {
            host.is_open = host.is_open || host.server.next_tick(now);
            Ok(host.server.tick())
        })?;
        self.tick.set(tick);
        self.audit_settings(tick);
        self.step_own(tick);
        self.push()?;
        self.step_all(|| self.pull(|id| self.roster.get(id).is_none()))?;
        self.pull(|_| true)?;
        self.announce();
        self.emit("ticked", vslice![tick.0 as i64]);
        let outgoing = self.with_host(|host| {
            logged(self.plan.players.as_ref().map_or(Ok(()), |players| players.send(&mut host.server)));
            host.is_open = host.server.next_tick(now);
            host.socket.iter_mut().for_each(|socket| socket.send(&mut host.server));
            Ok(host.outgoing())
        })?;
        self.transmit(outgoing);
        Ok(())
    }

    pub(super) fn spawn(&self, prefab: &StringName, owner: i64, properties: &AnyDictionary) -> Outcome<Gd<Node>> {
        let (prefab, remote) = (self.plan.prefab(prefab)?, self.remote(owner)?);
        let member = self.enlist(prefab, None, owner)?;
        let mut node = member.avatar.node.clone();
        let dressed = properties.iter_shared().try_for_each(|(name, value)| {
            let path = NodePath::from(&name.to_string());
            node.set_indexed(&path, &value);
            alive(&node).ok_or(FREED)?;
            let is_known = value.is_nil() || !node.get_indexed(&path).is_nil();
            if is_known { Ok(()) } else { refuse(format!("the prefab has no property `{name}`")) }
        });
        let spawned = dressed.and_then(|()| {
            self.attach(&member)?;
            let plan = &self.plan.prefabs[prefab];
            let words = Some(&member).filter(|member| member.avatar.is_alive()).ok_or(FREED)?.read(&plan.layout);
            let id = self.with_server(|server| Ok(server.spawn(plan.kind, remote, &Record::from_words(&words))?))?;
            member.avatar.pawn.as_ref().inspect(|pawn| {
                pawn.take_jump();
                pawn.share_look();
            });
            member.id.set(Some(id));
            member.echo.replace(words.clone());
            member.words.replace(words);
            Ok(())
        });
        if let Err(refusal) = spawned {
            self.roster.remove(&member);
            node.is_instance_valid().then(|| node.queue_free());
            return Err(refusal);
        }
        self.enrol(&member);
        if owner != NOBODY && member.avatar.pawn.is_some() && !self.plan.prefabs[prefab].is_stepped() {
            Refusal::from(UNDRIVEN).of(format_args!("the prefab `{}`", self.plan.prefabs[prefab].name)).warn();
        }
        self.emit("spawned", vslice![node]);
        Ok(alive(&node).ok_or(FREED)?)
    }

    pub(super) fn hand_over(&self, member: &Member, owner: i64) -> Outcome {
        let (id, remote) = (member.id.get().ok_or("it is still being spawned")?, self.remote(owner)?);
        self.with_server(|server| Ok(server.set_owner(id, remote)?))?;
        self.assign(member, owner);
        member.avatar.pawn.as_ref().inspect(|pawn| pawn.share_look());
        self.emit("owner_changed", vslice![member.avatar.node]);
        Ok(())
    }

    /// Runs `test` with the others where a client saw them.
    pub(super) fn rewind(&self, client: i64, tick: Tick, seen: Seen, test: &Callable) -> Outcome<Variant> {
        let past = self.with_server(|server| {
            // The host sees the present.
            let past = (self.local.get() != Some(client)).then(|| server.past(client_id(client), tick, seen));
            let kinds = past.iter().flat_map(|past| self.plan.prefabs.iter().map(|prefab| past.entities(prefab.kind)));
            Ok(kinds.flatten().collect::<Vec<_>>())
        })?;
        let mut moved = Vec::new();
        for (id, then) in past {
            let member = self.roster.get(id).filter(|member| member.owner.get() != client && member.avatar.is_alive());
            let Some(member) = member else { continue };
            let present = member.read(&self.plan.prefabs[member.prefab].layout);
            self.displace(&member, then.words());
            moved.push((member, present));
        }
        let outcome = test.call(&[]);
        moved.iter().for_each(|(member, present)| self.displace(member, present));
        Ok(outcome)
    }

    fn displace(&self, member: &Member, words: &[u32]) {
        member.avatar.write(&self.plan.prefabs[member.prefab].layout, words, 1.0, |column| column.declared.is_blended);
        if let Some(mut node) = alive(&member.avatar.node) {
            // Godot's physics would hear of the move only at the end of the frame.
            node.propagate_call_ex("force_update_transform").parent_first(true).done();
        }
    }

    /// The library knows nothing of the host.
    fn remote(&self, owner: i64) -> Outcome<Option<ClientId>> {
        self.with_server(|server| match owner {
            NOBODY => Ok(None),
            _ if self.local.get() == Some(owner) => Ok(None),
            _ if server.is_connected(client_id(owner)) => Ok(Some(client_id(owner))),
            _ => refuse(format!("there is no client {owner}")),
        })
    }

    fn receive_up(&self) -> Outcome {
        let events = self.with_host(|host| {
            host.steps = host.steps.wrapping_add(1);
            // Just past the tick's start, whatever the rounding.
            let now =
                Duration::from_secs(host.steps.into()) / host.server.settings().tick_rate + Duration::from_micros(1);
            self.now.set(now);
            host.socket.as_mut().map(|socket| socket.receive(now, &mut host.server)).transpose()?;
            Ok(std::iter::from_fn(|| host.server.poll_event()).collect::<Vec<_>>())
        })?;
        let is_reserved = |client| [Some(NOBODY), self.local.get()].contains(&Some(client_number(client)));
        for event in events {
            match event {
                ServerEvent::Joined { client, .. } if is_reserved(client) => {
                    Refusal::from(format!("a client was turned away for having the id {client}, which is taken")).log();
                    self.with_server(|server| {
                        server.disconnect(client);
                        Ok(())
                    })?;
                }
                ServerEvent::Joined { client, .. } => self.emit("client_joined", vslice![client_number(client)]),
                ServerEvent::Left { client, departure, .. } if !is_reserved(client) => {
                    let reason = if departure == Departure::TimedOut { "timed_out" } else { "disconnected" };
                    self.emit("client_left", vslice![client_number(client), StringName::from(reason)]);
                }
                ServerEvent::Refused { client, mismatch, .. } => {
                    godot_warn!("Surefoot: client {client} was refused: {mismatch}")
                }
                ServerEvent::OutOfRange { message: explanation, .. } => godot_warn!("Surefoot: {explanation}"),
                _ => {}
            }
        }
        for lane in &self.plan.lanes {
            for (client, message) in self.with_server(|server| Ok(lane.receive_up(server)))? {
                if !is_reserved(client) {
                    self.emit("message_from_client", vslice![lane.name, client_number(client), message]);
                }
            }
        }
        Ok(())
    }

    /// Looks at each player in turn, for settings of its own that the match ignores.
    fn audit_settings(&self, Tick(tick): Tick) {
        let Some(players) = self.plan.players.as_ref().filter(|_| tick.is_multiple_of(AUDIT_TICKS)) else { return };
        let mut owned = self.roster.all();
        owned.retain(|member| {
            self.plan.prefabs[member.prefab].is_player && member.owner.get() != NOBODY && member.avatar.is_alive()
        });
        let next = owned.get((tick / AUDIT_TICKS) as usize % owned.len().max(1));
        let Some(member) = next.filter(|member| !member.has_strayed.get()) else { return };
        if let Some(setting) = players.stray_setting(&member.avatar.node) {
            member.has_strayed.set(true);
            let reason = format!(
                "its own `{setting}` is ignored, as all players move by the prefab's controllers: edit the `settings` \
                 resource that they share, and do not replace it or set a controller's variables"
            );
            Refusal::from(reason).at(&member.avatar.node).log();
        }
    }

    /// Steps the world, the server's own characters, and all that a listen server's player owns.
    fn step_own(&self, tick: Tick) {
        let mut own = if self.local.get().is_some() { self.roster.all() } else { Vec::new() };
        own.retain(|member| member.owner.get() == HOST && member.avatar.is_alive());
        let input = self.local.get().map(|_| self.sample(&own));
        for member in own.iter().filter(|member| self.plan.prefabs[member.prefab].is_player) {
            member.avatar.pawn.as_ref().zip(input.as_ref()).inspect(|(pawn, input)| pawn.command(&input.words));
        }
        let held = |member: &Rc<Member>| {
            member.avatar.pawn.as_ref().filter(|_| self.plan.prefabs[member.prefab].is_player).map(|pawn| pawn.held())
        };
        let before: Vec<_> = own.iter().map(held).collect();
        self.plan.players.as_ref().inspect(|players| players.step_world(tick));
        let Some(input) = input else { return };
        for (member, before) in own.into_iter().zip(before) {
            let prefab = &self.plan.prefabs[member.prefab];
            if prefab.steppers.is_empty() || !member.avatar.is_alive() || self.is_over() {
                continue;
            }
            let wishes =
                self.run_script(prefab, &member.avatar, &mut member.read(&prefab.layout), &input, before, (tick, HOST));
            wishes.effects.into_iter().for_each(|(_, effect)| self.defer_effect(effect));
            for (prefab, words) in self.spawns(wishes.spawns) {
                let kind = self.plan.prefabs[prefab].kind;
                let id = self.with_server(|server| Ok(server.spawn(kind, None, &Record::from_words(&words))?));
                logged(id).inspect(|id| self.adopt(prefab, *id, HOST, words));
            }
            if wishes.teleports {
                logged(self.push_one(&member, true));
            }
            if wishes.despawns && member.avatar.is_alive() {
                member.avatar.node.clone().queue_free();
            }
        }
    }

    /// From the nodes to the server.
    fn push(&self) -> Outcome {
        self.roster.all().iter().try_for_each(|member| self.push_one(member, false))
    }

    pub(super) fn push_one(&self, member: &Member, is_jump: bool) -> Outcome {
        let (Some(id), prefab) = (member.id.get(), &self.plan.prefabs[member.prefab]) else { return Ok(()) };
        if !member.avatar.is_alive() || !self.with_server(|server| Ok(server.kind_name(id).is_some()))? {
            self.with_server(|server| Ok(server.despawn(id)))?;
            self.dismiss(member, Ending::Destroyed);
            return Ok(());
        }
        let edited = member.take_edits(&prefab.layout);
        let turn = member.avatar.pawn.as_ref().and_then(|pawn| pawn.take_turn());
        if let Some((players, look)) = self.plan.players.as_ref().zip(turn) {
            // A client that cannot take it is about to time out.
            _ = self.with_server(|server| players.turn_view(server, id, look));
        }
        let is_jump = member.avatar.pawn.as_ref().is_some_and(|pawn| pawn.take_jump()) || is_jump;
        let Some(words) = edited.or_else(|| is_jump.then(|| member.words.borrow().clone())) else { return Ok(()) };
        let set = if is_jump { Server::teleport } else { Server::set };
        self.with_server(|server| Ok(set(server, prefab.kind, id, &Record::from_words(&words))?))
    }

    /// From the server to the nodes, for all that clients' steps can have changed, spawned or despawned.
    fn pull(&self, is_wanted: impl Fn(Entity) -> bool) -> Outcome {
        let stepped = self.with_server(|server| {
            let owned = server.clients().flat_map(|client| server.owned_by(client).iter().map(move |&id| (client, id)));
            let state = |(client, id): (ClientId, Entity)| {
                let mut kinds = self.plan.prefabs.iter().enumerate();
                kinds.find_map(|(index, prefab)| Some((id, client_number(client), index, server.get(prefab.kind, id)?)))
            };
            Ok(owned.filter(|&(_, id)| is_wanted(id)).filter_map(state).collect::<Vec<_>>())
        })?;
        for (id, owner, prefab, state) in stepped {
            let (plan, words) = (&self.plan.prefabs[prefab], state.words().to_vec());
            match self.roster.get(id) {
                None if !self.is_over() => self.adopt(prefab, id, owner, words),
                Some(member) if plan.is_stepped() && member.avatar.is_alive() => {
                    member.avatar.pawn.as_ref().inspect(|pawn| {
                        pawn.load(&member.echo.borrow());
                        pawn.remember();
                    });
                    member.show(&plan.layout, words, 1.0);
                    member.echo.replace(member.read(&plan.layout));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn adopt(&self, prefab: usize, id: Entity, owner: i64, words: Vec<u32>) {
        let Some(member) = self.materialise(prefab, id, owner, words) else { return };
        member.echo.replace(member.read(&self.plan.prefabs[prefab].layout));
        self.emit("spawned", vslice![member.avatar.node]);
    }

    pub(super) fn owned_by(&self, client: i64) -> impl Iterator<Item = Rc<Member>> {
        self.roster.all().into_iter().filter(move |member| member.owner.get() == client && member.avatar.is_alive())
    }
}
