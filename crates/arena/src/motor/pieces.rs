//! What a player's pieces do: decay, split, eject, merge and push apart.

use glam::Vec2;
use surefoot_collide::math;

use super::Motor;
use crate::figures::heading;
use crate::mass::whole_grains;
use crate::walls::slide;
use crate::{Buttons, Circle, Command, Events, Feel, Piece, State, Walls};

/// Parting two pieces can press one into a third. With fewer passes, a bunch squeezes its middle.
const PASSES: usize = 6;

impl Motor {
    /// Once a second: a tick's worth would be less than a grain, and would have to be sent in every snapshot.
    #[inline]
    pub(super) fn decay<const PIECES: usize>(&self, player: &mut State<PIECES>, events: &mut Events<PIECES>) {
        player.since_decay = player.since_decay.saturating_add(1);
        if player.since_decay < self.tick_rate {
            return;
        }
        player.since_decay = 0;
        let settings = &self.rules.settings;
        for piece in player.pieces.iter_mut().flatten().filter(|piece| piece.mass > settings.decay_above) {
            let loss = math::min(piece.mass * settings.decay_rate, piece.mass - settings.decay_above);
            events.decayed -= self.rules.feed(piece, -loss);
        }
    }

    #[inline]
    pub(super) fn split<const PIECES: usize>(
        &self,
        player: &mut State<PIECES>,
        command: Command,
        pressed: Buttons,
        events: &mut Events<PIECES>,
    ) {
        let settings = &self.rules.settings;
        if !pressed.intersects(settings.split_buttons) {
            return;
        }
        let before = *player;
        let room = usize::from(settings.max_pieces).saturating_sub(before.iter().count());
        // The heaviest go first, since there may not be room for all.
        let mut order: [usize; PIECES] = std::array::from_fn(|slot| slot);
        let mass = |slot: usize| before.pieces[slot].map_or(0.0, |piece| piece.mass);
        order.sort_unstable_by(|&a, &b| mass(b).total_cmp(&mass(a)).then(a.cmp(&b)));
        let empty = (0..PIECES).filter(|&slot| before.pieces[slot].is_none());

        for (slot, new_slot) in order.into_iter().zip(empty).take(room) {
            let Some(piece) = player.pieces[slot].as_mut().filter(|_| mass(slot) >= settings.split_mass) else { break };
            let half = whole_grains(piece.mass / 2.0);
            piece.mass -= half;
            piece.merges_in = (settings.merge_time * f32::from(self.tick_rate)).ceil() as u32;
            let launch = self.aim(&before, piece, command) * settings.split_speed;
            player.pieces[new_slot] = Some(Piece { mass: half, launch, ..*piece });
            events.splits += 1;
        }
    }

    #[inline]
    pub(super) fn eject<const PIECES: usize>(
        &self,
        player: &mut State<PIECES>,
        command: Command,
        pressed: Buttons,
        walls: &(impl Walls + ?Sized),
        events: &mut Events<PIECES>,
    ) {
        let settings = &self.rules.settings;
        if !pressed.intersects(settings.eject_buttons) {
            return;
        }
        let before = *player;
        for (piece, ejected) in player.pieces.iter_mut().zip(&mut events.ejected) {
            let Some(piece) = piece.as_mut().filter(|piece| piece.mass >= settings.eject_mass) else { continue };
            events.spent -= self.rules.feed(piece, -settings.eject_cost);
            let (way, radius) = (self.aim(&before, piece, command), self.rules.radius(settings.ejected_mass));
            let (mut launch, to_rim) = (way * settings.eject_speed, way * (self.rules.radius(piece.mass) + radius));
            // Swept to the rim, which may lie beyond a wall.
            let lump = Circle::new(piece.position, radius);
            let (position, _) = slide(walls, lump, to_rim, settings.skin_width, [&mut launch]);
            *ejected = Some(Piece { launch, ..Piece::new(position, settings.ejected_mass) });
        }
    }

    #[inline]
    pub(super) fn merge<const PIECES: usize>(&self, player: &mut State<PIECES>, events: &mut Events<PIECES>) {
        for first in 0..PIECES {
            for second in first + 1..PIECES {
                let Some(a) = &player.pieces[first] else { break };
                let Some(b) = player.pieces[second].as_ref().filter(|b| self.may_merge(a, b)) else { continue };
                let ((kept, large), (gone, small)) =
                    if a.mass >= b.mass { ((first, *a), (second, *b)) } else { ((second, *b), (first, *a)) };
                if self.rules.reaches(&large, &small) {
                    player.pieces[kept] = Some(Piece { mass: large.mass + small.mass, ..large });
                    player.pieces[gone] = None;
                    events.merges += 1;
                }
            }
        }
    }

    /// What to add to each piece's motion. It then goes through the same sweep, so no push crosses a wall.
    #[inline]
    pub(super) fn push_apart<const PIECES: usize>(&self, player: &State<PIECES>) -> [Vec2; PIECES] {
        let mut pushes = [Vec2::ZERO; PIECES];
        if player.iter().nth(1).is_none() {
            return pushes;
        }
        let ahead = |piece: Piece| Circle::new(piece.position + self.motion(&piece), self.rules.radius(piece.mass));
        let circles = player.pieces.map(|piece| piece.map(ahead).unwrap_or_default());
        for _ in 0..PASSES {
            let before = pushes;
            for (first, a) in player.iter() {
                for (second, b) in player.iter().filter(|&(second, b)| second > first && !self.may_merge(a, b)) {
                    let between = circles[second].centre + pushes[second] - circles[first].centre - pushes[first];
                    let reach = circles[first].radius + circles[second].radius;
                    if between.length_squared() < reach * reach {
                        let (way, distance) = between.normalize_and_length();
                        let push = way * ((reach - distance) / (a.mass + b.mass));
                        pushes[first] -= push * b.mass;
                        pushes[second] += push * a.mass;
                    }
                }
            }
            if pushes == before {
                break;
            }
        }
        pushes.map(|push| push.clamp_length_max(self.rules.settings.push_speed * self.dt))
    }

    #[inline]
    fn may_merge(&self, a: &Piece, b: &Piece) -> bool {
        a.merges_in == 0 && b.merges_in == 0 && a.mass + b.mass <= self.rules.settings.max_mass
    }

    /// A blob's pieces each throw at the pointer. Otherwise they throw the way that the player faces.
    fn aim<const PIECES: usize>(&self, player: &State<PIECES>, piece: &Piece, command: Command) -> Vec2 {
        let is_following = self.feel(player).feel == Feel::Blob && command.movement() == Vec2::ZERO;
        let to_pointer = command.pointer().filter(|_| is_following).map(|way| player.centre() - piece.position + way);
        to_pointer.and_then(Vec2::try_normalize).unwrap_or_else(|| heading(player.facing))
    }
}
