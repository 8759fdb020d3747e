//! The controls of a recording.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Slider};

use super::card;
use crate::identity::{colour, legible, name};
use crate::session::Session;

const SPEEDS: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];
/// In seconds.
const SKIP: f64 = 5.0;

pub(super) const CONTROLS: &[(&str, &str)] =
    &[("Space", "play, pause"), ("Left, Right", "skip 5 s"), ("Down, Up", "slower, faster"), ("Q", "next player")];

pub(super) fn press_keys(keys: Res<ButtonInput<KeyCode>>, mut session: ResMut<Session>) {
    let Some(theatre) = &mut session.theatre else { return };
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Space => theatre.play_or_pause(),
            KeyCode::ArrowLeft => theatre.seconds -= SKIP,
            KeyCode::ArrowRight => theatre.seconds += SKIP,
            KeyCode::ArrowDown => theatre.speed = (theatre.speed / 2.0).max(SPEEDS[0]),
            KeyCode::ArrowUp => theatre.speed = (theatre.speed * 2.0).min(SPEEDS[SPEEDS.len() - 1]),
            KeyCode::KeyQ => theatre.follow_next(),
            _ => {}
        }
    }
}

pub(super) fn draw(mut contexts: EguiContexts, mut session: ResMut<Session>) -> Result {
    let (context, Some(theatre)) = (contexts.ctx_mut()?, &mut session.theatre) else { return Ok(()) };
    let (length, width) = (theatre.length(), (0.6 * context.content_rect().width()).min(700.0));
    card(context, "timeline", Align2::CENTER_BOTTOM, |ui| {
        ui.spacing_mut().slider_width = width;
        let slider = Slider::new(&mut theatre.seconds, 0.0..=length).clamping(egui::SliderClamping::Never);
        // With the focus, it would take the arrow keys too.
        ui.add(slider.show_value(false).smart_aim(false)).surrender_focus();
        ui.horizontal(|ui| {
            if ui.button(if theatre.is_paused || theatre.seconds >= length { "Play" } else { "Pause" }).clicked() {
                theatre.play_or_pause();
            }
            ui.monospace(format!("{} / {}", clock(theatre.seconds), clock(length)));
            SPEEDS
                .into_iter()
                .for_each(|speed| _ = ui.selectable_value(&mut theatre.speed, speed, format!("{speed}×")));
            if let Some(player) = theatre.followed
                && ui.button(egui::RichText::new(name(player)).color(legible(colour(player)))).clicked()
            {
                theatre.follow_next();
            }
        });
    });
    Ok(())
}

fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}
