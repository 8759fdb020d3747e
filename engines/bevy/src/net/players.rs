//! Characters as a predicted kind, with the solids that they move through.

use std::marker::PhantomData;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot::net::{Client, Kind, Server, Step, Tick};

use super::components::NetPlayer;
use super::kinds::Stepping;
use super::server::HostInput;
use super::session::Blueprint;
use super::step::Context;
use super::{
    ChangeSettings, LocallyOwned, NetBundle, NetEntities, NetInput, NetPhase, NetRole, NetServer, NetStep, Networked,
    solids, turns,
};
use crate::characters::{Driver, Moves, Trail, report};
use crate::colliders::{Alike, Stage};
use crate::schedule::{InTurn, Phase};
use crate::{CharacterCommand, ControllerPlugin, ControllerSettings, MovementRules, MovementState, SurefootError};

/// How long before it takes effect a change of settings is sent, in seconds. A client that hears later has to replay.
const NOTICE: f32 = 0.25;

/// The library's `Players` take the name `player`, for a character alone.
const KIND: &str = "character";

pub(super) struct PlayerStep<S, F>(pub(super) F, pub(super) PhantomData<S>);

/// Whether the match's players meet each other.
#[derive(Resource)]
struct AreBlocked(bool);

pub(super) fn systems_of<C, I>(_controller: &C) -> fn(&mut App)
where
    C: ControllerSettings + Serialize,
    I: NetInput + AsRef<<C::State as Moves>::Command>,
{
    |app| {
        let on_server =
            (equip::<C::State>, command_host::<C::State, I>).chain().after(NetPhase::Admit).in_set(Phase::Admit);
        app.add_plugins(ControllerPlugin::<C>::default())
            .add_observer(change_settings::<C, I>)
            .add_observer(release_command::<C::State>)
            .add_systems(FixedUpdate, on_server.run_if(resource_exists::<NetServer<I>>))
            .in_turn(FixedPostUpdate, NetPhase::Closing, turns::send::<I>)
            .in_turn(RunFixedMainLoop, NetPhase::Predicted, (equip::<C::State>, turns::receive::<I>));
        solids::add_systems::<<C::State as Moves>::Solids, I>(app);
    }
}

pub(super) fn declare<B, C, I>(
    blueprint: &mut Blueprint<I>,
    world: &mut World,
    settings: &C,
    stepping: Arc<dyn Stepping<B, I>>,
) -> Result
where
    B: NetBundle<First = C::State>,
    C: ControllerSettings + DeserializeOwned,
    I: NetInput,
{
    let rules = world.resource::<MovementRules>().0.clone();
    world.insert_resource(AreBlocked(settings.is_blocked_by_characters()));
    let mut solids = world.resource_mut::<<C::State as Moves>::Solids>();
    let ledger = solids.ledger_mut();
    let players = C::State::players(&mut blueprint.protocol, settings, rules, ledger.scene())?;
    let kind = blueprint.kinds.add(&mut blueprint.protocol, KIND, Some(stepping))?;
    if let Some(sight) = blueprint.sight.take().filter(|_| blueprint.role != NetRole::Client) {
        blueprint.preparations.push(C::State::hide_behind_walls(&players, kind, sight)?);
    }
    ledger.stage =
        if blueprint.role == NetRole::Client { Stage::Followed(players, 1.0) } else { Stage::Served(players) };
    world.insert_resource(turns::EarlyTurns::default());
    Ok(())
}

impl<S: MovementState, F> PlayerStep<S, F> {
    fn after<B, I>(&self, context: &mut Context) -> impl FnMut(&mut B, &I, &S::Events, &Step)
    where
        F: Fn(&mut B, &S::Events, &mut NetStep<I>),
    {
        move |components, input, events, step| {
            if !step.is_replay && *events != default() {
                // By then a client has spawned the entity.
                let (id, events) = (step.entity, events.clone());
                context.commands.queue(move |world: &mut World| {
                    if let Some(entity) = world.resource::<NetEntities>().get(id) {
                        report::<S>(entity, events, world);
                    }
                });
            }
            self.0(components, events, &mut context.step(input, step));
        }
    }
}

impl<S, B, I, F> Stepping<B, I> for PlayerStep<S, F>
where
    S: MovementState,
    B: NetBundle<First = S>,
    I: NetInput + AsRef<S::Command>,
    F: Fn(&mut B, &S::Events, &mut NetStep<I>) + Send + Sync,
{
    fn is_of_players(&self) -> bool {
        true
    }

    fn serve(&self, kind: Kind<B>, server: &mut Server<I>, context: &mut Context) {
        S::serve(context.world.resource(), server, kind, self.after(context));
    }

    fn predict(&self, kind: Kind<B>, client: &mut Client<I>, context: &mut Context) {
        S::predict(context.world.resource(), client, kind, self.after(context));
    }

    /// The host's character has been stepped as any local one is.
    fn host(&self, components: &mut B, step: &mut NetStep<I>) {
        if let Some(trail) = step.entity.and_then(|entity| step.world.get::<Trail<S>>(entity)) {
            self.0(components, &trail.events, step);
        }
    }
}

fn equip<S: MovementState>(
    solids: Res<S::Solids>,
    are_blocked: Res<AreBlocked>,
    mut drivers: Query<&mut Driver<S>, With<NetPlayer>>,
) {
    let ledger = solids.ledger();
    let Some(controller) = ledger.players().and_then(|players| S::controller(players, Tick(ledger.tick))) else {
        return;
    };
    for mut driver in &mut drivers {
        if driver.controller.as_ref().is_none_or(|own| !Arc::ptr_eq(own, controller)) {
            (driver.controller, driver.is_blocked) = (Some(controller.clone()), are_blocked.0);
        }
    }
}

type OfHost = (With<NetPlayer>, With<LocallyOwned>);

fn command_host<S: MovementState, I: NetInput + AsRef<S::Command>>(
    input: Res<HostInput<I>>,
    mut commands: Query<&mut CharacterCommand<S::Command>, OfHost>,
) {
    commands.iter_mut().for_each(|mut command| command.0 = *input.0.as_ref());
}

fn release_command<S: MovementState>(
    release: On<Remove, LocallyOwned>,
    mut commands: Query<&mut CharacterCommand<S::Command>>,
) {
    commands.get_mut(release.entity).into_iter().for_each(|mut command| command.0 = default());
}

fn change_settings<C: ControllerSettings + Serialize, I: NetInput>(
    change: On<ChangeSettings<C>>,
    server: Option<Res<NetServer<I>>>,
    mut solids: ResMut<<C::State as Moves>::Solids>,
    mut commands: Commands,
) {
    let ledger = solids.ledger_mut();
    let (Some(server), Stage::Served(players)) = (server, &mut ledger.stage) else {
        return SurefootError::new("only a server can change the settings of a match").report(&mut commands);
    };
    let tick = server.tick().0 + (NOTICE * server.settings().tick_rate as f32) as u64;
    ledger.changed_at = Some(tick);
    if let Err(error) = <C::State as Moves>::Solids::serve_settings(players, &change.0, Tick(tick)) {
        SurefootError::new(error).report(&mut commands);
    }
}
