//! Tiled's TMX maps.

mod cells;
mod element;
mod files;
mod layers;
mod placement;
mod tiles;
mod vet;

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2, dvec2};
use tiled::{LayerType, Map, Object, ObjectLayer, ObjectShape, Properties, PropertyValue, TileLayer, TileRenderSize};

use self::layers::Layer;
use self::placement::Flips;
use self::tiles::{Piece, Tile, Tiles};
use super::draft::{Draft, Shapes};
use super::folder::Folder;
use super::marks::{Blocking, Claim, Labels, Rules};
use super::outline::Outline;
use super::{ItemKind, ItemRole};
use crate::error::{Fault, excerpt};
use crate::limits::{self, Budget};

pub(super) fn read(bytes: &[u8], folder: Folder, rules: &mut Rules, draft: &mut Draft) -> Result<(), Fault> {
    let map = files::parse(bytes, folder)?;
    let layers = layers::flatten(&map, rules);
    let has_collision_layer = layers.iter().any(Layer::is_for_collision);
    let (tiles, pieces) = (Tiles::default(), limits::TILE_SHAPES.budget());
    let mut reader = Reader { map: &map, has_collision_layer, tiles, pieces, rules, draft };
    for layer in &layers {
        let added = match layer.data.layer_type() {
            LayerType::Tiles(cells) => reader.add_cells(layer, &cells),
            LayerType::Objects(objects) => reader.add_objects(layer, objects),
            LayerType::Image(_) | LayerType::Group(_) => Ok(()),
        };
        added.map_err(|fault| fault.at(format_args!("layer {}", excerpt(&layer.data.name))))?;
    }
    Ok(())
}

fn marks_of(rules: &mut Rules, names: &[&str], properties: &Properties) -> Labels {
    let texts = properties.iter().filter_map(|(name, value)| match value {
        PropertyValue::StringValue(text) => Some((name.as_str(), text.as_str())),
        _ => None,
    });
    // Two properties may disagree, and the order of a hash map must not settle it.
    let mut sorted: Vec<_> = texts.collect();
    sorted.sort_unstable();
    rules.marks(names, &sorted)
}

struct Reader<'a, 'o> {
    map: &'a Map,
    has_collision_layer: bool,
    tiles: Tiles,
    pieces: Budget,
    rules: &'a mut Rules<'o>,
    draft: &'a mut Draft,
}

impl Reader<'_, '_> {
    fn tile(&mut self, tileset: &tiled::Tileset, id: tiled::TileId) -> Result<Rc<Tile>, Fault> {
        self.tiles.get(tileset, id, self.rules, self.draft)
    }

    /// What a layer gives its tiles. `Ground` holds grass and signs too, so the name counts only if nothing says more.
    fn marks_for_tiles(&self, layer: &Layer, declares_some: bool) -> Labels {
        let mut marks = layer.marks;
        marks.claim.take_if(|claim| *claim == Claim::Terrain && (declares_some || self.has_collision_layer));
        marks
    }

    fn add_cells(&mut self, layer: &Layer, cells: &TileLayer) -> Result<(), Fault> {
        let (tilesets, grid) = (self.map.tilesets(), dvec2(self.map.tile_width.into(), self.map.tile_height.into()));
        let mut declares_some = false;
        for (_, cell) in layers::filled_cells(cells) {
            declares_some |= self.tile(&tilesets[cell.tileset_index()], cell.id())?.is_declared;
        }
        let layer_marks = self.marks_for_tiles(layer, declares_some);

        let (mut shapes, mut counts) = (Shapes::new(), BTreeMap::<(Rc<str>, ItemRole), usize>::new());
        for (index, cell) in layers::filled_cells(cells) {
            let tileset = &tilesets[cell.tileset_index()];
            let tile = self.tile(tileset, cell.id())?;
            self.pieces.spend(tile.pieces.len() as u64)?;
            let size = if tileset.tile_render_size == TileRenderSize::Grid { grid } else { tile.size };
            let flips = Flips { horizontal: cell.flip_h, vertical: cell.flip_v, diagonal: cell.flip_d };
            // A tile that is larger than the grid stands on the bottom left of its cell.
            let top_left = layer.offset + index.as_dvec2() * grid + dvec2(0.0, grid.y - size.y);
            let in_map = DAffine2::from_translation(top_left) * placement::of_tile(tileset, tile.size, size, flips);
            let mut role = ItemRole::Ignored;
            for piece in &tile.pieces {
                if let Some(blocking) = piece.marks.painted_on(layer_marks).blocking(piece.outline.is_line())
                    && self.add_to_grid(piece, in_map, grid, blocking, &mut shapes)?
                {
                    role = role.min(blocking.role());
                }
            }
            *counts.entry((tile.class.clone(), role)).or_default() += 1;
        }
        for ((class, role), count) in counts {
            self.draft.count(&layer.data.name, &class, ItemKind::Cell, role, count)?;
        }
        self.draft.add_shapes(shapes)
    }

    /// A piece that fills whole cells is merged with its neighbours. Returns whether it came to anything.
    fn add_to_grid(
        &mut self,
        piece: &Piece,
        in_map: DAffine2,
        grid: DVec2,
        blocking: Blocking,
        shapes: &mut Shapes,
    ) -> Result<bool, Fault> {
        let placement = in_map * piece.placement;
        let filled = piece.outline.as_upright_box(placement).map(|[min, max]| (min, (max - min) / grid));
        let Some((corner, span)) = filled.filter(|(_, span)| *span == span.round() && span.min_element() >= 1.0) else {
            return self.draft.place(&piece.outline, placement, blocking, shapes);
        };
        for row in 0..span.y as u32 {
            for column in 0..span.x as u32 {
                self.draft.add_cell(corner + dvec2(column.into(), row.into()) * grid, grid, blocking)?;
            }
        }
        Ok(true)
    }

    fn add_objects(&mut self, layer: &Layer, objects: ObjectLayer) -> Result<(), Fault> {
        let mut described = Vec::new();
        for object in objects.objects() {
            let tile = object.get_tile().map(|tile| self.tile(tile.get_tileset(), tile.id())).transpose()?;
            described.push((
                object,
                marks_of(self.rules, &[&object.user_type, &object.name], &object.properties),
                tile,
            ));
        }
        let declares_some = described
            .iter()
            .any(|(_, own, tile)| tile.as_ref().is_some_and(|tile| tile.is_declared || own.is_declared_solid()));
        let marks_for_tiles = self.marks_for_tiles(layer, declares_some);

        for (object, mut own, tile) in described {
            let class = tile.as_ref().map_or("", |tile| &tile.class);
            let name = [&object.user_type, &object.name, class].into_iter().find(|name| !name.is_empty());
            own.spawn |= self.rules.is_spawn_by_layer(layer.marks, name.is_none() && tile.is_none());
            let in_map = DAffine2::from_translation(layer.offset) * placement::of_object(&object);
            let role = match &tile {
                Some(tile) => self.add_tile_object(&object, tile, in_map, own, marks_for_tiles),
                None => self.add_shape_object(&object, in_map, own, layer.marks),
            };
            let role = role.map_err(|fault| fault.at(format_args!("object {}", object.id())))?;
            self.draft.count(&layer.data.name, name.unwrap_or_default(), ItemKind::Object, role, 1)?;
        }
        Ok(())
    }

    fn add_shape_object(
        &mut self,
        object: &Object,
        in_map: DAffine2,
        own: Labels,
        layer: Labels,
    ) -> Result<ItemRole, Fault> {
        if own.spawn {
            let outline = placement::outline(object, self.draft)?.unwrap_or(Outline::Rectangle(DVec2::ZERO));
            self.draft.spend_on(&outline)?;
            return self.draft.add_spawn(outline.extent(in_map)).map(|()| ItemRole::Spawn);
        }
        let (mut role, mut shapes) = (ItemRole::Ignored, Shapes::new());
        if let Some(blocking) = own.or(layer).blocking(matches!(object.shape, ObjectShape::Polyline { .. }))
            && let Some(outline) = placement::outline(object, self.draft)?
            && self.draft.place(&outline, in_map, blocking, &mut shapes)?
        {
            role = blocking.role();
        }
        self.draft.add_shapes(shapes).map(|()| role)
    }

    fn add_tile_object(
        &mut self,
        object: &Object,
        tile: &Tile,
        in_map: DAffine2,
        own: Labels,
        layer: Labels,
    ) -> Result<ItemRole, Fault> {
        let Some(used) = object.get_tile() else { return Ok(ItemRole::Ignored) };
        let size = match object.shape {
            ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => placement::point(width, height),
            _ => tile.size,
        };
        let flips = Flips { horizontal: used.flip_h, vertical: used.flip_v, diagonal: used.flip_d };
        let in_map = in_map
            * DAffine2::from_translation(-placement::anchor(used.get_tileset()) * size)
            * placement::of_tile(used.get_tileset(), tile.size, size, flips);
        if own.spawn || tile.is_spawn {
            return self.draft.add_spawn(Outline::Rectangle(tile.size).extent(in_map)).map(|()| ItemRole::Spawn);
        }
        self.pieces.spend(tile.pieces.len() as u64)?;
        let (mut role, mut shapes) = (ItemRole::Ignored, Shapes::new());
        for piece in &tile.pieces {
            if let Some(blocking) = own.or(piece.marks.painted_on(layer)).blocking(piece.outline.is_line())
                && self.draft.place(&piece.outline, in_map * piece.placement, blocking, &mut shapes)?
            {
                role = role.min(blocking.role());
            }
        }
        self.draft.add_shapes(shapes).map(|()| role)
    }
}
