//! The cost of one 2D character for one tick, on a generated tile map. A tile counts as a metre.

mod map;
#[cfg(feature = "peers")]
mod rapier;

use anyhow::Result;
use surefoot::collide::World2d;
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Character2d, Command2d, Controller2d, Platformer, PlatformerSettings};

use self::map::{Map, TILE};
use super::TICK_RATE;
use super::race::{Contender, Entrant, Field, Stance, race};
use super::report::{self, Row};
use super::wishes::Wish;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Leave out the peer, for profiling
    #[arg(long)]
    alone: bool,
    /// How many timed runs of one simulated second each contender gets
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

struct Ours {
    world: World2d,
    platformer: Platformer,
    states: Vec<Character2d>,
}

pub fn run(args: &Args) -> Result<()> {
    let (map, settings) = (Map::generate()?, PlatformerSettings::with(|settings| settings.step_height = 4.0));
    let field = Field { starts: map.starts.iter().copied().map(to_field).collect(), lowest: -map.depth / TILE };
    let ours = Ours {
        world: map.world.clone(),
        platformer: Platformer::new(settings.clone(), TICK_RATE.into())?,
        states: map.starts.iter().copied().map(Character2d::at).collect(),
    };
    let mut entrants =
        vec![Entrant { name: "surefoot", configuration: "defaults, with steps", contender: Box::new(ours) }];
    if !args.alone {
        entrants.push(peer_at_its_best(&field, &map, &settings)?);
    }
    let rows = [Row::new("tiles", map.cells.len(), race(&field, entrants, args.runs)?)];
    println!("{}", if args.json { report::json(&rows) } else { report::table(&rows) });
    Ok(())
}

#[cfg(feature = "peers")]
fn peer_at_its_best(field: &Field, map: &Map, settings: &PlatformerSettings) -> Result<Entrant<'static>> {
    super::peers::best(field, &rapier::CONFIGURATIONS, |configuration| rapier::enter(map, settings, configuration))
}

#[cfg(not(feature = "peers"))]
fn peer_at_its_best(_: &Field, _: &Map, _: &PlatformerSettings) -> Result<Entrant<'static>> {
    anyhow::bail!("this build has no peers: pass --alone, or turn on the feature `peers`")
}

fn to_field(pixels: Vec2) -> Vec3 {
    Vec3::new(pixels.x, -pixels.y, 0.0) / TILE
}

fn to_pixels(point: Vec3) -> Vec2 {
    Vec2::new(point.x, -point.y) * TILE
}

/// To the right or to the left, at full speed.
fn stick(wish: Wish) -> f32 {
    if wish.yaw.rem_euclid(360.0) < 180.0 { 1.0 } else { -1.0 }
}

impl Contender for Ours {
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance> {
        let (state, command) =
            (&mut self.states[character], Command2d::new([stick(wish), 0.0], Buttons::JUMP.when(wish.jump)));
        std::hint::black_box(self.platformer.step(state, command, &self.world));
        Ok(Stance { feet: to_field(state.position), grounded: state.is_grounded() })
    }

    fn place(&mut self, character: usize, centre: Vec3) -> Result<()> {
        self.states[character] = Character2d::at(to_pixels(centre));
        Ok(())
    }
}
