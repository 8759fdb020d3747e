use std::sync::Arc;

use godot::classes::match_class;
use godot::prelude::*;
use serde_json::{Map, Value};
use surefoot::arena::{Arena, Motor};
use surefoot::motion::{
    Buttons, Controller, Controller2d, FirstPerson, Kinematic, Kinematic2d, Platformer, Rulebook, Switch, Switch2d,
    ThirdPerson,
};

use super::ArenaRules;
use super::nodes::*;
use super::scripted::Scripted;
use crate::names::{self, buttons};
use crate::report::{Outcome, Refusal, refuse};
use crate::revision::{Revision, Sources};
use crate::settings::{HasSheet, Slot};

/// What a character's controller nodes are built into.
pub(crate) struct Driver<C: ?Sized, S> {
    pub(crate) controller: Arc<C>,
    /// The same controller, if it is a switch.
    pub(crate) switch: Option<Arc<S>>,
    pub(crate) first: String,
    pub(crate) is_blocked: bool,
    /// Each controller's name and class.
    classes: Vec<(String, String)>,
}

impl<C: ?Sized, S> Driver<C, S> {
    pub(crate) fn class_of(&self, controller: &str) -> &str {
        self.classes.iter().find(|(name, _)| name == controller).map_or("", |(_, class)| class)
    }
}

pub(crate) struct Build {
    tick_rate: u32,
    rulebook: Rulebook,
    pub(crate) sources: Sources,
    /// Each controller's settings by its place among them. Those that are here at the start count over the nodes' own.
    pub(crate) settings: Map<String, Value>,
    is_blocked: bool,
    classes: Vec<(String, String)>,
    place: usize,
}

/// The controllers with their names, and for a switch its buttons.
type Parts<C> = ((String, C), Vec<(String, C)>, Option<Buttons>);

macro_rules! settings {
    ($build:ident, $node:ident) => {
        $build.settings(&$node.bind().revision, &$node.bind().slot)?
    };
}

impl Build {
    pub(crate) fn new(tick_rate: u32, rulebook: Rulebook) -> Self {
        let (sources, settings, classes) = Default::default();
        Self { tick_rate, rulebook, sources, settings, is_blocked: false, classes, place: 0 }
    }

    pub(crate) fn spatial(&mut self, character: &Gd<Node>) -> Outcome<Driver<dyn Controller, Switch>> {
        let ((first, controller), others, cycle) = self.parts(character, Self::one_spatial)?;
        let switch = cycle.map(|cycle| {
            let switch = Switch::new(&first, controller.clone()).cycling_on(cycle);
            others.into_iter().try_fold(switch, |switch, (name, other)| switch.with(&name, other)).map(Arc::new)
        });
        let switch = switch.transpose()?;
        let controller = switch.clone().map_or(controller, |switch| switch as _);
        Ok(Driver { controller, switch, first, is_blocked: self.is_blocked, classes: self.classes.clone() })
    }

    pub(crate) fn planar(&mut self, character: &Gd<Node>) -> Outcome<Driver<dyn Controller2d, Switch2d>> {
        let ((first, controller), others, cycle) = self.parts(character, Self::one_planar)?;
        let switch = cycle.map(|cycle| {
            let switch = Switch2d::new(&first, controller.clone()).cycling_on(cycle);
            others.into_iter().try_fold(switch, |switch, (name, other)| switch.with(&name, other)).map(Arc::new)
        });
        let switch = switch.transpose()?;
        let controller = switch.clone().map_or(controller, |switch| switch as _);
        Ok(Driver { controller, switch, first, is_blocked: self.is_blocked, classes: self.classes.clone() })
    }

    pub(crate) fn arena(&mut self, character: &Gd<Node>) -> Outcome<Driver<ArenaRules, ()>> {
        let ((first, (settings, layers)), others, cycle) = self.parts(character, |build, node| {
            let node = node.try_cast::<SurefootArena>().map_err(|other| misplaced(&other))?;
            let layers = names::layers(node.bind().layers.into());
            Ok((settings!(build, node), layers))
        })?;
        let motor = Motor::new(&settings, self.tick_rate)?;
        let motor = others.iter().try_fold(motor, |motor, (name, (feel, _))| motor.with_feel(name, feel))?;
        let (motor, arena) = (cycle.into_iter().fold(motor, Motor::cycling_on), Arena::new(&settings)?);
        let controller = Arc::new(ArenaRules { motor, arena, settings, layers, tick_rate: self.tick_rate });
        Ok(Driver { controller, switch: None, first, is_blocked: false, classes: self.classes.clone() })
    }

    fn one_spatial(&mut self, node: Gd<Node>) -> Outcome<Arc<dyn Controller>> {
        let (rate, rules) = (self.tick_rate, self.rulebook.clone());
        let (is_blocked, controller): (_, Arc<dyn Controller>) = match_class! { node,
            node @ SurefootFirstPerson => {
                let settings = settings!(self, node);
                (settings.blocked_by_characters, Arc::new(FirstPerson::new(settings, rate)?.with_rulebook(rules)) as _)
            },
            node @ SurefootThirdPerson => {
                let settings = settings!(self, node);
                (settings.blocked_by_characters, Arc::new(ThirdPerson::new(settings, rate)?.with_rulebook(rules)) as _)
            },
            node @ SurefootKinematic3D => {
                let settings = settings!(self, node);
                (settings.blocked_by_characters, Arc::new(Kinematic::new(settings, rate)?.with_rulebook(rules)) as _)
            },
            node @ SurefootController3D => {
                let kinematic = Kinematic::new(settings!(self, node), rate)?.with_rulebook(rules);
                (kinematic.settings().blocked_by_characters, Arc::new(Scripted::new(node.upcast(), kinematic)?) as _)
            },
            other => return Err(misplaced(&other)),
        };
        self.is_blocked |= is_blocked;
        Ok(controller)
    }

    fn one_planar(&mut self, node: Gd<Node>) -> Outcome<Arc<dyn Controller2d>> {
        let rate = self.tick_rate;
        let (is_blocked, controller): (_, Arc<dyn Controller2d>) = match_class! { node,
            node @ SurefootPlatformer => {
                let settings = settings!(self, node);
                (settings.blocked_by_characters, Arc::new(Platformer::new(settings, rate)?) as _)
            },
            node @ SurefootKinematic2D => {
                let settings = settings!(self, node);
                (settings.blocked_by_characters, Arc::new(Kinematic2d::new(settings, rate)?) as _)
            },
            node @ SurefootController2D => {
                let kinematic = Kinematic2d::new(settings!(self, node), rate)?;
                (kinematic.settings().blocked_by_characters, Arc::new(Scripted::new(node.upcast(), kinematic)?) as _)
            },
            other => return Err(misplaced(&other)),
        };
        self.is_blocked |= is_blocked;
        Ok(controller)
    }

    fn parts<C>(&mut self, character: &Gd<Node>, one: fn(&mut Self, Gd<Node>) -> Outcome<C>) -> Outcome<Parts<C>> {
        let below = |node: &Gd<Node>| node.get_children().iter_shared().filter(is_controller).collect::<Vec<_>>();
        let (mut nodes, mut cycle) = (below(character), None);
        if nodes.len() > 1 {
            return refuse("it has several controllers: put them below one SurefootSwitch");
        }
        if let Some(Ok(switch)) = nodes.first().cloned().map(Gd::try_cast::<SurefootSwitch>) {
            self.sources.add(&switch.bind().revision);
            cycle = Some(buttons(switch.bind().cycle_buttons));
            nodes = below(&switch.upcast());
        }
        let mut parts = nodes.into_iter().map(|node| {
            let name = node.get_name().to_string();
            self.classes.push((name.clone(), node.get_class().to_string()));
            one(self, node).map_err(|refusal| refusal.of(&name)).map(|controller| (name, controller))
        });
        let first = parts.next().ok_or("it needs a controller as a child, such as a SurefootFirstPerson")??;
        Ok((first, parts.collect::<Outcome<_>>()?, cycle))
    }

    fn settings<R: HasSheet>(&mut self, node: &Revision, slot: &Slot<R>) -> Outcome<R::Settings> {
        self.sources.add(node);
        self.place += 1;
        if let Some(given) = self.settings.get(&self.place.to_string()) {
            return Ok(serde_json::from_value(given.clone())?);
        }
        let settings = slot.read(&mut self.sources)?;
        self.settings.insert(self.place.to_string(), serde_json::to_value(&settings)?);
        Ok(settings)
    }
}

fn misplaced(node: &Gd<Node>) -> Refusal {
    format!("a {} cannot move this kind of character", node.get_class()).into()
}
