//! The feature `parallel`.

use surefoot::collide::SolidId;
use surefoot::net::Tick;

use crate::rig::{End, Match, block, circle, floor};

#[test]
fn stepping_in_parallel_gives_the_same_match_and_the_same_evidence() {
    let play = |in_parallel| {
        let end = End::new([floor(), block([200.0, 0.3, 1.0], [0.0, 0.0, 0.0])], |_| {});
        let starts: Vec<_> = (0..70).map(|player| [player as f32, 1.0, 0.0]).collect();
        let mut game = Match::new(&end, &end, &starts);
        (game.script, game.tap) = (circle, Some(Vec::new()));
        if in_parallel {
            game.step_server = |players, server| players.step_server_in_parallel(server, |_, _, _, _| ());
        }
        game.play_with(4, |players, tick| {
            if tick == Tick(150) {
                players.remove_solid(SolidId::new(1), tick).unwrap();
            }
        });
        (game.corrections(), game.server.stats(), game.tap)
    };
    let (alone, shared) = (play(false), play(true));
    assert!(alone == shared);
    assert!(alone.0[1] > 20 && alone.0[2] == 0, "{:?}", alone.0);
}
