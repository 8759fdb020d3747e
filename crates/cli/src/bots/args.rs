use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;
use surefoot::dedicated::read_key;
use surefoot::transport::{Token, UdpClient};
use surefoot_games::command_line::{SETTINGS_HELP, flags, wrong_usage};

use crate::json_file::read_text;
use crate::match_args::MatchArgs;
use crate::token::random_client;

/// Of the tokens that it makes itself.
const TOKEN_LIFE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = SETTINGS_HELP)]
pub(crate) struct Args {
    /// The server
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:5760", value_parser = flags::address)]
    pub(super) connect: SocketAddr,
    /// How many bots play, each a predicted client: 1 to 1024 [default: 16, or one for each token]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    clients: Option<u16>,
    /// How long they play once all have joined: 0.1 to 86400
    #[arg(long, value_name = "S", default_value = "10", value_parser = flags::seconds)]
    pub(super) seconds: Duration,
    /// Make each a token from the key in this file
    #[arg(long, value_name = "FILE", alias = "key")]
    key_file: Option<PathBuf>,
    /// Use the tokens in this file, one to a line. They say where the server is
    #[arg(long, value_name = "FILE", alias = "token", conflicts_with = "key_file")]
    token_file: Option<PathBuf>,
    /// The server's /metrics, where they ask what it plays unless the match is given [default: as --connect]
    #[arg(long, value_name = "ADDRESS", value_parser = flags::address)]
    pub(super) status: Option<SocketAddr>,
    /// A round trip to add: 0 to 1500
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = flags::round_trip)]
    pub(super) rtt: f64,
    /// The most by which a packet is early or late, each way: 0 to 500
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = flags::jitter)]
    pub(super) jitter: f64,
    /// The packets lost, each way: 0 to 90
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = flags::loss)]
    pub(super) loss: f64,
    /// Decides how the bots play and which packets are lost
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Have the shooter's bots predict on a level that is 1 mm too low, to prove that the report would show it
    #[arg(long)]
    pub(super) sabotage: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) game: MatchArgs,
}

impl Args {
    /// A socket for each bot, with its seed.
    pub(super) fn connect(&self) -> Result<Vec<(UdpClient, u64)>> {
        let (tokens, link) = (self.tokens()?, flags::link(self.rtt, self.jitter, self.loss));
        let open = |(token, index): (&Option<Token>, u64)| {
            let socket = token.as_ref().map_or_else(|| UdpClient::connect_open(self.connect), UdpClient::connect);
            let (mut socket, seed) = (socket.context("cannot open a bot's socket")?, self.seed.rotate_left(16) ^ index);
            if self.rtt + self.jitter + self.loss > 0.0 {
                socket.simulate(link, link, seed)?;
            }
            Ok((socket, seed))
        };
        tokens.iter().zip(0..).map(open).collect()
    }

    pub(super) fn has_tokens(&self) -> bool {
        self.key_file.is_some() || self.token_file.is_some()
    }

    fn tokens(&self) -> Result<Vec<Option<Token>>> {
        let Some(file) = &self.token_file else {
            let key = self.key_file.as_ref().map(read_key).transpose()?;
            let issue = |_| key.as_ref().map(|key| key.issue(random_client(), self.connect, TOKEN_LIFE)).transpose();
            return Ok((0..self.clients.unwrap_or(16)).map(issue).collect::<Result<_, _>>()?);
        };
        // An error about such a file would print the token.
        if file.to_string_lossy().parse::<Token>().is_ok() {
            return Err(wrong_usage("a token was given in the place of its file's name; put it in a file"));
        }
        let text = read_text(file).with_context(|| file.display().to_string())?;
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let read = |(line, number): (&str, u32)| {
            line.parse().map(Some).with_context(|| format!("{}: line {number}", file.display()))
        };
        let tokens = lines.take(self.clients.unwrap_or(1024).into()).map(read).collect::<Result<Vec<_>>>()?;
        if tokens.len() < self.clients.unwrap_or(1).into() {
            return Err(wrong_usage(&format!(
                "{} has {} tokens, and each bot needs its own",
                file.display(),
                tokens.len()
            )));
        }
        Ok(tokens)
    }
}
