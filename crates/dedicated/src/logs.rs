use std::io;

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{Layer, fmt};

use crate::{DedicatedSettings, LogFormat, LogLevel};

const MAX_WAITING_LINES: usize = 8192;
/// They log for each stranger's attempt.
const NOISY: [&str; 4] = ["quinn", "wtransport", "rustls", "hyper"];

/// Writes the `tracing` events of Surefoot and of the game to stderr. Dropping it waits for the last lines.
///
/// A game with a subscriber of its own needs none.
#[derive(Debug)]
#[must_use = "the log ends when this is dropped"]
pub struct Logs {
    _writer: WorkerGuard,
}

impl Logs {
    /// A thread does the writing. If nobody reads stderr, lines are dropped and the match goes on.
    ///
    /// It does nothing if the program has a subscriber already.
    pub fn start(settings: &DedicatedSettings) -> Self {
        let (writer, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING_LINES).finish(io::stderr());
        let lines = fmt::layer().with_writer(writer).with_target(false);
        let lines = match settings.log_format {
            LogFormat::Text => lines.with_ansi(false).boxed(),
            LogFormat::Json => lines.json().flatten_event(true).boxed(),
        };
        let level = match settings.log_level {
            LogLevel::Error => Level::ERROR,
            LogLevel::Warn => Level::WARN,
            LogLevel::Info => Level::INFO,
            LogLevel::Debug => Level::DEBUG,
        };
        let filter = Targets::new().with_default(level).with_targets(NOISY.map(|name| (name, Level::ERROR)));
        _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(filter));
        Self { _writer: guard }
    }
}
