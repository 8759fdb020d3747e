//! What a demo measured, for programs and for people.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use surefoot::net::{ClientStats, Correction, Diagnosis};
use surefoot_games::shooter::{Bot, Host, Usage};

use super::Args;
use super::network::Network;
use super::shots::Shots;

#[derive(Serialize)]
pub(super) struct Report {
    clients: usize,
    seconds: f64,
    predicted_ticks: u64,
    predictions_checked: u64,
    replayed_ticks: u64,
    distance_per_client_second: f64,
    respawns: u64,
    knock_backs: u64,
    shots: Shots,
    projectiles: Projectiles,
    /// Of all players together.
    seconds_spent: SecondsSpent,
    launches: u64,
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
struct Projectiles {
    confirmed: u64,
    adjusted: u64,
    rejected: u64,
}

#[derive(Serialize)]
struct SecondsSpent {
    on_platforms: f64,
    on_turntables: f64,
    on_ice: f64,
    on_ladders: f64,
    swimming: f64,
    sliding: f64,
    in_third_person: f64,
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

impl Report {
    pub(super) fn new(
        args: &Args,
        host: &Host,
        bots: &[Bot],
        network: &Network,
        shots: Shots,
        wall_time: Duration,
    ) -> Self {
        let sum = |count: fn(ClientStats) -> u64| bots.iter().map(|bot| count(bot.client.stats())).sum::<u64>();
        let counted = |count: fn(&Usage) -> u64| bots.iter().map(|bot| count(bot.usage())).sum::<u64>();
        let (server, predicted_ticks) = (host.server.stats(), counted(|usage| usage.predicted_ticks));
        // Early clients play while late ones still join, so rates go by the time that each really played.
        let client_seconds = predicted_ticks.max(1) as f64 / f64::from(host.server.settings().tick_rate);
        let rate = |total: u64| total as f64 / client_seconds;
        let used = |amount: fn(&Usage) -> f64| bots.iter().map(|bot| amount(bot.usage())).sum::<f64>();
        let [transport_down, transport_up] = network.overhead();
        let diagnosed: Vec<Diagnosis> = bots.iter().filter_map(|bot| host.server.diagnose(bot.client.id()?)).collect();
        let alike = |one: &Diagnosis| diagnosed.iter().filter(|other| other.verdict == one.verdict).count();
        Self {
            clients: bots.len(),
            seconds: args.seconds.as_secs_f64(),
            predicted_ticks,
            predictions_checked: sum(|stats| stats.predictions_checked),
            replayed_ticks: counted(|usage| usage.replayed_ticks),
            distance_per_client_second: used(|usage| usage.metres) / client_seconds,
            respawns: host.respawns(),
            knock_backs: host.knock_backs(),
            shots,
            projectiles: Projectiles {
                confirmed: sum(|stats| stats.spawns_confirmed),
                adjusted: sum(|stats| stats.spawns_adjusted),
                rejected: sum(|stats| stats.spawns_rejected),
            },
            seconds_spent: SecondsSpent {
                on_platforms: used(|usage| usage.on_platforms),
                on_turntables: used(|usage| usage.on_turntables),
                on_ice: used(|usage| usage.on_ice),
                on_ladders: used(|usage| usage.on_ladders),
                swimming: used(|usage| usage.swimming),
                sliding: used(|usage| usage.sliding),
                in_third_person: used(|usage| usage.in_third_person),
            },
            launches: counted(|usage| usage.launches),
            corrections: Corrections {
                late_input: sum(|stats| stats.corrections.late_input),
                interference: sum(|stats| stats.corrections.interference),
                unexplained: sum(|stats| stats.corrections.unexplained),
            },
            first_unexplained: bots.iter().find_map(Bot::first_unexplained).cloned().map(Unexplained::from),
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

    pub(super) fn to_text(&self, args: &Args) -> String {
        let Self { clients, seconds, predicted_ticks, predictions_checked, respawns, launches, knock_backs, .. } = self;
        let Projectiles { confirmed, adjusted, rejected } = self.projectiles;
        let Corrections { late_input, interference, unexplained } = self.corrections;
        let (level, speed) = (args.level.display(), self.distance_per_client_second);
        let Args { rtt, jitter, loss, simulated, .. } = args;
        let way = if *simulated { "simulated" } else { "UDP on loopback" };
        let bursts = args.burst.map(|length| format!(", in bursts of {length} ms")).unwrap_or_default();
        let verdicts = self.diagnoses.iter().map(|(verdict, clients)| format!("{verdict} on {clients} of the links"));
        let traffic = |netcode: f64, transport: f64| {
            let extra = if *simulated { String::new() } else { format!(", and {:.1} of transport", transport / 1e3) };
            format!("{:.1} kB/s a client{extra}", netcode / 1e3)
        };
        let rows = [
            ("match", format!("{clients} predicted clients for {seconds} s on {level}")),
            ("link", format!("{way}: {rtt} ms round trip, {jitter} ms jitter, {loss}% loss each way{bursts}")),
            ("movement", format!("{speed:.1} m/s a player, {respawns} respawns, {launches} launches")),
            ("seconds", self.seconds_spent.to_text()),
            ("shots", self.shots.to_text()),
            (
                "rockets",
                format!("{confirmed} confirmed ({adjusted} adjusted), {rejected} rejected, {knock_backs} knock-backs"),
            ),
            ("prediction", format!("{predicted_ticks} ticks, {predictions_checked} states compared with the server")),
            ("corrections", format!("{late_input} from late input")),
            ("", format!("{interference} from the server's own changes: respawns and knock-backs")),
            ("", format!("{unexplained} unexplained")),
            ("down", traffic(self.bytes_down_per_client_second, self.transport_bytes_down_per_client_second)),
            ("up", traffic(self.bytes_up_per_client_second, self.transport_bytes_up_per_client_second)),
            ("update", format!("{:.1} bytes for each other player that moved", self.bytes_per_entity_update)),
            ("diagnosis", verdicts.collect::<Vec<_>>().join(", ")),
        ];
        let table = rows.map(|(label, value)| format!("{label:<12} {value}")).join("\n");
        format!("{table}\n\n{}", self.verdict())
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

impl SecondsSpent {
    fn to_text(&self) -> String {
        let all = [
            (self.in_third_person, "in third person"),
            (self.on_platforms + self.on_turntables, "riding"),
            (self.on_ice, "on ice"),
            (self.on_ladders, "climbing"),
            (self.swimming, "swimming"),
            (self.sliding, "sliding"),
        ];
        all.map(|(seconds, what)| format!("{seconds:.0} {what}")).join(", ")
    }
}
