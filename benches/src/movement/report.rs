//! The results, for people and for programs.

use std::collections::BTreeMap;

use serde::Serialize;

use super::race::Outcome;

#[derive(Serialize)]
pub struct Row {
    workload: String,
    /// Triangles, or in 2D tiles.
    pieces: usize,
    ours_ns: f64,
    peers_ns: BTreeMap<&'static str, f64>,
    contenders: Vec<Outcome>,
}

impl Row {
    /// Ours is the first of the `contenders`.
    pub fn new(workload: &str, pieces: usize, contenders: Vec<Outcome>) -> Self {
        Self {
            workload: workload.to_owned(),
            pieces,
            ours_ns: contenders[0].ns,
            peers_ns: contenders[1..].iter().map(|peer| (peer.name, peer.ns)).collect(),
            contenders,
        }
    }
}

pub fn json(rows: &[Row]) -> String {
    serde_json::json!({ "rows": rows }).to_string()
}

pub fn table(rows: &[Row]) -> String {
    let mut lines = vec!["workload     contender   ns/tick  vs ours   m/s  on ground  falls  configuration".to_owned()];
    for Row { workload, ours_ns, contenders, .. } in rows {
        for Outcome { name, configuration, ns, distance_per_second: speed, ground_share, falls } in contenders {
            let (ratio, percent) = (ns / ours_ns, ground_share * 100.0);
            lines.push(format!(
                "{workload:<12} {name:<9} {ns:>9.0} {ratio:>7.1}x {speed:>5.2} {percent:>9.1}% {falls:>6}  {configuration}"
            ));
        }
    }
    lines.join("\n")
}
