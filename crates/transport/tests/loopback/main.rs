//! Real sockets on the loopback address, in virtual time.

mod admission;
#[cfg(feature = "webtransport")]
mod browsers;
mod handshakes;
mod harness;
mod junk;
mod sessions;
