use std::thread;
use std::time::Duration;

use clap::Parser;

use super::*;

fn start(flags: &str) -> Session {
    Session::start(&Args::parse_from(["playground"].into_iter().chain(flags.split(' ')))).unwrap()
}

/// Runs the frames of both until the guest's is as wanted, or it fails.
fn play(host: &mut Session, guest: &mut Session, is_done: impl Fn(&Shown) -> bool) -> Result<()> {
    for _ in 0..6000 {
        host.frame(0.01).unwrap();
        if is_done(&guest.frame(0.01)?) {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("the guest never got there");
}

#[test]
fn a_guest_finds_its_hosts_game_follows_it_to_another_and_is_sent_its_settings() {
    let mut host = start("--game blobs --bots 1 --listen 127.0.0.1:0");
    let mut guest = start(&format!("--connect {}", host.address));
    play(&mut host, &mut guest, |shown| matches!(shown.picture, Some(Picture::Blobs(_)))).unwrap();

    let mut tuning = host.tuning().clone();
    tuning.first_person.height = 1.25;
    assert!(guest.retune(tuning.clone()).is_err());
    host.retune(tuning).unwrap();
    host.wanted = Choice::Shooter;
    let is_short = |shown: &Shown| matches!(&shown.picture, Some(Picture::Shooter(seen)) if seen.me.height == 1.25);
    play(&mut host, &mut guest, is_short).unwrap();
}

#[test]
fn a_guest_with_another_level_is_told_what_differs() {
    let mut host = start("--game platformer --scale 2 --bots 0 --listen 127.0.0.1:0");
    let mut guest = start(&format!("--connect {}", host.address));
    let error = play(&mut host, &mut guest, |shown| shown.picture.is_some()).unwrap_err().to_string();
    assert!(error.contains("refuses every game") && error.contains("as platformer: "), "{error}");
}

#[test]
fn the_recordings_of_the_first_version_are_played_paused_and_sought() {
    for game in Choice::ALL {
        let file = format!("{}/../crates/cli/tests/recordings/v1-{}.sfrec", env!("CARGO_MANIFEST_DIR"), game.name());
        let mut session = Session::start(&Args::parse_from(["playground", "--replay", &file])).unwrap();
        let mut position_after = |seconds: f32, change: fn(&mut Theatre)| {
            change(session.theatre.as_mut().unwrap());
            let shown = session.frame(seconds).unwrap();
            assert!(session.game == game && shown.picture.is_some());
            shown.reading.position.unwrap()
        };
        let (early, late) = (position_after(2.0, |_| {}), position_after(3.5, |_| {}));
        assert_ne!(early, late);
        assert_eq!(position_after(1.0, Theatre::play_or_pause), late);
        assert_eq!(position_after(1.0, |theatre| theatre.seconds = 2.0), early);
        assert_ne!(position_after(1.0, Theatre::follow_next), early);
    }
}
