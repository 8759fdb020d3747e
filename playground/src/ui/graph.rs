use bevy_egui::egui::{self, Align2, Color32, FontId, Sense, Ui, pos2};

/// How far back a graph goes.
pub(super) const SECONDS: f32 = 15.0;

pub(super) struct Series {
    pub(super) name: &'static str,
    pub(super) colour: Color32,
    /// Each value with its age in seconds, the newest last.
    pub(super) points: Vec<(f32, f32)>,
}

/// The top of the graph is `least_top`, doubled until all fits.
pub(super) fn graph(ui: &mut Ui, title: &str, least_top: f32, all: &[Series]) {
    ui.add_space(4.0);
    ui.strong(title);
    let highest = all.iter().flat_map(|series| &series.points).fold(least_top, |highest, point| highest.max(point.1));
    let top = least_top * (highest / least_top).log2().ceil().exp2();
    let (response, painter) = ui.allocate_painter(egui::vec2(ui.available_width(), 46.0), Sense::hover());
    painter.rect_filled(response.rect, 4, Color32::from_black_alpha(120));
    let plot = response.rect.shrink(3.0);
    for Series { colour, points, .. } in all {
        let place = |&(age, value): &(f32, f32)| {
            pos2(plot.right() - plot.width() * age / SECONDS, plot.bottom() - plot.height() * value / top)
        };
        painter.line(points.iter().map(place).collect(), (1.5, *colour));
    }
    painter.text(plot.left_top(), Align2::LEFT_TOP, top, FontId::proportional(10.0), ui.visuals().weak_text_color());
    ui.horizontal(|ui| {
        for Series { name, colour, points } in all {
            let newest = points.last().map_or(0.0, |point| point.1);
            let decimals = usize::from(least_top < 10.0);
            ui.label(egui::RichText::new(format!("{name} {newest:.decimals$}")).size(11.5).color(*colour));
        }
    });
}
