//! Where Tiled draws things.

use glam::{DAffine2, DMat2, DVec2, Vec2, dvec2};
use surefoot_collide::math;
use tiled::{FillMode, ObjectAlignment, ObjectData, ObjectShape, Tileset};

use crate::error::Fault;
use crate::planar::draft::Draft;
use crate::planar::outline::Outline;

#[derive(Clone, Copy)]
pub(super) struct Flips {
    pub(super) horizontal: bool,
    pub(super) vertical: bool,
    pub(super) diagonal: bool,
}

pub(super) fn point(x: f32, y: f32) -> DVec2 {
    Vec2::new(x, y).as_dvec2()
}

/// From an object's coordinates to its layer's.
pub(super) fn of_object(object: &ObjectData) -> DAffine2 {
    let (sin, cos) = math::sin_cos(object.rotation);
    DAffine2::from_cols(point(cos, sin), point(-sin, cos), point(object.x, object.y))
}

/// `None` for a point or a text.
pub(super) fn outline(object: &ObjectData, draft: &mut Draft) -> Result<Option<Outline>, Fault> {
    let points = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| point(x, y)).collect();
    Ok(match object.shape {
        ObjectShape::Rect { width, height } => Some(Outline::Rectangle(point(width, height))),
        ObjectShape::Ellipse { width, height } => {
            Some(Outline::Oval { size: point(width, height), radii: point(width, height) / 2.0 })
        }
        ObjectShape::Capsule { width, height } => {
            let diameter = math::min(width, height);
            Some(Outline::Oval { size: point(width, height), radii: point(diameter, diameter) / 2.0 })
        }
        ObjectShape::Polygon { points: ref corners } => Some(draft.polygon(points(corners))?),
        ObjectShape::Polyline { points: ref corners } => Some(Outline::Polyline(points(corners))),
        ObjectShape::Point(..) | ObjectShape::Text { .. } => None,
    })
}

/// From the pixels of a tile of `natural` size to a box of `size` whose top left is the origin.
pub(super) fn of_tile(tileset: &Tileset, natural: DVec2, size: DVec2, flips: Flips) -> DAffine2 {
    let stretch = size / natural;
    let scale = if tileset.fill_mode == FillMode::Stretch { stretch } else { DVec2::splat(stretch.min_element()) };
    let mut centre = size / 2.0 + dvec2(tileset.offset_x.into(), tileset.offset_y.into()) * scale;
    let mut axes = DMat2::from_diagonal(scale);
    if flips.diagonal {
        axes = DMat2::from_cols(DVec2::Y, DVec2::X) * axes;
        // The box is turned, and keeps its bottom left.
        centre += (size.y - size.x) / 2.0;
    }
    let signs = [flips.horizontal, flips.vertical].map(|flipped| if flipped { -1.0 } else { 1.0 });
    axes = DMat2::from_diagonal(signs.into()) * axes;
    DAffine2::from_mat2_translation(axes, centre - axes * natural / 2.0)
}

/// The point of a tile object's box that is at the object's position, from 0 to 1 along each side.
pub(super) fn anchor(tileset: &Tileset) -> DVec2 {
    match tileset.object_alignment {
        ObjectAlignment::TopLeft => dvec2(0.0, 0.0),
        ObjectAlignment::Top => dvec2(0.5, 0.0),
        ObjectAlignment::TopRight => dvec2(1.0, 0.0),
        ObjectAlignment::Left => dvec2(0.0, 0.5),
        ObjectAlignment::Center => dvec2(0.5, 0.5),
        ObjectAlignment::Right => dvec2(1.0, 0.5),
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => dvec2(0.0, 1.0),
        ObjectAlignment::Bottom => dvec2(0.5, 1.0),
        ObjectAlignment::BottomRight => dvec2(1.0, 1.0),
    }
}
