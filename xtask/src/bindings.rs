//! Runs the tests that `cargo test` leaves out, because they need an engine or another target.

use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::{bits, cargo, root};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Suite {
    /// The plugin, and the playground under Xvfb
    Bevy,
    /// The golden hashes, as `bits` checks them
    Targets,
}

impl Suite {
    pub(crate) fn run(self) -> Result<ExitCode> {
        match self {
            Self::Bevy => bevy().map(|()| ExitCode::SUCCESS),
            Self::Targets => bits::run(&bits::Args::default()),
        }
    }
}

fn bevy() -> Result<()> {
    // Together, or Bevy would be built once for each set of features.
    let packages = ["--package", "bevy_surefoot", "--package", "surefoot-playground"];
    succeed(cargo().args(["test", "--locked", "--profile", "engines", "--target-dir", "target"]).args(packages))?;
    succeed(Command::new(root().join("playground/check")).arg("target/engines/surefoot-playground"))
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.current_dir(root()).status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
