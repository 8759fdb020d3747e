//! Surefoot beside its peers.

#![allow(clippy::disallowed_methods, reason = "workloads and reports are not part of the simulation")]

mod movement;

use std::process::ExitCode;

use clap::Parser;

/// Surefoot beside its peers.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
enum Benchmark {
    /// Time 256 roaming characters, beside Jolt's CharacterVirtual and Rapier's controller
    Movement(movement::Args),
}

fn main() -> ExitCode {
    let outcome = match Benchmark::parse() {
        Benchmark::Movement(args) => movement::run(&args),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
