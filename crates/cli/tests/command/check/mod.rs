//! `surefoot check`, on levels with faults planted in them.

mod files;
mod planar;
mod planted;
mod spatial;
mod yard;

use serde_json::Value;

use crate::{Outcome, surefoot};

/// Checks one file. The status must say whether there was a fault.
#[track_caller]
fn check(name: &str, level: &str, flags: &str) -> Outcome {
    let args: Vec<_> = ["check", name, "--json"].into_iter().chain(flags.split_whitespace()).collect();
    let outcome = surefoot(&[(name, level.as_bytes())], &args);
    assert_eq!(outcome.status, i32::from(!outcome.faults().is_empty()), "{}", outcome.stderr);
    outcome
}

fn numbers(list: &Value) -> Vec<f32> {
    serde_json::from_value(list.clone()).unwrap()
}

impl Outcome {
    #[track_caller]
    fn faults(&self) -> Vec<Value> {
        self.json()["faults"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn assert_sound(&self) {
        assert!(self.faults().is_empty() && self.json()["complete"] == true, "{}", self.stdout);
    }

    /// Exactly these faults, in this order, each within `reach` of its place on every axis.
    #[track_caller]
    fn assert_faults<const AXES: usize>(&self, expected: &[(&str, [f32; AXES])], reach: f32) {
        let is_as_expected = |(fault, (kind, place)): (&Value, &(&str, [f32; AXES]))| {
            let position: [f32; AXES] = numbers(&fault["position"]).try_into().unwrap();
            fault["kind"] == *kind && position.iter().zip(place).all(|(a, b)| (a - b).abs() <= reach)
        };
        let faults = self.faults();
        let are_all = faults.len() == expected.len() && faults.iter().zip(expected).all(is_as_expected);
        assert!(are_all, "expected {expected:?}: {}", self.stdout);
    }

    /// Traces a fault's scenario from another folder, and returns where it ends, which must be exactly as reported.
    #[track_caller]
    fn replay(&self, index: usize) -> Vec<f32> {
        let fault = &self.faults()[index];
        let file = self.folder.path().join(fault["scenario"].as_str().unwrap());
        let traced = surefoot(&[], &["trace", file.to_str().unwrap()]);
        let last: Value = serde_json::from_str(traced.stdout.lines().last().expect(&traced.stderr)).unwrap();
        assert_eq!(last["position"], fault["scenario_end"]);
        numbers(&last["position"])
    }
}
