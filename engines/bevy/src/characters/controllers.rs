//! Components of settings, and the controllers that are built from them.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::collide::Cache;
use surefoot::motion::{
    Controller, Controller2d, FirstPerson, FirstPersonSettings, Kinematic, Kinematic2d, Kinematic2dSettings,
    KinematicSettings, Platformer, PlatformerSettings, Rulebook, SettingsError, ThirdPerson, ThirdPersonSettings,
};

use super::{
    CharacterState, CharacterState2d, ControllerOf, KeepRotation, KinematicMotion, KinematicVelocity2d, MovementState,
    StatePlugin,
};
use crate::schedule::{InTurn, Phase, add_once, tick_rate};
use crate::{SurefootError, reflection};

/// A component that says how its entity moves. Implement it for a controller of your own or a `Switch`, and add its
/// [`ControllerPlugin`].
pub trait ControllerSettings: Component {
    /// The component that it steps.
    type State: MovementState;

    /// Makes the controller, and again whenever the component changes.
    fn build(&self, context: &BuildContext) -> Result<Arc<ControllerOf<Self::State>>, SettingsError>;

    /// Whether other characters are in its way. Say what its settings' `blocked_by_characters` does. An arena ignores it.
    fn is_blocked_by_characters(&self) -> bool {
        false
    }
}

/// What a controller is built for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BuildContext<'a> {
    /// The ticks in a second.
    pub tick_rate: u32,
    /// The [`MovementRules`], for a 3D controller's `with_rulebook`.
    pub rules: &'a Rulebook,
}

/// Steps the entities that have a `C`.
pub struct ControllerPlugin<C>(PhantomData<C>);

impl<C: ControllerSettings> Plugin for ControllerPlugin<C> {
    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        add_once(app, StatePlugin::<C::State>(PhantomData)).add_observer(drop_controller::<C>).in_turn(
            FixedUpdate,
            Phase::Controllers,
            build_controllers::<C>,
        );
        // The built-in ones require it already.
        app.try_register_required_components::<C, C::State>().ok();
    }

    /// A `NetPlugin` adds that of its players.
    fn is_unique(&self) -> bool {
        false
    }
}

impl<C> Default for ControllerPlugin<C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<C> fmt::Debug for ControllerPlugin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ControllerPlugin<{}>", ShortName::of::<C>())
    }
}

/// The surfaces, modifiers and movement modes of every 3D controller. A match keeps those that it started with.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub struct MovementRules(pub Rulebook);

/// The controller that an entity has now.
#[derive(Component)]
pub(crate) struct Driver<S: MovementState> {
    pub(crate) controller: Option<Arc<S::Controller>>,
    pub(crate) is_blocked: bool,
    /// Which type of settings it was built from, since one can be swapped for another within a tick.
    source: Option<std::any::TypeId>,
    pub(super) cache: Option<Cache>,
}

impl<S: MovementState> Default for Driver<S> {
    fn default() -> Self {
        Self { controller: None, is_blocked: false, source: None, cache: None }
    }
}

type Controlled<'a, C> = (Entity, Ref<'a, C>, &'a mut Driver<<C as ControllerSettings>::State>);

fn build_controllers<C: ControllerSettings>(
    mut characters: Query<Controlled<C>>,
    rules: Res<MovementRules>,
    time: Res<Time<Fixed>>,
    mut last_rate: Local<u32>,
    mut commands: Commands,
) {
    let rate = tick_rate(&time);
    let is_all_stale = std::mem::replace(&mut *last_rate, rate) != rate || rules.is_changed();
    for (entity, settings, mut driver) in &mut characters {
        if is_all_stale || settings.is_changed() || driver.is_added() {
            match settings.build(&BuildContext { tick_rate: rate, rules: &rules }) {
                Ok(controller) => {
                    (driver.controller, driver.is_blocked) = (Some(controller), settings.is_blocked_by_characters());
                    driver.source = Some(std::any::TypeId::of::<C>());
                }
                // It goes on as it was, so that a slip in an inspector does not stop the game.
                Err(error) => SurefootError::of(entity, error).report(&mut commands),
            }
        }
    }
}

fn drop_controller<C: ControllerSettings>(removal: On<Remove, C>, mut drivers: Query<&mut Driver<C::State>>) {
    if let Ok(mut driver) = drivers.get_mut(removal.entity)
        && driver.source == Some(std::any::TypeId::of::<C>())
    {
        *driver = default();
    }
}

macro_rules! components {
    ($($(#[$doc:meta])* $name:ident($settings:ident) with $($required:ty),+;)*) => {$(
        $(#[$doc])*
        #[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
        #[reflect(Component, Default, Clone, Debug, PartialEq)]
        #[require($($required),+)]
        pub struct $name(#[reflect(remote = reflection::$settings)] pub $settings);
    )*};
}

components! {
    /// Runs, jumps and crouches as in a first-person shooter.
    FirstPersonController(FirstPersonSettings) with CharacterState;
    /// Moves relative to the camera, and turns its body the way that it goes.
    ThirdPersonController(ThirdPersonSettings) with CharacterState;
    /// Moves a shape at the velocity of its [`KinematicMotion`], and leaves its rotation to the game.
    KinematicController(KinematicSettings) with CharacterState, KinematicMotion, KeepRotation;
    /// Runs and jumps in a side view.
    PlatformerController(PlatformerSettings) with CharacterState2d;
    /// Moves a 2D shape at its [`KinematicVelocity2d`], with no gravity.
    KinematicController2d(Kinematic2dSettings) with CharacterState2d, KinematicVelocity2d;
}

macro_rules! builders {
    (3d $($name:ident $controller:ident),*; 2d $($name_2d:ident $controller_2d:ident),*) => {
        $(impl ControllerSettings for $name {
            type State = CharacterState;

            fn build(&self, context: &BuildContext) -> Result<Arc<dyn Controller>, SettingsError> {
                Ok(Arc::new($controller::new(self.0.clone(), context.tick_rate)?.with_rulebook(context.rules.clone())))
            }

            fn is_blocked_by_characters(&self) -> bool {
                self.blocked_by_characters
            }
        })*
        $(impl ControllerSettings for $name_2d {
            type State = CharacterState2d;

            fn build(&self, context: &BuildContext) -> Result<Arc<dyn Controller2d>, SettingsError> {
                Ok(Arc::new($controller_2d::new(self.0.clone(), context.tick_rate)?))
            }

            fn is_blocked_by_characters(&self) -> bool {
                self.blocked_by_characters
            }
        })*
    };
}

builders! {
    3d FirstPersonController FirstPerson, ThirdPersonController ThirdPerson, KinematicController Kinematic;
    2d PlatformerController Platformer, KinematicController2d Kinematic2d
}
