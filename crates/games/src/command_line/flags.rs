//! Readers of the flags' values that several commands have.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::RangedI64ValueParser;
use clap::value_parser;
use surefoot::net::Conditions;

/// Any number of a range.
pub fn number(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
}

/// In milliseconds.
pub fn round_trip(text: &str) -> Result<f64, String> {
    number(text, 0.0..=1500.0)
}

/// In milliseconds.
pub fn jitter(text: &str) -> Result<f64, String> {
    number(text, 0.0..=500.0)
}

/// In percent.
pub fn loss(text: &str) -> Result<f64, String> {
    number(text, 0.0..=90.0)
}

/// One direction of a link, from the values of the three flags above.
pub fn link(round_trip: f64, jitter: f64, loss: f64) -> Conditions {
    Conditions::from_round_trip(
        Duration::from_secs_f64(round_trip / 1e3),
        Duration::from_secs_f64(jitter / 1e3),
        loss / 100.0,
    )
}

/// The length of a match.
pub fn seconds(text: &str) -> Result<Duration, String> {
    number(text, 0.1..=86_400.0).map(Duration::from_secs_f64)
}

/// In bytes a second.
pub fn budget() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(1000..=100_000_000)
}

/// Reads a host and a port. A name such as `localhost` has two addresses, of which servers use the IPv4 one.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; an address is like 127.0.0.1:5760"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".to_owned())
}

/// How this machine reaches a server that may listen on all its interfaces.
pub fn from_here(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
