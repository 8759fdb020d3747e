//! What `check` prints, writes and refuses.

use std::fs;

use tiny_skia::Pixmap;

use super::yard::{WHOLE, Yard};
use crate::{Outcome, surefoot, surefoot_with};

fn holed() -> Yard {
    Yard::shell().floor_around([1.0, 1.0, 3.0, 3.0])
}

fn read(outcome: &Outcome, file: &str) -> Vec<u8> {
    fs::read(outcome.folder.path().join(file)).unwrap()
}

#[test]
fn a_seed_gives_the_same_report_on_any_number_of_threads() {
    let level = Yard::default().pit([0.0, 0.0, 2.0, 2.0], 3.0).obj;
    let report = |threads, seed| {
        let files = [("yard.obj", level.as_bytes())];
        surefoot_with(&[("RAYON_NUM_THREADS", threads)], &files, &["check", "yard.obj", "--json", "--seed", seed])
            .json()
    };
    let alone = report("1", "1");
    assert_eq!(alone, report("5", "1"));
    assert_ne!(alone, report("5", "2"));
}

#[test]
fn the_text_says_where_a_fault_is_and_how_to_see_it() {
    let outcome = surefoot(&[("yard.obj", holed().obj.as_bytes())], &["check", "yard.obj"]);
    assert_eq!(outcome.status, 1);
    for words in [" 1  fall out at (2.0, ", "walk out", "surefoot trace surefoot-faults", "1 fall out"] {
        assert!(outcome.stdout.contains(words), "{words}: {}", outcome.stdout);
    }
}

#[test]
fn a_scenario_carries_the_scale_and_every_layer_of_the_settings() {
    let level = holed().obj;
    let files = [("yard.obj", level.as_bytes()), ("first_person.json", br#"{"gravity": 13.7}"#)];
    let args = ["check", "yard.obj", "--json", "--scale", "0.9", "--settings", ".", "--fps-friction", "4.4"];
    let outcome = surefoot_with(&[("SUREFOOT_FPS_RUN_SPEED", "5.3")], &files, &args);
    outcome.assert_faults(&[("fall_out", [1.8, 0.0, 1.8])], 0.3);
    outcome.replay(0);
    let scenario = String::from_utf8(read(&outcome, "surefoot-faults/yard.obj-1.json")).unwrap();
    for setting in [r#""gravity":13.7"#, r#""friction":4.4"#, r#""run_speed":5.3"#, r#""scale":0.9"#] {
        assert!(scenario.contains(setting), "{setting}: {scenario}");
    }
}

#[test]
fn a_scenario_replaces_an_earlier_one_but_no_other_file() {
    let level = holed().obj;
    let beside = |file: &[u8]| {
        let files = [("yard.obj", level.as_bytes()), ("yard.obj-1.json", file)];
        surefoot(&files, &["check", "yard.obj", "--json", "--scenarios", "."])
    };
    let first = beside(b"my own notes, which are long enough to be a scenario");
    assert!(read(&first, "yard.obj-1.json").starts_with(b"my own notes"));
    first.replay(0);
    let second = beside(&read(&first, "yard.obj-1.2.json"));
    assert!(second.faults()[0]["scenario"].as_str().unwrap().ends_with("yard.obj-1.json"), "{}", second.stdout);
}

#[test]
fn a_folder_that_cannot_be_written_does_not_lose_the_report() {
    let outcome = holed().check("--scenarios yard.obj");
    assert!(outcome.faults()[0]["scenario"].is_null());
    assert!(outcome.stderr.contains("yard.obj: cannot write the scenarios"), "{}", outcome.stderr);
}

#[test]
fn the_picture_is_red_around_a_hole_and_nowhere_in_a_sound_yard() {
    let red_pixels = |yard: Yard| {
        let picture = Pixmap::decode_png(&read(&yard.check("--picture map.png"), "map.png")).unwrap();
        let side = picture.width() as usize;
        let pixels = picture.pixels()[..side * side].iter().enumerate();
        let red = pixels.filter(|(_, pixel)| pixel.red() > 240 && pixel.green() < 100);
        red.map(|(index, _)| [index % side, index / side].map(|part| part as f32 / side as f32)).collect::<Vec<_>>()
    };
    let red = red_pixels(holed());
    assert!(red.len() > 500 && red.iter().flatten().all(|part| (0.55..0.85).contains(part)));
    assert_eq!(red_pixels(Yard::shell().floor(WHOLE, 0.0)).len(), 0);
}

#[test]
fn what_cannot_be_checked_is_refused_in_clear_words() {
    let (yard, wall) = (holed().obj, Yard::default().wall([0.0, 0.0, 1.0, 0.0], [0.0, 1.0]).obj);
    for (status, args, message) in [
        (1, "wall.obj", "wall.obj: it names no spawn, and a player 1.8 m tall has nowhere to stand"),
        (1, "absent.obj", "absent.obj"),
        (2, "yard.obj --tps-air-jumps 1", "--tps-air-jumps does nothing for --controller first_person"),
        (2, "course2d --fps-gravity=3", "--fps-gravity does nothing for --controller platformer"),
        (2, "course2d --controller third_person", "cannot move in a 2D level"),
        (2, "yard.obj --solid rock", "for .tmx and .ldtk files"),
        (2, "yard.obj --fps-radius 0", "radius"),
        (2, "yard.obj --max-ticks 0", "--max-ticks"),
        (2, "yard.obj --picture yard.obj", "must end in .png"),
    ] {
        let args: Vec<_> = ["check"].into_iter().chain(args.split(' ')).collect();
        surefoot(&[("yard.obj", yard.as_bytes()), ("wall.obj", wall.as_bytes())], &args)
            .assert_refused(status, message);
    }
}
