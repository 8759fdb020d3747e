//! Solids from a tile map's collision polygons.

use std::collections::BTreeMap;

use godot::classes::tile_set::TileShape;
use godot::classes::{Geometry2D, TileData, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use surefoot::collide::{Bounds2d, Shape2d, Tag};
use surefoot::glam::Vec2;

use super::bodies::{Survey, layers};
use super::{Planar, shapes_2d};
use crate::names::tag;
use crate::placement::{Across, Placement};
use crate::report::Outcome;

/// A solid covers at most this many cells each way, so that an edit replaces little and fits in a message.
const CHUNK: i32 = 16;
/// The tile set's custom data layer that names surfaces.
const SURFACE_DATA: &str = "surefoot_surface";

/// What the polygons of one solid have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Material {
    layers: u32,
    surface: u32,
    is_one_way: bool,
}

enum Polygon {
    /// It fills a square cell, and so merges with its neighbours.
    Full,
    Convex(Shape2d),
}

#[derive(Default)]
struct Chunk {
    full: Vec<[i32; 2]>,
    others: Vec<(Shape2d, Vec2)>,
}

pub(super) fn survey(survey: &mut Survey<Planar>, layer: &Gd<TileMapLayer>) {
    let Some(set) = layer.get_tile_set().filter(|_| layer.is_enabled() && layer.is_collision_enabled()) else { return };
    let mut cells: Vec<_> = layer.get_used_cells().iter_shared().collect();
    cells.sort_by_key(|cell| cell.to_array());
    let (mut tiles, mut chunks, surface) = (BTreeMap::new(), BTreeMap::<_, Chunk>::new(), survey.surface(&[]));
    for cell in cells {
        let alternative = layer.get_cell_alternative_tile(cell);
        let tile = (layer.get_cell_source_id(cell), layer.get_cell_atlas_coords(cell).to_array(), alternative);
        let polygons = tiles.entry(tile).or_insert_with(|| {
            let polygons = layer.get_cell_tile_data(cell).map(|data| polygons(&set, &data, alternative, surface));
            let refusal =
                |refusal: crate::report::Refusal| refusal.of(format_args!("the tile at {cell}")).at(&survey.body);
            polygons
                .and_then(|found| found.map_err(|error| survey.refusals.push(refusal(error))).ok())
                .unwrap_or_default()
        });
        for (material, polygon) in polygons {
            let chunk = chunks.entry((cell.to_array().map(|index| index.div_euclid(CHUNK)), *material)).or_default();
            match polygon {
                Polygon::Full => chunk.full.push(cell.to_array()),
                Polygon::Convex(shape) => chunk.others.push((shape.clone(), layer.map_to_local(cell).across())),
            }
        }
    }
    let size = set.get_tile_size().to_vector2().across();
    for ((_, material), Chunk { full, others }) in chunks {
        let shapes = others.iter().map(|(shape, centre)| shape.moved(*centre)).chain([Shape2d::tiles(size, full)]);
        let shape = shapes.collect::<Result<Vec<_>, _>>().and_then(Shape2d::union);
        shapes_2d::add(survey, shape.map_err(Into::into), Placement::default(), |solid| {
            let solid = solid.on_layers(layers(material.layers)).with_surface(Tag::from_bits(material.surface));
            if material.is_one_way { solid.one_way(Vec2::NEG_Y) } else { solid }
        });
    }
}

fn polygons(set: &Gd<TileSet>, data: &Gd<TileData>, alternative: i32, plain: Tag) -> Outcome<Vec<(Material, Polygon)>> {
    let named = set.has_custom_data_layer_by_name(SURFACE_DATA).then(|| data.get_custom_data(SURFACE_DATA));
    let surface = named.filter(Variant::booleanize).map_or(plain, |name| tag(&name)).bits();
    let half = set.get_tile_size().to_vector2().across() / 2.0;
    let cell = (set.get_tile_shape() == TileShape::SQUARE).then_some(Bounds2d { min: -half, max: half });
    let mut polygons = Vec::new();
    for physics in 0..set.get_physics_layers_count() {
        for index in 0..data.get_collision_polygons_count(physics) {
            let is_one_way = data.is_collision_polygon_one_way(physics, index);
            let material = Material { layers: set.get_physics_layer_collision_layer(physics), surface, is_one_way };
            let outline = data.get_collision_polygon_points(physics, index);
            if outline.len() < 3 {
                continue;
            }
            for part in Geometry2D::singleton().decompose_polygon_in_convex(&outline).iter_shared() {
                let points: Vec<_> = part.as_slice().iter().map(|point| flipped(point.across(), alternative)).collect();
                // Stacked one-way tiles are each a shelf.
                let is_full = !is_one_way && cell.is_some_and(|cell| fills(&points, cell));
                polygons
                    .push((material, if is_full { Polygon::Full } else { Polygon::Convex(Shape2d::polygon(points)?) }));
            }
        }
    }
    Ok(polygons)
}

fn fills(points: &[Vec2], Bounds2d { min, max }: Bounds2d) -> bool {
    points.len() == 4 && [min, min.with_x(max.x), max, max.with_x(min.x)].iter().all(|corner| points.contains(corner))
}

fn flipped(point: Vec2, alternative: i32) -> Vec2 {
    let sign = |flag: i32| if alternative & flag == 0 { 1.0 } else { -1.0 };
    let is_transposed = alternative & TileSetAtlasSource::TRANSFORM_TRANSPOSE != 0;
    let point = if is_transposed { Vec2::new(point.y, point.x) } else { point };
    point * Vec2::new(sign(TileSetAtlasSource::TRANSFORM_FLIP_H), sign(TileSetAtlasSource::TRANSFORM_FLIP_V))
}
