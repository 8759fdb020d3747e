//! Changes that cannot be made, and bytes that are no change.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot::collide::{Path, Pose, Rotation, Shape, Solid, SolidId};
use surefoot::motion::{Command, FirstPerson, FirstPersonSettings};
use surefoot::net::{Channel, ClientId, Delivery, Direction, Protocol, Settings, Tick};
use surefoot::{ChangeError, Players};

use crate::rig::{End, Match, block, circle, floor, later};

const FLOOR: SolidId = SolidId::new(0);

fn end() -> End {
    let end = End::new([floor()], |_| {});
    End { players: end.players.rebuilding_with(|(settings, rate)| FirstPerson::new(settings, rate)), ..end }
}

fn why<T: std::fmt::Debug>(outcome: Result<T, ChangeError>) -> String {
    outcome.unwrap_err().to_string()
}

#[test]
fn only_ticks_from_the_next_step_to_three_seconds_on_can_change() {
    let mut game = Match::new(&end(), &end(), &[]);
    game.play_with(1, |players, open| players.teleport_solid(FLOOR, open, Pose::default()).unwrap());
    let mut at = |tick| game.host.teleport_solid(FLOOR, Tick(tick), Pose::default());
    assert_eq!(why(at(59)), "tick 59 has been stepped; the earliest that can still change is 60");
    assert_eq!((at(60), at(240)), (Ok(()), Ok(())));
    assert_eq!(why(at(241)), "tick 241 is too far ahead; the latest that can change yet is 240");
}

#[test]
fn each_refusal_names_its_cause() {
    let (mut players, tick) = (end().players, Tick(1));
    assert_eq!(why(players.remove_solid(SolidId::new(7), tick)), "there is no solid 7 at that moment");
    assert!(why(players.move_solid_to(FLOOR, tick, Pose::at([f32::NAN; 3]))).starts_with("solid 0 reaches [NaN"));
    let no_turn = Pose::default().turned(Rotation::from_quaternion([0.0; 4]));
    assert!(why(players.move_solid_to(FLOOR, tick, no_turn)).ends_with("a rotation that cannot be"));
    let long = (0..200).fold(Path::default(), |path, _| path.wait(1.0));
    assert!(why(players.move_solid_along(FLOOR, tick, Pose::default(), long)).ends_with("its path is 4096"));
    let large = Solid::new(Shape::mesh(vec![[0.0; 3]; 6000], []).unwrap());
    assert!(why(players.add_solid(large, tick)).ends_with("the limit of `max_message` is 65536"));

    let mut settings = FirstPersonSettings::default();
    assert!(why(players.change_settings(&(&settings, 30), tick)).ends_with("30 ticks a second, and the match has 60"));
    assert!(why(players.change_settings(&"fast", tick)).contains("invalid type"));
    assert!(why(End::new([], |_| {}).players.change_settings(&settings, tick)).contains("`rebuilding_with`"));
    settings.run_speed = -1.0;
    assert!(
        why(players.change_settings(&(&settings, 60), tick)).ends_with("run_speed is -1; it must be from 0 to 400")
    );

    let mut client = surefoot::net::Client::new(&end().protocol);
    assert_eq!(players.receive_changes(&mut client), Ok(()), "nothing has been changed so far");
    let outcomes = (0..=1 << 16).map(|_| players.teleport_solid(FLOOR, tick, Pose::default()));
    assert!(why(outcomes.collect::<Result<(), _>>()).starts_with("65536 changes are under way"));
    assert_eq!(players.receive_changes(&mut client), Err(ChangeError::BothEnds));
}

/// The same channel as [`Players`] adds.
fn channel() -> Channel<Vec<u8>> {
    let mut twin = Protocol::<Command>::new(Settings::default()).unwrap();
    twin.add_bytes_channel("player changes", Direction::ToClient, Delivery::Ordered).unwrap()
}

fn make_one_of_each(players: &mut Players<FirstPerson>, tick: Tick) {
    let (turned, path) = (Pose::default().turned(Rotation::yaw(9.0)), Path::coasting([1.0; 3], [9.0; 3]).looped());
    let solid = players.add_solid(block([1.0; 3], [0.0; 3]).on_path(path.clone()), tick).unwrap();
    players.add_solid(Solid::new(Shape::capsule(1.0, 3.0).unwrap()), tick).unwrap();
    players.move_solid_along(solid, later(tick, 1), turned, path).unwrap();
    players.teleport_solid(FLOOR, tick, Pose::at([0.0, -0.5, 0.0])).unwrap();
    players.remove_solid(solid, later(tick, 90)).unwrap();
    players.change_settings(&(FirstPersonSettings::default(), 60), tick).unwrap();
}

#[test]
fn a_client_survives_any_bytes() {
    let mut game = Match::new(&end(), &end(), &[[0.0; 3]]);
    (game.script, game.receives, game.tap) = (circle, false, Some(Vec::new()));
    make_one_of_each(&mut game.host, Tick(1));
    let genuine = game.play(1).clients[0].0.receive(channel());
    assert_eq!(genuine.len(), 7);

    let (mut random, mut refused) = (Pcg64Mcg::seed_from_u64(1), 0);
    for _ in 0..2000 {
        let mut messages = genuine.clone();
        let bytes = &mut messages[random.random_range(1..7)];
        for _ in 0..random.random_range(1..4) {
            let (place, end) = (random.random_range(0..bytes.len()), bytes.len() - 1);
            match random.random_range(0..8) {
                0 => bytes.truncate(place + 1),
                // The longest count, and the last tick.
                1 => drop(bytes.splice(place..=place, [255; 9].into_iter().chain([1]))),
                2 => drop(bytes.splice(end.., [255; 9].into_iter().chain([1]))),
                _ => bytes[place] = random.random(),
            }
        }
        messages.iter().for_each(|bytes| game.server.send(channel(), ClientId(0), bytes).unwrap());
        (0..3).for_each(|_| game.frame(|_, _| ()));
        let (client, players) = &mut game.clients[0];
        refused += u32::from(players.receive_changes(client).is_err());
    }
    assert!((500..1900).contains(&refused), "{refused}");
}
