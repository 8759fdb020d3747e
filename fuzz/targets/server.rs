//! All that a server reads: hellos, inputs and messages.

#![no_main]

use surefoot_fuzz::{Script, Victim};

libfuzzer_sys::fuzz_target!(|script: Script| script.play(Victim::Server));
