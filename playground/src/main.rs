//! Surefoot's sample games in a window. `surefoot-games` plays them; this only draws and listens.

mod args;
mod controls;
mod flat;
mod identity;
mod progress;
mod session;
mod shooter;
mod ui;

use std::process::{self, ExitCode};
use std::{env, panic};

use anyhow::Result;
use bevy::log::{DEFAULT_FILTER, Level, LogPlugin};
use bevy::prelude::*;
use clap::Parser;
use surefoot_games::command_line::{exit_with, take_settings_flags};

use self::args::Args;
use self::session::Session;

fn main() -> ExitCode {
    prepare().map_or_else(|error| exit_with(Err(error)), |(args, session)| open_window(args, session))
}

/// All that can be refused is refused before there is a window.
fn prepare() -> Result<(Args, Session)> {
    let mut arguments = env::args_os().collect();
    take_settings_flags(&mut arguments)?;
    let args = Args::try_parse_from(arguments)?;
    Session::start(&args).map(|session| (args, session))
}

fn open_window(args: Args, session: Session) -> ExitCode {
    // Bevy panics where it finds no display or no graphics driver, and offers no other way to learn of that.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        let cause = panic.payload_as_str().unwrap_or_default();
        let cause = if cause.contains("event loop") { "there is no display" } else { cause };
        eprintln!("error: cannot open a window: {cause}");
        eprintln!("`surefoot demo` plays the same games with no window: cargo run --release -- demo");
        process::exit(1);
    }));
    let window = Window { title: "Surefoot playground".to_owned(), ..default() };
    // renetcode takes the spare copies of a goodbye for errors.
    let filter = format!("{DEFAULT_FILTER},renetcode=off");
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(LogPlugin {
        level: Level::WARN,
        filter,
        ..default()
    });
    let mut app = App::new();
    app.add_plugins(plugins);
    panic::set_hook(usual_hook);

    app.insert_resource(args).insert_resource(session);
    app.add_plugins((session::plugin, controls::plugin, progress::plugin, ui::plugin, shooter::plugin, flat::plugin));
    if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
