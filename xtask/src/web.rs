//! Builds the npm package and the web playground, and tests them.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{build_command, cargo, cross_cargo, root, succeed};

const WASM: &str = "wasm32-unknown-unknown";
const PACKAGE: &str = "engines/web";
/// Each crate, and the folder for its bindings.
const MODULES: [(&str, &str); 4] = [
    ("surefoot-web", "engines/web/wasm/main"),
    ("surefoot-web-describe", "engines/web/wasm/describe"),
    ("surefoot-web-levels", "engines/web/wasm/levels"),
    ("surefoot-playground-web", "playground/web/wasm"),
];
/// The page uses the package, so it comes second.
const PROJECTS: [&str; 2] = [PACKAGE, "playground/web"];

pub(crate) fn build() -> Result<()> {
    compile(&[])?;
    bind(&MODULES)?;
    fs::copy(root().join("LICENSE"), root().join(PACKAGE).join("LICENSE"))?;
    for project in PROJECTS {
        succeed(npm(project).args(["install", "--no-audit", "--no-fund", "--no-save"]))?;
        succeed(npm(project).args(["run", "build"]))?;
    }
    Ok(())
}

pub(crate) fn test(picks: &[String]) -> Result<()> {
    build()?;
    compile(&["--example", "servers"])?;
    bind(&[("examples/servers", "engines/web/wasm/servers")])?;
    let built = build_command()?;
    for project in PROJECTS {
        let mut test = npm(project);
        test.arg("test").env("SUREFOOT_COMMAND", built.join(format!("surefoot{EXE_SUFFIX}")));
        succeed(test.arg("--").args(picks.iter().map(|pick| format!("--test-name-pattern={pick}"))))?;
    }
    Ok(())
}

/// Always with every module's package, so that their dependencies keep one set of features.
fn compile(targets: &[&str]) -> Result<()> {
    let mut build = cross_cargo();
    build.args(["build", "--locked", "--profile", "web", "--target", WASM, "--target-dir", "target"]);
    build.args(MODULES.iter().flat_map(|(name, _)| ["--package", name])).args(targets);
    // Every browser that has WebTransport has SIMD.
    build.env("RUSTFLAGS", "-C target-feature=+simd128").env_remove("CARGO_ENCODED_RUSTFLAGS");
    succeed(&mut build).with_context(|| format!("it needs `rustup target add {WASM}`"))
}

fn bind(modules: &[(&str, &str)]) -> Result<()> {
    let mut bindgen = cargo();
    bindgen.args(["run", "--quiet", "--locked", "--profile", "engines", "--package", "surefoot-web-bindgen"]);
    for (name, folder) in modules {
        bindgen.arg(format!("target/{WASM}/web/{}.wasm", name.replace('-', "_"))).arg(folder);
    }
    succeed(&mut bindgen)
}

fn npm(project: &str) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(["--prefix", project]);
    npm
}
