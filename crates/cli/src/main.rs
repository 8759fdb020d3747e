//! The `surefoot` command.

mod budget;
mod demo;
mod flags;
mod inspect;
mod json_file;
mod open_level;
mod picture;
mod trace;

use std::process::ExitCode;
use std::{env, io};

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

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
    Demo(demo::Args),
    /// Run a scripted character and print a line of JSON for each tick
    Trace(trace::Args),
    /// Describe what the loader finds in a level
    Inspect(inspect::Args),
    /// Work out what given settings cost a client each second
    Budget(budget::Args),
}

fn main() -> ExitCode {
    match run().map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(wrong_usage)) => wrong_usage.exit(),
        Err(Err(error)) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let mut arguments: Vec<_> = env::args_os().collect();
    if arguments.get(1).is_some_and(|command| command == "demo") {
        demo::take_movement_flags(&mut arguments)?;
    }
    match Cli::try_parse_from(arguments)?.command {
        None => demo::run(&demo::Args::parse_from(["demo"])),
        Some(Command::Demo(args)) => demo::run(&args),
        Some(Command::Trace(args)) => trace::run(&args),
        Some(Command::Inspect(args)) => inspect::run(&args),
        Some(Command::Budget(args)) => budget::run(&args),
    }
}

fn wrong_usage(message: &str) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{message}\n")).into()
}

/// A reader such as `head` has seen all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
