//! All that it takes to set a match up again elsewhere: for a recording, and for bots that are told only an address.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use surefoot::collide::{Solid, Solid2d};
use surefoot::glam::{Vec2, Vec3};
use surefoot::level::{Level, Level2d, Spawn, Spawn2d};
use surefoot::net::Settings;

use crate::blobs::Blobs;
use crate::platformer::{self, Platforms};
use crate::shooter::{self, Shooter};
use crate::{Error, Tuning};

/// Of the JSON, and of what it makes. Either keeps the memory for a level to some hundred megabytes.
const MAX_BYTES: usize = 64 << 20;
const MAX_PIECES: usize = 1_000_000;
const COMPRESSION: u8 = 6;

/// A game, its level and its settings.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Which game, and on what.
    pub place: Place,
    /// What people call that.
    pub name: String,
    /// How the players move.
    pub tuning: Tuning,
    /// Whether it is a match that anyone can join, whose host must be [retuned](crate::Hosting::retune) with that.
    pub is_for_people: bool,
}

/// A game with its level.
#[derive(Clone, Debug)]
pub enum Place {
    /// In 3D.
    Shooter(Level),
    /// With the size of the players.
    Platformer(Level2d, f32),
    /// Its world follows from its settings.
    Blobs,
}

/// What a [`Recipe`] makes.
#[derive(Clone, Debug)]
#[allow(missing_docs, clippy::large_enum_variant, reason = "there is one at a time, of each game")]
pub enum AnyGame {
    Shooter(Shooter),
    Platformer(Platforms),
    Blobs(Blobs),
}

/// Recordings hold this, so a field can be added, with a default, but none can change.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    name: Cow<'a, str>,
    is_for_people: bool,
    tuning: Cow<'a, Tuning>,
    place: StoredPlace<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredPlace<'a> {
    Shooter { solids: Vec<(Cow<'a, str>, Cow<'a, Solid>)>, spawns: Vec<(Vec3, f32)> },
    Platformer { solids: Cow<'a, [Solid2d]>, spawns: Vec<Vec2>, scale: f32 },
    Blobs,
}

impl Recipe {
    /// The match, with the netcode's usual settings.
    pub fn make(&self) -> Result<AnyGame, Error> {
        let (Tuning { first_person, third_person, platformer, arena }, netcode) =
            (self.tuning.clone(), Settings::default());
        let (movement, for_people) = (shooter::Movement { first_person, third_person }, self.is_for_people);
        Ok(match &self.place {
            Place::Shooter(level) if for_people => {
                AnyGame::Shooter(Shooter::open_to_all(level, movement.is_crowded())?)
            }
            Place::Shooter(level) => AnyGame::Shooter(Shooter::new(level, movement, netcode)?),
            &Place::Platformer(ref level, scale) if for_people => {
                AnyGame::Platformer(Platforms::open_to_all(level, scale, platformer.blocked_by_characters)?)
            }
            &Place::Platformer(ref level, scale) => AnyGame::Platformer(Platforms::new(
                level,
                platformer::Movement { settings: platformer, scale },
                netcode,
            )?),
            Place::Blobs if for_people => {
                let mut game = Blobs::for_people(&arena)?;
                game.adopt(&arena).map(|()| AnyGame::Blobs(game))?
            }
            Place::Blobs => AnyGame::Blobs(Blobs::new(arena, netcode)?),
        })
    }

    /// The game's name, as on a command line.
    pub fn game(&self) -> &'static str {
        match self.place {
            Place::Shooter(_) => "shooter",
            Place::Platformer(..) => "platformer",
            Place::Blobs => "blobs",
        }
    }

    /// JSON, deflated.
    pub fn pack(&self) -> Result<Vec<u8>, Error> {
        let place = match &self.place {
            Place::Shooter(level) => StoredPlace::Shooter {
                solids: level.solids().map(|(name, solid)| (name.into(), Cow::Borrowed(solid))).collect(),
                spawns: level.spawns().iter().map(|spawn| (spawn.position, spawn.yaw)).collect(),
            },
            &Place::Platformer(ref level, scale) => StoredPlace::Platformer {
                solids: level.world().solids().into(),
                spawns: level.spawns().iter().map(|spawn| spawn.feet).collect(),
                scale,
            },
            Place::Blobs => StoredPlace::Blobs,
        };
        place.check_size()?;
        let (name, tuning) = (self.name.as_str().into(), Cow::Borrowed(&self.tuning));
        let json = serde_json::to_vec(&Stored { name, is_for_people: self.is_for_people, tuning, place })?;
        (json.len() <= MAX_BYTES)
            .then(|| miniz_oxide::deflate::compress_to_vec_zlib(&json, COMPRESSION))
            .ok_or(Error::TooLarge)
    }

    /// What [`pack`](Self::pack) was given.
    pub fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        let json = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, MAX_BYTES);
        let json =
            json.map_err(|error| if error.output.len() < MAX_BYTES { Error::Foreign } else { Error::TooLarge })?;
        let Stored { name, is_for_people, tuning, place } = serde_json::from_slice(&json)?;
        drop(json);
        place.check_size()?;
        let place = match place {
            StoredPlace::Shooter { spawns, .. } if spawns.is_empty() => return Err(Error::NoSpawns),
            StoredPlace::Shooter { solids, spawns } => {
                let solids = solids.iter().map(|(name, solid)| (&**name, solid.clone().into_owned()));
                Place::Shooter(Level::from_solids(
                    solids,
                    spawns.into_iter().map(|(place, yaw)| Spawn::new(place, yaw)),
                )?)
            }
            StoredPlace::Platformer { spawns, .. } if spawns.is_empty() => return Err(Error::NoSpawns2d),
            StoredPlace::Platformer { solids, spawns, scale } => Place::Platformer(
                Level2d::from_solids(solids.into_owned(), spawns.into_iter().map(Spawn2d::new))?,
                scale,
            ),
            StoredPlace::Blobs => Place::Blobs,
        };
        Ok(Self { place, name: name.into_owned(), tuning: tuning.into_owned(), is_for_people })
    }
}

impl StoredPlace<'_> {
    fn check_size(&self) -> Result<(), Error> {
        let pieces = match self {
            Self::Shooter { solids, .. } => solids.iter().map(|(_, solid)| 1 + solid.triangles().count()).sum(),
            Self::Platformer { solids, .. } => solids.iter().map(|solid| solid.parts().count().max(1)).sum(),
            Self::Blobs => 0,
        };
        (pieces <= MAX_PIECES).then_some(()).ok_or(Error::TooLarge)
    }
}
