use super::numbers;
use super::yard::{HALF, WALL, WHOLE, Yard};
use crate::surefoot;

const MIDDLE: [f32; 4] = [0.0, 0.0, 2.0, 2.0];

#[test]
fn a_sound_yard_has_no_fault_and_is_covered() {
    let yard = Yard::walled().floor(WHOLE, 0.0).block("crate", [1.0, 1.0, 3.0, 3.0], [0.0, 1.0]);
    for flags in ["", "--controller third_person", "--fps-preset quake"] {
        let outcome = yard.check(flags);
        outcome.assert_sound();
        assert!(outcome.json()["coverage"].as_f64().unwrap() > 0.9, "{}", outcome.stdout);
        assert!(!outcome.folder.path().join("surefoot-faults").exists());
    }
}

#[test]
fn ground_that_is_walled_off_lowers_the_coverage() {
    let outcome = Yard::shell().floor(WHOLE, 0.0).wall([0.0, -HALF, 0.0, HALF], [0.0, WALL]).check("");
    outcome.assert_sound();
    assert!((0.45..0.6).contains(&outcome.json()["coverage"].as_f64().unwrap()), "{}", outcome.stdout);
}

#[test]
fn a_hole_a_trap_and_a_bad_spawn_are_each_found_and_replayed() {
    let yard = Yard::shell().floor([-HALF, -HALF, HALF, -3.0], 0.0).floor([-HALF, -1.0, HALF, HALF], 0.0);
    let yard = yard.floor([-HALF, -3.0, -3.0, -1.0], 0.0).floor([-1.0, -3.0, 3.0, -1.0], 0.0);
    let yard = yard.walls([-3.0, -3.0, -1.0, -1.0], [-4.0, 0.0]).floor([-3.0, -3.0, -1.0, -1.0], -4.0);
    let outcome = yard.block("crate", [0.0, 2.0, 1.0, 3.0], [0.0, 1.0]).spawn([0.5, 0.0, 2.5]).check("");
    let expected = [("spawn_in_solid", [0.5, 0.0, 2.5]), ("fall_out", [4.0, 0.0, -2.0]), ("stuck", [-2.0, -4.0, -2.0])];
    outcome.assert_faults(&expected, 1.0);
    outcome.replay(0);
    assert!(outcome.replay(1)[1] < -20.0);
    assert_eq!(outcome.replay(2), numbers(&outcome.faults()[2]["position"]));
}

#[test]
fn an_open_rim_is_one_fault_and_a_hole_within_it_another() {
    let outcome = Yard::default().floor_around([-1.0, -1.0, 1.0, 1.0]).check("");
    let [rim, hole] = <[_; 2]>::try_from(outcome.faults()).unwrap().map(|fault| numbers(&fault["position"]));
    assert!([rim[0], rim[2]].iter().any(|part| (part.abs() - HALF).abs() < 0.3), "{rim:?}");
    assert!(hole.iter().all(|part| part.abs() < 0.3), "{hole:?}");
}

#[test]
fn a_wall_holds_only_if_it_is_higher_than_a_jump() {
    let yard = Yard::default().floor(WHOLE, 0.0).walls(WHOLE, [0.0, 1.8]);
    let faults = yard.check("").faults();
    assert!(faults.len() == 1 && faults[0]["description"].as_str().unwrap().contains("jump"), "{faults:?}");
    yard.check("--fps-jump-height 0.4").assert_sound();
}

#[test]
fn a_pit_is_a_trap_only_for_settings_that_cannot_jump_out() {
    let yard = Yard::shell().pit(MIDDLE, 3.0);
    for flags in ["", "--controller third_person"] {
        let outcome = yard.check(flags);
        outcome.assert_faults(&[("stuck", [1.0, -3.0, 1.0])], 0.7);
        assert_eq!(outcome.faults()[0]["near"], "pit");
        outcome.replay(0);
    }
    yard.check("--fps-jump-height 2.5").assert_sound();
    yard.check("--controller third_person --tps-air-jumps 2").assert_sound();
    Yard::shell().pit(MIDDLE, 1.9).check("").assert_sound();
}

#[test]
fn a_ladder_water_a_launcher_or_a_teleporter_gets_a_player_out_of_a_pit() {
    let pit = || Yard::shell().pit(MIDDLE, 4.0);
    for (name, plan, heights) in [
        ("rungs@ladder", [0.0, 0.6, 0.05, 1.2], [-4.0, 0.0]),
        ("trigger@teleport", [0.0, 0.0, 0.1, 1.0], [-4.0, -2.0]),
        ("trigger@water", MIDDLE, [-4.0, -0.2]),
        ("pad@launcher", [0.0, 0.0, 0.8, 0.8], [-4.0, -3.9]),
    ] {
        pit().block(name, plan, heights).check("").assert_sound();
        let untagged = pit().block(&name.replace('@', "_"), plan, heights).check("");
        untagged.assert_faults(&[("stuck", [1.0, -4.0, 1.0])], 1.0);
    }
}

#[test]
fn a_way_out_over_two_thin_posts_is_found_and_one_post_is_not_enough() {
    let yard = Yard::shell().pit([-2.0, -2.0, 3.0, 3.0], 5.0).block("post", [-1.5, -1.5, -1.2, -1.2], [-5.0, -3.3]);
    yard.check("").assert_faults(&[("stuck", [0.5, -5.0, 0.5])], 1.8);
    let yard = yard.block("post", [1.0, 1.0, 1.3, 1.3], [-5.0, -1.7]);
    (1..=3).for_each(|seed| yard.check(&format!("--seed {seed}")).assert_sound());
}

#[test]
fn a_steep_wedge_is_one_trap_along_its_length() {
    Yard::shell().wedge([0.0, -3.0, 2.0, 4.0], 7.0).check("").assert_faults(&[("stuck", [1.0, -5.0, 0.5])], 1.0);
    Yard::shell().wedge([0.0, -3.0, 2.0, 4.0], 1.5).check("").assert_sound();
}

#[test]
fn a_player_that_never_finds_ground_is_stuck() {
    let outcome =
        Yard::walled().floor(WHOLE, 0.0).spawn([0.0, 3.0, 0.0]).check("--fps-gravity 0 --fps-air-acceleration 0");
    outcome.assert_faults(&[("stuck", [0.0, 3.0, 0.0])], 0.1);
    assert!(outcome.stdout.contains("no ground to jump from"), "{}", outcome.stdout);
}

#[test]
fn a_drop_into_a_large_area_is_noted_but_is_no_fault() {
    let outcome = Yard::walled().floor(WHOLE, 0.0).block("balcony", [-HALF, -HALF, -2.0, HALF], [0.0, 4.0]);
    let outcome = outcome.spawn([-4.0, 4.0, 0.0]).check("");
    outcome.assert_sound();
    assert_eq!(outcome.json()["one_way_areas"].as_array().unwrap().len(), 1, "{}", outcome.stdout);
}

#[test]
fn a_lone_spawn_in_a_hollow_crate_is_found_and_hides_no_other_fault() {
    let yard = Yard::walled().floor_around([3.0, 3.0, 4.0, 4.0]).block("crate", [-3.0, -3.0, 0.0, 0.0], [0.0, 3.0]);
    let outcome = yard.spawn([-1.5, 0.0, -1.5]).check("");
    outcome.assert_faults(&[("spawn_in_solid", [-1.5, 0.0, -1.5]), ("fall_out", [3.5, 0.0, 3.5])], 0.3);
    assert_eq!(outcome.faults()[0]["near"], "crate");
    assert!(outcome.stderr.contains("started elsewhere"), "{}", outcome.stderr);
}

#[test]
fn a_room_that_is_one_closed_box_is_no_crate_and_a_sunken_mark_no_fault() {
    Yard::walled().floor(WHOLE, 0.0).floor(WHOLE, WALL).spawn([0.0, -0.2, 0.0]).check("").assert_sound();
}

#[test]
fn a_spawn_in_a_pit_or_over_nothing_is_a_fault() {
    Yard::walled()
        .pit(MIDDLE, 4.0)
        .spawn([1.0, -4.0, 1.0])
        .check("")
        .assert_faults(&[("stuck", [1.0, -4.0, 1.0])], 0.7);
    let outcome = Yard::shell().floor(WHOLE, 0.0).spawn([20.0, 0.0, 0.0]).check("");
    outcome.assert_faults(&[("fall_out", [20.0, 0.0, 0.0])], 0.0);
}

#[test]
fn the_budget_bounds_a_vast_level_and_the_report_says_so() {
    let plain = [-9000.0, -9000.0, 9000.0, 9000.0];
    let outcome = Yard::default().floor(plain, 0.0).spawn([0.0; 3]).check("--max-ticks 200000");
    let report = outcome.json();
    assert!(report["complete"] == false && report["ticks"].as_u64().unwrap() < 400_000, "{report}");
    assert!(outcome.faults().is_empty() && outcome.stderr.contains("budget ran out"), "{report}");
}

#[test]
fn a_budget_too_small_for_many_traps_still_confirms_some() {
    let strip = |yard: Yard, x: f32| {
        let trench = [x + 1.2, -HALF, x + 2.0, HALF];
        let cells = (0..3).map(|row| [trench[0], -HALF + row as f32 * 4.0, trench[2], -HALF + row as f32 * 4.0 + 1.0]);
        let yard = yard.floor([x, -HALF, trench[0], HALF], 0.0);
        cells.fold(yard, |yard, pit| {
            yard.walls(pit, [-3.0, 0.0]).floor(pit, -3.0).floor([pit[0], pit[3], pit[2], pit[3] + 3.0], 0.0)
        })
    };
    let outcome = [-5.0, -3.0, -1.0, 1.0, 3.0].into_iter().fold(Yard::shell(), strip).check("--max-ticks 3000000");
    assert!(outcome.json()["complete"] == false && !outcome.faults().is_empty(), "{}", outcome.stdout);
    assert!(outcome.faults().iter().all(|fault| fault["kind"] == "stuck"), "{}", outcome.stdout);
}

#[test]
fn the_only_fault_of_the_course_is_its_pit_and_it_replays_among_moving_solids() {
    let outcome = surefoot(&[], &["check", "course", "--json", "--max-ticks", "1500000"]);
    outcome.assert_faults(&[("fall_out", [20.0, 0.0, 19.0])], 10.5);
    assert!(outcome.replay(0)[1] < -20.0);
}
