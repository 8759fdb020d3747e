//! What a demo measured, for programs and for people.

use std::time::Duration;

use serde::Serialize;
use surefoot_games::{Game, Hosting, Playing};

use super::Args;
use super::game::{Match, OwnKeys, Referee};
use super::network::Network;
use crate::report::{Account, ClientsReport, Traffic};

#[derive(Serialize)]
pub(super) struct Report<Keys> {
    #[serde(flatten)]
    pub(super) of_clients: ClientsReport,
    #[serde(flatten)]
    of_game: Keys,
    header_bytes_per_client_second: f64,
    owner_state_bytes_per_client_second: f64,
    bytes_per_entity_update: f64,
    deferred_updates: u64,
    wall_seconds: f64,
}

impl<Keys: OwnKeys> Report<Keys> {
    pub(super) fn new<G: Game>(
        args: &Args,
        of_game: Keys,
        Match { host, bots, .. }: &mut Match<G>,
        network: &Network,
        wall_time: Duration,
    ) -> Self {
        let (server, accounts) = (host.server().stats(), bots.iter_mut().map(Account::of).collect::<Vec<_>>());
        let netcode = [server.traffic.bytes_sent, Account::sum(&accounts, |stats| stats.traffic.bytes_sent)];
        let diagnosed: Vec<_> = bots.iter_mut().filter_map(|bot| host.server().diagnose(bot.client().id()?)).collect();
        let traffic = Traffic { netcode, transport: network.overhead() };
        let of_clients = ClientsReport::new(args.seconds.as_secs_f64(), &accounts, traffic, &diagnosed);
        Self {
            of_game,
            header_bytes_per_client_second: of_clients.rate(server.snapshot_bits.headers / 8),
            owner_state_bytes_per_client_second: of_clients.rate(server.snapshot_bits.owner_state / 8),
            bytes_per_entity_update: server.bytes_per_entity_update(),
            deferred_updates: server.deferred,
            wall_seconds: wall_time.as_secs_f64(),
            of_clients,
        }
    }

    pub(super) fn to_text<G: Game, R: Referee<G>>(&self, args: &Args, game: &G) -> String {
        let ClientsReport { clients, seconds, distance_per_client_second: speed, .. } = self.of_clients;
        let Args { rtt, jitter, loss, simulated, .. } = args;
        let way = if *simulated { "simulated" } else { "UDP on loopback" };
        let bursts = args.burst.map(|length| format!(", in bursts of {length} ms")).unwrap_or_default();
        let setting = [
            ("match", format!("{clients} predicted clients for {seconds} s on {}", R::place(game, args))),
            ("link", format!("{way}: {rtt} ms round trip, {jitter} ms jitter, {loss}% loss each way{bursts}")),
        ];
        let update = format!("{:.1} bytes for each {}", self.bytes_per_entity_update, R::UPDATED);
        let setting = setting.into_iter().chain(self.of_game.rows(speed));
        self.of_clients.to_text(setting, &format!(": {}", R::INTERFERENCE), Some(update))
    }
}
