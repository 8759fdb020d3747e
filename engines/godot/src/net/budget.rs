//! What a match costs a client in bytes.

use std::time::Duration;

use godot::global::Error;
use godot::prelude::*;
use surefoot::net::{Forecast, Protocol};

use super::client_id;
use super::layout::Layout;
use super::node::SurefootNet;
use super::plan::Input;
use crate::report::{Outcome, logged};

#[godot_api(secondary)]
impl SurefootNet {
    /// The most that a client can cost under the present declarations and settings, in or out of a match. `owned` and
    /// `seen` count its own entities and the others in its reach, by prefab, and `round_trip` is in seconds. It returns
    /// `bytes_up` and `bytes_down` in a second, whether that `fits` the budget, the `updates_per_second` of each other
    /// entity, and all that as `text`. It is empty on an error.
    #[func(gd_self)]
    fn describe_budget(
        this: Gd<Self>,
        owned: AnyDictionary,
        seen: AnyDictionary,
        #[opt(default = 0.1)] round_trip: f64,
    ) -> VarDictionary {
        let forecast = forecast(&this, [owned, seen], round_trip).map_err(|refusal| refusal.of("describe_budget"));
        logged(forecast).map_or_else(VarDictionary::new, |forecast| {
            vdict! {
                "bytes_up" => forecast.bytes_up(),
                "bytes_down" => forecast.bytes_down(),
                "fits" => forecast.fits(),
                "updates_per_second" => forecast.updates_per_second(),
                "text" => &forecast.to_string().to_variant(),
            }
        })
    }

    /// On a server: gives one client another `budget` than the settings', in bytes a second.
    #[func]
    fn set_budget(&self, client: i64, bytes_a_second: i64) -> Error {
        self.act(|session| {
            let bytes = bytes_a_second.try_into().map_err(|_| format!("a budget cannot be {bytes_a_second}"))?;
            session.with_server(|server| Ok(server.set_budget(client_id(client), bytes)?))
        })
    }
}

/// Of a protocol that has only the layouts, since a match's own would take the world over.
fn forecast(net: &Gd<SurefootNet>, counts: [AnyDictionary; 2], round_trip: f64) -> Outcome<Forecast> {
    let round_trip =
        Duration::try_from_secs_f64(round_trip).map_err(|_| format!("a round trip cannot be {round_trip}"))?;
    let (declarations, input, settings) = net.bind().declared()?;
    let templates = declarations.templates()?;
    let input = Layout::new(declarations.player(&templates).map(|(_, players)| players.command()), input)?;
    let (mut protocol, mut kinds) = (Protocol::<Input>::declared(settings, input.schema)?, Vec::new());
    for ((name, _), template) in declarations.prefabs.iter().zip(&templates) {
        let (layout, _) = template.declare().map_err(|refusal| refusal.of(format_args!("the prefab `{name}`")))?;
        kinds.push((name.to_string(), protocol.add_declared_kind(&name.to_string(), layout.schema)?));
    }
    let mut forecast = Forecast::new(&protocol, round_trip, &[]);
    for (counts, are_owned) in counts.iter().zip([true, false]) {
        for (name, count) in counts.iter_shared() {
            let kind = kinds.iter().find(|(prefab, _)| *prefab == name.to_string());
            let (_, kind) = kind.ok_or_else(|| format!("there is no prefab `{name}`"))?;
            let count = count.try_to::<u32>().map_err(|_| format!("`{name}`: {count} is no count"))? as usize;
            if are_owned { forecast.own(*kind, count, &[]) } else { forecast.see(*kind, count, &[]) }?;
        }
    }
    Ok(forecast)
}
