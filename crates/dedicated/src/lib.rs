//! What a dedicated server needs around its match: admission, logs, metrics, a health check, a recording, a clean stop and
//! Agones. The game keeps its own loop:
//!
//! ```
//! use surefoot_dedicated::{Dedicated, DedicatedSettings};
//! use surefoot_net::{Protocol, Server, Settings};
//!
//! let settings = DedicatedSettings::with(|settings| {
//!     settings.listen.set_port(0);
//!     settings.seconds = Some(0.2);
//! });
//! let mut server = Server::new(&Protocol::<u8>::new(Settings::default())?);
//! let mut dedicated = Dedicated::start(&settings, &mut server, b"my game, level 1")?;
//! while let Some(now) = dedicated.next_frame(&mut server)? {
//!     while server.next_tick(now) {
//!         // The game's tick.
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agones;
mod dedicated;
mod error;
mod http;
mod logs;
mod metrics;
mod recording_file;
mod secrets;
mod settings;
mod signals;
mod status;
mod web;

pub use dedicated::Dedicated;
pub use error::Error;
pub use logs::Logs;
pub use recording_file::RecordingFile;
pub use secrets::read_key;
pub use settings::{DedicatedSettings, LogFormat, LogLevel};
pub use web::Web;
