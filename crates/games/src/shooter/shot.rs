//! Where a weapon points, and what the rifle hits. Both ends run this, each on the players as the shooter saw them.

use surefoot::collide::{Layers, Moment};
use surefoot::glam::Vec3;
use surefoot::motion::{Character, Controller};
use surefoot::net::{ClientId, Entity, Step, Tick};

use super::targets::Targets;
use super::{Discharges, Rocket, Shooter, Weapon};

/// In metres, and well within the radius of interest, so that nobody is hit who could not be seen.
pub(super) const RIFLE_RANGE: f32 = 100.0;
const BULLET_RADIUS: f32 = 0.005;
/// From the top of the body down to the eyes, in metres.
const EYE_DEPTH: f32 = 0.15;

/// One round from a rifle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Who fired.
    pub shooter: ClientId,
    /// The tick of its input.
    pub tick: Tick,
    /// Where it starts.
    pub eye: Vec3,
    /// Its unit direction.
    pub direction: Vec3,
}

/// What one end made of a shot.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The shot, as that end had it.
    pub shot: Shot,
    /// The player that it hit, and where that player's feet were.
    pub victim: Option<(Entity, Vec3)>,
    /// Where it stopped.
    pub end: Vec3,
    /// Whether the server would not look as far back as the shooter asked.
    pub was_cut: bool,
}

impl Shooter {
    /// The end of a character's step, on both ends. Returns a rifle's shot, once however often the tick is replayed.
    pub(super) fn fire(&self, player: &Character, discharges: &Discharges, step: &Step) -> Option<Shot> {
        let weapon = discharges.during(step)?;
        let (eye, direction) = (self.eye(player), player.rotation() * player.look.forward());
        match weapon {
            Weapon::Rifle => {
                step.once(weapon as u32).map(|_| Shot { shooter: step.owner, tick: step.tick, eye, direction })
            }
            // It is state and no effect, so a replay must spawn it again.
            Weapon::Bazooka => {
                step.spawn(self.rockets, &Rocket::launched(eye, direction, step.tick));
                None
            }
        }
    }

    /// The first of `others` in the way of a shot, unless a wall comes before.
    pub(super) fn trace(&self, shot: Shot, others: impl Iterator<Item = (Entity, Character)>) -> Outcome {
        // A client shows moving walls at the tick that it predicts, so they are not rewound.
        let (way, _) = self.clear_way(shot.eye, shot.direction * RIFLE_RANGE, shot.tick);
        let hit = Targets::new(self, others).first_hit(BULLET_RADIUS, shot.eye, way, None);
        let end = shot.eye + way * hit.map_or(1.0, |(.., fraction)| fraction);
        Outcome { shot, victim: hit.map(|(victim, feet, _)| (victim, feet)), end, was_cut: false }
    }

    /// As much of a way as the level leaves open, and whether that is less than all.
    pub(super) fn clear_way(&self, from: Vec3, way: Vec3, tick: Tick) -> (Vec3, bool) {
        let wall = self.players.scene().at(Moment(tick.0)).ray(from, way, Layers::ALL);
        wall.map_or((way, false), |wall| (way * wall.fraction, true))
    }

    pub(super) fn eye(&self, player: &Character) -> Vec3 {
        let height = self.players.controller().body(player).map_or(EYE_DEPTH, |body| body.height());
        player.position + player.up() * (height - EYE_DEPTH)
    }
}

#[cfg(test)]
mod tests {
    use surefoot::level::Level;
    use surefoot::motion::{Buttons, Command};
    use surefoot::net::Settings;

    use super::*;
    use crate::shooter::Movement;

    #[test]
    fn a_shot_hits_the_nearest_body_as_it_stands_and_nothing_behind_a_wall() {
        let level = Level::course();
        let game = Shooter::new(&level, Movement::default(), Settings::default()).unwrap();
        let victim = |eye: Vec3, direction: Vec3, players: &[Character]| {
            let shot = Shot { shooter: ClientId(0), tick: Tick(1), eye, direction };
            let outcome = game.trace(shot, (0..).map(Entity::from_bits).zip(players.iter().copied()));
            outcome.victim.map(|(entity, _)| entity.to_bits())
        };

        let (spawn, sky) = (level.spawns()[0].position, Vec3::Y * 500.0);
        let (mut crouched, crouch) = (Character::at(spawn), Command::new([0.0; 2], 0.0, 0.0, Buttons::CROUCH));
        for tick in 0..60 {
            game.players.controller().step(&mut crouched, crouch, &game.players.scene().at(Moment(tick)));
        }
        crouched.teleport(sky + Vec3::X * 10.0);
        let row = [Character::at(sky + Vec3::X * 20.0), crouched];
        let radius = game.movement.first_person.radius;
        assert_eq!(victim(sky + Vec3::Y * 0.5, Vec3::X, &row), Some(1));
        assert_eq!(victim(sky + Vec3::Y * 1.5, Vec3::X, &row), Some(0));
        assert_eq!(victim(sky + Vec3::new(0.0, 0.5, radius - 0.01), Vec3::X, &row), Some(1));
        assert_eq!(victim(sky + Vec3::new(0.0, 0.5, radius + 0.01), Vec3::X, &row), None);

        let from_above = |feet: Vec3| victim(spawn + Vec3::Y * 2.0, Vec3::NEG_Y, &[Character::at(feet)]);
        assert_eq!([from_above(spawn), from_above(spawn - Vec3::Y * 5.0)], [Some(0), None]);
    }
}
