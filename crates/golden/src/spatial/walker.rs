//! A character whose player does anything, and the record of its steps.

use glam::Vec3;
use surefoot_collide::{Moment, Scene, SolidId, Tag};
use surefoot_motion::{Buttons, Character, Command, Events, Phase};

use crate::Trace;
use crate::dice::Dice;

const ODDS: [(Buttons, u32); 5] =
    [(Buttons::JUMP, 4), (Buttons::CROUCH, 4), (Buttons::SPRINT, 2), (Buttons::WALK, 9), (Buttons::AIM, 6)];

pub(crate) struct Walker {
    pub(crate) dice: Dice,
    pub(super) me: Character,
    wish: Wish,
}

#[derive(Default)]
struct Wish {
    stick: [f32; 2],
    yaw: f32,
    turn: f32,
    pitch: f32,
    held: Buttons,
}

impl Walker {
    pub(crate) fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), me: Character::at(Vec3::ZERO), wish: Wish::default() }
    }

    pub(crate) fn command(&mut self) -> Command {
        let Self { dice, wish, .. } = self;
        if dice.one_in(40) {
            let stick = if dice.one_in(3) { dice.vec2(1.2).into() } else { [0.0, f32::from(!dice.one_in(6))] };
            (wish.stick, wish.yaw, wish.turn, wish.pitch) =
                (stick, dice.within(180.0), dice.within(2.0), dice.within(70.0));
        }
        if dice.one_in(18) {
            wish.held = dice.buttons(&ODDS);
        }
        wish.yaw += wish.turn;
        Command::new(wish.stick, wish.yaw, wish.pitch, wish.held | Buttons::ABILITY.when(dice.one_in(90)))
    }

    /// What a game does to a character now and then.
    pub(super) fn meddle(&mut self) {
        let (me, noclip) = (&mut self.me, Tag::new("noclip"));
        match self.dice.below(500) {
            0 => _ = me.apply_modifier(Tag::new("stun")),
            1 => me.set_mode(noclip),
            2 => me.frozen = true,
            3 => me.velocity += self.dice.vec3(12.0),
            4 => me.set_up(me.up() + self.dice.vec3(0.1)),
            5..30 if me.frozen => me.frozen = false,
            5..30 if me.mode() == noclip => me.set_mode(Tag::NONE),
            _ => {}
        }
    }

    pub(super) fn record(&self, events: &Events, trace: &mut Trace) {
        trace.add(&self.me);
        trace.add_all([events.landed, Some(events.stepped), Some(events.turned)]);
        trace.add_all([events.surface, events.mode].map(|tag| tag.map(Tag::bits)));
        trace.add(&events.crushed_by.map(SolidId::number));
        for impact in events.impacts() {
            trace.add(&impact.solid.number());
            trace.add(&[impact.point, impact.normal, impact.velocity]);
            trace.count("impacts", true);
        }
        trace.add_all(events.triggers().iter().map(|event| [event.trigger.number(), event.phase as u32]));
        trace.count("ticks", true);
        trace.count("jumps", events.jumped);
        trace.count("landings", events.landed.is_some());
        trace.count("steps", events.stepped != 0.0);
    }

    /// Counts what only the yard has.
    pub(super) fn count_encounters(&self, events: &Events, scene: &Scene, tick: u64, trace: &mut Trace) {
        let (ground, pose) = (self.me.ground(), |solid, tick| scene.at(Moment(tick)).pose(solid));
        let ridden = ground.map(|ground| ground.solid()).filter(|&solid| pose(solid, tick) != pose(solid, tick - 1));
        trace.count("path_rides", ridden.is_some_and(|solid| solid.number() > 0));
        trace.count("free_rides", ridden.is_some_and(|solid| solid.number() == 0));
        trace.count("turned", events.turned != 0.0);
        trace.count("crushed", events.crushed_by.is_some());
        trace.count("triggers", events.triggers().iter().any(|event| event.phase == Phase::Enter));
        trace.count("modified", self.me.modifiers().next().is_some());
        trace.count("frozen", self.me.frozen);
        for surface in ["ice", "belt"] {
            trace.count(surface, ground.is_some_and(|ground| ground.surface() == Tag::new(surface)));
        }
        for mode in ["swim", "noclip"] {
            trace.count(mode, self.me.mode() == Tag::new(mode));
        }
    }

    /// Counts what only a controller with legs does.
    pub(super) fn count_postures(&self, trace: &mut Trace) {
        trace.count("crouched", self.me.crouch() > 0.0);
        for mode in ["ladder", "slide"] {
            trace.count(mode, self.me.mode() == Tag::new(mode));
        }
    }
}
