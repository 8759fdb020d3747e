//! `demo --game platformer`.

use serde_json::Value;

use crate::demo::number;
use crate::{Outcome, surefoot_with};

const BAD_LINK: &str = "--clients 8 --seconds 60 --rtt 150 --jitter 20 --loss 20";

/// A Tiled map of solid boxes, each as x, y, width and height in tiles, that starts its players at 2, 0.
fn map(tile: i32, boxes: &[[i32; 4]]) -> String {
    let object = |block: &[i32; 4]| {
        let [x, y, width, height] = block.map(|tiles| tiles * tile);
        format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
    };
    format!(
        r#"<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8">
        <objectgroup name="Collision">{}</objectgroup>
        <objectgroup name="Things"><object name="player" x="{}" y="0"/></objectgroup></map>"#,
        boxes.iter().map(object).collect::<String>(),
        2 * tile
    )
}

fn demo_with(variables: &[(&str, &str)], flags: &str) -> Outcome {
    let maps = [
        ("floor.tmx", map(16, &[[-400, 0, 800, 1]])),
        ("islands.tmx", map(16, &[[0, 0, 6, 1], [10, 0, 6, 1], [20, 0, 6, 1]])),
        ("large.tmx", map(64, &[[0, 0, 6, 1], [10, 0, 6, 1], [20, 0, 6, 1]])),
        ("cell.tmx", map(16, &[[0, 0, 6, 1], [0, -5, 6, 1], [-1, -5, 1, 6], [6, -5, 1, 6]])),
        ("slow.json", r#"{"run_speed": 50}"#.to_owned()),
    ];
    let files: Vec<_> = maps.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    surefoot_with(variables, &files, &format!("demo {flags}").split_whitespace().collect::<Vec<_>>())
}

fn demo(flags: &str) -> Outcome {
    demo_with(&[], &format!("--game platformer {flags}"))
}

#[track_caller]
fn report(flags: &str) -> Value {
    let outcome = demo(&format!("--simulated --json {flags}"));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let mut report = outcome.json();
    report["wall_seconds"].take();
    report
}

#[test]
fn bots_use_every_move_on_the_course_and_no_correction_is_unexplained() {
    let report = report(BAD_LINK);
    assert_eq!(report["corrections"]["unexplained"], 0);
    assert!(number(&report["corrections"]["interference"]) <= number(&report["respawns"]), "{report}");
    assert!(number(&report["predictions_checked"]) > 6000.0, "{report}");
    assert!(number(&report["input_changes"]) > 0.9 * number(&report["predicted_ticks"]), "{report}");
    assert!((80.0..160.0).contains(&number(&report["distance_per_client_second"])), "{report}");
    for (name, amount) in ["moves", "seconds_spent"].iter().flat_map(|key| report[key].as_object().unwrap()) {
        assert!(number(amount) >= 2.0, "{name}: {report}");
    }
}

#[test]
fn what_a_level_or_the_settings_do_not_allow_is_not_counted() {
    let floor = report("--level floor.tmx --clients 4 --seconds 20");
    assert!(number(&floor["moves"]["jumps"]) > 20.0 && number(&floor["moves"]["short_jumps"]) > 2.0, "{floor}");
    for name in ["gaps_jumped", "walls_cleared", "wall_jumps", "drops"] {
        assert_eq!(floor["moves"][name], 0, "{name}: {floor}");
    }
    assert_eq!([&floor["seconds_spent"]["on_platforms"], &floor["respawns"]].map(number), [0.0; 2]);

    let plain = report("--platformer-preset default --clients 4 --seconds 20");
    assert_eq!([&plain["moves"]["wall_jumps"], &plain["seconds_spent"]["wall_sliding"]].map(number), [0.0; 2]);
    let plain = report("--platformer-preset default --level floor.tmx");
    assert_eq!(plain["moves"]["short_jumps"], 0);
}

#[test]
fn bots_look_before_they_leap_and_those_who_do_not_respawn() {
    let report = report(&format!("--level islands.tmx {BAD_LINK}"));
    let (gaps, respawns) = (number(&report["moves"]["gaps_jumped"]), number(&report["respawns"]));
    assert!(number(&report["falls"]) > 0.0 && gaps > 5.0 * respawns, "{report}");
    assert!((1.0..=respawns).contains(&number(&report["corrections"]["interference"])), "{report}");
}

#[test]
fn a_trapped_bot_gives_up_after_twelve_seconds() {
    let report = report("--level cell.tmx --clients 3 --seconds 30 --loss 0");
    assert_eq!([&report["respawns"], &report["falls"]], [6, 0]);
}

#[test]
fn the_players_are_scaled_to_the_map_unless_a_scale_is_given() {
    let [small, large, dwarfs] =
        ["islands.tmx", "large.tmx", "large.tmx --scale 1"].map(|level| report(&format!("--level {level}")));
    assert_eq!([&small["scale"], &large["scale"], &dwarfs["scale"]], [1.0, 4.0, 1.0]);
    let ratio = number(&large["distance_per_client_second"]) / number(&small["distance_per_client_second"]);
    assert!((3.6..4.4).contains(&ratio), "{ratio}");
    assert!(number(&large["moves"]["gaps_jumped"]) > 20.0, "{large}");
    assert_eq!(dwarfs["moves"]["gaps_jumped"], 0);
}

#[test]
fn sabotage_is_found() {
    let outcome = demo("--simulated --json --sabotage --seconds 3");
    let report = outcome.json();
    assert!(outcome.status == 1 && number(&report["corrections"]["unexplained"]) > 100.0, "{report}");
    assert_ne!(report["first_unexplained"]["predicted"], report["first_unexplained"]["actual"]);
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file_and_a_seed_repeats_a_match() {
    let (short, wanted) = ("--seconds 3", report("--seconds 3 --platformer slow.json"));
    assert!(number(&wanted["distance_per_client_second"]) < 60.0, "{wanted}");
    assert_eq!(report(&format!("{short} --platformer-run-speed 50")), wanted);
    assert_ne!(report(&format!("{short} --platformer-run-speed 50 --seed 2")), wanted);
    let speed = |flags: &str| {
        let flags = format!("--game platformer --simulated --json {short} --platformer slow.json {flags}");
        number(&demo_with(&[("SUREFOOT_PLATFORMER_RUN_SPEED", "150")], &flags).json()["distance_per_client_second"])
    };
    assert!(speed("") > 80.0);
    assert_eq!(speed("--platformer-run-speed=50"), number(&wanted["distance_per_client_second"]));
}

#[test]
fn a_platformer_match_over_udp_ends_with_a_report_and_a_picture() {
    let Outcome { status, stdout, stderr, folder } = demo("--clients 2 --seconds 1 --picture paths.png");
    assert!(status == 0 && stdout.contains("wall jumps") && stdout.contains("OK:"), "{stdout}{stderr}");
    assert!(tiny_skia::Pixmap::load_png(folder.path().join("paths.png")).is_ok());
}

#[test]
fn a_flag_or_a_level_of_another_game_is_wrong_usage() {
    for (flags, message) in [
        ("--game platformer --no-rewind", "--no-rewind is for --game shooter, not platformer"),
        ("--game platformer --fps-gravity=3", "--fps-gravity is for --game shooter"),
        ("--game platformer --third-person slow.json", "--third-person is for --game shooter"),
        ("--game platformer --level arena.glb", "plays on a .tmx or .ldtk file"),
        ("--game platformer --scale 0", "from 0.01 to 64"),
        ("--game platformer --scale NaN", "from 0.01 to 64"),
        ("--game platformer --solid rock", "are for .tmx and .ldtk"),
        ("--game platformer --platformer-run-sped 9", "did you mean `run_speed`?"),
        ("--platformer slow.json", "--platformer is for --game platformer, not shooter"),
        ("--platformer-gravity 9", "--platformer-gravity is for --game platformer"),
        ("--solid rock", "--solid is for --game platformer"),
        ("--game shooter --level floor.tmx", "floor.tmx is a 2D level, for --game platformer"),
    ] {
        demo_with(&[], flags).assert_refused(2, message);
    }
    demo("--scale 50 --platformer-jump-height 4000").assert_refused(1, "at a scale of 50: jump_height is 200000");
}
