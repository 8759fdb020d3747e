//! When a player can fire. That is predicted, as a second entity beside its character.

use std::collections::BTreeMap;

use surefoot::net::{ClientId, Step, Tick};
use surefoot::wire::Wire;

use super::Input;

/// No client replays further back than this many seconds.
const MEMORY: f32 = 3.0;

/// What a player can fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Wire)]
pub enum Weapon {
    /// Hits at once, and where the shooter saw its target.
    Rifle,
    /// Launches a [`Rocket`](super::Rocket).
    Bazooka,
}

/// For each weapon, the first tick in which it can fire again. Unlike a countdown, that changes only with a shot.
#[derive(Clone, Copy, Debug, Default, Wire)]
pub(super) struct Arms {
    ready: [Tick; 2],
}

/// What the steps of the arms have fired lately, for the steps of the characters, which know where the muzzle is.
///
/// It goes by tick because the kinds are stepped one after the other, each through several ticks in a replay.
#[derive(Debug, Default)]
pub(super) struct Discharges(BTreeMap<(Tick, ClientId), Weapon>);

impl Weapon {
    /// In seconds.
    fn cooldown(self) -> f32 {
        match self {
            Self::Rifle => 0.4,
            Self::Bazooka => 3.0,
        }
    }
}

impl Arms {
    pub(super) fn is_ready(&self, weapon: Weapon, tick: Tick) -> bool {
        tick >= self.ready[weapon as usize]
    }

    /// From 0 just after a shot to 1 when it is ready.
    pub(super) fn reloaded(&self, weapon: Weapon, Tick(now): Tick, tick_rate: u32) -> f32 {
        let ticks_left = self.ready[weapon as usize].0.saturating_sub(now);
        (1.0 - ticks_left as f32 / tick_rate as f32 / weapon.cooldown()).clamp(0.0, 1.0)
    }

    /// The step, on both ends. It must come before the characters'.
    pub(super) fn step(&mut self, input: &Input, step: &Step, Discharges(fired): &mut Discharges) {
        let ticks = |seconds: f32| (seconds / step.dt).round() as u64;
        fired.remove(&(step.tick, step.owner));
        if let Some(weapon) = input.trigger.filter(|&weapon| self.is_ready(weapon, step.tick)) {
            self.ready[weapon as usize] = Tick(step.tick.0 + ticks(weapon.cooldown()));
            fired.retain(|(tick, _), _| tick.0 + ticks(MEMORY) > step.tick.0);
            fired.insert((step.tick, step.owner), weapon);
        }
    }
}

impl Discharges {
    pub(super) fn during(&self, step: &Step) -> Option<Weapon> {
        self.0.get(&(step.tick, step.owner)).copied()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use surefoot::level::Level;
    use surefoot::net::{Client, Conditions, Settings, SimulatedNetwork};

    use super::*;
    use crate::Hosting;
    use crate::shooter::{Host, Movement, Shooter};

    #[test]
    fn a_held_trigger_fires_once_in_each_cooldown_and_not_at_all_when_the_inputs_stop() {
        let (level, perfect, id) = (Level::course(), Conditions::default(), ClientId(0));
        let game = Shooter::new(&level, Movement::default(), Settings::default()).unwrap();
        let (mut host, mut client, mut fired) = (Host::new(&game), Client::new(&game.protocol), Vec::new());
        let mut network = SimulatedNetwork::new(perfect, perfect, 0).unwrap();
        host.server.connect(id).unwrap();
        for now in (0..600).map(|frame| Duration::from_millis(frame * 10)) {
            host.update(now).unwrap();
            fired.extend(host.outcomes().iter().map(|outcome| outcome.shot.tick));
            if now < Duration::from_secs(3) {
                while client.next_tick(now, |_| Input { trigger: Some(Weapon::Rifle), ..Input::default() }) {}
                network.exchange(now, &mut host.server, id, &mut client);
            }
        }
        assert!(fired.len() >= 7 && fired.windows(2).all(|pair| pair[1].0 - pair[0].0 == 24), "{fired:?}");
        assert!(fired.iter().all(|tick| *tick <= client.tick()), "{fired:?}");
    }
}
