//! Character movement and netcode for multiplayer games.
//!
//! | Module | Holds |
//! |---|---|
//! | [`arena`] | Top-down, thrust and blob movement in 2D, with a spatial hash and pellets |
//! | [`collide`] | Worlds, and exact sweeps through them |
//! | `dedicated` | What a dedicated server needs around its match, with the feature of that name |
//! | [`level`] | Worlds from level files |
//! | [`motion`] | Controllers, whose tick is a pure function of a state, a command and a world |
//! | [`net`] | Replication, prediction, interest, lag compensation and messages |
//! | [`transport`] | UDP and WebTransport for `net` |
//! | [`wire`] | Schemas of replicated values |
//!
//! `arena`, `level` and `transport` are default features, which a game can leave out to build sooner.
//!
//! Movement and netcode each work alone. [`Players`] joins them, as [`Players2d`] does in 2D:
//!
//! ```
#![doc = include_str!("../examples/predicted_player.rs")]
//! ```

mod caches;
mod changes;
mod line_of_sight;
mod mover;
mod players;
mod players_2d;
mod setup_error;

pub use changes::ChangeError;
pub use glam;
pub use line_of_sight::{LineOfSight, SightSettings};
pub use mover::{Mover, Mover2d};
pub use players::Players;
pub use players_2d::Players2d;
pub use setup_error::SetupError;
#[cfg(feature = "arena")]
pub use surefoot_arena as arena;
pub use surefoot_collide as collide;
#[cfg(all(feature = "dedicated", not(target_family = "wasm")))]
pub use surefoot_dedicated as dedicated;
#[cfg(feature = "level")]
pub use surefoot_level as level;
pub use surefoot_motion as motion;
pub use surefoot_net as net;
#[cfg(all(feature = "transport", not(target_family = "wasm")))]
pub use surefoot_transport as transport;
pub use surefoot_wire as wire;

/// The manual's examples must keep compiling.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[doc = include_str!("../../../docs/arena.md")]
    struct Arena;
    #[doc = include_str!("../../../docs/collision.md")]
    struct Collision;
    #[doc = include_str!("../../../docs/declaring.md")]
    struct Declaring;
    #[doc = include_str!("../../../docs/diagnostics.md")]
    struct Diagnostics;
    #[doc = include_str!("../../../docs/extending.md")]
    struct Extending;
    #[doc = include_str!("../../../docs/input-and-cameras.md")]
    struct InputAndCameras;
    #[doc = include_str!("../../../docs/interest.md")]
    struct Interest;
    #[doc = include_str!("../../../docs/levels.md")]
    struct Levels;
    #[doc = include_str!("../../../docs/levels-2d.md")]
    struct Levels2d;
    #[doc = include_str!("../../../docs/messages.md")]
    struct Messages;
    #[doc = include_str!("../../../docs/movement.md")]
    struct Movement;
    #[doc = include_str!("../../../docs/movement-2d.md")]
    struct Movement2d;
    #[doc = include_str!("../../../docs/netcode.md")]
    struct Netcode;
    #[doc = include_str!("../../../docs/players.md")]
    struct Players;
    #[doc = include_str!("../../../docs/prediction.md")]
    struct Prediction;
    #[doc = include_str!("../../../docs/recordings.md")]
    struct Recordings;
    #[cfg(feature = "dedicated")]
    #[doc = include_str!("../../../docs/servers.md")]
    struct Servers;
    #[doc = include_str!("../../../docs/settings.md")]
    struct Settings;
    #[doc = include_str!("../../../docs/tutorial.md")]
    struct Tutorial;
}
