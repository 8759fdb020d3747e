//! Checks that every target computes the bits of the golden file.

mod golden;
mod target;

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};

use self::target::{NATIVE, Output, TARGETS, Target};
use crate::root;

#[derive(clap::Args)]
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

    println!("target        SIMD     build s  run s  hash");
    let mut all_agree = true;
    for target in TARGETS.iter().filter(|it| args.targets.is_empty() || args.targets.iter().any(|name| name == it.name))
    {
        all_agree &=
            check(target, &golden).inspect_err(|error| println!("{:<13} {error:#}", target.name)).unwrap_or(false);
    }
    if !all_agree {
        eprintln!("docs/determinism.md lists what each target needs, and what to do about a difference");
    }
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints the target's row, and returns whether it agrees.
fn check(target: &Target, golden: &str) -> Result<bool> {
    let started = Instant::now();
    let program = target.build()?;
    let built = started.elapsed();
    let Output { simd, report } = target.run(&program)?;
    let [build, run] = [built, started.elapsed() - built].map(|time| time.as_secs_f64());

    let (hash, changed) = (golden::value(&report, "all").unwrap_or_default(), golden::differences(golden, &report));
    let verdict = if changed.is_empty() { "golden".into() } else { format!("DIFFERS in {}", changed.join(", ")) };
    println!("{:<13} {simd:<8} {build:>7.0} {run:>6.1}  {hash}  {verdict}", target.name);
    Ok(changed.is_empty())
}
