//! The results, for people and for programs.

use serde::Serialize;

use super::census::Work;
use super::host::{Host, Phase};

#[derive(Serialize)]
pub struct Row {
    players: usize,
    run: &'static str,
    triangles: usize,
    median_ms: f64,
    pub p99_ms: f64,
    worst_ms: f64,
    mean_ms: Phases,
    /// Of the heap, at the end. The world's are apart.
    server_bytes: isize,
    world_bytes: isize,
    allocations_per_tick: f64,
    work: Work,
}

#[derive(Serialize)]
struct Phases {
    receive: f64,
    movement: f64,
    replication: f64,
    send: f64,
}

impl Row {
    pub fn new(run: &'static str, host: &Host, work: Work) -> Self {
        let mut totals: Vec<f64> = host.ticks.iter().map(|phases| phases.iter().sum()).collect();
        totals.sort_by(f64::total_cmp);
        let percentile = |percent: usize| totals[(totals.len() * percent).div_ceil(100) - 1];
        let ticks = totals.len() as f64;
        let mean = |phase| host.ticks.iter().map(|phases| phases[phase as usize]).sum::<f64>() / ticks;
        Self {
            players: host.venue.clients().len(),
            run,
            triangles: host.venue.triangles,
            median_ms: percentile(50),
            p99_ms: percentile(99),
            worst_ms: percentile(100),
            mean_ms: Phases {
                receive: mean(Phase::Receive),
                movement: mean(Phase::Move),
                replication: mean(Phase::Replicate),
                send: mean(Phase::Send),
            },
            server_bytes: host.heap.held,
            world_bytes: host.venue.heap.held,
            allocations_per_tick: host.heap.allocations as f64 / ticks,
            work,
        }
    }
}

pub fn table(rows: &[Row]) -> String {
    let times = "players  run           ms a tick: median     99%   worst   mean: receive    move  replicate    send   \
                 server MB  world MB  allocations";
    let work = "\nplayers  run           sees (range)    a player's second: updates  decoded  inputs  B down  B up  metres   \
                on ground  falls";
    let lines = [times.to_owned()].into_iter().chain(rows.iter().map(Row::times));
    lines.chain([work.to_owned()]).chain(rows.iter().map(Row::work)).collect::<Vec<_>>().join("\n")
}

impl Row {
    fn times(&self) -> String {
        let Self { players, run, median_ms, p99_ms, worst_ms, allocations_per_tick, .. } = self;
        let Phases { receive, movement, replication, send } = self.mean_ms;
        let [server, world] = [self.server_bytes, self.world_bytes].map(|bytes| bytes as f64 / 1e6);
        format!(
            "{players:>7}  {run:<12} {median_ms:>18.2} {p99_ms:>7.2} {worst_ms:>7.2} {receive:>15.2} {movement:>7.2} \
             {replication:>10.2} {send:>7.2} {server:>11.1} {world:>9.1} {allocations_per_tick:>12.1}"
        )
    }

    fn work(&self) -> String {
        let Work { seen, seen_range: [least, most], updates_sent, states_decoded, inputs_run, .. } = self.work;
        let Work { bytes_down, bytes_up, metres, ground_share, falls, .. } = self.work;
        let (seen, percent) = (format!("{seen:.0} ({least:.0} to {most:.0})"), ground_share * 100.0);
        format!(
            "{:>7}  {:<12}  {seen:<18} {updates_sent:>23.0} {states_decoded:>8.0} {inputs_run:>7.1} {bytes_down:>7.0} \
             {bytes_up:>5.0} {metres:>7.2} {percent:>10.1}% {falls:>6}",
            self.players, self.run
        )
    }
}
