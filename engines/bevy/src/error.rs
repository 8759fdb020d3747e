use std::fmt;

use bevy::prelude::*;

/// Something that the plugins refused, such as a setting out of range or a port in use. It is logged as well.
#[derive(Message, Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurefootError {
    /// The entity that it is about, if it is about one.
    pub entity: Option<Entity>,
    /// The cause, in words.
    pub reason: String,
}

impl SurefootError {
    pub(crate) fn new(reason: impl ToString) -> Self {
        Self { entity: None, reason: reason.to_string() }
    }

    pub(crate) fn of(entity: Entity, reason: impl ToString) -> Self {
        Self { entity: Some(entity), ..Self::new(reason) }
    }

    pub(crate) fn report(self, commands: &mut Commands) {
        error!("{self}");
        commands.write_message(self);
    }
}

impl fmt::Display for SurefootError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(f, "entity {entity}: {}", self.reason),
            None => f.write_str(&self.reason),
        }
    }
}

impl std::error::Error for SurefootError {}
