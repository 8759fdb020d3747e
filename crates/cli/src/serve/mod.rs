//! `surefoot serve`: a server of a sample game.

mod args;
mod site;
mod web;

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use surefoot::transport::{Admission, UdpClient, UdpServer};
use surefoot_games::blobs::Blobs;
use surefoot_games::command_line::{COURSE, flags, open_platformer_level, open_shooter_level, wrong_usage};
use surefoot_games::names::Register;
use surefoot_games::platformer::Platforms;
use surefoot_games::shooter::Shooter;
use surefoot_games::{Game, Hosting, Linked, Playing, Tuning};

pub(crate) use self::args::Args;
use crate::demo::choice::Choice;

const PAUSE: Duration = Duration::from_millis(2);
/// So that a visitor has somebody to play with.
const BOTS_FOR_BROWSERS: u8 = 6;

pub(crate) fn run(args: &Args) -> Result<()> {
    if !args.listen.ip().is_loopback() && !args.open {
        return Err(wrong_usage(&format!("anyone could join at {}; add --open if that is meant", args.listen)));
    }
    let (tuning, name) = (Tuning::load(args.settings.as_deref())?, || args.level.display().to_string());
    if args.game != Choice::Platformer {
        args.map.refuse_any()?;
    }
    match args.game {
        Choice::Shooter => {
            let game = Shooter::for_people(&open_shooter_level(&args.level, args.scale)?).with_context(name)?;
            serve_linked(&game, "shooter", &tuning, args)
        }
        Choice::Blobs if args.level == Path::new(COURSE) && args.scale.is_none() => {
            serve_linked(&Blobs::for_people(&tuning.arena)?, "blobs", &tuning, args)
        }
        Choice::Blobs => Err(wrong_usage("--level and --scale are not for --game blobs")),
        Choice::Platformer if args.web.is_some() => Err(wrong_usage("--web is for --game shooter or blobs")),
        Choice::Platformer => {
            let (level, scale) = open_platformer_level(&args.level, args.scale, &args.map)?;
            serve(&Platforms::for_people(&level, scale).with_context(name)?, listen(args)?, None, None, &tuning, args)
        }
    }
}

fn listen(args: &Args) -> Result<UdpServer> {
    Ok(UdpServer::bind(args.listen, Admission::Open)?)
}

fn serve_linked(game: &impl Linked, name: &str, tuning: &Tuning, args: &Args) -> Result<()> {
    let mut listener = listen(args)?;
    let page =
        args.web.as_ref().map(|folder| web::open(folder, name, game.pack()?, &mut listener, args)).transpose()?;
    serve(game, listener, page, game.names().map(Register::new), tuning, args)
}

fn serve(
    game: &impl Game,
    mut listener: UdpServer,
    page: Option<String>,
    mut names: Option<Register>,
    tuning: &Tuning,
    args: &Args,
) -> Result<()> {
    let (mut host, address, start) = (game.host(), flags::from_here(listener.local_addr()), Instant::now());
    host.retune(tuning)?;
    println!("UDP clients join at {}", listener.local_addr());
    page.iter().for_each(|page| println!("Browsers open {page}"));
    let seeds = 0..args.bots.unwrap_or(if args.web.is_some() { BOTS_FOR_BROWSERS } else { 0 }).into();
    let bots = seeds.map(|seed| Ok((game.bot(seed), UdpClient::connect_open(address)?)));
    let mut bots = bots.collect::<Result<Vec<_>>>()?;
    while args.seconds.is_none_or(|seconds| start.elapsed() < seconds) {
        let now = start.elapsed();
        listener.receive(now, host.server())?;
        host.update(now)?;
        names.iter_mut().for_each(|names| names.update(host.server()));
        listener.send(host.server());
        bots.iter_mut().try_for_each(|(bot, socket)| bot.update_over(socket, now))?;
        thread::sleep(PAUSE);
    }
    Ok(())
}
