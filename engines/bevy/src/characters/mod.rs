//! Characters as entities.

mod arena;
mod controllers;
mod events;
mod kinematic;
mod pace;
mod planar;
mod spatial;
mod state;
mod stepping;
mod trail;

use std::marker::PhantomData;

use bevy::prelude::*;

pub use self::arena::{ArenaController, ArenaRules, ArenaState};
pub(crate) use self::controllers::Driver;
pub use self::controllers::{
    BuildContext, ControllerPlugin, ControllerSettings, FirstPersonController, KinematicController,
    KinematicController2d, MovementRules, PlatformerController, ThirdPersonController,
};
pub(crate) use self::events::report;
pub use self::events::{Bumped, CharacterStepped, Crushed, Jumped, Landed, TriggerEntered, TriggerExited};
pub use self::kinematic::{KinematicMotion, KinematicVelocity2d};
pub(crate) use self::pace::Pace;
pub use self::planar::CharacterState2d;
pub use self::spatial::CharacterState;
pub use self::state::{
    CharacterCommand, CommandOf, ControllerOf, Drawn, DrawnVelocity, EventsOf, KeepRotation, MovementState,
};
pub(crate) use self::state::{IsCharacter, Moves};
pub(crate) use self::trail::Trail;
use crate::ColliderPlugin;
use crate::schedule::{Aside, InTurn, Phase, SurefootSystems};

/// Steps the characters of all the built-in controllers in `FixedUpdate`, and draws them between ticks.
#[derive(Debug, Default)]
pub struct CharacterPlugin;

impl Plugin for CharacterPlugin {
    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        app.add_plugins((
            ControllerPlugin::<FirstPersonController>::default(),
            ControllerPlugin::<ThirdPersonController>::default(),
            ControllerPlugin::<KinematicController>::default(),
            ControllerPlugin::<PlatformerController>::default(),
            ControllerPlugin::<KinematicController2d>::default(),
            ControllerPlugin::<ArenaController>::default(),
            ControllerPlugin::<ArenaController<16>>::default(),
        ));
        app.register_type::<(ArenaController, ArenaController<16>, ArenaState, ArenaState<16>)>();
        app.in_turn(FixedUpdate, Phase::Edits, (kinematic::drive, kinematic::drive_2d));
    }

    /// Other plugins add it, and may come before the group.
    fn is_unique(&self) -> bool {
        false
    }
}

/// The systems for one type of state, whatever its controller.
pub(crate) struct StatePlugin<S>(pub(crate) PhantomData<S>);

impl<S: MovementState> Plugin for StatePlugin<S> {
    fn build(&self, app: &mut App) {
        app.add_plugins(ColliderPlugin)
            .init_resource::<MovementRules>()
            .add_message::<CharacterStepped<S>>()
            .add_observer(trail::note_teleport::<S>)
            .in_turn(FixedFirst, Aside::ShowTicks, (trail::take_edits::<S>, trail::show_ticks::<S>))
            .in_turn(FixedUpdate, Phase::Edits, trail::take_edits::<S>)
            .in_turn(FixedUpdate, Phase::Local, stepping::step_characters::<S>)
            .in_turn(FixedUpdate, Phase::Settle, trail::note_ticks::<S>)
            .in_turn(FixedUpdate, Phase::LateEdits, trail::take_edits::<S>)
            .in_turn(RunFixedMainLoop, SurefootSystems::Draw, (trail::take_edits::<S>, trail::draw::<S>))
            .in_turn(RunFixedMainLoop, SurefootSystems::Draw, (pace::of_originals::<S>, pace::of_replicas::<S>));
        S::install(app);
    }
}
