//! A map's layers in one list, with what their groups give them.

use glam::{DVec2, IVec2, ivec2};
use tiled::{ChunkData, LayerTileData, LayerType, TileLayer};

use super::{marks_of, placement};
use crate::planar::marks::{Claim, Labels, Rules};

pub(super) struct Layer<'map> {
    pub(super) data: tiled::Layer<'map>,
    pub(super) offset: DVec2,
    pub(super) marks: Labels,
}

pub(super) fn flatten<'map>(map: &'map tiled::Map, rules: &mut Rules) -> Vec<Layer<'map>> {
    let mut layers = Vec::new();
    map.layers().for_each(|layer| gather(layer, DVec2::ZERO, Labels::default(), rules, &mut layers));
    layers
}

fn gather<'map>(data: tiled::Layer<'map>, origin: DVec2, outer: Labels, rules: &mut Rules, all: &mut Vec<Layer<'map>>) {
    let mut own = marks_of(rules, &[&data.user_type, &data.name], &data.properties);
    // A layer that scrolls at another speed is not where the players are.
    if [data.parallax_x, data.parallax_y] != [1.0; 2] && matches!(own.claim, None | Some(Claim::Terrain)) {
        own.claim = Some(Claim::Passable);
    }
    // `Walls` is as sure as the group `Collision` that holds it, and no more solid than `Background`.
    if own.claim == Some(Claim::Terrain) && outer.claim.is_some() {
        own.claim = None;
    }
    let (offset, marks) = (origin + placement::point(data.offset_x, data.offset_y), own.or(outer));
    match data.layer_type() {
        LayerType::Group(group) => group.layers().for_each(|layer| gather(layer, offset, marks, rules, all)),
        _ => all.push(Layer { data, offset, marks }),
    }
}

impl Layer<'_> {
    /// Whether it is there to give the map its collision, so that layers named for terrain are only its picture.
    pub(super) fn is_for_collision(&self) -> bool {
        let is_marked = matches!(self.marks.claim, Some(Claim::Collision | Claim::Declared));
        is_marked
            && self.marks.one_way != Some(true)
            && match self.data.layer_type() {
                LayerType::Tiles(tiles) => filled_cells(&tiles).next().is_some(),
                LayerType::Objects(objects) => objects.objects().len() > 0,
                LayerType::Image(_) | LayerType::Group(_) => false,
            }
    }
}

/// In an order that is the same on every run.
pub(super) fn filled_cells<'a>(layer: &'a TileLayer) -> Box<dyn Iterator<Item = (IVec2, LayerTileData)> + 'a> {
    let grid =
        |width: u32, height: u32| (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| ivec2(x, y)));
    match layer {
        TileLayer::Finite(layer) => Box::new(
            grid(layer.width(), layer.height()).filter_map(|cell| Some((cell, *layer.get_tile_data(cell.x, cell.y)?))),
        ),
        TileLayer::Infinite(layer) => {
            let mut chunks: Vec<_> = layer.chunk_data().collect();
            chunks.sort_unstable_by_key(|&((x, y), _)| (y, x));
            Box::new(chunks.into_iter().flat_map(move |(index, chunk)| {
                let corner = IVec2::from(index) * ivec2(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
                let cells = grid(ChunkData::WIDTH, ChunkData::HEIGHT);
                cells.filter_map(move |cell| Some((corner + cell, *chunk.get_tile_data(cell.x, cell.y)?)))
            }))
        }
    }
}
