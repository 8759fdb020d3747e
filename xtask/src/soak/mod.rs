//! A dedicated server under load, with trouble beside it, and at the end a crash.

mod field;
mod trouble;
mod watch;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::watch::{Sample, Watch};
use crate::{build_command, cargo, root, succeed};

/// The samples that memory is judged by, after the first fifth of them.
const SAMPLES: u32 = 20;
/// By how much the most memory in the second half of those may exceed that in the first.
const GROWTH: f64 = 1.05;
const LEAST_TICK_RATE: f64 = 59.9;
const MOST_LATE_TICKS: f64 = 0.01;
/// The second that was under way, or the one before if that had only just ended.
const MOST_LOST_TICKS: f64 = 63.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The predicted bots that stay
    #[arg(long, default_value_t = 500)]
    clients: u32,
    /// For how long
    #[arg(long, default_value_t = 600)]
    seconds: u32,
    /// Use the build that the tests use, and judge nothing that depends on the machine's speed
    #[arg(long)]
    untimed: bool,
}

/// It is killed when it is dropped.
struct Process(Child);

/// The command, and where its server is.
struct Stage {
    command: PathBuf,
    address: String,
    status: String,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (command, folder) = (build(args)?, root().join("target/soak"));
    let [level, recording, log] = ["field.obj", "match.sfrec", "server.log"].map(|name| folder.join(name));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).and_then(|()| fs::write(&level, field::to_obj()))?;

    let mut serve = Command::new(&command);
    serve.args(["serve", "--listen=127.0.0.1:0", "--log-format=json", &format!("--seconds={}", args.seconds + 120)]);
    serve.arg("--level").arg(&level).arg("--record").arg(&recording).stdout(Stdio::null()).stderr(File::create(&log)?);
    let server = Process(serve.spawn()?);
    let [address, status] = addresses(&log)?;
    let (stage, watch, is_over) = (
        Stage { command, address, status: status.clone() },
        Watch { status, process: server.0.id() },
        AtomicBool::new(false),
    );

    let (report, samples, trouble) = thread::scope(|scope| -> Result<_> {
        let (stage, is_over) = (&stage, &is_over);
        let makers = trouble::MAKERS.map(|(name, make)| (name, scope.spawn(move || make(stage, is_over))));
        let played = play(stage, &watch, args);
        is_over.store(true, Ordering::Relaxed);
        let trouble = makers.map(|(name, maker)| Ok(format!("{} {name}", maker.join().expect("it does not panic")?)));
        played.and_then(|(report, samples)| Ok((report, samples, trouble.into_iter().collect::<Result<Vec<_>>>()?)))
    })?;
    let last = watch.sample()?;
    drop(server);

    println!("beside them: {}", trouble.join(", "));
    judge_bots(&report, args)?;
    judge_server(&samples, &last, args)?;
    judge_recording(&stage.command, &recording, &last, args)
}

fn build(args: &Args) -> Result<PathBuf> {
    if args.untimed {
        return Ok(build_command()?.join("surefoot"));
    }
    succeed(cargo().args(["build", "--release", "--target-dir", "target", "--package", "surefoot-cli"]))?;
    Ok(root().join("target/release/surefoot"))
}

/// Of the game and of the status.
fn addresses(log: &Path) -> Result<[String; 2]> {
    let read = || {
        thread::sleep(Duration::from_millis(100));
        let line: Value = serde_json::from_str(fs::read_to_string(log).ok()?.lines().next()?).ok()?;
        Some([line["address"].as_str()?, line["status"].as_str()?].map(str::to_owned))
    };
    (0..300).find_map(|_| read()).with_context(|| format!("the server did not start: see {}", log.display()))
}

/// Returns the bots' report, and samples from while they played.
fn play(stage: &Stage, watch: &Watch, args: &Args) -> Result<(Value, Vec<Sample>)> {
    let (mut bots, start) = (stage.bots(args.clients, args.seconds)?, Instant::now());
    let mut samples = Vec::new();
    for number in 1..=SAMPLES {
        thread::sleep((Duration::from_secs(args.seconds.into()) * number / SAMPLES).saturating_sub(start.elapsed()));
        let sample = watch.sample()?;
        println!(
            "{:5.0} s {:5} clients {:7.1} MB {:7} ticks {:5} late",
            sample.seconds, sample.clients, sample.megabytes, sample.ticks, sample.late_ticks
        );
        samples.push(sample);
    }
    let report = serde_json::from_reader(bots.0.stdout.take().context("the bots have no output")?);
    Ok((report.context("the bots made no report")?, samples))
}

fn judge_bots(report: &Value, args: &Args) -> Result<()> {
    let number = |key: &str| report[key].as_f64().unwrap_or(f64::NAN);
    let (corrections, shots) = (&report["corrections"], &report["shots"]);
    println!(
        "{} predicted ticks, {} checked; corrections {corrections}",
        number("predicted_ticks"),
        number("predictions_checked")
    );
    println!("{:.0} bytes a second down to each; shots {shots}", number("bytes_down_per_client_second"));
    ensure!(corrections["unexplained"] == 0, "a correction was unexplained: {}", report["first_unexplained"]);
    ensure!(number("dismissed") + number("timed_out") == 0.0, "bots lost their connection");
    ensure!(number("predictions_checked") > f64::from(args.clients * args.seconds), "too few predictions were checked");
    Ok(())
}

fn judge_server(samples: &[Sample], last: &Sample, args: &Args) -> Result<()> {
    let settled = &samples[samples.len() / 5..];
    let (first, end) = (&settled[0], &settled[settled.len() - 1]);
    let (ticks, halves) = (end.ticks - first.ticks, settled.split_at(settled.len() / 2));
    let (rate, late) = (ticks / (end.seconds - first.seconds), (end.late_ticks - first.late_ticks) / ticks);
    let [early, later] = [halves.0, halves.1]
        .map(|half| half.iter().map(|sample| sample.megabytes).max_by(f64::total_cmp).unwrap_or(0.0));
    let work = 1e3 * (end.work_seconds - first.work_seconds) / ticks;
    println!("{rate:.2} ticks a second, {:.2}% of them late, {work:.1} ms of work for each", 100.0 * late);
    println!(
        "at most {early:.1} MB in the first half and {later:.1} in the second; {} packets rejected",
        last.rejected
    );
    let full = settled.iter().filter(|sample| sample.clients >= args.clients.into()).count();
    ensure!(full >= if args.untimed { 1 } else { settled.len() }, "not all the bots were in the match");
    ensure!(last.rejected > 0.0 && last.unexplained == 0.0, "no garbage arrived, or a correction was unexplained");
    ensure!(args.untimed || (rate >= LEAST_TICK_RATE && late <= MOST_LATE_TICKS), "the server did not hold its rate");
    // A short run is over before the killed clients have begun to time out.
    ensure!(args.seconds < 120 || later <= early * GROWTH, "the server's memory grows");
    Ok(())
}

/// The server was killed just after `last`.
fn judge_recording(command: &Path, recording: &Path, last: &Sample, args: &Args) -> Result<()> {
    let output = Command::new(command)
        .args(["replay", "--verify", "--json"])
        .arg(recording)
        .stderr(Stdio::inherit())
        .output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let [verified, bytes] = ["verified_ticks", "bytes"].map(|key| report[key].as_f64().unwrap_or(0.0));
    println!("killed at tick {}: {verified} ticks verified, of a recording of {:.1} MB", last.ticks, bytes / 1e6);
    ensure!(output.status.success() && report["ending"] == "cut_off", "the recording does not verify");
    let least = if args.untimed { 0.0 } else { last.ticks - MOST_LOST_TICKS };
    ensure!(verified > least, "the recording lacks more than its last second");
    Ok(fs::remove_file(recording)?)
}

impl Stage {
    fn bots(&self, clients: u32, seconds: u32) -> Result<Process> {
        let mut bots = Command::new(&self.command);
        bots.args(["bots", "--json", "--connect", &self.address, "--status", &self.status]);
        bots.args([format!("--clients={clients}"), format!("--seconds={seconds}")]);
        Ok(Process(bots.stdout(Stdio::piped()).spawn()?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}
