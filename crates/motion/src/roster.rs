//! The controllers of a switch, in either dimension.

use std::fmt;
use std::sync::Arc;

use surefoot_collide::Tag;

use crate::settings::{require, unknown_name};
use crate::{Buttons, Fingerprint, SettingsError};

/// A character names its choice by the bits of a tag. Any that is unknown, such as 0, means the first.
pub(crate) struct Roster<C: ?Sized> {
    entries: Vec<(String, Tag, Arc<C>)>,
    pub(crate) tick_rate: u32,
    pub(crate) cycle: Buttons,
}

impl<C: ?Sized> Roster<C> {
    pub(crate) fn new(name: &str, tick_rate: u32, controller: Arc<C>) -> Self {
        Self { entries: vec![(name.to_owned(), Tag::new(name), controller)], tick_rate, cycle: Buttons::NONE }
    }

    pub(crate) fn add(&mut self, name: &str, tick_rate: u32, controller: Arc<C>) -> Result<(), SettingsError> {
        let (ours, tag) = (self.tick_rate, Tag::new(name));
        require(
            ours == tick_rate,
            "tick_rate",
            tick_rate as f32,
            format_args!("{ours}, as for the other controllers"),
        )?;
        if tag == Tag::NONE || self.entries.iter().any(|(_, known, _)| *known == tag) {
            return Err(SettingsError::Name { name: name.to_owned() });
        }
        self.entries.push((name.to_owned(), tag, controller));
        Ok(())
    }

    pub(crate) fn name(&self, choice: u32) -> &str {
        &self.entries[self.index(choice)].0
    }

    #[inline]
    pub(crate) fn get(&self, choice: u32) -> &C {
        &self.entries[self.index(choice)].2
    }

    /// The choice of this name, unless that is the `present` one.
    pub(crate) fn change_to(&self, name: &str, present: u32) -> Result<Option<u32>, SettingsError> {
        let names = || self.entries.iter().map(|(name, ..)| name.as_str());
        let index = names().position(|known| known == name).ok_or_else(|| unknown_name("controller", name, names()))?;
        Ok(self.change(present, index))
    }

    /// The choice after the `present` one, if there is another and a button for that was pressed.
    #[inline]
    pub(crate) fn change_on(&self, pressed: Buttons, present: u32) -> Option<u32> {
        pressed.intersects(self.cycle).then(|| self.change(present, (self.index(present) + 1) % self.entries.len()))?
    }

    pub(crate) fn fingerprint(&self, of: impl Fn(&C) -> Fingerprint) -> Fingerprint {
        let names: Vec<&str> = self.entries.iter().map(|(name, ..)| name.as_str()).collect();
        let own = Fingerprint::default().with("controllers", &names).with("cycle", &self.cycle);
        self.entries.iter().fold(own, |all, (name, _, controller)| all.with(name, &of(controller)))
    }

    fn change(&self, present: u32, index: usize) -> Option<u32> {
        (index != self.index(present)).then(|| self.entries[index].1.bits())
    }

    #[inline]
    fn index(&self, choice: u32) -> usize {
        self.entries.iter().position(|(_, tag, _)| tag.bits() == choice).unwrap_or(0)
    }
}

impl<C: ?Sized> Clone for Roster<C> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), ..*self }
    }
}

impl<C: ?Sized> fmt::Debug for Roster<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.entries.iter().map(|(name, ..)| name)).finish()
    }
}
