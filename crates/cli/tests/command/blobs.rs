use crate::demo::{demo, number};
use crate::surefoot_with;

const BAD_LINK: &str = "--game blobs --simulated --rtt 150 --jitter 20 --loss 20 --json";

#[test]
fn a_hundred_bots_on_a_bad_link_eat_split_and_merge_with_no_unexplained_correction() {
    let outcome = demo(&format!("{BAD_LINK} --clients 100 --seconds 45"));
    let report = outcome.json();
    assert_eq!((outcome.status, &report["corrections"]["unexplained"]), (0, &0.into()));
    for key in ["/eaten/pellets", "/eaten/pieces", "/eaten/lumps", "/deaths", "/splits", "/merges", "/ejections"] {
        assert!(number(report.pointer(key).unwrap()) >= 3.0, "{key}: {report}");
    }
    assert!(number(&report["corrections"]["interference"]) <= number(&report["eaten"]["pieces"]), "{report}");
    let mass = &report["mass"];
    assert_eq!(number(&mass["entered"]) - number(&mass["left"]), number(&mass["in_play"]));
    assert_eq!(report["clients_with_equal_pellets"], 100);
}

#[test]
fn sabotage_shows_though_every_bot_is_eating() {
    let outcome = demo(&format!("{BAD_LINK} --clients 8 --seconds 5 --sabotage"));
    let report = outcome.json();
    assert!(outcome.status == 1 && number(&report["eaten"]["pellets"]) > 40.0, "{report}");
    assert!(number(&report["corrections"]["unexplained"]) > 0.9 * number(&report["predictions_checked"]), "{report}");
    assert!(report["first_unexplained"]["field"].as_str().unwrap().starts_with("state.pieces"), "{report}");
}

#[test]
fn the_arena_comes_from_a_file_variables_and_flags_and_is_drawn() {
    let flags = "demo --game blobs --simulated --seconds 1 --arena arena.json --arena-height 700 --picture end.png";
    let file = ("arena.json", &br#"{"width": 1, "height": 1, "pellets": 33}"#[..]);
    let outcome = surefoot_with(&[("SUREFOOT_ARENA_WIDTH", "900")], &[file], &flags.split(' ').collect::<Vec<_>>());
    assert!(outcome.stdout.contains("an arena of 900 by 700") && outcome.stdout.contains("33 at the end"));
    assert!(std::fs::read(outcome.folder.path().join("end.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn wrong_flags_are_refused_by_name() {
    demo("--game blobs --arena-sped 3").assert_refused(2, "did you mean `speed`?");
    demo("--game blobs --arena-max-pieces 17").assert_refused(2, "max_pieces is 17; it must be from 1 to 16");
    demo("--game blobs --level floor.obj").assert_refused(2, "not blobs");
    demo("--arena-speed 3").assert_refused(2, "--arena-speed is for --game blobs");
}
