//! For scripts: `--json` and `--seconds`.

use std::io::{self, Write};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use serde_json::json;

use crate::args::Args;
use crate::session::{Session, Shown};

pub(crate) fn plugin(app: &mut App) {
    let is_asked = |args: Res<Args>| args.json;
    app.add_systems(Last, (print.run_if(is_asked).run_if(on_real_timer(Duration::from_millis(250))), stop_in_time));
}

fn print(session: Res<Session>, shown: Res<Shown>) {
    let Some(position) = shown.reading.position.filter(|_| shown.picture.is_some()) else { return };
    let line = json!({
        "game": session.game.name(),
        "address": session.address.to_string(),
        "position": position.to_array(),
        "predicted_ticks": shown.reading.predicted_ticks,
        "unexplained_corrections": shown.reading.stats.corrections.unexplained,
        "replay_seconds": session.theatre.as_ref().map(|theatre| theatre.seconds),
        "on_server": shown.ghosts.iter().map(|ghost| ghost.centre.to_array()).collect::<Vec<_>>(),
    });
    // A reader that has left is no reason to end the game.
    _ = writeln!(io::stdout(), "{line}");
}

fn stop_in_time(args: Res<Args>, time: Res<Time<Real>>, mut exit: MessageWriter<AppExit>) {
    if args.seconds.is_some_and(|limit| time.elapsed() >= limit) {
        exit.write(AppExit::Success);
    }
}
