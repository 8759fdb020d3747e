//! The results, for people and for programs.

use std::collections::BTreeMap;

use serde::Serialize;

use super::race::Outcome;
use super::workload::Case;

#[derive(Serialize)]
pub struct Row {
    workload: &'static str,
    clients: usize,
    entities: usize,
    /// For one snapshot to all clients.
    ours_ns: f64,
    peers_ns: BTreeMap<&'static str, f64>,
    /// Ours, with all headers, arrivals and removals. `None` if nothing moves.
    bytes_per_update: Option<f64>,
    contenders: Vec<Outcome>,
}

impl Row {
    /// Ours is the first of the `contenders`.
    pub fn new(case: Case, contenders: Vec<Outcome>) -> Self {
        Self {
            workload: case.name,
            clients: case.clients,
            entities: case.entities,
            ours_ns: contenders[0].ms * 1e6,
            peers_ns: contenders[1..].iter().map(|peer| (peer.name, peer.ms * 1e6)).collect(),
            bytes_per_update: bytes_per_update(&contenders[0]),
            contenders,
        }
    }
}

fn bytes_per_update(outcome: &Outcome) -> Option<f64> {
    (outcome.updates > 0.0).then(|| outcome.bytes / outcome.updates)
}

pub fn json(rows: &[Row]) -> String {
    serde_json::json!({ "rows": rows }).to_string()
}

pub fn table(rows: &[Row]) -> String {
    let mut lines =
        vec!["workload     contender  ms/snapshot  vs ours  ns/pair    pairs  updates  bytes/update".to_owned()];
    for Row { workload, contenders, .. } in rows {
        for outcome @ Outcome { name, ms, pairs, updates, .. } in contenders {
            let (ratio, ns) = (ms / contenders[0].ms, ms * 1e6 / pairs);
            let bytes = bytes_per_update(outcome).map_or("-".to_owned(), |bytes| format!("{bytes:.2}"));
            lines.push(format!(
                "{workload:<12} {name:<9} {ms:>12.2} {ratio:>7.1}x {ns:>8.1} {pairs:>8.0} {updates:>8.0} {bytes:>13}"
            ));
        }
    }
    lines.join("\n")
}
