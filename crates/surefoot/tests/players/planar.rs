//! `Players2d`. What it shares with `Players`, such as the delivery of changes, is tested there.

use std::time::Duration;

use surefoot::collide::{Path2d, Pose2d, Shape2d, Solid2d, SolidId, World2d};
use surefoot::glam::Vec2;
use surefoot::motion::{Buttons, Character2d, Command2d, Platformer, PlatformerSettings, SettingsError};
use surefoot::net::*;
use surefoot::{Players2d, SetupError};

use crate::rig::later;

const FIRST: SolidId = SolidId::new(1);
/// The centre of a character that stands on the floor.
const STANDING: f32 = -12.1;

type Players = Players2d<Platformer>;

struct Match {
    protocol: Protocol<Command2d>,
    server: Server<Command2d>,
    host: Players,
    /// What a new client starts with.
    guest: Players,
    /// Each with where it starts.
    clients: Vec<(Client<Command2d>, Players, f32)>,
    /// How far the stick is pushed to the right.
    stick: fn(Tick) -> f32,
    receives: bool,
    network: SimulatedNetwork,
    frames: u32,
}

fn build(settings: PlatformerSettings) -> Result<Platformer, SettingsError> {
    Platformer::new(settings, 60)
}

fn block(size: [f32; 2], centre: [f32; 2]) -> Solid2d {
    Solid2d::new(Shape2d::rectangle(size).unwrap()).at(centre)
}

fn wall() -> Solid2d {
    block([20.0, 200.0], [100.0, -100.0])
}

fn with_speed(run_speed: f32) -> PlatformerSettings {
    let mut settings = PlatformerSettings::default();
    settings.run_speed = run_speed;
    settings
}

/// A floor at 0, with this on it.
fn end(run_speed: f32, solid: Option<Solid2d>) -> (Protocol<Command2d>, Players) {
    let world = World2d::new([block([4000.0, 20.0], [0.0, 10.0])].into_iter().chain(solid)).unwrap();
    let mut protocol = Protocol::new(Settings::default()).unwrap();
    let players = Players2d::new(&mut protocol, build(with_speed(run_speed)).unwrap(), world).unwrap();
    (protocol, players.rebuilding_with(build))
}

impl Match {
    fn new(solid: Option<Solid2d>, stick: fn(Tick) -> f32) -> Self {
        let (protocol, host) = end(150.0, solid);
        let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.2);
        let (server, network) = (Server::new(&protocol), SimulatedNetwork::new(link, link, 1).unwrap());
        let (guest, clients) = (host.clone(), Vec::new());
        Self { protocol, server, host, guest, clients, stick, receives: true, network, frames: 0 }
    }

    fn join(&mut self, x: f32) -> &mut Self {
        self.server.connect(ClientId(self.clients.len() as u64)).unwrap();
        self.clients.push((Client::new(&self.protocol), self.guest.clone(), x));
        self
    }

    fn play(&mut self, seconds: u32) -> &mut Self {
        (0..seconds * 60).for_each(|_| self.frame());
        self
    }

    fn frame(&mut self) {
        self.frames += 1;
        let now = Duration::from_secs(self.frames.into()) / 60;
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                let player = Character2d::at([self.clients[owner.0 as usize].2, -40.0]);
                self.server.spawn(self.host.kind(), Some(owner), &player).unwrap();
            }
        }
        while self.server.next_tick(now) {
            self.host.step_server(&mut self.server, |_, _, _, _| ());
        }
        self.host.send_changes(&mut self.server).unwrap();
        for ((client, players, _), id) in self.clients.iter_mut().zip(0..) {
            self.network.exchange(now, &mut self.server, ClientId(id), client);
            self.receives.then(|| players.receive_changes(client).unwrap());
            while client.next_tick(now, |tick| Command2d::new([(self.stick)(tick), 0.0], Buttons::NONE)) {
                players.step_client(client, |_, _, _, _| ());
            }
        }
    }

    fn player(&self, index: u64) -> Character2d {
        self.server.get(self.host.kind(), self.server.owned_by(ClientId(index))[0]).unwrap()
    }

    /// Interference and unexplained.
    fn corrections(&self, index: usize) -> [u64; 2] {
        let corrections = self.clients[index].0.stats().corrections;
        [corrections.interference, corrections.unexplained]
    }

    fn is_at(&self, index: u64, position: [f32; 2]) -> bool {
        self.player(index).position.abs_diff_eq(position.into(), 0.1)
    }
}

fn to_and_fro(Tick(tick): Tick) -> f32 {
    if tick % 10 < 5 { 1.0 } else { -1.0 }
}

#[test]
fn a_removal_with_notice_is_free_and_a_sudden_one_is_explained() {
    let through_the_wall = |notice: u64, receives: bool| {
        let mut game = Match { receives, ..Match::new(Some(wall()), |_| 1.0) };
        assert!(game.join(0.0).play(3).is_at(0, [83.9, STANDING]));
        let replayed = game.clients[0].0.stats().replayed_ticks;
        game.host.remove_solid(FIRST, later(game.server.tick(), notice)).unwrap();
        assert!(game.play(4).player(0).position.x > 500.0);
        (game.corrections(0), game.clients[0].0.stats().replayed_ticks - replayed)
    };
    assert_eq!(through_the_wall(60, true), ([0, 0], 0));
    assert!(matches!(through_the_wall(1, true), ([_, 0], 5..)));
    assert!(through_the_wall(60, false).0[1] > 0, "a client that ignores changes is at fault");
}

#[test]
fn an_added_lift_carries_its_rider_as_does_a_move_and_a_teleport_does_not() {
    let mut game = Match::new(None, |_| 0.0);
    let tick = later(game.join(0.0).play(2).server.tick(), 60);
    let lift = block([60.0, 10.0], [0.0, 15.0]).one_way([0.0, -1.0]);
    assert_eq!(game.host.add_solid(lift.on_path(Path2d::default().to(1.0, [0.0, -110.0], 0.0)), tick), Ok(FIRST));
    assert!(game.play(3).is_at(0, [0.0, STANDING - 100.0]));
    game.host.move_solid_to(FIRST, later(tick, 180), Pose2d::at([8.0, -95.0])).unwrap();
    assert!(game.play(2).is_at(0, [8.0, STANDING - 100.0]));
    game.host.teleport_solid(FIRST, later(tick, 300), Pose2d::at([300.0, -95.0])).unwrap();
    assert!(game.play(2).is_at(0, [8.0, STANDING]));
    assert_eq!(game.corrections(0), [0, 0]);
}

#[test]
fn settings_and_solids_change_at_their_tick_and_reach_a_late_joiner() {
    let mut game = Match::new(None, |_| 1.0);
    assert_eq!(game.join(200.0).play(2).player(0).velocity, Vec2::new(150.0, 0.0));
    let tick = later(game.server.tick(), 60);
    game.host.change_settings(&with_speed(90.0), tick).unwrap();
    game.host.add_solid(wall(), tick).unwrap();
    assert_eq!(game.play(2).player(0).velocity, Vec2::new(90.0, 0.0));
    let speeds = [Tick(tick.0 - 1), tick].map(|tick| game.clients[0].1.controller_at(tick).settings().run_speed);
    assert_eq!((speeds, game.corrections(0)), ([150.0, 90.0], [0, 0]));
    assert!(game.join(0.0).play(4).is_at(1, [83.9, STANDING]));
    assert_eq!((game.clients[1].1.controller().settings().run_speed, game.corrections(1)[1]), (90.0, 0));
}

#[test]
fn a_freely_moved_solid_excuses_errors_near_it_and_no_fault_far_from_it() {
    let shaken = |clients_speed: f32| {
        let platform = Some(block([400.0, 10.0], [0.0, -15.0]));
        let mut game = Match { guest: end(clients_speed, platform.clone()).1, ..Match::new(platform, to_and_fro) };
        game.join(0.0).join(400.0).play(2);
        let before = [0, 1].map(|index| game.corrections(index));
        for _ in 0..300 {
            let tick = later(game.server.tick(), 1);
            game.host.move_solid_to(FIRST, tick, Pose2d::at([(tick.0 % 7) as f32, -15.0])).unwrap();
            game.frame();
        }
        [0, 1].map(|index| [0, 1].map(|cause| game.corrections(index)[cause] - before[index][cause]))
    };
    let [[excused, unexplained], far] = shaken(150.0);
    assert!(excused > 20 && unexplained == 0 && far == [0, 0], "{excused} {unexplained} {far:?}");
    let [_, [excused, unexplained]] = shaken(149.9);
    assert!(excused == 0 && unexplained > 20, "{excused} {unexplained}");
}

#[test]
fn another_world_or_other_settings_are_refused_in_the_handshake() {
    for (run_speed, solid, is_refused) in [(150.0, None, false), (151.0, None, true), (150.0, Some(wall()), true)] {
        let mut game = Match::new(None, to_and_fro);
        (game.protocol, game.guest) = end(run_speed, solid);
        assert_eq!(game.join(0.0).play(3).clients[0].0.status().is_over(), is_refused);
    }
}

#[test]
fn a_world_outside_the_space_is_refused_with_a_fix_that_works() {
    let world = World2d::new([block([6000.0, 20.0], [3000.0, 500.0])]).unwrap();
    let set_up = |settings: Settings| {
        let mut protocol = Protocol::<Command2d>::new(settings).unwrap();
        Players2d::new(&mut protocol, build(with_speed(150.0)).unwrap(), world.clone())
    };
    let mut settings = Settings::default();
    assert_eq!(
        set_up(settings).unwrap_err().to_string(),
        "the world reaches from [0, 490] to [6000, 510], but the protocol's space is 4096 wide around [0, 0]; before \
        `Protocol::new`, set `settings.space = settings.space.centred_on([3000.0, 500.0, 0.0]).with_size(12002.0)`"
    );
    settings.space = settings.space.centred_on([3000.0, 500.0, 0.0]).with_size(12002.0);
    assert!(set_up(settings).is_ok());
    settings.space = settings.space.centred_on([3000.0, 7000.0, 0.0]);
    assert!(matches!(set_up(settings), Err(SetupError::Space { .. })));
}

fn crowded(is_blocked: bool, solid: Option<Solid2d>, stick: fn(Tick) -> f32) -> Match {
    let mut protocol = Protocol::new(Settings::default()).unwrap();
    let controller = build(PlatformerSettings::with(|settings| settings.blocked_by_characters = is_blocked));
    let world = World2d::new([block([4000.0, 20.0], [0.0, 10.0])].into_iter().chain(solid)).unwrap();
    let host = Players2d::new(&mut protocol, controller.unwrap(), world).unwrap().in_crowd();
    Match { server: Server::new(&protocol), guest: host.clone(), host, protocol, ..Match::new(None, stick) }
}

#[test]
fn a_bump_into_a_player_who_is_really_in_the_same_place_is_explained() {
    let shuttle = |Tick(tick)| if tick < 180 { 0.0 } else { [1.0, -1.0][tick as usize / 40 % 2] };
    let mut game = crowded(true, None, shuttle);
    // A late input would part them.
    let steady = Conditions::from_round_trip(Duration::from_millis(150), Duration::ZERO, 0.0);
    game.network.set_conditions(steady, steady).unwrap();
    game.join(0.0).join(0.0).play(8);
    assert!(game.player(0).position.distance(game.player(1).position) < 6.0);
    assert!(
        matches!([game.corrections(0), game.corrections(1)], [[1..=999, 0], [1..=999, 0]]),
        "{:?}",
        game.corrections(0)
    );
}

#[test]
fn players_in_a_crowd_block_each_other_and_that_is_interference() {
    let into_a_bystander = |is_blocked: bool| {
        let mut game = crowded(is_blocked, Some(wall()), |_| 1.0);
        game.join(-200.0).join(0.0).play(5);
        let (bystander, mut has_met) = (game.host.solid_of(game.server.owned_by(ClientId(1))[0]), false);
        assert!(game.server.next_tick(Duration::from_secs(6)));
        game.host.step_server(&mut game.server, |_, _, events, _| {
            has_met |= events.impacts().iter().any(|impact| impact.solid == bystander);
        });
        assert_eq!(has_met, is_blocked);
        (game.player(1).position.x - game.player(0).position.x, [0, 1].map(|index| game.corrections(index)[1]))
    };
    assert!(matches!(into_a_bystander(true), (12.0..12.2, [0, 0])), "{:?}", into_a_bystander(true));
    assert!(matches!(into_a_bystander(false), (-0.1..0.1, [0, 0])));
}
