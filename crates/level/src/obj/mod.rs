//! Wavefront OBJ.

mod feed;
mod polygon;
mod statement;
mod vet;

use glam::DVec3;

use self::feed::{Feed, Part};
use self::polygon::Triangulator;
use crate::LoadErrorKind::{Empty, Malformed};
use crate::draft::Draft;
use crate::error::{Fault, excerpt};
use crate::file;

pub(crate) fn read(bytes: &[u8], draft: &mut Draft) -> Result<(), Fault> {
    let text = file::text(bytes);
    let mut feed = Feed::new(&text);
    let no_materials = |_: &_| Ok(Default::default());
    let models = match tobj::load_obj_buf(&mut feed, &tobj::LoadOptions::default(), no_materials) {
        Ok((models, _)) => models,
        Err(error) => return Err(explain(error, feed, &text)),
    };
    if feed.has_only_vertices() {
        return Err(Empty.because("it has vertices but no faces, so no triangles; is the file cut short?"));
    }
    for batches in models.chunk_by(|a, b| a.name == b.name) {
        if let Some(part) = feed.part(&batches[0].name) {
            add_part(part, batches, draft).map_err(|fault| fault.at(format_args!("object {}", excerpt(&part.name))))?;
        }
    }
    Ok(())
}

/// Finds the line behind an error of tobj, which names none.
fn explain(error: tobj::LoadError, feed: Feed, text: &str) -> Fault {
    let located = match error {
        tobj::LoadError::FaceVertexOutOfBounds => statement::first_absent_vertex(text),
        _ => None,
    };
    located.unwrap_or_else(|| {
        feed.into_fault(Malformed.because(match error {
            tobj::LoadError::PositionParseError => "a vertex needs three numbers".into(),
            tobj::LoadError::FaceParseError => "a face's corners must be vertex numbers".into(),
            other => other.to_string(),
        }))
    })
}

fn add_part(part: &Part, batches: &[tobj::Model], draft: &mut Draft) -> Result<(), Fault> {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    let mut triangulator = Triangulator::default();
    for tobj::Model { mesh, .. } in batches {
        let first = vertices.len() as u32;
        vertices.extend(mesh.positions.chunks_exact(3).map(DVec3::from_slice));
        let corners: Vec<u32> = mesh.indices.iter().map(|index| first + index).collect();
        // tobj lists no sizes when every face is a triangle.
        let mut sizes = mesh.face_arities.iter();
        let mut rest = corners.as_slice();
        while let Some(face) = rest.split_off(..sizes.next().map_or(3, |&size| size as usize)) {
            triangulator.split(face, &vertices, &mut triangles);
        }
    }
    if !part.is_spawn {
        return draft.add_mesh(part.name.clone(), part.surface, vertices.into_iter(), triangles.into_iter());
    }
    match vertices.iter().map(|&v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
        Some((min, max)) => draft.add_spawn(((min + max) / 2.0).with_y(min.y), 0.0),
        None => Ok(()),
    }
}
