//! What `demo` and `bots` both report: all that clients know by themselves.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Serialize;
use surefoot::net::{self, ClientStats, Correction, Diagnosis};
use surefoot::wire::Value;
use surefoot_games::Playing;

pub(crate) type Row = (&'static str, String);

/// One client at the end of its match.
pub(crate) struct Account {
    stats: ClientStats,
    predicted_ticks: u64,
    replayed_ticks: u64,
    distance: f64,
    first_unexplained: Option<Correction>,
    tick_rate: u32,
}

/// The bytes of all the clients, down and up.
pub(crate) struct Traffic {
    pub(crate) netcode: [u64; 2],
    pub(crate) transport: [u64; 2],
}

#[derive(Serialize)]
pub(crate) struct ClientsReport {
    pub(crate) clients: usize,
    pub(crate) seconds: f64,
    predicted_ticks: u64,
    predictions_checked: u64,
    replayed_ticks: u64,
    pub(crate) distance_per_client_second: f64,
    corrections: Corrections,
    first_unexplained: Option<Unexplained>,
    bytes_down_per_client_second: f64,
    bytes_up_per_client_second: f64,
    transport_bytes_down_per_client_second: f64,
    transport_bytes_up_per_client_second: f64,
    /// How many clients have each verdict at the end.
    diagnoses: BTreeMap<String, usize>,
    /// The words of one that has the commonest.
    diagnosis: Option<String>,
    #[serde(skip)]
    client_seconds: f64,
    #[serde(skip)]
    fault: Option<Correction>,
}

#[derive(Serialize)]
pub(crate) struct Corrections {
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

impl Account {
    pub(crate) fn of<I: Value>(bot: &mut impl Playing<I>) -> Self {
        let (stats, tick_rate, progress) = (bot.client().stats(), bot.client().settings().tick_rate, bot.progress());
        let (predicted_ticks, replayed_ticks) = (progress.predicted_ticks, progress.replayed_ticks);
        let first_unexplained = progress.first_unexplained.cloned();
        Self { stats, predicted_ticks, replayed_ticks, distance: progress.distance, first_unexplained, tick_rate }
    }

    pub(crate) fn sum(accounts: &[Self], count: fn(&ClientStats) -> u64) -> u64 {
        accounts.iter().map(|account| count(&account.stats)).sum()
    }
}

impl ClientsReport {
    pub(crate) fn new(seconds: f64, accounts: &[Account], traffic: Traffic, diagnosed: &[Diagnosis]) -> Self {
        let predicted_ticks = accounts.iter().map(|account| account.predicted_ticks).sum::<u64>();
        // Early clients play while late ones still join, so rates go by the time that each really played.
        let client_seconds =
            predicted_ticks.max(1) as f64 / accounts.first().map_or(1.0, |first| first.tick_rate.into());
        let rates = |totals: [u64; 2]| totals.map(|total| total as f64 / client_seconds);
        let ([down, up], [transport_down, transport_up]) = (rates(traffic.netcode), rates(traffic.transport));
        let alike = |one: &Diagnosis| diagnosed.iter().filter(|other| other.verdict == one.verdict).count();
        let (fault, mut corrections) =
            (accounts.iter().find_map(|account| account.first_unexplained.clone()), net::Corrections::default());
        accounts.iter().for_each(|account| corrections += account.stats.corrections);
        Self {
            clients: accounts.len(),
            seconds,
            predicted_ticks,
            predictions_checked: Account::sum(accounts, |stats| stats.predictions_checked),
            replayed_ticks: accounts.iter().map(|account| account.replayed_ticks).sum(),
            distance_per_client_second: accounts.iter().map(|account| account.distance).sum::<f64>() / client_seconds,
            corrections: corrections.into(),
            first_unexplained: fault.clone().map(Unexplained::from),
            bytes_down_per_client_second: down,
            bytes_up_per_client_second: up,
            transport_bytes_down_per_client_second: transport_down,
            transport_bytes_up_per_client_second: transport_up,
            diagnoses: diagnosed.iter().map(|one| (one.verdict.to_string(), alike(one))).collect(),
            diagnosis: diagnosed.iter().max_by_key(|one| alike(one)).map(Diagnosis::to_string),
            client_seconds,
            fault,
        }
    }

    /// A total, for one client and one second.
    pub(crate) fn rate(&self, total: u64) -> f64 {
        total as f64 / self.client_seconds
    }

    /// `interference` says what the server's own changes are, and `update` is the row on an entity's update.
    pub(crate) fn to_text(
        &self,
        setting: impl IntoIterator<Item = Row>,
        interference: &str,
        update: Option<String>,
    ) -> String {
        let Self { predicted_ticks, predictions_checked, corrections, .. } = self;
        let verdicts = self.diagnoses.iter().map(|(verdict, clients)| format!("{verdict} on {clients} of the links"));
        let traffic = |netcode: f64, transport: f64| {
            let extra =
                if transport > 0.0 { format!(", and {:.1} of transport", transport / 1e3) } else { String::new() };
            format!("{:.1} kB/s a client{extra}", netcode / 1e3)
        };
        let results = [
            ("prediction", format!("{predicted_ticks} ticks, {predictions_checked} states compared with the server")),
            ("corrections", format!("{} from late input", corrections.late_input)),
            ("", format!("{} from the server's own changes{interference}", corrections.interference)),
            ("", format!("{} unexplained", corrections.unexplained)),
            ("down", traffic(self.bytes_down_per_client_second, self.transport_bytes_down_per_client_second)),
            ("up", traffic(self.bytes_up_per_client_second, self.transport_bytes_up_per_client_second)),
        ];
        let rows = setting.into_iter().chain(results).chain(update.map(|update| ("update", update)));
        format!("{}\n{}", table(rows.chain([("diagnosis", verdicts.collect::<Vec<_>>().join(", "))])), self.verdict())
    }

    /// Fails if a correction was unexplained.
    pub(crate) fn judge(&self) -> Result<()> {
        self.fault.as_ref().map_or(Ok(()), |correction| bail!("a prediction was {correction}"))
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

pub(crate) fn table(rows: impl IntoIterator<Item = Row>) -> String {
    rows.into_iter().map(|(label, value)| format!("{label:<12} {value}\n")).collect()
}

impl From<net::Corrections> for Corrections {
    fn from(net::Corrections { late_input, interference, unexplained, .. }: net::Corrections) -> Self {
        Self { late_input, interference, unexplained }
    }
}

impl From<Correction> for Unexplained {
    fn from(Correction { tick, field, predicted, actual, .. }: Correction) -> Self {
        Self { tick: tick.0, field, predicted, actual }
    }
}
