//! Where 2D movement meets netcode.

use glam::Vec2;
use surefoot_collide::{Bounds, Bounds2d, Moment, Scene2d, World2d};
use surefoot_motion::{Character2d, Command2d, Controller2d, Events2d};
use surefoot_net::{Client, Kind, Protocol, Server, Step, Tick};
use surefoot_wire::{Space, Value};

use crate::SetupError;
use crate::changes::Changes;

/// 2D characters as a predicted kind of entity. It is used like [`Players`](crate::Players), with a [`Command2d`] in the
/// game's input. The characters pass through each other.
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
}

impl<C: Controller2d> Players2d<C> {
    /// Adds to a protocol what [`Players::new`](crate::Players::new) does. It refuses a world that does not fit the
    /// protocol's space, since others would see a player stick at the edge of that.
    pub fn new(protocol: &mut Protocol<impl Value>, controller: C, world: World2d) -> Result<Self, SetupError> {
        let settings = *protocol.settings();
        world.bounds().map_or(Ok(()), |bounds| check_fit(bounds, settings.space))?;
        let (changes, kind) = Changes::new(protocol, controller, Scene2d::new(world, settings.tick_rate)?)?;
        Ok(Self { changes, kind })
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
        after: impl FnMut(&mut Character2d, &I, &Events2d, &Step),
    ) {
        self.step_server_of(server, self.kind, |character| character, after);
    }

    /// Like [`step_server`](Self::step_server), for a kind of your own whose state holds a character.
    pub fn step_server_of<I: Value + AsRef<Command2d>, S: Value>(
        &self,
        server: &mut Server<I>,
        kind: Kind<S>,
        character_in: impl Fn(&mut S) -> &mut Character2d,
        mut after: impl FnMut(&mut S, &I, &Events2d, &Step),
    ) {
        self.changes.feed.begin_steps(server);
        let (doubts, mut misinformed) = (self.changes.feed.doubts(server), Vec::new());
        server.step(kind, |state, input, step| {
            let character = character_in(state);
            let before = *character;
            let events = self.step(character, *input.as_ref(), step);
            if doubts.concern(step, || self.felt(&before, character.position, step)) {
                misinformed.push(step.entity);
            }
            after(state, input, &events, step);
        });
        misinformed.into_iter().for_each(|entity| server.note_interference(entity));
    }

    /// Predicts this client's players. Call it once in each tick. In `after`, put effects behind [`Step::once`].
    pub fn step_client<I: Value + AsRef<Command2d>>(
        &self,
        client: &mut Client<I>,
        after: impl FnMut(&mut Character2d, &I, &Events2d, &Step),
    ) {
        self.step_client_of(client, self.kind, |character| character, after);
    }

    /// The client's side of [`step_server_of`](Self::step_server_of).
    pub fn step_client_of<I: Value + AsRef<Command2d>, S: Value>(
        &self,
        client: &mut Client<I>,
        kind: Kind<S>,
        character_in: impl Fn(&mut S) -> &mut Character2d,
        mut after: impl FnMut(&mut S, &I, &Events2d, &Step),
    ) {
        client.step(kind, |state, input, step| {
            let events = self.step(character_in(state), *input.as_ref(), step);
            after(state, input, &events, step);
        });
    }

    fn step(&self, character: &mut Character2d, command: Command2d, step: &Step) -> Events2d {
        let Tick(tick) = step.tick;
        self.controller_at(step.tick).step(character, command, &self.scene().at(Moment(tick)))
    }

    /// Units are the game's own, so the body's size stands in for how far steps and the ground are felt for.
    fn felt(&self, before: &Character2d, arrival: Vec2, step: &Step) -> Bounds {
        let size = self.controller_at(step.tick).body(before).map_or(0.0, |body| body.size().max_element());
        let [from, to] = [before.position, arrival].map(|position| position.extend(0.0));
        Bounds { min: from.min(to), max: from.max(to) }.grown(1.5 * size + before.velocity.length() * step.dt)
    }
}

fn check_fit(Bounds2d { min, max }: Bounds2d, space: Space) -> Result<(), SetupError> {
    let (centre, half) = (space.centre.truncate(), space.size / 2.0);
    let fits = min.cmpge(centre - half).all() && max.cmple(centre + half).all();
    fits.then_some(()).ok_or(SetupError::Space { min, max, centre, size: space.size })
}
