//! Engine-independent replication, prediction and interpolation.
//!
//! A [`Server`] and its [`Client`]s are built from the same [`Protocol`]. They own no socket, clock or thread: you
//! give them datagrams and the time, and take datagrams and events back. `surefoot-transport` carries the datagrams
//! over UDP, and a [`SimulatedNetwork`] carries them in memory, as here:
//!
//! ```
//! use std::time::Duration;
//! use surefoot_net::wire::Wire;
//! use surefoot_net::*;
//!
//! #[derive(Wire)]
//! struct Stick(i8);
//!
//! #[derive(Wire)]
//! struct Paddle {
//!     #[wire(range = -100.0..=100.0, bits = 16, interpolate)]
//!     height: f32,
//! }
//!
//! // The same function runs on the server, and ahead of it on the paddle's owner.
//! fn slide(paddle: &mut Paddle, stick: &Stick, step: &Step) {
//!     paddle.height += f32::from(stick.0) * step.dt;
//! }
//!
//! let mut protocol = Protocol::<Stick>::new(Settings::default())?;
//! let paddles = protocol.add_kind::<Paddle>("paddle")?;
//! let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
//! let id = ClientId(1);
//! server.connect(id)?;
//! let bad = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.2);
//! let mut network = SimulatedNetwork::new(bad, bad, 7)?;
//!
//! for now in (0..300).map(|frame| Duration::from_secs(frame) / 60) {
//!     network.exchange(now, &mut server, id, &mut client);
//!     while let Some(event) = server.poll_event() {
//!         if let ServerEvent::Joined { client, .. } = event {
//!             server.spawn(paddles, Some(client), &Paddle { height: 0.0 })?;
//!         }
//!     }
//!     while server.next_tick(now) {
//!         server.step(paddles, slide);
//!     }
//!     while client.next_tick(now, |_| Stick(3)) {
//!         client.step(paddles, slide);
//!     }
//! }
//!
//! let (_, paddle) = client.entities(paddles).next().unwrap();
//! assert!(paddle.height > 10.0);
//! assert_eq!(client.stats().corrections.unexplained, 0);
//! # Ok::<(), Error>(())
//! ```

mod allowance;
mod client;
mod diagnosis;
mod effects;
mod error;
mod events;
mod forecast;
mod frame_set;
mod ids;
mod input;
mod interest;
mod limits;
mod link;
mod messages;
mod network;
mod packet;
mod protocol;
mod recording;
mod rows;
mod seen;
mod server;
mod settings;
mod stats;
mod step;
mod sync_test;
mod terms;
mod timeline;
mod uptime;

pub use client::{Client, Status};
pub use diagnosis::{Diagnosis, Verdict};
pub use effects::Effect;
pub use error::Error;
pub use events::{Cause, ClientEvent, Correction, Departure, ServerEvent};
pub use forecast::Forecast;
pub use ids::{ClientId, Entity, Kind, Tick};
pub use interest::{Interest, Reach, Sighting};
pub use link::{Conditions, Link};
pub use messages::{Channel, Delivery, Direction};
pub use network::SimulatedNetwork;
pub use protocol::Protocol;
pub use recording::{DivergedValues, Divergence, Ending, Playback, RecordedMessages, Recording, RecordingError};
pub use seen::Seen;
pub use server::{Past, Replay, Server};
pub use settings::Settings;
pub use stats::{ClientStats, Corrections, MessageStats, ServerStats, SnapshotBits, Traffic};
pub use step::Step;
/// For a game that depends on this crate alone.
pub use surefoot_wire as wire;
pub use terms::Mismatch;
