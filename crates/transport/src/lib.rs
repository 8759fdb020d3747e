//! Network transports for `surefoot-net`.
//!
//! [`UdpServer`] and [`UdpClient`] carry datagrams over UDP, encrypted and authenticated by the netcode.io protocol.
//! They never block and start no thread. In each frame, call `receive` before the ticks and `send` after them:
//!
//! ```
//! use std::time::Instant;
//! use surefoot_net::{Client, Protocol, Server, Settings, Status};
//! use surefoot_transport::{Admission, UdpClient, UdpServer};
//!
//! let protocol = Protocol::<u8>::new(Settings::default())?;
//! let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
//! let mut listener = UdpServer::bind("127.0.0.1:0".parse()?, Admission::Open)?;
//! let mut socket = UdpClient::connect_open(listener.local_addr())?;
//!
//! let start = Instant::now();
//! while *client.status() == Status::Connecting {
//!     let now = start.elapsed();
//!     listener.receive(now, &mut server)?;
//!     while server.next_tick(now) {}
//!     listener.send(&mut server);
//!
//!     socket.receive(now, &mut client)?;
//!     while client.next_tick(now, |_| 0) {}
//!     socket.send(now, &mut client);
//! }
//! assert_eq!(*client.status(), Status::Playing);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `examples/predicted_game.rs` is a whole game. With the feature `webtransport`, the same server also takes browsers:
//! see `UdpServer::accept_browsers`.

mod client;
mod close_reason;
mod error;
mod framing;
mod porter;
mod quota;
mod server;
mod socket;
mod stats;
mod stopwatch;
mod token;
#[cfg(feature = "webtransport")]
mod web;

pub use client::UdpClient;
pub use close_reason::CloseReason;
pub use error::Error;
pub use server::{Admission, UdpServer};
pub use stats::TransportStats;
pub use token::{Key, Token};
#[cfg(feature = "webtransport")]
pub use web::Certificate;
