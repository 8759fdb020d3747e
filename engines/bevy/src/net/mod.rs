//! Replication and prediction of a game's own components.

mod bundle;
mod client;
mod components;
mod events;
mod kinds;
mod messages;
mod networked;
mod players;
mod roster;
mod schedule;
mod server;
mod session;
mod solids;
mod step;
mod transforms;
mod turns;

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot::SightSettings;
use surefoot::motion::Command;
use surefoot::net::{Delivery, Direction, Protocol, Settings};
use surefoot::wire::Wire;

pub use self::bundle::NetBundle;
pub use self::client::NetClient;
pub use self::components::{
    HOST, LocallyOwned, NetClock, NetEntities, NetId, NetOwner, NetRole, Replicated, has_authority,
};
pub(crate) use self::components::{Replica, SteppedByNet};
pub use self::events::{
    ChangeSettings, ClientJoined, ClientLeft, ClientReport, ColliderRemoved, Connect, Connected, NetStopped,
    ServerReport, ServerStarted, StartServer, StopNet, StopReason,
};
use self::kinds::{OwnStep, Stepping};
pub use self::messages::{FromClient, FromServer, ToClients, ToServer};
pub(crate) use self::networked::{Networked, Planar};
use self::schedule::NetPhase;
pub use self::server::NetServer;
use self::session::{Blueprint, Plan, SharedSolids};
pub use self::solids::NetSolid;
pub use self::step::NetStep;
pub use self::transforms::NetTransform;
use crate::characters::Moves;
use crate::{CommandOf, ControllerSettings, EventsOf, MovementState};

/// What a client sends in each tick: a `Command`, or a struct of yours that derives `Wire`, `Clone` and `Default`.
pub trait NetInput: Wire + Clone + Default + Send + Sync + 'static {}

impl<I: Wire + Clone + Default + Send + Sync + 'static> NetInput for I {}

type Setup = Box<dyn FnOnce(&mut App) + Send>;

/// Declares what a match is made of. The server and its clients add the same one, and the handshake names whatever
/// differs. Trigger [`StartServer`] or [`Connect`] to take a role.
///
/// It sets `Time<Fixed>` to the settings' tick rate. A mistake in it is reported when a match starts.
#[must_use]
pub struct NetPlugin<I: NetInput = Command> {
    plan: Plan<I>,
    setups: Mutex<Vec<Setup>>,
}

impl<I: NetInput> NetPlugin<I> {
    /// With no kinds yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            plan: Plan { settings, declarations: Vec::new(), sight: None, solids: None, input: None },
            setups: default(),
        }
    }

    /// The system that makes the local player's input for a tick. While it is skipped, as one with a `Single` is until
    /// there is a player, the input is the default. It can read the [`NetClock`], but not the [`NetClient`].
    pub fn input<M>(self, system: impl IntoSystem<(), I, M> + Send + 'static) -> Self {
        self.set_up(|app| {
            let system = app.register_system(system);
            app.world_mut().resource_mut::<Plan<I>>().input = Some(system);
        })
    }

    /// Declares the kind of the players, whose first component is their state, and the controller that moves them all.
    /// Their owners predict them, and the server's solids become every client's. A match has one such kind.
    ///
    /// One with no [`NetOwner`] is the server's bot, and follows its `CharacterCommand`.
    pub fn players<B: NetBundle<First: MovementState>>(
        self,
        controller: impl ControllerSettings<State = B::First> + Serialize + DeserializeOwned,
    ) -> Self
    where
        I: AsRef<CommandOf<B::First>>,
    {
        self.players_with::<B>(controller, |_, _, _| ())
    }

    /// Like [`players`](Self::players), with a predicted step of your own after each move: for weapons, stamina or fall
    /// damage. It gets the components, and the move's events.
    pub fn players_with<B: NetBundle<First: MovementState>>(
        mut self,
        controller: impl ControllerSettings<State = B::First> + Serialize + DeserializeOwned,
        after: impl Fn(&mut B, &EventsOf<B::First>, &mut NetStep<I>) + Send + Sync + 'static,
    ) -> Self
    where
        I: AsRef<CommandOf<B::First>>,
    {
        if self.plan.solids.replace(SharedSolids::of::<<B::First as Moves>::Solids>()).is_some() {
            return self.declare(|_, _| {
                Err("a match has one kind of players; a `Switch` gives them several controllers".into())
            });
        }
        let stepping = Arc::new(players::PlayerStep(after, PhantomData));
        self.set_up(players::systems_of::<_, I>(&controller))
            .declare(move |blueprint, world| players::declare(blueprint, world, &controller, stepping.clone()))
    }

    /// Declares a kind that only the server changes. Clients get its components, and blend the fields that ask for it.
    pub fn replicate<B: NetBundle>(self, name: &str) -> Self {
        self.kind::<B>(name, None)
    }

    /// Declares a kind that its owner predicts, such as a rocket or a vehicle. `step` runs for each of the owner's inputs,
    /// on the server and on that client.
    pub fn predict<B: NetBundle>(
        self,
        name: &str,
        step: impl Fn(&mut B, &mut NetStep<I>) + Send + Sync + 'static,
    ) -> Self {
        self.kind(name, Some(Arc::new(OwnStep(step))))
    }

    /// Declares a channel: [`ToServer`] and [`FromClient`] one way, [`ToClients`] and [`FromServer`] the other.
    pub fn message<M: Wire + Send + Sync + 'static>(
        self,
        name: &str,
        direction: Direction,
        delivery: Delivery,
    ) -> Self {
        let name = name.to_owned();
        self.set_up(move |app| messages::add_systems::<M, I>(app, direction)).declare(move |blueprint, world| {
            if blueprint.messages.contains(&std::any::TypeId::of::<M>()) {
                return Err(format!("the channel `{name}` has the same type of message as another").into());
            }
            blueprint.messages.push(std::any::TypeId::of::<M>());
            world
                .insert_resource(messages::ChannelOf(blueprint.protocol.add_channel::<M>(&name, direction, delivery)?));
            Ok(())
        })
    }

    /// Has the server withhold from each 3D player what walls hide from it.
    pub fn line_of_sight(mut self, settings: SightSettings) -> Self {
        self.plan.sight = Some(settings);
        self
    }

    /// Does more to the library's protocol, such as adding a fingerprint or saying what makes an input legal.
    pub fn protocol(self, change: impl Fn(&mut Protocol<I>) -> Result + Send + Sync + 'static) -> Self {
        self.declare(move |blueprint, _| change(&mut blueprint.protocol))
    }

    fn kind<B: NetBundle>(self, name: &str, stepping: Option<Arc<dyn Stepping<B, I>>>) -> Self {
        let name = name.to_owned();
        self.declare(move |blueprint, _| {
            blueprint.kinds.add(&mut blueprint.protocol, &name, stepping.clone()).map(drop)
        })
    }

    fn declare(
        mut self,
        declaration: impl Fn(&mut Blueprint<I>, &mut World) -> Result + Send + Sync + 'static,
    ) -> Self {
        self.plan.declarations.push(Arc::new(declaration));
        self
    }

    fn set_up(mut self, setup: impl FnOnce(&mut App) + Send + 'static) -> Self {
        self.setups.get_mut().unwrap_or_else(PoisonError::into_inner).push(Box::new(setup));
        self
    }
}

impl<I: NetInput> Default for NetPlugin<I> {
    fn default() -> Self {
        Self::new(default())
    }
}

impl<I: NetInput> fmt::Debug for NetPlugin<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NetPlugin").field("settings", &self.plan.settings).finish_non_exhaustive()
    }
}

impl<I: NetInput> Plugin for NetPlugin<I> {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.plan.clone())
            .insert_resource(Time::<Fixed>::from_hz(self.plan.settings.tick_rate.clamp(10, 1000).into()));
        schedule::add_systems::<I>(app);
        self.setups.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(|setup| setup(app));
    }
}
