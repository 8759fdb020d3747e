//! What changes to solids cost in corrections, and how those are explained.

use surefoot::collide::{Path, Pose, Rotation, Shape, Solid, SolidId};
use surefoot::glam::Vec3;
use surefoot::net::Tick;

use crate::rig::{End, Match, block, circle, floor, later, run};

const FIRST: SolidId = SolidId::new(1);
const NONE: [f32; 3] = [0.0; 3];

fn wall() -> Solid {
    block([4.0, 3.0, 0.2], [0.0, 1.5, -3.0])
}

fn platform() -> Solid {
    block([8.0, 0.2, 8.0], [0.0, 0.4, 0.0])
}

/// A player who runs against a wall, which is removed with this many ticks' notice.
fn through_the_wall(notice: u64, receives: bool) -> Match {
    let end = End::new([floor(), wall()], |_| {});
    let mut game = Match::new(&end, &end, &[NONE]);
    (game.script, game.receives) = (|_, _| run(0.0, true), receives);
    assert!(game.play(3).player(0).position.z > -3.0);
    game.host.remove_solid(FIRST, later(game.server.tick(), notice)).unwrap();
    assert!(game.play(4).player(0).position.z < -10.0);
    game
}

#[test]
fn a_removal_with_notice_is_free_and_one_without_is_replayed() {
    let (announced, sudden) = (through_the_wall(60, true), through_the_wall(1, true));
    assert_eq!((announced.corrections(), announced.clients[0].0.stats().replayed_ticks), ([0; 3], 0));
    assert!(sudden.corrections()[2] == 0 && sudden.clients[0].0.stats().replayed_ticks > 5);
    assert!(through_the_wall(60, false).corrections()[2] > 0, "a client that ignores changes is at fault");
}

#[test]
fn solids_of_every_shape_arrive_bit_for_bit() {
    let corners = [[-4.0, 0.0, -4.0], [4.0, 0.0, -4.0], [0.0, 0.0, 5.0], [0.0, 0.6, 0.0]];
    let shapes = [
        Shape::cuboid([5.0, 0.4, 5.0]),
        Shape::hull(corners),
        Shape::mesh(corners, [[0, 1, 3], [1, 2, 3], [2, 0, 3]]),
        Shape::sphere(1.3),
        Shape::capsule(1.1, 3.0),
    ];
    let end = End::new([floor()], |_| {});
    let play = |shape: Option<Shape>| {
        let mut game = Match::new(&end, &end, &[NONE]);
        game.script = circle;
        let tick = later(game.play(2).server.tick(), 60);
        if let Some(shape) = shape {
            let solid = Solid::new(shape).at([0.0, -1.0, 0.0]).turned(Rotation::about([1.0, 9.0, 0.0], 33.0));
            let rise = Path::default().to(1.0, [0.0, 1.0, 0.0], [0.0, 40.0, 0.0]).eased();
            assert_eq!(game.host.add_solid(solid.on_path(rise), tick), Ok(FIRST));
        }
        assert_eq!(game.play(4).corrections(), [0; 3]);
        game.player(0).position
    };
    let undisturbed = play(None);
    shapes.into_iter().for_each(|shape| assert!(play(shape.ok()).distance(undisturbed) > 0.05));
}

#[test]
fn a_move_carries_its_rider_and_a_teleport_does_not() {
    let end = End::new([floor(), platform()], |_| {});
    let mut game = Match::new(&end, &end, &[[0.0, 0.5, 0.0]]);
    let tick = later(game.play(2).server.tick(), 60);
    game.host.move_solid_to(FIRST, tick, Pose::at([0.5, 0.4, 0.0])).unwrap();
    assert!(game.play(2).player(0).position.abs_diff_eq(Vec3::new(0.5, 0.5, 0.0), 0.03));
    game.host.teleport_solid(FIRST, later(tick, 120), Pose::at([30.0, 0.4, 0.0])).unwrap();
    assert!(game.play(2).player(0).position.abs_diff_eq(Vec3::new(0.5, 0.0, 0.0), 0.03));
    assert_eq!(game.corrections(), [0; 3]);
}

#[test]
fn platforms_are_rewound_in_replays() {
    let ride = |rewinds: bool| {
        let lift = Path::default().to(1.0, [2.0, 2.0, 0.0], [0.0, 50.0, 0.0]).to(1.0, NONE, NONE).eased().looped();
        let end = End::new([floor(), platform().on_path(lift)], |_| {});
        let mut game = Match::new(&end, &end, &[[1.0, 3.0, 0.0]]);
        game.play(3).rewinds = rewinds;
        for _ in 0..4 {
            let confirmed = game.server.tick();
            game.clients[0].0.replay_from(confirmed);
            game.play(1);
        }
        assert_eq!(game.player(0).ground().map(|ground| ground.solid()), Some(FIRST));
        assert!(game.clients[0].0.stats().replayed_ticks > 10);
        game.corrections()
    };
    assert_eq!(ride(true), [0; 3]);
    assert!(ride(false)[2] > 0);
}

/// Sways in a way that coasting does not predict.
fn sway(players: &mut surefoot::Players<surefoot::motion::FirstPerson>, tick: Tick) {
    let (sin, cos) = surefoot::collide::math::sin_cos((tick.0 * 2 % 360) as f32);
    let coasting = Path::coasting([2.0 * cos, 0.0, 0.0], NONE);
    players.move_solid_along(FIRST, tick, Pose::at([sin, 0.4, 0.0]), coasting).unwrap();
}

#[test]
fn the_errors_of_a_freely_moved_solid_are_interference_and_only_for_those_near() {
    let end = End::new([floor(), platform()], |_| {});
    let mut game = Match::new(&end, &end, &[[0.0, 0.5, 0.0], [30.0, 0.0, 0.0]]);
    game.script = circle;
    game.play_with(10, sway);
    assert!(game.player(0).position.y > 0.45);
    let [near, far] = [0, 1].map(|index| game.clients[index].0.stats().corrections);
    assert!(near.interference > 20 && near.unexplained == 0 && far.total() == 0, "{near:?} {far:?}");
}

#[test]
fn a_steered_solid_is_sent_only_when_its_course_changes_or_its_coasting_runs_out() {
    let sent_in_two_seconds = |pose_at: fn(f32) -> Pose| {
        let mut players = End::new([floor(), platform()], |_| {}).players;
        let sent = (1..=120_u8).filter(|&tick| {
            let [before, after] = [tick - 1, tick].map(|tick| pose_at(f32::from(tick) / 60.0));
            let is_sent = players.steer_solid(FIRST, Tick(tick.into()), before, after).unwrap();
            let known = crate::rig::pose(&players, FIRST, Tick(tick.into())).unwrap();
            assert!(known.position.abs_diff_eq(after.position, 0.001));
            assert!((known.rotation * Vec3::X).abs_diff_eq(after.rotation * Vec3::X, 0.001));
            is_sent
        });
        sent.count()
    };
    assert_eq!(sent_in_two_seconds(|_| Pose::at([0.0, 0.4, 0.0])), 0);
    assert_eq!(
        sent_in_two_seconds(|seconds| Pose::at([seconds, 0.4, 0.0]).turned(Rotation::yaw(-200.0 * seconds))),
        20
    );
    assert!(sent_in_two_seconds(|seconds| Pose::at([5.0 * seconds * seconds, 0.4, 0.0])) > 100);
}

#[test]
fn a_change_does_not_excuse_a_fault_far_from_it_or_long_after() {
    let host = End::new([floor(), platform()], |_| {});
    let sabotaged = End::new([floor(), platform()], |settings| settings.run_speed *= 0.999);
    let guest = End { protocol: host.protocol.clone(), ..sabotaged };
    let mut game = Match::new(&host, &guest, &[[0.0, 0.5, 0.0], [12.0, 0.0, 0.0]]);
    game.script = circle;
    // Near and far, each as interference and unexplained.
    let mut before = [[0; 2]; 2];
    let mut since = |game: &Match| {
        let now =
            [0, 1].map(|index| game.clients[index].0.stats().corrections).map(|c| [c.interference, c.unexplained]);
        let before = std::mem::replace(&mut before, now);
        [0, 1].map(|index| [0, 1].map(|cause| now[index][cause] > before[index][cause]))
    };
    since(game.play_with(3, sway));
    assert_eq!(since(game.play_with(3, sway)), [[true, false], [false, true]]);
    since(game.play(2));
    assert_eq!(since(game.play(2)), [[false, true], [false, true]]);
}

#[test]
fn a_solid_that_is_gone_on_the_server_explains_errors_where_a_client_still_has_it() {
    let sweeper = block([1.0, 3.0, 8.0], [-40.0, 1.5, 0.0]).on_path(Path::steady([10.0, 0.0, 0.0], NONE));
    let end = End::new([floor(), sweeper], |_| {});
    let mut game = Match::new(&end, &end, &[NONE]);
    // The change waits behind a large one, while its solid goes on for 10 m and pushes the player on the client.
    game.play(3).server.set_budget(surefoot::net::ClientId(0), 6000).unwrap();
    let (tick, strip) = (later(game.server.tick(), 1), (0..1500).map(|n| [n as f32, -50.0, (n % 2) as f32]));
    game.host.add_solid(Solid::new(Shape::mesh(strip, [[0, 1, 2]]).unwrap()), tick).unwrap();
    game.host.teleport_solid(FIRST, tick, Pose::at([90.0; 3])).unwrap();
    let [_, interference, unexplained] = game.play(12).corrections();
    assert!(interference > 0 && unexplained == 0 && game.scenes_agree(3), "{interference} {unexplained}");
}
