//! The two 2D games, which egui paints.

mod blobs;
mod platformer;
mod terrain;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Painter, Pos2};

use crate::identity::rgb;

const GHOST: egui::Stroke = egui::Stroke { width: 1.5, color: rgb(0x00e5ff) };

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, (platformer::draw, blobs::draw));
}

/// The window, looking at a world in which +Y is down.
struct Canvas {
    painter: Painter,
    /// The point of the world in its middle.
    centre: Vec2,
    /// Pixels to a unit.
    scale: f32,
}

impl Canvas {
    fn new(context: &egui::Context, centre: Vec2, scale_for_window: impl FnOnce(Vec2) -> f32) -> Self {
        let painter = context.layer_painter(egui::LayerId::background());
        let scale = scale_for_window(vec2(painter.clip_rect().width(), painter.clip_rect().height()));
        Self { painter, centre, scale: scale.max(f32::EPSILON) }
    }

    fn pixel(&self, point: Vec2) -> Pos2 {
        self.painter.clip_rect().center() + ((point - self.centre) * self.scale).to_array().into()
    }

    fn rect(&self, centre: Vec2, size: Vec2) -> egui::Rect {
        egui::Rect::from_two_pos(self.pixel(centre - size / 2.0), self.pixel(centre + size / 2.0))
    }

    /// The part of the world that it shows.
    fn view(&self) -> Rect {
        let window = self.painter.clip_rect();
        Rect::from_center_size(self.centre, vec2(window.width(), window.height()) / self.scale)
    }

    /// Two eyes, each of this radius, that look along `gaze`.
    fn eyes(&self, between: Vec2, radius: f32, gaze: Vec2) {
        for eye in [-1.1, 1.1].map(|side| between + Vec2::X * (side * radius)) {
            self.painter.circle_filled(self.pixel(eye), radius * self.scale, egui::Color32::WHITE);
            self.painter.circle_filled(
                self.pixel(eye + gaze * (0.4 * radius)),
                0.55 * radius * self.scale,
                rgb(0x1b2030),
            );
        }
    }
}
