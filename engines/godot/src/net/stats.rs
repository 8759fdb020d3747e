//! The library's counters as dictionaries.

use godot::prelude::*;
use surefoot::net::{Client, ClientId, Diagnosis, Server};

use super::plan::Input;
use crate::report::Outcome;

macro_rules! counters {
    ($($source:expr => $($name:ident)+;)+) => {{
        let mut counters = VarDictionary::new();
        $($(counters.set(stringify!($name), $source.$name as i64);)+)+
        counters
    }};
}

pub(super) fn of_client(client: &Client<Input>) -> VarDictionary {
    let stats = client.stats();
    let mut counters = counters! {
        stats.traffic => bytes_sent bytes_received datagrams_sent datagrams_received malformed;
        stats.corrections => late_input interference unexplained;
        stats => datagrams_lost predicted_ticks replayed_ticks predictions_checked spawns_confirmed spawns_rejected;
    };
    counters.set("round_trip", client.round_trip().unwrap_or_default().as_secs_f64());
    counters.set("interpolation_delay", client.interpolation_delay().unwrap_or_default().as_secs_f64());
    with_diagnosis(counters, client.diagnose())
}

/// Of one client, or of all.
pub(super) fn of_server(server: &Server<Input>, client: Option<ClientId>) -> Outcome<VarDictionary> {
    let stats =
        client.map_or(Some(server.stats()), |client| server.stats_of(client)).ok_or("there is no such client")?;
    let mut counters = counters! {
        stats.traffic => bytes_sent bytes_received datagrams_sent datagrams_received malformed;
        stats => datagrams_lost snapshots entity_updates deferred over_budget inputs_run inputs_guessed;
    };
    counters.set("round_trip", client.and_then(|client| server.round_trip(client)).unwrap_or_default().as_secs_f64());
    Ok(with_diagnosis(counters, client.and_then(|client| server.diagnose(client))))
}

fn with_diagnosis(mut counters: VarDictionary, diagnosis: Option<Diagnosis>) -> VarDictionary {
    counters.set("diagnosis", diagnosis.map(|diagnosis| diagnosis.to_string()).unwrap_or_default());
    counters
}
