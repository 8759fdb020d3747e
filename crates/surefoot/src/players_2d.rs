//! Where 2D movement meets netcode.

use glam::Vec2;
use surefoot_collide::{Body2d, Bounds, Bounds2d, Crowd2d, Layers, Queries2d, Scene2d, World2d};
use surefoot_motion::{Character2d, Command2d, Controller2d, Events2d};
use surefoot_net::{Client, Entity, Kind, Protocol, Server, Step, Tick};
use surefoot_wire::{Space, Value};

use crate::changes::Changes;
use crate::players::number;
use crate::{Mover2d, SetupError};

/// A client sees others where they were a little while ago, and so may bump into one who is this many times its own size
/// away on the server.
const MISJUDGED: f32 = 10.0;

/// 2D characters as a predicted kind of entity. It is used like [`Players`](crate::Players), with a [`Command2d`] in the
/// game's input.
///
/// The defaults of the netcode's [`Settings`](surefoot_net::Settings) are for metres. In a game of pixels, set these:
///
/// | Setting | Default | Set it to |
/// |---|---|---|
/// | `space` | 4,096 wide, around the origin | Hold the world, with room to jump and fall |
/// | `interest_radius` | 200 | More than half the screen's diagonal, or others vanish while in view |
/// | `snap_distance` | 2 | A few tiles, or no correction is smoothed |
#[derive(Clone, Debug)]
pub struct Players2d<C> {
    pub(crate) changes: Changes<Scene2d, C>,
    kind: Kind<Character2d>,
    form_crowd: bool,
}

impl<C: Controller2d> Players2d<C> {
    /// Adds to a protocol what [`Players::new`](crate::Players::new) does, but for `player turns`. It refuses a world that does not fit the
    /// protocol's space, since others would see a player stick at the edge of that.
    pub fn new(protocol: &mut Protocol<impl Value>, controller: C, world: World2d) -> Result<Self, SetupError> {
        let settings = *protocol.settings();
        world.bounds().map_or(Ok(()), |bounds| check_fit(bounds, settings.space))?;
        let (changes, kind) = Changes::new(protocol, controller, Scene2d::new(world, settings.tick_rate)?)?;
        Ok(Self { changes, kind, form_crowd: false })
    }

    /// Lets the players meet each other, which a controller with `blocked_by_characters` needs. Nobody can predict another
    /// player, so corrections near one count as interference.
    #[must_use]
    pub fn in_crowd(self) -> Self {
        Self { form_crowd: true, ..self }
    }

    /// The kind of entity, for spawning and drawing.
    pub fn kind(&self) -> Kind<Character2d> {
        self.kind
    }

    /// Steps every player on the server. Call it once in each tick.
    ///
    /// `after` gets each step's outcome. What it does to the character is predicted if the client's does the same.
    pub fn step_server<I: Value + AsRef<Command2d>>(
        &self,
        server: &mut Server<I>,
        mut after: impl FnMut(&mut Character2d, &I, &Events2d, &Step),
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

    /// Steps a kind of your own whose state holds a character, as [`Players::step_server_of`](crate::Players::step_server_of)
    /// does.
    pub fn step_server_of<I: Value, S: Value>(
        &self,
        server: &mut Server<I>,
        kind: Kind<S>,
        character_in: impl Fn(&mut S) -> &mut Character2d,
        mut tick: impl FnMut(&mut S, &I, &Step, &Mover2d<C>),
    ) {
        self.changes.feed.begin_steps(server);
        let characters = server.entities(kind).map(|(entity, mut state)| (entity, *character_in(&mut state)));
        let mut crowd = self.crowd(characters, server.tick());
        let (doubts, mut disturbed) = (self.changes.feed.doubts(server), Vec::new());
        server.step(kind, |state, input, step| {
            let before = *character_in(state);
            tick(state, input, step, &self.mover_among(&crowd, step));
            let character = character_in(state);
            let mut is_disturbed = doubts.concern(step, || self.felt(&before, character.position, step));
            if let Some(crowd) = &mut crowd {
                // As a member, it would not see those whom it is inside.
                crowd.remove(number(step.entity).into());
                is_disturbed |= self.is_near_another(crowd, character, step);
                self.put(crowd, step.entity, character, step.tick);
            }
            disturbed.extend(is_disturbed.then_some(step.entity));
        });
        disturbed.into_iter().for_each(|entity| server.note_interference(entity));
    }

    /// Predicts this client's players. Call it once in each tick. In `after`, put effects behind [`Step::once`].
    pub fn step_client<I: Value + AsRef<Command2d>>(
        &self,
        client: &mut Client<I>,
        mut after: impl FnMut(&mut Character2d, &I, &Events2d, &Step),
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
        character_in: impl Fn(&mut S) -> &mut Character2d,
        mut tick: impl FnMut(&mut S, &I, &Step, &Mover2d<C>),
    ) {
        let characters = client.entities(kind).map(|(entity, mut state)| (entity, *character_in(&mut state)));
        let mut crowd = self.crowd(characters, client.tick());
        client.step(kind, |state, input, step| {
            // Whom it is inside depends on where this tick starts, which in a replay is not where it is drawn.
            crowd.iter_mut().for_each(|crowd| self.put(crowd, step.entity, character_in(state), step.tick));
            tick(state, input, step, &self.mover_among(&crowd, step));
        });
    }

    /// What a step is given, but for other players. With it, [`Protocol::sync_test`] can run the function that you give to
    /// [`step_server_of`](Self::step_server_of).
    pub fn mover(&self, step: &Step) -> Mover2d<'_, C> {
        self.mover_among(&None, step)
    }

    fn mover_among<'a>(&'a self, crowd: &'a Option<Crowd2d>, step: &Step) -> Mover2d<'a, C> {
        let (controller, scene) = (self.controller_at(step.tick), self.scene_at(step.tick));
        Mover2d { controller, scene, crowd: crowd.as_ref(), me: number(step.entity) }
    }

    fn crowd(&self, players: impl Iterator<Item = (Entity, Character2d)>, tick: Tick) -> Option<Crowd2d> {
        let mut crowd = self.form_crowd.then(Crowd2d::default)?;
        players.for_each(|(entity, character)| self.put(&mut crowd, entity, &character, tick));
        Some(crowd)
    }

    fn put(&self, crowd: &mut Crowd2d, entity: Entity, character: &Character2d, tick: Tick) {
        match self.controller_at(tick).body(character).filter(|_| !character.disabled) {
            Some(body) => crowd.put(number(entity).into(), body, character.position),
            None => crowd.remove(number(entity).into()),
        }
    }

    fn is_near_another(&self, crowd: &Crowd2d, character: &Character2d, step: &Step) -> bool {
        let others = crowd.around(number(step.entity).into(), ());
        Body2d::circle(MISJUDGED * self.size(character, step))
            .is_ok_and(|disc| others.overlaps(&disc, character.position, Layers::CHARACTERS))
    }

    fn size(&self, character: &Character2d, step: &Step) -> f32 {
        self.controller_at(step.tick).body(character).map_or(0.0, |body| body.size().max_element())
    }

    /// Units are the game's own, so the body's size stands in for how far steps and the ground are felt for.
    fn felt(&self, before: &Character2d, arrival: Vec2, step: &Step) -> Bounds {
        let [from, to] = [before.position, arrival].map(|position| position.extend(0.0));
        Bounds { min: from.min(to), max: from.max(to) }
            .grown(1.5 * self.size(before, step) + before.velocity.length() * step.dt)
    }
}

fn check_fit(Bounds2d { min, max }: Bounds2d, space: Space) -> Result<(), SetupError> {
    let (centre, half) = (space.centre.truncate(), space.size / 2.0);
    let fits = min.cmpge(centre - half).all() && max.cmple(centre + half).all();
    fits.then_some(()).ok_or(SetupError::Space { min, max, centre, size: space.size })
}
