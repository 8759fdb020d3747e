use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, Stroke, StrokeKind};
use surefoot::arena::{Arena, Circle};
use surefoot::net::ClientId;
use surefoot_games::blobs::{self, Blob};

use super::{Canvas, GHOST};
use crate::controls::Toggles;
use crate::identity::{colour, name, rgb};
use crate::session::{Picture, Session, Shown};
use crate::ui::caption;

const ROCK: Color32 = rgb(0x3c4866);
/// In pixels.
const MAP_WIDTH: f32 = 130.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    session: Res<Session>,
    shown: Res<Shown>,
    toggles: Res<Toggles>,
) -> Result {
    let Some(Picture::Blobs(picture)) = &shown.picture else { return Ok(()) };
    let canvas = Canvas::new(contexts.ctx_mut()?, picture.view.centre, |window| picture.view.scale(window));
    let arena = session.games.blobs.arena();
    draw_floor(&canvas, arena);
    draw_rocks(&canvas, arena, Stroke::new(3.0, rgb(0x66769e)));
    for &(number, Circle { centre, radius }) in &picture.pellets {
        let (colour, radius) = (colour(ClientId(number.into())), radius * canvas.scale);
        canvas.painter.circle_filled(canvas.pixel(centre), 2.0 * radius, colour.gamma_multiply(0.22).additive());
        canvas.painter.circle_filled(canvas.pixel(centre), radius, colour);
    }
    for lump in &picture.lumps {
        canvas.painter.circle(
            canvas.pixel(lump.centre),
            lump.radius * canvas.scale,
            rgb(0xcfd8ea),
            (2.0, Color32::WHITE),
        );
    }
    picture.blobs.iter().for_each(|blob| draw_blob(&canvas, blob, blob.owner == picture.me));
    draw_names(&canvas, picture);
    for ghost in shown.ghosts.iter().filter(|_| toggles.ghosts) {
        canvas.painter.circle_stroke(canvas.pixel(ghost.centre.xy()), ghost.size.x / 2.0 * canvas.scale, GHOST);
    }
    draw_map(&canvas, arena, picture);
    Ok(())
}

fn draw_floor(canvas: &Canvas, arena: &Arena) {
    let (Canvas { painter, .. }, view) = (canvas, canvas.view());
    let floor = canvas.rect(arena.bounds().centre(), arena.bounds().size());
    painter.rect(floor, 0, rgb(0x1a2135), (4.0, rgb(0x66769e)), StrokeKind::Outside);
    // A power of two, so that lines stay where they are as the view zooms out.
    let spacing = (view.height() / 16.0).log2().ceil().exp2();
    let (first, stroke) = ((view.min / spacing).floor(), Stroke::new(1.0, rgb(0x262f49)));
    for step in 0..=(view.size().max_element() / spacing + 1.0) as u8 {
        let (crossing, inside) = (canvas.pixel((first + f32::from(step)) * spacing), painter.with_clip_rect(floor));
        inside.hline(floor.x_range(), crossing.y, stroke);
        inside.vline(crossing.x, floor.y_range(), stroke);
    }
}

fn draw_rocks(canvas: &Canvas, arena: &Arena, rim: Stroke) {
    for rock in arena.obstacles() {
        let rect = canvas.rect(rock.bounds().centre(), rock.bounds().size());
        match rock.as_circle() {
            Some(_) => canvas.painter.circle(rect.center(), (rect.width() - 2.0 * rim.width) / 2.0, ROCK, rim),
            None => canvas.painter.rect(rect, 0, ROCK, rim, StrokeKind::Inside),
        };
    }
}

fn draw_blob(canvas: &Canvas, &Blob { owner, circle: Circle { centre, radius }, facing, .. }: &Blob, is_mine: bool) {
    let (Canvas { painter, .. }, colour) = (canvas, colour(owner));
    let (middle, pixels, gaze) = (canvas.pixel(centre), radius * canvas.scale, Vec2::from_angle(facing.to_radians()));
    painter.circle_filled(middle, pixels + 6.0, colour.gamma_multiply(0.25).additive());
    painter.circle_filled(
        middle,
        pixels,
        if is_mine { Color32::WHITE } else { colour.lerp_to_gamma(Color32::BLACK, 0.3) },
    );
    painter.circle_filled(middle, 0.9 * pixels, colour);
    painter.circle_filled(
        middle - egui::vec2(0.4, 0.48) * pixels,
        0.16 * pixels,
        colour.lerp_to_gamma(Color32::WHITE, 0.45),
    );
    canvas.eyes(centre + gaze * (0.28 * radius), 0.22 * radius, gaze);
}

/// Above the topmost piece of each other player.
fn draw_names(canvas: &Canvas, picture: &blobs::Picture) {
    let mut tops = BTreeMap::new();
    for Blob { owner, circle, .. } in picture.blobs.iter().filter(|blob| blob.owner != picture.me) {
        let top = circle.centre - Vec2::Y * circle.radius;
        tops.entry(*owner)
            .and_modify(|best: &mut Vec2| *best = if top.y < best.y { top } else { *best })
            .or_insert(top);
    }
    for (owner, top) in tops {
        caption(&canvas.painter, canvas.pixel(top) - egui::Vec2::Y * 16.0, &name(owner), 13.0, colour(owner), 1.0);
    }
}

/// It has only those whom the server tells this client of.
fn draw_map(main: &Canvas, arena: &Arena, picture: &blobs::Picture) {
    let (bounds, corner) =
        (arena.bounds(), main.painter.clip_rect().right_bottom() - egui::Vec2::splat(MAP_WIDTH + 12.0));
    let painter = main.painter.with_clip_rect(egui::Rect::from_min_size(corner, egui::Vec2::splat(MAP_WIDTH)));
    let map = Canvas { painter, centre: bounds.centre(), scale: MAP_WIDTH / bounds.size().max_element() };
    map.painter.rect(map.rect(bounds.centre(), bounds.size()), 4, rgb(0x10141f), (1.0, ROCK), StrokeKind::Inside);
    draw_rocks(&map, arena, Stroke::NONE);
    map.painter.rect_filled(map.rect(main.centre, main.view().size()), 0, rgb(0x283048).additive());
    for blob in &picture.blobs {
        map.painter.circle_filled(
            map.pixel(blob.circle.centre),
            2.0 + blob.circle.radius * map.scale,
            colour(blob.owner),
        );
    }
}
