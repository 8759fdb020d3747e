//! The server's word on a shot, for everyone to draw.

use surefoot::glam::Vec3;
use surefoot::motion::{Character, Controller};
use surefoot::net::{ClientId, Entity};
use surefoot::wire::Wire;

use super::{Outcome, Shooter};

/// A shot that passes within this many metres of a player was meant for it.
const NEAR_MISS: f32 = 3.0;

/// One round from a rifle, as the server judged it.
#[derive(Clone, Copy, Debug, PartialEq, Wire)]
pub struct Report {
    /// Who fired.
    pub shooter: ClientId,
    /// Where the shot started.
    pub from: Vec3,
    /// Where it stopped.
    pub to: Vec3,
    /// Who was hit.
    pub victim: Option<ClientId>,
    /// The player that it hit or came nearest to, where the server had rewound it to.
    pub rewound: Option<HitBox>,
}

/// An upright capsule.
#[derive(Clone, Copy, Debug, PartialEq, Wire)]
pub struct HitBox {
    /// Its middle.
    pub centre: Vec3,
    /// Half its width.
    pub radius: f32,
    /// With both its ends.
    pub height: f32,
}

impl Shooter {
    pub(super) fn report(
        &self,
        Outcome { shot, victim, end, .. }: Outcome,
        owner: impl Fn(Entity) -> Option<ClientId>,
        rewound: impl Iterator<Item = (Entity, Character)>,
    ) -> Report {
        let miss = |HitBox { centre, .. }: &HitBox| {
            let along = (centre - shot.eye).dot(shot.direction).clamp(0.0, shot.eye.distance(end));
            centre.distance(shot.eye + shot.direction * along)
        };
        let candidates = rewound.filter(|(entity, _)| victim.is_none_or(|(victim, _)| victim == *entity));
        let boxes = candidates.filter_map(|(_, player)| self.hit_box(&player));
        let rewound = boxes
            .filter(|found| victim.is_some() || miss(found) < NEAR_MISS)
            .min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let victim = victim.and_then(|(victim, _)| owner(victim));
        Report { shooter: shot.shooter, from: shot.eye, to: end, victim, rewound }
    }

    pub(super) fn hit_box(&self, player: &Character) -> Option<HitBox> {
        let body = self.players.controller().body(player)?;
        let (radius, height) = (body.radius(), body.height());
        Some(HitBox { centre: player.position + player.up() * (height / 2.0), radius, height })
    }
}
