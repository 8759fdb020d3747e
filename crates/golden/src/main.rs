//! Prints the widest SIMD instructions that this machine has, and then what `golden.txt` should hold.

use anyhow::Result;
use surefoot_golden::{PARTS, report};

fn main() -> Result<()> {
    #[cfg(target_family = "wasm")]
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));

    let traces = PARTS.iter().map(|part| part.play()).collect::<Result<Vec<_>>>();
    // Standard error goes nowhere on wasm.
    let traces = traces.inspect_err(|error| print(&format!("{error:#}\n")))?;
    print(&format!("{}\n{}", simd(), report(&traces)));
    Ok(())
}

#[cfg(target_arch = "x86_64")]
fn simd() -> &'static str {
    let sets = [
        (is_x86_feature_detected!("avx512f"), "avx512"),
        (is_x86_feature_detected!("avx2"), "avx2"),
        (is_x86_feature_detected!("sse4.2"), "sse4.2"),
    ];
    sets.into_iter().find_map(|(is_there, name)| is_there.then_some(name)).unwrap_or("sse2")
}

#[cfg(not(target_arch = "x86_64"))]
fn simd() -> &'static str {
    let sets = [(cfg!(target_feature = "neon"), "neon"), (cfg!(target_feature = "simd128"), "simd128")];
    sets.into_iter().find_map(|(is_there, name)| is_there.then_some(name)).unwrap_or("none")
}

#[cfg(not(target_family = "wasm"))]
fn print(text: &str) {
    print!("{text}");
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "bare wasm has no output but through an import")]
fn print(text: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn write_text(start: *const u8, length: usize);
    }
    write_text(text.as_ptr(), text.len());
}
