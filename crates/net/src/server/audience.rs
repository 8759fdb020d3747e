//! The side of the server that says who is sent what, and how much.

use std::any::Any;

use glam::Vec3;
use surefoot_wire::Value;

use super::Server;
use super::dispatch::review_early;
use crate::error::check;
use crate::limits::MIN_BYTE_RATE;
use crate::{ClientId, Entity, Error, Interest};

impl<I: Value> Server<I> {
    /// Narrows [`Settings::reach`](crate::Settings::reach) by a rule of the game's own, in the place of any before it.
    pub fn set_interest(&mut self, rule: impl Interest) {
        self.begin_change_of_rule();
        self.survey.rule = Some(Box::new(rule));
    }

    /// The rule, if it is an `R`, to be changed. Every client's interest is worked out anew for the next snapshot.
    pub fn interest_mut<R: Interest>(&mut self) -> Option<&mut R> {
        self.begin_change_of_rule();
        (self.survey.rule.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Makes a client see from here, as a spectator or a free camera does. With `None` it sees from its entities again.
    pub fn set_viewpoint(&mut self, client: ClientId, viewpoint: Option<Vec3>) -> Result<(), Error> {
        self.player_mut(client).map(|player| player.outlook.chosen = viewpoint)
    }

    /// Whether an entity was within a client's interest at the last snapshot.
    pub fn is_relevant(&self, client: ClientId, entity: Entity) -> bool {
        self.player(client)
            .ok()
            .zip(self.world.get(entity))
            .is_some_and(|(player, live)| player.tracked.get(entity, live.renewed).is_some())
    }

    /// Sets how often an entity is updated against others when the budget is short, from 0 to 1,000. It starts at 1.
    pub fn set_priority(&mut self, entity: Entity, priority: f32) -> Result<(), Error> {
        check("priority", priority, 0.0..=1000.0)?;
        self.world.get_mut(entity).map(|live| live.priority = priority).ok_or(Error::UnknownEntity(entity))
    }

    /// Gives one client another [`budget`](crate::Settings::budget).
    pub fn set_budget(&mut self, client: ClientId, bytes_per_second: u32) -> Result<(), Error> {
        check("budget", bytes_per_second, MIN_BYTE_RATE..=u32::MAX)?;
        self.player_mut(client).map(|player| player.budget.per_second = bytes_per_second)
    }

    /// A capture is judged by the rule as it was then. A later one could uncover what the game has since moved or removed.
    fn begin_change_of_rule(&mut self) {
        let frame = self.world.next_frame();
        if self.survey.rule_changed != frame {
            review_early(&self.protocol.rules, &self.capture, &self.survey, self.peers.as_mut_slice(), &mut self.desks);
            self.survey.rule_changed = frame;
        }
    }
}
