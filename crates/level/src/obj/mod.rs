//! Wavefront OBJ.

mod contents;
mod polygon;
mod statement;
mod vet;

use glam::DVec3;

use self::contents::{Contents, Part};
use self::polygon::Triangulator;
use crate::LoadErrorKind::Empty;
use crate::draft::Draft;
use crate::error::{Fault, excerpt};
use crate::{file, memory};

pub(crate) fn read(bytes: &[u8], draft: &mut Draft) -> Result<(), Fault> {
    let Contents { vertices, parts, triangles, .. } = Contents::read(&file::text(bytes)?)?;
    if parts.is_empty() && !vertices.is_empty() {
        return Err(Empty.because("it has vertices but no faces, so no triangles; is the file cut short?"));
    }
    // A part is copied a few times on its way to being a mesh.
    let largest_part = parts.iter().map(|part| part.corners.len()).max().unwrap_or_default();
    let copies = 8 * vertices.len() + 4 * largest_part + 40 * largest_part.min(vertices.len());
    memory::ensure(memory::for_meshes(parts.len() as u64, triangles) + copies as u64)?;
    let mut triangulator = Triangulator::new();
    let mut places = vec![None; vertices.len()];
    for mut part in parts {
        let own: Vec<_> = renumber(&mut part.corners, &mut places).map(|index| vertices[index]).collect();
        add_part(&part, own, &mut triangulator, draft)
            .map_err(|fault| fault.at(format_args!("object {}", excerpt(&part.label.name))))?;
    }
    Ok(())
}

/// Makes the corners count only the vertices that they use, and returns those. `places` is left empty, as it is given.
fn renumber(corners: &mut [u32], places: &mut [Option<u32>]) -> impl Iterator<Item = usize> + use<> {
    let mut used = Vec::new();
    for corner in corners {
        let index = *corner as usize;
        *corner = *places[index].get_or_insert_with(|| {
            used.push(index);
            used.len() as u32 - 1
        });
    }
    used.iter().for_each(|&index| places[index] = None);
    used.into_iter()
}

fn add_part(
    Part { label, corners, sizes }: &Part,
    vertices: Vec<DVec3>,
    triangulator: &mut Triangulator,
    draft: &mut Draft,
) -> Result<(), Fault> {
    if label.is_spawn {
        let around = vertices.iter().map(|&v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        return around.map_or(Ok(()), |(min, max)| draft.add_spawn(((min + max) / 2.0).with_y(min.y), 0.0));
    }
    let mut triangles = Vec::with_capacity(corners.len().saturating_sub(2 * sizes.len()));
    let mut rest = corners.as_slice();
    for face in sizes.iter().map_while(|&size| rest.split_off(..size.into())) {
        triangulator.split(face, &vertices, &mut triangles)?;
    }
    draft.add_mesh(label.name.clone(), label.surface, vertices.into_iter(), triangles.into_iter())
}
