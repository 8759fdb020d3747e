use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use surefoot_games::command_line::{COURSE, MapArgs, SETTINGS_HELP, flags};

use crate::demo::choice::Choice;

#[derive(clap::Args)]
#[command(after_help = SETTINGS_HELP)]
pub(crate) struct Args {
    /// Where to take UDP clients. Port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:5760", value_parser = flags::address)]
    pub(super) listen: SocketAddr,
    /// Let anyone join, at an address that other machines can reach
    #[arg(long)]
    pub(super) open: bool,
    /// The game to play
    #[arg(long, value_enum, default_value_t = Choice::Shooter)]
    pub(super) game: Choice,
    /// An OBJ, glTF or GLB file for the shooter, or a Tiled or LDtk file for the platformer
    #[arg(long, value_name = "FILE", default_value = COURSE)]
    pub(super) level: PathBuf,
    /// Metres in a unit of a 3D file; in 2D, the size of the players
    #[arg(long)]
    pub(super) scale: Option<f64>,
    #[command(flatten)]
    pub(super) map: MapArgs,
    /// A folder of movement settings, as the playground saves them
    #[arg(long, value_name = "FOLDER")]
    pub(super) settings: Option<PathBuf>,
    /// How many bots play, over UDP: 0 to 100 [default: 0, and 6 with --web]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=100))]
    pub(super) bots: Option<u8>,
    /// Stop after so long [default: never]
    #[arg(long, value_name = "S", value_parser = flags::seconds)]
    pub(super) seconds: Option<Duration>,
    /// Also take browsers, and serve the page in this folder, on the port after that of --listen
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = "target/page")]
    pub(super) web: Option<PathBuf>,
    /// A certificate chain in PEM, such as fullchain.pem [default: a short-lived one for development]
    #[arg(long, value_name = "FILE", requires_all = ["web", "certificate_key"])]
    pub(super) certificate: Option<PathBuf>,
    /// Its private key in PEM
    #[arg(long, value_name = "FILE", requires = "certificate")]
    pub(super) certificate_key: Option<PathBuf>,
}
