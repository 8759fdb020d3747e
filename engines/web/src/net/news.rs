//! A client's events, as JSON.

use serde_json::{Value, json};
use surefoot::net::{Cause, ClientEvent, Entity};

pub(super) fn event(event: ClientEvent) -> Option<Value> {
    let about = |name: &str, entity: Entity| json!({"type": name, "entity": entity.to_bits()});
    let (mut common, more) = match event {
        ClientEvent::Spawned { entity, .. } => return Some(about("spawned", entity)),
        ClientEvent::Despawned { entity, .. } => return Some(about("despawned", entity)),
        ClientEvent::Hidden { entity, .. } => return Some(about("hidden", entity)),
        ClientEvent::OwnerChanged { entity, .. } => return Some(about("ownerChanged", entity)),
        ClientEvent::Rejected { entity, .. } => return Some(about("rejected", entity)),
        ClientEvent::InputOutOfRange { message, .. } => {
            return Some(json!({"type": "inputOutOfRange", "message": message}));
        }
        ClientEvent::Confirmed { provisional, entity, .. } => {
            (about("confirmed", entity), vec![("provisional", json!(provisional.to_bits()))])
        }
        ClientEvent::Cancelled(effect) => {
            (about("cancelled", effect.entity), vec![("tick", json!(effect.tick.0)), ("key", json!(effect.key))])
        }
        ClientEvent::Corrected(correction) => {
            let cause = match correction.cause {
                Cause::LateInput => "lateInput",
                Cause::Interference => "interference",
                _ => "unexplained",
            };
            let (tick, message) = (json!(correction.tick.0), json!(correction.to_string()));
            (about("corrected", correction.entity), vec![("tick", tick), ("cause", json!(cause)), ("message", message)])
        }
        _ => return None,
    };
    more.into_iter().for_each(|(key, value)| common[key] = value);
    Some(common)
}
