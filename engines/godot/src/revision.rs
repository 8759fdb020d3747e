//! Tells cheaply whether what something was built from has been edited since.

use std::cell::Cell;
use std::rc::Rc;

/// Counts the edits to a resource or a node.
#[derive(Clone, Default)]
pub(crate) struct Revision(Rc<Cell<u64>>);

/// The revisions that went into something.
#[derive(Clone, Default)]
pub(crate) struct Sources(Vec<(Revision, u64)>);

impl Revision {
    pub(crate) fn raise(&self) {
        self.0.set(self.0.get() + 1);
    }
}

impl Sources {
    pub(crate) fn add(&mut self, revision: &Revision) {
        self.0.push((revision.clone(), revision.0.get()));
    }

    /// With none, nothing has been built yet.
    pub(crate) fn are_stale(&self) -> bool {
        self.0.is_empty() || self.0.iter().any(|(revision, seen)| revision.0.get() != *seen)
    }
}
