//! Turns a script's declarations into a protocol.

use godot::prelude::*;
use surefoot::net::{Kind, Protocol, Settings};
use surefoot::wire::{Record, Value};

use super::layout::{Head, Layout};
use super::messages::{self, Lane};
use super::players::{self, Players};
use super::roster::Avatar;
use super::schema::{Declared, SurefootSchema};
use crate::report::{Outcome, alive, call_script, refuse};

/// The prefab of this name, if it is a character, is moved and predicted by its controller.
const PLAYER: &str = "player";
/// The library's `Players` have the kind `player`, for a character alone.
const PLAYER_WITH_FIELDS: &str = "character";

#[derive(Clone, Default)]
pub(super) struct Declarations {
    pub(super) prefabs: Vec<(StringName, Gd<PackedScene>)>,
    pub(super) channels: Vec<messages::Declaration>,
    pub(super) fingerprints: Vec<(String, Vec<u8>)>,
}

/// An input's words. The players' command comes first.
#[derive(Clone)]
pub(super) struct Input {
    pub(super) words: Vec<u32>,
}

pub(super) struct Plan {
    pub(super) protocol: Protocol<Input>,
    pub(super) input: Layout,
    pub(super) prefabs: Vec<Prefab>,
    pub(super) lanes: Vec<Lane>,
    pub(super) players: Option<Box<dyn Players>>,
}

pub(super) struct Prefab {
    pub(super) name: StringName,
    pub(super) scene: Gd<PackedScene>,
    pub(super) kind: Kind<Record>,
    pub(super) layout: Layout,
    pub(super) is_player: bool,
    /// The paths of the nodes that have a `_net_step`, in the order of the tree.
    pub(super) steppers: Vec<NodePath>,
    /// The state of a new one.
    pub(super) defaults: Vec<u32>,
    /// It stands in for an entity that is replayed after its node has gone, and its controller is the match's.
    pub(super) template: Avatar,
    _owned: Unparented,
}

/// A node that no tree will free.
pub(super) struct Unparented(pub(super) Gd<Node>);

impl Drop for Unparented {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.clone().free();
        }
    }
}

impl Declarations {
    pub(super) fn templates(&self) -> Outcome<Vec<Unparented>> {
        let instantiate = |(name, scene): &(StringName, Gd<PackedScene>)| {
            scene
                .instantiate()
                .map(Unparented)
                .ok_or_else(|| format!("the prefab `{name}` cannot be instantiated").into())
        };
        self.prefabs.iter().map(instantiate).collect()
    }

    /// Which of the templates is the players', if one is.
    pub(super) fn player(&self, templates: &[Unparented]) -> Option<(usize, Box<dyn Players>)> {
        let index = self.prefabs.iter().position(|(name, _)| *name == PLAYER)?;
        Some((index, players::of(&templates[index].0)?))
    }
}

impl Unparented {
    /// Asks each node for its fields. Also returns the paths of those that have a step.
    pub(super) fn declare(&self) -> Outcome<(Layout, Vec<NodePath>)> {
        let (mut schema, mut steppers) = (SurefootSchema::new_gd(), Vec::new());
        let mut waiting = vec![(self.0.clone(), String::new())];
        while let Some((node, path)) = waiting.pop() {
            schema.bind_mut().home = path.clone();
            alive(&node).inspect(|node| _ = call_script(&node.clone().upcast(), "_net_declare", vslice![schema]));
            let Some(node) = alive(&node) else { continue };
            if node.has_method("_net_step") {
                steppers.push(NodePath::from(if path.is_empty() { "." } else { &path }));
            }
            let (start, slash) = (waiting.len(), if path.is_empty() { "" } else { "/" });
            let below = |child: Gd<Node>| (child.clone(), format!("{path}{slash}{}", child.get_name()));
            waiting.extend(node.get_children().iter_shared().map(below));
            waiting[start..].reverse();
        }
        let (root, fields) = (alive(&self.0).ok_or("it was freed as it declared its fields")?, schema.bind().fields());
        let head: Option<Head> = players::of(&root).map(|players| players.state());
        if head.is_none() && fields.is_empty() {
            return refuse("it needs a script whose `_net_declare(schema)` adds a field");
        }
        Ok((Layout::new(head, fields)?, steppers))
    }
}

impl Plan {
    /// With a `player` prefab, this gives the world of `parent` over to the match.
    pub(super) fn new(
        declarations: &Declarations,
        input: Vec<Declared>,
        settings: Settings,
        parent: &Gd<Node>,
        net: InstanceId,
    ) -> Outcome<Self> {
        let templates = declarations.templates()?;
        let player = declarations.player(&templates);
        let command = player.as_ref().map(|(_, players)| players.command());
        let input = Layout::new(command, input).map_err(|refusal| refusal.of("the input"))?;
        let mut protocol = Protocol::<Input>::declared(settings, input.schema.clone())?;
        let fleeting = input.columns.iter().filter(|column| column.declared.is_once).map(|column| column.words.clone());
        let fleeting: Vec<_> = fleeting.collect();
        protocol.guess_with(move |input| fleeting.iter().for_each(|words| input.words[words.clone()].fill(0)));

        let (player, mut players) = player.unzip();
        let bare = players.as_mut().map(|players| players.declare(&mut protocol, parent)).transpose()?;
        let mut prefabs = Vec::new();
        for (index, ((name, scene), template)) in declarations.prefabs.iter().zip(templates).enumerate() {
            let prefab = Prefab::new(name, scene, template, bare.filter(|_| player == Some(index)), &mut protocol);
            prefabs.push(prefab.map_err(|refusal| refusal.of(format_args!("the prefab `{name}`")))?);
        }
        let lanes = declarations.channels.iter().enumerate().map(|(index, channel)| {
            Lane::new(channel, &mut protocol, net, index)
                .map_err(|refusal| refusal.of(format_args!("the channel `{}`", channel.name)))
        });
        let lanes = lanes.collect::<Outcome<_>>()?;
        declarations.fingerprints.iter().try_for_each(|(name, contents)| protocol.add_fingerprint(name, contents))?;
        Ok(Self { protocol, input, prefabs, lanes, players })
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
        let (layout, steppers) = node.declare()?;
        let kind = match bare {
            Some(Some(bare)) if layout.columns.is_empty() => bare,
            Some(_) => protocol.add_declared_kind(PLAYER_WITH_FIELDS, layout.schema.clone())?,
            None => protocol.add_declared_kind(&name.to_string(), layout.schema.clone())?,
        };
        let (template, mut defaults) = (Avatar::new(node.0.clone(), &layout, &steppers)?, layout.blank());
        template.read(&layout, &mut defaults)?;
        let (name, scene) = (name.clone(), scene.clone());
        Ok(Self { name, scene, kind, layout, is_player: bare.is_some(), steppers, defaults, template, _owned: node })
    }

    pub(super) fn is_stepped(&self) -> bool {
        self.is_player || !self.steppers.is_empty()
    }
}

impl Value for Input {
    fn to_words(&self, words: &mut [u32]) {
        words.iter_mut().zip(&self.words).for_each(|(word, own)| *word = *own);
    }

    fn from_words(words: &[u32]) -> Self {
        Self { words: words.to_vec() }
    }
}
