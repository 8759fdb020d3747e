//! What outlives the frame that it happened in: tracers, smoke, hits and rewound hit boxes.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use surefoot::net::ClientId;
use surefoot_games::shooter::{HitBox, Picture};

use super::figures::own_muzzle;
use super::props::{Form, Paint, Props};
use crate::controls::Toggles;
use crate::identity::{colour, rgb};
use crate::session::Shown;

const FIRE: Color32 = rgb(0xffb43c);
const FLAME: Color32 = rgb(0xff6a2b);
const SMOKE: Color32 = rgb(0xf4f1ec);
/// Between two puffs of a rocket's trail, in metres.
const PUFF_SPACING: f32 = 0.6;

#[derive(Resource, Default)]
pub(super) struct Effects {
    /// Each with the share of its life that is left.
    live: Vec<(Effect, f32)>,
    /// Where each player's rocket last left a puff. None has two in the air.
    trails: BTreeMap<ClientId, Vec3>,
    /// The hits that the server has confirmed, for the players who are in sight.
    pub(super) scores: BTreeMap<ClientId, u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Tracer {
        from: Vec3,
        to: Vec3,
        colour: Color32,
    },
    Puff {
        centre: Vec3,
        size: f32,
        colour: Color32,
    },
    Rewound {
        hit_box: HitBox,
        was_hit: bool,
    },
    Hit(ClientId),
    /// Of this client's player: it fired, and the server confirmed a hit.
    Recoil,
    Scored,
}

impl Effect {
    /// In seconds.
    fn life(self) -> f32 {
        match self {
            Self::Recoil | Self::Hit(_) => 0.2,
            Self::Tracer { .. } | Self::Scored => 0.35,
            Self::Puff { .. } => 0.5,
            Self::Rewound { .. } => 1.5,
        }
    }
}

impl Effects {
    pub(super) fn was_just_hit(&self, player: ClientId) -> bool {
        self.left_of(Effect::Hit(player)) > 0.0
    }

    pub(super) fn recoil(&self) -> f32 {
        self.left_of(Effect::Recoil).powi(2)
    }

    pub(super) fn hit_marker(&self) -> f32 {
        self.left_of(Effect::Scored)
    }

    fn left_of(&self, wanted: Effect) -> f32 {
        self.live.iter().rfind(|(effect, _)| *effect == wanted).map_or(0.0, |(_, left)| *left)
    }

    fn add(&mut self, effect: Effect) {
        self.live.push((effect, 1.0));
    }

    fn add_shot(&mut self, from: Vec3, to: Vec3, shooter: ClientId) {
        self.add(Effect::Tracer { from, to, colour: colour(shooter) });
        self.add(Effect::Puff { centre: to, size: 0.25, colour: FIRE });
    }

    /// The player's own are drawn at once, and the others' when the server reports them.
    fn note_shots(&mut self, picture: &Picture) {
        for outcome in &picture.shots {
            self.add_shot(own_muzzle(picture), outcome.end, picture.me.owner);
            self.add(Effect::Recoil);
        }
        for report in &picture.reports {
            if report.shooter != picture.me.owner {
                self.add_shot(report.from - Vec3::Y * 0.5, report.to, report.shooter);
            } else if report.victim.is_some() {
                self.add(Effect::Scored);
            }
            if let Some(victim) = report.victim {
                self.add(Effect::Hit(victim));
                *self.scores.entry(report.shooter).or_default() += 1;
            }
            if let Some(hit_box) = report.rewound {
                self.add(Effect::Rewound { hit_box, was_hit: report.victim.is_some() });
            }
        }
        self.scores.retain(|owner, _| picture.others.iter().chain([&picture.me]).any(|figure| figure.owner == *owner));
    }

    fn note_rockets(&mut self, picture: &Picture) {
        let mut ended = std::mem::take(&mut self.trails);
        for &(owner, position, _) in &picture.rockets {
            let from = ended.remove(&owner).unwrap_or(position);
            let puffs = (from.distance(position) / PUFF_SPACING).min(32.0) as u8;
            let place = |puff: u8| from.move_towards(position, f32::from(puff) * PUFF_SPACING);
            (0..puffs).for_each(|puff| self.add(Effect::Puff { centre: place(puff), size: 0.3, colour: SMOKE }));
            self.trails.insert(owner, place(puffs));
        }
        for (centre, turn) in
            ended.into_values().flat_map(|centre| (0..9_u8).map(move |turn| (centre, f32::from(turn))))
        {
            let offset = Vec2::from_angle(2.4 * turn).extend(turn / 4.0 - 1.0).xzy() * 0.45;
            self.add(Effect::Puff { centre: centre + offset, size: 0.9, colour: [FIRE, FLAME][turn as usize % 2] });
        }
    }
}

pub(super) fn note(shown: Res<Shown>, time: Res<Time<Real>>, mut effects: ResMut<Effects>) {
    let Some(picture) = shown.shooter() else { return *effects = default() };
    effects.live.iter_mut().for_each(|(effect, left)| *left -= time.delta_secs() / effect.life());
    effects.live.retain(|(_, left)| *left > 0.0);
    effects.note_shots(picture);
    effects.note_rockets(picture);
}

pub(super) fn draw(shown: Res<Shown>, effects: Res<Effects>, mut props: ResMut<Props>) {
    let Some(picture) = shown.shooter() else { return };
    let is_clear_of_eyes = |point: Vec3| point.distance(picture.camera.position) > 1.5;
    for &(effect, left) in &effects.live {
        match effect {
            Effect::Tracer { from, to, colour } => {
                let along = Transform::from_translation(from.midpoint(to)).looking_at(to, Vec3::Y);
                // One that passes the eyes must not fill the screen.
                let eyes = picture.camera.position;
                let width =
                    (0.015 * Segment3d::new(from, to).closest_point(eyes).distance(eyes)).clamp(0.006, 0.06) * left;
                props.draw(Form::Rod, Paint::Glowing(colour), along, Vec3::ZERO, vec3(width, width, from.distance(to)));
            }
            Effect::Puff { centre, size, colour } if is_clear_of_eyes(centre) => {
                let paint = if colour == SMOKE { Paint::Lit } else { Paint::Glowing };
                props.draw(Form::Ball, paint(colour), default(), centre, Vec3::splat(size * left));
            }
            _ => {}
        }
    }
    for &(owner, position, direction) in picture.rockets.iter().filter(|rocket| is_clear_of_eyes(rocket.1)) {
        let along = Transform::from_translation(position).looking_to(direction, Vec3::Y);
        props.draw(Form::Ball, Paint::Lit(colour(owner)), along, Vec3::ZERO, vec3(0.3, 0.3, 0.7));
        props.draw(Form::Ball, Paint::Glowing(FIRE), along, Vec3::Z * 0.45, vec3(0.22, 0.22, 0.6));
    }
}

pub(super) fn draw_ghosts(shown: Res<Shown>, effects: Res<Effects>, toggles: Res<Toggles>, mut gizmos: Gizmos) {
    let Some(picture) = shown.shooter().filter(|_| toggles.ghosts) else { return };
    let mut outline = |HitBox { centre, radius, height }, colour: Color| {
        if picture.is_third_person || centre.distance(picture.camera.position) > height {
            gizmos.primitive_3d(&Capsule3d::new(radius, height - 2.0 * radius), centre, colour).resolution(8);
        }
    };
    for ghost in &shown.ghosts {
        outline(
            HitBox { centre: ghost.centre, radius: ghost.size.x / 2.0, height: ghost.size.y },
            Color::srgb(0.0, 0.9, 1.0),
        );
    }
    for &(effect, left) in &effects.live {
        if let Effect::Rewound { hit_box, was_hit } = effect {
            outline(hit_box, Color::srgba(1.0, if was_hit { 0.1 } else { 0.8 }, 0.1, left.sqrt()));
        }
    }
}
