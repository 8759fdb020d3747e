//! Where movement meets netcode.

use surefoot_collide::{Body, Bounds, Crowd, Layers, Queries, Scene, World};
use surefoot_motion::{Character, Command, Controller, Events, Look};
use surefoot_net::{Channel, Client, Delivery, Direction, Entity, Error, Kind, Protocol, Server, Step, Tick};
use surefoot_wire::Value;

use crate::caches::Caches;
use crate::changes::Changes;
use crate::{Mover, SetupError};

/// A client sees others where they were a quarter of a second ago or so, and so may bump into one who is this many
/// metres away on the server.
const MISJUDGED: f32 = 5.0;
/// How much further than its body and its motion a step feels, in metres: for steps, the ground and ladders.
const FEELERS: f32 = 1.0;

/// Characters as a predicted kind of entity: a controller and a scene, both of which the handshake compares.
///
/// Make it in the same way on the server and on each client. For [`step_server`](Self::step_server), a game's input type
/// must hold a [`Command`], and say so with `AsRef`.
///
/// If nothing changes in mid-match, one can serve a server and any number of clients. Otherwise each end needs its own:
/// see [`send_changes`](Self::send_changes).
#[derive(Clone, Debug)]
pub struct Players<C> {
    pub(crate) changes: Changes<Scene, C>,
    kind: Kind<Character>,
    turns: Channel<(Entity, Look)>,
    form_crowd: bool,
    caches: Caches,
}

impl<C: Controller> Players<C> {
    /// Adds the kind `player` to a protocol, with fingerprints of the controller and the world, and the channels
    /// `player changes` and `player turns`.
    pub fn new(protocol: &mut Protocol<impl Value>, controller: C, world: World) -> Result<Self, SetupError> {
        let scene = Scene::new(world, protocol.settings().tick_rate)?;
        let (changes, kind) = Changes::new(protocol, controller, scene)?;
        let turns = protocol.add_channel("player turns", Direction::ToClient, Delivery::Ordered)?;
        Ok(Self { changes, kind, turns, form_crowd: false, caches: Caches::default() })
    }

    /// Lets the players meet each other, which a controller with `blocked_by_characters` needs. Nobody can predict another
    /// player, so corrections near one count as interference.
    #[must_use]
    pub fn in_crowd(self) -> Self {
        Self { form_crowd: true, ..self }
    }

    /// The kind of entity, for spawning and drawing.
    pub fn kind(&self) -> Kind<Character> {
        self.kind
    }

    /// Server: turns the view of the client that owns a player, as after a spawn or a teleport. Setting the character's
    /// `look` cannot, since each command says where it looks.
    pub fn turn_view(&self, server: &mut Server<impl Value>, player: Entity, look: Look) -> Result<(), Error> {
        server.owner(player).map_or(Ok(()), |owner| server.send(self.turns, owner, &(player, look)))
    }

    /// Client: the turns that have come, in order. Set your sampler's `look` to each.
    ///
    /// They travel as messages. So one can come before its entity, or on a lossy link a resend after the teleport.
    pub fn turned_views(&self, client: &mut Client<impl Value>) -> Vec<(Entity, Look)> {
        client.receive(self.turns)
    }

    /// Steps every player on the server. Call it once in each tick.
    ///
    /// `after` gets each step's outcome. What it does to the character is predicted if the client's does the same.
    pub fn step_server<I: Value + AsRef<Command>>(
        &self,
        server: &mut Server<I>,
        mut after: impl FnMut(&mut Character, &I, &Events, &Step),
    ) {
        self.step_server_of(
            server,
            self.kind,
            |character| character,
            |character, input, step, mover| {
                let events = mover.step(character, *input.as_ref());
                after(character, input, &events, step);
            },
        );
    }

    /// Like [`step_server`](Self::step_server), for a kind of your own whose state holds a character beside health,
    /// ammunition or the like. `character_in` finds it there. A crowd is made of one kind.
    ///
    /// `tick` is the player's whole step. It calls [`Mover::step`], and so can change the command before that and read the
    /// events after it. Give the client the same function.
    pub fn step_server_of<I: Value, S: Value>(
        &self,
        server: &mut Server<I>,
        kind: Kind<S>,
        character_in: impl Fn(&mut S) -> &mut Character,
        mut tick: impl FnMut(&mut S, &I, &Step, &Mover<C>),
    ) {
        self.changes.feed.begin_steps(server);
        let characters = server.entities(kind).map(|(entity, mut state)| (entity, *character_in(&mut state)));
        let (mut crowd, mut disturbed) = (self.crowd(characters, server.tick()), Vec::new());
        let doubts = self.changes.feed.doubts(server);
        server.step(kind, |state, input, step| {
            let character = character_in(state);
            let is_misinformed = doubts.concern(step, || self.felt(character, step));
            tick(state, input, step, &self.mover_among(&crowd, step));
            let character = character_in(state);
            if let Some(crowd) = &mut crowd {
                self.put(crowd, step.entity, character, step.tick);
            }
            if is_misinformed || crowd.as_ref().is_some_and(|crowd| is_near_another(crowd, step.entity, character)) {
                disturbed.push(step.entity);
            }
        });
        disturbed.into_iter().for_each(|entity| server.note_interference(entity));
    }

    /// Like [`step_server`](Self::step_server) and with the same outcome, on rayon's threads. Needs the feature `parallel`.
    ///
    /// Players [in a crowd](Self::in_crowd) depend on each other, and are stepped on one thread all the same.
    #[cfg(feature = "parallel")]
    pub fn step_server_in_parallel<I: Value + AsRef<Command>>(
        &self,
        server: &mut Server<I>,
        after: impl Fn(&mut Character, &I, &Events, &Step) + Sync,
    ) where
        C: Send + Sync,
    {
        use std::sync::{Mutex, PoisonError};

        if self.form_crowd {
            return self.step_server(server, after);
        }
        self.changes.feed.begin_steps(server);
        let (doubts, misinformed) = (self.changes.feed.doubts(server), Mutex::new(Vec::new()));
        server.step_in_parallel(self.kind, |character, input, step| {
            if doubts.concern(step, || self.felt(character, step)) {
                misinformed.lock().unwrap_or_else(PoisonError::into_inner).push(step.entity);
            }
            let events = self.mover(step).step(character, *input.as_ref());
            after(character, input, &events, step);
        });
        let misinformed = misinformed.into_inner().unwrap_or_else(PoisonError::into_inner);
        misinformed.into_iter().for_each(|entity| server.note_interference(entity));
    }

    /// Predicts this client's players. Call it once in each tick. In `after`, put effects behind [`Step::once`].
    pub fn step_client<I: Value + AsRef<Command>>(
        &self,
        client: &mut Client<I>,
        mut after: impl FnMut(&mut Character, &I, &Events, &Step),
    ) {
        self.step_client_of(
            client,
            self.kind,
            |character| character,
            |character, input, step, mover| {
                let events = mover.step(character, *input.as_ref());
                after(character, input, &events, step);
            },
        );
    }

    /// The client's side of [`step_server_of`](Self::step_server_of).
    pub fn step_client_of<I: Value, S: Value>(
        &self,
        client: &mut Client<I>,
        kind: Kind<S>,
        character_in: impl Fn(&mut S) -> &mut Character,
        mut tick: impl FnMut(&mut S, &I, &Step, &Mover<C>),
    ) {
        let characters = client.entities(kind).map(|(entity, mut state)| (entity, *character_in(&mut state)));
        let crowd = self.crowd(characters, client.tick());
        client.step(kind, |state, input, step| tick(state, input, step, &self.mover_among(&crowd, step)));
    }

    /// What a step is given, but for other players. With it, [`Protocol::sync_test`] can run the function that you give to
    /// [`step_server_of`](Self::step_server_of).
    pub fn mover(&self, step: &Step) -> Mover<'_, C> {
        self.mover_among(&None, step)
    }

    fn felt(&self, character: &Character, step: &Step) -> Bounds {
        let size = self.controller_at(step.tick).body(character).map_or(0.0, |body| body.height() + body.radius());
        Bounds { min: character.position, max: character.position }
            .grown(size + character.velocity.length() * step.dt + FEELERS)
    }

    fn mover_among<'a>(&'a self, crowd: &'a Option<Crowd>, step: &Step) -> Mover<'a, C> {
        let (controller, scene) = (self.controller_at(step.tick), self.scene_at(step.tick));
        Mover { controller, scene, crowd: crowd.as_ref(), caches: &self.caches, me: number(step.entity) }
    }

    fn crowd(&self, players: impl Iterator<Item = (Entity, Character)>, tick: Tick) -> Option<Crowd> {
        let mut crowd = self.form_crowd.then(Crowd::default)?;
        players.for_each(|(entity, character)| self.put(&mut crowd, entity, &character, tick));
        Some(crowd)
    }

    fn put(&self, crowd: &mut Crowd, entity: Entity, character: &Character, tick: Tick) {
        match self.controller_at(tick).body(character) {
            Some(body) => crowd.put(number(entity).into(), body, character.position),
            None => crowd.remove(number(entity).into()),
        }
    }
}

/// No two living entities share their lowest 16 bits.
pub(crate) fn number(entity: Entity) -> u16 {
    entity.to_bits() as u16
}

fn is_near_another(crowd: &Crowd, entity: Entity, character: &Character) -> bool {
    let (others, centre) = (crowd.around(number(entity).into(), ()), character.position - glam::Vec3::Y * MISJUDGED);
    Body::sphere(MISJUDGED).is_ok_and(|ball| others.overlaps(&ball, centre, Layers::CHARACTERS))
}
