//! What a program needs in order to run any of the games.

use std::time::Duration;

use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::Sampler;
use surefoot::net::{Client, ClientId, Correction, Protocol, Server};
#[cfg(not(target_family = "wasm"))]
use surefoot::transport::{self, UdpClient};
use surefoot::wire::Value;

use crate::names::Names;
use crate::{Error, Tuning};

/// All that the server and the clients of a match have in common. Each end keeps a copy, which follows the changes.
pub trait Game: Clone + 'static {
    /// One tick of a player's wishes.
    type Input: Value + 'static;
    /// Its server.
    type Host: Hosting<Self::Input> + Send;
    /// Its client with a bot at the controls.
    type Bot: Playing<Self::Input> + Send;
    /// Its client with a person at the controls.
    type Person: Playing<Self::Input> + Presenting + Send;

    /// What its servers, clients and recordings are made from.
    fn protocol(&self) -> &Protocol<Self::Input>;
    /// A server with no players yet.
    fn host(&self) -> Self::Host;
    /// A client that is about to join. The seed decides how it plays.
    fn bot(&self, seed: u64) -> Self::Bot;
    /// A client that is about to join. It adds its own bindings to the sampler.
    fn person(&self, sampler: Sampler) -> Result<Self::Person, Error>;
    /// A match that moves a little differently, but claims in the handshake to be this one. Its clients must report
    /// unexplained corrections, which proves that they would notice a real fault.
    fn sabotaged(&self) -> Result<Self, Error>;
}

/// A game that a stranger can join by a link, with none of its files.
pub trait Linked: Game {
    /// Its world, for [`unpack`](Self::unpack).
    fn pack(&self) -> Result<Vec<u8>, Error>;
    /// The match for people in that world.
    fn unpack(bytes: &[u8]) -> Result<Self, Error>;
    /// The channels of its players' names. Only a match for people has them.
    fn names(&self) -> Option<Names>;
}

/// The server of a match.
pub trait Hosting<I> {
    /// The end that a transport talks to.
    fn server(&mut self) -> &mut Server<I>;
    /// Runs one frame.
    fn update(&mut self, now: Duration) -> Result<(), Error>;
    /// Gives everyone this game's part of the settings, and also those who join later.
    fn retune(&mut self, tuning: &Tuning) -> Result<(), Error>;
    /// Where the players really are.
    fn ghosts(&self) -> Vec<Ghost>;
}

/// A predicted client.
pub trait Playing<I: Value> {
    /// The end that a transport talks to.
    fn client(&mut self) -> &mut Client<I>;
    /// Runs the ticks that are due.
    fn update(&mut self, now: Duration);
    /// How far it has got.
    fn progress(&self) -> Progress<'_>;

    /// One whole frame on a socket: receives, updates and sends.
    #[cfg(not(target_family = "wasm"))]
    fn update_over(&mut self, socket: &mut UdpClient, now: Duration) -> Result<(), transport::Error> {
        socket.receive(now, self.client())?;
        self.update(now);
        socket.send(now, self.client());
        Ok(())
    }
}

/// A person's side of a client: devices in, and what to draw out.
pub trait Presenting {
    /// What to draw.
    type Picture;

    /// Takes the events of keys, the mouse, a gamepad and touch.
    fn sampler(&mut self) -> &mut Sampler;
    /// Says which pixel of a window the pointer is over, for a game that steers by it.
    fn point_at(&mut self, _pixel: Option<Vec2>, _window: Vec2) {}
    /// Asks for a respawn, in a game where a player can get stuck.
    fn give_up(&mut self) {}
    /// This frame, which comes so many seconds after the last. There is none until the client has a player.
    fn picture(&mut self, seconds: f32) -> Option<Self::Picture>;
}

/// How far a client has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// `None` until it has joined. In 2D, z is 0.
    pub position: Option<Vec3>,
    /// One for each tick that it played, however many entities it has.
    pub predicted_ticks: u64,
    /// Those that were run again after a correction.
    pub replayed_ticks: u64,
    /// Covered, in the game's units.
    pub distance: f64,
    /// The first correction that nothing excuses.
    pub first_unexplained: Option<&'a Correction>,
}

/// A body as the server has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    /// Whose it is.
    pub owner: ClientId,
    /// Of its middle. In 2D, z is 0.
    pub centre: Vec3,
    /// Its width and height.
    pub size: Vec2,
}
