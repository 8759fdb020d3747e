//! Times the servers snapshot by snapshot in turns, and checks that their clients got the same.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::ours::Ours;
use super::post::{Post, Sack};
use super::workload::Workload;
use crate::clock::timed;

/// Untimed snapshots, in which the clients join and all buffers grow.
const WARM_UP: u32 = 20;

/// For each client, the bodies that it is to have, in order.
pub type Sights = Vec<Vec<usize>>;

/// A server with all its clients.
pub trait Contender {
    fn name(&self) -> &'static str;

    /// All that is timed: reads what came `up`, takes in the bodies, and puts one snapshot for each client `down`.
    fn serve(&mut self, workload: &Workload, up: &Sack, down: &mut Sack) -> Result<()>;

    /// Runs the clients, and returns how many states of entities they decoded.
    fn receive(&mut self, post: &mut Post) -> u64;
}

/// A contender that is told Surefoot's interest, and not charged for it.
pub trait Peer: Contender {
    fn show(&mut self, sights: &Sights);
}

#[derive(Serialize)]
pub struct Outcome {
    pub name: &'static str,
    /// The median over the snapshots.
    pub ms: f64,
    /// The means for one snapshot: of pairs of a client and an entity that it sees, states decoded, and all bytes sent.
    pub pairs: f64,
    pub updates: f64,
    pub bytes: f64,
}

struct Lane {
    post: Post,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    ms_of_runs: Vec<f64>,
    updates: u64,
    bytes: usize,
}

/// Ours is the first outcome.
pub fn race(mut workload: Workload, mut peer: Option<Box<dyn Peer>>, runs: u32) -> Result<Vec<Outcome>> {
    let mut ours = Ours::new(&workload)?;
    let [mut our_lane, mut peers_lane] = [(); 2].map(|()| Lane { post: Post::new(), tally: Tally::default() });
    let mut pairs = 0;
    for run in 0..WARM_UP.saturating_add(runs) {
        if run == WARM_UP {
            (our_lane.tally, peers_lane.tally, pairs) = Default::default();
        }
        workload.advance();
        let mut decoded = vec![(ours.name(), our_lane.play(&mut ours, &workload)?)];
        let sights = ours.sights(&workload);
        if let Some(peer) = &mut peer {
            peer.show(&sights);
            decoded.push((peer.name(), peers_lane.play(&mut **peer, &workload)?));
        }
        let visible = sights.iter().map(Vec::len).sum::<usize>() as u64;
        pairs += visible;
        if run >= WARM_UP {
            ensure!(sights.iter().all(|sight| !sight.is_empty()), "a client sees nothing");
            let due = if workload.case.is_moving { visible } else { 0 };
            for (name, count) in decoded {
                ensure!(count == due, "{name}'s clients decoded {count} updates of a snapshot that has {due}");
            }
        }
    }
    let lanes = [Some((ours.name(), our_lane)), peer.map(|peer| (peer.name(), peers_lane))];
    Ok(lanes.into_iter().flatten().map(|(name, lane)| lane.tally.outcome(name, pairs)).collect())
}

impl Lane {
    /// Returns how many updates the clients decoded.
    fn play(&mut self, contender: &mut dyn Contender, workload: &Workload) -> Result<u64> {
        let (up, mut ms) = (self.post.collect(), 0.0);
        self.post.down.clear();
        timed(&mut ms, || contender.serve(workload, &up, &mut self.post.down))?;
        let updates = contender.receive(&mut self.post);
        self.tally.ms_of_runs.push(ms);
        self.tally.updates += updates;
        self.tally.bytes += self.post.down.bytes();
        Ok(updates)
    }
}

impl Tally {
    fn outcome(mut self, name: &'static str, pairs: u64) -> Outcome {
        self.ms_of_runs.sort_by(f64::total_cmp);
        let runs = self.ms_of_runs.len();
        let [pairs, updates, bytes] = [pairs, self.updates, self.bytes as u64].map(|sum| sum as f64 / runs as f64);
        Outcome { name, ms: self.ms_of_runs[(runs - 1) / 2].midpoint(self.ms_of_runs[runs / 2]), pairs, updates, bytes }
    }
}
