//! Keeps a character's state and its node in step, whichever of them changed.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::prelude::*;
use surefoot::collide::{Cache, SolidId};
use surefoot::glam::Vec3;
use surefoot::motion::{Buttons, Look};
use surefoot::wire::Wire;

use super::movement::{NodeOf, Post};
use super::{DriverOf, Listener, Movement, Pawn, Role};
use crate::controllers::Build;
use crate::input::SurefootInput;
use crate::placement::Placement;
use crate::report::{Outcome, Refusal, alive, emit, logged, refuse};
use crate::revision::{Revision, Sources};
use crate::world::{Dimension, Member, Realm};

pub(crate) struct Puppet<M: Movement> {
    pub(super) node: OnceCell<NodeOf<M>>,
    post: RefCell<Option<Rc<Post<M>>>>,
    pub(crate) state: Cell<M::State>,
    before: Cell<M::State>,
    pub(super) command: Cell<M::Command>,
    pub(super) last_command: Cell<M::Command>,
    pub(super) auto_step: Cell<bool>,
    /// Whether a script has stepped or restored it since its world's last tick.
    is_fresh: Cell<bool>,
    /// A replica's drawn velocity.
    pace: Cell<Vec3>,
    /// The mass that scripts last heard of.
    told_mass: Cell<Option<f32>>,
    told_controller: RefCell<Option<String>>,
    events: RefCell<M::Events>,
    /// The character whose controllers move it, if not its own.
    model: Cell<Option<InstanceId>>,
    solid: Cell<Option<SolidId>>,
    /// Whether its `_net_step` is running.
    is_in_step: Cell<bool>,
    driver: RefCell<Option<Rc<DriverOf<M>>>>,
    sources: RefCell<Sources>,
    pub(super) children: Revision,
    cache: RefCell<Cache>,
    /// The node's own transform as it was last left. There is none until the character has been placed.
    shown: Cell<Option<Placement>>,
    /// Where in the world the node was when it left the tree.
    left_at: Cell<Option<Vec3>>,
    pub(super) turns_node: Cell<bool>,
    has_jumped: Cell<bool>,
    is_switching: Cell<bool>,
    turned: Cell<Option<Look>>,
    role: Cell<Role>,
    is_mine: Cell<bool>,
    fraction: Cell<f32>,
    /// The last drives it. One that replaces another comes before that is freed.
    inputs: RefCell<Vec<Gd<SurefootInput>>>,
    listeners: RefCell<Vec<Weak<Listener<M>>>>,
}

impl<M: Movement> Default for Puppet<M> {
    fn default() -> Self {
        Self {
            node: OnceCell::new(),
            post: RefCell::default(),
            state: Cell::new(M::blank()),
            before: Cell::new(M::blank()),
            command: Cell::default(),
            last_command: Cell::default(),
            auto_step: Cell::new(true),
            is_fresh: Cell::default(),
            pace: Cell::default(),
            told_mass: Cell::default(),
            told_controller: RefCell::default(),
            events: RefCell::default(),
            model: Cell::default(),
            solid: Cell::default(),
            is_in_step: Cell::default(),
            driver: RefCell::default(),
            sources: RefCell::default(),
            children: Revision::default(),
            cache: RefCell::default(),
            shown: Cell::default(),
            left_at: Cell::default(),
            turns_node: Cell::new(true),
            has_jumped: Cell::default(),
            is_switching: Cell::default(),
            turned: Cell::default(),
            role: Cell::default(),
            is_mine: Cell::new(true),
            fraction: Cell::new(1.0),
            inputs: RefCell::default(),
            listeners: RefCell::default(),
        }
    }
}

impl<M: Movement> Puppet<M> {
    pub(super) fn enter(self: &Rc<Self>) {
        let Some(node) = self.plain_node() else { return };
        let realm = logged(Realm::above(&node).map_err(|refusal| refusal.at(&node)));
        self.post.replace(realm.map(|realm| Rc::new(Post { number: realm.join(self.clone()), realm })));
        self.sources.take();
        // Below another parent, the same transform is another place.
        if self.left_at.take().is_some_and(|origin| Some(origin) != self.origin()) {
            self.shown.set(self.shown.get().map(|shown| Placement { origin: Vec3::NAN, ..shown }));
        }
    }

    pub(super) fn leave(&self) {
        self.left_at.set(self.origin());
        self.post.take().inspect(|post| post.realm.leave(post.number));
    }

    pub(crate) fn realm(&self) -> Option<Rc<Realm<M::Dimension>>> {
        Some(self.post.borrow().as_ref()?.realm.clone())
    }

    /// Built again after any edit. Settings that are refused leave the old ones in force.
    pub(crate) fn driver(&self) -> Option<Rc<DriverOf<M>>> {
        if self.sources.borrow().are_stale() {
            let (node, realm) = (self.plain_node()?, self.realm());
            let rate = realm.as_ref().map_or(60, |realm| realm.tick_rate());
            let mut build = Build::new(rate, realm.as_ref().map(|realm| realm.rulebook()).unwrap_or_default());
            realm.iter().map(|realm| &realm.revision).chain([&self.children]).for_each(|own| build.sources.add(own));
            let model = self.model.get().and_then(|model| Gd::try_from_instance_id(model).ok());
            let built = M::build(&mut build, model.as_ref().unwrap_or(&node));
            if let Some(driver) = logged(built.map_err(|refusal| refusal.at(&node))) {
                // The controller that it starts under is no change.
                self.told_controller.borrow_mut().get_or_insert_with(|| M::active(&driver, &self.state.get()).into());
                self.driver.replace(Some(Rc::new(driver)));
            }
            self.sources.replace(build.sources);
        }
        self.driver.borrow().clone()
    }

    pub(crate) fn edit<R>(&self, change: impl FnOnce(&mut M::State) -> R) -> R {
        let mut state = self.state.get();
        let result = change(&mut state);
        self.state.set(state);
        result
    }

    /// A client's copy only shows the server's, but for the step that it predicts.
    pub(super) fn is_in_charge(&self) -> bool {
        self.role.get() != Role::Replica || self.is_in_step.get()
    }

    pub(super) fn may_set(&self, property: &str) -> bool {
        if let Some(node) = self.plain_node().filter(|_| !self.is_in_charge()) {
            Refusal::from(format!("only the server sets `{property}`, or a `_net_step`")).at(&node).warn();
        }
        self.is_in_charge()
    }

    /// The body or the character that a solid is. Who steps a character decides how it numbers the others.
    pub(super) fn node_of(&self, solid: SolidId) -> Option<Gd<Node>> {
        let realm = self.realm()?;
        match self.role.get() {
            // Only its owner is sent what it stands on.
            Role::Replica if !self.is_mine.get() => None,
            _ if solid.as_character().is_none() => realm.node_of(solid),
            Role::Local | Role::Commanded => realm.node_of(solid),
            Role::Served | Role::Replica => realm.player_of(solid),
        }
    }

    pub(super) fn teleport(&self, position: Vec3) {
        self.take_edits();
        self.jump_to(position);
        self.show(1.0);
        self.tell_of_edit();
    }

    pub(super) fn switch(&self, select: impl FnOnce(&DriverOf<M>, &mut M::State) -> Outcome) {
        let Some(driver) = self.driver() else { return };
        let was_switching = self.is_switching.replace(true);
        let outcome = match was_switching {
            true => refuse("its `controller` cannot be set in `_activate`"),
            false => self.edit(|state| select(&driver, state)),
        };
        self.is_switching.set(was_switching);
        outcome.err().zip(self.plain_node()).into_iter().for_each(|(refusal, node)| refusal.at(&node).log());
    }

    pub(super) fn restore(&self, words: &[u32]) {
        let (old, was_placed) = (self.state.get(), self.shown.get().is_some());
        self.load(words);
        // One that is only shown moves by this, and any other jumps.
        self.before.set(if was_placed && !self.auto_step.get() { old } else { self.state.get() });
        self.is_fresh.set(true);
        self.show(1.0);
        self.tell_of_edit();
    }

    /// Steps it alone through a tick of its world.
    pub(super) fn simulate(&self, command: M::Command, tick: u64, is_quiet: bool) -> Outcome {
        let post = self.post.borrow().clone().ok_or_else(|| format!("it must be below a {}", M::Dimension::WORLD))?;
        let events = post.realm.step_one(self, tick, || {
            let driver = self.driver.borrow().clone();
            driver.map(|driver| self.advance(command, &driver, &post))
        })?;
        let events = events.ok_or("it has no controller that works")?;
        self.is_fresh.set(true);
        if !is_quiet {
            self.follow(&events);
            self.tell(&events);
        }
        Ok(())
    }

    pub(super) fn drawn_velocity(&self) -> Vec3 {
        if self.role.get() == Role::Replica {
            return self.pace.get();
        }
        let rate = self.realm().map_or(0, |realm| realm.tick_rate());
        (M::position(&self.state.get()) - M::position(&self.before.get())) * rate as f32
    }

    /// The state between its last two ticks, as Godot draws nodes, and how far between them that is.
    pub(crate) fn drawn(&self) -> (M::State, f32) {
        let is_blended = self.role.get() != Role::Replica
            && self.plain_node().is_some_and(|node| node.is_physics_interpolated_and_enabled());
        if !is_blended {
            return (self.state.get(), self.fraction.get());
        }
        let fraction = Engine::singleton().get_physics_interpolation_fraction() as f32;
        (M::blend(self.before.get(), self.state.get(), fraction), fraction)
    }

    /// The player's own devices, if they drive it.
    pub(crate) fn input(&self) -> Option<Gd<SurefootInput>> {
        self.inputs.borrow().last().cloned().filter(|_| self.is_mine.get())
    }

    pub(crate) fn listen(&self, listener: &Rc<Listener<M>>) {
        let mut listeners = self.listeners.borrow_mut();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Rc::downgrade(listener));
    }

    /// Turns the view with a platform. It cannot wait for the signals, as the next tick of this frame samples first.
    pub(crate) fn follow(&self, events: &M::Events) {
        self.input().inspect(|input| M::follow(&mut input.clone().bind_mut(), events));
    }

    pub(crate) fn tell(&self, events: &M::Events) {
        self.listeners.borrow().iter().filter_map(Weak::upgrade).for_each(|listener| listener(events));
        if let Some(node) = self.plain_node().filter(|_| self.realm().is_some()) {
            M::announce(events, &node, self);
        }
        self.tell_of_edit();
    }

    /// A replica's state goes back and forth in replays, so only its picture counts.
    pub(super) fn tell_of_edit(&self) {
        if self.role.get() != Role::Replica {
            self.tell_of_mass();
            self.tell_of_controller();
        }
    }

    fn tell_of_controller(&self) {
        if let Some((name, node)) = self.untold_controller().and_then(|name| Some((name, self.plain_node()?))) {
            let argument = StringName::from(&name);
            self.told_controller.replace(Some(name));
            emit(&node, "controller_changed", vslice![argument]);
        }
    }

    fn untold_controller(&self) -> Option<String> {
        let driver = self.driver.borrow();
        let name = M::active(driver.as_ref()?, &self.state.get());
        (self.told_controller.borrow().as_deref() != Some(name)).then(|| name.to_owned())
    }

    fn has_untold(&self) -> bool {
        self.untold_mass().is_some() || self.untold_controller().is_some()
    }

    fn tell_of_mass(&self) {
        if let Some((node, change)) = self.untold_mass().and_then(|change| Some((self.plain_node()?, change))) {
            self.told_mass.set(Some(M::mass(&self.state.get())));
            emit(&node, "mass_changed", vslice![change]);
        }
    }

    fn untold_mass(&self) -> Option<f32> {
        Some(M::mass(&self.state.get()) - self.told_mass.get()?).filter(|change| *change != 0.0)
    }

    fn advance(&self, command: M::Command, driver: &DriverOf<M>, post: &Post<M>) -> M::Events {
        let mut state = self.state.get();
        self.before.set(state);
        self.last_command.set(command);
        let events = self.cache.borrow_mut().serve(|| M::step(&mut state, command, driver, post));
        self.state.set(state);
        self.write_node();
        self.stand_in_crowd();
        events
    }

    fn plain_node(&self) -> Option<Gd<Node>> {
        self.live_node().map(Gd::upcast)
    }

    fn live_node(&self) -> Option<NodeOf<M>> {
        self.node.get().and_then(alive)
    }

    fn origin(&self) -> Option<Vec3> {
        self.live_node().map(|node| M::Dimension::placement(&node).origin)
    }

    fn jump_to(&self, position: Vec3) {
        let Some((mut node, driver)) = self.plain_node().zip(self.driver()) else { return };
        if !position.is_finite() {
            return Refusal::from("it was put somewhere that is not finite").at(&node).log();
        }
        self.edit(|state| M::put(state, position, &driver));
        self.before.set(self.state.get());
        self.has_jumped.set(true);
        self.left_at.take();
        self.write_node();
        node.reset_physics_interpolation();
    }

    fn write_node(&self) {
        let Some(mut node) = self.live_node() else { return };
        M::show(&self.state.get(), &mut node, self.turns_node.get());
        self.shown.set(Some(M::Dimension::local_placement(&node)));
        // The mass that it starts with is no change.
        self.told_mass.set(self.told_mass.get().or_else(|| Some(M::mass(&self.state.get()))));
    }

    pub(super) fn next_command(&self) -> M::Command {
        self.input().map_or(self.command.get(), |mut input| M::sample(&mut input.bind_mut(), &self.state.get()))
    }
}

impl<M: Movement> Member for Puppet<M> {
    fn node(&self) -> Option<Gd<Node>> {
        self.plain_node()
    }

    fn solid(&self) -> Option<SolidId> {
        self.solid.get()
    }

    fn prepare(&self) -> bool {
        let driver = self.driver();
        if self.role.get() != Role::Replica {
            self.take_edits();
        }
        driver.is_some_and(|driver| driver.is_blocked)
    }

    fn stand_in_crowd(&self) {
        let (post, driver) = (self.post.borrow(), self.driver.borrow());
        let Some((post, driver)) = post.as_ref().zip(driver.as_ref()) else { return };
        if let Some(crowd) = &mut *post.realm.crowd.borrow_mut() {
            M::stand(&self.state.get(), driver, crowd, post.number);
        }
    }

    fn step(&self) -> bool {
        let (post, driver) = (self.post.borrow().clone(), self.driver.borrow().clone());
        let (role, is_fresh) = (self.role.get(), self.is_fresh.take());
        if matches!(role, Role::Served | Role::Replica) {
            return role == Role::Served && self.untold_controller().is_some();
        }
        let is_stepped = (self.auto_step.get() || role == Role::Commanded)
            && self.plain_node().is_some_and(|node| node.can_process());
        let Some((post, driver)) = post.zip(driver).filter(|_| is_stepped) else {
            (!is_fresh).then(|| self.remember());
            return self.has_untold();
        };
        let command = if role == Role::Local { self.next_command() } else { self.command.get() };
        let events = self.advance(command, &driver, &post);
        self.follow(&events);
        let is_eventful = events != M::Events::default() || self.has_untold();
        if is_eventful {
            self.events.replace(events);
        }
        is_eventful
    }

    fn announce(&self) {
        self.tell(&self.events.take());
    }
}

impl<M: Movement> Pawn for Puppet<M> {
    fn add_input(&self, input: Gd<SurefootInput>) {
        self.inputs.borrow_mut().push(input);
    }

    fn remove_input(&self, input: &Gd<SurefootInput>) {
        self.inputs.borrow_mut().retain(|other| other != input);
    }

    fn is_mine(&self) -> bool {
        self.is_mine.get()
    }

    fn set_role(&self, role: Role, is_mine: bool) {
        self.role.set(role);
        self.is_mine.set(is_mine);
    }

    fn set_model(&self, model: Option<InstanceId>) {
        if self.model.replace(model) != model {
            self.children.raise();
        }
    }

    fn set_solid(&self, solid: Option<SolidId>) {
        self.solid.set(solid);
    }

    fn set_in_step(&self, is_in_step: bool) {
        self.is_in_step.set(is_in_step);
    }

    fn take_edits(&self) {
        let Some(node) = self.live_node() else { return };
        let (now, last) = (M::Dimension::local_placement(&node), self.shown.get());
        if Some(now) == last || self.driver().is_none() {
            return;
        }
        let placement = M::Dimension::placement(&node);
        if now.is_turned_from(last.unwrap_or_default()) && self.turns_node.get() && placement.is_finite() {
            self.edit(|state| M::face(state, placement));
            self.share_look();
        }
        if last.is_none_or(|last| now.origin != last.origin) {
            self.jump_to(placement.origin);
        }
        self.write_node();
    }

    fn take_jump(&self) -> bool {
        self.has_jumped.take()
    }

    fn store(&self, words: &mut [u32]) {
        self.state.get().store(&mut words[..M::State::WORDS]);
    }

    fn load(&self, words: &[u32]) {
        self.state.set(Wire::load(&words[..M::State::WORDS]));
    }

    fn show(&self, fraction: f32) {
        self.fraction.set(fraction);
        self.write_node();
    }

    fn finish_picture(&self, velocity: Vec3) {
        self.pace.set(velocity);
        self.tell_of_mass();
        self.driver().inspect(|_| self.tell_of_controller());
    }

    fn held(&self) -> Buttons {
        M::held(&self.state.get())
    }

    fn remember(&self) {
        self.before.set(self.state.get());
    }

    fn share_look(&self) {
        self.turned.set(M::look(&self.state.get()).inspect(|look| self.turn_view(*look)));
    }

    fn take_turn(&self) -> Option<Look> {
        self.turned.take()
    }

    fn turn_view(&self, look: Look) {
        self.command.set(M::aim(self.command.get(), look));
        self.inputs.borrow_mut().iter_mut().for_each(|input| input.bind_mut().sampler.look = look);
    }

    fn sample(&self, words: &mut [u32]) {
        self.last_command.set(self.next_command());
        self.last_command.get().store(&mut words[..M::Command::WORDS]);
    }

    fn command(&self, words: &[u32]) {
        self.command.set(Wire::load(&words[..M::Command::WORDS]));
    }
}
