//! `surefoot demo`: a whole match in one process.

mod args;
mod blobs;
mod choice;
mod game;
mod network;
mod platformer;
mod report;
mod shooter;
mod trail;

use std::env;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use self::args::Args;
pub(crate) use self::choice::take_movement_flags;
use self::game::Game;
use self::network::Network;
use self::report::Report;
use self::trail::Trail;

/// A bad link can lose many handshakes in a row, but a hopeless one must not hang the command.
const JOIN_LIMIT: Duration = Duration::from_secs(30);

pub(crate) fn run(args: &Args) -> Result<()> {
    args.game.check_flags(env::args_os())?;
    (args.game.listing().run)(args)
}

/// Plays a match and reports on it.
fn play<G: Game>(args: &Args, mut game: G) -> Result<()> {
    let started = Instant::now();
    let mut bots: Vec<G::Bot> = (0..args.clients.into()).map(|index| game.bot(args.seed_of(index))).collect();
    let mut network = Network::open(args, game.server())?;
    let trails = run_frames(args, &mut network, &mut game, &mut bots)?;

    let report = Report::new(args, &mut game, &mut bots, &network, started.elapsed());
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_text(args, &game) };
    writeln!(io::stdout(), "{text}")?;
    if let Some(file) = &args.picture {
        game.save_picture(&trails.into_iter().map(Trail::into_path).collect::<Vec<_>>(), file)?;
    }
    if let Some(correction) = bots.iter().find_map(|bot| G::progress(bot).first_unexplained) {
        bail!("a prediction was {correction}");
    }
    Ok(())
}

/// Lets every client join, plays for the time that was asked for, and lets the game wind down.
fn run_frames<G: Game>(args: &Args, network: &mut Network, game: &mut G, bots: &mut [G::Bot]) -> Result<Vec<Trail>> {
    let progress = ProgressBar::new(args.seconds.as_millis() as u64).with_prefix("joining");
    progress.set_style(ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}%")?);
    if !args.json && progress.is_hidden() {
        eprintln!("playing for {} s...", args.seconds.as_secs_f64());
    }
    let mut frame = |game: &mut G, bots: &mut [G::Bot]| -> Result<Duration> {
        let now = network.frame(game, bots)?;
        game.observe(bots);
        check_connected::<G>(bots).map(|()| now)
    };
    while bots.iter().any(|bot| G::progress(bot).position.is_none()) {
        ensure!(frame(game, bots)? < JOIN_LIMIT, "not every client could join in {JOIN_LIMIT:?}");
    }

    progress.set_prefix("playing");
    let mut trails: Vec<Trail> = bots.iter().map(|_| Trail::new(game.units_per_metre())).collect();
    let (start, mut played) = (frame(game, bots)?, Duration::ZERO);
    while played < args.seconds {
        played = frame(game, bots)? - start;
        if args.picture.is_some() {
            trails.iter_mut().zip(&*bots).for_each(|(trail, bot)| trail.extend(G::progress(bot).position));
        }
        progress.set_position(played.as_millis() as u64);
    }
    while !game.wind_down(bots) {
        frame(game, bots)?;
    }
    progress.finish_and_clear();
    Ok(trails)
}

fn check_connected<G: Game>(bots: &mut [G::Bot]) -> Result<()> {
    match bots.iter_mut().map(|bot| G::client(bot).status()).find(|status| status.is_over()) {
        Some(status) => bail!("a client lost its connection ({status:?}); the link is too bad to play on"),
        None => Ok(()),
    }
}
