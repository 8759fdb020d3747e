//! Many characters in one call: at rest, and running on more and more threads.

use std::time::Instant;

use anyhow::{Result, ensure};
use surefoot::motion::{Buttons, Character, Command, FirstPerson, FirstPersonSettings, Stepper};

use super::wishes::Wishes;
use super::{CHARACTERS, TICK_RATE, terrain};

const WARM_UP_SECONDS: usize = 2;
const SECONDS: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// How many characters there are
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=200_000))]
    characters: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let (level, controller) =
        (terrain::generate()?, FirstPerson::new(FirstPersonSettings::default(), TICK_RATE.into())?);
    let count = args.characters as usize;
    let play = |threads: usize, stick: f32| -> Result<(f64, Vec<Character>)> {
        let (pool, mut wishes) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, Wishes::new());
        let mut characters: Vec<_> =
            level.spawns().iter().cycle().take(count).map(|spawn| Character::at(spawn.position)).collect();
        let (mut stepper, mut times) = (Stepper::new(), Vec::new());
        for _ in 0..WARM_UP_SECONDS + SECONDS {
            for wishes in wishes.next_second().chunks(CHARACTERS) {
                // Those that share a spawn and its wishes go different ways.
                let command = |index: usize| {
                    let wish = wishes[index % CHARACTERS];
                    let buttons = if wish.jump && stick > 0.0 { Buttons::JUMP } else { Buttons::NONE };
                    Command::new([0.0, stick], wish.yaw + (index / CHARACTERS * 37) as f32, 0.0, buttons)
                };
                let started = Instant::now();
                pool.install(|| _ = stepper.step_in_parallel(&controller, &mut characters, command, level.world()));
                times.push(started.elapsed().as_secs_f64() * 1e3);
            }
        }
        let times = &mut times[WARM_UP_SECONDS * usize::from(TICK_RATE)..];
        times.sort_by(f64::total_cmp);
        Ok((times[times.len() / 2], characters))
    };

    let row = |what: &str, threads: usize, ms: f64| {
        println!("{what:<8} {threads:>7} {ms:>7.2} {:>12.0}", ms * 1e6 / count as f64)
    };
    println!("doing    threads ms/tick ns/character");
    row("resting", 1, play(1, 0.0)?.0);
    let (ms, on_one_thread) = play(1, 1.0)?;
    row("running", 1, ms);
    let cores = std::thread::available_parallelism()?.get();
    for threads in (1..=cores.ilog2()).map(|doublings| 1 << doublings) {
        let (ms, characters) = play(threads, 1.0)?;
        ensure!(characters == on_one_thread, "{threads} threads gave other states than one");
        row("running", threads, ms);
    }
    Ok(())
}
