//! The netcode's settings that concern a client.

use std::time::Duration;

use serde::Deserialize;
use surefoot::glam::Vec3;
use surefoot::net::Settings;

use crate::values::{Outcome, Refusal, read};

/// What every browser's WebTransport sends.
const MAX_DATAGRAM: usize = 1024;

/// Each line is a key, its type, the setting that it is for, and how it gets there.
macro_rules! given {
    ($($key:ident: $type:ty => $($setting:ident).+, $convert:expr;)+) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct Given {
            $($key: Option<$type>,)+
        }

        pub(super) fn settings(json: &str) -> Outcome<Settings> {
            let (given, mut settings) = (read::<Given>(json)?, Settings::default());
            settings.max_datagram = MAX_DATAGRAM;
            $(if let Some(value) = given.$key {
                settings.$($setting).+ = $convert(value).map_err(|cause: Refusal| cause.of(stringify!($key)))?;
            })+
            Ok(settings)
        }
    };
}

given! {
    simulation_revision: u32 => simulation_revision, Ok;
    tick_rate: u32 => tick_rate, Ok;
    ticks_per_snapshot: u32 => ticks_per_snapshot, Ok;
    space_centre: Vec3 => space.centre, Ok;
    space_size: f32 => space.size, Ok;
    space_resolution: f32 => space.resolution, Ok;
    max_speed: f32 => space.max_speed, Ok;
    max_entities: usize => max_entities, Ok;
    input_wait: f64 => input_wait, seconds;
    max_extrapolation: f64 => max_extrapolation, seconds;
    max_message: usize => max_message, Ok;
    upload_budget: u32 => upload_budget, Ok;
    max_datagram: usize => max_datagram, Ok;
    timeout: f64 => timeout, seconds;
    interpolation_snapshots: f32 => interpolation_snapshots, Ok;
    smoothing: f64 => smoothing, seconds;
    snap_distance: f32 => snap_distance, Ok;
}

/// In whole microseconds, so that 0.1 is what a Rust end calls 100 ms.
pub(super) fn seconds(value: f64) -> Outcome<Duration> {
    Duration::try_from_secs_f64(value)?;
    Ok(Duration::from_micros((value * 1e6).round() as u64))
}
