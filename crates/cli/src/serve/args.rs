use std::env;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;
use serde_json::{Value, json};
use surefoot::dedicated::DedicatedSettings;
use surefoot::motion::{Describe, Layered};
use surefoot_games::command_line::{SETTINGS_HELP, blame, flags, wrong_usage};

use crate::match_args::MatchArgs;

#[derive(clap::Args)]
#[command(after_help = SETTINGS_HELP)]
pub(crate) struct Args {
    /// A JSON file with any of the server's settings, under the SUREFOOT_SERVE_* variables and the flags
    #[arg(long, value_name = "FILE.json")]
    config: Option<PathBuf>,
    /// How many bots play in this process: 0 to 100 [default: 0, and 6 with --web]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=100))]
    pub(super) bots: Option<u8>,
    /// Print one JSON object at the end, and nothing before it
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten)]
    pub(super) game: MatchArgs,
}

/// Each has the name of its setting.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "The server's settings")]
struct ServerFlags {
    /// Where UDP clients join. Port 0 is any free one [default: 127.0.0.1:5760]
    #[arg(long, value_name = "ADDRESS", value_parser = flags::address)]
    listen: Option<SocketAddr>,
    /// Admit only those with a token from the key in this file: see `surefoot token`
    #[arg(long, value_name = "FILE", alias = "key")]
    key_file: Option<PathBuf>,
    /// The address that tokens name, where that is not the one of --listen
    #[arg(long, value_name = "ADDRESS", value_parser = flags::address)]
    public_address: Option<SocketAddr>,
    /// Let anyone join, at an address that other machines can reach
    #[arg(long)]
    open: bool,
    /// The most clients at one time: 1 to 1024 [default: 1024]
    #[arg(long, value_name = "N")]
    max_clients: Option<u32>,
    /// Where to serve /healthz and /metrics [default: on loopback, at the port of --listen]
    #[arg(long, value_name = "ADDRESS", value_parser = flags::address)]
    status: Option<SocketAddr>,
    /// Record the match, for `surefoot replay` and the playground
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after so long [default: never]
    #[arg(long, value_name = "S", value_parser = |text: &str| flags::number(text, 0.1..=1e9))]
    seconds: Option<f64>,
    /// Run in an Agones fleet
    #[arg(long)]
    agones: bool,
    /// Under Agones, how long an allocated server stays up with no client [default: 60]
    #[arg(long, value_name = "S", value_parser = |text: &str| flags::number(text, 1.0..=86_400.0))]
    idle_seconds: Option<f64>,
    /// Also take browsers, and serve the page in this folder, on the port after that of --listen
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = "target/page")]
    web: Option<PathBuf>,
    /// A certificate chain in PEM, such as fullchain.pem [default: a short-lived one for development]
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Its private key in PEM
    #[arg(long, value_name = "FILE")]
    certificate_key: Option<PathBuf>,
    /// What a line of the log looks like [default: text]
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"])]
    log_format: Option<String>,
    /// The least that is logged [default: info]
    #[arg(long, value_name = "LEVEL", value_parser = ["error", "warn", "info", "debug"])]
    log_level: Option<String>,
}

impl Args {
    pub(super) fn settings(&self) -> Result<DedicatedSettings> {
        let layers = self.config.iter().try_fold(Layered::new(), Layered::file)?.environment(env::vars_os())?;
        let flags = serde_json::from_value::<serde_json::Map<_, _>>(serde_json::to_value(&self.server)?)?;
        let mut given = flags.into_iter().filter(|(_, value)| !matches!(value, Value::Null | Value::Bool(false)));
        let layers = given
            .try_fold(layers, |layers, (name, value)| layers.json(&flag(&name), &json!({name: value}).to_string()));
        layers.and_then(Layered::finish).map_err(|error| match (error.to_string(), blame(error)) {
            (text, error) if error.is::<clap::Error>() => wrong_usage(&with_flags(text)),
            (_, error) => error,
        })
    }
}

fn flag(setting: &str) -> String {
    format!("--{}", setting.replace('_', "-"))
}

/// Calls the settings in a text by their flags.
fn with_flags(text: String) -> String {
    DedicatedSettings::describe()
        .iter()
        .fold(text, |text, known| text.replace(&format!("`{}`", known.name), &flag(known.name)))
}
