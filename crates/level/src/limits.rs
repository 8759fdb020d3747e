//! The sizes beyond which a level is refused, so that a small file cannot ask for unbounded work.

use crate::LoadErrorKind::TooLarge;
use crate::error::Fault;

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) most: u64,
    what: &'static str,
}

pub(crate) const BYTES: Limit = Limit { most: 1 << 30, what: "bytes" };
pub(crate) const TRIANGLES: Limit = Limit { most: 10_000_000, what: "triangles" };
pub(crate) const VERTICES: Limit = Limit { most: 3 * TRIANGLES.most, what: "vertices" };
pub(crate) const OBJECTS: Limit = Limit { most: 1_000_000, what: "objects" };
/// Ear clipping can take the square of this for each face.
pub(crate) const CORNERS: Limit = Limit { most: 4096, what: "corners in one face" };
/// What one step of a load may ask for.
pub(crate) const MEMORY: Limit = Limit { most: 1 << 32, what: "bytes of memory for one step of loading" };
pub(crate) const STRAY_BYTES: Limit = Limit { most: 1_000_000, what: "bytes that are not UTF-8; is it a text file?" };
pub(crate) const JSON_DEPTH: Limit = Limit { most: 128, what: "lists and objects nested inside each other" };

/// Each is wrapped in a hull, which is slow.
pub(crate) const TRIGGERS: Limit = Limit { most: 4096, what: "triggers" };
pub(crate) const TRIGGER_TRIANGLES: Limit = Limit { most: 1024, what: "triangles in one trigger" };
pub(crate) const TRIGGER_WORK: Limit = Limit { most: 1 << 28, what: "steps to wrap all triggers in hulls" };

pub(crate) const ENTITIES: Limit = Limit { most: 250_000, what: "entities" };
pub(crate) const KEYS: Limit = Limit { most: 16 * ENTITIES.most, what: "keys" };
pub(crate) const BRUSHES: Limit = Limit { most: 250_000, what: "brushes" };
pub(crate) const FACES: Limit = Limit { most: 8 * BRUSHES.most, what: "faces" };
/// So many make at most the corners that a hull takes.
pub(crate) const BRUSH_FACES: Limit = Limit { most: 2048, what: "faces in one brush" };
pub(crate) const BRUSH_WORK: Limit = Limit { most: 1 << 28, what: "steps to find the shapes of all brushes" };
/// Each costs a scene time in every tick.
pub(crate) const LIFT_BRUSHES: Limit = Limit { most: 4096, what: "brushes in lifts" };
pub(crate) const MAP_UNITS: Limit = Limit { most: 4_000_000, what: "units from the origin along an axis" };

/// A 2D map and the files that it names, together.
pub(crate) const MAP_BYTES: Limit = Limit { most: 1 << 28, what: "bytes" };
pub(crate) const MAP_FILES: Limit = Limit { most: 10_000, what: "files named by one map" };
pub(crate) const CELLS: Limit = Limit { most: 20_000_000, what: "cells in all layers" };
pub(crate) const SOLID_CELLS: Limit = Limit { most: 4_000_000, what: "solid cells" };
pub(crate) const TILE_SHAPES: Limit = Limit { most: 2 * CELLS.most, what: "shapes in all placed tiles" };
pub(crate) const SHAPE_CORNERS: Limit = Limit { most: 4_000_000, what: "corners in all shapes" };
pub(crate) const OUTLINE_CORNERS: Limit = Limit { most: CORNERS.most, what: "corners in one polygon or polyline" };
/// What ear clipping can take.
pub(crate) const POLYGON_WORK: Limit = Limit { most: 1 << 28, what: "for the squares of all polygons' corner counts" };
pub(crate) const LAYERS: Limit = Limit { most: 10_000, what: "layers" };
pub(crate) const LEVELS: Limit = Limit { most: 10_000, what: "levels" };
/// Each cell searches them.
pub(crate) const TILESETS: Limit = Limit { most: 512, what: "tilesets in one file" };
pub(crate) const NAME_BYTES: Limit = Limit { most: 1024, what: "bytes in one name" };
/// The parser recurses through both of these.
pub(crate) const ELEMENT_DEPTH: Limit = Limit { most: 32, what: "elements inside each other" };
pub(crate) const FILE_DEPTH: Limit = Limit { most: 5, what: "files inside each other; does a template name itself?" };
/// Each instance is a copy of its template.
pub(crate) const TEMPLATE_BYTES: Limit =
    Limit { most: MAP_BYTES.most, what: "bytes for the instances of templates, at the size of the largest" };

/// A hull tries every point against every face that it makes on the way.
pub(crate) fn hull_work(points: usize) -> u64 {
    8 * (points as u64).pow(2)
}

impl Limit {
    pub(crate) fn check(self, count: u64) -> Result<(), Fault> {
        if count > self.most {
            return Err(TooLarge.because(format_args!("more than the limit of {} {}", self.most, self.what)));
        }
        Ok(())
    }

    pub(crate) fn budget(self) -> Budget {
        Budget { limit: self, spent: 0 }
    }
}

/// A running total under a limit.
pub(crate) struct Budget {
    limit: Limit,
    spent: u64,
}

impl Budget {
    pub(crate) fn spend(&mut self, count: u64) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(count);
        self.limit.check(self.spent)
    }
}
