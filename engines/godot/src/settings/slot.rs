//! A node's `settings` property. In a game it never reads as null, and costs no resource until it is read.

use std::cell::RefCell;

use godot::obj::NewGd;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::{HasSheet, read};
use crate::report::{Outcome, is_editing};
use crate::revision::{Revision, Sources};

pub(crate) struct Slot<R: GodotClass> {
    resource: RefCell<Option<Gd<R>>>,
    revision: Revision,
}

impl<R: GodotClass> Default for Slot<R> {
    fn default() -> Self {
        Self { resource: RefCell::default(), revision: Revision::default() }
    }
}

impl<R: NewGd> Slot<R> {
    /// In the editor it stays empty, so that a scene saves no resource that nobody asked for.
    pub(crate) fn get(&self) -> Option<Gd<R>> {
        if self.is_unread() {
            self.set(Some(R::new_gd()));
        }
        self.resource.borrow().clone()
    }

    pub(crate) fn set(&self, resource: Option<Gd<R>>) {
        self.resource.replace(resource);
        self.revision.raise();
    }

    /// To pack a scene, Godot reads a new node's stored properties, and warns of any that is an object.
    pub(crate) fn validate(&self, name: &str, property: &mut PropertyInfo) {
        if property.property_name == name && self.is_unread() {
            property.usage = PropertyUsageFlags::NONE;
        }
    }

    fn is_unread(&self) -> bool {
        self.resource.borrow().is_none() && !is_editing()
    }
}

impl<R: HasSheet> Slot<R> {
    pub(crate) fn read(&self, sources: &mut Sources) -> Outcome<R::Settings> {
        sources.add(&self.revision);
        read(self.resource.borrow().as_ref(), sources)
    }
}
