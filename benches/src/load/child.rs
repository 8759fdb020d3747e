//! Runs another of these benchmarks in a process of its own.

use std::env;
use std::ffi::OsStr;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;

pub fn json_of<T: DeserializeOwned>(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<T> {
    let output = Command::new(env::current_exe()?).args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "a run ended with {}", output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}
