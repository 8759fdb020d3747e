//! Turns a script's declarations into a protocol.

use godot::prelude::*;
use surefoot::motion::{Command, Command2d, Look};
use surefoot::net::{Channel, Delivery, Direction, Entity, Kind, Protocol, Settings};
use surefoot::wire::{Record, Value, Wire};

use super::layout::{Head, Layout};
use super::messages::{self, Lane};
use super::players::{self, Players};
use super::roster::Avatar;
use super::schema::{Declared, SurefootSchema};
use crate::report::{Outcome, call_script, refuse};

/// The prefab of this name, if it is a character, is moved and predicted by its controller.
const PLAYER: &str = "player";
/// The library's `Players` have the kind `player`, for a character alone.
const PLAYER_WITH_FIELDS: &str = "character";

#[derive(Clone, Default)]
pub(super) struct Declarations {
    pub(super) prefabs: Vec<(StringName, Gd<PackedScene>)>,
    pub(super) channels: Vec<messages::Declaration>,
    pub(super) fingerprints: Vec<(String, Vec<u8>)>,
    pub(super) turns_views: bool,
}

/// An input's words. The commands are read from the first of them, and the one that the players take makes sense.
#[derive(Clone)]
pub(super) struct Input {
    pub(super) words: Vec<u32>,
    spatial: Command,
    planar: Command2d,
}

pub(super) struct Plan {
    pub(super) protocol: Protocol<Input>,
    pub(super) input: Layout,
    pub(super) prefabs: Vec<Prefab>,
    pub(super) lanes: Vec<Lane>,
    /// Each command says where it looks, so a state cannot turn its player's view.
    pub(super) turns: Option<Channel<(Entity, Look)>>,
    pub(super) players: Option<Box<dyn Players>>,
}

pub(super) struct Prefab {
    pub(super) name: StringName,
    pub(super) scene: Gd<PackedScene>,
    pub(super) kind: Kind<Record>,
    pub(super) layout: Layout,
    pub(super) is_player: bool,
    pub(super) has_step: bool,
    /// The state of a new one.
    pub(super) defaults: Vec<u32>,
    /// It stands in for an entity that is replayed after its node has gone, and its controller is the match's.
    pub(super) template: Avatar,
    _owned: Unparented,
}

/// A node that no tree will free.
struct Unparented(Gd<Node>);

impl Drop for Unparented {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.clone().free();
        }
    }
}

impl Plan {
    /// With a `player` prefab, this gives the world of `parent` over to the match.
    pub(super) fn new(
        declarations: &Declarations,
        input: Vec<Declared>,
        settings: Settings,
        parent: &Gd<Node>,
    ) -> Outcome<Self> {
        let instantiate = |(name, scene): &(StringName, Gd<PackedScene>)| {
            scene.instantiate().map(Unparented).ok_or_else(|| format!("the prefab `{name}` cannot be instantiated"))
        };
        let templates = declarations.prefabs.iter().map(instantiate).collect::<Result<Vec<_>, _>>()?;
        let player = declarations.prefabs.iter().position(|(name, _)| *name == PLAYER);
        let player = player.and_then(|index| Some((index, players::of(&templates[index].0)?)));

        let command = player.as_ref().map(|(_, players)| players.command());
        let input = Layout::new(command, input).map_err(|refusal| refusal.of("the input"))?;
        let mut protocol = Protocol::<Input>::declared(settings, input.schema.clone())?;
        let fleeting = input.columns.iter().filter(|column| column.declared.is_once).map(|column| column.words.clone());
        let fleeting: Vec<_> = fleeting.collect();
        protocol.guess_with(move |input| fleeting.iter().for_each(|words| input.words[words.clone()].fill(0)));

        let (player, mut players) = player.unzip();
        let bare = players.as_mut().map(|players| players.declare(&mut protocol, parent)).transpose()?;
        let has_turns = declarations.turns_views && players.as_ref().is_some_and(|players| players.has_look());
        let turns =
            has_turns.then(|| protocol.add_channel("turns", Direction::ToClient, Delivery::Ordered)).transpose()?;
        let mut prefabs = Vec::new();
        for (index, ((name, scene), template)) in declarations.prefabs.iter().zip(templates).enumerate() {
            let prefab = Prefab::new(name, scene, template, bare.filter(|_| player == Some(index)), &mut protocol);
            prefabs.push(prefab.map_err(|refusal| refusal.of(format_args!("the prefab `{name}`")))?);
        }
        let lanes = declarations.channels.iter().map(|channel| {
            Lane::new(channel, &mut protocol)
                .map_err(|refusal| refusal.of(format_args!("the channel `{}`", channel.name)))
        });
        let lanes = lanes.collect::<Outcome<_>>()?;
        declarations.fingerprints.iter().try_for_each(|(name, contents)| protocol.add_fingerprint(name, contents))?;
        Ok(Self { protocol, input, prefabs, lanes, turns, players })
    }

    pub(super) fn prefab(&self, name: &StringName) -> Outcome<usize> {
        let index = self.prefabs.iter().position(|prefab| prefab.name == *name);
        index.ok_or_else(|| format!("there is no prefab `{name}`").into())
    }

    pub(super) fn lane(&self, name: &StringName) -> Outcome<&Lane> {
        self.lanes.iter().find(|lane| lane.name == *name).ok_or_else(|| format!("there is no channel `{name}`").into())
    }
}

impl Prefab {
    /// `bare` is there for the players' prefab, and holds the kind of a player that has no fields.
    fn new(
        name: &StringName,
        scene: &Gd<PackedScene>,
        node: Unparented,
        bare: Option<Option<Kind<Record>>>,
        protocol: &mut Protocol<Input>,
    ) -> Outcome<Self> {
        let schema = SurefootSchema::new_gd();
        call_script(&node.0.clone().upcast(), "_net_declare", vslice![schema]);
        let fields = schema.bind().fields();
        let head: Option<Head> = players::of(&node.0).map(|players| players.state());
        if head.is_none() && fields.is_empty() {
            return refuse("its root needs a script whose `_net_declare(schema)` adds a field");
        }
        let layout = Layout::new(head, fields)?;
        let kind = match bare {
            Some(Some(bare)) if layout.columns.is_empty() => bare,
            Some(_) => protocol.add_declared_kind(PLAYER_WITH_FIELDS, layout.schema.clone())?,
            None => protocol.add_declared_kind(&name.to_string(), layout.schema.clone())?,
        };
        let (template, mut defaults) = (Avatar::new(node.0.clone(), &layout)?, layout.blank());
        template.read(&layout, &mut defaults)?;
        let (name, scene, has_step) = (name.clone(), scene.clone(), node.0.has_method("_net_step"));
        Ok(Self { name, scene, kind, layout, is_player: bare.is_some(), has_step, defaults, template, _owned: node })
    }

    pub(super) fn is_stepped(&self) -> bool {
        self.is_player || self.has_step
    }
}

impl Value for Input {
    fn to_words(&self, words: &mut [u32]) {
        words.iter_mut().zip(&self.words).for_each(|(word, own)| *word = *own);
    }

    fn from_words(words: &[u32]) -> Self {
        Self {
            words: words.to_vec(),
            spatial: leading(words).unwrap_or_default(),
            planar: leading(words).unwrap_or_default(),
        }
    }
}

impl AsRef<Command> for Input {
    fn as_ref(&self) -> &Command {
        &self.spatial
    }
}

impl AsRef<Command2d> for Input {
    fn as_ref(&self) -> &Command2d {
        &self.planar
    }
}

fn leading<T: Wire>(words: &[u32]) -> Option<T> {
    words.get(..T::WORDS).map(T::load)
}
