//! Writes one level as OBJ and as GLB: hills of many objects, with no spawn, as an editor would export them.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use gltf::binary::{Glb, Header};
use serde_json::json;
use surefoot::glam::{Vec3, vec3};

/// The squares of one object, along X and Z.
const SQUARES: [u32; 2] = [125, 200];
pub const TRIANGLES_PER_OBJECT: u32 = 2 * SQUARES[0] * SQUARES[1];
/// The side of a square, in metres.
const SQUARE: f32 = 0.5;

pub fn write_obj(path: &Path, objects: u32) -> Result<()> {
    let (mut out, mut first) = (BufWriter::new(File::create(path)?), 1);
    for object in 0..objects {
        let vertices = vertices(object, objects);
        writeln!(out, "o Hill.{object:03}")?;
        vertices.iter().try_for_each(|Vec3 { x, y, z }| writeln!(out, "v {x:.6} {y:.6} {z:.6}"))?;
        for [a, b, c] in triangles().map(|corners| corners.map(|corner| first + corner)) {
            writeln!(out, "f {a} {b} {c}")?;
        }
        first += vertices.len() as u32;
    }
    Ok(out.flush()?)
}

pub fn write_glb(path: &Path, objects: u32) -> Result<()> {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;
    let (mut bytes, mut accessors, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
    for object in 0..objects {
        meshes.push(json!({"primitives": [{"attributes": {"POSITION": 2 * object}, "indices": 2 * object + 1}]}));
        let vertices = vertices(object, objects);
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| vertices.iter().copied().reduce(pick).map(|it| it.to_array()));
        accessors.push(json!({
            "bufferView": 0, "byteOffset": bytes.len(), "count": vertices.len(), "componentType": FLOAT, "type": "VEC3",
            "min": min, "max": max,
        }));
        bytes.extend(vertices.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        accessors.push(json!({
            "bufferView": 1, "byteOffset": bytes.len(), "count": 3 * TRIANGLES_PER_OBJECT, "componentType": UNSIGNED_INT,
            "type": "SCALAR",
        }));
        bytes.extend(triangles().flatten().flat_map(u32::to_le_bytes));
    }
    let nodes: Vec<_> = (0..objects).map(|mesh| json!({"name": format!("Hill.{mesh:03}"), "mesh": mesh})).collect();
    let length = bytes.len();
    let document = json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": Vec::from_iter(0..objects)}], "nodes": nodes,
        "meshes": meshes, "accessors": accessors, "buffers": [{"byteLength": length}],
        "bufferViews": [{"buffer": 0, "byteLength": length, "byteStride": 12}, {"buffer": 0, "byteLength": length}],
    });
    // The writer works out the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(Glb { header, json: serde_json::to_vec(&document)?.into(), bin: Some(bytes.into()) }
        .to_writer(File::create(path)?)?)
}

fn grid([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).flat_map(move |z| (0..columns).map(move |x| [x, z]))
}

fn vertices(object: u32, objects: u32) -> Vec<Vec3> {
    let columns = objects.isqrt();
    let place = |[x, z]: [u32; 2]| {
        let [x, z] = [object % columns * SQUARES[0] + x, object / columns * SQUARES[1] + z].map(|n| n as f32 * SQUARE);
        let height = 9.0 * (0.021 * x).sin() * (0.017 * z).sin() + 0.4 * (0.5 * x + (0.4 * z).sin()).cos();
        // Whole millimetres, which both formats hold exactly alike.
        vec3(x, (height * 1e3).round() / 1e3, z)
    };
    grid(SQUARES.map(|squares| squares + 1)).map(place).collect()
}

fn triangles() -> impl Iterator<Item = [u32; 3]> {
    let row = SQUARES[0] + 1;
    grid(SQUARES)
        .map(move |[x, z]| z * row + x)
        .flat_map(move |at| [[at, at + row, at + row + 1], [at, at + row + 1, at + 1]])
}
