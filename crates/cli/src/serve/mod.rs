//! `surefoot serve`: a dedicated server of a sample game.

mod args;

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use surefoot::dedicated::{Dedicated, DedicatedSettings, Logs};
use surefoot::net::Server;
use surefoot::transport::UdpClient;
use surefoot::wire::Value;
use surefoot_games::command_line::{flags, wrong_usage};
use surefoot_games::names::{Names, Register};
use surefoot_games::{AnyGame, Game, Hosting, Linked, Playing, Recipe};

pub(crate) use self::args::Args;
use crate::report::Corrections;

/// Where `bots` finds out what is played, beside the metrics.
pub(crate) const RECIPE_FILE: &str = "recipe.bin";
/// So that a visitor has somebody to play with.
const BOTS_FOR_BROWSERS: u8 = 6;

/// What a game has for browsers.
struct Link {
    world: Option<Vec<u8>>,
    names: Option<Names>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let settings = args.settings()?;
    if settings.key_file.is_some() && (settings.web.is_some() || args.bots.is_some_and(|bots| bots > 0)) {
        return Err(wrong_usage("the sample page and --bots have no tokens, so neither goes with --key-file"));
    }
    let (recipe, game) = args.game.open()?;
    if let Some(folder) = &settings.web {
        if matches!(game, AnyGame::Platformer(_)) {
            return Err(wrong_usage("--web is for --game shooter or blobs"));
        }
        ensure!(folder.is_dir(), "{}: there is no such folder; `cargo xtask web` builds the page", folder.display());
    }
    let _logs = Logs::start(&settings);
    match &game {
        AnyGame::Shooter(game) => serve(game, Link::of(game, &settings)?, &recipe, &settings, args),
        AnyGame::Blobs(game) => serve(game, Link::of(game, &settings)?, &recipe, &settings, args),
        AnyGame::Platformer(game) => serve(game, Link { world: None, names: None }, &recipe, &settings, args),
    }
}

impl Link {
    fn of(game: &impl Linked, settings: &DedicatedSettings) -> Result<Self> {
        Ok(Self { world: settings.web.as_ref().map(|_| game.pack()).transpose()?, names: game.names() })
    }
}

fn serve(game: &impl Game, link: Link, recipe: &Recipe, settings: &DedicatedSettings, args: &Args) -> Result<()> {
    let (mut host, mut names) = (game.host(), link.names.map(Register::new));
    host.retune(&recipe.tuning)?;
    let mut dedicated = open(host.server(), link.world, recipe, settings)?;
    if !args.json {
        let page = dedicated.web().map(|web| format!("Browsers open {}\n", web.page)).unwrap_or_default();
        // Whoever has started it need not stay to read.
        _ = write!(io::stdout(), "UDP clients join at {}\n{page}", dedicated.address());
    }
    let wants_company = settings.web.is_some() && !settings.agones;
    let seeds = 0..args.bots.unwrap_or(if wants_company { BOTS_FOR_BROWSERS } else { 0 }).into();
    let bots = seeds.map(|seed| Ok((game.bot(seed), UdpClient::connect_open(flags::from_here(dedicated.address()))?)));
    let (mut bots, mut seconds, mut most_clients) = (bots.collect::<Result<Vec<_>>>()?, 0.0, 0);

    while let Some(now) = dedicated.next_frame(host.server())? {
        host.update(now)?;
        names.iter_mut().for_each(|names| names.update(host.server()));
        bots.iter_mut().try_for_each(|(bot, socket)| bot.update_over(socket, now))?;
        (seconds, most_clients) = (now.as_secs_f64(), most_clients.max(host.server().clients().count()));
    }
    drop(dedicated);
    if args.json {
        let stats = host.server().stats();
        let summary = json!({
            "seconds": seconds,
            "ticks": host.server().tick().0,
            "most_clients": most_clients,
            "corrections": Corrections::from(stats.corrections),
            "bytes_down": stats.traffic.bytes_sent,
            "bytes_up": stats.traffic.bytes_received,
        });
        writeln!(io::stdout(), "{summary}")?;
    }
    Ok(())
}

/// Starts the server, and publishes what bots and the page need to know.
fn open(
    server: &mut Server<impl Value>,
    world: Option<Vec<u8>>,
    recipe: &Recipe,
    settings: &DedicatedSettings,
) -> Result<Dedicated> {
    let packed = match recipe.pack() {
        Err(_) if settings.record.is_none() => Vec::new(),
        packed => packed.with_context(|| recipe.name.clone())?,
    };
    let dedicated = Dedicated::start(settings, server, &packed)?;
    dedicated.publish(RECIPE_FILE, packed);
    if let Some((web, world)) = dedicated.web().zip(world) {
        let listing = json!({"game": recipe.game(), "port": web.port, "certificateHash": web.certificate_hash});
        dedicated.publish("match.json", listing.to_string());
        dedicated.publish("world.bin", world);
    }
    Ok(dedicated)
}
