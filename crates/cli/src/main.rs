//! The `surefoot` command.

mod bots;
mod budget;
mod check;
mod demo;
mod inspect;
mod json_file;
mod match_args;
mod picture;
mod replay;
mod report;
mod serve;
mod token;
mod trace;

use std::env;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use surefoot_games::command_line::{exit_with, take_settings_flags};

/// Character movement and netcode for multiplayer games. With no command, it runs `demo`.
#[derive(Parser)]
#[command(name = "surefoot", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a whole match in one process: a server and predicted bots, through a bad link
    Demo(Box<demo::Args>),
    /// Run a dedicated server of a sample game
    Serve(Box<serve::Args>),
    /// Send predicted bots to a running server
    Bots(Box<bots::Args>),
    /// Make a key, or a connect token from one
    Token(token::Args),
    /// Describe a recording, seek in it, or simulate it again
    Replay(replay::Args),
    /// Run a scripted character and print a line of JSON for each tick
    Trace(trace::Args),
    /// Describe what the loader finds in a level
    Inspect(inspect::Args),
    /// Send bots over a level, to find where a player falls out, gets stuck or spawns inside a solid
    Check(Box<check::Args>),
    /// Work out what given settings cost a client each second
    Budget(budget::Args),
}

fn main() -> ExitCode {
    exit_with(run())
}

fn run() -> anyhow::Result<()> {
    let mut arguments: Vec<_> = env::args_os().collect();
    if arguments.get(1).is_some_and(|command| ["bots", "check", "demo", "serve"].iter().any(|name| command == name)) {
        take_settings_flags(&mut arguments)?;
    }
    match Cli::try_parse_from(arguments)?.command {
        None => demo::run(&demo::Args::parse_from(["demo"])),
        Some(Command::Demo(args)) => demo::run(&args),
        Some(Command::Serve(args)) => serve::run(&args),
        Some(Command::Bots(args)) => bots::run(&args),
        Some(Command::Token(args)) => token::run(&args),
        Some(Command::Replay(args)) => replay::run(&args),
        Some(Command::Trace(args)) => trace::run(&args),
        Some(Command::Inspect(args)) => inspect::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Budget(args)) => budget::run(&args),
    }
}
