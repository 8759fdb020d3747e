//! What a world node holds, and its tick. Scripts run in the middle of one, so nothing here is borrowed mutably then.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use surefoot::collide::SolidId;
use surefoot::motion::Rulebook;

use super::bodies::Survey;
use super::ledger::Ledger;
use super::{Dimension, Stage, marks};
use crate::characters::is_character;
use crate::report::{Outcome, emit, logged, refuse};
use crate::revision::{Revision, Sources};
use crate::rules::SurefootRulebook;

const NO_SOLIDS: &str = "it has no solids: put the level below it, with collision shapes, or `use_collision` on CSG";

/// A character, as its world sees it.
pub(crate) trait Member {
    fn node(&self) -> Option<Gd<Node>>;
    /// What the players that a match steps know it as.
    fn solid(&self) -> Option<SolidId>;
    /// Takes in edits. Returns whether it is blocked by other characters.
    fn prepare(&self) -> bool;
    fn stand_in_crowd(&self);
    /// Returns whether it has anything to announce.
    fn step(&self) -> bool;
    fn announce(&self);
}

pub(crate) struct Realm<D: Dimension> {
    root: Cell<Option<InstanceId>>,
    pub(crate) ledger: RefCell<Ledger<D>>,
    /// The one that is being stepped or replayed, or else the last.
    pub(crate) tick: Cell<u64>,
    /// Nodes that came, went or were edited, in that order.
    news: RefCell<Vec<InstanceId>>,
    /// A character's place here is its number in the crowd.
    members: RefCell<Vec<Option<Rc<dyn Member>>>>,
    pub(crate) crowd: RefCell<Option<D::Crowd>>,
    rules: RefCell<Rules>,
    /// Raised when every controller must be built again.
    pub(crate) revision: Revision,
    is_stepping: Cell<bool>,
}

#[derive(Default)]
struct Rules {
    resource: Option<Gd<SurefootRulebook>>,
    rulebook: Rulebook,
    sources: Sources,
    hash: Option<[u32; 3]>,
}

impl<D: Dimension> Default for Realm<D> {
    fn default() -> Self {
        Self {
            root: Cell::default(),
            ledger: RefCell::new(Ledger::new(60).expect("the rate is in range")),
            tick: Cell::default(),
            news: RefCell::default(),
            members: RefCell::default(),
            crowd: RefCell::default(),
            rules: RefCell::default(),
            revision: Revision::default(),
            is_stepping: Cell::default(),
        }
    }
}

impl<D: Dimension> Realm<D> {
    /// The nearest world above a node.
    pub(crate) fn above(node: &Gd<Node>) -> Outcome<Rc<Self>> {
        let found = std::iter::successors(node.get_parent(), |node| node.get_parent()).find_map(|node| D::realm(&node));
        found.ok_or_else(|| format!("it must be below a {}", D::WORLD).into())
    }

    pub(super) fn set_root(&self, root: InstanceId) {
        self.root.set(Some(root));
    }

    pub(crate) fn root(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.root.get()?).ok()
    }

    pub(crate) fn tick_rate(&self) -> u32 {
        self.ledger.try_borrow().map_or_else(|_| physics_rate(), |ledger| ledger.tick_rate)
    }

    pub(crate) fn is_in_match(&self) -> bool {
        self.ledger.try_borrow().is_ok_and(|ledger| !matches!(ledger.stage, Stage::Own(_)))
    }

    pub(crate) fn join(&self, member: Rc<dyn Member>) -> u32 {
        let mut members = self.members.borrow_mut();
        let number = members.iter().position(Option::is_none).unwrap_or(members.len());
        if number == members.len() {
            members.push(None);
        }
        members[number] = Some(member);
        number as u32
    }

    pub(crate) fn leave(&self, number: u32) {
        self.members.borrow_mut().get_mut(number as usize).map(Option::take);
        // A script may do this in the middle of a step, and the next tick makes the crowd anew in any case.
        if let Ok(Some(crowd)) = self.crowd.try_borrow_mut().as_deref_mut() {
            D::leave_crowd(crowd, number);
        }
    }

    /// The body that a solid is part of, or the character in this world's own crowd.
    pub(crate) fn node_of(&self, solid: SolidId) -> Option<Gd<Node>> {
        match solid.as_character() {
            Some(number) => self.members.borrow().get(number as usize)?.as_ref()?.node(),
            None => self.ledger.try_borrow().ok()?.body_of(solid),
        }
    }

    /// The character in a match's crowd, which is numbered by entities.
    pub(crate) fn player_of(&self, solid: SolidId) -> Option<Gd<Node>> {
        self.members.borrow().iter().flatten().find(|member| member.solid() == Some(solid))?.node()
    }

    pub(super) fn set_rulebook(&self, resource: Option<Gd<SurefootRulebook>>) {
        let mut rules = self.rules.borrow_mut();
        (rules.resource, rules.sources) = (resource, Sources::default());
    }

    pub(crate) fn rulebook(&self) -> Rulebook {
        self.rules.borrow().rulebook.clone()
    }

    /// Until the world is ready, its script may yet give it a rulebook.
    pub(crate) fn lacks_rule(&self, has: impl FnOnce(&SurefootRulebook) -> bool) -> bool {
        self.root().is_some_and(|root| root.is_node_ready())
            && !self.rules.borrow().resource.as_ref().is_some_and(|rulebook| has(&rulebook.bind()))
    }

    /// A node has come, is going, or was edited.
    pub(super) fn note(&self, node: &Gd<Node>) {
        let ancestry = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        // Shapes and paths are children of their body. Parts of CSG can lie deeper.
        let depth = if node.is_class("CSGShape3D") { usize::MAX } else { 2 };
        let body = ancestry.take(depth).find(D::is_body);
        let mut news = self.news.borrow_mut();
        // A world that never steps must not fill with the ids of nodes that are long gone.
        if news.len() == news.capacity() {
            let (mut seen, ledger) = (BTreeSet::new(), self.ledger.try_borrow());
            let is_known = |id| ledger.as_ref().map_or(true, |ledger| ledger.knows(id));
            news.retain(|&id| seen.insert(id) && (id.lookup_validity() || is_known(id)));
        }
        news.extend(body.map(|body| body.instance_id()));
    }

    pub(super) fn note_all(&self, top: &Gd<Node>) {
        self.note(top);
        self.news.borrow_mut().extend(bodies_below::<D>(top).iter().map(Gd::instance_id));
    }

    /// Brings the scene up to date for a query, unless that is a server's or a step's business.
    pub(crate) fn catch_up(&self) {
        if !self.is_in_match() {
            self.settle();
        }
    }

    /// Starts again from tick 0, with a scene of its own that every end would make alike.
    pub(crate) fn restart(&self) -> Outcome {
        let (Some(root), Ok(mut ledger)) = (self.root(), self.ledger.try_borrow_mut()) else {
            return refuse("that cannot be done in the middle of a step");
        };
        self.news.take();
        self.tick.set(0);
        self.revision.raise();
        let bodies = bodies_below::<D>(&root).into_iter().filter(|body| self.holds(body)).collect();
        ledger.restart(bodies, physics_rate()).map_err(|refusal| refusal.of("physics_ticks_per_second"))?;
        // Those that have moved since they were first seen are to jump there, and not to sweep.
        self.news.replace(ledger.strayed());
        self.refresh_rules();
        Ok(())
    }

    pub(super) fn step_alone(&self) -> Outcome {
        if self.is_in_match() || self.is_stepping.get() {
            return refuse("a world cannot be stepped during a step or a match");
        }
        if physics_rate() != self.tick_rate() && (10..=1000).contains(&physics_rate()) {
            self.restart()?;
        }
        self.settle();
        self.refresh_rules();
        self.open_tick(self.tick.get() + 1);
        self.step_members();
        Ok(())
    }

    /// Takes the bodies as they are into a tick.
    pub(crate) fn open_tick(&self, tick: u64) {
        self.tick.set(tick);
        if let Ok(mut ledger) = self.ledger.try_borrow_mut() {
            self.news.borrow_mut().extend(ledger.find_edits());
        }
        self.settle();
        if let Ok(mut ledger) = self.ledger.try_borrow_mut() {
            self.news.borrow_mut().extend(ledger.follow_bodies(tick));
        }
        self.place_bodies(1.0);
    }

    /// Steps the characters that no netcode does, and then tells scripts.
    pub(crate) fn step_members(&self) {
        self.is_stepping.set(true);
        let members = self.muster();
        let eventful: Vec<_> = members.iter().filter(|member| member.step()).collect();
        eventful.into_iter().for_each(|member| member.announce());
        self.root().inspect(|root| emit(root, "ticked", vslice![self.tick.get() as i64]));
        self.is_stepping.set(false);
    }

    /// Runs one character's `step` in a tick of its own. The world stays in the tick that it is in.
    pub(crate) fn step_one<R>(&self, member: &dyn Member, tick: u64, step: impl FnOnce() -> R) -> Outcome<R> {
        // A step holds the ledger.
        if self.is_in_match() || self.ledger.try_borrow_mut().is_err() {
            return refuse("a character cannot be stepped alone during a step or a match");
        }
        self.settle();
        self.refresh_rules();
        if member.prepare() {
            self.muster();
        }
        let (was_stepping, present) = (self.is_stepping.replace(true), self.tick.replace(tick));
        let outcome = step();
        self.is_stepping.set(was_stepping);
        self.tick.set(present);
        Ok(outcome)
    }

    /// On a client: puts the bodies where the server has them.
    pub(crate) fn show(&self, tick: u64, fraction: f32) {
        self.tick.set(tick);
        self.news.take();
        self.place_bodies(fraction);
        let removed = self.ledger.try_borrow_mut().map(|mut ledger| ledger.take_removed(tick)).unwrap_or_default();
        for body in removed.into_iter().filter(Gd::is_instance_valid) {
            self.root().inspect(|root| emit(root, "body_removed", vslice![body]));
        }
    }

    /// What is wrong with the rules and the bodies below a world, for the editor.
    pub(super) fn check(&self, root: &Gd<Node>) -> Vec<Outcome> {
        let rules =
            self.rules.borrow().resource.clone().map(|rules| rules.bind().build(&mut Sources::default()).map(drop));
        let rate = Ledger::<D>::new(physics_rate()).map(drop).map_err(|refusal| refusal.of("physics_ticks_per_second"));
        let bodies = bodies_below::<D>(root).into_iter().filter(|body| self.holds(body));
        let survey = |body: Gd<Node>| Some(Survey::<D>::of(&body, D::placement(&body.clone().try_cast().ok()?)));
        let surveys: Vec<_> = bodies.filter_map(survey).collect();
        let is_empty = surveys.iter().all(|survey| survey.parts.is_empty()) && needs_solids(root);
        let empty = is_empty.then(|| refuse(NO_SOLIDS));
        let problems = surveys.into_iter().flat_map(Survey::problems).map(Err);
        rules.into_iter().chain([rate]).chain(empty).chain(problems).collect()
    }

    /// Readies every character for a step, and makes the crowd anew.
    fn muster(&self) -> Vec<Rc<dyn Member>> {
        let members: Vec<_> = self.members.borrow().iter().flatten().cloned().collect();
        let is_crowded = members.iter().filter(|member| member.prepare()).count() > 0;
        self.crowd.replace(is_crowded.then(D::Crowd::default));
        members.iter().filter(|_| is_crowded).for_each(|member| member.stand_in_crowd());
        members
    }

    fn settle(&self) {
        let Ok(mut ledger) = self.ledger.try_borrow_mut() else { return };
        let mut seen = BTreeSet::new();
        let news = self.news.take().into_iter().filter(|id| seen.insert(*id));
        let is_present = |id| Gd::try_from_instance_id(id).is_ok_and(|body| D::is_body(&body) && self.holds(&body));
        let edited = news.map(|id| (id, is_present(id))).filter(|&(id, is_present)| is_present || ledger.knows(id));
        let edited: Vec<_> = edited.collect();
        if !edited.is_empty() {
            ledger.settle(edited, self.tick.get());
        }
    }

    fn place_bodies(&self, fraction: f32) {
        let placements = self.ledger.try_borrow().map(|ledger| ledger.placements(self.tick.get(), fraction));
        let is_drawn_here = self.ledger.try_borrow().is_ok_and(|ledger| matches!(ledger.stage, Stage::Followed(_)));
        for (mut node, placement) in placements.into_iter().flatten().filter(|(node, _)| node.is_instance_valid()) {
            let mut body: Gd<Node> = node.clone().upcast();
            // With this on, an animatable body would take the move back until Godot's own physics has seen it.
            if body.get("sync_to_physics").booleanize() {
                body.set("sync_to_physics", &false.to_variant());
            }
            D::place(&mut node, placement);
            if is_drawn_here {
                body.reset_physics_interpolation();
            }
            self.ledger.try_borrow_mut().iter_mut().for_each(|ledger| ledger.note_placed(&node));
        }
    }

    fn refresh_rules(&self) {
        let mut rules = self.rules.borrow_mut();
        let hash = rules.resource.as_ref().map(|resource| resource.bind().contents_hash());
        if rules.hash == hash && !rules.sources.are_stale() {
            return;
        }
        let mut sources = Sources::default();
        sources.add(&Revision::default());
        let built =
            rules.resource.as_ref().map_or_else(|| Ok(Rulebook::default()), |own| own.bind().build(&mut sources));
        (rules.sources, rules.hash) = (sources, hash);
        if let Some(rulebook) = logged(built) {
            rules.rulebook = rulebook;
            self.revision.raise();
        }
    }

    /// Whether a body is this world's, and not a character's, another world's, or ignored.
    fn holds(&self, body: &Gd<Node>) -> bool {
        let mut ancestry = std::iter::successors(Some(body.clone()), |node| node.get_parent());
        let is_boundary =
            |node: &Gd<Node>| node.is_in_group(marks::IGNORED) || is_character(node) || node.is_class(D::WORLD);
        ancestry.find(is_boundary).is_some_and(|boundary| Some(boundary.instance_id()) == self.root.get())
    }
}

/// An arena has bounds of its own, and so a 2D world may be empty on purpose.
fn needs_solids(world: &Gd<Node>) -> bool {
    world.is_class("Node3D") || !world.find_children_ex("*").type_("SurefootCharacter2D").owned(false).done().is_empty()
}

fn physics_rate() -> u32 {
    Engine::singleton().get_physics_ticks_per_second() as u32
}

/// In the order of the tree.
fn bodies_below<D: Dimension>(top: &Gd<Node>) -> Vec<Gd<Node>> {
    let (mut bodies, mut waiting) = (Vec::new(), vec![top.clone()]);
    while let Some(node) = waiting.pop() {
        let start = waiting.len();
        waiting.extend(node.get_children().iter_shared());
        waiting[start..].reverse();
        bodies.extend(D::is_body(&node).then_some(node));
    }
    bodies
}
