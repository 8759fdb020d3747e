//! What the programs that run the games share of their command lines.

mod choice;
pub mod flags;
mod levels;
mod recordings;
mod settings;

use std::io;
use std::process::ExitCode;

use clap::error::ErrorKind;

pub use self::choice::Choice;
pub use self::levels::{COURSE, MapArgs, is_2d, open_level, open_level_2d, open_platformer_level, open_shooter_level};
pub use self::recordings::open_recording;
pub use self::settings::{Filed, SETTINGS_HELP, blame, load_settings, save_settings, take_settings_flags};

/// An error that ends the program with status 2.
pub fn wrong_usage(message: &str) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{message}\n")).into()
}

/// Prints what went wrong, if anything did.
pub fn exit_with(outcome: anyhow::Result<()>) -> ExitCode {
    match outcome.map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(wrong_usage)) => wrong_usage.exit(),
        Err(Err(error)) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// A reader such as `head` has seen all that it wants.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
