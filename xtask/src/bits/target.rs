//! The machines and builds that must agree, and how to run the golden program as each.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::{cargo, cross_cargo, root};

const HOST: &str = "host-tuple";
const X86: &str = "x86_64-unknown-linux-gnu";
const ARM: &str = "aarch64-unknown-linux-gnu";
const WASM: &str = "wasm32-unknown-unknown";
/// AVX2, with fused multiply-add.
const V3: &str = "-C target-cpu=x86-64-v3";

const QEMU_ARM: &[&str] = &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];
const NODE: &[&str] = &["node", "--eval", WASM_HOST];
const WASM_HOST: &str = "
    const write_text = (start, length) => fs.writeSync(1, new Uint8Array(exported.memory.buffer, start, length));
    const code = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
    const exported = new WebAssembly.Instance(code, { host: { write_text } }).exports;
    process.exitCode = exported.main(0, 0);";

pub(super) const NATIVE: Target = Target::new("native", HOST, "");

/// The collision kernel picks its SIMD instructions at run time, so only an older processor reaches its narrower paths.
pub(super) static TARGETS: [Target; 10] = [
    NATIVE,
    Target::new("x86-on-sse2", X86, "").run_by(&["qemu-x86_64", "-cpu", "qemu64"], "sse2"),
    Target::new("x86-on-sse4", X86, "").run_by(&["qemu-x86_64", "-cpu", "Nehalem"], "sse4.2"),
    Target::new("x86-on-avx2", X86, "").run_by(&["qemu-x86_64", "-cpu", "max,-avx512f"], "avx2"),
    Target::new("x86-v3", X86, V3),
    Target::new("debug", HOST, "").unoptimised(),
    Target::new("x86-v3-debug", X86, V3).unoptimised(),
    Target::new("aarch64", ARM, "").run_by(QEMU_ARM, "neon"),
    Target::new("wasm", WASM, "").run_by(NODE, "none"),
    Target::new("wasm-simd", WASM, "-C target-feature=+simd128").run_by(NODE, "simd128"),
];

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) name: &'static str,
    triple: &'static str,
    flags: &'static str,
    is_optimised: bool,
    runner: &'static [&'static str],
    /// What the program must find that its machine has, which shows that the runner did its job.
    simd: Option<&'static str>,
}

pub(super) struct Output {
    pub(super) simd: String,
    pub(super) report: String,
}

impl Target {
    const fn new(name: &'static str, triple: &'static str, flags: &'static str) -> Self {
        Self { name, triple, flags, is_optimised: true, runner: &[], simd: None }
    }

    const fn unoptimised(self) -> Self {
        Self { is_optimised: false, ..self }
    }

    const fn run_by(self, runner: &'static [&'static str], simd: &'static str) -> Self {
        Self { runner, simd: Some(simd), ..self }
    }

    /// Returns a copy of the program, since a build with other flags overwrites it.
    pub(super) fn build(&self) -> Result<PathBuf> {
        let mut cargo = self.cargo();
        cargo.args(["build", "--quiet", "--locked", "--package", "surefoot-golden", "--target", self.triple]);
        cargo.args(["--profile", if self.is_optimised { "bits" } else { "bits-debug" }]);
        cargo.arg("--message-format=json-render-diagnostics").current_dir(root());
        cargo.env("RUSTFLAGS", self.flags).env_remove("CARGO_ENCODED_RUSTFLAGS");
        let messages = output_of(&mut cargo)?;
        let executable =
            |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
        let program: PathBuf = messages.lines().filter_map(executable).next_back().context("cargo built no program")?;
        let copy = program.with_file_name(self.name).with_extension(program.extension().unwrap_or_default());
        fs::copy(&program, &copy).with_context(|| copy.display().to_string())?;
        Ok(copy)
    }

    pub(super) fn run(&self, program: &Path) -> Result<Output> {
        let mut words = self.runner.iter().map(Path::new).chain([program]);
        let text = output_of(Command::new(words.next().unwrap_or(program)).args(words))?;
        let (simd, report) = text.split_once('\n').context("it printed nothing")?;
        ensure!(self.simd.is_none_or(|expected| expected == simd), "it ran with the wrong SIMD instructions, {simd}");
        Ok(Output { simd: simd.into(), report: report.into() })
    }

    fn cargo(&self) -> Command {
        let mut command = if [ARM, WASM].contains(&self.triple) { cross_cargo() } else { cargo() };
        command.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
        command
    }
}

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {name}"))?;
    let text = String::from_utf8(output.stdout)?;
    // On wasm, an error can only come this way. Cargo's JSON is of no use to a reader.
    let last_words = text.lines().next_back().filter(|line| !line.starts_with('{')).unwrap_or_default();
    ensure!(output.status.success(), "{name} failed with {}. {last_words}", output.status);
    Ok(text)
}
