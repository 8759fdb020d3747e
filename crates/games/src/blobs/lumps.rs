use std::collections::VecDeque;

use surefoot::arena::Piece;
use surefoot::glam::Vec2;
use surefoot::net::{Entity, Error, Server};

use super::{Blobs, Census, Input};

/// With more, the oldest dries up early.
const MOST: usize = 1024;
const LIFE_SECONDS: u32 = 60;

#[derive(Debug)]
struct Lump {
    entity: Entity,
    /// `None` once it has been eaten.
    piece: Option<Piece>,
    last_tick: u64,
}

/// What players have ejected, oldest first. Each is an entity with no owner, which clients interpolate.
#[derive(Debug, Default)]
pub(super) struct Lumps(VecDeque<Lump>);

impl Lumps {
    /// One for which the match has no room dries up at once, so that no player can stop the server by ejecting.
    pub(super) fn add(&mut self, piece: Piece, game: &Blobs, server: &mut Server<Input>, census: &mut Census) {
        if self.0.len() == MOST {
            self.dry_oldest(server, census);
        }
        let last_tick = server.tick().0 + game.ticks(LIFE_SECONDS);
        match server.spawn(game.lumps, None, &piece) {
            Ok(entity) => self.0.push_back(Lump { entity, piece: Some(piece), last_tick }),
            Err(_) => census.mass_out += f64::from(piece.mass),
        }
    }

    pub(super) fn advance(
        &mut self,
        game: &Blobs,
        server: &mut Server<Input>,
        census: &mut Census,
    ) -> Result<(), Error> {
        while self.0.front().is_some_and(|lump| lump.last_tick < server.tick().0) {
            self.dry_oldest(server, census);
        }
        for lump in &mut self.0 {
            if let Some(piece) = lump.piece.as_mut().filter(|piece| piece.launch != Vec2::ZERO) {
                game.motor.coast(piece, &game.arena);
                server.set(game.lumps, lump.entity, piece)?;
            }
        }
        Ok(())
    }

    /// Each with an index that holds until [`remove_eaten`](Self::remove_eaten).
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &Piece)> {
        self.0.iter().enumerate().filter_map(|(index, lump)| Some((index, lump.piece.as_ref()?)))
    }

    pub(super) fn take_if(&mut self, index: usize, test: impl FnOnce(&mut Piece) -> bool) -> Option<Piece> {
        self.0[index].piece.take_if(test)
    }

    pub(super) fn remove_eaten(&mut self, server: &mut Server<Input>) {
        self.0.iter().filter(|lump| lump.piece.is_none()).for_each(|lump| _ = server.despawn(lump.entity));
        self.0.retain(|lump| lump.piece.is_some());
    }

    fn dry_oldest(&mut self, server: &mut Server<Input>, census: &mut Census) {
        if let Some(lump) = self.0.pop_front() {
            server.despawn(lump.entity);
            census.mass_out += lump.piece.map_or(0.0, |piece| piece.mass.into());
        }
    }
}
