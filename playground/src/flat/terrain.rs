//! The platformer's sky and solids.

use bevy::prelude::*;
use bevy_egui::egui::epaint::Vertex;
use bevy_egui::egui::{self, Color32, ColorImage, Shape, TextureHandle, TextureId, TextureOptions};
use surefoot::collide::{Pose2d, SolidId, World2d};

use super::Canvas;
use crate::identity::rgb;

const EARTH: Color32 = rgb(0x8a6a5c);
const OUTLINE: Color32 = rgb(0x3a2b33);
const GRASS: Color32 = rgb(0x6fd35a);

/// The parts of a world's solids.
pub(super) struct Terrain {
    parts: Vec<Part>,
    bricks: TextureHandle,
}

struct Part {
    solid: SolidId,
    /// Of the solid, where it was put.
    origin: Vec2,
    points: Vec<Vec2>,
    radius: f32,
    bounds: Rect,
    /// Of one that moves, or blocks only from one side.
    special: Option<Color32>,
}

impl Terrain {
    pub(super) fn new(world: &World2d, context: &egui::Context) -> Self {
        let mut parts = Vec::new();
        for (solid, id) in world.solids().iter().zip((0..).map(SolidId::new)) {
            let special = solid.has_path().then_some(rgb(0x5b8cff)).or(solid.one_way_normal().map(|_| rgb(0xf5b556)));
            parts.extend(solid.parts().map(|(points, radius)| {
                let bounds = points.iter().fold(Rect::EMPTY, |bounds, point| bounds.union_point(*point));
                let bounds = Rect { min: bounds.min - radius, max: bounds.max + radius };
                Part { solid: id, origin: solid.pose().position, points, radius, bounds, special }
            }));
        }
        // Two tiles by two.
        let light = |x: usize, y: usize| {
            if (x % 32).min(y % 32) == 0 { 200 } else { 255 - 16 * ((x / 32 + y / 32) % 2) as u8 }
        };
        let image = ColorImage::from_gray_iter([64, 64], (0..64 * 64).map(|index| light(index % 64, index / 64)));
        Self { parts, bricks: context.load_texture("bricks", image, TextureOptions::LINEAR_REPEAT) }
    }

    /// Rims go first and are painted over, so that none shows where two parts meet.
    pub(super) fn draw(&self, canvas: &Canvas, tile: f32, movers: &[(SolidId, Pose2d)]) {
        let (view, pixels) = (canvas.view().inflate(tile), tile * canvas.scale);
        let placed = self.parts.iter().filter_map(|part| {
            let pose = movers.iter().find(|(solid, _)| *solid == part.solid);
            let shift = pose.map_or(Vec2::ZERO, |(_, pose)| pose.position - part.origin);
            let is_seen =
                (part.bounds.min + shift).cmple(view.max).all() && (part.bounds.max + shift).cmpge(view.min).all();
            is_seen.then(|| (part, part.points.iter().map(|point| canvas.pixel(*point + shift)).collect::<Vec<_>>()))
        });
        let (mut rims, mut grass, mut faces) = (Vec::new(), Vec::new(), Vec::new());
        for (part, corners) in placed {
            let (colour, radius) = (part.special.unwrap_or(EARTH), part.radius * canvas.scale);
            if corners.len() < 3 {
                for (layer, colour, radius) in
                    [(&mut rims, OUTLINE, radius + 3.5), (&mut faces, colour, radius.max(2.0))]
                {
                    layer.extend(corners.iter().map(|&end| Shape::circle_filled(end, radius, colour)));
                    layer.push(Shape::line(corners.clone(), (2.0 * radius, colour)));
                }
                continue;
            }
            rims.push(Shape::closed_line(corners.clone(), (4.0, OUTLINE)));
            let middle =
                corners.iter().fold(egui::Vec2::ZERO, |sum, corner| sum + corner.to_vec2()) / corners.len() as f32;
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)).filter(|_| part.special.is_none()) {
                let across = (to - from).normalized().rot90();
                if across.y * across.dot(from.to_vec2() - middle).signum() < -0.7 {
                    let lift = egui::Vec2::Y * (0.14 * pixels);
                    grass.push(Shape::convex_polygon(
                        vec![from - lift, to - lift, to, from],
                        GRASS,
                        egui::Stroke::NONE,
                    ));
                }
            }
            let uv = |point: &Vec2| egui::pos2(point.x, point.y) / (2.0 * tile);
            let vertices =
                corners.iter().zip(&part.points).map(|(&pos, point)| Vertex { pos, uv: uv(point), color: colour });
            faces.push(fan(vertices, self.bricks.id()));
        }
        canvas.painter.extend([rims, grass, faces].into_iter().flatten());
    }
}

/// A sky, and ranges of hills that pass more slowly the further away they are.
pub(super) fn draw_backdrop(canvas: &Canvas) {
    let (Canvas { painter, .. }, window) = (canvas, canvas.painter.clip_rect());
    let mut sky = egui::Mesh::default();
    let mut band = |tops: [egui::Pos2; 2], [top, bottom]: [Color32; 2]| {
        let first = sky.vertices.len() as u32;
        for corner in tops {
            sky.colored_vertex(corner, top);
            sky.colored_vertex(egui::pos2(corner.x, window.bottom()), bottom);
        }
        sky.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    };
    band([window.left_top(), window.right_top()], [0x4b9bea, 0xffeed2].map(rgb));
    for (pace, level, colours) in
        [(0.08, 0.5, [0xa5c4ec, 0xe6e6e6]), (0.18, 0.62, [0x86b4d6, 0xc0d6da]), (0.35, 0.76, [0x69a9ae, 0x8fbdb0])]
    {
        let ridge = |step: u8| {
            let x = window.width() * f32::from(step) / 96.0;
            let phase = (x + canvas.centre.x * canvas.scale * pace) / window.height() * 4.0 + 40.0 * level;
            egui::pos2(x, window.height() * (level + 0.06 * phase.sin() + 0.025 * (2.3 * phase).sin()))
        };
        (0..96).for_each(|step| band([ridge(step), ridge(step + 1)], colours.map(rgb)));
    }
    painter.add(sky);

    let unit = window.height() / 18.0;
    for (glow, light) in [(2.2, 0x383424), (1.6, 0x484430), (1.1, 0xffe090)] {
        painter.circle_filled(window.lerp_inside([0.78, 0.22]), glow * unit, rgb(light).additive());
    }
    for (across, down) in [(0.05, 0.3), (0.3, 0.17), (0.5, 0.33), (0.72, 0.26), (0.88, 0.15)] {
        let across = (across - 0.04 * canvas.centre.x * canvas.scale / window.width()).rem_euclid(1.0);
        let base = window.lerp_inside([1.3 * across - 0.15, down]);
        for (x, radius) in [(-1.1, 0.45), (-0.35, 0.8), (0.55, 0.62), (1.2, 0.36)] {
            painter.circle_filled(base + egui::vec2(x, -radius) * unit, radius * unit, rgb(0xf2f8ff));
        }
        painter.hline(base.x - 1.1 * unit..=base.x + 1.2 * unit, base.y - 0.2 * unit, (0.4 * unit, rgb(0xf2f8ff)));
    }
}

/// A convex polygon with no soft edge, which would show as a seam.
fn fan(vertices: impl Iterator<Item = Vertex>, texture_id: TextureId) -> Shape {
    let vertices: Vec<_> = vertices.collect();
    let indices = (2..vertices.len() as u32).flat_map(|last| [0, last - 1, last]).collect();
    egui::Mesh { indices, vertices, texture_id }.into()
}
