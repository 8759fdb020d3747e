//! What both ends of a match declare.

use std::cell::RefCell;
use std::rc::Rc;

use surefoot::net::{self, Channel, Delivery, Direction, Kind};
use surefoot::wire::Record;
use surefoot::{Players, Players2d};
use wasm_bindgen::prelude::*;

use super::fields::schema;
use super::players::{Input, Troupe};
use super::settings::settings;
use crate::controller::Controller;
use crate::controller_2d::Controller2d;
use crate::values::Outcome;
use crate::world::{World, World2d};

/// TypeScript knows kinds and channels by their places here.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Protocol {
    pub(super) protocol: net::Protocol<Input>,
    pub(super) kinds: Vec<Kind<Record>>,
    pub(super) lanes: Vec<Lane>,
    pub(super) players: Option<Troupe>,
}

#[derive(Clone, Copy)]
pub(super) enum Lane {
    Declared(Channel<Record>),
    Bytes(Channel<Vec<u8>>),
    Text(Channel<String>),
}

#[wasm_bindgen]
impl Protocol {
    #[wasm_bindgen(constructor)]
    pub fn new(given: &str, input: &str) -> Outcome<Self> {
        let protocol = net::Protocol::declared(settings(given)?, schema(input).map_err(|cause| cause.of("input"))?)?;
        Ok(Self { protocol, kinds: Vec::new(), lanes: Vec::new(), players: None })
    }

    pub fn add_kind(&mut self, name: &str, state: &str) -> Outcome<usize> {
        let kind = self.protocol.add_declared_kind(name, schema(state).map_err(|cause| cause.of(name))?)?;
        Ok(self.note(kind))
    }

    pub fn add_players(&mut self, controller: &Controller, world: &World, in_crowd: bool) -> Outcome<usize> {
        let (recipe, world) = (controller.recipe.clone(), world.with_scene(|scene| scene.world().clone()));
        let players =
            Players::new(&mut self.protocol, controller.controller.clone(), world)?.rebuilding_with(move |new| {
                Controller::of(recipe.clone().with_settings(new)).map(|new| new.controller).map_err(|cause| cause.0)
            });
        let kind = self.note(players.kind().cast());
        self.players =
            Some(Troupe::Spatial(Rc::new(RefCell::new(if in_crowd { players.in_crowd() } else { players }))));
        Ok(kind)
    }

    pub fn add_players_2d(&mut self, controller: &Controller2d, world: &World2d, in_crowd: bool) -> Outcome<usize> {
        let (recipe, world) = (controller.recipe.clone(), world.with_scene(|scene| scene.world().clone()));
        let players =
            Players2d::new(&mut self.protocol, controller.controller.clone(), world)?.rebuilding_with(move |new| {
                Controller2d::of(recipe.clone().with_settings(new)).map(|new| new.controller).map_err(|cause| cause.0)
            });
        let kind = self.note(players.kind().cast());
        self.players = Some(Troupe::Planar(Rc::new(RefCell::new(if in_crowd { players.in_crowd() } else { players }))));
        Ok(kind)
    }

    /// `message` is a declaration, `bytes` or `text`.
    pub fn add_channel(&mut self, name: &str, direction: &str, delivery: &str, message: &str) -> Outcome<usize> {
        let way = match direction {
            "toServer" => Direction::ToServer,
            "toClient" => Direction::ToClient,
            "both" => Direction::Both,
            other => return Err(format!("direction is {other}; it must be toServer, toClient or both").into()),
        };
        let delivery = match delivery {
            "ordered" => Delivery::Ordered,
            "unordered" => Delivery::Unordered,
            "unreliable" => Delivery::Unreliable,
            "latest" => Delivery::Latest,
            other => {
                return Err(format!("delivery is {other}; it must be ordered, unordered, unreliable or latest").into());
            }
        };
        self.lanes.push(match message {
            "bytes" => Lane::Bytes(self.protocol.add_bytes_channel(name, way, delivery)?),
            "text" => Lane::Text(self.protocol.add_text_channel(name, way, delivery)?),
            _ => {
                let schema = schema(message).map_err(|cause| cause.of(name))?;
                Lane::Declared(self.protocol.add_declared_channel(name, way, delivery, schema)?)
            }
        });
        Ok(self.lanes.len() - 1)
    }

    pub fn add_fingerprint(&mut self, name: &str, contents: &[u8]) -> Outcome {
        Ok(self.protocol.add_fingerprint(name, contents)?)
    }

    /// Names and values by turns.
    pub fn add_fingerprint_of_fields(&mut self, name: &str, fields: Vec<String>) -> Outcome {
        let fields = fields.as_chunks::<2>().0.iter().map(|[name, value]| (name, value));
        Ok(self.protocol.add_fingerprint_of_fields(name, fields)?)
    }
}

impl Protocol {
    pub(super) fn kind(&self, index: usize) -> Outcome<Kind<Record>> {
        Ok(*self.kinds.get(index).ok_or("that kind was declared after this client was made")?)
    }

    pub(super) fn lane(&self, index: usize) -> Outcome<Lane> {
        Ok(*self.lanes.get(index).ok_or("that channel was declared after this client was made")?)
    }

    fn note(&mut self, kind: Kind<Record>) -> usize {
        self.kinds.push(kind);
        self.kinds.len() - 1
    }
}

/// How many words a declared value takes.
#[wasm_bindgen]
pub fn words_of(declared: &str) -> Outcome<usize> {
    Ok(schema(declared)?.words())
}
