//! `surefoot token`: a key, or a connect token from one.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;
use serde_json::json;
use surefoot::dedicated::read_key;
use surefoot::net::ClientId;
use surefoot::transport::Key;
use surefoot_games::command_line::flags;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Make a token from the key in this file. Without it, a new key is made
    #[arg(long, value_name = "FILE", alias = "key")]
    key_file: Option<PathBuf>,
    /// The server's public address
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:5760", value_parser = flags::address, requires = "key_file")]
    server: SocketAddr,
    /// The player's id [default: a random one]
    #[arg(long, value_name = "ID", requires = "key_file")]
    client: Option<u64>,
    /// How long it can be used for joining: 1 to 31536000
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = value_parser!(u64).range(1..=31_536_000), requires = "key_file")]
    seconds: u64,
    /// Write it to a new file that only you can read, and print nothing of it
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (name, secret, mut report) = match &args.key_file {
        None => ("key", Key::generate().to_text(), json!({})),
        Some(file) => {
            let client = args.client.map_or_else(random_client, ClientId);
            let token = read_key(file)?.issue(client, args.server, Duration::from_secs(args.seconds))?;
            ("token", token.to_text(), json!({"client": client.0, "server": args.server, "seconds": args.seconds}))
        }
    };
    match &args.output {
        Some(file) => save(&secret, file).with_context(|| format!("{}: cannot be made", file.display()))?,
        None if args.json => report[name] = secret.into(),
        None => writeln!(io::stdout(), "{secret}")?,
    }
    if args.json {
        writeln!(io::stdout(), "{report}")?;
    }
    Ok(())
}

/// Of 48 bits, which any reader of JSON keeps exactly.
pub(crate) fn random_client() -> ClientId {
    ClientId(Key::generate().to_bytes()[..6].iter().fold(0, |id, &byte| id << 8 | u64::from(byte)))
}

/// It never replaces a file, which may be the key of a running fleet.
fn save(secret: &str, file: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    writeln!(options.write(true).create_new(true).open(file)?, "{secret}")
}
