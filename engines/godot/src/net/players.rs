//! Characters as the predicted players of a match, with the world that they move through.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::match_class;
use godot::prelude::*;
use serde_json::{Map, Value as Json};
use surefoot::collide::SolidId;
use surefoot::glam::Vec2;
use surefoot::motion::{Buttons, Character, Character2d, Events, Events2d, Look};
use surefoot::net::{Client, Entity, Interest, Kind, Protocol, Server, Step, Tick};
use surefoot::wire::{Record, Value, Wire};
use surefoot::{LineOfSight, Players2d, SetupError, SightSettings};

use super::layout::Head;
use super::plan::Input;
use crate::characters::{
    Blob, Movement, Puppet, SurefootArenaCharacter, SurefootCharacter2D, SurefootCharacter3D, Walker, Walker2d,
};
use crate::controllers::{Build, PlanarController, controllers_of};
use crate::report::{Outcome, logged, refuse};
use crate::revision::Sources;
use crate::world::{Dimension, Realm, Stage};

/// How long before it takes effect a change of settings is sent, in seconds. A client that hears later has to replay.
const NOTICE: f32 = 0.25;

type PlayersOf<M> = <<M as Movement>::Dimension as Dimension>::Players;
type Declared<M> = (PlayersOf<M>, Option<Kind<Record>>);
/// What follows the controller in a step. The buttons are those of the tick before.
pub(super) type After<'a> = &'a mut dyn FnMut(&mut [u32], &Input, Buttons, &Step);

/// Either end, for stepping.
pub(super) enum Stepper<'a> {
    Server(&'a mut Server<Input>),
    Client(&'a mut Client<Input>),
}

/// The players of a match, whatever kind of character they are.
pub(super) trait Players {
    fn command(&self) -> Head;
    fn state(&self) -> Head;
    fn wish(&self, input: &Input) -> (Vec2, Buttons);
    /// Returns the library's kind for a player that has no fields, if that suits the character.
    fn declare(&mut self, protocol: &mut Protocol<Input>, parent: &Gd<Node>) -> Outcome<Option<Kind<Record>>>;
    /// Gives the world over to the match, until this is dropped or closed.
    fn open(&self, is_server: bool);
    fn close(&self);
    fn line_of_sight(&self, kind: Kind<Record>, settings: SightSettings) -> Outcome<Box<dyn Interest>>;

    fn solid_of(&self, player: Entity) -> Option<SolidId>;
    /// A setting in which a player's own controllers differ from the match's.
    fn stray_setting(&self, player: &Gd<Node>) -> Option<String>;

    /// A server's: takes in its bodies and its settings, and steps its own characters.
    fn step_world(&self, tick: Tick);
    fn step(&self, stepper: Stepper, kind: Kind<Record>, after: After);
    /// Sends the signals of the steps since the last call.
    fn announce(&self, node_of: &dyn Fn(Entity) -> Option<Gd<Node>>);
    fn send(&self, server: &mut Server<Input>) -> Outcome;
    fn receive(&self, client: &mut Client<Input>) -> Outcome;
    fn turn_view(&self, server: &mut Server<Input>, entity: Entity, look: Look) -> Outcome;
    fn turned_views(&self, client: &mut Client<Input>) -> Vec<(Entity, Look)>;
    fn show(&self, tick: Tick, fraction: f32);
    /// Has queries of the world ask about this tick. Returns the one that they asked about.
    fn visit(&self, tick: u64) -> u64;
}

pub(super) fn of(template: &Gd<Node>) -> Option<Box<dyn Players>> {
    match_class! { template.clone(),
        _ @ SurefootCharacter3D => Some(Box::new(Troupe::<Walker>::new(template)) as Box<dyn Players>),
        _ @ SurefootCharacter2D => Some(Box::new(Troupe::<Walker2d>::new(template))),
        _ @ SurefootArenaCharacter => Some(Box::new(Troupe::<Blob>::new(template))),
        _ => None,
    }
}

trait Networked: Movement {
    fn puppet(node: Gd<Node>) -> Option<Rc<Puppet<Self>>>;
    fn solid_of(players: &PlayersOf<Self>, player: Entity) -> SolidId;
    /// `build` makes the controller, of the nodes' settings or of those given.
    fn players(
        protocol: &mut Protocol<Input>,
        realm: &Realm<Self::Dimension>,
        build: Builder,
    ) -> Outcome<Declared<Self>>;
    fn step_all(
        players: &PlayersOf<Self>,
        stepper: Stepper,
        kind: Kind<Record>,
        after: impl FnMut(&mut [u32], &Input, Buttons, &Self::Events, &Step),
    );

    fn line_of_sight(_: &PlayersOf<Self>, _: Kind<Record>, _: SightSettings) -> Outcome<Box<dyn Interest>> {
        refuse("line_of_sight is for 3D only")
    }

    fn turn_view(_: &PlayersOf<Self>, _: &mut Server<Input>, _: Entity, _: Look) -> Outcome {
        Ok(())
    }

    fn turned_views(_: &PlayersOf<Self>, _: &mut Client<Input>) -> Vec<(Entity, Look)> {
        Vec::new()
    }
}

/// Builds the template's controller. It holds an id, as the library wants it fit for any thread.
#[derive(Clone)]
struct Builder {
    template: InstanceId,
    tick_rate: u32,
    rulebook: surefoot::motion::Rulebook,
}

impl Builder {
    fn build<M: Movement>(&self, settings: Map<String, Json>) -> (Outcome<crate::characters::DriverOf<M>>, Build) {
        let mut build = Build::new(self.tick_rate, self.rulebook.clone());
        build.settings = settings;
        let template = Gd::try_from_instance_id(self.template).map_err(Into::into);
        (template.and_then(|template| M::build(&mut build, &template)), build)
    }
}

struct Troupe<M: Movement> {
    template: InstanceId,
    stage: Option<(Rc<Realm<M::Dimension>>, Builder)>,
    /// Until the match opens.
    players: RefCell<Option<PlayersOf<M>>>,
    sources: RefCell<Sources>,
    events: RefCell<Vec<(Entity, M::Events)>>,
}

impl<M: Networked> Troupe<M> {
    fn new(template: &Gd<Node>) -> Self {
        let template = template.instance_id();
        Self {
            template,
            stage: None,
            players: RefCell::default(),
            sources: RefCell::default(),
            events: RefCell::default(),
        }
    }

    fn realm(&self) -> Option<&Realm<M::Dimension>> {
        self.stage.as_ref().map(|(realm, _)| &**realm).filter(|realm| realm.is_in_match())
    }

    fn with_players<R: Default>(&self, work: impl FnOnce(&mut PlayersOf<M>) -> Outcome<R>) -> Outcome<R> {
        let Some(mut ledger) = self.realm().and_then(|realm| realm.ledger.try_borrow_mut().ok()) else {
            return Ok(R::default());
        };
        match &mut ledger.stage {
            Stage::Served(players) | Stage::Followed(players) => work(players),
            Stage::Own(_) => Ok(R::default()),
        }
    }

    /// Every player shares the template's settings resources, so an edit to those is an edit for all.
    fn send_new_settings(&self, Tick(tick): Tick) -> Outcome {
        let Some((_, builder)) = self.stage.as_ref().filter(|_| self.sources.borrow().are_stale()) else {
            return Ok(());
        };
        let (driver, build) = builder.build::<M>(Map::new());
        self.sources.replace(build.sources);
        driver?;
        let tick = Tick(tick + (NOTICE * builder.tick_rate as f32) as u64);
        self.with_players(|players| M::Dimension::change_settings(players, &build.settings, tick))
    }
}

impl<M: Networked> Players for Troupe<M> {
    fn command(&self) -> Head {
        Head::of::<M::Command>("command")
    }

    fn state(&self) -> Head {
        Head::of::<M::State>("character")
    }

    fn wish(&self, input: &Input) -> (Vec2, Buttons) {
        M::wish(command::<M>(input))
    }

    fn declare(&mut self, protocol: &mut Protocol<Input>, parent: &Gd<Node>) -> Outcome<Option<Kind<Record>>> {
        let realm = M::Dimension::realm(parent).map_or_else(|| Realm::above(parent), Ok);
        let realm = realm.map_err(|refusal| refusal.of("the spawn parent"))?;
        if realm.is_in_match() {
            return refuse("its world is in another match");
        }
        realm.restart()?;
        // Reading makes the resources that the players will share. Later, that would count as an edit.
        controllers_of(&Gd::try_from_instance_id(self.template)?).iter().for_each(|node| _ = node.get("settings"));
        let builder = Builder { template: self.template, tick_rate: realm.tick_rate(), rulebook: realm.rulebook() };
        let (driver, build) = builder.build::<M>(Map::new());
        driver.map_err(|refusal| refusal.of("the prefab `player`"))?;
        let (players, kind) = M::players(protocol, &realm, builder.clone())?;
        (self.stage, self.players, self.sources) = (Some((realm, builder)), Some(players).into(), build.sources.into());
        Ok(kind)
    }

    fn open(&self, is_server: bool) {
        if let Some(((realm, _), players)) = self.stage.as_ref().zip(self.players.take()) {
            realm.ledger.borrow_mut().stage = if is_server { Stage::Served(players) } else { Stage::Followed(players) };
        }
    }

    fn close(&self) {
        self.realm().filter(|realm| realm.root().is_some()).map(|realm| logged(realm.restart()));
    }

    fn line_of_sight(&self, kind: Kind<Record>, settings: SightSettings) -> Outcome<Box<dyn Interest>> {
        M::line_of_sight(self.players.borrow().as_ref().ok_or("the match has begun")?, kind, settings)
    }

    fn solid_of(&self, player: Entity) -> Option<SolidId> {
        let ledger = self.realm()?.ledger.try_borrow().ok()?;
        let (Stage::Served(players) | Stage::Followed(players)) = &ledger.stage else { return None };
        Some(M::solid_of(players, player))
    }

    fn stray_setting(&self, player: &Gd<Node>) -> Option<String> {
        let (_, builder) = self.stage.as_ref()?;
        let of = |template| Builder { template, ..builder.clone() }.build::<M>(Map::new()).0.ok();
        let (own, shared) = (M::fingerprint(&of(player.instance_id())?), M::fingerprint(&of(self.template)?));
        let stray = own.fields().find(|field| shared.fields().all(|other| other != *field));
        stray.map(|(name, _)| name.to_owned())
    }

    fn step_world(&self, tick: Tick) {
        logged(self.send_new_settings(tick).map_err(|refusal| refusal.of("the players' settings")));
        self.realm().inspect(|realm| realm.open_tick(tick.0));
        self.realm().inspect(|realm| realm.step_members());
    }

    fn step(&self, stepper: Stepper, kind: Kind<Record>, after: After) {
        let Some(ledger) = self.realm().map(|realm| realm.ledger.borrow()) else { return };
        let (Stage::Served(players) | Stage::Followed(players)) = &ledger.stage else { return };
        M::step_all(players, stepper, kind, |words, input, before, events, step| {
            if !step.is_replay && *events != M::Events::default() {
                self.events.borrow_mut().push((step.entity, events.clone()));
            }
            after(words, input, before, step);
        });
    }

    fn announce(&self, node_of: &dyn Fn(Entity) -> Option<Gd<Node>>) {
        for (entity, events) in self.events.take() {
            node_of(entity).and_then(M::puppet).inspect(|puppet| {
                puppet.follow(&events);
                puppet.tell(&events);
            });
        }
    }

    fn send(&self, server: &mut Server<Input>) -> Outcome {
        self.with_players(|players| M::Dimension::send(players, server))
    }

    fn receive(&self, client: &mut Client<Input>) -> Outcome {
        self.with_players(|players| M::Dimension::receive(players, client))
    }

    fn turn_view(&self, server: &mut Server<Input>, entity: Entity, look: Look) -> Outcome {
        self.with_players(|players| M::turn_view(players, server, entity, look))
    }

    fn turned_views(&self, client: &mut Client<Input>) -> Vec<(Entity, Look)> {
        self.with_players(|players| Ok(M::turned_views(players, client))).unwrap_or_default()
    }

    fn show(&self, Tick(tick): Tick, fraction: f32) {
        self.realm().inspect(|realm| realm.show(tick, fraction));
    }

    fn visit(&self, tick: u64) -> u64 {
        self.realm().map_or(tick, |realm| realm.tick.replace(tick))
    }
}

/// A state's words, and the character that the library's `Players` step.
struct Row<W> {
    words: Vec<u32>,
    walker: W,
}

trait Leading {
    fn of(words: &[u32]) -> Self;
}

impl Leading for Character {
    fn of(words: &[u32]) -> Self {
        Wire::load(&words[..Self::WORDS])
    }
}

impl Leading for Character2d {
    fn of(words: &[u32]) -> Self {
        Wire::load(&words[..Self::WORDS])
    }
}

/// An arena's player is no `Character2d`. One at its centre tells the library which changes to the world are near it.
struct StandIn(Character2d);

impl Leading for StandIn {
    fn of(words: &[u32]) -> Self {
        Self(Character2d::at(blob(words).centre()))
    }
}

impl<W: Leading> Value for Row<W> {
    fn to_words(&self, words: &mut [u32]) {
        words.copy_from_slice(&self.words);
    }

    fn from_words(words: &[u32]) -> Self {
        Self { words: words.to_vec(), walker: W::of(words) }
    }
}

macro_rules! step_with {
    ($players:ident, $stepper:ident, $kind:ident as $walker:ty, $character_in:expr, $tick:expr) => {
        match $stepper {
            Stepper::Server(server) => {
                $players.step_server_of(server, $kind.cast::<Row<$walker>>(), $character_in, $tick)
            }
            Stepper::Client(client) => {
                $players.step_client_of(client, $kind.cast::<Row<$walker>>(), $character_in, $tick)
            }
        }
    };
}

macro_rules! walkers {
    ($class:ident, $state:ident, $events:ident) => {
        fn puppet(node: Gd<Node>) -> Option<Rc<Puppet<Self>>> {
            Some(node.try_cast::<$class>().ok()?.bind().puppet())
        }

        fn solid_of(players: &PlayersOf<Self>, player: Entity) -> SolidId {
            players.solid_of(player)
        }

        fn step_all(
            players: &PlayersOf<Self>,
            stepper: Stepper,
            kind: Kind<Record>,
            mut after: impl FnMut(&mut [u32], &Input, Buttons, &$events, &Step),
        ) {
            step_with!(players, stepper, kind as $state, |row| &mut row.walker, |row, input, step, mover| {
                let before = row.walker.held();
                let events = mover.step(&mut row.walker, command::<Self>(input));
                row.walker.store(&mut row.words[..$state::WORDS]);
                after(&mut row.words, input, before, &events, step);
                row.walker = Leading::of(&row.words);
            });
        }
    };
}

impl Networked for Walker {
    walkers!(SurefootCharacter3D, Character, Events);

    fn players(
        protocol: &mut Protocol<Input>,
        realm: &Realm<Self::Dimension>,
        builder: Builder,
    ) -> Outcome<Declared<Self>> {
        let (driver, world) = (builder.build::<Self>(Map::new()).0?, realm.ledger.borrow().scene().world().clone());
        let players = surefoot::Players::new(protocol, driver.controller, world)?;
        let (kind, players) =
            (Some(players.kind().cast()), if driver.is_blocked { players.in_crowd() } else { players });
        let rebuild = move |settings| builder.build::<Self>(settings).0.map(|driver| driver.controller);
        Ok((players.rebuilding_with(move |settings| rebuild(settings).map_err(|refusal| refusal.0)), kind))
    }

    fn line_of_sight(
        players: &PlayersOf<Self>,
        kind: Kind<Record>,
        settings: SightSettings,
    ) -> Outcome<Box<dyn Interest>> {
        Ok(Box::new(LineOfSight::new(players, settings)?.of(kind, |record| Leading::of(record.words()))))
    }

    fn turn_view(players: &PlayersOf<Self>, server: &mut Server<Input>, entity: Entity, look: Look) -> Outcome {
        Ok(players.turn_view(server, entity, look)?)
    }

    fn turned_views(players: &PlayersOf<Self>, client: &mut Client<Input>) -> Vec<(Entity, Look)> {
        players.turned_views(client)
    }
}

impl Networked for Walker2d {
    walkers!(SurefootCharacter2D, Character2d, Events2d);

    fn players(
        protocol: &mut Protocol<Input>,
        realm: &Realm<Self::Dimension>,
        builder: Builder,
    ) -> Outcome<Declared<Self>> {
        let is_blocked = builder.build::<Self>(Map::new()).0?.is_blocked;
        let (players, kind) = planar(protocol, realm, move |settings| {
            Ok(PlanarController::Character(builder.build::<Self>(settings).0?.controller))
        })?;
        Ok((if is_blocked { players.in_crowd() } else { players }, kind))
    }
}

impl Networked for Blob {
    fn puppet(node: Gd<Node>) -> Option<Rc<Puppet<Self>>> {
        Some(node.try_cast::<SurefootArenaCharacter>().ok()?.bind().puppet())
    }

    fn solid_of(players: &PlayersOf<Self>, player: Entity) -> SolidId {
        players.solid_of(player)
    }

    fn players(
        protocol: &mut Protocol<Input>,
        realm: &Realm<Self::Dimension>,
        builder: Builder,
    ) -> Outcome<Declared<Self>> {
        let (space, rules) = (protocol.settings().space, builder.build::<Self>(Map::new()).0?.controller);
        let bounds = rules.arena.bounds();
        if (bounds.centre() - space.centre.truncate()).abs().max_element() + bounds.size().max_element() / 2.0
            > space.size / 2.0
        {
            return refuse(too_small(bounds.min, bounds.max));
        }
        planar(protocol, realm, move |settings| {
            Ok(PlanarController::Arena(builder.build::<Self>(settings).0?.controller))
        })
    }

    fn step_all(
        players: &PlayersOf<Self>,
        stepper: Stepper,
        kind: Kind<Record>,
        mut after: impl FnMut(&mut [u32], &Input, Buttons, &Self::Events, &Step),
    ) {
        step_with!(players, stepper, kind as StandIn, |row| &mut row.walker.0, |row, input, step, mover| {
            let PlanarController::Arena(rules) = mover.controller() else { return };
            let mut state = blob(&row.words);
            let before = state.held();
            let events = rules.step(&mut state, command::<Self>(input), mover.scene());
            state.store(&mut row.words[..Self::State::WORDS]);
            after(&mut row.words, input, before, &events, step);
        });
    }
}

fn command<M: Movement>(input: &Input) -> M::Command {
    Wire::load(&input.words[..M::Command::WORDS])
}

fn blob(words: &[u32]) -> <Blob as Movement>::State {
    Wire::load(&words[..<Blob as Movement>::State::WORDS])
}

fn planar(
    protocol: &mut Protocol<Input>,
    realm: &Realm<crate::world::Planar>,
    build: impl Fn(Map<String, Json>) -> Outcome<PlanarController> + Send + Sync + 'static,
) -> Outcome<Declared<Walker2d>> {
    let players = match Players2d::new(protocol, build(Map::new())?, realm.ledger.borrow().scene().world().clone()) {
        Err(SetupError::Space { min, max, .. }) => refuse(too_small(min, max)),
        players => Ok(players?),
    }?;
    let kind = matches!(players.controller(), PlanarController::Character(_)).then(|| players.kind().cast());
    Ok((players.rebuilding_with(move |settings| build(settings).map_err(|refusal| refusal.0)), kind))
}

fn too_small(min: Vec2, max: Vec2) -> String {
    format!("the world reaches from {min} to {max}: give the net settings a space_centre and a space_size that hold it")
}
