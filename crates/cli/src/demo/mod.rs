//! `surefoot demo`: a whole match in one process.

mod args;
mod network;
mod report;
mod shots;
mod trail;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use surefoot::motion::{FirstPersonSettings, Layered, SettingsError, ThirdPersonSettings};
use surefoot_games::shooter::{Bot, Host, Movement, Shooter};

pub(crate) use self::args::Args;
use self::network::Network;
use self::report::Report;
use self::shots::Tally;
use self::trail::Trail;
use crate::open_level::open_level;
use crate::{picture, wrong_usage};

/// A bad link can lose many handshakes in a row, but a hopeless one must not hang the command.
const JOIN_LIMIT: Duration = Duration::from_secs(30);

pub(crate) fn run(args: &Args) -> Result<()> {
    let started = Instant::now();
    let level = open_level(&args.level, args.scale)?;
    let game =
        Shooter::new(&level, movement(args)?, args.settings()).with_context(|| args.level.display().to_string())?;
    let sabotaged = args.sabotage.then(|| game.sabotaged()).transpose()?;

    let mut host = Host::new(&game);
    let bot = |index: u64| Bot::new(sabotaged.as_ref().unwrap_or(&game), args.seed_of(index));
    let mut bots: Vec<Bot> = (0..args.clients.into()).map(bot).collect();
    let mut network = Network::open(args, &mut host)?;
    let mut tally = Tally::default();
    let trails = play(args, &mut network, &mut host, &mut bots, &mut tally)?;

    let report = Report::new(args, &host, &bots, &network, tally.shots, started.elapsed());
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_text(args) };
    writeln!(io::stdout(), "{text}")?;
    if let Some(file) = &args.picture {
        picture::save(&level, &trails.into_iter().map(Trail::into_path).collect::<Vec<_>>(), file)?;
    }
    if let Some(correction) = bots.iter().find_map(Bot::first_unexplained) {
        bail!("a prediction was {correction}");
    }
    Ok(())
}

/// Takes the flags of the movement settings out of a command line, since the parser of the rest does not know them.
pub(crate) fn take_movement_flags(arguments: &mut Vec<OsString>) -> Result<()> {
    let first_person = Layered::<FirstPersonSettings>::new().flags(arguments).map(drop);
    let third_person = Layered::<ThirdPersonSettings>::new().flags(arguments).map(drop);
    first_person.and(third_person).map_err(blame)
}

fn movement(args: &Args) -> Result<Movement> {
    let arguments = &mut env::args_os().collect();
    Ok(Movement {
        first_person: Layered::load(args.first_person.as_deref(), arguments).map_err(blame)?,
        third_person: Layered::load(args.third_person.as_deref(), arguments).map_err(blame)?,
    })
}

/// A bad flag is wrong usage, and anything else a refused file.
fn blame(error: SettingsError) -> anyhow::Error {
    match &error {
        SettingsError::In { place, .. } if place.starts_with("--") => wrong_usage(&error.to_string()),
        _ => error.into(),
    }
}

/// Lets every client join, plays for the time that was asked for, and lets the last shots reach the server.
fn play(
    args: &Args,
    network: &mut Network,
    host: &mut Host,
    bots: &mut [Bot],
    tally: &mut Tally,
) -> Result<Vec<Trail>> {
    let progress = ProgressBar::new(args.seconds.as_millis() as u64).with_prefix("joining");
    progress.set_style(ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}%")?);
    if !args.json && progress.is_hidden() {
        eprintln!("playing for {} s...", args.seconds.as_secs_f64());
    }
    let mut frame = |bots: &mut [Bot], tally: &mut Tally| -> Result<Duration> {
        let now = network.frame(host, bots)?;
        tally.count(host, bots);
        check_connected(bots).map(|()| now)
    };
    while bots.iter().any(|bot| bot.position().is_none()) {
        ensure!(frame(bots, tally)? < JOIN_LIMIT, "not every client could join in {JOIN_LIMIT:?}");
    }

    progress.set_prefix("playing");
    let mut trails: Vec<Trail> = bots.iter().map(|_| Trail::default()).collect();
    let (start, mut played) = (frame(bots, tally)?, Duration::ZERO);
    while played < args.seconds {
        played = frame(bots, tally)? - start;
        if args.picture.is_some() {
            trails.iter_mut().zip(&*bots).for_each(|(trail, bot)| trail.extend(bot.position()));
        }
        progress.set_position(played.as_millis() as u64);
    }
    bots.iter_mut().for_each(|bot| bot.holds_fire = true);
    while tally.is_waiting() {
        frame(bots, tally)?;
    }
    progress.finish_and_clear();
    Ok(trails)
}

fn check_connected(bots: &[Bot]) -> Result<()> {
    match bots.iter().map(|bot| bot.client.status()).find(|status| status.is_over()) {
        Some(status) => bail!("a client lost its connection ({status:?}); the link is too bad to play on"),
        None => Ok(()),
    }
}
