//! What every sample's client does with its events.

use surefoot::net::{Cause, Client, ClientEvent, Correction};
use surefoot::wire::Value;

/// Empties a client's events, and keeps the first correction that nothing excuses.
pub(crate) fn keep_first_unexplained(client: &mut Client<impl Value>, first: &mut Option<Correction>) {
    while let Some(event) = client.poll_event() {
        if let ClientEvent::Corrected(correction @ Correction { cause: Cause::Unexplained, .. }) = event {
            first.get_or_insert(correction);
        }
    }
}

/// Keeps the newest of what waits for the next picture, since a hidden window takes none.
pub(crate) fn keep_newest<T>(waiting: &mut Vec<T>) {
    const MOST: usize = 64;
    waiting.drain(..waiting.len().saturating_sub(MOST));
}
