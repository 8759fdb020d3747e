//! From a command to a facing and a velocity, in each feel.

use glam::Vec2;
use surefoot_collide::math;

use super::Motor;
use crate::figures::{angle_of, heading};
use crate::{ArenaSettings, Command, Feel, Piece, State};

impl Motor {
    #[inline]
    pub(super) fn steer<const PIECES: usize>(
        &self,
        feel: &ArenaSettings,
        player: &mut State<PIECES>,
        command: Command,
    ) {
        match feel.feel {
            Feel::TopDown => self.run(feel, player, command),
            Feel::Thrust => self.thrust(feel, player, command),
            Feel::Blob => self.follow(feel, player, command),
        }
    }

    fn run<const PIECES: usize>(&self, feel: &ArenaSettings, player: &mut State<PIECES>, command: Command) {
        let (stick, mut travel) = (command.movement(), Vec2::ZERO);
        let rate = if stick == Vec2::ZERO { feel.braking } else { feel.acceleration };
        for piece in player.pieces.iter_mut().flatten() {
            piece.velocity = approach(piece.velocity, stick * self.top_speed(feel, piece), rate * self.dt);
            travel += piece.velocity;
        }
        let aim = command.direction().filter(|_| feel.faces_pointer);
        player.facing = aim.or_else(|| (travel != Vec2::ZERO).then(|| angle_of(travel))).unwrap_or(player.facing);
    }

    fn thrust<const PIECES: usize>(&self, feel: &ArenaSettings, player: &mut State<PIECES>, command: Command) {
        let (stick, most) = (command.axes(), feel.turn_speed * self.dt);
        let turn = match command.direction().filter(|_| feel.faces_pointer) {
            Some(aim) => math::wrap_degrees(aim - player.facing).clamp(-most, most),
            None => stick.x * most,
        };
        player.facing = math::wrap_degrees(player.facing + turn);
        let gain = heading(player.facing) * (-stick.y * feel.acceleration * self.dt);
        for piece in player.pieces.iter_mut().flatten() {
            piece.velocity = if stick.y == 0.0 {
                approach(piece.velocity, Vec2::ZERO, feel.braking * self.dt)
            } else {
                // Speed that came from elsewhere is not cut at once, but thrust cannot add to it.
                let excess = piece.velocity.length() - feel.braking * self.dt;
                (piece.velocity + gain).clamp_length_max(math::max(self.top_speed(feel, piece), excess))
            };
        }
    }

    #[inline]
    fn follow<const PIECES: usize>(&self, feel: &ArenaSettings, player: &mut State<PIECES>, command: Command) {
        let (stick, centre) = (command.movement(), player.centre());
        // A point and not a direction, so that pieces close in on each other.
        let (pointer, facing) = if stick == Vec2::ZERO {
            (command.pointer().unwrap_or(Vec2::ZERO), command.direction())
        } else {
            let reach = feel.pointer_dead_zone + stick.length() * (feel.pointer_full_zone - feel.pointer_dead_zone);
            (stick.normalize_or_zero() * reach, Some(angle_of(stick)))
        };
        player.facing = facing.unwrap_or(player.facing);
        for piece in player.pieces.iter_mut().flatten() {
            let (way, distance) = (centre - piece.position + pointer).normalize_and_length();
            let strength = (distance - feel.pointer_dead_zone) / (feel.pointer_full_zone - feel.pointer_dead_zone);
            piece.velocity = way * (strength.clamp(0.0, 1.0) * self.top_speed(feel, piece));
        }
    }

    #[inline]
    fn top_speed(&self, feel: &ArenaSettings, piece: &Piece) -> f32 {
        feel.speed * if feel.feels_mass { self.rules.speed_scale(piece.mass) } else { 1.0 }
    }
}

/// Unlike glam's `move_towards`, it takes no small step for an arrival.
fn approach(from: Vec2, to: Vec2, most: f32) -> Vec2 {
    let (way, distance) = (to - from).normalize_and_length();
    if distance <= most { to } else { from + way * most }
}
