use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Command;

use serde_json::Value;

use crate::served::{COMMAND, Process, Served, ask, until};
use crate::{FLOOR, surefoot, surefoot_with};

#[test]
fn every_game_is_served_until_its_time_is_up() {
    for game in ["shooter", "platformer", "blobs"] {
        let outcome = surefoot(&[], &["serve", "--listen=127.0.0.1:0", "--seconds=0.3", "--bots=2", "--game", game]);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        assert!(
            outcome.stdout.starts_with("UDP clients join at 127.0.0.1:") && outcome.stderr.contains("its time is up")
        );
    }
}

#[test]
fn what_cannot_be_served_is_refused() {
    let files: &[(&str, &[u8])] = &[("index.html", b""), ("bad.pem", b"hello")];
    let cases: [(&[&str], i32, &str); 7] = [
        (&["--game=platformer", "--web"], 2, "--web is for"),
        (&["--game=blobs", "--scale=2"], 2, "not for --game blobs"),
        (&["--web"], 1, "`cargo xtask web` builds the page"),
        (&["--web=.", "--certificate=bad.pem", "--certificate-key=bad.pem"], 1, "bad.pem"),
        (&["--max-clients=1025"], 2, "from 1 to 1024, which is the most that the transport carries"),
        (&["--key-file=bad.pem"], 1, "bad.pem: it is not a key"),
        (&["--record=absent/match.sfrec"], 1, "match.sfrec: cannot be written"),
    ];
    for (flags, status, message) in cases {
        surefoot(files, &[&["serve", "--seconds=0.1", "--listen=127.0.0.1:0"], flags].concat())
            .assert_refused(status, message);
    }
}

/// The level is absent, so that no port opens even if the refusal fails.
#[test]
fn an_address_that_others_can_reach_needs_a_key_or_a_word() {
    for (flags, status, message) in [
        (&[][..], 2, "give a --key-file, or add --open"),
        (&["--key-file=key"], 2, "give the --public-address"),
        (&["--key-file=key", "--open"], 2, "cannot be --open too"),
        (&["--open"], 1, "none.obj"),
    ] {
        surefoot(&[], &[&["serve", "--listen=0.0.0.0:0", "--level=none.obj"], flags].concat())
            .assert_refused(status, message);
    }
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let config = "\u{feff}{\r\n\"listen\": \"127.0.0.1:0\", \"max_clients\": 5, \"seconds\": 0.1}";
    let run = |variables: &[(&str, &str)], flags: &[&str]| {
        surefoot_with(
            variables,
            &[("server.json", config.as_bytes())],
            &[&["serve", "--config=server.json"], flags].concat(),
        )
    };
    let variable = [("SUREFOOT_SERVE_MAX_CLIENTS", "6")];
    for (outcome, wanted) in [(run(&[], &[]), 5), (run(&variable, &[]), 6), (run(&variable, &["--max-clients=7"]), 7)] {
        assert!(outcome.stderr.contains(&format!("max_clients={wanted}")), "{}", outcome.stderr);
    }
    run(&[("SUREFOOT_SERVE_MAX_CLIENT", "6")], &[]).assert_refused(1, "did you mean `max_clients`?");
    run(&[("SUREFOOT_SERVE_MAX_CLIENTS", "2000")], &[])
        .assert_refused(1, "SUREFOOT_SERVE_MAX_CLIENTS: max_clients is 2000");
}

#[test]
fn bots_learn_the_match_from_the_server_and_predict_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("floor.obj"), FLOOR).unwrap();
    for flags in [
        &["--level=floor.obj", "--fps-gravity=9"],
        &["--game=platformer", "--scale=1.5"],
        &["--game=blobs", "--arena-speed=99"],
    ] {
        let server = Served::start(folder.path(), flags);
        let (status, stdout, stderr) = server.bots(folder.path(), &["--clients=3", "--seconds=2.5"]).finish();
        let report: Value = serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}"));
        assert_eq!(
            (status, &report["clients"], &report["corrections"]["unexplained"]),
            (0, &3.into(), &0.into()),
            "{stderr}"
        );
        for key in [
            "predictions_checked",
            "distance_per_client_second",
            "bytes_down_per_client_second",
            "bytes_per_entity_update",
        ] {
            assert!(report[key].as_f64().unwrap() > 0.0, "{key}: {report}");
        }
    }
}

#[test]
fn bots_say_why_they_cannot_join() {
    let folder = tempfile::tempdir().unwrap();
    let server = Served::start(folder.path(), &["--game=blobs", "--max-clients=2"]);
    for (flags, cause) in
        [(["--clients=3", "--seed=1"], "the server is full"), (["--clients=1", "--game=shooter"], "differs")]
    {
        let (status, stdout, stderr) = server.bots(folder.path(), &flags).finish();
        assert!(status == 1 && stdout.is_empty() && stderr.contains(cause), "{stderr}");
        until(|| server.metric("clients") == 0.0);
    }
}

#[test]
fn the_metrics_count_a_fault_that_only_the_clients_can_see() {
    let folder = tempfile::tempdir().unwrap();
    let (server, unexplained) = (Served::start(folder.path(), &[]), r#"corrections_total{cause="unexplained"}"#);
    assert_eq!(server.bots(folder.path(), &["--clients=2", "--seconds=1"]).finish().0, 0);
    assert_eq!(server.metric(unexplained), 0.0);
    let (status, stdout, _) = server.bots(folder.path(), &["--clients=2", "--seconds=2", "--sabotage"]).finish();
    assert!(status == 1 && stdout.contains(r#""first_unexplained":{"#), "{stdout}");
    for name in [unexplained, "tick_seconds_count", r#"bytes_total{direction="up"}"#, r#"inputs_total{outcome="run"}"#]
    {
        until(|| server.metric(name) > 0.0);
    }
    assert!(ask(server.status(), "GET /metrics").contains(r#"surefoot_starvation_total{of="budget"} 0"#));
    assert!(ask(server.status(), "GET /healthz").starts_with("HTTP/1.0 200"));
}

#[cfg(unix)]
#[test]
fn sigterm_tells_the_clients_and_finishes_the_recording() {
    let folder = tempfile::tempdir().unwrap();
    let server = Served::start(folder.path(), &["--json", "--record=match.sfrec"]);
    let bots = server.bots(folder.path(), &["--clients=3", "--seconds=100"]);
    until(|| server.metric(r#"inputs_total{outcome="run"}"#) > 400.0 && server.metric("clients") == 3.0);
    let (summary, log) = server.terminate();
    let said = |message: &str| log.iter().filter(|line| line["message"] == message).count();
    assert_eq!((said("joined"), &log.last().unwrap()["reason"]), (3, &"a signal".into()), "{log:?}");

    let (status, report, _) = bots.finish();
    assert!(status == 0 && report.contains(r#""dismissed":3,"timed_out":0"#), "{report}");
    let recording = fs::read(folder.path().join("match.sfrec")).unwrap();
    let replay = surefoot(&[("match", &recording)], &["replay", "match", "--verify", "--json"]).json();
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert_eq!((&replay["ending"], &replay["verified_ticks"]), (&"finished".into(), &summary["ticks"]));
}

#[test]
fn only_the_pages_own_files_are_served() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("page")).unwrap();
    for (name, contents) in [("page/index.html", "hello"), ("page/key.pem", "secret"), ("outside.js", "secret")] {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let flags = ["serve", "--listen=127.0.0.1:0", "--web=page", "--game=blobs", "--bots=0", "--seconds=30"];
    let mut server = Process::start(folder.path(), Command::new(COMMAND).args(flags));
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let address = line.strip_prefix("Browsers open http://").unwrap().trim_end_matches('/');
    let requests =
        ["\0\u{7f}", "GET /?name=a", "GET /match.json", "GET /key.pem", "GET /../outside.js", "GET /metrics", "POST /"];
    let answers = requests.map(|request| ask(address, request));
    assert_eq!(answers.each_ref().map(|answer| &answer[9..12]), ["400", "200", "200", "404", "404", "404", "405"]);
    assert!(answers[1].ends_with("hello") && answers[2].contains(r#""game":"blobs""#));
}
