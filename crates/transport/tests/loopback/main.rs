//! Real sockets on the loopback address, in virtual time.

mod admission;
mod harness;
mod junk;
mod sessions;
