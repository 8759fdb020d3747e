//! One player's end of a match. Times are seconds since it was made.

use surefoot::net::{self, Entity};
use surefoot::wire::{Record, Value, Wire};
use wasm_bindgen::prelude::*;

use super::players::{Input, Troupe};
use super::protocol::{Lane, Protocol};
use super::settings::seconds;
use super::step::{self, Game, Sanitiser};
use super::{news, report};
use crate::values::{Outcome, Xyz, show};
use crate::world::{Stage, World, World2d};

#[wasm_bindgen]
pub struct Client {
    client: net::Client<Input>,
    protocol: Protocol,
}

#[wasm_bindgen]
impl Client {
    #[wasm_bindgen(constructor)]
    pub fn new(protocol: &Protocol, sanitiser: Option<Sanitiser>) -> Self {
        let mut protocol = Protocol { players: protocol.players.as_ref().map(Troupe::fork), ..protocol.clone() };
        if let Some(sanitiser) = sanitiser {
            protocol.protocol.sanitise_with(move |input| step::sanitise(&sanitiser, input));
        }
        Self { client: net::Client::new(&protocol.protocol), protocol }
    }

    pub fn world(&self) -> Option<World> {
        let Some(Troupe::Spatial(players)) = &self.protocol.players else { return None };
        Some(World(Stage::Followed(players.clone())))
    }

    pub fn world_2d(&self) -> Option<World2d> {
        let Some(Troupe::Planar(players)) = &self.protocol.players else { return None };
        Some(World2d(Stage::Followed(players.clone())))
    }

    pub fn handle_datagram(&mut self, now: f64, datagram: &[u8]) -> Outcome {
        self.client.handle_datagram(seconds(now)?, datagram);
        Ok(())
    }

    pub fn poll_datagram(&mut self, now: f64) -> Outcome<Option<Vec<u8>>> {
        Ok(self.client.poll_datagram(seconds(now)?).map(<[u8]>::to_vec))
    }

    pub fn receive_changes(&mut self) -> Outcome {
        self.protocol.players.as_ref().map_or(Ok(()), |players| players.receive(&mut self.client))
    }

    /// For each: the entity, the yaw and the pitch.
    pub fn turned_views(&mut self) -> Vec<f64> {
        let mut rows = Vec::new();
        if let Some(Troupe::Spatial(players)) = &self.protocol.players {
            for (entity, look) in players.borrow().turned_views(&mut self.client) {
                rows.extend([entity.to_bits() as f64, look.yaw().into(), look.pitch().into()]);
            }
        }
        rows
    }

    pub fn next_tick(&mut self, now: f64, game: &Game) -> Outcome<bool> {
        Ok(self.client.next_tick(seconds(now)?, |tick| Input::from_words(&game.sample(tick.0 as f64))))
    }

    pub fn step(&mut self, kind: usize, is_player: bool, game: &Game) -> Outcome {
        let (kind, protocol) = (self.protocol.kind(kind)?, &self.protocol);
        let mut run = |state: &mut [u32], input: &Input, step: &net::Step, events| {
            step::run(game, protocol, state, input, step, events);
        };
        match protocol.players.as_ref().filter(|_| is_player) {
            Some(players) => players.step(&mut self.client, kind, &mut run),
            None => self.client.step(kind.cast(), |state: &mut Input, input, step| {
                run(&mut state.words, input, step, JsValue::UNDEFINED);
            }),
        }
        Ok(())
    }

    /// For each: the two halves of its id, and its words.
    pub fn entities(&self, kind: usize) -> Outcome<Vec<u32>> {
        let mut rows = Vec::new();
        for (entity, state) in self.client.entities(self.protocol.kind(kind)?) {
            rows.extend(entity.to_word_vec().iter().chain(state.words()));
        }
        Ok(rows)
    }

    pub fn state(&self, kind: usize, entity: f64, is_exact: bool) -> Outcome<Option<Vec<u32>>> {
        let read = if is_exact { net::Client::predicted } else { net::Client::view };
        let state = read(&self.client, self.protocol.kind(kind)?, Entity::from_bits(entity as u64));
        Ok(state.map(|state: Record| state.words().to_vec()))
    }

    pub fn view_velocity(&self, kind: usize, entity: f64) -> Outcome<JsValue> {
        show(&self.client.view_velocity(self.protocol.kind(kind)?, Entity::from_bits(entity as u64)).map(Xyz::from))
    }

    pub fn owned(&self) -> Vec<f64> {
        self.client.owned().map(|entity| entity.to_bits() as f64).collect()
    }

    pub fn owner(&self, entity: f64) -> Option<u64> {
        self.client.owner(Entity::from_bits(entity as u64)).map(|owner| owner.0)
    }

    pub fn id(&self) -> Option<u64> {
        self.client.id().map(|id| id.0)
    }

    /// The tick, its fraction, the tick that others are shown at, and what is seen of them.
    pub fn clock(&self) -> Vec<f64> {
        let (client, seen) = (&self.client, self.client.seen().to_word_vec()[0]);
        vec![client.tick().0 as f64, client.tick_fraction().into(), client.view_tick(), seen.into()]
    }

    pub fn status(&self) -> Vec<String> {
        report::status(&self.client)
    }

    pub fn disconnect(&mut self) {
        self.client.disconnect();
    }

    pub fn poll_event(&mut self) -> Option<String> {
        std::iter::from_fn(|| self.client.poll_event()).find_map(news::event).map(|event| event.to_string())
    }

    pub fn stats(&self) -> String {
        report::stats(&self.client)
    }

    /// A declared message is in `words`, and any other in `bytes`.
    pub fn send(&mut self, channel: usize, words: &[u32], bytes: Vec<u8>) -> Outcome {
        Ok(match self.protocol.lane(channel)? {
            Lane::Declared(channel) => self.client.send(channel, &Record::from_words(words)),
            Lane::Bytes(channel) => self.client.send(channel, &bytes),
            Lane::Text(channel) => self.client.send(channel, &String::from_utf8(bytes)?),
        }?)
    }

    /// Each is an array of words or of bytes, or a string.
    pub fn receive(&mut self, channel: usize) -> Outcome<Vec<JsValue>> {
        let client = &mut self.client;
        Ok(match self.protocol.lane(channel)? {
            Lane::Declared(lane) => {
                client.receive(lane).iter().map(|message| message.words().to_vec().into()).collect()
            }
            Lane::Bytes(lane) => client.receive(lane).into_iter().map(JsValue::from).collect(),
            Lane::Text(lane) => client.receive(lane).into_iter().map(JsValue::from).collect(),
        })
    }
}
