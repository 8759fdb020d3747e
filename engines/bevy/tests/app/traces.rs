//! The plugins give the very bits that the library gives without them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy_surefoot::MovementState;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collide::{Moment, Scene, Scene2d};
use bevy_surefoot::surefoot::level::{Level, Level2d};
use bevy_surefoot::surefoot::motion::{
    Character, Character2d, Command, Command2d, Controller, Controller2d, FirstPerson, Platformer, ThirdPerson,
};
use bevy_surefoot::surefoot::net::{self, Client, Protocol, SimulatedNetwork};
use bevy_surefoot::surefoot::{Players, arena};

use crate::harness::*;
use crate::lobby::*;

type Trace = BTreeMap<u64, Vec<u32>>;

fn library_trace<S: Wire>(mut state: S, ticks: impl Iterator<Item = u64>, mut step: impl FnMut(&mut S, u64)) -> Trace {
    let trace = ticks.map(|tick| {
        step(&mut state, tick);
        (tick, state.to_word_vec())
    });
    trace.collect()
}

fn on_course(controller: impl Controller, start: Character, seed: u64, ticks: impl Iterator<Item = u64>) -> Trace {
    let scene = Scene::new(Level::course().into_world(), 60).unwrap();
    library_trace(start, ticks, |state, tick| {
        _ = controller.step(state, wandering(seed, tick), &scene.at(Moment(tick)))
    })
}

fn on_course_2d(seed: u64, ticks: impl Iterator<Item = u64>) -> Trace {
    let (scene, controller) = (Scene2d::new(Level2d::course().into_world(), 60).unwrap(), platformer());
    let controller = Platformer::new(controller.0, 60).unwrap();
    library_trace(start_2d(), ticks, |state, tick| {
        _ = controller.step(state, wandering(seed, tick).into(), &scene.at(Moment(tick)))
    })
}

fn in_arena(seed: u64, ticks: impl Iterator<Item = u64>) -> Trace {
    let (motor, walls) = (arena::Motor::new(&blobs(), 60).unwrap(), arena::Arena::new(&blobs()).unwrap());
    let start = motor.spawn::<16>([100.0, 50.0]);
    library_trace(start, ticks, |state, tick| _ = motor.step(state, pointing(seed, tick), &walls))
}

fn platformer() -> PlatformerController {
    PlatformerController(PlatformerSettings::agile())
}

fn blobs() -> ArenaController<16> {
    let mut settings = ArenaSettings::blob();
    settings.start_mass = 400.0;
    ArenaController(settings)
}

fn pointing(seed: u64, tick: u64) -> arena::Command {
    let intent = wandering(seed, tick).intent(Buttons::NONE);
    arena::Command::default().pointing(intent.movement * 200.0).holding(intent.held)
}

fn start(number: u64) -> Character {
    Character::at(Level::course().spawns()[number as usize].position)
}

/// On the course's turntable or platform.
fn riding() -> Character {
    let level = Level::course();
    let (_, solid) = level.solids().find(|(_, solid)| solid.has_path()).unwrap();
    Character::at(solid.pose().position + Vec3::Y)
}

fn start_2d() -> Character2d {
    Character2d::at(Level2d::course().spawns()[0].centre(26.0))
}

fn spawn_course(app: &mut App) {
    // The order of spawning does not matter.
    app.world_mut().spawn_batch(Collider::from_world(Level::course().world()).collect::<Vec<_>>().into_iter().rev());
}

fn spawn_course_2d(app: &mut App) {
    app.world_mut().spawn_batch(Collider2d::from_world(Level2d::course().world()).collect::<Vec<_>>());
}

/// Ten seconds of one character, at frames that have little to do with the ticks.
fn offline_trace<S: MovementState + Wire, C: Send + Sync + 'static>(
    set_up: impl FnOnce(&mut App),
    command: impl Fn(u64) -> C + Send + Sync + 'static,
) -> Trace {
    let trace = Arc::new(Mutex::new(Trace::new()));
    let (read, written) = (trace.clone(), trace.clone());
    let mut app = app_with(set_up);
    let steer =
        move |mut held: Single<&mut CharacterCommand<C>>| held.0 = command(read.lock().unwrap().len() as u64 + 1);
    let record = move |state: Single<&S>| {
        let trace = &mut *written.lock().unwrap();
        trace.insert(trace.len() as u64 + 1, state.to_word_vec());
    };
    app.add_systems(FixedUpdate, (steer.before(SurefootSystems::Step), record.after(SurefootSystems::Step)));
    for millis in [3, 7, 41, 16, 90, 5].into_iter().cycle().take_while(|_| trace.lock().unwrap().len() < 600) {
        app.frame_time(Duration::from_millis(millis));
        app.update();
    }
    assert_eq!(app.errors(), [""; 0]);
    trace.lock().unwrap().iter().take(600).map(|(tick, words)| (*tick, words.clone())).collect()
}

fn offline_on_course(controller: impl Bundle, start: Character, seed: u64) -> Trace {
    let set_up = |app: &mut App| {
        spawn_course(app);
        app.spawn((controller, CharacterState(start)));
    };
    offline_trace::<CharacterState, _>(set_up, move |tick| wandering(seed, tick))
}

#[test]
fn offline_3d_characters_have_the_librarys_bits() {
    for (seed, start) in [(1, start(0)), (2, start(9)), (3, riding())] {
        let expected = on_course(FirstPerson::new(default(), 60).unwrap(), start, seed, 1..=600);
        assert!(offline_on_course(FirstPersonController::default(), start, seed) == expected);
        let expected = on_course(ThirdPerson::new(default(), 60).unwrap(), start, seed, 1..=600);
        assert!(offline_on_course(ThirdPersonController::default(), start, seed) == expected);
    }
}

#[test]
fn the_least_change_of_a_setting_shows_in_a_trace() {
    let heavier = FirstPersonSettings::with(|settings| settings.gravity = settings.gravity.next_up());
    let expected = on_course(FirstPerson::new(default(), 60).unwrap(), start(0), 1, 1..=600);
    assert!(offline_on_course(FirstPersonController(heavier), start(0), 1) != expected);
}

#[test]
fn offline_2d_characters_have_the_librarys_bits() {
    let set_up = |app: &mut App| {
        spawn_course_2d(app);
        app.spawn((platformer(), CharacterState2d(start_2d())));
    };
    assert!(
        offline_trace::<CharacterState2d, Command2d>(set_up, |tick| wandering(1, tick).into())
            == on_course_2d(1, 1..=600)
    );

    let set_up = |app: &mut App| _ = app.spawn((blobs(), Transform::from_xyz(100.0, -50.0, 0.0)));
    assert!(offline_trace::<ArenaState<16>, _>(set_up, |tick| pointing(1, tick)) == in_arena(1, 1..=600));
}

/// The last outcome of each step, by the app's seat and the player's.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<BTreeMap<(u64, u64), Trace>>>);

impl Recorder {
    fn step<B: Wire, E, I>(&self) -> impl Fn(&mut B, &E, &mut NetStep<I>) + use<B, E, I> {
        let traces = self.0.clone();
        move |components, _, step| {
            let key = (step.world.resource::<Seat>().0, step.owner.0);
            traces.lock().unwrap().entry(key).or_default().insert(step.tick.0, components.to_word_vec());
        }
    }

    fn assert_matches(&self, players: &[u64], library: impl Fn(u64, std::ops::RangeInclusive<u64>) -> Trace) {
        let traces = self.0.lock().unwrap();
        for &player in players {
            let served = &traces[&(0, player)];
            let ticks = |trace: &Trace| (*trace.keys().next().unwrap(), *trace.keys().last().unwrap());
            let (own, (first, last)) = (&traces[&(player, player)], ticks(served));
            let expected = library(player, first..=last.max(ticks(own).1));
            assert!(served.len() > 540 && own.len() > 540 && served.len() as u64 == last - first + 1);
            for (end, trace) in [("server", served), ("client", own)] {
                let wrong = trace.iter().find(|(tick, words)| expected.get(tick) != Some(words));
                assert_eq!(wrong.map(|(tick, _)| tick), None, "the {end} differs for player {player}");
            }
            assert!(served.values().collect::<std::collections::BTreeSet<_>>().len() > 400, "it hardly moved");
        }
    }
}

fn scripted(clock: Res<NetClock>, seat: Res<Seat>) -> Command {
    wandering(seat.0, clock.tick.0)
}

fn start_in_match(client: u64) -> Character {
    if client == 2 { riding() } else { start(client) }
}

fn match_on_course(recorder: &Recorder) -> impl Fn(&mut App) + use<> {
    let recorder = recorder.clone();
    move |app| {
        let net = NetPlugin::default().input(scripted);
        app.add_plugins(net.players_with::<(CharacterState,)>(FirstPersonController::default(), recorder.step()))
            .add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
                commands.spawn((CharacterState(start_in_match(joined.client.0)), NetOwner(joined.client)));
            });
        spawn_course(app);
    }
}

fn first_person_in_match(player: u64, ticks: std::ops::RangeInclusive<u64>) -> Trace {
    on_course(FirstPerson::new(default(), 60).unwrap(), start_in_match(player), player, ticks)
}

#[test]
fn a_server_and_two_clients_have_the_librarys_bits() {
    let recorder = Recorder::default();
    let mut lobby: Lobby = Lobby::new(2, match_on_course(&recorder));
    lobby.play(600).assert_sound();
    recorder.assert_matches(&[1, 2], first_person_in_match);
    assert_eq!([0, 1].map(|client| lobby.stats(client).corrections.total()), [0, 0]);
}

#[test]
#[should_panic = "the server differs for player 2"]
fn a_nudge_by_the_server_shows_in_a_trace() {
    let recorder = Recorder::default();
    let mut lobby: Lobby = Lobby::new(2, match_on_course(&recorder));
    let player = lobby.play(300).player(ClientId(2));
    lobby.server.edit(player, |state: &mut CharacterState| state.position.x += 1e-4);
    lobby.play(300);
    recorder.assert_matches(&[1, 2], first_person_in_match);
}

#[test]
fn a_listen_servers_own_player_has_the_librarys_bits() {
    let recorder = Recorder::default();
    let mut lobby: Lobby =
        Lobby::starting(StartServer::without_socket().with_local_player(), 2, match_on_course(&recorder));
    lobby.play(600).assert_sound();
    recorder.assert_matches(&[0, 1, 2], first_person_in_match);
}

#[test]
fn a_2d_match_has_the_librarys_bits() {
    let recorder = Recorder::default();
    let steps = recorder.clone();
    let mut lobby = Lobby::<Command2d>::new(2, move |app| {
        let mut settings = net::Settings::default();
        settings.space.size = 16_384.0;
        let net = NetPlugin::new(settings).input(scripted.map(Command2d::from));
        app.add_plugins(net.players_with::<(CharacterState2d,)>(platformer(), steps.step())).add_observer(
            |joined: On<ClientJoined>, mut commands: Commands| {
                commands.spawn((CharacterState2d(start_2d()), NetOwner(joined.client)));
            },
        );
        spawn_course_2d(app);
    });
    lobby.play(600).assert_sound();
    recorder.assert_matches(&[1, 2], on_course_2d);
}

#[test]
fn an_arena_match_has_the_librarys_bits() {
    let recorder = Recorder::default();
    let steps = recorder.clone();
    let mut lobby = Lobby::<arena::Command>::new(2, move |app| {
        let mut settings = net::Settings::default();
        settings.space = arena::Arena::new(&blobs()).unwrap().space();
        let net =
            NetPlugin::new(settings).input(|clock: Res<NetClock>, seat: Res<Seat>| pointing(seat.0, clock.tick.0));
        app.add_plugins(net.players_with::<(ArenaState<16>,)>(blobs(), steps.step())).add_observer(
            |joined: On<ClientJoined>, mut commands: Commands| {
                commands.spawn((
                    ArenaState::<16>::default(),
                    Transform::from_xyz(100.0, -50.0, 0.0),
                    NetOwner(joined.client),
                ));
            },
        );
    });
    lobby.play(600).assert_sound();
    recorder.assert_matches(&[1, 2], in_arena);
}

#[test]
fn a_client_without_bevy_plays_on_a_server_with_it() {
    let mut protocol = Protocol::<Command>::new(default()).unwrap();
    let players =
        Players::new(&mut protocol, FirstPerson::new(default(), 60).unwrap(), Level::course().into_world()).unwrap();
    let hero = protocol.add_kind::<Character>("character").unwrap();
    let (mut client, mut network) = (Client::new(&protocol), SimulatedNetwork::new(default(), default(), 1).unwrap());

    let mut lobby: Lobby = Lobby::new(0, match_on_course(&default()));
    lobby.end().connect(ClientId(2)).unwrap();
    for _ in 0..300 {
        let now = lobby.play(1).end().now();
        network.exchange(now, &mut lobby.end(), ClientId(2), &mut client);
        while client.next_tick(now, |tick| wandering(2, tick.0)) {
            players.step_client_of(
                &mut client,
                hero,
                |character| character,
                |hero, command, _, mover| {
                    mover.step(hero, *command);
                },
            );
        }
    }
    assert!(client.stats().predicted_ticks > 250, "{:?}", client.status());
    assert_eq!(client.stats().corrections.total(), 0);
}
