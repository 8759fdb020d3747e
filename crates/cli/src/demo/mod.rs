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

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use surefoot::dedicated::RecordingFile;
use surefoot_games::command_line::Choice;
use surefoot_games::{Game, Hosting, Place, Playing, Tuning};

pub(crate) use self::args::Args;
use self::game::{Match, Referee};
use self::network::Network;
use self::report::Report;
use self::trail::Trail;
use crate::match_args::recipe_of;

/// A bad link can lose many handshakes in a row, but a hopeless one must not hang the command.
const JOIN_LIMIT: Duration = Duration::from_secs(30);

pub(crate) fn run(args: &Args) -> Result<()> {
    let game = args.game.unwrap_or(Choice::of(&args.level));
    choice::check_flags(game, env::args_os())?;
    (choice::listing(game).run)(args)
}

/// Plays a match and reports on it.
fn play<G: Game, R: Referee<G>>(args: &Args, game: G, (place, tuning): (Place, Tuning), mut referee: R) -> Result<()> {
    let of_clients = if args.sabotage { game.sabotaged()? } else { game.clone() };
    let (started, host) = (Instant::now(), game.host());
    let bots = (0..args.clients.into()).map(|index| of_clients.bot(args.seed_of(index))).collect();
    let mut play = Match { game, host, bots, recording: None };
    if let Some(file) = &args.record {
        let about = recipe_of(place, &args.level, tuning).pack().with_context(|| args.level.display().to_string())?;
        play.recording = Some(RecordingFile::create(file, play.host.server(), &about)?);
    }
    let mut network = Network::open(args, play.host.server())?;
    let trails = run_frames(args, &mut network, &mut play, &mut referee);
    let recorded = play.recording.take().map_or(Ok(()), |recording| recording.finish(play.host.server()));
    let trails = trails?;

    let report = Report::new(args, referee.keys(&play), &mut play, &network, started.elapsed());
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_text::<G, R>(args, &play.game) };
    writeln!(io::stdout(), "{text}")?;
    if let Some(file) = &args.picture {
        R::save_picture(&play, &trails.into_iter().map(Trail::into_path).collect::<Vec<_>>(), file)?;
    }
    report.of_clients.judge().and(recorded.map_err(Into::into))
}

/// Lets every client join, plays for the time that was asked for, and lets the game wind down.
fn run_frames<G: Game, R: Referee<G>>(
    args: &Args,
    network: &mut Network,
    play: &mut Match<G>,
    referee: &mut R,
) -> Result<Vec<Trail>> {
    let progress = ProgressBar::new(args.seconds.as_millis() as u64).with_prefix("joining");
    progress.set_style(ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}%")?);
    if !args.json && progress.is_hidden() {
        eprintln!("playing for {} s...", args.seconds.as_secs_f64());
    }
    let mut frame = |play: &mut Match<G>, referee: &mut R| -> Result<Duration> {
        let now = network.frame(play)?;
        play.recording.iter_mut().for_each(|recording| _ = recording.update(play.host.server()));
        referee.observe(play);
        check_connected(play).map(|()| now)
    };
    while play.bots.iter().any(|bot| bot.progress().position.is_none()) {
        ensure!(frame(play, referee)? < JOIN_LIMIT, "not every client could join in {JOIN_LIMIT:?}");
    }

    progress.set_prefix("playing");
    let mut trails: Vec<Trail> = play.bots.iter().map(|_| Trail::new(R::units_per_metre(&play.game))).collect();
    let (start, mut played) = (frame(play, referee)?, Duration::ZERO);
    while played < args.seconds {
        played = frame(play, referee)? - start;
        if args.picture.is_some() {
            trails.iter_mut().zip(&play.bots).for_each(|(trail, bot)| trail.extend(bot.progress().position));
        }
        progress.set_position(played.as_millis() as u64);
    }
    while !referee.wind_down(play) {
        frame(play, referee)?;
    }
    progress.finish_and_clear();
    Ok(trails)
}

fn check_connected<G: Game>(play: &mut Match<G>) -> Result<()> {
    match play.bots.iter_mut().map(|bot| bot.client().status()).find(|status| status.is_over()) {
        Some(status) => bail!("a client lost its connection ({status:?}); the link is too bad to play on"),
        None => Ok(()),
    }
}
