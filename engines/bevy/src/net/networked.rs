//! How each type of state is stepped by the netcode.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use surefoot::collide::{Body2d, Moment, Scene, Scene2d};
use surefoot::motion::{Character2d, Controller, Controller2d, Drive2d, Events, Events2d, Fingerprint, Rulebook};
use surefoot::net::{Client, Kind, Protocol, Server, Step, Tick};
use surefoot::{LineOfSight, Players, Players2d, SightSettings, arena};

use super::{NetBundle, NetInput};
use crate::characters::Moves;
use crate::colliders::Alike;
use crate::{
    ArenaRules, ArenaState, BuildContext, CharacterState, CharacterState2d, CollisionWorld, CollisionWorld2d,
    ControllerSettings,
};

type Outcome<T> = bevy::prelude::Result<T>;
type PlayersOf<S> = <<S as Moves>::Solids as Alike>::Players;

/// What is asked of the server once it exists.
pub(super) type Preparation<I> = Box<dyn FnOnce(&mut Server<I>)>;

/// Nothing outside the crate can name it, so it can change.
pub trait Networked: Moves {
    fn players<C: ControllerSettings<State = Self> + DeserializeOwned>(
        protocol: &mut Protocol<impl NetInput>,
        settings: &C,
        rules: Rulebook,
        scene: &<Self::Solids as Alike>::Scene,
    ) -> Outcome<PlayersOf<Self>>;

    fn controller(players: &PlayersOf<Self>, tick: Tick) -> Option<&Arc<Self::Controller>>;

    fn serve<B: NetBundle<First = Self>, I: NetInput + AsRef<Self::Command>>(
        solids: &Self::Solids,
        server: &mut Server<I>,
        kind: Kind<B>,
        after: impl FnMut(&mut B, &I, &Self::Events, &Step),
    );

    fn predict<B: NetBundle<First = Self>, I: NetInput + AsRef<Self::Command>>(
        solids: &Self::Solids,
        client: &mut Client<I>,
        kind: Kind<B>,
        after: impl FnMut(&mut B, &I, &Self::Events, &Step),
    );

    fn hide_behind_walls<B: NetBundle<First = Self>, I: NetInput>(
        _players: &PlayersOf<Self>,
        _kind: Kind<B>,
        _settings: SightSettings,
    ) -> Outcome<Preparation<I>> {
        Err("line of sight is only for 3D players".into())
    }
}

/// The controller of a 2D match. An arena's is no `Controller2d`, but its solids and settings travel in the same way.
#[derive(Clone)]
pub enum Planar {
    Character(Arc<dyn Controller2d>),
    Arena(Arc<ArenaRules>),
}

impl Controller2d for Planar {
    fn tick_rate(&self) -> u32 {
        match self {
            Self::Character(controller) => controller.tick_rate(),
            Self::Arena(rules) => rules.tick_rate,
        }
    }

    fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Character(controller) => controller.fingerprint(),
            Self::Arena(rules) => rules.fingerprint(),
        }
    }

    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
        self.of_character().map(|controller| controller.drive(character, tick)).unwrap_or_default()
    }

    fn body(&self, character: &Character2d) -> Option<Body2d> {
        self.of_character()?.body(character)
    }
}

impl Planar {
    fn of_character(&self) -> Option<&Arc<dyn Controller2d>> {
        if let Self::Character(controller) = self { Some(controller) } else { None }
    }

    fn players<C: ControllerSettings + DeserializeOwned>(
        protocol: &mut Protocol<impl NetInput>,
        (settings, rules): (&C, Rulebook),
        scene: &Scene2d,
        wrap: fn(Arc<<C::State as Moves>::Controller>) -> Self,
    ) -> Outcome<Players2d<Self>> {
        let tick_rate = protocol.settings().tick_rate;
        let build = move |settings: &C| settings.build(&BuildContext { tick_rate, rules: &rules }).map(wrap);
        let players = Players2d::new(protocol, build(settings)?, scene.world().clone())?;
        let players = if settings.is_blocked_by_characters() { players.in_crowd() } else { players };
        Ok(players.rebuilding_with(move |settings: C| build(&settings)))
    }
}

macro_rules! stepped_by_players {
    ($solids:ty, $events:ty) => {
        fn serve<B: NetBundle<First = Self>, I: NetInput + AsRef<Self::Command>>(
            solids: &$solids,
            server: &mut Server<I>,
            kind: Kind<B>,
            mut after: impl FnMut(&mut B, &I, &$events, &Step),
        ) {
            if let Some(players) = solids.ledger().players() {
                players.step_server_of(
                    server,
                    kind,
                    |all| &mut all.first().0,
                    |all, input, step, mover| {
                        let events = mover.step(&mut all.first().0, *input.as_ref());
                        after(all, input, &events, step);
                    },
                );
            }
        }

        fn predict<B: NetBundle<First = Self>, I: NetInput + AsRef<Self::Command>>(
            solids: &$solids,
            client: &mut Client<I>,
            kind: Kind<B>,
            mut after: impl FnMut(&mut B, &I, &$events, &Step),
        ) {
            if let Some(players) = solids.ledger().players() {
                players.step_client_of(
                    client,
                    kind,
                    |all| &mut all.first().0,
                    |all, input, step, mover| {
                        let events = mover.step(&mut all.first().0, *input.as_ref());
                        after(all, input, &events, step);
                    },
                );
            }
        }
    };
}

impl Networked for CharacterState {
    fn players<C: ControllerSettings<State = Self> + DeserializeOwned>(
        protocol: &mut Protocol<impl NetInput>,
        settings: &C,
        rules: Rulebook,
        scene: &Scene,
    ) -> Outcome<PlayersOf<Self>> {
        let tick_rate = protocol.settings().tick_rate;
        let build = move |settings: &C| settings.build(&BuildContext { tick_rate, rules: &rules });
        let players = Players::new(protocol, build(settings)?, scene.world().clone())?;
        let players = if settings.is_blocked_by_characters() { players.in_crowd() } else { players };
        Ok(players.rebuilding_with(move |settings: C| build(&settings)))
    }

    fn controller(players: &PlayersOf<Self>, tick: Tick) -> Option<&Arc<dyn Controller>> {
        Some(players.controller_at(tick))
    }

    stepped_by_players!(CollisionWorld, Events);

    fn hide_behind_walls<B: NetBundle<First = Self>, I: NetInput>(
        players: &PlayersOf<Self>,
        kind: Kind<B>,
        settings: SightSettings,
    ) -> Outcome<Preparation<I>> {
        let rule = LineOfSight::new(players, settings)?.of(kind, |mut components: B| components.first().0);
        Ok(Box::new(|server| server.set_interest(rule)))
    }
}

impl Networked for CharacterState2d {
    fn players<C: ControllerSettings<State = Self> + DeserializeOwned>(
        protocol: &mut Protocol<impl NetInput>,
        settings: &C,
        rules: Rulebook,
        scene: &Scene2d,
    ) -> Outcome<PlayersOf<Self>> {
        Planar::players(protocol, (settings, rules), scene, Planar::Character)
    }

    fn controller(players: &PlayersOf<Self>, tick: Tick) -> Option<&Arc<dyn Controller2d>> {
        players.controller_at(tick).of_character()
    }

    stepped_by_players!(CollisionWorld2d, Events2d);
}

impl<const PIECES: usize> Networked for ArenaState<PIECES> {
    fn players<C: ControllerSettings<State = Self> + DeserializeOwned>(
        protocol: &mut Protocol<impl NetInput>,
        settings: &C,
        rules: Rulebook,
        scene: &Scene2d,
    ) -> Outcome<PlayersOf<Self>> {
        Planar::players(protocol, (settings, rules), scene, Planar::Arena)
    }

    fn controller(players: &PlayersOf<Self>, tick: Tick) -> Option<&Arc<ArenaRules>> {
        if let Planar::Arena(rules) = players.controller_at(tick) { Some(rules) } else { None }
    }

    fn serve<B: NetBundle<First = Self>, I: NetInput + AsRef<arena::Command>>(
        solids: &CollisionWorld2d,
        server: &mut Server<I>,
        kind: Kind<B>,
        after: impl FnMut(&mut B, &I, &Self::Events, &Step),
    ) {
        server.step(kind, Self::stepper(solids, after));
        // Nothing here knows who has heard of a change, so for a second it excuses everyone.
        let (Tick(tick), rate) = (server.tick(), server.settings().tick_rate);
        if solids.ledger().changed_at.is_some_and(|changed_at| tick <= changed_at + u64::from(rate)) {
            let players: Vec<_> = server.entities(kind).map(|(player, _)| player).collect();
            players.into_iter().for_each(|player| server.note_interference(player));
        }
    }

    fn predict<B: NetBundle<First = Self>, I: NetInput + AsRef<arena::Command>>(
        solids: &CollisionWorld2d,
        client: &mut Client<I>,
        kind: Kind<B>,
        after: impl FnMut(&mut B, &I, &Self::Events, &Step),
    ) {
        client.step(kind, Self::stepper(solids, after));
    }
}

impl<const PIECES: usize> ArenaState<PIECES> {
    fn stepper<B: NetBundle<First = Self>, I: AsRef<arena::Command>>(
        solids: &CollisionWorld2d,
        mut after: impl FnMut(&mut B, &I, &arena::Events<PIECES>, &Step),
    ) -> impl FnMut(&mut B, &I, &Step) {
        move |components, input, step| {
            let Some(players) = solids.ledger().players() else { return };
            let Some(rules) = Self::controller(players, step.tick) else { return };
            let events = rules.step(components.first(), *input.as_ref(), players.scene().at(Moment(step.tick.0)));
            after(components, input, &events, step);
        }
    }
}
