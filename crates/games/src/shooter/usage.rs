use surefoot::collide::Solid;
use surefoot::glam::Vec3;
use surefoot::motion::{Character, Events};
use surefoot::net::Step;

use super::Shooter;
use super::movement::{ICE, LADDER, LAUNCHER, SLIDE, SWIM};

/// No tick moves a player this many metres.
const RESPAWN: f32 = 3.0;

/// What a player has done, which shows what a match has put to the test. Times are in seconds.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The ticks through which its character was predicted. The client's own count includes its arms and rockets.
    pub predicted_ticks: u64,
    /// Those that were run again after a correction.
    pub replayed_ticks: u64,
    /// Covered, as seen from above. Falls and respawns add nothing.
    pub metres: f64,
    /// On ground that has a path and does not turn.
    pub on_platforms: f64,
    /// On ground that turns.
    pub on_turntables: f64,
    /// On ice.
    pub on_ice: f64,
    /// Climbing.
    pub on_ladders: f64,
    /// In water.
    pub swimming: f64,
    /// In a crouch slide.
    pub sliding: f64,
    /// Under the third-person controller.
    pub in_third_person: f64,
    /// How often it stepped on a launcher.
    pub launches: u64,
    last_position: Option<Vec3>,
}

impl Usage {
    pub(super) fn count(&mut self, game: &Shooter, player: &Character, events: &Events, step: &Step) {
        if step.is_replay {
            self.replayed_ticks += 1;
            return;
        }
        self.predicted_ticks += 1;
        let ground = player.ground().and_then(|ground| game.level.world().solid(ground.solid()));
        let time_if = |condition: bool| if condition { f64::from(step.dt) } else { 0.0 };
        let moved = self.last_position.replace(player.position).map(|last| player.position - last);
        self.metres +=
            moved.filter(|moved| moved.length() < RESPAWN).map_or(0.0, |moved| f64::from(moved.with_y(0.0).length()));
        self.on_platforms += time_if(ground.is_some_and(Solid::has_path) && events.turned == 0.0);
        self.on_turntables += time_if(events.turned != 0.0);
        self.on_ice += time_if(ground.is_some_and(|ground| ground.surface() == ICE));
        self.on_ladders += time_if(player.mode() == LADDER);
        self.swimming += time_if(player.mode() == SWIM);
        self.sliding += time_if(player.mode() == SLIDE);
        self.in_third_person += time_if(game.is_third_person(player));
        self.launches += u64::from(events.surface == Some(LAUNCHER));
    }
}
