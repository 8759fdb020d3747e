//! How a client is doing. The web playground has this file too.

use serde_json::json;
use surefoot::net::{Client, Status};
use surefoot::wire::Value;

/// With its reason, if it is over.
pub(crate) fn status(client: &Client<impl Value>) -> Vec<String> {
    let (status, reason) = match client.status() {
        Status::Connecting => ("connecting", String::new()),
        Status::Playing => ("playing", String::new()),
        Status::Refused(mismatch) => ("refused", format!("the server refused this client: {mismatch}")),
        Status::TimedOut => ("timedOut", "the server does not answer".to_owned()),
        _ => ("disconnected", "the connection was closed".to_owned()),
    };
    vec![status.to_owned(), reason]
}

/// As JSON.
pub(crate) fn stats(client: &Client<impl Value>) -> String {
    let (stats, diagnosis) = (client.stats(), client.diagnose());
    json!({
        "roundTrip": client.round_trip().unwrap_or_default().as_secs_f64(),
        "interpolationDelay": client.interpolation_delay().unwrap_or_default().as_secs_f64(),
        "bytesSent": stats.traffic.bytes_sent,
        "bytesReceived": stats.traffic.bytes_received,
        "datagramsReceived": stats.traffic.datagrams_received,
        "datagramsLost": stats.datagrams_lost,
        "malformed": stats.traffic.malformed,
        "predictedTicks": stats.predicted_ticks,
        "replayedTicks": stats.replayed_ticks,
        "predictionsChecked": stats.predictions_checked,
        "corrections": {
            "lateInput": stats.corrections.late_input,
            "interference": stats.corrections.interference,
            "unexplained": stats.corrections.unexplained,
        },
        "diagnosis": diagnosis.map(|diagnosis| diagnosis.to_string()).unwrap_or_default(),
    })
    .to_string()
}
