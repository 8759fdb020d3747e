//! Surefoot's character movement and netcode as Bevy plugins. Add [`SurefootPlugins`] to move characters, and a
//! [`NetPlugin`] to play with others. The library itself is [`surefoot`].
//!
//! ```no_run
#![doc = include_str!("../examples/first_person.rs")]
//! ```

#[cfg(feature = "camera")]
mod cameras;
mod characters;
mod colliders;
mod displaced;
mod error;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "input")]
mod input;
mod net;
mod reflection;
mod schedule;

use bevy::app::{PluginGroup, PluginGroupBuilder};
pub use surefoot;

#[cfg(feature = "camera")]
pub use self::cameras::{ArenaCamera, CameraRigPlugin, FirstPersonCamera, FollowCamera2d, OrbitCamera};
pub use self::characters::{
    ArenaController, ArenaRules, ArenaState, BuildContext, Bumped, CharacterCommand, CharacterPlugin, CharacterState,
    CharacterState2d, CharacterStepped, CommandOf, ControllerOf, ControllerPlugin, ControllerSettings, Crushed, Drawn,
    DrawnVelocity, EventsOf, FirstPersonController, Jumped, KeepRotation, KinematicController, KinematicController2d,
    KinematicMotion, KinematicVelocity2d, Landed, MovementRules, MovementState, PlatformerController,
    ThirdPersonController, TriggerEntered, TriggerExited,
};
pub use self::colliders::{
    Collider, Collider2d, ColliderPlugin, CollisionWorld, CollisionWorld2d, MovingPlatform, Teleported, flip_y,
};
pub use self::error::SurefootError;
#[cfg(feature = "gizmos")]
pub use self::gizmos::{DebugGizmosPlugin, SurefootGizmos};
#[cfg(feature = "input")]
pub use self::input::{Gamepads, PlayerInput, PlayerInputPlugin, PointerCapture};
pub use self::net::{
    ChangeSettings, ClientJoined, ClientLeft, ClientReport, ColliderRemoved, Connect, Connected, FromClient,
    FromServer, HOST, LocallyOwned, NetBundle, NetClient, NetClock, NetEntities, NetId, NetInput, NetOwner, NetPlugin,
    NetRole, NetServer, NetSolid, NetStep, NetStopped, NetTransform, Replicated, ServerReport, ServerStarted,
    StartServer, StopNet, StopReason, ToClients, ToServer, has_authority,
};
pub use self::schedule::SurefootSystems;

/// What most games name, of this crate and of the library. Nothing here has a name that is in Bevy's prelude.
pub mod prelude {
    pub use surefoot::arena::ArenaSettings;
    pub use surefoot::collide::{Layers, Path2d, Queries, Queries2d, Tag};
    pub use surefoot::motion::{
        Buttons, FirstPersonSettings, Kinematic2dSettings, KinematicSettings, PlatformerSettings, ThirdPersonSettings,
    };
    pub use surefoot::net::{ClientId, Delivery, Direction};
    pub use surefoot::wire::Wire;

    #[cfg(feature = "gizmos")]
    pub use crate::DebugGizmosPlugin;
    #[cfg(feature = "camera")]
    pub use crate::{ArenaCamera, FirstPersonCamera, FollowCamera2d, OrbitCamera};
    pub use crate::{
        ArenaController, ArenaState, Bumped, CharacterCommand, CharacterState, CharacterState2d, ClientJoined,
        ClientLeft, Collider, Collider2d, CollisionWorld, CollisionWorld2d, Connect, Connected, Crushed, Drawn,
        DrawnVelocity, FirstPersonController, FromClient, FromServer, Jumped, KinematicController,
        KinematicController2d, KinematicMotion, KinematicVelocity2d, Landed, LocallyOwned, MovingPlatform, NetClient,
        NetClock, NetId, NetOwner, NetPlugin, NetRole, NetServer, NetSolid, NetStep, NetStopped, NetTransform,
        PlatformerController, Replicated, ServerStarted, StartServer, StopNet, SurefootPlugins, SurefootSystems,
        Teleported, ThirdPersonController, ToClients, ToServer, TriggerEntered, TriggerExited, flip_y, has_authority,
    };
    #[cfg(feature = "input")]
    pub use crate::{PlayerInput, PointerCapture};
}

/// Colliders and characters, with input and camera rigs if those features are on. Add a [`NetPlugin`] for multiplayer.
#[derive(Debug, Default)]
pub struct SurefootPlugins;

impl PluginGroup for SurefootPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(ColliderPlugin).add(CharacterPlugin);
        #[cfg(feature = "input")]
        let group = group.add(PlayerInputPlugin);
        #[cfg(feature = "camera")]
        let group = group.add(CameraRigPlugin);
        group
    }
}

/// The manual's examples must keep compiling.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/bevy.md")]
    struct Bevy;
    #[doc = include_str!("../../../docs/bevy-multiplayer.md")]
    struct Multiplayer;
}
