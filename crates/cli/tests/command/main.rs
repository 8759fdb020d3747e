//! The `surefoot` command, run as a user runs it.

mod agones;
mod blobs;
mod budget;
mod check;
mod demo;
mod inspect;
mod platformer;
mod replay;
mod serve;
mod served;
mod settings;
mod tokens;
mod trace;
mod trace_2d;

use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

const FLOOR: &str = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n";

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
    folder: TempDir,
}

/// Runs in a new folder that holds these files.
fn surefoot(files: &[(&str, &[u8])], args: &[&str]) -> Outcome {
    surefoot_with(&[], files, args)
}

/// These variables take the place of any settings in the environment of whoever runs the tests.
fn surefoot_with(variables: &[(&str, &str)], files: &[(&str, &[u8])], args: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    for (name, _) in env::vars_os() {
        if ["SUREFOOT_", "DOT_FPS_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    let output = command.envs(variables.iter().copied()).current_dir(&folder).args(args).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), stdout, stderr, folder }
}

impl Outcome {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }

    #[track_caller]
    fn assert_refused(&self, status: i32, message: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (status, ""), "{message}: {}", self.stderr);
        assert!(self.stderr.contains(message), "{message}: {}", self.stderr);
    }
}
