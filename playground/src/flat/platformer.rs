use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, StrokeKind};
use surefoot_games::platformer::Figure;

use super::terrain::{Terrain, draw_backdrop};
use super::{Canvas, GHOST};
use crate::controls::Toggles;
use crate::identity::{colour, name, rgb};
use crate::session::{Picture, Session, Shown};
use crate::ui::caption;

/// The most tiles in view, across and down. The server tells of nobody much further away.
const VIEW: Vec2 = Vec2::new(36.0, 20.25);
/// How fast the camera catches up, per second.
const FOLLOW_RATE: f32 = 7.0;
/// In seconds.
const DUST_LIFE: f32 = 0.35;

#[derive(Default)]
pub(super) struct Scenery {
    terrain: Option<Terrain>,
    camera: Option<Vec2>,
    /// Each with its age.
    dust: Vec<(Vec2, f32)>,
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    (session, shown, toggles): (Res<Session>, Res<Shown>, Res<Toggles>),
    time: Res<Time<Real>>,
    mut scenery: Local<Scenery>,
) -> Result {
    let Some(Picture::Platformer(picture)) = &shown.picture else {
        scenery.camera = None;
        return Ok(());
    };
    let (context, game, Scenery { terrain, camera, dust }) =
        (contexts.ctx_mut()?, &session.games.platformer, &mut *scenery);
    let (tile, bounds) = (game.tile(), game.level().bounds());
    let target = picture.me.character.position - Vec2::Y * (2.0 * tile);
    let camera = camera.get_or_insert(target);
    camera.smooth_nudge(&target, FOLLOW_RATE, time.delta_secs());
    let mut canvas = Canvas::new(context, *camera, |window| (window / (VIEW * tile)).max_element());
    // It stays within the map's sides, and passes the bottom only to keep the player clear of the speedometer.
    let bottom = (camera.y + 6.0 * tile).clamp(bounds.max.y, bounds.max.y + 3.0 * tile);
    let (half, middle) = (canvas.view().half_size(), bounds.min.midpoint(bounds.max));
    let (least, most) = ((bounds.min.x + half.x).min(middle.x), (bounds.max.x - half.x).max(middle.x));
    // At a side, a panel would hide the player.
    let has_panel = toggles.tuning || toggles.network;
    canvas.centre = vec2(if has_panel { camera.x } else { camera.x.clamp(least, most) }, camera.y.min(bottom - half.y));

    draw_backdrop(&canvas);
    terrain.get_or_insert_with(|| Terrain::new(game.level().world(), context)).draw(&canvas, tile, &picture.movers);
    dust.iter_mut().for_each(|(_, age)| *age += time.delta_secs() / DUST_LIFE);
    dust.retain(|(_, age)| *age < 1.0);
    dust.extend(picture.kicks.iter().map(|centre| (centre + Vec2::Y * (picture.me.size.y / 2.0), 0.0)));
    for (&(feet, age), side) in dust.iter().flat_map(|puff| [-1.0, -0.5, 0.5, 1.0].map(|side| (puff, side))) {
        let place = canvas.pixel(feet + vec2(side * (0.3 + age), -0.3 * age) * tile);
        canvas.painter.circle_filled(place, 0.2 * (1.0 - age) * tile * canvas.scale, Color32::WHITE);
    }

    for other in &picture.others {
        let above = draw_figure(&canvas, other, 0.0);
        caption(&canvas.painter, above, &name(other.owner), 12.0, colour(other.owner), 1.0);
    }
    let above = draw_figure(&canvas, &picture.me, (picture.velocity.y.abs() / (150.0 * tile)).min(0.2));
    let arrow = [(-7.0, -6.0), (7.0, -6.0), (0.0, 4.0)].map(|corner| above + corner.into());
    canvas.painter.add(egui::Shape::convex_polygon(arrow.into(), Color32::WHITE, (1.5, rgb(0x1b2030))));
    for ghost in shown.ghosts.iter().filter(|_| toggles.ghosts) {
        canvas.painter.rect_stroke(canvas.rect(ghost.centre.xy(), ghost.size), 0, GHOST, StrokeKind::Inside);
    }
    Ok(())
}

/// Returns the place for a word above it.
fn draw_figure(canvas: &Canvas, &Figure { owner, character, size, radius }: &Figure, stretch: f32) -> egui::Pos2 {
    let (centre, colour) = (character.position, colour(owner));
    let body = canvas.rect(centre, size * vec2(1.0 - stretch, 1.0 + stretch));
    let rim = (2.0, colour.lerp_to_gamma(Color32::BLACK, 0.55));
    canvas.painter.rect(body, radius.max(0.2 * size.x) * canvas.scale, colour, rim, StrokeKind::Inside);
    let gaze = if character.faces_left { Vec2::NEG_X } else { Vec2::X };
    canvas.eyes(centre + vec2(0.1 * gaze.x, -0.22) * size, 0.17 * size.x, gaze);
    body.center_top() - egui::Vec2::Y * 14.0
}
