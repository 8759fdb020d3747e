//! wasm-bindgen's own command must be installed at the very version of its library, and takes minutes to build.

use std::path::PathBuf;

use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

/// Writes `bindings.js`, its types and its WebAssembly.
#[derive(Parser)]
struct Args {
    module: PathBuf,
    folder: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let Args { module, folder } = Args::parse();
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("bindings").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)
}
