//! What both ends of a match do alike. The library's end is borrowed only while it works, so scripts can call back.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use surefoot::motion::Buttons;
use surefoot::net::{Step, Tick};
use surefoot::wire::{Record, Value};

use super::client::Guest;
use super::node::SurefootNet;
use super::plan::{Input, Plan, Prefab};
use super::players::Stepper;
use super::roster::{Avatar, Member, Roster};
use super::server::Host;
use super::step::{SurefootStep, Wishes};
use super::{HOST, NOBODY, client_number};
use crate::characters::Role;
use crate::controllers::share_settings;
use crate::placement::Across;
use crate::report::{Outcome, alive, call_script, emit, logged, refuse};

/// The key under which an entity's node holds its own id, which tells it from a duplicate, and its `SurefootNet`'s.
const NET_KEY: &str = "_surefoot_net";

pub(super) const FREED: &str = "the entity was freed as it was spawned";

pub(super) enum End {
    Server(Box<Host>),
    Client(Box<Guest>),
    Over,
}

/// Why an entity's node goes.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Destroyed,
    Hidden,
    Replaced,
    Stopped,
}

pub(super) struct Session {
    pub(super) net: Gd<SurefootNet>,
    pub(super) parent: Gd<Node>,
    pub(super) plan: Plan,
    pub(super) end: RefCell<End>,
    pub(super) roster: Roster,
    pub(super) is_server: bool,
    /// This machine's player, if it has one.
    pub(super) local: Cell<Option<i64>>,
    pub(super) tick: Cell<Tick>,
    pub(super) seen: Cell<i64>,
    pub(super) now: Cell<Duration>,
    /// What must wait until the end is not borrowed.
    later: RefCell<Vec<Box<dyn FnOnce()>>>,
}

impl Session {
    pub(super) fn new(net: Gd<SurefootNet>, parent: Gd<Node>, plan: Plan, end: End, local: Option<i64>) -> Rc<Self> {
        let is_server = matches!(end, End::Server(_));
        plan.players.as_ref().inspect(|players| players.open(is_server));
        Rc::new(Self {
            net,
            parent,
            plan,
            end: RefCell::new(end),
            roster: Roster::default(),
            is_server,
            local: Cell::new(local),
            tick: Cell::default(),
            seen: Cell::default(),
            now: Cell::default(),
            later: RefCell::default(),
        })
    }

    /// The match that a net manager is in.
    pub(super) fn of(net: InstanceId) -> Option<Rc<Self>> {
        Gd::<SurefootNet>::try_from_instance_id(net).ok()?.bind().session.clone()
    }

    pub(super) fn with_end<R>(&self, work: impl FnOnce(&mut End) -> Outcome<R>) -> Outcome<R> {
        let busy = "that cannot be done in a step or in a function that the netcode calls: in a step, use `step.once`";
        work(&mut *self.end.try_borrow_mut().map_err(|_| busy)?)
    }

    pub(super) fn is_over(&self) -> bool {
        self.end.try_borrow().is_ok_and(|end| matches!(*end, End::Over))
    }

    pub(super) fn emit(&self, signal: &str, arguments: &[Variant]) {
        if !self.is_over() && self.net.is_instance_valid() {
            emit(&self.net.clone().upcast(), signal, arguments);
        }
    }

    pub(super) fn defer(&self, work: impl FnOnce() + 'static) {
        self.later.borrow_mut().push(Box::new(work));
    }

    /// Sends the characters' signals, and runs the steps' effects.
    pub(super) fn announce(&self) {
        self.plan.players.as_ref().inspect(|players| players.announce(&|entity| self.roster.node(entity)));
        self.later.take().into_iter().take_while(|_| !self.is_over()).for_each(|work| work());
    }

    /// Hands datagrams to the game's own transport.
    pub(super) fn transmit(&self, datagrams: Vec<(i64, PackedByteArray)>) {
        for (peer, bytes) in datagrams {
            self.callable(|net| &net.send_function).inspect(|send| _ = send.call(vslice![peer, bytes]));
        }
    }

    pub(super) fn callable(&self, pick: fn(&SurefootNet) -> &Callable) -> Option<Callable> {
        self.net.is_instance_valid().then(|| pick(&self.net.bind()).clone()).filter(Callable::is_valid)
    }

    /// Frees the entities' nodes, and gives the world back.
    pub(super) fn close(&self) -> Outcome {
        // A socket says goodbye as it is dropped.
        self.with_end(|end| Ok(std::mem::replace(end, End::Over)))?;
        self.later.take();
        self.roster.all().iter().for_each(|member| self.dismiss(member, Ending::Stopped));
        self.plan.players.as_ref().inspect(|players| players.close());
        Ok(())
    }

    /// Makes the node of an entity, which is in the roster but not yet in the tree.
    pub(super) fn enlist(&self, prefab: usize, id: Option<surefoot::net::Entity>, owner: i64) -> Outcome<Rc<Member>> {
        let Prefab { scene, layout, name, steppers, is_player, template, .. } = &self.plan.prefabs[prefab];
        if !self.parent.is_instance_valid() {
            return refuse("the spawn parent has been freed");
        }
        let mut node = scene.instantiate().ok_or_else(|| format!("the prefab `{name}` cannot be instantiated"))?;
        mark(&mut node, self.net.instance_id_unchecked());
        if let Some(template) = alive(&template.node).filter(|_| *is_player) {
            share_settings(&template, &node);
        }
        if !self.is_server {
            // It is placed in every frame.
            node.set_physics_interpolation_mode(godot::classes::node::PhysicsInterpolationMode::OFF);
        }
        let avatar = Avatar::new(node.clone(), layout, steppers).inspect_err(|_| node.queue_free())?;
        let (words, echo, has_strayed) = Default::default();
        let member =
            Rc::new(Member { avatar, prefab, id: Cell::new(id), owner: Cell::default(), words, echo, has_strayed });
        self.assign(&member, owner);
        self.enrol(&member);
        Ok(member)
    }

    /// Puts an entity in the roster, under the id that it now has.
    pub(super) fn enrol(&self, member: &Rc<Member>) {
        self.roster.add(member);
        let players = self.plan.players.as_ref().filter(|_| self.plan.prefabs[member.prefab].is_player);
        let solid = players.zip(member.id.get()).and_then(|(players, id)| players.solid_of(id));
        member.avatar.pawn.as_ref().inspect(|pawn| pawn.set_solid(solid));
    }

    /// Makes the node of an entity that the library already has.
    pub(super) fn materialise(
        &self,
        prefab: usize,
        id: surefoot::net::Entity,
        owner: i64,
        words: Vec<u32>,
    ) -> Option<Rc<Member>> {
        let member = logged(self.enlist(prefab, Some(id), owner))?;
        let layout = &self.plan.prefabs[prefab].layout;
        member.show(layout, words, 1.0);
        logged(self.attach(&member))?;
        if let Some(pawn) = &member.avatar.pawn {
            pawn.show(1.0);
            pawn.remember();
            pawn.share_look();
        }
        member.avatar.is_alive().then_some(member)
    }

    /// The node's setters have run by now, and may have freed anything.
    pub(super) fn attach(&self, member: &Member) -> Outcome {
        let node = alive(&member.avatar.node).ok_or(FREED)?;
        alive(&self.parent).ok_or("the spawn parent has been freed")?.add_child(&node);
        Ok(())
    }

    pub(super) fn dismiss(&self, member: &Member, ending: Ending) {
        let reason = StringName::from(match ending {
            Ending::Destroyed => "destroyed",
            Ending::Hidden => "hidden",
            Ending::Replaced => "replaced",
            Ending::Stopped => "stopped",
        });
        if let Some((node, net)) = alive(&member.avatar.node).zip(alive(&self.net)) {
            emit(&net.upcast(), "despawned", vslice![node, reason]);
        }
        self.roster.remove(member);
        alive(&member.avatar.node).iter_mut().for_each(|node| node.queue_free());
    }

    pub(super) fn assign(&self, member: &Member, owner: i64) {
        member.owner.set(owner);
        let role = match owner {
            _ if !self.is_server => Role::Replica,
            _ if !self.plan.prefabs[member.prefab].is_player => Role::Local,
            NOBODY => Role::Local,
            HOST if self.local.get().is_some() => Role::Commanded,
            _ => Role::Served,
        };
        let Some(pawn) = &member.avatar.pawn else { return };
        pawn.set_role(role, self.local.get() == Some(owner));
        // The host's player must move as the clients' do.
        let template = self.plan.prefabs[member.prefab].template.node.instance_id_unchecked();
        pawn.set_model(matches!(role, Role::Commanded | Role::Served).then_some(template));
    }

    /// This machine's input for a tick: the command of the player among `own`, and the game's fields.
    pub(super) fn sample(&self, own: &[Rc<Member>]) -> Input {
        let mut words = self.plan.input.blank();
        let player = own.iter().find(|member| self.plan.prefabs[member.prefab].is_player);
        player.and_then(|player| player.avatar.pawn.as_ref()).inspect(|pawn| pawn.sample(&mut words));
        if let Some(sample) = self.callable(|net| &net.sample_input) {
            let packed = self.plan.input.pack_returned(&sample.call(&[]), &mut words);
            logged(packed.map_err(|refusal| refusal.of("sample_input")));
        }
        Input::from_words(&words)
    }

    /// `greet` makes the nodes of what earlier steps have spawned. A step should find its `@onready` variables.
    pub(super) fn step_all(&self, greet: impl Fn() -> Outcome) -> Outcome {
        self.plan.prefabs.iter().filter(|prefab| prefab.is_stepped()).try_for_each(|prefab| {
            greet()?;
            self.with_end(|end| {
                match end {
                    End::Server(host) => self.step_kind(prefab, Stepper::Server(&mut host.server)),
                    End::Client(guest) => self.step_kind(prefab, Stepper::Client(&mut guest.client)),
                    End::Over => {}
                }
                Ok(())
            })
        })
    }

    fn step_kind(&self, prefab: &Prefab, stepper: Stepper) {
        let mut after = |words: &mut [u32], input: &Input, before: Buttons, step: &Step| {
            self.step_one(prefab, words, input, Some(before), step);
        };
        let plain = |record: &mut Record, input: &Input, step: &Step| {
            let mut words = record.words().to_vec();
            self.step_one(prefab, &mut words, input, None, step);
            *record = Record::from_words(&words);
        };
        match (stepper, self.plan.players.as_ref().filter(|_| prefab.is_player)) {
            (stepper, Some(players)) => players.step(stepper, prefab.kind, &mut after),
            (Stepper::Server(server), None) => server.step(prefab.kind, plain),
            (Stepper::Client(client), None) => client.step(prefab.kind, plain),
        }
    }

    fn step_one(&self, prefab: &Prefab, words: &mut [u32], input: &Input, before: Option<Buttons>, step: &Step) {
        if prefab.steppers.is_empty() {
            return;
        }
        let member = self.roster.get(step.entity).filter(|member| member.avatar.is_alive());
        let avatar = member.as_ref().map_or(&prefab.template, |member| &member.avatar);
        let wishes = self.run_script(prefab, avatar, words, input, before, (step.tick, client_number(step.owner)));
        member.as_ref().inspect(|member| *member.words.borrow_mut() = words.to_vec());
        for (key, effect) in wishes.effects.into_iter().filter(|_| member.is_some()) {
            step.once(key).inspect(|_| self.defer_effect(effect));
        }
        for (prefab, words) in self.spawns(wishes.spawns) {
            step.spawn(self.plan.prefabs[prefab].kind, &Record::from_words(&words));
        }
        wishes.teleports.then(|| step.teleport());
        wishes.despawns.then(|| step.despawn());
    }

    /// `before` is what a player held before its controller took this tick.
    pub(super) fn run_script(
        &self,
        prefab: &Prefab,
        avatar: &Avatar,
        words: &mut [u32],
        input: &Input,
        before: Option<Buttons>,
        (tick, client): (Tick, i64),
    ) -> Wishes {
        avatar.pawn.as_ref().inspect(|pawn| pawn.set_in_step(true));
        // Every field, so that nothing of another tick and no digit beyond an `f32`'s is left in the node.
        avatar.write(&prefab.layout, words, 1.0, |_| true);
        let players = self.plan.players.as_ref();
        let (movement, held) = players.map(|players| players.wish(input)).unwrap_or_default();
        let mut step = Gd::from_object(SurefootStep {
            tick: tick.0 as i64,
            delta: 1.0 / self.plan.protocol.settings().tick_rate as f32,
            input: self.sanitised(input),
            client,
            movement: movement.across(),
            held,
            edges: before.zip(avatar.pawn.as_ref()).map(|(before, pawn)| [before, pawn.held()]),
            wishes: Wishes::default(),
        });
        let present = players.map(|players| players.visit(tick.0));
        for node in avatar.steppers.iter().filter_map(alive) {
            call_script(&node.upcast(), "_net_step", vslice![step]);
        }
        avatar.pawn.as_ref().inspect(|pawn| pawn.set_in_step(false));
        players.zip(present).inspect(|(players, present)| _ = players.visit(*present));
        logged(avatar.read(&prefab.layout, words).map_err(|refusal| refusal.of(&prefab.name)));
        let mut wishes = std::mem::take(&mut step.bind_mut().wishes);
        // The owner's own step has turned its view.
        avatar.pawn.as_ref().and_then(|pawn| pawn.take_turn());
        wishes.teleports |= avatar.pawn.as_ref().is_some_and(|pawn| pawn.take_jump());
        wishes
    }

    /// Only scripts read an input's fields, so here this also covers a listen server's own player.
    fn sanitised(&self, input: &Input) -> VarDictionary {
        let layout = &self.plan.input;
        let Some(sanitise) = self.callable(|net| &net.sanitise_input) else { return layout.unpack(&input.words) };
        let mut words = layout.blank();
        let legal = layout.pack_returned(&sanitise.call(vslice![layout.unpack(&input.words)]), &mut words);
        layout.unpack(
            &logged(legal.map_err(|refusal| refusal.of("sanitise_input"))).map_or_else(|| layout.blank(), |()| words),
        )
    }

    pub(super) fn defer_effect(&self, effect: Callable) {
        self.defer(move || _ = effect.is_valid().then(|| effect.call(&[])));
    }

    /// The prefab and the state of each spawn that a step asked for.
    pub(super) fn spawns(&self, wished: Vec<(StringName, AnyDictionary)>) -> impl Iterator<Item = (usize, Vec<u32>)> {
        let state = |(name, fields): (StringName, AnyDictionary)| -> Outcome<_> {
            let index = self.plan.prefab(&name)?;
            let mut words = self.plan.prefabs[index].defaults.clone();
            self.plan.prefabs[index].layout.pack(&fields, &mut words).map_err(|refusal| refusal.of(name))?;
            Ok((index, words))
        };
        wished.into_iter().filter_map(move |wish| logged(state(wish).map_err(|refusal| refusal.of("step.spawn"))))
    }
}

pub(super) fn mark(entity: &mut Gd<Node>, net: InstanceId) {
    let ids = PackedInt64Array::from([entity.instance_id().to_i64(), net.to_i64()]);
    entity.set_meta(NET_KEY, &ids.to_variant());
}

pub(super) fn net_of(entity: &Gd<Node>) -> Option<Gd<SurefootNet>> {
    let ids: PackedInt64Array = entity.has_meta(NET_KEY).then(|| entity.get_meta(NET_KEY))?.try_to().ok()?;
    let net = ids.get(1).filter(|_| ids.get(0) == Some(entity.instance_id().to_i64()))?;
    Gd::try_from_instance_id(InstanceId::try_from_i64(net)?).ok()
}
