//! The library's counters as dictionaries.

use godot::prelude::*;
use surefoot::net::{Client, ClientId, Diagnosis, MessageStats, Server, Verdict};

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
        stats.traffic => bytes_sent bytes_received datagrams_sent datagrams_received malformed stale throttled;
        stats.corrections => late_input interference unexplained;
        stats => datagrams_lost predicted_ticks replayed_ticks predictions_checked spawns_confirmed spawns_rejected;
        stats => out_of_range;
    };
    counters.set("round_trip", client.round_trip().unwrap_or_default().as_secs_f64());
    counters.set("interpolation_delay", client.interpolation_delay().unwrap_or_default().as_secs_f64());
    finish(counters, stats.messages, client.diagnose())
}

/// Of one client, or of all.
pub(super) fn of_server(server: &Server<Input>, client: Option<ClientId>) -> Outcome<VarDictionary> {
    let stats =
        client.map_or(Some(server.stats()), |client| server.stats_of(client)).ok_or("there is no such client")?;
    let mut counters = counters! {
        stats.traffic => bytes_sent bytes_received datagrams_sent datagrams_received malformed stale throttled;
        stats => datagrams_lost snapshots entity_updates deferred over_budget inputs_run inputs_guessed;
        stats => ticks_waited spawns_refused out_of_range;
        stats.corrections => late_input interference unexplained;
    };
    counters.set("longest_wait", stats.longest_wait.as_secs_f64());
    counters.set("round_trip", client.and_then(|client| server.round_trip(client)).unwrap_or_default().as_secs_f64());
    Ok(finish(counters, stats.messages, client.and_then(|client| server.diagnose(client))))
}

/// Adds what both ends have alike.
fn finish(mut counters: VarDictionary, messages: MessageStats, diagnosis: Option<Diagnosis>) -> VarDictionary {
    let of_messages = counters! { messages => sent refused resent bytes_sent received invalid dropped; };
    of_messages.iter_shared().for_each(|(name, count)| counters.set(&format!("messages_{name}").to_variant(), &count));
    let verdict = match diagnosis.as_ref().map(|diagnosis| diagnosis.verdict) {
        Some(Verdict::Healthy) => "healthy",
        Some(Verdict::Determinism) => "determinism",
        Some(Verdict::Clock) => "clock",
        Some(Verdict::Bandwidth) => "bandwidth",
        Some(Verdict::Loss) => "loss",
        _ => "",
    };
    counters.set("verdict", &StringName::from(verdict));
    counters.set("diagnosis", diagnosis.map(|diagnosis| diagnosis.to_string()).unwrap_or_default());
    counters
}
