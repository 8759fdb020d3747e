//! Checks that every target computes the bits of the golden file.

mod golden;
mod target;

use std::process::ExitCode;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use self::target::{NATIVE, Output, TARGETS, Target};
use crate::root;

#[derive(clap::Args, Default)]
pub(crate) struct Args {
    /// Check these only
    #[arg(value_parser = TARGETS.map(|target| target.name))]
    targets: Vec<String>,
    /// Make this machine's results the golden ones
    #[arg(long, conflicts_with = "targets")]
    rewrite: bool,
    /// Rewrite though the simulation's revision is the same
    #[arg(long, requires = "rewrite")]
    keep_revision: bool,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let path = root().join(golden::PATH);
    let golden = fs::read_to_string(&path).context(golden::PATH)?;
    if args.rewrite {
        let Output { report, .. } = NATIVE.run(&NATIVE.build()?)?;
        if !args.keep_revision {
            golden::check_revision(&golden, &report)?;
        }
        fs::write(&path, &report).context(golden::PATH)?;
        println!("{} changed in: {:?}", golden::PATH, golden::differences(&golden, &report));
        return Ok(ExitCode::SUCCESS);
    }

    let is_chosen = |target: &&Target| args.targets.is_empty() || args.targets.iter().any(|name| name == target.name);
    // A run takes one core, so it goes on while the next target is built.
    let start = |target: &'static Target| {
        eprintln!("building {}", target.name);
        let program = target.build();
        (target.name, thread::spawn(move || target.run(&program?)))
    };
    let runs: Vec<_> = TARGETS.iter().filter(is_chosen).map(start).collect();

    println!("target        SIMD     hash");
    let mut all_agree = true;
    for (name, run) in runs {
        let verdict = run.join().expect("a run returns its errors").and_then(|output| judge(&output, &golden));
        all_agree &= verdict.is_ok();
        println!("{name:<13} {}", verdict.unwrap_or_else(|error| format!("{error:#}")));
    }
    if !all_agree {
        eprintln!("docs/determinism.md lists what each target needs, and what to do about a difference");
    }
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Either way, returns the rest of the target's row.
fn judge(Output { simd, report }: &Output, golden: &str) -> Result<String> {
    let (hash, changed) = (golden::value(report, "all").unwrap_or_default(), golden::differences(golden, report));
    ensure!(changed.is_empty(), "{simd:<8} {hash}  DIFFERS in {}", changed.join(", "));
    Ok(format!("{simd:<8} {hash}  golden"))
}
