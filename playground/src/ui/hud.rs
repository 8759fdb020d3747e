//! The menu, the speedometer and the list of controls.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, LayerId, RichText, Ui};
use surefoot_games::command_line::Choice;

use super::{ACCENT, DOUBTFUL, MARGIN, PANEL_TOP, caption, card, card_at, timeline};
use crate::controls::Toggles;
use crate::session::{Picture, Session, Shown};

const SHOOTER: &[(&str, &str)] = &[
    ("WASD", "move"),
    ("Space, wheel", "jump"),
    ("Shift", "sprint"),
    ("C", "crouch, slide"),
    ("Click, E", "rifle, rocket"),
    ("Q", "first or third person"),
    ("R", "respawn"),
    ("Esc", "free the mouse"),
];
const PLATFORMER: &[(&str, &str)] = &[
    ("A, D", "run"),
    ("Space, W", "jump, also off walls"),
    ("S + Space", "drop through"),
    ("Q", "tuned or plain controller"),
    ("R", "respawn"),
];
const BLOBS: &[(&str, &str)] = &[("Mouse, WASD", "steer"), ("Space", "split"), ("E", "eject mass")];

pub(super) fn draw(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    mut toggles: ResMut<Toggles>,
    shown: Res<Shown>,
) -> Result {
    let context = contexts.ctx_mut()?;
    card(context, "games", Align2::LEFT_TOP, |ui| _ = ui.horizontal(|ui| choose_game(ui, &mut session)));
    let is_played = session.theatre.is_none();
    // A recording's only ghosts are the shooter's rewound hit boxes.
    if is_played || session.game == Choice::Shooter {
        card(context, "panels", Align2::RIGHT_TOP, |ui| {
            ui.horizontal(|ui| {
                if is_played {
                    ui.toggle_value(&mut toggles.tuning, "T  Tuning");
                    ui.toggle_value(&mut toggles.network, "N  Network");
                }
                ui.toggle_value(&mut toggles.ghosts, "G  Ghosts");
            });
        });
    }
    if !toggles.hides_help && !toggles.tuning {
        card_at(context, "help", Align2::LEFT_TOP, egui::vec2(MARGIN, PANEL_TOP), |ui| list_controls(ui, &session));
    }

    let painter = context.layer_painter(LayerId::new(egui::Order::Middle, "notice".into()));
    let notice = |words: &str| {
        caption(&painter, context.content_rect().lerp_inside([0.5, 0.62]), words, 18.0, Color32::WHITE, 1.0)
    };
    let place_of_speed = if is_played { Align2::CENTER_BOTTOM } else { Align2::CENTER_TOP };
    match &shown.picture {
        Some(picture) => card(context, "speed", place_of_speed, |ui| speedometer(ui, picture, &session)),
        None if is_played => notice(&format!("Joining {}…", session.address)),
        None => notice("Nobody is in the match at this moment"),
    }
    let is_busy = toggles.is_aiming || toggles.tuning || toggles.network;
    if is_played && !is_busy && matches!(shown.picture, Some(Picture::Shooter(_))) {
        notice("Click to look around");
    }
    Ok(())
}

fn choose_game(ui: &mut Ui, session: &mut Session) {
    ui.label(RichText::new("Surefoot").size(16.0).color(ACCENT));
    if !session.is_host {
        let guest = || format!("as a guest of {}", session.address);
        ui.label(format!(
            "{}, {}",
            session.game.name(),
            session.theatre.as_ref().map_or_else(guest, |_| "recorded".into())
        ));
        return;
    }
    for (game, key) in Choice::ALL.into_iter().zip(1..) {
        ui.selectable_value(&mut session.wanted, game, format!("{key}  {game:?}"));
    }
}

fn list_controls(ui: &mut Ui, session: &Session) {
    egui::Grid::new("controls").min_row_height(0.0).show(ui, |ui| {
        let of_game = [SHOOTER, PLATFORMER, BLOBS][session.game as usize];
        for (keys, action) in
            session.theatre.as_ref().map_or(of_game, |_| timeline::CONTROLS).iter().chain(&[("H", "hide this")])
        {
            ui.colored_label(ACCENT, *keys);
            ui.label(*action);
            ui.end_row();
        }
    });
    if session.is_host {
        ui.weak(format!("Join with --connect {}", session.address));
    }
}

/// The bar is half full at running speed, and changes colour above it.
fn speedometer(ui: &mut Ui, picture: &Picture, session: &Session) {
    let tuning = session.tuning();
    let (speed, usual, unit, note) = match picture {
        Picture::Shooter(shown) => {
            (shown.velocity.xz().length(), tuning.first_person.run_speed, "m/s", shown.doing.to_owned())
        }
        Picture::Platformer(shown) => {
            let (speed, controller) = (shown.velocity.x.abs(), if shown.is_plain { "plain" } else { "tuned" });
            (
                speed / session.games.platformer.tile(),
                tuning.platformer.run_speed / 16.0,
                "tiles/s",
                controller.to_owned(),
            )
        }
        Picture::Blobs(shown) => {
            (shown.velocity.length(), tuning.arena.speed, "units/s", format!("mass {:.0}", shown.mass))
        }
    };
    ui.set_width(220.0);
    ui.horizontal(|ui| {
        let decimals = usize::from(usual < 100.0);
        ui.label(RichText::new(format!("{speed:.decimals$}")).monospace().size(26.0).color(Color32::WHITE));
        ui.weak(unit);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(note));
    });
    let colour = if speed > 1.01 * usual { DOUBTFUL } else { ACCENT };
    ui.add(egui::ProgressBar::new(speed / (2.0 * usual).max(0.01)).desired_height(6.0).fill(colour));
}
