//! What Prometheus is told. No label holds anything that came from a client.

use std::time::Duration;

use prometheus::core::Collector;
use prometheus::{Counter, Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry};
use surefoot_net::wire::Value;
use surefoot_net::{Corrections, Server, Traffic, Verdict};
use surefoot_transport::TransportStats;

/// In seconds. A tick at 60 Hz has 0.0167.
const TICK_BUCKETS: [f64; 12] = [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.012, 0.0167, 0.033, 0.1, 1.0];
const VERDICTS: [Verdict; 5] =
    [Verdict::Healthy, Verdict::Loss, Verdict::Bandwidth, Verdict::Clock, Verdict::Determinism];

#[derive(Debug)]
pub(crate) struct Metrics {
    pub(crate) registry: Registry,
    pub(crate) recording: IntGauge,
    pub(crate) allocated: IntGauge,
    tick_seconds: Histogram,
    uptime: Counter,
    ticks: IntCounter,
    late_ticks: IntCounter,
    clients: IntGauge,
    verdicts: IntGaugeVec,
    bytes: IntCounterVec,
    dropped: IntCounterVec,
    corrections: IntCounterVec,
    inputs: IntCounterVec,
    starvation: IntCounterVec,
    updates: IntCounter,
    update_bytes: IntCounter,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let registry = Registry::new();
        let opts = |name: &str, help: &str| Opts::new(name, help).namespace("surefoot");
        let gauge = |name, help| add(&registry, IntGauge::with_opts(opts(name, help)));
        let counter = |name, help| add(&registry, IntCounter::with_opts(opts(name, help)));
        let counters = |name, label, help| add(&registry, IntCounterVec::new(opts(name, help), &[label]));
        let work =
            HistogramOpts::from(opts("tick_seconds", "The work for one tick: receiving, the game, and sending."));
        let verdicts = opts("clients_by_verdict", "Clients, by what is wrong with their connection.");
        Self {
            recording: gauge("recording", "1 while the match is being recorded."),
            allocated: gauge("allocated", "1 once Agones has allocated the server."),
            tick_seconds: add(&registry, Histogram::with_opts(work.buckets(TICK_BUCKETS.into()))),
            uptime: add(&registry, Counter::with_opts(opts("uptime_seconds_total", "The time up to the last tick."))),
            ticks: counter("ticks_total", "Ticks that were run."),
            late_ticks: counter("late_ticks_total", "Ticks that were run when the next was due already."),
            clients: gauge("clients", "Clients that have joined."),
            verdicts: add(&registry, IntGaugeVec::new(verdicts, &["verdict"])),
            bytes: counters("bytes_total", "direction", "The bytes of datagrams, before the transport's overhead."),
            dropped: counters("dropped_packets_total", "cause", "Packets that had no effect."),
            corrections: counters("corrections_total", "cause", "Wrong predictions, as clients report them."),
            inputs: counters("inputs_total", "outcome", "Inputs that were run as they came, or had to be guessed."),
            starvation: counters(
                "starvation_total",
                "of",
                "Ticks that lacked an input, and updates that lacked budget.",
            ),
            updates: counter("entity_updates_total", "Records of another entity that changed."),
            update_bytes: counter("entity_update_bytes_total", "Their bytes."),
            registry,
        }
    }

    /// After a frame that has run ticks. `work` is all since the last such frame.
    pub(crate) fn count_ticks(&self, ticks: u64, work: Duration, uptime: Duration) {
        (0..ticks).for_each(|_| self.tick_seconds.observe(work.as_secs_f64() / ticks as f64));
        self.uptime.inc_by((uptime.as_secs_f64() - self.uptime.get()).clamp(0.0, f64::MAX));
        self.ticks.inc_by(ticks);
        self.late_ticks.inc_by(ticks - 1);
    }

    /// Returns how many clients there are.
    pub(crate) fn take_stock(&self, server: &Server<impl Value>, transport: TransportStats) -> usize {
        let verdicts: Vec<_> = server.clients().filter_map(|client| Some(server.diagnose(client)?.verdict)).collect();
        self.clients.set(verdicts.len() as i64);
        for verdict in VERDICTS {
            let count = verdicts.iter().filter(|found| **found == verdict).count();
            self.verdicts.with_label_values(&[verdict.to_string()]).set(count as i64);
        }
        let stats = server.stats();
        let Traffic { bytes_sent, bytes_received, malformed, stale, throttled, .. } = stats.traffic;
        let Corrections { late_input, interference, unexplained, .. } = stats.corrections;
        let TransportStats { rejected, send_failures: unsent, .. } = transport;
        raise(&self.bytes, [("down", bytes_sent), ("up", bytes_received)]);
        raise(&self.dropped, [("rejected", rejected), ("malformed", malformed), ("stale", stale)]);
        raise(&self.dropped, [("throttled", throttled), ("unsent", unsent), ("lost", stats.datagrams_lost)]);
        raise(
            &self.corrections,
            [("late_input", late_input), ("interference", interference), ("unexplained", unexplained)],
        );
        raise(&self.inputs, [("run", stats.inputs_run), ("guessed", stats.inputs_guessed)]);
        raise(&self.starvation, [("input", stats.ticks_waited), ("budget", stats.deferred)]);
        self.updates.inc_by(stats.entity_updates.saturating_sub(self.updates.get()));
        self.update_bytes.inc_by((stats.snapshot_bits.updates / 8).saturating_sub(self.update_bytes.get()));
        verdicts.len()
    }
}

fn add<M: Collector + Clone + 'static>(registry: &Registry, metric: prometheus::Result<M>) -> M {
    metric.and_then(|metric| registry.register(Box::new(metric.clone())).map(|()| metric)).expect("the names are valid")
}

fn raise<const N: usize>(counters: &IntCounterVec, totals: [(&str, u64); N]) {
    for (label, total) in totals {
        let counter = counters.with_label_values(&[label]);
        counter.inc_by(total.saturating_sub(counter.get()));
    }
}
