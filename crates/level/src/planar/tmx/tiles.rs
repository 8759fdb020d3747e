//! What each tile says about itself, worked out once however often it is used.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2, dvec2};
use tiled::{TileId, Tileset};

use super::{marks_of, placement};
use crate::error::Fault;
use crate::planar::draft::Draft;
use crate::planar::marks::{Claim, Labels, Rules};
use crate::planar::outline::Outline;

pub(super) struct Tile {
    pub(super) class: Rc<str>,
    pub(super) size: DVec2,
    pub(super) is_spawn: bool,
    /// Whether it has collision shapes, or a property that says that it blocks.
    pub(super) is_declared: bool,
    /// Its collision shapes, or else its whole box.
    pub(super) pieces: Vec<Piece>,
}

pub(super) struct Piece {
    pub(super) outline: Outline,
    pub(super) placement: DAffine2,
    pub(super) marks: Labels,
}

/// A template's tileset has no index, so an address is the key. Nothing depends on their order.
#[derive(Default)]
pub(super) struct Tiles(BTreeMap<(*const Tileset, Option<TileId>), Rc<Tile>>);

impl Tiles {
    pub(super) fn get(
        &mut self,
        tileset: &Tileset,
        id: TileId,
        rules: &mut Rules,
        draft: &mut Draft,
    ) -> Result<Rc<Tile>, Fault> {
        let data = tileset.get_tile(id);
        let key = (std::ptr::from_ref(tileset), data.as_ref().map(|_| id));
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let tile = describe(tileset, data.as_deref().unwrap_or(&tiled::TileData::default()), rules, draft)?;
        Ok(self.0.entry(key).or_insert(Rc::new(tile)).clone())
    }
}

fn describe(tileset: &Tileset, data: &tiled::TileData, rules: &mut Rules, draft: &mut Draft) -> Result<Tile, Fault> {
    let own_size = data.image_rect.map(|image| dvec2(image.width.into(), image.height.into()));
    let usual_size = dvec2(tileset.tile_width.into(), tileset.tile_height.into()).max(DVec2::ONE);
    let size = own_size.filter(|size| size.min_element() > 0.0).unwrap_or(usual_size);
    let marks = marks_of(rules, &[&data.user_type], &data.properties);

    let mut pieces = Vec::new();
    for shape in data.collision.iter().flat_map(|shapes| shapes.object_data()) {
        let Some(outline) = placement::outline(shape, draft)? else { continue };
        draft.spend_on(&outline)?;
        let mut marks = marks_of(rules, &[&shape.user_type, &shape.name], &shape.properties).or(marks);
        marks.claim = marks.claim.or(rules.by_convention(Claim::Declared));
        pieces.push(Piece { outline, placement: placement::of_object(shape), marks });
    }
    let is_declared = pieces.iter().map(|piece| piece.marks).chain([marks]).any(Labels::is_declared_solid);
    if pieces.is_empty() {
        pieces.push(Piece { outline: Outline::Rectangle(size), placement: DAffine2::IDENTITY, marks });
    }
    Ok(Tile { class: data.user_type.as_str().into(), size, is_spawn: marks.spawn, is_declared, pieces })
}
