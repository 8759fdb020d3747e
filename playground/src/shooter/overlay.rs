//! What is painted over the 3D view: names, signs, the crosshair and the scores.

use std::cmp::Reverse;
use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, LayerId, Painter, Pos2, Stroke};
use surefoot::collide::Layers;
use surefoot_games::shooter::{Figure, Picture};

use super::effects::Effects;
use super::level::Sign;
use crate::identity::{colour, name, rgb};
use crate::session::{Session, Shown};
use crate::ui::{caption, card};

/// How far away words can be read, in metres.
const READING_DISTANCE: f32 = 32.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    (session, shown, effects): (Res<Session>, Res<Shown>, Res<Effects>),
    camera: Single<(&Camera, &Transform)>,
    signs: Query<&Sign>,
) -> Result {
    let Some(picture) = shown.shooter() else { return Ok(()) };
    let painter = contexts.ctx_mut()?.layer_painter(LayerId::background());
    let (eye, world) = (picture.camera.position, session.games.shooter.level().world());
    let to_screen = |point| Some(Pos2::from(camera.0.world_to_viewport(&(*camera.1).into(), point).ok()?.to_array()));
    let write = |words: &str, point: Vec3, colour: Color32| {
        let nearness = 1.0 - eye.distance(point) / READING_DISTANCE;
        let is_hidden = || {
            (picture.is_third_person && is_behind(&picture.me, eye, point))
                || world.ray(eye, point - eye, Layers::ALL).is_some()
        };
        if let Some(place) = to_screen(point).filter(|_| nearness > 0.0 && !is_hidden()) {
            caption(&painter, place, words, 13.0, colour, (6.0 * nearness).min(1.0));
        }
    };
    signs.iter().for_each(|Sign(words, point)| write(words, *point, Color32::WHITE));
    // The nearest name is painted last, and so can be read.
    let mut others: Vec<_> = picture.others.iter().collect();
    others.sort_by(|a, b| eye.distance(b.feet).total_cmp(&eye.distance(a.feet)));
    for other in others {
        write(&name(other.owner), other.feet + Vec3::Y * (other.height + 0.3), colour(other.owner));
    }

    let screen = painter.clip_rect();
    let aim = to_screen(picture.aim).filter(|_| picture.is_third_person).unwrap_or(screen.center());
    crosshair(&painter, aim, picture.reloaded, effects.hit_marker());
    // They count only what was seen, which a seek would make wrong.
    if session.theatre.is_none() {
        scores(painter.ctx(), picture, &effects);
    }
    Ok(())
}

/// Words are painted over everything, and would seem to be on the figure's back.
fn is_behind(figure: &Figure, eye: Vec3, point: Vec3) -> bool {
    let (middle, way) = (figure.feet + Vec3::Y * (figure.height / 2.0), point - eye);
    let share = (middle - eye).xz().dot(way.xz()) / way.xz().length_squared();
    let miss = eye + way * share - middle;
    (0.0..1.0).contains(&share) && miss.xz().length() < figure.radius && miss.y.abs() < figure.height / 2.0
}

/// A ring around it fills while the rocket reloads.
fn crosshair(painter: &Painter, centre: Pos2, reloaded: f32, hit_marker: f32) {
    let at = |turns: f32, radius: f32| centre + radius * egui::Vec2::angled(turns * TAU);
    for stroke in [Stroke::new(4.0, Color32::from_black_alpha(225)), Stroke::new(2.0, Color32::WHITE)] {
        for turns in [0.0, 0.25, 0.5, 0.75] {
            painter.line_segment([at(turns, 4.0), at(turns, 11.0)], stroke);
            let marker = Stroke::new(3.0, rgb(0xff4040).linear_multiply(hit_marker));
            painter.line_segment([at(turns + 0.125, 9.0), at(turns + 0.125, 19.0)], marker);
        }
        if reloaded < 1.0 {
            painter.line((0..=32).map(|step| at(reloaded * step as f32 / 32.0 - 0.25, 24.0)).collect(), stroke);
        }
    }
}

/// The best few, and this client's player wherever it ranks.
fn scores(context: &egui::Context, picture: &Picture, effects: &Effects) {
    let score = |owner| (effects.scores.get(&owner).copied().unwrap_or(0), owner);
    let mut ranks: Vec<_> = picture.others.iter().chain([&picture.me]).map(|figure| score(figure.owner)).collect();
    ranks.sort_by_key(|&rank| Reverse(rank));
    card(context, "scores", egui::Align2::CENTER_TOP, |ui| {
        ui.horizontal(|ui| {
            ui.weak("Hits");
            for (_, &(hits, owner)) in
                ranks.iter().enumerate().filter(|(rank, row)| *rank < 3 || row.1 == picture.me.owner)
            {
                ui.add_space(6.0);
                ui.colored_label(colour(owner), if owner == picture.me.owner { "You".to_owned() } else { name(owner) });
                ui.strong(hits.to_string());
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use surefoot::net::ClientId;

    use super::*;

    #[test]
    fn a_figure_hides_only_what_is_behind_it() {
        let feet = Vec3::NEG_Z * 3.0;
        let figure = Figure { owner: ClientId(1), feet, radius: 0.4, height: 1.8, look: default(), facing: 0.0 };
        let [behind, before, beside, above] = [[0.5, 1.0, -9.0], [0.0, 1.0, -2.0], [2.0, 1.0, -9.0], [0.0, 4.0, -9.0]]
            .map(|point| is_behind(&figure, Vec3::Y, point.into()));
        assert_eq!([behind, before, beside, above], [true, false, false, false]);
    }
}
