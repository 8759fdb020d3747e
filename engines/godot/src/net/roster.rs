//! Which node each entity is, and how its state gets into that and out.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use surefoot::net::Entity;

use super::layout::{Column, Layout};
use crate::characters::{Pawn, pawn_of};
use crate::report::{Outcome, alive, logged};

/// An instance of a prefab.
pub(super) struct Avatar {
    pub(super) node: Gd<Node>,
    pub(super) pawn: Option<Rc<dyn Pawn>>,
    /// The node that holds each declared field.
    holders: Vec<Gd<Node>>,
    /// The nodes that have a `_net_step`.
    pub(super) steppers: Vec<Gd<Node>>,
}

pub(super) struct Member {
    pub(super) avatar: Avatar,
    pub(super) prefab: usize,
    /// It has none while a server's new node is entering the tree.
    pub(super) id: Cell<Option<Entity>>,
    pub(super) owner: Cell<i64>,
    /// The state that the node was last given or read for.
    pub(super) words: RefCell<Vec<u32>>,
    /// On a server: what the node then read as. A property need not give back what it was set to.
    pub(super) echo: RefCell<Vec<u32>>,
    /// On a server: whether the log has said that its own settings are ignored.
    pub(super) has_strayed: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Roster {
    by_node: RefCell<BTreeMap<InstanceId, Rc<Member>>>,
    by_id: RefCell<BTreeMap<Entity, Rc<Member>>>,
}

impl Avatar {
    pub(super) fn new(node: Gd<Node>, layout: &Layout, steppers: &[NodePath]) -> Outcome<Self> {
        let holder = |column: &Column| {
            let path = &column.declared.node;
            node.get_node_or_null(path).ok_or_else(|| format!("`{}`: there is no node `{path}`", column.declared.name))
        };
        let holders = layout.columns.iter().map(holder).collect::<Result<_, _>>()?;
        let stepper = |path: &NodePath| node.get_node_or_null(path).ok_or_else(|| format!("there is no node `{path}`"));
        let steppers = steppers.iter().map(stepper).collect::<Result<_, _>>()?;
        Ok(Self { pawn: pawn_of(&node), node, holders, steppers })
    }

    pub(super) fn is_alive(&self) -> bool {
        self.node.is_instance_valid() && !self.node.is_queued_for_deletion()
    }

    /// A field that cannot be read keeps its words, and the first such is returned.
    pub(super) fn read(&self, layout: &Layout, words: &mut [u32]) -> Outcome {
        if let Some(pawn) = &self.pawn {
            pawn.take_edits();
            pawn.store(words);
        }
        let fields = self
            .fields(layout)
            .map(|(column, holder)| column.set(words, &holder.get_indexed(&column.declared.property)));
        fields.fold(Ok(()), Result::and)
    }

    /// Sets the declared fields that `is_wanted` picks, and the character.
    pub(super) fn write(&self, layout: &Layout, words: &[u32], fraction: f32, is_wanted: impl Fn(&Column) -> bool) {
        if let Some(pawn) = &self.pawn {
            pawn.load(words);
            pawn.show(fraction);
        }
        for (column, holder) in self.fields(layout).filter(|(column, _)| is_wanted(column)) {
            // A field's own function may have freed the node.
            let value = column.get(words);
            alive(holder).iter_mut().for_each(|holder| holder.set_indexed(&column.declared.property, &value));
        }
    }

    fn fields<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = (&'a Column, &'a Gd<Node>)> {
        layout.columns.iter().zip(&self.holders).filter(|(_, holder)| holder.is_instance_valid())
    }
}

impl Member {
    /// Gives the node a state. Only the fields that changed are set, so a setter hears of each change once.
    pub(super) fn show(&self, layout: &Layout, words: Vec<u32>, fraction: f32) {
        let old = self.words.replace(words.clone());
        self.avatar.write(layout, &words, fraction, |column| old.is_empty() || column.differs(&old, &words));
    }

    pub(super) fn read(&self, layout: &Layout) -> Vec<u32> {
        let mut words = self.echo.borrow().clone();
        words.resize(layout.schema.words(), 0);
        let outcome = self.avatar.read(layout, &mut words);
        alive(&self.avatar.node).and_then(|node| logged(outcome.map_err(|refusal| refusal.at(&node))));
        words
    }

    /// On a server: the state with what scripts have done to the node, if they have done anything.
    pub(super) fn take_edits(&self, layout: &Layout) -> Option<Vec<u32>> {
        let now = self.read(layout);
        let (echo, mut words) = (self.echo.replace(now.clone()), self.words.borrow_mut());
        let head = 0..layout.columns.first().map_or(now.len(), |first| first.words.start);
        for part in layout.columns.iter().map(|column| column.words.clone()).chain([head]) {
            if echo[part.clone()] != now[part.clone()] {
                words[part.clone()].copy_from_slice(&now[part]);
            }
        }
        (echo != now).then(|| words.clone())
    }
}

impl Roster {
    pub(super) fn add(&self, member: &Rc<Member>) {
        self.by_node.borrow_mut().insert(member.avatar.node.instance_id_unchecked(), member.clone());
        self.by_id.borrow_mut().extend(member.id.get().map(|id| (id, member.clone())));
    }

    pub(super) fn remove(&self, member: &Member) {
        self.by_node.borrow_mut().remove(&member.avatar.node.instance_id_unchecked());
        member.id.get().and_then(|id| self.by_id.borrow_mut().remove(&id));
    }

    pub(super) fn get(&self, id: Entity) -> Option<Rc<Member>> {
        self.by_id.borrow().get(&id).cloned()
    }

    pub(super) fn node(&self, id: Entity) -> Option<Gd<Node>> {
        alive(&self.get(id)?.avatar.node)
    }

    /// The entity that a node is, or is below.
    pub(super) fn find(&self, node: &Gd<Node>) -> Option<Rc<Member>> {
        let mut ancestry = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        ancestry.find_map(|node| self.by_node.borrow().get(&node.instance_id()).cloned())
    }

    /// A copy of the list, since scripts run while it is walked.
    pub(super) fn all(&self) -> Vec<Rc<Member>> {
        self.by_id.borrow().values().cloned().collect()
    }
}
