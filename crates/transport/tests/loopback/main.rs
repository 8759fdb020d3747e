//! Real sockets on the loopback address, in virtual time.

mod admission;
#[cfg(feature = "webtransport")]
mod browsers;
mod harness;
mod junk;
mod sessions;
