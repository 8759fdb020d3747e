use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::check;
use crate::{Outcome, surefoot};

const NO_WALL_JUMPS: &str = "--platformer-wall-jump-speed 0";

/// A room of 640 by 200 pixels, whose floor is at 0 and has a gap. A `depth` gives the gap a bottom.
fn room(layer: &str, [left, right]: [f32; 2], depth: Option<f32>, more: &str) -> String {
    let mut boxes = vec![[-16.0, -216.0, 672.0, 16.0], [-16.0, -200.0, 16.0, 200.0], [640.0, -200.0, 16.0, 200.0]];
    boxes.extend([[0.0, 0.0, left, 200.0], [right, 0.0, 640.0 - right, 200.0]]);
    boxes.extend(depth.map(|depth| [left, depth, right - left, 16.0]));
    let object =
        |[x, y, width, height]: &[f32; 4]| format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
    format!(
        r#"<map orientation="orthogonal" width="40" height="30" tilewidth="16" tileheight="16">
        <objectgroup name="{layer}">{}</objectgroup>
        <objectgroup name="Things"><object name="player" x="40" y="0"/>{more}</objectgroup></map>"#,
        boxes.iter().map(object).collect::<String>()
    )
}

#[track_caller]
fn check_room(gap: [f32; 2], depth: Option<f32>, more: &str, flags: &str) -> Outcome {
    check("room.tmx", &room("Collision", gap, depth, more), flags)
}

#[test]
fn any_gap_that_a_body_fits_is_one_fault_and_a_narrower_one_none() {
    let mut random = Pcg32::seed_from_u64(1);
    for width in [12.5, 13.0, 16.0, 48.0, 150.0] {
        let left = random.random_range(100.0..450.0);
        let outcome = check_room([left, left + width], None, "", "");
        outcome.assert_faults(&[("fall_out", [left + width / 2.0, 0.0])], 12.0);
        assert!(outcome.replay(0)[1] > 1000.0);
    }
    check_room([300.0, 311.5], None, "", "").assert_sound();
}

#[test]
fn a_pit_is_a_trap_unless_a_jump_a_wall_jump_or_a_shelf_gets_out() {
    let pit = |more, flags: &str| check_room([300.0, 364.0], Some(100.0), more, flags);
    let outcome = pit("", NO_WALL_JUMPS);
    outcome.assert_faults(&[("stuck", [332.0, 100.0])], 12.0);
    assert!((outcome.replay(0)[1] - 88.0).abs() < 0.5);

    pit("", "").assert_sound();
    pit("", &format!("{NO_WALL_JUMPS} --platformer-jump-height 104")).assert_sound();
    pit(r#"<object name="one_way" x="300" y="50" width="64" height="4"/>"#, NO_WALL_JUMPS).assert_sound();
}

#[test]
fn a_spawn_in_a_wall_is_a_fault_and_one_in_a_shelf_is_not() {
    let more = r#"<object name="player" x="200" y="60"/><object name="one_way" x="20" y="-14" width="64" height="4"/>"#;
    let outcome = check_room([300.0, 332.0], Some(16.0), more, "");
    outcome.assert_faults(&[("spawn_in_solid", [200.0, 60.0])], 0.0);
    outcome.replay(0);
}

#[test]
fn a_scenario_carries_the_flags_of_its_map_and_its_scaled_settings() {
    let more = r#"<object name="gate" x="500" y="0"/><object name="plank" x="380" y="-20" width="80" height="4"/>"#;
    let flags = "--solid rocks --one-way plank --spawn gate --scale 1.5 --platformer-run-speed 120";
    let outcome = check("room.tmx", &room("Rocks", [300.0, 364.0], None, more), flags);
    outcome.assert_faults(&[("fall_out", [332.0, 0.0])], 12.0);
    assert!(outcome.replay(0)[1] > 1000.0);
}

#[test]
fn every_fall_from_the_course_replays_and_only_wall_jumps_reach_its_ends() {
    let outcome = surefoot(&[], &["check", "course2d", "--json"]);
    assert_eq!(outcome.faults().len(), 6, "{}", outcome.stdout);
    (0..6).for_each(|index| assert!(outcome.replay(index)[1] > 1000.0));
    assert_eq!(surefoot(&[], &["check", "course2d", "--json", "--platformer-preset", "default"]).faults().len(), 4);
}
