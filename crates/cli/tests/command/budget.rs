use crate::demo::{demo, number};
use crate::{Outcome, surefoot};

const DOWN: &str = "bytes_down_per_client_second";
const UP: &str = "bytes_up_per_client_second";

fn budget(flags: &str) -> Outcome {
    surefoot(&[], &format!("budget {flags}").split_whitespace().collect::<Vec<_>>())
}

#[test]
fn the_forecast_is_within_a_tenth_of_what_a_match_measures_and_the_worst_case_is_above_it() {
    let forecast = budget("--entities 15 --rtt 150 --json").json();
    let measured = demo("--simulated --clients 16 --seconds 30 --rtt 150 --loss 0 --json").json();
    for key in [DOWN, UP] {
        assert!((0.9..1.1).contains(&(number(&forecast[key]) / number(&measured[key]))), "{forecast} {measured}");
        assert!(number(&forecast["worst_case"][key]) > number(&measured[key]), "{forecast} {measured}");
    }
}

#[test]
fn every_flag_moves_the_cost_its_own_way() {
    let usual = budget("--json").json();
    for (flags, key) in [
        ("--tick-rate 120", format!("/{UP}")),
        ("--snapshot-rate 60", format!("/{DOWN}")),
        ("--entities 100", format!("/{DOWN}")),
        ("--rtt 400", format!("/{DOWN}")),
        ("--resolution 0.001", format!("/{DOWN}")),
        ("--world-size 1000000", format!("/worst_case/{DOWN}")),
    ] {
        let dearer = budget(&format!("{flags} --json")).json();
        assert!(number(dearer.pointer(&key).unwrap()) > number(usual.pointer(&key).unwrap()), "{flags}: {dearer}");
    }
    let tight = budget("--budget 3000 --json").json();
    assert_eq!([&usual["fits"], &tight["fits"]], [true, false]);
    assert!(number(&tight["updates_per_second"]) < 15.0, "{tight}");
}

#[test]
fn the_text_says_whether_it_fits_at_the_rate_that_whole_ticks_allow() {
    let text = budget("--tick-rate 11 --snapshot-rate 2").stdout;
    assert!(text.contains("2.2 snapshots a second") && text.contains("It fits") && text.contains("At worst"), "{text}");
}

#[test]
fn a_flag_out_of_range_is_wrong_usage_and_the_range_is_given() {
    for (flags, range) in [
        ("--tick-rate 9", "10..=240"),
        ("--tick-rate 30 --snapshot-rate 31", "from 2 to the tick rate, 30"),
        ("--snapshot-rate 0", "from 2 to the tick rate, 60"),
        ("--snapshot-rate -1", "from 2 to the tick rate, 60"),
        ("--entities -1", "0..=16000"),
        ("--rtt NaN", "from 0 to 1500"),
        ("--budget 999", "1000..=100000000"),
        ("--world-size 10", "from 500 to 1000000"),
        ("--resolution 0", "from 0.001 to 1"),
    ] {
        budget(flags).assert_refused(2, range);
    }
}
