use surefoot::net::{Interest, Sighting};

use super::Blobs;

/// A client is sent what touches its rectangle. What it has stays a little longer, so as not to flicker at the edge.
pub(super) fn by_rectangle(game: &Blobs) -> impl Interest {
    let (arena, rules, players, lumps) = (game.arena.clone(), game.motor.rules().clone(), game.players, game.lumps);
    let leeway = game.settings.interest_margin / 4.0;
    move |sighting: &Sighting| {
        let player = sighting.state(players).and_then(|player| rules.bounds(&player.state));
        // Another's meals are neither, and are never sent.
        let Some(bounds) = player.or_else(|| Some(rules.circle(&sighting.state(lumps)?).bounds())) else {
            return false;
        };
        let bounds = bounds.grown(if sighting.was_relevant { leeway } else { 0.0 });
        sighting.viewers(players).filter_map(|me| arena.interest(&me.state)).any(|area| area.overlaps(bounds))
    }
}
