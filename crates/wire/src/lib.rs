//! Bit streams, quantisers and field schemas for Surefoot.
//!
//! A replicated value is a flat row of 32-bit *words*, and a [`Schema`] says what each word is. The value's owner
//! gets the words exactly. Everyone else gets *codes*: the words that are not owner-only, quantised as declared.
//!
//! Schemas are built at run time, so a scripting language can declare one with [`SchemaBuilder`] and hold its values
//! in a [`Record`]. In Rust, [`derive(Wire)`](derive@Wire) makes the same calls:
//!
//! ```
//! use glam::Vec3;
//! use surefoot_wire::{Codec, Schema, Space, Wire};
//!
//! #[derive(Wire)]
//! struct Buttons(u8);
//!
//! #[derive(Wire)]
//! struct Command {
//!     #[wire(bits = 6)]
//!     forward: i8,
//!     #[wire(bits = 15)]
//!     yaw: u16,
//!     buttons: Buttons,
//! }
//! assert_eq!(Codec::new(Schema::of::<Command>()?, &Space::default())?.shared().plain_bits(), 29);
//!
//! #[derive(Wire, Clone, Default)]
//! struct Player {
//!     #[wire(position, interpolate)]
//!     position: Vec3,
//!     #[wire(angle, bits = 12, interpolate)]
//!     yaw: f32,
//!     #[wire(range = -90.0..=90.0, bits = 10, interpolate)]
//!     pitch: f32,
//!     crouched: bool,
//!     #[wire(owner_only)]
//!     velocity: Vec3,
//!     #[wire(owner_only)]
//!     ground: Option<u32>,
//! }
//!
//! let schema = Schema::of::<Player>()?;
//! let predicted = Player::default();
//! let actual = Player { position: Vec3::X, ..Player::default() };
//! let difference = schema.first_difference(&predicted.to_word_vec(), &actual.to_word_vec()).unwrap();
//! assert_eq!(difference.to_string(), "position.x: 0.0 against 1.0");
//!
//! // A level far from the origin moves the range of positions, and the struct stays as it is.
//! let far = Space::default().centred_on([5000.0, 0.0, 0.0]);
//! assert_eq!(Codec::new(schema, &far)?.shared().plain_bits(), 3 * 19 + 12 + 10 + 1);
//! # Ok::<(), surefoot_wire::SchemaError>(())
//! ```

mod bits;
mod blend;
mod builder;
mod codec;
mod coding;
mod error;
mod field;
mod joint;
mod layout;
mod leaf;
mod limits;
mod quantise;
mod quaternion;
mod record;
mod schema;
mod space;
mod text;
mod throttle;
mod types;

pub use bits::{BitReader, BitWriter, Mark};
pub use builder::{Choice, SchemaBuilder};
pub use codec::{Clamped, Codec};
pub use error::{OutOfRange, ReadError, SchemaError, TextTooLong};
pub use field::Field;
pub use layout::Layout;
pub use quantise::Quantiser;
pub use record::{Key, Record, Value};
pub use schema::{Difference, Schema};
pub use space::Space;
pub use surefoot_derive::Wire;
pub use text::Text;
#[doc(hidden)]
pub use throttle::Throttle;
pub use types::Wire;
