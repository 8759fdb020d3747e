use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::Resource;
use clap::value_parser;
use surefoot_games::command_line::{COURSE, Choice, MapArgs, SETTINGS_HELP, flags};

/// Surefoot's sample games in a window, with bots, on a server that others can join.
#[derive(clap::Parser, Resource)]
#[command(version, allow_negative_numbers = true, after_help = SETTINGS_HELP)]
pub(crate) struct Args {
    /// The game to start in [default: the one that the level is for]
    #[arg(long, value_enum)]
    pub(crate) game: Option<Choice>,
    /// An .obj, .gltf, .glb or .map file for the shooter, or a .tmx or .ldtk file for the platformer
    #[arg(long, value_name = "FILE", default_value = COURSE)]
    pub(crate) level: PathBuf,
    /// Shooter: multiplies the lengths of the level [default: 1]. Platformer: the players' size [default: to suit the map]
    #[arg(long)]
    pub(crate) scale: Option<f64>,
    /// Join the playground at this host and port. Give the same level as it has
    #[arg(long, value_name = "ADDRESS", value_parser = flags::address, conflicts_with_all = ["listen", "bots"])]
    pub(crate) connect: Option<SocketAddr>,
    /// Watch a recording of `surefoot serve` or `surefoot demo`, which holds its own level
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "level", "scale", "connect", "listen", "bots", "settings"])]
    pub(crate) replay: Option<PathBuf>,
    /// Where to serve. Other machines can join at 0.0.0.0:5760 [default: 127.0.0.1:5760, or else any free port]
    #[arg(long, value_name = "ADDRESS", value_parser = flags::address)]
    pub(crate) listen: Option<SocketAddr>,
    /// How many bots play: 0 to 100 [default: 8, and 24 in blobs]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=100))]
    pub(crate) bots: Option<u8>,
    /// A folder of movement settings to start from, and for the tuning panel to save in
    #[arg(long, value_name = "FOLDER")]
    pub(crate) settings: Option<PathBuf>,
    /// The round trip to add to your own link: 0 to 1500
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = flags::round_trip)]
    pub(crate) rtt: f64,
    /// The most by which a packet is early or late, each way: 0 to 500
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = flags::jitter)]
    pub(crate) jitter: f64,
    /// The packets lost, each way: 0 to 90
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = flags::loss)]
    pub(crate) loss: f64,
    /// Leave edges jagged, which is faster where there is no graphics card
    #[arg(long)]
    pub(crate) plain: bool,
    /// Close the window after this long: 0.1 to 86400
    #[arg(long, value_name = "S", value_parser = flags::seconds)]
    pub(crate) seconds: Option<Duration>,
    /// Print a line of JSON about the player, up to four times a second
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten, next_help_heading = "2D maps")]
    pub(crate) map: MapArgs,
}
