//! The panels, and what is always on screen.

mod fields;
mod graph;
mod hud;
mod network;
mod timeline;
mod tuning;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Theme, Ui};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};

use crate::identity::{legible, rgb};

const ACCENT: Color32 = rgb(0x4cc9f0);
const GOOD: Color32 = rgb(0x6fdc8c);
const DOUBTFUL: Color32 = rgb(0xffc857);
const BAD: Color32 = rgb(0xff6b6b);
/// Between the edge of the window and what lies along it.
const MARGIN: f32 = 12.0;
/// Of the panels, which start below the menu.
const PANEL_TOP: f32 = 62.0;

pub(crate) fn plugin(app: &mut App) {
    let systems = (set_style.run_if(run_once), hud::draw, timeline::draw, network::draw, tuning::draw);
    app.add_plugins(EguiPlugin::default()).add_systems(EguiPrimaryContextPass, systems.chain());
    app.add_systems(Update, timeline::press_keys);
    // Otherwise a new glyph can reach the renderer a frame late, and all of the panels blink when their atlas grows.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
}

fn set_style(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(Theme::Dark);
    // The game's own view is placed in the window's pixels.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    // With software rendering, a click can span frames that take longer than egui allows it.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        visuals.window_fill = rgb(0x141927);
        (visuals.window_stroke, visuals.window_shadow) = (egui::Stroke::NONE, egui::Shadow::NONE);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (rgb(0x1f6f93), Color32::WHITE);
        (visuals.slider_trailing_fill, visuals.weak_text_color) = (true, Some(rgb(0x97a3ba)));
        for widget in [&mut visuals.widgets.noninteractive, &mut visuals.widgets.inactive] {
            (widget.fg_stroke.color, widget.bg_fill, widget.weak_bg_fill) =
                (rgb(0xd9e0ee), rgb(0x2e374e), rgb(0x2e374e));
        }
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
    });
    Ok(())
}

/// A small dark box in a corner or on an edge of the window.
pub(crate) fn card(context: &egui::Context, name: &str, place: Align2, contents: impl FnOnce(&mut Ui)) {
    card_at(context, name, place, -place.to_sign() * MARGIN, contents);
}

fn card_at(context: &egui::Context, name: &str, place: Align2, offset: egui::Vec2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::new(name)).anchor(place, offset);
    area.order(egui::Order::Middle).fade_in(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::Frame::window(ui.style()).inner_margin(8).show(ui, contents);
    });
}

/// Words that can be read on any background.
pub(crate) fn caption(painter: &Painter, centre: Pos2, words: &str, size: f32, colour: Color32, opacity: f32) {
    let mut painter = painter.clone();
    painter.set_opacity(opacity);
    let colour = legible(colour);
    let text = painter.layout_no_wrap(words.to_owned(), FontId::proportional(size), colour);
    let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
    painter.rect_filled(rect.expand2(egui::vec2(5.0, 1.5)), 5, Color32::from_rgba_unmultiplied(16, 20, 31, 225));
    painter.galley(rect.min, text, colour);
}

fn panel<'a>(title: &str, side: Align2, is_open: &'a mut bool) -> egui::Window<'a> {
    let offset = egui::vec2(-side.to_sign().x * MARGIN, PANEL_TOP);
    egui::Window::new(title.to_owned())
        .anchor(side, offset)
        .open(is_open)
        .collapsible(false)
        .resizable(false)
        .fade_in(false)
        .fade_out(false)
}
