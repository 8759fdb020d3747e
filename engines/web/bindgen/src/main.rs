//! wasm-bindgen's own command must be installed at the very version of its library, and takes minutes to build.

use std::path::{Path, PathBuf};

use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

/// Writes `bindings.js`, its types and its WebAssembly.
#[derive(Parser)]
struct Args {
    /// A module and the folder for its bindings, and so on.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let Args { paths } = Args::parse();
    let (pairs, []) = paths.as_chunks() else { anyhow::bail!("each module needs a folder") };
    pairs.iter().try_for_each(|[module, folder]| bind(module, folder))
}

fn bind(module: &Path, folder: &Path) -> anyhow::Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("bindings").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)
}
