//! What the program says when it cannot start. `playground/check` tries its window.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::UdpSocket;
use std::process::Command;

/// Runs it with no display, in a folder with a few bad files, and checks its status and its words.
fn assert_refuses(arguments: &str, status: i32, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("nan.obj", "v 0 nan 0\n"),
        ("typo/first_person.json", r#"{"gravty": 3}"#),
        ("stray/first-person.json", "{}"),
    ];
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot-playground"));
    command.current_dir(&folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let output = command.args(arguments.split_whitespace()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains(cause) && !said.contains("panicked"), "{arguments}: {said}");
    assert_eq!(output.status.code(), Some(status), "{arguments}: {said}");
}

#[test]
fn with_no_display_it_says_so_and_points_to_the_demo() {
    assert_refuses("--listen 127.0.0.1:0", 1, "there is no display\n`surefoot demo`");
}

#[test]
fn a_wrong_flag_is_named() {
    for (arguments, cause) in [
        ("--game chess", "shooter, platformer, blobs"),
        ("--bots 101", "0..=100"),
        ("--loss -1", "from 0 to 90"),
        ("--rtt nan", "from 0 to 1500"),
        ("--connect 127.0.0.1", "an address is like"),
        ("--connect 127.0.0.1:5760 --bots 2", "cannot be used with"),
        ("--game blobs --level wall.obj", "not for --game blobs"),
        ("--game platformer --level wall.obj", "plays on a .tmx or .ldtk file"),
        ("--game shooter --level map.tmx", "is a 2D level"),
        ("--solid rocks", "are for .tmx and .ldtk files"),
        ("--fps-gravity -1", "--fps-gravity: gravity is -1"),
    ] {
        assert_refuses(arguments, 2, cause);
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    for (arguments, cause) in [
        ("--level absent.glb", "absent.glb"),
        ("--replay nan.obj", "nan.obj: it is not a Surefoot recording"),
        ("--level nan.obj", "nan.obj: line 1"),
        ("--level wall.obj", "wall.obj: the level has nowhere to stand"),
        ("--settings absent", "absent: cannot be read as a folder"),
        ("--settings typo", "did you mean `gravity`?"),
        ("--settings stray", "first-person.json is none of first_person.json"),
    ] {
        assert_refuses(arguments, 1, cause);
    }
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    assert_refuses(&format!("--listen {address}"), 1, &format!("cannot open a UDP socket on {address}"));
}
