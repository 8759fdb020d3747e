use std::time::Duration;

use super::budget::Budget;
use super::inputs::InputQueue;
use super::outbox::Outbox;
use super::prefetch::prefetch;
use super::receipts::PendingReceipts;
use super::relevance::Outlook;
use super::sent::SentDatagrams;
use super::standing::Standing;
use super::tracked::TrackedList;
use super::turns::Turn;
use crate::allowance::Allowance;
use crate::diagnosis::Chart;
use crate::messages::Mailbox;
use crate::protocol::Rules;
use crate::{ClientId, Direction, Entity, ServerStats, Settings, Tick, Traffic};

/// How many seconds' worth of its rates a client may send at once, as it seems to after the server has stalled.
const BURST_SECONDS: f64 = 2.0;

/// A connected client.
#[derive(Debug)]
pub(super) struct Peer {
    pub(super) stage: Stage,
    /// The uptime of the connection's start or of its last inputs. Hellos do not count, so they cannot hold a place.
    pub(super) last_heard: Duration,
    /// The tick in which a hello was last answered. One answer a tick is enough.
    pub(super) answered: Option<Tick>,
    pub(super) max_datagram: usize,
    pub(super) outbox: Outbox,
    pub(super) datagrams: Allowance,
    pub(super) traffic: Traffic,
}

#[derive(Debug)]
pub(super) enum Stage {
    Unheard,
    Refused,
    /// The handshake matched, and the first inputs have yet to come.
    Welcomed,
    Playing(Box<Player>),
}

/// A client that has joined.
#[derive(Debug)]
pub(super) struct Player {
    pub(super) id: ClientId,
    pub(super) inputs: InputQueue,
    pub(super) owned: Vec<Entity>,
    pub(super) receipts: PendingReceipts,
    pub(super) turn: Turn,
    pub(super) standing: Standing,
    pub(super) outlook: Outlook,
    pub(super) tracked: TrackedList,
    /// The entity index at which the last snapshot ran out of datagrams, or 0.
    pub(super) cut_at: u16,
    pub(super) sent: SentDatagrams,
    pub(super) budget: Budget,
    pub(super) mailbox: Mailbox,
    pub(super) upload: Allowance,
    pub(super) chart: Chart,
    pub(super) stats: ServerStats,
}

impl Peer {
    pub(super) fn new(settings: &Settings, max_datagram: usize, now: Duration) -> Self {
        // Twice the most that a correct client sends: inputs and acknowledgements in each tick, and its messages.
        let rate = 4.0 * f64::from(settings.tick_rate) + f64::from(settings.upload_budget) / 64.0;
        Self {
            stage: Stage::Unheard,
            last_heard: now,
            answered: None,
            max_datagram,
            outbox: Outbox::default(),
            datagrams: Allowance::new(rate, BURST_SECONDS),
            traffic: Traffic::default(),
        }
    }

    pub(super) fn player(&self) -> Option<&Player> {
        match &self.stage {
            Stage::Playing(player) => Some(player),
            _ => None,
        }
    }

    pub(super) fn player_mut(&mut self) -> Option<&mut Player> {
        self.player_and_outbox().map(|(player, _)| player)
    }

    pub(super) fn player_and_outbox(&mut self) -> Option<(&mut Player, &mut Outbox)> {
        match &mut self.stage {
            Stage::Playing(player) => Some((player, &mut self.outbox)),
            _ => None,
        }
    }

    /// Of what a snapshot reads, once the player itself has been fetched.
    pub(super) fn prefetch_snapshot(&self) {
        let Some(player) = self.player() else { return };
        prefetch(&player.standing.owned[..]);
        player.outlook.prefetch();
        player.prefetch_records();
        self.outbox.prefetch();
    }

    pub(super) fn stats(&self) -> ServerStats {
        let of_player = |player: &Player| ServerStats {
            messages: player.mailbox.stats,
            datagrams_lost: player.chart.now.lost.bad,
            ..player.stats
        };
        ServerStats { traffic: self.traffic, ..self.player().map(of_player).unwrap_or_default() }
    }
}

impl Player {
    pub(super) fn new(rules: &Rules, id: ClientId, inputs: InputQueue, turn: Turn, max_datagram: usize) -> Self {
        let settings = &rules.settings;
        // Twice the rate that a correct client keeps to, and its acknowledgements, which are outside that rate.
        let upload = 2.0 * f64::from(settings.upload_budget) + 64.0 * f64::from(settings.tick_rate);
        Self {
            id,
            inputs,
            owned: Vec::new(),
            receipts: PendingReceipts::default(),
            turn,
            standing: Standing::default(),
            outlook: Outlook::default(),
            tracked: TrackedList::default(),
            cut_at: 0,
            sent: SentDatagrams::default(),
            budget: Budget::new(settings.budget, max_datagram),
            mailbox: Mailbox::new(rules, Direction::ToServer, max_datagram),
            upload: Allowance::new(upload, BURST_SECONDS),
            chart: Chart::default(),
            stats: ServerStats::default(),
        }
    }

    /// Of what both an acknowledgement and a snapshot read.
    pub(super) fn prefetch_records(&self) {
        self.tracked.prefetch(self.sent.prefetch());
    }
}
