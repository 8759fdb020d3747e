//! Other engines' controllers. Heats on each workload find the configuration in which each is fastest.

mod jolt;
mod rapier;
mod scene;

use anyhow::{Context, Result};

use self::scene::Scene;
use super::Peer;
use super::race::{Entrant, Field, Outcome, race};
use super::workload::Workload;

const HEAT_RUNS: u32 = 3;
/// A configuration must cover this share of the distance of the peer's best, since being stuck is cheap.
const QUALIFYING_DISTANCE: f64 = 0.9;

pub fn enter_best(workload: &Workload, peers: &[Peer]) -> Result<Vec<Entrant<'static>>> {
    let (scene, field) = (Scene::of(workload), workload.field());
    let enter = |peer: &Peer| match peer {
        Peer::Jolt => best(&field, &jolt::CONFIGURATIONS, |setup| jolt::enter(&scene, setup)),
        Peer::Rapier => best(&field, &rapier::CONFIGURATIONS, |setup| rapier::enter(&scene, setup)),
    };
    peers.iter().map(enter).collect()
}

pub fn best<C>(
    field: &Field,
    configurations: &[C],
    enter: impl Fn(&C) -> Result<Entrant<'static>>,
) -> Result<Entrant<'static>> {
    let heat = race(field, configurations.iter().map(&enter).collect::<Result<_>>()?, HEAT_RUNS)?;
    for Outcome { name, configuration, ns, distance_per_second: speed, ground_share, falls } in &heat {
        let percent = ground_share * 100.0;
        eprintln!(
            "  heat: {name:<6} {ns:>7.0} ns {speed:>5.2} m/s {percent:>3.0}% on ground {falls:>3} falls  {configuration}"
        );
    }
    enter(&configurations[winner(&heat).context("no configuration finished its heat")?])
}

fn winner(heat: &[Outcome]) -> Option<usize> {
    let farthest = heat.iter().map(|outcome| outcome.distance_per_second).fold(0.0, f64::max);
    let qualified = (0..heat.len()).filter(|&index| heat[index].distance_per_second >= QUALIFYING_DISTANCE * farthest);
    qualified.min_by(|&a, &b| heat[a].ns.total_cmp(&heat[b].ns))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_configuration_wins_its_heat_unless_it_was_stuck() {
        let outcome = |(ns, distance_per_second)| Outcome {
            name: "",
            configuration: "",
            ns,
            distance_per_second,
            ground_share: 1.0,
            falls: 0,
        };
        assert_eq!(winner(&[(900.0, 6.0), (500.0, 5.8), (100.0, 2.0)].map(outcome)), Some(1));
    }
}
