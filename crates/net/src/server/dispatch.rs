//! What is sent to each client at the end of a tick. No client's share depends on another's, so any number of threads
//! give the same bytes.

use std::time::Duration;

use super::capture::Capture;
use super::deltas::Deltas;
use super::peer::Peer;
use super::peers::player_at;
use super::prefetch::prefetch;
use super::relevance::{Judge, Survey};
use super::selection::Selection;
use super::snapshot::Scribe;
use super::world::World;
use crate::ids::Frame;
use crate::protocol::Rules;

/// Fewer than this for each thread would not pay for waking it.
#[cfg(feature = "parallel")]
const CLIENTS_PER_THREAD: usize = 32;

/// The end of one tick.
pub(super) struct Dispatch<'a> {
    pub(super) rules: &'a Rules,
    pub(super) world: &'a World,
    pub(super) capture: &'a Capture,
    pub(super) survey: &'a Survey,
    /// The ticks since the capture.
    pub(super) lag: u64,
    pub(super) now: Duration,
}

/// The room that one thread works in.
#[derive(Debug, Default)]
pub(super) struct Desk {
    judge: Judge,
    selection: Selection,
    deltas: Deltas,
}

/// Gives each thread some of the peers, and a desk.
fn share_out(peers: &mut [Peer], desks: &mut Vec<Desk>, work: impl Fn(&mut [Peer], &mut Desk) + Sync) {
    #[cfg(feature = "parallel")]
    if peers.len() >= 2 * CLIENTS_PER_THREAD && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let threads = rayon::current_num_threads().min(peers.len() / CLIENTS_PER_THREAD);
        desks.resize_with(desks.len().max(threads), Desk::default);
        let shares = peers.par_chunks_mut(peers.len().div_ceil(threads));
        return shares.zip(desks).for_each(|(peers, desk)| work(peers, desk));
    }
    desks.resize_with(desks.len().max(1), Desk::default);
    work(peers, &mut desks[0]);
}

/// Works out the interest of the clients that still wait for their turn at this capture.
pub(super) fn review_early(
    rules: &Rules,
    capture: &Capture,
    survey: &Survey,
    peers: &mut [Peer],
    desks: &mut Vec<Desk>,
) {
    share_out(peers, desks, |peers, desk| {
        for player in peers.iter_mut().filter_map(Peer::player_mut) {
            if player.standing.frame != Frame::NEVER {
                desk.judge.review(rules, capture, survey, player);
            }
        }
    });
}

impl Dispatch<'_> {
    pub(super) fn serve_all(&self, peers: &mut [Peer], desks: &mut Vec<Desk>) {
        share_out(peers, desks, |peers, desk| self.serve(peers, desk));
    }

    fn serve(&self, peers: &mut [Peer], Desk { judge, selection, deltas }: &mut Desk) {
        let &Self { rules, world, capture, survey, lag, now } = self;
        for place in 0..peers.len() {
            self.look_ahead(&peers[place..]);
            let Some((player, outbox)) = peers[place].player_and_outbox() else { continue };
            player.budget.refill(&rules.settings);
            player.chart.advance(now);
            if lag == 0 {
                player.note_standing(world, capture.frame);
            }
            let is_snapshot = lag == player.turn.lag() && player.standing.frame != Frame::NEVER;
            if is_snapshot {
                outbox.age();
                judge.review(rules, capture, survey, player);
                selection.choose(&rules.settings, capture, player);
                Scribe { rules, capture, deltas }.build(selection, player, now, outbox);
            }
            player.send_messages(rules, now, is_snapshot, outbox);
        }
    }

    /// Fetches what the next clients will need, each one link further along.
    fn look_ahead(&self, peers: &[Peer]) {
        player_at(peers, 6).inspect(|&player| prefetch(player));
        let Some(player) = player_at(peers, 3) else { return };
        if self.lag == 0 {
            prefetch(&player.owned[..]);
            prefetch(&player.standing.owned[..]);
        }
        if self.lag == player.turn.lag() {
            peers[3].prefetch_snapshot();
        }
    }
}
