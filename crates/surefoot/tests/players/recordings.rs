use std::io::Cursor;

use surefoot::collide::Pose;
use surefoot::glam::Vec3;
use surefoot::motion::{FirstPerson, FirstPersonSettings};
use surefoot::net::{Playback, Recording, RecordingError, Replay, Tick};

use crate::rig::{End, Match, block, circle, floor, later, pose};

#[test]
fn solids_and_settings_that_change_in_mid_match_are_replayed_and_shown() {
    let mut end = End::new([floor()], |_| {});
    end.players = end.players.rebuilding_with(|settings: FirstPersonSettings| FirstPerson::new(settings, 60));
    let mut game = Match::new(&end, &end, &[[0.0; 3], [3.0, 0.0, 0.0]]);
    game.script = circle;
    let lift = game.host.add_solid(block([20.0, 1.0, 20.0], [0.0, -0.5, 0.0]), Tick(1)).unwrap();
    game.play(1).server.start_recording(&[]).unwrap();
    game.play_with(12, |players, tick| {
        if (100..700).contains(&tick.0) {
            players.move_solid_to(lift, tick, Pose::at(Vec3::Y * (tick.0 as f32 / 200.0 - 1.0))).unwrap();
        }
        if tick.0 == 250 {
            players
                .change_settings(&FirstPersonSettings::with(|settings| settings.run_speed = 3.0), later(tick, 20))
                .unwrap();
        }
    });
    game.server.finish_recording();
    let file = game.server.poll_recording().unwrap();
    let open = || Recording::open(Cursor::new(file.clone())).unwrap();

    let verify = |from: u64, follows: bool| -> Result<u64, RecordingError> {
        let (mut replay, mut players) = (Replay::new(&end.protocol, open())?, end.players.clone());
        replay.seek(Tick(from));
        while replay.next_tick()? {
            follows.then(|| players.follow_changes(replay.messages()).unwrap());
            players.step_server(replay.server(), |_, _, _, _| {});
        }
        Ok(replay.verified_ticks())
    };
    assert_eq!([0, 400, 700].map(|from| verify(from, true).unwrap()), [720, 420, 120]);
    assert!(matches!(verify(0, false), Err(RecordingError::Diverged(_))));

    let (mut playback, mut players) = (Playback::new(&end.protocol, open()).unwrap(), end.players.clone());
    for tick in [600, 200, 400] {
        playback.seek(tick as f64).unwrap();
        players.follow_changes(playback.messages()).unwrap();
        assert_eq!(pose(&players, lift, Tick(tick)).unwrap().position.y, tick as f32 / 200.0 - 1.0);
    }
}
