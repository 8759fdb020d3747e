//! A `surefoot serve` that runs beside a test.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::Value;

pub(crate) const COMMAND: &str = env!("CARGO_BIN_EXE_surefoot");
const SERVE: [&str; 4] = ["serve", "--listen=127.0.0.1:0", "--log-format=json", "--seconds=120"];

/// It is killed when it is dropped.
pub(crate) struct Process(pub(crate) Child);

pub(crate) struct Served {
    pub(crate) process: Process,
    /// The line of the log that says where it listens.
    pub(crate) listening: Value,
    pub(crate) address: String,
    log: JoinHandle<Vec<String>>,
}

/// Waits, for up to two minutes.
#[track_caller]
pub(crate) fn until(mut holds: impl FnMut() -> bool) {
    assert!((0..2400).any(|_| holds() || (thread::sleep(Duration::from_millis(50)), false).1), "it never happened");
}

pub(crate) fn ask(address: &str, request: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), Vec::new());
    stream.write_all(format!("{request} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
    stream.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}

impl Process {
    pub(crate) fn start(folder: &Path, command: &mut Command) -> Self {
        Self(command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Its status, stdout and stderr.
    pub(crate) fn finish(mut self) -> (i32, String, String) {
        let read = |stream: Option<Box<dyn Read>>| stream.map(|stream| std::io::read_to_string(stream).unwrap());
        let stdout = read(self.0.stdout.take().map(|stream| Box::new(stream) as _)).unwrap_or_default();
        let stderr = read(self.0.stderr.take().map(|stream| Box::new(stream) as _)).unwrap_or_default();
        (self.0.wait().unwrap().code().unwrap_or(-1), stdout, stderr)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

impl Served {
    pub(crate) fn start(folder: &Path, flags: &[&str]) -> Self {
        Self::start_by(Command::new(COMMAND), folder, flags)
    }

    pub(crate) fn start_by(mut command: Command, folder: &Path, flags: &[&str]) -> Self {
        let mut process = Process::start(folder, command.args(SERVE).args(flags));
        let (mut lines, mut early) =
            (BufReader::new(process.0.stderr.take().unwrap()).lines().map(Result::unwrap), Vec::new());
        let listening = lines.by_ref().inspect(|line| early.push(line.clone())).find(|line| line.contains("listening"));
        let listening: Value = serde_json::from_str(&listening.unwrap_or_else(|| panic!("{early:?}"))).unwrap();
        let (address, log) = (
            listening["address"].as_str().unwrap().to_owned(),
            thread::spawn(|| early.into_iter().chain(lines).collect()),
        );
        Self { process, listening, address, log }
    }

    pub(crate) fn status(&self) -> &str {
        self.listening["status"].as_str().unwrap()
    }

    /// One that is not there yet is 0.
    pub(crate) fn metric(&self, name: &str) -> f64 {
        let (metrics, name) = (ask(self.status(), "GET /metrics"), format!("surefoot_{name} "));
        metrics.lines().find_map(|line| line.strip_prefix(&name)).map_or(0.0, |value| value.parse().unwrap())
    }

    pub(crate) fn bots(&self, folder: &Path, flags: &[&str]) -> Process {
        let mut command = Command::new(COMMAND);
        Process::start(
            folder,
            command.args(["bots", "--json", "--connect", &self.address, "--status", self.status()]).args(flags),
        )
    }

    #[cfg(unix)]
    pub(crate) fn terminate(self) -> (String, Vec<Value>) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -TERM {}", self.process.0.id())]).status().unwrap().success()
        );
        self.finish()
    }

    /// Its stdout and its log, once it has stopped well.
    pub(crate) fn finish(self) -> (String, Vec<Value>) {
        let ((status, stdout, _), log) = (self.process.finish(), self.log.join().unwrap());
        assert_eq!(status, 0, "{log:?}");
        (stdout, log.iter().map(|line| serde_json::from_str(line).unwrap()).collect())
    }
}
