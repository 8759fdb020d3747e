//! Runs the tests that `cargo test` leaves out, because they need an engine or another target.

use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::{bits, cargo, godot, root, succeed, web};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Suite {
    /// The plugin, and the playground under Xvfb
    Bevy,
    /// The add-on, in the Godot that SUREFOOT_GODOT names
    Godot,
    /// The Lua module, with real scripts
    Lua,
    /// The golden hashes, as `bits` checks them
    Targets,
    /// The npm package in Node, and it and the page in Chromium
    Web,
}

impl Suite {
    pub(crate) fn run(self, picks: &[String]) -> Result<ExitCode> {
        match self {
            Self::Bevy => bevy(picks).map(|()| ExitCode::SUCCESS),
            Self::Godot => godot::test(picks).map(|()| ExitCode::SUCCESS),
            Self::Lua => cargo_test(&["--package", "surefoot-lua"], picks).map(|()| ExitCode::SUCCESS),
            Self::Targets => bits::run(&bits::Args::default()),
            Self::Web => web::test(picks).map(|()| ExitCode::SUCCESS),
        }
    }
}

fn bevy(picks: &[String]) -> Result<()> {
    // Together, or Bevy would be built once for each set of features.
    cargo_test(&["--package", "bevy_surefoot", "--package", "surefoot-playground"], picks)?;
    succeed(Command::new(root().join("playground/check")).arg("target/engines/surefoot-playground"))
}

fn cargo_test(packages: &[&str], picks: &[String]) -> Result<()> {
    let mut test = cargo();
    test.args(["test", "--locked", "--profile", "engines", "--target-dir", "target"]);
    succeed(test.args(packages).arg("--").args(picks))
}
