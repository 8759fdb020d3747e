//! The class that scripts see: its declarations, its start and stop, and its messages.

use std::rc::Rc;
use std::time::Duration;

use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use surefoot::SightSettings;
use surefoot::net::{Client, Delivery, Direction, Protocol, Server, Settings};
use surefoot::transport::{Admission, Token, UdpClient, UdpServer};

use super::client::Guest;
use super::connections::{resolve, to_key};
use super::messages::Declaration;
use super::plan::{Declarations, Plan};
use super::schema::{Declared, SurefootSchema};
use super::server::{Host, Rule};
use super::session::{End, Session, mark, net_of};
use super::{client_id, client_number, stats};
use crate::report::{Outcome, Refusal, alive, emit, given, is_editing, logged, refuse, report, warnings};
use crate::settings::{Slot, SurefootNetSettings};

/// A client plays before the game's scripts draw, and a server ticks after they have acted.
const PRIORITY: i32 = 100;

/// The server or a client of a match. Declare the prefabs, the input and the channels alike on every end, and then start.
///
/// Any node of a prefab can have `_net_declare(schema: SurefootSchema)` for its replicated properties, and
/// `_net_step(step: SurefootStep)`, which its owner predicts. The prefab `player`, if its root is a Surefoot character,
/// is moved and predicted by its controller first.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub(crate) struct SurefootNet {
    /// Empty means the defaults, which a script gets as a resource that it can edit.
    #[export]
    #[var(get, set)]
    settings: PhantomVar<Option<Gd<SurefootNetSettings>>>,
    /// Where the entities' nodes go. Empty means this node's parent. For characters it is, or is below, a Surefoot world.
    #[export]
    #[var(get)]
    spawn_parent: Option<Gd<Node>>,
    /// Has a client count the frames' `delta` in place of real time, for `--fixed-fps` and Movie Maker mode.
    #[export]
    uses_frame_time: bool,
    /// The fields that each client sends in every tick, after its player's command.
    #[var(no_set)]
    #[init(val = SurefootSchema::new_gd())]
    input: Gd<SurefootSchema>,
    /// `func() -> Dictionary`, called once for each tick: the values of `input`. Those that it leaves out are zero.
    #[var]
    #[init(val = Callable::invalid())]
    pub(super) sample_input: Callable,
    /// `func(input: Dictionary) -> Dictionary`: makes an input legal, since a client can send any values in the declared
    /// ranges. It runs before each step on every end, so set it alike on all. What it leaves out is zero.
    #[var]
    #[init(val = Callable::invalid())]
    pub(super) sanitise_input: Callable,
    /// On a server, `func(client: int, entity: Node) -> bool`: whether a client is sent an entity that is within its reach.
    #[var]
    #[init(val = Callable::invalid())]
    pub(super) interest: Callable,
    /// `func(peer: int, datagram: PackedByteArray)`, for a transport of your own. It may lose and reorder them.
    #[var]
    #[init(val = Callable::invalid())]
    pub(super) send_function: Callable,
    /// On a server: a key from `generate_key`, with which only clients that have a token can join. Without one anybody
    /// can join and read the traffic.
    #[var]
    token_key: PackedByteArray,
    /// With a `token_key`: the address in the tokens, if that is not the one that the server is bound to.
    #[var]
    public_address: GString,
    slot: Slot<SurefootNetSettings>,
    declarations: Declarations,
    pub(super) session: Option<Rc<Session>>,
    base: Base<Node>,
}

// A script's `_process` would replace this class's own, but notifications reach both.
#[godot_api]
impl INode for SurefootNet {
    fn on_notification(&mut self, what: NodeNotification) {
        let frame = self.uses_frame_time;
        match (what, self.session.clone()) {
            (NodeNotification::ENTER_TREE, _) if !is_editing() => {
                let mut node = self.base_mut();
                // The others' game goes on, whatever this one does.
                node.set_process_mode(ProcessMode::ALWAYS);
                node.set_process_priority(-PRIORITY);
                node.set_physics_process_priority(PRIORITY);
                node.set_process(true);
                node.set_physics_process(true);
            }
            (NodeNotification::PHYSICS_PROCESS, Some(session)) if session.is_server => {
                let _reentrant = self.base_mut();
                finish_frame(&session, session.serve());
            }
            (NodeNotification::PROCESS, Some(session)) if !session.is_server => {
                let node = self.base_mut();
                let frame =
                    frame.then(|| Duration::try_from_secs_f64(node.get_process_delta_time()).unwrap_or_default());
                finish_frame(&session, session.play(frame));
            }
            (NodeNotification::EXIT_TREE, Some(session)) => {
                self.session = None;
                let _reentrant = self.base_mut();
                // In the middle of a step this fails, and `finish_frame` does it.
                drop(session.close());
            }
            (NodeNotification::EDITOR_PRE_SAVE, _) => self.base_mut().update_configuration_warnings(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.slot.validate("settings", property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }
}

#[godot_api]
impl SurefootNet {
    /// The owner of what no player drives.
    #[constant]
    const NOBODY: i64 = super::NOBODY;
    /// A listen server's own player, and the server as a peer.
    #[constant]
    const HOST: i64 = super::HOST;
    #[constant]
    const TO_SERVER: i64 = 0;
    #[constant]
    const TO_CLIENT: i64 = 1;
    #[constant]
    const BOTH_WAYS: i64 = 2;
    /// A message arrives once, after those sent before it.
    #[constant]
    const ORDERED: i64 = 0;
    /// A message arrives once, as soon as it can.
    #[constant]
    const UNORDERED: i64 = 1;
    /// A message arrives at most once.
    #[constant]
    const UNRELIABLE: i64 = 2;
    /// A message arrives unless a newer one replaces it.
    #[constant]
    const LATEST: i64 = 3;

    /// On a server: a client can now be given entities. A listen server's own player joins as `HOST`.
    #[signal]
    fn client_joined(client: i64);
    /// On a server: it has `disconnected` or `timed_out`. Its entities go after this, unless `set_owner_id` keeps them.
    #[signal]
    fn client_left(client: i64, reason: StringName);
    /// On a client: the server has taken it, under this id.
    #[signal]
    fn connected(client: i64);
    /// The match is over for this end. The reason is empty after `stop`. Leaving the tree ends a match without this.
    #[signal]
    fn stopped(reason: GString);
    /// An entity's node is in the tree.
    #[signal]
    fn spawned(entity: Gd<Node>);
    /// An entity's node is about to be freed. It was `destroyed`, or `hidden` from this client, or `replaced` by the node of
    /// its predicted spawn, or the match has `stopped`.
    #[signal]
    fn despawned(entity: Gd<Node>, reason: StringName);
    /// An entity has another owner, or none.
    #[signal]
    fn owner_changed(entity: Gd<Node>);
    /// After the steps of each tick. On a server, run the game's rules here.
    #[signal]
    fn ticked(tick: i64);
    /// On a server.
    #[signal]
    fn message_from_client(channel: StringName, client: i64, message: Variant);
    /// On a client, and for a listen server's own player.
    #[signal]
    fn message_from_server(channel: StringName, message: Variant);
    /// On a client: a prediction was wrong, by a `late_input`, by the server's `interference`, or `unexplained`, which is
    /// a bug.
    #[signal]
    fn corrected(entity: Option<Gd<Node>>, cause: StringName, description: GString);
    /// On a client: an effect of `SurefootStep.once` turns out not to have happened.
    #[signal]
    fn effect_cancelled(entity: Option<Gd<Node>>, key: i64, tick: i64);

    /// The net manager of the entity that a node is or is below, or null.
    #[func]
    fn of(node: Variant) -> Option<Gd<Self>> {
        std::iter::successors(given(&node).ok(), |node| node.get_parent()).find_map(|node| net_of(&node))
    }

    #[func]
    fn get_settings(&self) -> Option<Gd<SurefootNetSettings>> {
        self.slot.get()
    }

    #[func]
    fn set_settings(&mut self, settings: Option<Gd<SurefootNetSettings>>) {
        self.slot.set(settings);
    }

    #[func]
    fn get_spawn_parent(&self) -> Option<Gd<Node>> {
        self.spawn_parent.as_ref().and_then(alive)
    }

    /// Declares a kind of entity, for the next match.
    #[func]
    fn add_prefab(&mut self, name: StringName, scene: Gd<PackedScene>) {
        self.declarations.prefabs.push((name, scene));
    }

    /// Declares a channel, for the next match. `contents` is a `SurefootSchema`, whose messages are dictionaries, or
    /// `TYPE_STRING`, or `TYPE_PACKED_BYTE_ARRAY`.
    #[func]
    fn add_channel(
        &mut self,
        name: StringName,
        contents: Variant,
        #[opt(default = 2)] direction: i64,
        #[opt(default = 0)] delivery: i64,
    ) -> Error {
        let directions = [Direction::ToServer, Direction::ToClient, Direction::Both];
        let deliveries = [Delivery::Ordered, Delivery::Unordered, Delivery::Unreliable, Delivery::Latest];
        let Some((&direction, &delivery)) = directions.get(direction as usize).zip(deliveries.get(delivery as usize))
        else {
            return report(refuse(format!(
                "the channel `{name}`: its direction and delivery must be SurefootNet's constants"
            )));
        };
        self.declarations.channels.push(Declaration { name, contents, direction, delivery, validator: None });
        Error::OK
    }

    /// Has the receiver of a declared channel drop each message for which `func(message) -> bool` is not true, from the next
    /// match on. `get_stats` counts them as `messages_invalid`.
    #[func]
    fn set_validator(&mut self, channel: StringName, is_valid: Callable) -> Error {
        report(match self.declarations.channels.iter_mut().find(|declared| declared.name == channel) {
            None => refuse(format!("set_validator: there is no channel `{channel}`")),
            Some(_) if !is_valid.is_valid() => refuse("set_validator: it takes a function that can be called"),
            Some(declared) => {
                declared.validator = Some(is_valid);
                Ok(())
            }
        })
    }

    /// Has the handshake compare something else that the steps depend on, such as a table of weapons.
    #[func]
    fn add_fingerprint(&mut self, name: GString, contents: PackedByteArray) {
        self.declarations.fingerprints.push((name.to_string(), contents.to_vec()));
    }

    /// Starts a server on a UDP address such as `0.0.0.0:7777`. With an empty one it has only `send_function`.
    #[func(gd_self)]
    fn start_server(this: Gd<Self>, address: GString, #[opt(default = false)] with_player: bool) -> Error {
        let id = this.instance_id();
        report(Self::start(this, with_player.then_some(super::HOST), |net, plan| {
            let public_address = (!net.public_address.is_empty()).then(|| resolve(&net.public_address)).transpose()?;
            let key = (!net.token_key.is_empty()).then(|| to_key(&net.token_key)).transpose()?;
            let admission = key.map_or(Admission::Open, |key| Admission::tokens(key, public_address));
            let socket = if address.is_empty() { None } else { Some(UdpServer::bind(resolve(&address)?, admission)?) };
            let rule = Rule { net: id, walls: net.walls(plan)? };
            Ok(End::Server(Box::new(Host::new(Server::new(&plan.protocol), socket, rule))))
        }))
    }

    /// Joins the server at a UDP address such as `127.0.0.1:7777`. With an empty one it uses `send_function`. If no
    /// server answers, `stopped` comes after the settings' `timeout`.
    #[func(gd_self)]
    fn start_client(this: Gd<Self>, address: GString) -> Error {
        report(Self::start(this, None, |net, plan| {
            if address.is_empty() && !net.send_function.is_valid() {
                return refuse("a client needs an address or a send_function");
            }
            let socket = if address.is_empty() { None } else { Some(UdpClient::connect_open(resolve(&address)?)?) };
            Ok(End::Client(Box::new(Guest::new(Client::new(&plan.protocol), socket))))
        }))
    }

    /// Joins the server that a token is for.
    #[func(gd_self)]
    fn start_client_with_token(this: Gd<Self>, token: PackedByteArray) -> Error {
        report(Self::start(this, None, |_, plan| {
            let socket = UdpClient::connect(&Token::from_bytes(token.as_slice())?)?;
            Ok(End::Client(Box::new(Guest::new(Client::new(&plan.protocol), Some(socket)))))
        }))
    }

    /// Leaves the match, and frees its entities.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        let session = this.bind().session.clone();
        session.inspect(|session| end(session, ""));
    }

    /// Whether it is the server of a match.
    #[func]
    fn is_server(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_server)
    }

    /// Whether it is in a match, or joining one.
    #[func]
    fn is_running(&self) -> bool {
        self.session.is_some()
    }

    /// The id of this machine's player, or `NOBODY`.
    #[func]
    pub(super) fn get_local_id(&self) -> i64 {
        self.session.as_ref().and_then(|session| session.local.get()).unwrap_or(super::NOBODY)
    }

    /// A server's last tick, or the last that a client has predicted.
    #[func]
    fn get_tick(&self) -> i64 {
        self.session.as_ref().map_or(0, |session| session.tick.get().0 as i64)
    }

    /// Names the picture that this client last drew. Put it in the input of a shot, for the server's `rewind`. It is
    /// never 0 on a listen server.
    #[func]
    fn get_seen(&self) -> i64 {
        self.session.as_ref().map_or(0, |session| if session.is_server { 1 } else { session.seen.get() })
    }

    /// The UDP port that a server is bound to.
    #[func]
    fn get_port(&self) -> i64 {
        self.ask(|session| {
            session.with_host(|host| Ok(host.socket.as_ref().map_or(0, |socket| socket.local_addr().port().into())))
        })
    }

    /// On a server: who is in the match.
    #[func]
    fn get_clients(&self) -> PackedInt64Array {
        self.ask(|session| {
            session.with_server(|server| {
                Ok(session.local.get().into_iter().chain(server.clients().map(client_number)).collect())
            })
        })
    }

    /// Counters, times in seconds, a `diagnosis` in words, and its `verdict`: `healthy`, `determinism`, `clock`, `bandwidth`
    /// or `loss`. A server gives one client's, or the sums, which have no verdict.
    #[func]
    fn get_stats(&self, #[opt(default = 0)] client: i64) -> VarDictionary {
        self.ask(|session| match session.is_server {
            true => session.with_server(|server| stats::of_server(server, (client != 0).then(|| client_id(client)))),
            false => session.with_guest(|guest| Ok(stats::of_client(&guest.client))),
        })
    }

    /// On a client, or for a listen server's own player.
    #[func(gd_self)]
    fn send_to_server(this: Gd<Self>, channel: StringName, message: Variant) -> Error {
        Self::act_freely(&this, |session| session.send_up(&channel, &message))
    }

    /// On a server. It fails if the client's queue is full.
    #[func(gd_self)]
    fn send_to_client(this: Gd<Self>, client: i64, channel: StringName, message: Variant) -> Error {
        Self::act_freely(&this, |session| session.send_down(Some(client), &channel, &message))
    }

    /// On a server: sends to every client. The error names those whose queue is full.
    #[func(gd_self)]
    fn broadcast(this: Gd<Self>, channel: StringName, message: Variant) -> Error {
        Self::act_freely(&this, |session| session.send_down(None, &channel, &message))
    }

    /// What is wrong with the set-up, as the editor's warning shows it.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        warnings([self
            .net_settings()
            .bind()
            .settings()
            .and_then(|settings| Ok(Protocol::<()>::new(settings).map(drop)?))])
    }
}

impl SurefootNet {
    fn start(mut this: Gd<Self>, local: Option<i64>, open: impl FnOnce(&Self, &Plan) -> Outcome<End>) -> Outcome {
        let ((declarations, input, settings), parent) = {
            let net = this.bind();
            if net.session.is_some() || is_editing() || !net.base().is_inside_tree() {
                return refuse("a match starts only in a running game's tree, and after the last has stopped");
            }
            let parent = net.spawn_parent.as_ref().map_or_else(|| net.base().get_parent(), alive);
            (net.declared()?, parent.ok_or("the spawn parent has been freed")?)
        };
        let plan = Plan::new(&declarations, input, settings, &parent, this.instance_id())?;
        for prefab in &plan.prefabs {
            mark(&mut prefab.template.node.clone(), this.instance_id());
        }
        let end = open(&this.bind(), &plan)?;
        let session = Session::new(this.clone(), parent, plan, end, local);
        if let Some(host) = local {
            let net = this.clone().upcast();
            session.defer(move || emit(&net, "client_joined", vslice![host]));
        }
        this.bind_mut().session = Some(session);
        Ok(())
    }

    pub(super) fn declared(&self) -> Outcome<(Declarations, Vec<Declared>, Settings)> {
        Ok((self.declarations.clone(), self.input.bind().fields(), self.net_settings().bind().settings()?))
    }

    fn net_settings(&self) -> Gd<SurefootNetSettings> {
        self.slot.get().unwrap_or_else(SurefootNetSettings::new_gd)
    }

    fn walls(&self, plan: &Plan) -> Outcome<Option<Box<dyn surefoot::net::Interest>>> {
        let (settings, mut sight) = (self.net_settings(), SightSettings::default());
        let settings = settings.bind();
        if !settings.line_of_sight {
            return Ok(None);
        }
        (sight.camera_distance, sight.hearing) = (settings.sight_camera_distance, settings.sight_hearing);
        let players = plan.players.as_ref().zip(plan.prefabs.iter().find(|prefab| prefab.is_player));
        let (players, prefab) = players.ok_or("line_of_sight needs a `player` prefab that is a character")?;
        players.line_of_sight(prefab.kind, sight).map(Some)
    }

    pub(super) fn session(&self) -> Outcome<Rc<Session>> {
        self.session.clone().ok_or_else(|| "it is in no match".into())
    }

    /// For work that runs no script.
    pub(super) fn act(&self, work: impl FnOnce(&Session) -> Outcome) -> Error {
        report(self.session().and_then(|session| work(&session)))
    }

    /// For work whose scripts may call this node.
    fn act_freely(this: &Gd<Self>, work: impl FnOnce(&Session) -> Outcome) -> Error {
        let session = this.bind().session();
        report(session.and_then(|session| work(&session)))
    }

    fn ask<R: Default>(&self, work: impl FnOnce(&Session) -> Outcome<R>) -> R {
        logged(self.session().and_then(|session| work(&session))).unwrap_or_default()
    }
}

/// A script that stops the match in the middle of a tick makes the rest of that fail, which is no fault.
fn finish_frame(session: &Rc<Session>, outcome: Outcome) {
    let current = alive(&session.net).and_then(|net| net.bind().session.clone());
    if !session.is_over() && current.is_none_or(|current| !Rc::ptr_eq(&current, session)) {
        logged(session.close());
    }
    if let Some(Refusal(reason)) = outcome.err().filter(|_| !session.is_over()) {
        end(session, &reason);
    }
}

fn end(session: &Session, reason: &str) {
    if session.is_over() || logged(session.close()).is_none() {
        return;
    }
    let Some(mut net) = alive(&session.net) else { return };
    net.bind_mut().session = None;
    if !reason.is_empty() && !net.has_connections("stopped") {
        godot_warn!("Surefoot: the match is over: {reason}");
    }
    emit(&net.upcast(), "stopped", vslice![reason]);
}
