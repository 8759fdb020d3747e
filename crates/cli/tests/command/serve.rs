use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use crate::surefoot;

#[test]
fn every_game_is_served_until_its_time_is_up() {
    for game in ["shooter", "platformer", "blobs"] {
        let outcome = surefoot(&[], &["serve", "--listen=127.0.0.1:0", "--seconds=0.3", "--bots=2", "--game", game]);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        assert!(outcome.stdout.starts_with("UDP clients join at 127.0.0.1:"));
    }
}

#[test]
fn what_cannot_be_served_is_refused() {
    let files: &[(&str, &[u8])] = &[("index.html", b""), ("bad.pem", b"hello")];
    let cases: [(&[&str], i32, &str); 5] = [
        (&["--listen=0.0.0.0:0", "--level=none.obj"], 2, "add --open"),
        (&["--game=platformer", "--web"], 2, "--web is for"),
        (&["--game=blobs", "--scale=2"], 2, "not for --game blobs"),
        (&["--listen=127.0.0.1:0", "--web"], 1, "`cargo xtask web` builds the page"),
        (&["--listen=127.0.0.1:0", "--web=.", "--certificate=bad.pem", "--certificate-key=bad.pem"], 1, "bad.pem"),
    ];
    for (flags, status, message) in cases {
        surefoot(files, &[&["serve", "--seconds=0.1"], flags].concat()).assert_refused(status, message);
    }
}

#[test]
fn only_the_pages_own_files_are_served() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("page")).unwrap();
    for (name, contents) in [("page/index.html", "hello"), ("page/key.pem", "secret"), ("outside.js", "secret")] {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    command.args(["serve", "--listen=127.0.0.1:0", "--web=page", "--game=blobs", "--bots=0", "--seconds=30"]);
    let mut server = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let address = line.strip_prefix("Browsers open http://").unwrap().trim_end_matches('/');
    let ask = |request: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        stream.write_all(format!("{request} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let requests = ["\0\u{7f}", "GET /?name=a", "GET /match.json", "GET /key.pem", "GET /../outside.js", "POST /"];
    let answers = requests.map(ask);
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(answers.each_ref().map(|answer| &answer[9..12]), ["400", "200", "200", "404", "404", "405"]);
    assert!(answers[1].ends_with("hello") && answers[2].contains(r#""game":"blobs""#));
}
