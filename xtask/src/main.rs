//! Developer commands, run as `cargo xtask`.

mod api;
mod bindings;
mod bits;
mod godot;
mod soak;
mod web;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Developer commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compare the public API with its listings in `api`
    Api(api::Args),
    /// Build and run a benchmark; `bench movement --help` lists its options
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Check that every target computes the same bits
    Bits(bits::Args),
    /// Build the Godot add-on as a zip for this platform, and put it in the demo
    Godot,
    /// Keep a dedicated server under load, on loopback, and check its rate, its memory and its recording. For Linux
    Soak(soak::Args),
    /// Run the tests of a binding, or compare the bits on other targets
    Test {
        suite: bindings::Suite,
        /// Only the tests with one of these in their name
        picks: Vec<String>,
    },
    /// Build the npm package, and the page that `surefoot serve --web` serves
    Web,
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Api(args) => api::run(&args).map(|()| ExitCode::SUCCESS),
        Task::Bench { arguments } if arguments == ["godot"] => godot::bench().map(|()| ExitCode::SUCCESS),
        Task::Bench { arguments } => bench(&arguments),
        Task::Bits(args) => bits::run(&args),
        Task::Godot => godot::package().map(|()| ExitCode::SUCCESS),
        Task::Soak(args) => soak::run(&args).map(|()| ExitCode::SUCCESS),
        Task::Test { suite, picks } => suite.run(&picks),
        Task::Web => web::build().map(|()| ExitCode::SUCCESS),
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository").to_owned()
}

fn cargo() -> Command {
    without_own_package(Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into())))
}

/// Some build scripts watch the variables that describe a package, and would have all that depends on them built again.
fn without_own_package(mut command: Command) -> Command {
    let describes_it = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(describes_it)) {
        command.env_remove(name);
    }
    command
}

/// For another architecture. SUREFOOT_CROSS_RUST names a folder with a `cargo` and a `rustc`, where rustup has none.
fn cross_cargo() -> Command {
    let folder = env::var_os("SUREFOOT_CROSS_RUST").map(PathBuf::from);
    let mut command = folder.as_ref().map_or_else(cargo, |folder| Command::new(folder.join("cargo")));
    command.envs(folder.map(|folder| ("RUSTC", folder.join("rustc"))));
    // It belongs to another compiler.
    command.env_remove("RUSTC_WORKSPACE_WRAPPER");
    command
}

/// Builds the `surefoot` command and the examples as `cargo test` does, and returns their folder.
fn build_command() -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--locked", "--target-dir", "target", "--bins", "--examples"]);
    // A wrapper would have all of it built again.
    succeed(build.env_remove("RUSTC_WORKSPACE_WRAPPER")).map(|()| root().join("target/debug"))
}

fn bench(arguments: &[OsString]) -> Result<ExitCode> {
    let mut cargo = cargo();
    cargo.args(["run", "--release", "--manifest-path"]);
    cargo.arg(root().join("benches/Cargo.toml"));
    // The peers take minutes to build, and Jolt needs CMake.
    let is_alone = arguments.iter().any(|argument| argument == "--alone");
    let peers = match arguments.first().and_then(|name| name.to_str()).filter(|_| !is_alone) {
        Some("movement" | "movement-2d") => "peers",
        Some("net") => "replicon",
        _ => "",
    };
    cargo.args(["--no-default-features", "--features", peers]);
    let status = cargo.arg("--").args(arguments).status().context("cannot run cargo")?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.current_dir(root()).status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
