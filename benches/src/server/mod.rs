//! The cost of a whole server tick: inputs, movement, interest, history and snapshots.

mod bot;
mod census;
mod host;
mod memory;
mod report;
mod udp;
mod venue;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use surefoot::level::{Level, LoadOptions};
use surefoot::net::Conditions;

use self::bot::Bot;
use self::census::{Census, Work};
use self::host::Host;
use self::memory::Memory;
use self::report::Row;
use self::udp::Udp;
use self::venue::Venue;

const TICK_RATE: u32 = 60;
/// Untimed ticks, in which the players join, are sent each other and leave their spawns.
const WARM_UP_TICKS: u32 = 3 * TICK_RATE;
const SIZES: [u32; 3] = [100, 1_000, 10_000];
/// The size that is also played over sockets, unless `--players` is given.
const UDP_SIZE: u32 = 1_000;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Play with these numbers of players only
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(2..=16_384))]
    players: Option<Vec<u32>>,
    /// With --players, also play over loopback UDP, which takes up to 1,024
    #[arg(long, requires = "players")]
    udp: bool,
    /// Tile this level file instead of the built-in course
    #[arg(long, value_name = "PATH")]
    level: Option<PathBuf>,
    /// How many simulated seconds are timed
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=120))]
    seconds: u32,
    /// How often the server plays the match again without its clients. Raise it for profiling
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    replays: u32,
}

/// What carries datagrams between the server and its clients.
trait Network {
    /// Gives the clients their frame, and then the server its tick.
    fn frame(&mut self, now: Duration, host: &mut Host, bots: &mut [Bot]) -> Result<()>;
}

pub fn run(args: &Args) -> Result<()> {
    let tile = match &args.level {
        Some(path) => Level::load(path, &LoadOptions::default())?,
        None => Level::course(),
    };
    if args.players.is_none() {
        eprintln!("10,000 real clients take 10 GB and several minutes; `--players 100,1000 --udp` leaves them out");
    }
    let (mut rows, ticks) = (Vec::new(), WARM_UP_TICKS + args.seconds * TICK_RATE);
    for &players in args.players.as_deref().unwrap_or(&SIZES) {
        let venue = Venue::new(&tile, players)?;
        eprintln!("{players} players on {} triangles, seeing {:.0} m", venue.triangles, venue.radius());

        let mut host = Host::new(&venue);
        let mut memory = Memory::new(&mut host)?;
        let work = play(&mut memory, &mut host, ticks)?;
        let replay = |_| Ok(Row::new("alone", &memory.replay(&host)?, work));
        let mut replays = (0..args.replays).map(replay).collect::<Result<Vec<_>>>()?;
        replays.sort_by(|a, b| a.p99_ms.total_cmp(&b.p99_ms));
        rows.extend([replays.swap_remove(replays.len() / 2), Row::new("with_clients", &host, work)]);

        if args.udp || args.players.is_none() && players == UDP_SIZE {
            let mut host = Host::new(&venue);
            let work = play(&mut Udp::new(&mut host)?, &mut host, ticks)?;
            rows.push(Row::new("udp", &host, work));
        }
    }
    println!("{}", if args.json { serde_json::json!({ "rows": rows }).to_string() } else { report::table(&rows) });
    Ok(())
}

fn play(network: &mut impl Network, host: &mut Host, ticks: u32) -> Result<Work> {
    let mut bots: Vec<_> = host.venue.clients().map(|id| Bot::new(host.venue, id)).collect();
    (0..WARM_UP_TICKS).try_for_each(|tick| network.frame(time_of(tick), host, &mut bots))?;
    let mut census = Census::start(host, &bots)?;
    for tick in WARM_UP_TICKS..ticks {
        network.frame(time_of(tick), host, &mut bots)?;
        census.count(host, &bots);
    }
    census.finish(host, &bots)
}

/// Midway between two ticks, so that each frame has exactly one.
fn time_of(tick: u32) -> Duration {
    Duration::from_secs_f64((f64::from(tick) + 1.5) / f64::from(TICK_RATE))
}

/// Without a delay, every baseline would be the snapshot just before.
fn conditions() -> Conditions {
    Conditions::from_round_trip(Duration::from_millis(60), Duration::from_millis(5), 0.0)
}
