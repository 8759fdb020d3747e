//! The sample games for a page. They are written in Rust, so they are a module beside the npm package.

#[path = "../../../engines/web/src/device.rs"]
mod device;
#[path = "../../../engines/web/src/json.rs"]
mod json;
mod pictures;
#[path = "../../../engines/web/src/net/report.rs"]
mod report;
mod table;

use std::time::Duration;

use surefoot::arena::ArenaSettings;
use surefoot::level::Level;
use surefoot_games::blobs::Blobs;
use surefoot_games::shooter::Shooter;
use surefoot_games::{Game, Linked};
use wasm_bindgen::prelude::*;

use self::table::{AnyTable, Table};

/// A person's place in a match. Times are seconds.
#[wasm_bindgen]
pub struct Seat(Box<dyn AnyTable>);

#[wasm_bindgen]
impl Seat {
    /// In a server's match, whose packed world this is. A sabotaged shooter must get unexplained corrections.
    pub fn join(game: &str, world: &[u8], name: &str, is_sabotaged: bool) -> Result<Seat, JsError> {
        Ok(Self(match game {
            "shooter" if is_sabotaged => Box::new(Table::new(Shooter::unpack(world)?.sabotaged()?, name, None)?),
            "shooter" => Box::new(Table::new(Shooter::unpack(world)?, name, None)?),
            "blobs" => Box::new(Table::new(Blobs::unpack(world)?, name, None)?),
            _ => return Err(JsError::new("this page does not have the server's game")),
        }))
    }

    /// In a match of its own, with bots.
    pub fn alone(game: &str, name: &str) -> Result<Seat, JsError> {
        Ok(Self(match game {
            "blobs" => Box::new(Table::new(Blobs::for_people(&ArenaSettings::default())?, name, Some(20))?),
            _ => Box::new(Table::new(Shooter::for_people(&Level::course())?, name, Some(6))?),
        }))
    }

    /// Takes a datagram from the server.
    pub fn receive(&mut self, now: f64, datagram: &[u8]) -> Result<(), JsError> {
        self.0.receive(Duration::try_from_secs_f64(now)?, datagram);
        Ok(())
    }

    /// Runs the ticks that are due.
    pub fn update(&mut self, now: f64) -> Result<(), JsError> {
        Ok(self.0.update(Duration::try_from_secs_f64(now)?)?)
    }

    /// The next datagram for the server.
    pub fn poll(&mut self, now: f64) -> Result<Option<Vec<u8>>, JsError> {
        Ok(self.0.poll(Duration::try_from_secs_f64(now)?))
    }

    /// Takes an event of a device, as JSON.
    pub fn handle(&mut self, event: &str) -> Result<(), JsError> {
        Ok(self.0.handle(device::DeviceEvent::read(event)?)?)
    }

    /// Asks for a respawn.
    pub fn give_up(&mut self) {
        self.0.give_up();
    }

    /// What never changes, as JSON.
    pub fn scenery(&self) -> String {
        self.0.scenery()
    }

    /// This frame, as JSON. There is none until there is a player.
    pub fn picture(&mut self, seconds: f32) -> Option<String> {
        self.0.picture(seconds)
    }

    /// A word, and a reason if the match is over.
    pub fn status(&mut self) -> Vec<String> {
        self.0.status()
    }

    /// The client's counters, as JSON.
    pub fn stats(&mut self) -> String {
        self.0.stats()
    }

    /// How far the player has moved.
    pub fn distance(&self) -> f64 {
        self.0.distance()
    }
}
