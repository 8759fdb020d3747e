use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use surefoot::net::{Conditions, Settings};
use surefoot_games::command_line::flags::{self, number};
use surefoot_games::command_line::{COURSE, Choice, SETTINGS_HELP};

#[derive(clap::Parser)]
#[command(allow_negative_numbers = true, after_help = SETTINGS_HELP)]
pub(crate) struct Args {
    /// The game to play [default: the one that the level is for]
    #[arg(long, value_enum)]
    pub(super) game: Option<Choice>,
    /// An .obj, .gltf, .glb or .map file, a .tmx or .ldtk file for the platformer, or `course` for the game's built-in course
    #[arg(long, value_name = "FILE", default_value = COURSE)]
    pub(super) level: PathBuf,
    /// Shooter: multiplies the lengths of the level [default: 1]. Platformer: the players' size [default: to suit the map]
    #[arg(long)]
    pub(super) scale: Option<f64>,
    /// A folder of movement settings, as the playground saves it
    #[arg(long = "settings", value_name = "FOLDER")]
    pub(super) settings_folder: Option<PathBuf>,
    /// How many bots play, each a predicted client: 1 to 1000
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..=1000))]
    pub(super) clients: u16,
    /// How long they play once all have joined: 0.1 to 86400
    #[arg(long, value_name = "S", default_value = "10", value_parser = flags::seconds)]
    pub(super) seconds: Duration,
    /// The link's round trip: 0 to 1500
    #[arg(long, value_name = "MS", default_value_t = 100.0, value_parser = flags::round_trip)]
    pub(super) rtt: f64,
    /// The most by which a packet is early or late, each way: 0 to 500
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = flags::jitter)]
    pub(super) jitter: f64,
    /// The packets lost, each way: 0 to 90
    #[arg(long, value_name = "PERCENT", default_value_t = 10.0, value_parser = flags::loss)]
    pub(super) loss: f64,
    /// Lose those packets in outages of this mean length, and not one by one: 1 to 2000
    #[arg(long, value_name = "MS", value_parser = |text: &str| number(text, 1.0..=2000.0))]
    pub(super) burst: Option<f64>,
    /// How long the server waits for a missing input before it guesses: 0 to 500
    #[arg(long, value_name = "MS", default_value_t = 100.0, value_parser = |text: &str| number(text, 0.0..=500.0))]
    input_wait: f64,
    /// The bytes a second that a client may be sent: 1000 to 100000000
    #[arg(long, value_name = "BYTES", default_value_t = Settings::default().budget, value_parser = flags::budget())]
    budget: u32,
    /// Decides how the bots play and which packets are lost
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// Use virtual time and no sockets: as fast as it computes, and the same for the same seed
    #[arg(long)]
    pub(super) simulated: bool,
    /// Give the clients slightly wrong settings, to prove that the report would show it
    #[arg(long)]
    pub(super) sabotage: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Record the match, for `surefoot replay` and the playground
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
    /// Draw the players' paths over the level
    #[arg(long, value_name = "FILE.png")]
    pub(super) picture: Option<PathBuf>,
    #[command(flatten)]
    pub(super) shooter: super::shooter::Flags,
    #[command(flatten)]
    pub(super) platformer: super::platformer::Flags,
    #[command(flatten)]
    pub(super) blobs: super::blobs::Flags,
}

impl Args {
    pub(super) fn conditions(&self) -> Conditions {
        let mut conditions = flags::link(self.rtt, self.jitter, self.loss);
        conditions.burst = Duration::from_secs_f64(self.burst.unwrap_or(0.0) / 1e3);
        conditions
    }

    pub(super) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.budget, settings.input_wait) = (self.budget, Duration::from_secs_f64(self.input_wait / 1e3));
        settings
    }

    pub(super) fn seed_of(&self, client: u64) -> u64 {
        self.seed.rotate_left(16) ^ client
    }
}
