//! What a demo measured, for programs and for people.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use surefoot::net::{ClientStats, Correction, Diagnosis};
use surefoot_games::{Game, Hosting, Playing, Progress};

use super::Args;
use super::game::{Match, OwnKeys, Referee};
use super::network::Network;

#[derive(Serialize)]
pub(super) struct Report<Keys> {
    clients: usize,
    seconds: f64,
    predicted_ticks: u64,
    predictions_checked: u64,
    replayed_ticks: u64,
    distance_per_client_second: f64,
    #[serde(flatten)]
    of_game: Keys,
    corrections: Corrections,
    first_unexplained: Option<Unexplained>,
    bytes_down_per_client_second: f64,
    bytes_up_per_client_second: f64,
    transport_bytes_down_per_client_second: f64,
    transport_bytes_up_per_client_second: f64,
    header_bytes_per_client_second: f64,
    owner_state_bytes_per_client_second: f64,
    bytes_per_entity_update: f64,
    deferred_updates: u64,
    /// How many clients have each verdict at the end.
    diagnoses: BTreeMap<String, usize>,
    /// The words of one that has the commonest.
    diagnosis: Option<String>,
    wall_seconds: f64,
}

#[derive(Serialize)]
struct Corrections {
    late_input: u64,
    interference: u64,
    unexplained: u64,
}

#[derive(Serialize)]
struct Unexplained {
    tick: u64,
    field: String,
    predicted: String,
    actual: String,
}

impl<Keys: OwnKeys> Report<Keys> {
    pub(super) fn new<G: Game>(
        args: &Args,
        of_game: Keys,
        Match { host, bots, .. }: &mut Match<G>,
        network: &Network,
        wall_time: Duration,
    ) -> Self {
        let host = host.server();
        let clients: Vec<_> =
            bots.iter_mut().map(Playing::client).map(|client| (client.id(), client.stats())).collect();
        let progress: Vec<Progress> = bots.iter().map(Playing::progress).collect();
        let sum = |count: fn(&ClientStats) -> u64| clients.iter().map(|(_, stats)| count(stats)).sum::<u64>();
        let (server, predicted_ticks) = (host.stats(), progress.iter().map(|bot| bot.predicted_ticks).sum::<u64>());
        // Early clients play while late ones still join, so rates go by the time that each really played.
        let client_seconds = predicted_ticks.max(1) as f64 / f64::from(host.settings().tick_rate);
        let rate = |total: u64| total as f64 / client_seconds;
        let [transport_down, transport_up] = network.overhead();
        let diagnosed: Vec<Diagnosis> = clients.iter().filter_map(|&(id, _)| host.diagnose(id?)).collect();
        let alike = |one: &Diagnosis| diagnosed.iter().filter(|other| other.verdict == one.verdict).count();
        Self {
            clients: bots.len(),
            seconds: args.seconds.as_secs_f64(),
            predicted_ticks,
            predictions_checked: sum(|stats| stats.predictions_checked),
            replayed_ticks: progress.iter().map(|bot| bot.replayed_ticks).sum(),
            distance_per_client_second: progress.iter().map(|bot| bot.distance).sum::<f64>() / client_seconds,
            of_game,
            corrections: Corrections {
                late_input: sum(|stats| stats.corrections.late_input),
                interference: sum(|stats| stats.corrections.interference),
                unexplained: sum(|stats| stats.corrections.unexplained),
            },
            first_unexplained: progress.iter().find_map(|bot| bot.first_unexplained).cloned().map(Unexplained::from),
            bytes_down_per_client_second: rate(server.traffic.bytes_sent),
            bytes_up_per_client_second: rate(sum(|stats| stats.traffic.bytes_sent)),
            transport_bytes_down_per_client_second: rate(transport_down),
            transport_bytes_up_per_client_second: rate(transport_up),
            header_bytes_per_client_second: rate(server.snapshot_bits.headers / 8),
            owner_state_bytes_per_client_second: rate(server.snapshot_bits.owner_state / 8),
            bytes_per_entity_update: server.bytes_per_entity_update(),
            deferred_updates: server.deferred,
            diagnoses: diagnosed.iter().map(|one| (one.verdict.to_string(), alike(one))).collect(),
            diagnosis: diagnosed.iter().max_by_key(|one| alike(one)).map(Diagnosis::to_string),
            wall_seconds: wall_time.as_secs_f64(),
        }
    }

    pub(super) fn to_text<G: Game, R: Referee<G>>(&self, args: &Args, game: &G) -> String {
        let Self { clients, seconds, predicted_ticks, predictions_checked, .. } = self;
        let Corrections { late_input, interference, unexplained } = self.corrections;
        let Args { rtt, jitter, loss, simulated, .. } = args;
        let way = if *simulated { "simulated" } else { "UDP on loopback" };
        let bursts = args.burst.map(|length| format!(", in bursts of {length} ms")).unwrap_or_default();
        let verdicts = self.diagnoses.iter().map(|(verdict, clients)| format!("{verdict} on {clients} of the links"));
        let traffic = |netcode: f64, transport: f64| {
            let extra = if *simulated { String::new() } else { format!(", and {:.1} of transport", transport / 1e3) };
            format!("{:.1} kB/s a client{extra}", netcode / 1e3)
        };
        let setting = [
            ("match", format!("{clients} predicted clients for {seconds} s on {}", R::place(game, args))),
            ("link", format!("{way}: {rtt} ms round trip, {jitter} ms jitter, {loss}% loss each way{bursts}")),
        ];
        let results = [
            ("prediction", format!("{predicted_ticks} ticks, {predictions_checked} states compared with the server")),
            ("corrections", format!("{late_input} from late input")),
            ("", format!("{interference} from the server's own changes: {}", R::INTERFERENCE)),
            ("", format!("{unexplained} unexplained")),
            ("down", traffic(self.bytes_down_per_client_second, self.transport_bytes_down_per_client_second)),
            ("up", traffic(self.bytes_up_per_client_second, self.transport_bytes_up_per_client_second)),
            ("update", format!("{:.1} bytes for each {}", self.bytes_per_entity_update, R::UPDATED)),
            ("diagnosis", verdicts.collect::<Vec<_>>().join(", ")),
        ];
        let rows = setting.into_iter().chain(self.of_game.rows(self.distance_per_client_second)).chain(results);
        let table: String = rows.map(|(label, value)| format!("{label:<12} {value}\n")).collect();
        format!("{table}\n{}", self.verdict())
    }

    fn verdict(&self) -> String {
        match (&self.first_unexplained, self.corrections.late_input) {
            (Some(Unexplained { tick, field, predicted, actual }), _) => {
                format!("FAULT: at tick {tick} a client had {field} = {predicted}, and the server {actual}.")
            }
            _ if self.predictions_checked == 0 => "Too short to tell: no prediction was compared.".to_owned(),
            (None, 0) => "OK: both ends computed the same bits, and the link caused no correction.".to_owned(),
            (None, _) => "OK: both ends computed the same bits from the same inputs.".to_owned(),
        }
    }
}

impl From<Correction> for Unexplained {
    fn from(Correction { tick, field, predicted, actual, .. }: Correction) -> Self {
        Self { tick: tick.0, field, predicted, actual }
    }
}
