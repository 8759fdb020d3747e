//! Surefoot beside its peers.

#![allow(clippy::disallowed_methods, reason = "workloads and reports are not part of the simulation")]

mod arena;
mod chart;
mod clock;
mod heap;
mod load;
mod movement;
mod net;
mod server;

use std::process::ExitCode;

use clap::Parser;

/// Surefoot beside its peers.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
enum Benchmark {
    /// Time a tick of 10,000 blobs and 100,000 pellets, and of a tenth of that
    Arena(arena::Args),
    /// Time 10,000 characters in one call, at rest and on several threads
    Batch(movement::batch::Args),
    /// Draw the README's chart from the JSON of `movement` and `net`
    Chart(chart::Args),
    /// Time the loading of a level of 5 million triangles, and measure its memory
    Load(load::Args),
    /// Time 256 roaming characters, beside Jolt's CharacterVirtual and Rapier's controller
    Movement(movement::Args),
    /// Time 256 platformer characters on a tile map, beside Rapier 2D's controller
    #[command(name = "movement-2d")]
    Movement2d(movement::planar::Args),
    /// Time a server's snapshots for up to 1,000 clients, beside bevy_replicon
    Net(net::Args),
    /// Time a whole server tick, for 100, 1,000 and 10,000 first-person players
    Server(server::Args),
}

fn main() -> ExitCode {
    let outcome = match Benchmark::parse() {
        Benchmark::Arena(args) => arena::run(&args),
        Benchmark::Batch(args) => movement::batch::run(&args),
        Benchmark::Chart(args) => chart::run(&args),
        Benchmark::Load(args) => load::run(&args),
        Benchmark::Movement(args) => movement::run(&args),
        Benchmark::Movement2d(args) => movement::planar::run(&args),
        Benchmark::Net(args) => net::run(&args),
        Benchmark::Server(args) => server::run(&args),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
