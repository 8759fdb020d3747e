use std::time::Duration;
use std::{fs, thread};

use crate::served::Served;
use crate::surefoot;

#[cfg(unix)]
#[test]
fn only_a_fresh_token_from_the_servers_key_is_admitted_and_no_secret_is_logged() {
    let folder = tempfile::tempdir().unwrap();
    let [key, other] = [(); 2].map(|()| surefoot(&[], &["token"]).stdout);
    // As Windows' shell writes it.
    let wide: Vec<u8> =
        "\u{feff}".encode_utf16().chain(key.replace('\n', "\r\n").encode_utf16()).flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("key"), wide).unwrap();
    let server = Served::start(folder.path(), &["--key-file=key", "--log-level=debug"]);
    let mut secrets = vec![key.clone()];
    for (name, key, seconds) in [("good", &key, "100"), ("forged", &other, "100"), ("expired", &key, "1")] {
        let flags = ["token", "--key-file=key", "--server", &server.address, "--client=77", "--seconds", seconds];
        secrets.push(surefoot(&[("key", key.as_bytes())], &flags).stdout);
        fs::write(folder.path().join(name), secrets.last().unwrap()).unwrap();
    }
    for flag in ["--token-file=good", "--key-file=key"] {
        let (status, _, stderr) = server.bots(folder.path(), &[flag, "--clients=1", "--seconds=1"]).finish();
        assert_eq!(status, 0, "{stderr}");
    }
    thread::sleep(Duration::from_secs(1));
    let refused = ["--token-file=good", "--token-file=forged", "--token-file=expired", "--seed=1"];
    for bots in refused.map(|flag| server.bots(folder.path(), &[flag, "--clients=1"])) {
        let (status, _, stderr) = bots.finish();
        assert!(status == 1 && stderr.contains("1 of 1 bots could not join: no answer"), "{stderr}");
    }
    let (stdout, log) = server.terminate();
    let joined: Vec<_> = log.iter().filter(|line| line["message"] == "joined").collect();
    assert!(joined.len() == 2 && joined[0]["client"] == "77", "{joined:?}");
    assert!(secrets.iter().all(|secret| !format!("{stdout}{log:?}").contains(&secret.trim()[..40])));
}

#[test]
fn a_key_in_the_place_of_its_file_is_not_printed() {
    let key = surefoot(&[], &["token", "--json"]).json()["key"].as_str().unwrap().to_owned();
    for command in [&["token"][..], &["serve", "--listen=127.0.0.1:0", "--seconds=0.1"]] {
        let outcome = surefoot(&[], &[command, &["--key-file", &key]].concat());
        outcome.assert_refused(1, "it is the key itself");
        assert!(!outcome.stderr.contains(&key[..20]));
    }
}

#[test]
fn a_new_key_is_private_and_replaces_no_file() {
    let made = surefoot(&[], &["token", "--output=key"]);
    let file = made.folder.path().join("key");
    assert_eq!((made.status, made.stdout.as_str(), fs::read_to_string(&file).unwrap().trim().len()), (0, "", 44));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o777, 0o600);
    let again = surefoot(&[("key", b"old")], &["token", "--output=key"]);
    again.assert_refused(1, "key: cannot be made");
    assert_eq!(fs::read(again.folder.path().join("key")).unwrap(), b"old");
    surefoot(&[], &["token", "--client=1"]).assert_refused(2, "--key-file");
}

#[test]
fn a_certificate_s_key_in_the_place_of_its_file_is_not_printed() {
    let flag = "--certificate-key=-----BEGIN PRIVATE KEY-----\nSECRET\n-----END PRIVATE KEY-----";
    let flags = ["serve", "--listen=127.0.0.1:0", "--seconds=0.1", "--web=.", "--certificate=index.html", flag];
    let outcome = surefoot(&[("index.html", b"")], &flags);
    outcome.assert_refused(1, "it is the key itself");
    assert!(!outcome.stderr.contains("SECRET"));
}
