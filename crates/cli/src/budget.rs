//! `surefoot budget`: what given settings cost a client each second.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;
use surefoot::level::Level;
use surefoot::net::{Forecast, Settings};
use surefoot_games::command_line::flags::{self, number};
use surefoot_games::command_line::wrong_usage;
use surefoot_games::shooter::{Movement, Samples, Shooter};

const USUAL_SNAPSHOT_RATE: u32 = 20;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// Ticks a second: 10 to 240
    #[arg(long, value_name = "HZ", default_value_t = Settings::default().tick_rate, value_parser = value_parser!(u32).range(10..=240))]
    tick_rate: u32,
    /// Snapshots a second, from 2 to the tick rate; rounded to whole ticks between them [default: 20]
    #[arg(long, value_name = "HZ")]
    snapshot_rate: Option<f64>,
    /// How many other players the client sees moving: 0 to 16000
    #[arg(long, value_name = "N", default_value_t = 31, value_parser = value_parser!(u16).range(0..=16_000))]
    entities: u16,
    /// The link's round trip: 0 to 1500
    #[arg(long, value_name = "MS", default_value_t = 100.0, value_parser = flags::round_trip)]
    rtt: f64,
    /// The bytes a second that a client may be sent: 1000 to 100000000
    #[arg(long, value_name = "BYTES", default_value_t = Settings::default().budget, value_parser = flags::budget())]
    budget: u32,
    /// The side of the cube that holds all positions: 500 to 1000000
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().space.size, value_parser = |text: &str| metres(text, 500.0, 1e6))]
    world_size: f32,
    /// The step between the positions that others are sent: 0.001 to 1
    #[arg(long, value_name = "METRES", default_value_t = Settings::default().space.resolution, value_parser = |text: &str| metres(text, 0.001, 1.0))]
    resolution: f32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    tick_rate: u32,
    snapshot_rate: f64,
    entities: u16,
    budget: u32,
    #[serde(flatten)]
    typical: Cost,
    worst_case: Cost,
}

#[derive(Serialize)]
struct Cost {
    bytes_down_per_client_second: f64,
    bytes_up_per_client_second: f64,
    fits: bool,
    updates_per_second: f64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (level, settings) = (Level::course(), args.settings()?);
    let game = Shooter::new(&level, Movement::default(), settings)?;
    let Args { tick_rate, entities, rtt, budget, .. } = *args;
    let forecast = |samples: Samples| samples.forecast(&game, Duration::from_secs_f64(rtt / 1e3), entities.into());
    let (typical, worst) = (forecast(Samples::record(&game)?)?, forecast(Samples::default())?);

    let snapshot_rate = f64::from(tick_rate) / f64::from(settings.ticks_per_snapshot);
    let text = if args.json {
        let (typical, worst_case) = (Cost::of(&typical), Cost::of(&worst));
        serde_json::to_string(&Report { tick_rate, snapshot_rate, entities, budget, typical, worst_case })?
    } else {
        let (down, up) = (worst.bytes_down(), worst.bytes_up());
        format!(
            "A player who sees {entities} others, at {tick_rate} ticks and {snapshot_rate:.1} snapshots a second, \
             with a round trip of {rtt} ms:\n\n{typical}\n\
             At worst, with every field changing as far as it can: {down:.0} down and {up:.0} up."
        )
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

impl Args {
    fn settings(&self) -> Result<Settings> {
        let Self { tick_rate, .. } = *self;
        let rate = self.snapshot_rate.unwrap_or(USUAL_SNAPSHOT_RATE.min(tick_rate).into());
        if !(2.0..=tick_rate.into()).contains(&rate) {
            return Err(wrong_usage(&format!(
                "--snapshot-rate is {rate}; it must be from 2 to the tick rate, {tick_rate}"
            )));
        }
        let mut settings = Settings::default();
        (settings.tick_rate, settings.budget) = (tick_rate, self.budget);
        settings.ticks_per_snapshot = ((f64::from(tick_rate) / rate).round() as u32).min(tick_rate / 2);
        (settings.space.size, settings.space.resolution) = (self.world_size, self.resolution);
        Ok(settings)
    }
}

impl Cost {
    fn of(forecast: &Forecast) -> Self {
        Self {
            bytes_down_per_client_second: forecast.bytes_down(),
            bytes_up_per_client_second: forecast.bytes_up(),
            fits: forecast.fits(),
            updates_per_second: forecast.updates_per_second(),
        }
    }
}

fn metres(text: &str, least: f64, most: f64) -> Result<f32, String> {
    number(text, least..=most).map(|metres| metres as f32)
}
