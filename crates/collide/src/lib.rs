//! Exact, deterministic collision queries for characters.
