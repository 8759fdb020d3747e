use surefoot::Players;
use surefoot::collide::World;
use surefoot::motion::{Buttons, Command, FirstPerson};
use surefoot::net::{Protocol, Settings, Status};

use crate::rig::{End, Match, block, floor};

fn status_of(guest: &End) -> String {
    match Match::new(&End::new([floor()], |_| {}), guest, &[[0.0; 3]]).play(2).clients[0].0.status() {
        Status::Refused(why) => why.to_string(),
        other => format!("{other:?}"),
    }
}

#[test]
fn other_tunables_are_named_and_another_level_is_refused() {
    assert_eq!(status_of(&End::new([floor()], |_| {})), "Playing");
    assert_eq!(
        status_of(&End::new([floor()], |settings| settings.run_speed = 9.0)),
        "fingerprint `tunables` differs in run_speed (9 here)"
    );
    assert_eq!(status_of(&End::new([floor(), block([1.0; 3], [9.0; 3])], |_| {})), "fingerprint `level` differs");
}

#[test]
fn a_controller_for_another_tick_rate_is_refused() {
    let mut protocol = Protocol::<Command>::new(Settings::default()).unwrap();
    let controller = FirstPerson::new(Default::default(), 30).unwrap();
    let error = Players::new(&mut protocol, controller, World::new([]).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the controller runs 30 ticks a second, and the protocol 60");
}

#[test]
fn players_in_a_crowd_block_each_other_and_that_is_interference() {
    let head_on = |blocked: bool| {
        let mut end = End::new([floor()], |settings| settings.blocked_by_characters = blocked);
        end.players = end.players.in_crowd();
        let mut game = Match::new(&end, &end, &[[0.0, 0.0, 5.0], [0.0, 0.0, -5.0]]);
        game.script =
            |index, tick| Command::new([0.0, f32::from(tick.0 > 120)], 180.0 * index as f32, 0.0, Buttons::empty());
        game.play(5);
        (game.player(0).position.z - game.player(1).position.z, game.corrections())
    };
    let (gap, [_, interference, unexplained]) = head_on(true);
    assert!((0.5..1.0).contains(&gap) && interference > 0 && unexplained == 0, "{gap} {interference} {unexplained}");
    let (gap, corrections) = head_on(false);
    assert!(gap < -20.0 && corrections == [0; 3], "{gap} {corrections:?}");
}
