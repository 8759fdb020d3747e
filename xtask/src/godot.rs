//! Packs the Godot add-on, and tests it in a real Godot.

use std::env;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{build_command, cargo, root, succeed};

const FOLDER: &str = "addons/surefoot";
/// A test that waits for ever is ended after this many frames.
const MAX_FRAMES: &str = "200000";

/// Builds the zip, and unpacks it into the demo.
pub(crate) fn package() -> Result<()> {
    succeed(cargo().args(["build", "--locked", "--release", "--target-dir", "target", "--package", "surefoot-godot"]))?;
    let zip = pack("release")?;
    unpack(&zip, &root().join("engines/godot/demo"))?;
    println!("{}", zip.display());
    Ok(())
}

pub(crate) fn test(picks: &[String]) -> Result<()> {
    let packages = ["--package", "surefoot-godot", "--lib", "--examples"];
    succeed(cargo().args(["build", "--locked", "--profile", "engines", "--target-dir", "target"]).args(packages))?;
    let (zip, built) = (pack("engines")?, root().join("target/engines"));

    if picks.is_empty() {
        let empty = project("empty", &zip, &[])?;
        fs::write(empty.join("project.godot"), "config_version=5\n[application]\nconfig/name=\"Empty\"\n")?;
        import(&empty)?;
        succeed(&mut script(&empty, root().join("engines/godot/tests/newcomer.gd")))?;
        import_at_once(&zip)?;
    }

    let tested = project("tested", &zip, &[("demo", ""), ("tests", "tests")])?;
    import(&tested)?;
    let mut run = script(&tested, "tests/run.gd");
    run.arg("--").args(picks).env("SUREFOOT_GODOT", binary()).env("SUREFOOT_DOCS", root().join("docs"));
    run.env("SUREFOOT_API", root().join("api/godot.txt"));
    run.env("SUREFOOT_COMMAND", build_command()?.join(format!("surefoot{EXE_SUFFIX}")));
    succeed(run.env("SUREFOOT_RUST_SERVER", built.join(format!("examples/rust_server{EXE_SUFFIX}"))))
}

/// Times the release build beside Godot's own controller.
pub(crate) fn bench() -> Result<()> {
    package()?;
    let timed =
        project("timed", &root().join("target/release/surefoot-godot.zip"), &[("demo", ""), ("tests", "tests")])?;
    for physics in ["GodotPhysics3D", "Jolt Physics"] {
        fs::write(timed.join("override.cfg"), format!("[physics]\n3d/physics_engine=\"{physics}\"\n"))?;
        import(&timed)?;
        succeed(&mut script(&timed, "tests/bench.gd"))?;
    }
    Ok(())
}

fn pack(profile: &str) -> Result<PathBuf> {
    let (built, library) = (root().join("target").join(profile), format!("{DLL_PREFIX}surefoot_godot{DLL_SUFFIX}"));
    let platform = format!("{OS}.{}", if ARCH == "aarch64" { "arm64" } else { ARCH });
    let manifest = fs::read_to_string(root().join("engines/godot/surefoot.gdextension"))?;
    let files = [
        ("surefoot.gdextension".to_owned(), format!("{manifest}{platform} = \"{platform}/{library}\"\n").into_bytes()),
        (format!("{platform}/{library}"), fs::read(built.join(&library))?),
        ("LICENSE".to_owned(), fs::read(root().join("LICENSE"))?),
        ("NOTICE".to_owned(), fs::read(root().join("engines/godot/NOTICE"))?),
    ];
    let path = built.join("surefoot-godot.zip");
    let mut zip = ZipWriter::new(File::create(&path)?);
    // The tests' library is large, and is unpacked again at once.
    let method = if profile == "release" { zip::CompressionMethod::Deflated } else { zip::CompressionMethod::Stored };
    for (name, bytes) in files {
        zip.start_file(format!("{FOLDER}/{name}"), SimpleFileOptions::default().compression_method(method))?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(path)
}

fn unpack(zip: &Path, project: &Path) -> Result<()> {
    Ok(ZipArchive::new(File::open(zip)?)?.extract(project)?)
}

/// A new project with the add-on, and the files of these folders of `engines/godot`.
fn project(name: &str, zip: &Path, folders: &[(&str, &str)]) -> Result<PathBuf> {
    let project = root().join("target/godot").join(name);
    if project.exists() {
        fs::remove_dir_all(&project)?;
    }
    unpack(zip, &project)?;
    for (from, to) in folders {
        fs::create_dir_all(project.join(to))?;
        for entry in fs::read_dir(root().join("engines/godot").join(from))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                fs::copy(entry.path(), project.join(to).join(entry.file_name()))?;
            }
        }
    }
    Ok(project)
}

/// Has the editor open the project, as it does when a user has dropped the add-on in.
fn import(project: &Path) -> Result<()> {
    // `--import` quits so soon that Godot 4.6 crashes over any extension's class reference.
    let output = godot(project)
        .args(["--editor", "--quit-after", "300"])
        .output()
        .context("cannot run Godot: set SUREFOOT_GODOT to its path")?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success() && !log.contains("ERROR"), "the editor ended with {}:\n{log}", output.status);
    ensure!(!log.contains("godot-rust"), "the editor warns of the add-on:\n{log}");
    Ok(())
}

/// The manual's way to have a first `--import` succeed.
fn import_at_once(zip: &Path) -> Result<()> {
    let project = project("imported", zip, &[])?;
    fs::write(project.join("project.godot"), "config_version=5\n")?;
    fs::create_dir(project.join(".godot"))?;
    fs::write(project.join(".godot/extension_list.cfg"), format!("res://{FOLDER}/surefoot.gdextension\n"))?;
    succeed(godot(&project).args(["--quiet", "--import"]))
}

/// Frames come as fast as they can, each with one tick.
fn script(project: &Path, script: impl AsRef<Path>) -> Command {
    let mut godot = godot(project);
    godot.args(["--fixed-fps", "60", "--quit-after", MAX_FRAMES, "--script"]).arg(script.as_ref());
    godot
}

fn binary() -> PathBuf {
    env::var_os("SUREFOOT_GODOT").unwrap_or_else(|| "godot".into()).into()
}

fn godot(project: &Path) -> Command {
    let mut godot = Command::new(binary());
    godot.args(["--headless", "--path"]).arg(project);
    // On Linux, this keeps Godot's settings and the tests' files out of the developer's own.
    for folder in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
        godot.env(folder, root().join("target/godot/home"));
    }
    godot
}
