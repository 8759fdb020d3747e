//! The collide-and-slide that all 2D controllers share.

mod footing;
mod one_way;
mod overlap;
mod slide;

use glam::{DVec2, Vec2};
use surefoot_collide::__private::{Contact2d, Nearby2d, Obstacle2d};
use surefoot_collide::{Body2d, Geometry2d, Layers, MAX_COORDINATE, SolidId, Tag};

use super::character::{Inner, Normal, Sinking};
use crate::{Character2d, Events2d, ImpactKind};

/// Shares of the skin. A gap may be this much smaller or larger than the skin, so that rounding starts no motion.
const SLACK: f64 = 0.25;
/// A surface that is nearer along the motion than this is not moved up to.
const AT_REST: f64 = 0.125;
/// A gap below this is an overlap.
const OVERLAP: f64 = -0.0625;
/// All that it can touch or be told of is this near.
const REACH: f64 = 2.0;
/// A motion with a smaller share of up in it is level.
const LEVEL: f64 = 1e-6;

/// A controller's settings, ready for use.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub(super) body: Body2d,
    pub(super) up: DVec2,
    pub(super) is_free: bool,
    /// The least of up in the normal of ground.
    pub(super) least_ground: f64,
    pub(super) snap: f64,
    pub(super) step: f64,
    pub(super) skin: f64,
    pub(super) slides: u8,
    pub(super) recoveries: u8,
    pub(super) layers: Layers,
    pub(super) tick_rate: u32,
}

/// One character during one tick.
pub(super) struct Mover<'a> {
    rules: &'a Rules,
    nearby: Nearby2d<'a>,
    events: &'a mut Events2d,
    at: DVec2,
    /// Where the last tick left it, unless it has been put elsewhere since.
    came_from: Option<DVec2>,
    up: DVec2,
    /// A line that keeps this gap from a surface passes it.
    graze: f64,
    sinking: Option<Sinking>,
    /// The solid that is moving the character, and its motion. Neither it nor what goes along with it is in the way.
    pusher: Option<(SolidId, DVec2)>,
    /// How far above the lowest point of a round body its ground touches it.
    perch: f64,
    wall: Option<DVec2>,
    is_on_ceiling: bool,
}

/// A surface that the character touches.
#[derive(Clone, Copy)]
struct Touch {
    contact: Contact2d,
    kind: ImpactKind,
    solid: SolidId,
    surface: Tag,
    is_one_way: bool,
}

impl Touch {
    /// Whether this is a face in which the other, a corner, lies. That is then only a seam.
    fn hides(&self, other: &Self, skin: f64) -> bool {
        let (face, corner) = (&self.contact, &other.contact);
        let is_flush = face.normal.dot(corner.point - face.point).abs() < skin * SLACK;
        face.corner.is_none() && corner.corner.is_some() && face.gap <= corner.gap && is_flush
    }
}

impl Rules {
    pub(super) fn up_of(&self, character: &Character2d) -> DVec2 {
        character.inner.up.and_then(|up| up.as_dvec2().try_normalize()).unwrap_or(self.up)
    }
}

impl<'a> Mover<'a> {
    /// Moves a character through one tick, and writes all of it but its velocity.
    pub(super) fn run(
        rules: &'a Rules,
        character: &mut Character2d,
        velocity: DVec2,
        world: &'a dyn Geometry2d,
        events: &'a mut Events2d,
    ) {
        let (Inner { is_placed, sinking, crusher, shove, .. }, before) = (character.inner, character.ground);
        let motion = Some(velocity / f64::from(rules.tick_rate) + shove.as_dvec2()).filter(|motion| motion.is_finite());
        let mut motion = motion.unwrap_or_default().clamp_length_max(MAX_COORDINATE.into());
        let up = rules.up_of(character);
        let perch =
            before.map_or(0.0, |ground| f64::from(rules.body.radius()) * (1.0 - ground.normal.as_dvec2().dot(up)));
        let mut mover = Self {
            rules,
            nearby: Nearby2d::new(world, rules.layers, rules.body),
            events,
            at: character.position.as_dvec2(),
            came_from: is_placed.then(|| character.position.as_dvec2()),
            up,
            graze: rules.skin * (1.0 - SLACK),
            sinking,
            pusher: None,
            perch: perch.clamp(0.0, rules.step),
            wall: None,
            is_on_ceiling: false,
        };
        // Enough for slopes, a step and a snap, so that one gather serves the tick.
        let reach = 2.0 * motion.abs().element_sum() + rules.snap + rules.step + 3.0 * rules.skin;
        mover.nearby.cover(mover.at, mover.at, reach);
        mover.events.crushed_by = crusher.map(SolidId::new).filter(|&solid| mover.is_in(solid));
        let scoop = mover.ride(before);
        mover.separate(!is_placed);
        let start = if is_placed { character.position } else { mover.at.as_vec2() };

        // A lift that overtakes it from below is landed on.
        if before.is_none() && (0.0..scoop).contains(&motion.dot(up)) {
            motion = mover.level(motion);
        }
        let is_rising = motion.dot(up) > LEVEL * motion.abs().element_sum();
        let from = mover.at;
        mover.slide(motion, before.is_some() && !is_rising);
        let ground = (!rules.is_free && !is_rising).then(|| mover.land(from, before, !is_placed)).flatten();
        if ground.is_some() && before.is_none() && is_placed {
            mover.events.landed = Some(-velocity.dot(mover.up) as f32);
        }

        character.position = mover.at.as_vec2();
        character.ground = ground;
        (character.wall, character.is_on_ceiling) =
            (mover.wall.map(|normal| Normal(normal.as_vec2())), mover.is_on_ceiling);
        let (sinking, stride) = (mover.still_sinking().filter(|_| ground.is_none()), character.position - start);
        let crusher = mover.events.crushed_by.map(SolidId::number);
        character.inner = Inner { is_placed: true, sinking, crusher, shove: Vec2::ZERO, stride, ..character.inner };
    }

    /// Whether an obstacle can stop the character where it is now.
    #[inline]
    fn heeds(&self, obstacle: &Obstacle2d) -> bool {
        let goes_along = |(solid, motion): (SolidId, DVec2)| {
            obstacle.solid() == solid || obstacle.carry(self.at).distance(motion) < motion.length() * SLACK
        };
        let is_ignored = obstacle.is_mover()
            && (self.events.crushed_by == Some(obstacle.solid()) || self.pusher.is_some_and(goes_along));
        !is_ignored && !self.passes(obstacle, self.at)
    }

    /// Moves until something stops it, and returns the share of `motion` that it made and what that was.
    fn advance(&mut self, motion: DVec2) -> Option<(f64, Touch)> {
        let skin = self.rules.skin;
        self.nearby.cover(self.at, self.at + motion, skin * REACH);
        let mut first: Option<(f64, Obstacle2d)> = None;
        for obstacle in self.nearby.obstacles() {
            let time = obstacle.sweep(self.at, motion, skin, self.graze);
            let time = time.filter(|&time| first.is_none_or(|(best, _)| time < best) && self.heeds(&obstacle));
            first =
                time.filter(|&time| self.is_stopped(&obstacle, motion, time)).map(|time| (time, obstacle)).or(first);
        }
        let Some((time, obstacle)) = first else {
            self.at += motion;
            return None;
        };
        let there = self.at + motion * time.clamp(0.0, 1.0);
        let touch = self.touch(&obstacle, there, obstacle.contact(there, f64::INFINITY)?);
        // A shallow motion can pass the end of one piece of a surface, and come to the next by its corner.
        let seam = touch.contact.corner.and_then(|_| {
            self.touches(there).find(|face| face.hides(&touch, skin) && face.contact.normal.dot(motion) < 0.0)
        });
        let touch = seam.unwrap_or(touch);
        if time * motion.length() < skin * AT_REST {
            return Some((0.0, touch));
        }
        self.at = there;
        Some((time, touch))
    }

    /// The part of a motion that is across up.
    #[inline]
    fn level(&self, motion: DVec2) -> DVec2 {
        self.up.perp() * self.up.perp_dot(motion)
    }
}
