//! The feature `parallel`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use glam::Vec3;
use surefoot_net::*;

use crate::harness::{Match, bad_link};
use crate::toy::{Prop, SPEED, Toy};

/// What the tapped bots were sent, all counters, and how many threads judged interest. One thread uses the plain `step`.
fn play(threads: usize, seed: u64) -> ((Vec<Vec<u8>>, ServerStats), usize) {
    let toy = Toy::new(|settings| {
        (settings.reach, settings.interest_radius, settings.budget) = (Reach::Grid, 6.0, 9000);
        settings.stagger_above = 40;
    });
    let mut game = Match::of(toy.armed(9, 1), 100, bad_link(), seed);
    game.bots.iter_mut().step_by(3).for_each(|bot| bot.tap = Some(Vec::new()));
    if threads > 1 {
        game.before_steps = |server, toy| {
            server.step_in_parallel(toy.rockets(), |rocket, _, step| toy.fly(rocket, step));
            server.step_in_parallel(toy.runners, |runner, command, step| _ = toy.run(runner, command, step, SPEED));
        };
    }
    let workers = Arc::new(Mutex::new(BTreeSet::new()));
    let seen = Arc::clone(&workers);
    game.server.set_interest(move |sighting: &Sighting| {
        seen.lock().unwrap().insert(rayon::current_thread_index());
        !(sighting.client.0 + sighting.entity.to_bits()).is_multiple_of(7)
    });
    let prop = game.add_prop(Prop::default());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        game.play_with(3.0, |game| {
            let position = Vec3::X * (game.server.tick().0 % 20) as f32;
            game.set_prop(prop, Prop { position, ..Prop::default() });
        })
    });
    let taps = game.bots.iter_mut().filter_map(|bot| bot.tap.take()).flatten().collect();
    ((taps, game.server.stats()), workers.lock().unwrap().len())
}

#[test]
fn any_number_of_threads_step_and_spawn_alike_and_send_the_same_bytes() {
    let (alone, workers) = play(1, 1);
    assert!(workers == 1 && alone.1.entity_updates > 50_000 && alone.1.deferred > 0 && alone.1.ticks_waited > 0);
    for threads in [2, 3] {
        let (shared, workers) = play(threads, 1);
        assert!(shared == alone && workers > 1, "{workers} of {threads} threads");
    }
    assert!(play(1, 2).0 != alone);
}
