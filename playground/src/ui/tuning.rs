//! The tuning panel. It lists whatever the settings say that they have.

use std::path::Path;

use anyhow::Result;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Ui};
use serde_json::Value;
use surefoot::arena::ArenaSettings;
use surefoot::motion::Layered;
use surefoot_games::Tuning;
use surefoot_games::blobs::WORLD_SETTINGS;
use surefoot_games::command_line::{Choice, Filed, save_settings};

use super::{ACCENT, BAD, GOOD, PANEL_TOP, fields, panel};
use crate::args::Args;
use crate::controls::Toggles;
use crate::session::{Picture, Session, Shown};

const USUAL_FOLDER: &str = "surefoot-settings";
/// In seconds. A change in every frame of a drag would use up the clients' bandwidth.
const CHANGE_PERIOD: f64 = 0.2;
/// Sets of bits, which no slider suits.
const MASKS: [&str; 3] = ["layers", "split_buttons", "eject_buttons"];

#[derive(Default)]
pub(super) struct Memory {
    /// What came of the last change or save.
    outcome: Option<Result<String>>,
    /// When the last change was made.
    changed_at: f64,
    /// A change that waits its turn, and the file that it belongs in.
    draft: Option<(&'static str, Value)>,
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    (mut session, mut toggles): (ResMut<Session>, ResMut<Toggles>),
    (args, shown): (Res<Args>, Res<Shown>),
    mut memory: Local<Memory>,
) -> bevy::prelude::Result {
    let folder = args.settings.as_deref().unwrap_or(Path::new(USUAL_FOLDER));
    let is_third_person = matches!(&shown.picture, Some(Picture::Shooter(picture)) if picture.is_third_person);
    panel("Tuning", Align2::LEFT_TOP, &mut toggles.tuning).default_width(330.0).show(contexts.ctx_mut()?, |ui| {
        let (game, mut editor) = (session.game, Editor { session: &mut session, folder, memory: &mut memory });
        match game {
            _ if !editor.session.is_host => _ = ui.label("The host tunes the movement, for everybody."),
            Choice::Shooter if is_third_person => editor.show(ui, "Third person", |all| &mut all.third_person),
            Choice::Shooter => editor.show(ui, "First person", |all| &mut all.first_person),
            Choice::Platformer => editor.show(ui, "Platformer", |all| &mut all.platformer),
            Choice::Blobs => editor.show(ui, "Arena", |all| &mut all.arena),
        }
    });
    Ok(())
}

struct Editor<'a> {
    session: &'a mut Session,
    folder: &'a Path,
    memory: &'a mut Memory,
}

impl Editor<'_> {
    fn show<S: Filed>(&mut self, ui: &mut Ui, title: &str, part: fn(&mut Tuning) -> &mut S) {
        let mut tuning = self.session.tuning().clone();
        let (before, usual) = (to_json(part(&mut tuning)), to_json(part(&mut Tuning::default())));
        let draft = self.memory.draft.take().filter(|(file, _)| *file == S::FILE);
        let mut edited = draft.map_or_else(|| before.clone(), |(_, draft)| draft);
        ui.horizontal_wrapped(|ui| {
            ui.strong(title);
            let mut presets: Vec<_> = S::presets().map(|(name, preset)| (name, to_json(&preset))).collect();
            presets.dedup_by(|one, next| one.1 == next.1);
            for (name, mut preset) in presets {
                // A running match keeps its world.
                world_settings::<S>().iter().for_each(|name| preset[name] = before[name].clone());
                ui.selectable_value(&mut edited, preset, name);
            }
        });
        ui.separator();
        list_settings::<S>(ui, &mut edited, &usual);
        let now = ui.input(|input| input.time);
        if edited != before && now < self.memory.changed_at + CHANGE_PERIOD {
            self.memory.draft = Some((S::FILE, edited));
        } else if edited != before {
            self.memory.changed_at = now;
            let settings = Layered::new().json("the panel", &edited.to_string()).and_then(Layered::finish);
            let changed = settings.map_err(Into::into).and_then(|settings| {
                *part(&mut tuning) = settings;
                self.session.retune(tuning.clone())
            });
            self.memory.outcome = changed.err().map(Err);
        }

        ui.separator();
        if ui.button(format!("Save {}", S::FILE)).clicked() {
            let saved = save_settings(part(&mut tuning), self.folder);
            self.memory.outcome = Some(saved.map(|file| format!("Saved {}", file.display())));
        }
        match &self.memory.outcome {
            Some(Ok(news)) => ui.colored_label(GOOD, news),
            Some(Err(error)) => ui.colored_label(BAD, format!("{error:#}")),
            None => ui.weak("A change reaches everybody."),
        };
    }
}

fn list_settings<S: Filed>(ui: &mut Ui, values: &mut Value, usual: &Value) {
    let is_fixed = |name| MASKS.contains(&name) || world_settings::<S>().contains(&name);
    let room = ui.ctx().content_rect().height() - PANEL_TOP - 160.0;
    ui.spacing_mut().slider_width = 120.0;
    egui::ScrollArea::vertical().id_salt(S::FILE).max_height(room).min_scrolled_height(room).show(ui, |ui| {
        egui::Grid::new(S::FILE).show(ui, |ui| {
            for setting in S::describe().iter().filter(|setting| !is_fixed(setting.name)) {
                let (value, usual) = (&mut values[setting.name], &usual[setting.name]);
                let colour = if value == usual { ui.visuals().text_color() } else { ACCENT };
                ui.colored_label(colour, setting.name.replace('_', " ")).on_hover_text(setting.help);
                fields::edit(ui, setting, value, usual);
                ui.end_row();
            }
        });
    });
}

fn world_settings<S: Filed>() -> &'static [&'static str] {
    if S::FILE == ArenaSettings::FILE { &WORLD_SETTINGS } else { &[] }
}

/// By way of text, so that an `f32` is not widened into a long number that nobody wrote.
fn to_json(settings: &impl Filed) -> Value {
    serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use surefoot::motion::{FirstPersonSettings, PlatformerSettings, ThirdPersonSettings};

    use super::*;

    fn assert_is_only_shown<S: Filed>() {
        for (name, preset) in S::presets() {
            let (mut values, usual) = (to_json(&preset), to_json(&S::default()));
            egui::__run_test_ui(|ui| list_settings::<S>(ui, &mut values, &usual));
            assert_eq!(values, to_json(&preset), "{name}");
            assert!(values.as_object().is_some_and(|fields| fields.len() > 20));
        }
    }

    #[test]
    fn opening_the_panel_neither_rounds_nor_clamps_a_setting() {
        assert_is_only_shown::<FirstPersonSettings>();
        assert_is_only_shown::<ThirdPersonSettings>();
        assert_is_only_shown::<PlatformerSettings>();
        assert_is_only_shown::<ArenaSettings>();
    }
}
