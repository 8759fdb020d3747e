use surefoot::collide::{Body, Crowd, Layers, Queries};
use surefoot::glam::Vec3;
use surefoot::motion::{Character, Controller};
use surefoot::net::Entity;

use super::Shooter;

/// Players as things to hit. Each has the body that it moves with, so a crouch makes it smaller.
pub(super) struct Targets {
    crowd: Crowd,
    /// With their feet, by their number in the crowd.
    players: Vec<(Entity, Vec3)>,
}

impl Targets {
    pub(super) fn new(game: &Shooter, players: impl Iterator<Item = (Entity, Character)>) -> Self {
        let mut targets = Self { crowd: Crowd::default(), players: Vec::new() };
        for (entity, player) in players {
            if let Some(body) = game.players.controller().body(&player) {
                targets.crowd.put(targets.players.len() as u32, body, player.position);
                targets.players.push((entity, player.position));
            }
        }
        targets
    }

    /// The first player that a ball meets on its way, other than the `spared` one, with its feet and the share of the way.
    pub(super) fn first_hit(
        &self,
        radius: f32,
        from: Vec3,
        way: Vec3,
        spared: Option<Entity>,
    ) -> Option<(Entity, Vec3, f32)> {
        let spared = self.players.iter().position(|(entity, _)| Some(*entity) == spared).unwrap_or(self.players.len());
        let (ball, others) = (Body::sphere(radius).ok()?, self.crowd.around(spared as u32, ()));
        let hit = others.sweep(&ball, from - Vec3::Y * radius, way, Layers::CHARACTERS)?;
        self.players.get(hit.solid.as_character()? as usize).map(|&(entity, feet)| (entity, feet, hit.fraction))
    }
}
