//! Against a stand-in for the sidecar, which answers as Agones' own local one does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::json;
use tempfile::TempDir;

use crate::served::{COMMAND, Served, until};

/// Its state, and the calls that it has had.
#[derive(Clone)]
struct Sidecar(Arc<Mutex<(&'static str, Vec<String>)>>);

impl Sidecar {
    /// It fails its first request, as one does that is still starting.
    fn with_server(folder: &TempDir) -> (Self, Served) {
        let (listener, sidecar) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Self(Arc::new(Mutex::new(("Scheduled", Vec::new())))));
        let mut command = Command::new(COMMAND);
        command.env("AGONES_SDK_HTTP_PORT", listener.local_addr().unwrap().port().to_string());
        let twin = sidecar.clone();
        thread::spawn(move || {
            listener.incoming().flatten().skip(1).take(1000).for_each(|stream| _ = twin.answer(stream))
        });
        (sidecar, Served::start_by(command, folder.path(), &["--agones", "--idle-seconds=2"]))
    }

    fn answer(&self, stream: impl Read + Write) -> Option<()> {
        let mut stream = BufReader::new(stream);
        let head: Vec<_> = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let call = head.first()?.trim_end_matches(" HTTP/1.1").to_owned();
        stream.read_exact(&mut [0; 2][..if call.starts_with("POST") { 2 } else { 0 }]).ok()?;
        let (state, calls) = &mut *self.0.lock().unwrap();
        let changes = [("POST /ready", "Ready"), ("POST /allocate", "Allocated"), ("POST /shutdown", "Shutdown")];
        *state = changes.iter().find(|(name, _)| *name == call).map_or(*state, |(_, state)| state);
        calls.push(call);
        let body =
            json!({"status": {"state": state, "address": "127.0.0.1", "ports": [{"name": "game", "port": 7777}]}})
                .to_string();
        write!(stream.get_mut(), "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .ok()
    }

    fn count(&self, call: &str) -> usize {
        self.0.lock().unwrap().1.iter().filter(|made| *made == call).count()
    }

    fn counts(&self) -> [usize; 3] {
        ["POST /ready", "POST /allocate", "POST /shutdown"].map(|call| self.count(call))
    }
}

#[test]
fn a_ready_server_waits_for_ever_and_an_allocated_one_for_a_while() {
    let folder = tempfile::tempdir().unwrap();
    let (sidecar, server) = Sidecar::with_server(&folder);
    assert_eq!(server.listening["public_address"], "127.0.0.1:7777");
    until(|| sidecar.count("POST /health") > 6);
    assert_eq!((sidecar.counts(), server.metric("allocated")), ([1, 0, 0], 0.0));
    sidecar.0.lock().unwrap().0 = "Allocated";
    let (_, log) = server.finish();
    assert!(log.iter().any(|line| line["reason"] == "its match has no players"), "{log:?}");
    assert_eq!(sidecar.counts(), [1, 0, 1]);
}

#[test]
fn a_player_allocates_a_ready_server_and_keeps_it_up_until_agones_shuts_it_down() {
    let folder = tempfile::tempdir().unwrap();
    let (sidecar, server) = Sidecar::with_server(&folder);
    let bots = server.bots(folder.path(), &["--clients=1", "--seconds=100"]);
    until(|| server.metric("allocated") == 1.0);
    let pings = sidecar.count("POST /health");
    until(|| sidecar.count("POST /health") > pings + 6);
    assert_eq!(sidecar.counts(), [1, 1, 0]);
    sidecar.0.lock().unwrap().0 = "Shutdown";
    assert!(server.finish().1.iter().any(|line| line["reason"] == "Agones has shut it down"));
    assert!(bots.finish().1.contains(r#""dismissed":1"#));
}
