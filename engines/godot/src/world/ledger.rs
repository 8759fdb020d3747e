//! Which solids each body is.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use surefoot::collide::SolidId;
use surefoot::glam::Mat3;

use super::Dimension;
use super::bodies::{self, Part, Signature, Survey};
use super::dimension::Change;
use crate::placement::Placement;
use crate::report::{Outcome, alive, logged};

/// With more solids than this that its world does not hold, a scene costs more to search than to make anew.
const MAX_LOOSE: usize = 512;
/// The most ids that a new world leaves unused so that other solids keep theirs.
const MAX_GAPS: usize = 4096;
/// How many bodies are checked for edits in each tick.
const CHECKS: usize = 32;
/// A moving body whose scale changes by more than this is surveyed again.
const RESCALED: f32 = 1e-3;

/// Who has the scene.
pub(crate) enum Stage<D: Dimension> {
    Own(D::Scene),
    /// A server's, whose changes go to the clients.
    Served(D::Players),
    /// A client's, which only the server changes.
    Followed(D::Players),
}

pub(crate) struct Ledger<D: Dimension> {
    pub(crate) stage: Stage<D>,
    pub(super) tick_rate: u32,
    entries: BTreeMap<InstanceId, Entry<D>>,
    bodies: BTreeMap<SolidId, InstanceId>,
    /// The bodies that are free or on a path.
    moving: BTreeSet<InstanceId>,
    loose: BTreeSet<SolidId>,
    last_checked: Option<InstanceId>,
    signature: Signature,
}

struct Entry<D: Dimension> {
    node: Gd<D::Node>,
    solids: Vec<Placed<D>>,
    has_path: bool,
    /// Where it was surveyed, which is where a path starts.
    home: Placement,
    /// Where its node last was.
    seen: Placement,
    signature: u64,
    /// Set once a move is refused, so that the log does not fill.
    is_stuck: bool,
}

struct Placed<D: Dimension> {
    /// It has none until it is in the scene.
    id: Option<SolidId>,
    part: Part<D>,
    pose: D::Pose,
    since: u64,
}

impl<D: Dimension> Placed<D> {
    /// Equal for two that are the same but for where they are. A path cannot be moved, so there the place counts too.
    fn likeness(&self, has_path: bool) -> Vec<u8> {
        let solid = self.part.solid.clone();
        let solid = if has_path { solid } else { D::posed(solid, D::Pose::default()) };
        postcard::to_allocvec(&(solid, self.part.local.origin.to_array())).unwrap_or_default()
    }
}

impl<D: Dimension> Ledger<D> {
    pub(super) fn new(tick_rate: u32) -> Outcome<Self> {
        Ok(Self {
            stage: Stage::Own(D::scene(Vec::new(), tick_rate)?),
            tick_rate,
            entries: BTreeMap::new(),
            bodies: BTreeMap::new(),
            moving: BTreeSet::new(),
            loose: BTreeSet::new(),
            last_checked: None,
            signature: Signature::default(),
        })
    }

    pub(crate) fn scene(&self) -> &D::Scene {
        D::scene_of(&self.stage)
    }

    pub(super) fn knows(&self, body: InstanceId) -> bool {
        self.entries.contains_key(&body)
    }

    pub(super) fn body_of(&self, solid: SolidId) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(*self.bodies.get(&solid)?).ok()
    }

    /// Makes the world of a match: these bodies in this order, with each that moves where it was first seen. The ends
    /// then agree however long each has had the level open.
    pub(super) fn restart(&mut self, bodies: Vec<Gd<Node>>, tick_rate: u32) -> Outcome {
        let earlier = std::mem::replace(self, Self::new(tick_rate)?);
        let order: Vec<_> = bodies.iter().map(Gd::instance_id).collect();
        for body in bodies {
            let known =
                earlier.entries.get(&body.instance_id()).filter(|_| earlier.moving.contains(&body.instance_id()));
            let Ok(node) = body.try_cast() else { continue };
            let home = known.map_or_else(|| D::placement(&node), |entry| entry.home);
            let entry = self.survey(node, home, 0);
            self.record(entry);
        }
        self.rebuild(&order)
    }

    pub(super) fn strayed(&self) -> Vec<InstanceId> {
        let has_strayed = |entry: &Entry<D>| D::placement(&entry.node) != entry.seen;
        self.moving.iter().copied().filter(|id| self.entries.get(id).is_some_and(has_strayed)).collect()
    }

    /// Takes in what has become of these bodies. Those that are not `present` are gone.
    pub(super) fn settle(&mut self, edited: Vec<(InstanceId, bool)>, tick: u64) {
        let (is_first, mut changes) = (self.bodies.is_empty(), Vec::new());
        for &(id, is_present) in &edited {
            let old = self.forget(id);
            let node = Gd::try_from_instance_id(id).ok().filter(|_| is_present);
            let mut new = node.map(|node| {
                let now = D::placement(&node);
                let start = old.as_ref().filter(|old| old.has_path && old.seen == now).map_or(now, |old| old.home);
                let home = old.as_ref().filter(|old| !old.has_path).map_or(start, |old| old.home);
                let entry = self.survey(node, start, tick);
                Entry { home: if entry.has_path { start } else { home }, ..entry }
            });
            changes.extend(old.into_iter().flat_map(|old| old.hand_over(new.as_mut())));
            new.into_iter().for_each(|entry| self.record(entry));
        }
        let edited: Vec<_> = edited.into_iter().map(|(id, _)| id).collect();
        let entries = edited.iter().filter_map(|id| self.entries.get(id));
        let fresh = entries.flat_map(|entry| &entry.solids).filter(|placed| placed.id.is_none()).count();
        let is_too_loose = self.loose.len() + fresh + changes.len() > MAX_LOOSE;
        if matches!(self.stage, Stage::Own(_)) && (is_too_loose || (is_first && fresh > 0)) {
            logged(self.rebuild(&edited));
            return;
        }
        for change in changes {
            match change {
                Change::Remove(id) => _ = self.loose.remove(&id),
                Change::Teleport(id, _) => _ = self.loose.insert(id),
                _ => {}
            }
            logged(D::change(&mut self.stage, change, tick));
        }
        edited.into_iter().for_each(|id| self.add_fresh(id, tick));
    }

    /// Takes the moves of this tick into the scene. Returns the bodies that must be surveyed again.
    pub(super) fn follow_bodies(&mut self, tick: u64) -> Vec<InstanceId> {
        let mut edited = Vec::new();
        for id in &self.moving {
            let Some(entry) = self.entries.get_mut(id).filter(|entry| entry.node.is_instance_valid()) else { continue };
            let (before, now) = (entry.seen, D::placement(&entry.node));
            let stretch = |placement| D::split(placement).map_or(Mat3::ZERO, |(_, stretch)| stretch);
            if entry.has_path {
                continue;
            } else if now != before && !stretch(now).abs_diff_eq(stretch(before), RESCALED) {
                edited.push(*id);
                continue;
            }
            entry.seen = now;
            let moved = entry.solids.iter_mut().try_for_each(|placed| {
                let split = (now != before).then(|| D::split(now.then(placed.part.local))).flatten();
                let (id, pose) = (placed.id.unwrap_or_default(), split.map_or(placed.pose, |(pose, _)| pose));
                D::change(&mut self.stage, Change::Move(id, [placed.pose, pose]), tick).map(|()| placed.pose = pose)
            });
            if let Some(refusal) = moved.err().filter(|_| !std::mem::replace(&mut entry.is_stuck, true)) {
                refusal.at(&entry.node.clone().upcast()).log();
            }
        }
        edited
    }

    /// Looks at the next few bodies. Godot does not say when one is edited.
    pub(super) fn find_edits(&mut self) -> Vec<InstanceId> {
        let after = self.last_checked.into_iter().flat_map(|last| self.entries.range(last..).skip(1));
        let mut edited = Vec::new();
        for (&id, entry) in after.chain(&self.entries).take(CHECKS.min(self.entries.len())) {
            let is_intact = entry.node.is_instance_valid()
                && (self.moving.contains(&id) || D::placement(&entry.node) == entry.seen)
                && self.signature.of(&entry.node.clone().upcast()) == entry.signature;
            edited.extend((!is_intact).then_some(id));
            self.last_checked = Some(id);
        }
        edited
    }

    /// Where to put the bodies that the scene moves, this far from the tick before to `tick`: those on a path, and on a
    /// client all that the server has moved.
    pub(super) fn placements(&self, tick: u64, fraction: f32) -> Vec<(Gd<D::Node>, Placement)> {
        let mut bodies = self.moving.clone();
        if matches!(self.stage, Stage::Followed(_)) {
            bodies.extend(D::displaced(self.scene(), tick).iter().filter_map(|solid| self.bodies.get(solid)));
        } else {
            bodies.retain(|id| self.entries.get(id).is_some_and(|entry| entry.has_path));
        }
        let place = |entry: &Entry<D>| {
            let placed = entry.solids.first()?;
            let at = |tick| D::pose_at(self.scene(), placed.id?, tick).map(D::join);
            let now = at(tick)?;
            let before = at(tick.saturating_sub(1)).unwrap_or(now);
            let axes = now.axes + (before.axes - now.axes) * (1.0 - fraction);
            let between = Placement { axes, origin: now.origin + (before.origin - now.origin) * (1.0 - fraction) };
            let rigid = D::join(D::split(between)?.0);
            Some((alive(&entry.node)?, rigid.then(D::join(D::pose(&placed.part.solid)).inverse()).then(entry.home)))
        };
        bodies.iter().filter_map(|id| place(self.entries.get(id)?)).collect()
    }

    /// The add-on's own move of a node is no edit.
    pub(super) fn note_placed(&mut self, node: &Gd<D::Node>) {
        self.entries.entry(node.instance_id()).and_modify(|entry| entry.seen = D::placement(node));
    }

    /// On a client: forgets the solids that the server has removed, and returns the bodies that have none left.
    pub(super) fn take_removed(&mut self, tick: u64) -> Vec<Gd<Node>> {
        let mut emptied = Vec::new();
        for solid in D::displaced(self.scene(), tick) {
            let is_gone = D::pose_at(self.scene(), solid, tick).is_none();
            let body = is_gone.then(|| self.bodies.remove(&solid)).flatten();
            let Some(entry) = body.and_then(|body| self.entries.get_mut(&body)) else { continue };
            entry.solids.retain(|placed| placed.id != Some(solid));
            emptied.extend(alive(&entry.node).filter(|_| entry.solids.is_empty()).map(Gd::upcast));
        }
        emptied
    }

    fn survey(&mut self, node: Gd<D::Node>, home: Placement, tick: u64) -> Entry<D> {
        let body = node.clone().upcast();
        let Survey { parts, path, refusals, .. } = Survey::<D>::of(&body, home);
        refusals.into_iter().for_each(|refusal| refusal.log());
        let solids = parts.into_iter().map(|part| Placed { id: None, pose: D::pose(&part.solid), part, since: tick });
        let (solids, has_path, signature) = (solids.collect(), path.is_some(), self.signature.of(&body));
        let seen = if has_path { D::placement(&node) } else { home };
        Entry { node, solids, has_path, home, seen, signature, is_stuck: false }
    }

    fn record(&mut self, entry: Entry<D>) {
        let body = entry.node.instance_id();
        if !entry.solids.is_empty() && (entry.has_path || bodies::is_moving(&entry.node.clone().upcast())) {
            self.moving.insert(body);
        }
        self.bodies.extend(entry.solids.iter().filter_map(|placed| Some((placed.id?, body))));
        self.entries.insert(body, entry);
    }

    fn forget(&mut self, body: InstanceId) -> Option<Entry<D>> {
        let entry = self.entries.remove(&body)?;
        self.moving.remove(&body);
        entry.solids.iter().filter_map(|placed| placed.id).for_each(|id| _ = self.bodies.remove(&id));
        Some(entry)
    }

    fn add_fresh(&mut self, body: InstanceId, tick: u64) {
        let Some(entry) = self.entries.get_mut(&body) else { return };
        entry.solids.retain_mut(|placed| {
            if placed.id.is_none() {
                let id = D::next_id(D::scene_of(&self.stage));
                let added = D::change(&mut self.stage, Change::Add(placed.part.solid.clone()), tick);
                placed.id = logged(added.map_err(|refusal| refusal.at(&entry.node.clone().upcast()))).map(|()| id);
                self.bodies.extend(placed.id.map(|id| (id, body)));
                self.loose.extend(placed.id.filter(|_| !self.moving.contains(&body)));
            }
            placed.id.is_some()
        });
    }

    /// Makes the scene anew. Solids keep their ids, which characters hold, and others get theirs in the order of `fresh`.
    fn rebuild(&mut self, fresh: &[InstanceId]) -> Outcome {
        let room = self.bodies.len() + MAX_GAPS;
        self.bodies.retain(|id, _| (id.number() as usize) < room);
        let mut unused = (0..).map(SolidId::new);
        for body in fresh.iter().copied().chain(self.entries.keys().copied().collect::<Vec<_>>()) {
            for placed in self.entries.get_mut(&body).into_iter().flat_map(|entry| &mut entry.solids) {
                if placed.id.is_none_or(|id| self.bodies.get(&id) != Some(&body)) {
                    placed.id = unused.find(|id| !self.bodies.contains_key(id));
                    self.bodies.extend(placed.id.map(|id| (id, body)));
                }
            }
        }
        let scene = self.new_scene().or_else(|_| {
            self.drop_refused();
            self.new_scene()
        });
        self.loose.clear();
        self.stage = Stage::Own(scene?);
        Ok(())
    }

    fn new_scene(&self) -> Outcome<D::Scene> {
        let all =
            || self.entries.values().flat_map(|entry| &entry.solids).filter_map(|placed| Some((placed.id?, placed)));
        let mut solids = vec![D::nothing(); self.bodies.last_key_value().map_or(0, |(id, _)| id.number() as usize + 1)];
        for (id, placed) in all() {
            solids[id.number() as usize] = D::posed(placed.part.solid.clone(), placed.pose);
        }
        let mut scene = D::scene(solids, self.tick_rate)?;
        all().try_for_each(|(id, placed)| D::delay(&mut scene, id, &placed.part.solid, placed.since))?;
        Ok(scene)
    }

    fn drop_refused(&mut self) {
        for entry in self.entries.values_mut() {
            entry.solids.retain(|placed| {
                let alone = D::scene(vec![D::posed(placed.part.solid.clone(), placed.pose)], self.tick_rate);
                logged(alone.map_err(|refusal| refusal.at(&entry.node.clone().upcast()))).is_some()
            });
        }
    }
}

impl<D: Dimension> Entry<D> {
    /// Gives its ids to the solids of a new survey that are the same, and says what became of each of its own.
    fn hand_over(self, new: Option<&mut Self>) -> Vec<Change<D>> {
        let mut heirs = BTreeMap::<_, Vec<_>>::new();
        if let Some(Self { solids, has_path, .. }) = new {
            solids.iter_mut().rev().for_each(|heir| heirs.entry(heir.likeness(*has_path)).or_default().push(heir));
        }
        let fate = |old: &Placed<D>| {
            let likeness = (!heirs.is_empty()).then(|| old.likeness(self.has_path));
            let Some(heir) = likeness.and_then(|likeness| heirs.get_mut(&likeness)?.pop()) else {
                return old.id.map(Change::Remove);
            };
            (heir.id, heir.since) = (old.id, old.since);
            old.id.filter(|_| heir.pose != old.pose).map(|id| Change::Teleport(id, heir.pose))
        };
        self.solids.iter().filter_map(fate).collect()
    }
}
