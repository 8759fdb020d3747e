//! The queries, through the public API.

mod against_oracle;
mod behaviour;
mod oracle;
mod refusals;
