//! How every controller's tick begins and ends.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};
use surefoot_collide::__private::{Contacts, Nearby};
use surefoot_collide::{Body, Tag, math};

use super::{Chassis, Motor, Scales};
use crate::character::MAX_TRIGGERS;
use crate::mover::{Mover, level};
use crate::{Buttons, Character, Drive, Events, Ground, Modifier, Phase};

/// Turning a level velocity to the world and back leaves less than this share of it pointing up.
const LEVEL_ROUNDING: f32 = 1e-5;

impl<'a> Motor<'a> {
    #[inline(always)]
    pub(super) fn new(
        chassis: &'a Chassis,
        character: &'a mut Character,
        tick: &Drive<'a>,
        body: &'a mut Body,
        contacts: &'a mut Contacts,
        events: &'a mut Events,
    ) -> Self {
        let (position, ground) = (character.position, character.ground);
        Self {
            mover: Mover::new(tick.world, &chassis.rules, body, position, ground, contacts, events),
            rotation: None,
            character,
            intent: tick.intent,
            direction: Vec3::ZERO,
            scales: Scales { speed: 1.0, acceleration: 1.0, friction: 1.0, gravity: 1.0, jump: 1.0 },
            chassis,
            world: tick.world,
            dt: chassis.dt,
            start: Vec3::ZERO,
            belt: Vec3::ZERO,
            has_moved: false,
        }
    }

    /// All that happens to a character before it has its own say.
    #[inline(always)]
    pub(super) fn begin(&mut self) {
        if self.character.orientation.is_turned() || self.character.crouch != 0.0 {
            self.take_posture();
        }
        self.direction = self.intent.direction();
        self.enter_frame();
        if !self.character.modifiers.is_empty() {
            self.spend_modifiers();
        }
        if self.collides() {
            self.mover.gather(self.dt);
            if self.mover.nearby.has_movers() || self.character.asked.up.is_some() {
                self.ride_and_turn();
            } else {
                self.mover.settle();
            }
            self.mover.keep_near_ground();
            self.feel_surface();
        }
    }

    /// Writes the tick's outcome to the character and its events.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        let (before, ground) = (self.mover.ground_before, self.ground());
        if before.is_some() != ground.is_some() || self.character.drift != Vec2::ZERO {
            self.exchange_ground_velocity();
        }
        self.mover.events.surface = ground.map(Ground::surface).filter(|now| before.map(Ground::surface) != Some(*now));
        if self.world.may_have_triggers() || !self.character.triggers.is_empty() {
            self.meet_triggers();
        }
        if let Some(ground) = ground {
            self.take_modifier(ground.surface(), self.mover.events.surface.is_some());
        }
        self.character.ground = ground;
        self.leave_frame();
    }

    #[inline(always)]
    pub(super) fn enter_frame(&mut self) {
        self.start = self.own_direction(self.character.remainder.metres());
        let mut velocity = self.own_direction(self.limit_speed(self.character.velocity));
        if self.rotation.is_some() && velocity.y.abs() < LEVEL_ROUNDING * velocity.abs().element_sum() {
            velocity.y = 0.0;
        }
        (self.mover.at, self.mover.velocity) = (self.start, velocity);
    }

    #[inline(always)]
    pub(super) fn leave_frame(&mut self) {
        for index in 0..self.mover.events.impacts.len() {
            let mut impact = self.mover.events.impacts[index];
            impact.point = self.to_world(impact.point);
            (impact.normal, impact.velocity) =
                (self.world_direction(impact.normal), self.world_direction(impact.velocity));
            self.mover.events.impacts[index] = impact;
        }
        let motion = self.world_direction(self.mover.at - self.start);
        self.character.velocity = self.world_direction(self.limit_speed(self.mover.velocity));
        self.character.remainder.add(&mut self.character.position, motion);
    }

    fn take_posture(&mut self) {
        (self.rotation, *self.mover.body) = (self.character.orientation.rotation(), self.chassis.body(self.character));
        self.mover.nearby =
            Nearby::new(self.world, self.chassis.rules.layers, self.mover.body, self.character.position);
    }

    fn ride_and_turn(&mut self) {
        let mut pushed = 0.0;
        if self.mover.nearby.has_movers() {
            self.mover.ride(self.dt);
            pushed = (self.mover.at - self.start - self.mover.carried * self.dt).length();
            self.character.facing = self.character.facing.map(|yaw| math::wrap_degrees(yaw + self.mover.events.turned));
        }
        let was_moved = self.mover.at != self.start || self.mover.carried != Vec3::ZERO;
        let turned_a_little = self.turn_upright();
        self.mover.settle();
        if was_moved || turned_a_little {
            self.mover.keep_ground_after_ride(pushed);
        }
    }

    fn spend_modifiers(&mut self) {
        let (rulebook, mut modifiers) = (&self.chassis.rulebook, self.character.modifiers);
        modifiers.retain(|slot| {
            rulebook.modifier(slot.tag()).is_some_and(|modifier| {
                self.obey(modifier, slot.is_fresh());
                slot.spend_tick(modifier.ticks)
            })
        });
        self.character.modifiers = modifiers;
        self.mover.launch_speed *= math::max(1.0, self.scales.speed);
    }

    fn obey(&mut self, modifier: &Modifier, is_fresh: bool) {
        let scales = &mut self.scales;
        scales.speed *= if modifier.deny_move { 0.0 } else { modifier.speed };
        scales.jump *= if modifier.deny_jump { 0.0 } else { modifier.jump };
        scales.acceleration *= modifier.acceleration;
        scales.friction *= modifier.friction;
        scales.gravity *= modifier.gravity;
        self.intent =
            self.intent.without(Buttons::JUMP.when(modifier.deny_jump) | Buttons::CROUCH.when(modifier.deny_crouch));
        if modifier.deny_move {
            self.intent.movement = Vec2::ZERO;
            self.direction = self.intent.direction();
        }
        if is_fresh {
            let (impulse, velocity) = (self.own_direction(modifier.impulse.into()), self.mover.velocity);
            let fall = if impulse.y > 0.0 { math::min(velocity.y, 0.0) } else { 0.0 };
            self.mover.velocity = self.limit_speed(velocity + impulse - Vec3::Y * fall);
            self.character.drift += impulse.xz();
        }
    }

    #[inline(always)]
    fn feel_surface(&mut self) {
        let Some(surface) = self.ground().and_then(|ground| self.chassis.rulebook.surface(ground.surface())) else {
            return;
        };
        self.scales.speed *= surface.speed;
        self.scales.acceleration *= surface.acceleration;
        self.scales.friction *= surface.friction;
        self.scales.jump *= surface.jump;
        if self.mover.ground_before.is_some() {
            self.belt = level(self.own_direction(surface.conveyor.into()));
        }
    }

    /// Velocity is relative to the ground, and in the air to the world.
    fn exchange_ground_velocity(&mut self) {
        let keeps = self.chassis.keeps_platform_velocity;
        let mut drift = self.drift();
        match (self.mover.ground_before, self.ground()) {
            (Some(_), None) if keeps => {
                let given = self.mover.carried + self.belt;
                // A jump from a sinking lift would otherwise hardly leave it.
                self.mover.velocity += given.with_y(math::max(0.0, given.y));
                drift += level(given);
            }
            (None, Some(ground)) if keeps => {
                let belt = self.chassis.rulebook.surface(ground.surface()).map_or([0.0; 3], |surface| surface.conveyor);
                let moving = self.velocity_of(ground.solid(), self.mover.at) + self.own_direction(belt.into());
                self.mover.velocity -= level(moving);
            }
            _ => {}
        }
        let keeps_drifting = self.ground().is_none() && self.character.mode == 0 && drift != Vec3::ZERO;
        self.character.drift = if keeps_drifting { self.mover.past_walls(drift).xz() } else { Vec2::ZERO };
    }

    /// The level velocity that air control works relative to.
    pub(crate) fn drift(&self) -> Vec3 {
        self.limit_speed(Vec3::new(self.character.drift.x, 0.0, self.character.drift.y))
    }

    fn meet_triggers(&mut self) {
        let mut inside = ArrayVec::<_, MAX_TRIGGERS>::new();
        let Mover { nearby, body, at, .. } = &mut self.mover;
        nearby.triggers(body, self.start, *at, |trigger, tag| _ = inside.try_push((trigger, tag)));
        if inside.is_empty() && self.character.triggers.is_empty() {
            return;
        }
        self.character.triggers.update(&inside, self.mover.events);
        for event in self.mover.events.triggers.clone().into_iter().filter(|event| event.phase != Phase::Exit) {
            self.take_modifier(event.tag, event.phase == Phase::Enter);
        }
    }

    #[inline(always)]
    fn take_modifier(&mut self, tag: Tag, has_arrived: bool) {
        if let Some(modifier) = self.chassis.rulebook.modifier(tag) {
            let modifiers = &mut self.character.modifiers;
            let _ = if has_arrived { modifiers.start(tag) } else { modifiers.extend(tag, modifier.ticks) };
        }
    }
}
