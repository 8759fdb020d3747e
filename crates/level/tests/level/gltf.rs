//! glTF and GLB.

use std::fs;

use glam::{Vec3, vec3};
use proptest::prelude::*;
use serde_json::{Value, json};
use surefoot_collide::Tag;
use surefoot_level::LoadErrorKind::{Empty, Malformed, TooLarge, Unreadable, Unsupported};
use surefoot_level::{Level, LoadError, LoadOptions};

use crate::{assert_refused, load, seeded, surface_at, triangles, triggers_at, upward_areas};

const U8: u32 = 5121;
const I16: u32 = 5122;
const F32: u32 = 5126;
const QUARTER_TURN_LEFT: [f32; 4] = [0.0, std::f32::consts::FRAC_1_SQRT_2, 0.0, std::f32::consts::FRAC_1_SQRT_2];
const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0];

struct Fixture {
    json: Value,
    buffer: Vec<u8>,
}

impl Fixture {
    /// One node with a square metre of floor. Accessor 0 has its positions, and 1 its indices.
    fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "name": "Floor"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        Self { json, buffer: Vec::new() }.floats(&SQUARE).indices(&[0, 1, 2, 0, 2, 3])
    }

    /// Adds an accessor, and a view with the same index.
    fn data(mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> Self {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let accessor = json!({"bufferView": views.len(), "componentType": component, "type": kind, "count": count});
        views.push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()}));
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.buffer.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self
    }

    fn floats(self, floats: &[f32]) -> Self {
        self.data(&floats.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>(), F32, "VEC3", floats.len() / 3)
    }

    fn indices(self, indices: &[u8]) -> Self {
        self.data(indices, U8, "SCALAR", indices.len())
    }

    fn set(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    fn primitive(self, primitive: Value) -> Self {
        self.set("/meshes/0/primitives", json!([primitive]))
    }

    /// Moves the square's third corner to (3, 0, 3).
    fn sparse(self) -> Self {
        let sparse =
            json!({"count": 1, "indices": {"bufferView": 2, "componentType": U8}, "values": {"bufferView": 3}});
        self.indices(&[2]).floats(&[3.0, 0.0, 3.0]).set("/accessors/0/sparse", sparse)
    }

    fn instanced(self, attributes: Value) -> Self {
        self.set("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}}))
    }

    fn glb(&self) -> Vec<u8> {
        let (json, bin) = (self.json.to_string().into_bytes().into(), Some(self.buffer.as_slice().into()));
        gltf::Glb { header: gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 }, json, bin }
            .to_vec()
            .unwrap()
    }

    fn load(&self) -> Result<Level, LoadError> {
        load("a.glb", self.glb())
    }
}

#[track_caller]
fn assert_bounds(level: &Level, min: Vec3, max: Vec3) {
    let bounds = level.bounds();
    assert!(bounds.min.abs_diff_eq(min, 1e-5) && bounds.max.abs_diff_eq(max, 1e-5), "{bounds:?}");
}

#[test]
fn transforms_compose_from_child_to_root() {
    let nodes = json!([
        {"children": [1], "translation": [10, 0, 0], "rotation": QUARTER_TURN_LEFT, "scale": [2, 1, 3]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 5, 0, 1]},
    ]);
    assert_bounds(
        &Fixture::square().set("/nodes", nodes).load().unwrap(),
        vec3(10.0, 5.0, -4.0),
        vec3(13.0, 5.0, -2.0),
    );
}

#[test]
fn a_mesh_is_placed_once_for_each_node_and_a_mirrored_copy_still_faces_up() {
    let nodes = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [-1, 1, 1]}]);
    let level = Fixture::square().set("/nodes", nodes).load().unwrap();
    assert_eq!(upward_areas(&level), [0.5; 4]);
    assert_bounds(&level, Vec3::NEG_X, vec3(1.0, 0.0, 1.0));
}

#[test]
fn a_node_named_trigger_is_a_filled_volume_where_it_is_placed() {
    let corners = [0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0];
    let pyramid = Fixture::square().floats(&corners).indices(&[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
    let nodes = json!([
        {"name": "Lake@water", "translation": [10, 0, 0], "children": [1, 2]},
        {"name": "Trigger.001", "mesh": 0, "children": [3]},
        {"name": "trigger_jet@launcher", "mesh": 0, "translation": [10, 0, 0]},
        {"name": "Rock", "mesh": 0, "translation": [20, 0, 0]},
    ]);
    let pyramid = pyramid.primitive(json!({"attributes": {"POSITION": 2}, "indices": 3}));
    let level = pyramid.set("/nodes", nodes).load().unwrap();
    let inside = [1.0, 11.0, 21.0, 31.0].map(|x| triggers_at(&level, [x, 1.0, 1.0]));
    assert_eq!(inside, [vec![], vec![Tag::new("water")], vec![Tag::new("launcher")], vec![]]);
    assert_eq!([11.0, 21.0, 31.0].map(|x| surface_at(&level, x, 1.0).is_some()), [false, false, true]);
}

#[test]
fn each_instance_of_a_trigger_counts_towards_their_limit() {
    let copies = |count: usize| {
        let square = Fixture::square().floats(&vec![0.0; 3 * count]).instanced(json!({"TRANSLATION": 2}));
        square.set("/nodes/0/name", json!("Trigger")).load()
    };
    assert_eq!(copies(4096).unwrap().solids().filter(|(_, solid)| solid.is_trigger()).count(), 4096);
    assert_refused(copies(4097), TooLarge, &["Trigger", "4096 triggers"]);
}

#[test]
fn gpu_instances_are_placed_inside_their_node() {
    let copies = Fixture::square().floats(&[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]).instanced(json!({"TRANSLATION": 2}));
    let level = copies.set("/nodes/0/scale", json!([2, 2, 2])).load().unwrap();
    assert_eq!(level.solids().len(), 2);
    assert_bounds(&level, Vec3::ZERO, vec3(10.0, 0.0, 2.0));
}

#[test]
fn a_node_with_no_instances_costs_nothing_since_its_mesh_is_not_read() {
    let none = Fixture::square().floats(&[]).instanced(json!({"TRANSLATION": 2})).set("/nodes/0/mesh", json!(9));
    assert_refused(none.load(), Empty, &["no triangles"]);
}

#[test]
fn integers_may_be_spelt_as_floats_and_names_are_left_alone() {
    let name = r#"é 1.0 \" 2.0 \"#;
    let mut fixture = Fixture::square().sparse().set("/nodes/0/name", json!(name));
    let expected = triangles(&fixture.load().unwrap());
    numbers(&mut fixture.json).into_iter().for_each(|number| *number = number.as_f64().into());
    let level = fixture.load().unwrap();
    assert_eq!((triangles(&level), level.solids().next().unwrap().0), (expected, name));

    assert_refused(load("a.gltf", r#"{"asset": {"version": "2.0"}, "scene": 0.5}"#), Malformed, &["0.5"]);
    let exponent = r#"{"asset": {"version": "2.0"}, "scenes": [{}], "scene": 1e2}"#;
    assert_refused(load("a.gltf", exponent), Malformed, &["scene 100 does not exist"]);
}

#[test]
fn a_number_that_is_not_finite_in_the_json_is_refused_as_such() {
    for word in ["NaN", "Infinity", "-Infinity"] {
        let text = Fixture::square().set("/accessors/0/min", json!([0.5, "?", 0])).json.to_string();
        assert_refused(load("a.gltf", text.replace("\"?\"", word)), Malformed, &["not finite", "line 1 column"]);
    }
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let strip = Fixture::square()
        .indices(&[0, 1, 3, 2])
        .primitive(json!({"attributes": {"POSITION": 0}, "indices": 2, "mode": 5}));
    let fan = Fixture::square().primitive(json!({"attributes": {"POSITION": 0}, "mode": 6}));
    for fixture in [strip, fan] {
        assert_eq!(upward_areas(&fixture.load().unwrap()), [0.5; 2]);
    }
}

#[test]
fn sparse_and_quantised_positions_are_decoded() {
    assert_bounds(&Fixture::square().sparse().load().unwrap(), Vec3::ZERO, vec3(3.0, 0.0, 3.0));

    let padded = SQUARE.chunks(3).flat_map(|corner| [corner[0], corner[1], corner[2], 0.0]);
    let bytes: Vec<_> = padded.flat_map(|x| (x as i16 * -i16::MAX).to_le_bytes()).collect();
    let quantised = Fixture::square()
        .data(&bytes, I16, "VEC3", 4)
        .set("/accessors/2/normalized", json!(true))
        .set("/bufferViews/2/byteStride", json!(8))
        .set("/meshes/0/primitives/0/attributes/POSITION", json!(2))
        .set("/extensionsRequired", json!(["KHR_mesh_quantization"]));
    assert_bounds(&quantised.load().unwrap(), vec3(-1.0, 0.0, -1.0), Vec3::ZERO);
}

#[test]
fn only_the_default_scene_is_loaded_and_without_scenes_every_root_is() {
    let two = || Fixture::square().set("/nodes", json!([{"mesh": 0}, {"mesh": 0, "translation": [0, 7, 0]}]));
    let second = two().set("/scenes", json!([{"nodes": [0]}, {"nodes": [1]}])).set("/scene", json!(1));
    assert_bounds(&second.load().unwrap(), Vec3::Y * 7.0, vec3(1.0, 7.0, 1.0));
    assert_eq!(two().set("/scenes", json!([])).load().unwrap().triangle_count(), 4);
}

#[test]
fn a_buffer_may_be_embedded_or_beside_the_file_but_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    let square = Fixture::square();
    fs::write(folder.path().join("my level.bin"), &square.buffer).unwrap();
    let text = |uri: &str| Fixture::square().set("/buffers/0/uri", json!(uri)).json.to_string();
    let from_disk = |uri: &str| {
        fs::write(folder.path().join("a.gltf"), format!("\u{feff}{}", text(uri))).unwrap();
        Level::load(folder.path().join("a.gltf"), &LoadOptions::default())
    };
    let embedded =
        format!("data:,{}", percent_encoding::percent_encode(&square.buffer, percent_encoding::NON_ALPHANUMERIC));
    for level in [from_disk("my%20level.bin"), load("a.gltf", text(&embedded))] {
        assert_eq!(triangles(&level.unwrap()), triangles(&square.load().unwrap()));
    }
    assert_refused(from_disk("absent.bin"), Unreadable, &["a.gltf", "buffer 0", "absent.bin"]);
    assert_refused(load("a.gltf", text("my%20level.bin")), Unreadable, &["embed"]);
    for outside in ["%2E%2E/a.bin", folder.path().join("my level.bin").to_str().unwrap()] {
        assert_refused(from_disk(outside), Unsupported, &["level's folder"]);
    }
}

#[test]
fn absent_or_broken_materials_and_textures_do_not_matter() {
    let fixture = Fixture::square()
        .set("/meshes/0/primitives/0/material", json!(9))
        .set("/materials", json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 9}}}]))
        .set("/images", json!([{"uri": "absent.png"}]))
        .set("/textures", json!([{}]))
        .set("/buffers", json!([{}, {"uri": "absent.bin"}]))
        .set("/extensionsRequired", json!(["KHR_texture_basisu", "KHR_materials_unlit"]));
    assert_eq!(fixture.load().unwrap().triangle_count(), 2);
}

#[test]
fn a_node_named_spawn_gives_a_position_and_a_heading_and_its_meshes_do_not_block() {
    let marker = json!({"name": "Spawn.001", "translation": [1, 2, 3], "rotation": QUARTER_TURN_LEFT, "mesh": 0, "children": [2]});
    let fixture = Fixture::square().set("/nodes", json!([{"mesh": 0, "children": [1]}, marker, {"mesh": 0}]));
    let level = Level::from_bytes("a.glb", &fixture.glb(), &LoadOptions::default().with_scale(2.0)).unwrap();
    let [spawn] = level.spawns() else { panic!("{:?}", level.spawns()) };
    assert_eq!((spawn.position, spawn.yaw, level.triangle_count()), (vec3(2.0, 4.0, 6.0), 90.0, 2));
}

#[test]
fn a_surface_comes_from_the_material_or_else_the_nearest_tagged_node() {
    let rink = || Fixture::square().set("/nodes", json!([{"name": "Rink@ice", "children": [1]}, {"mesh": 0}]));
    let muddy =
        rink().set("/materials", json!([{"name": "Brown@mud"}])).set("/meshes/0/primitives/0/material", json!(0));
    assert_eq!(surface_at(&rink().load().unwrap(), 0.5, 0.3), Some(Tag::new("ice")));
    assert_eq!(surface_at(&muddy.load().unwrap(), 0.5, 0.3), Some(Tag::new("mud")));
}

#[test]
fn a_required_extension_that_changes_geometry_is_refused_by_name() {
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "ACME_voxels"] {
        assert_refused(Fixture::square().set("/extensionsRequired", json!([name])).load(), Unsupported, &[name]);
    }
    assert_refused(Fixture::square().set("/asset/version", json!("1.0")).load(), Unsupported, &["1.0"]);
}

#[test]
fn a_broken_document_is_refused_with_the_place_and_the_cause() {
    for (pointer, value, words) in [
        ("/nodes/0/children", json!([0]), r#"node 0 "Floor": it is in a cycle"#),
        ("/nodes/0/children", json!([4]), "node 4 does not exist"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "not a rotation"),
        ("/nodes/0/mesh", json!(3), "mesh 3 does not exist"),
        ("/scene", json!(1), "scene 1 does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(8), "accessor 8 does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(1), "accessor 1: its type must be Vec3"),
        ("/accessors/0/count", json!(3), "accessor 1: vertex 3 does not exist"),
        ("/accessors/0/count", json!(5), "accessor 0: buffer view 0: it has 48 bytes, but 60"),
        ("/accessors/1/count", json!(5), "whole triangles"),
        ("/bufferViews/0/byteStride", json!(4), "stride"),
        ("/bufferViews/0/byteOffset", json!(40), "cut short"),
    ] {
        assert_refused(Fixture::square().set(pointer, value).load(), Malformed, &["a.glb", words]);
    }
    let rootless = Fixture::square().set("/nodes/0/children", json!([0])).set("/scenes", json!([]));
    assert_refused(rootless.load(), Malformed, &["cycle"]);

    let mut not_finite = Fixture::square();
    not_finite.buffer[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(not_finite.load(), Malformed, &["accessor 0: element 1", "not finite"]);
}

#[test]
fn a_file_cut_anywhere_is_refused_as_cut_short() {
    let square = Fixture::square();
    let (glb, text) = (square.glb(), square.json.to_string().into_bytes());
    for cut in (4..glb.len()).map(|length| &glb[..length]).chain((1..text.len()).map(|length| &text[..length])) {
        assert_refused(load("a.glb", cut), Malformed, &["cut short"]);
    }
    assert_refused(load("a.glb", b"glTF\x02\0\0\0\x03\0\0\0"), Malformed, &["GLB header"]);
}

#[test]
fn a_small_file_cannot_ask_for_an_enormous_level() {
    let many_nodes = Fixture::square()
        .indices(&[0; 30_000])
        .set("/meshes/0/primitives/0/indices", json!(2))
        .set("/scenes", json!([]))
        .set("/nodes", json!(vec![json!({"mesh": 0}); 2000]));
    assert_refused(many_nodes.load(), TooLarge, &["node 1000", "10000000 triangles"]);

    let many_instances = Fixture::square().floats(&[0.0; 3]).set("/accessors/2/count", json!(1_u64 << 40));
    assert_refused(many_instances.instanced(json!({"SCALE": 2})).load(), TooLarge, &["1000000 objects"]);

    let doubling: Vec<_> = (1..=64).map(|next| json!({"children": [next, next]})).chain([json!({"mesh": 0})]).collect();
    assert_refused(Fixture::square().set("/nodes", json!(doubling)).load(), Malformed, &["two parents"]);
}

#[test]
fn a_very_deep_hierarchy_loads() {
    let links = (1..=50_000).map(|next| json!({"children": [next], "translation": [0, 1, 0]}));
    let chain: Vec<_> = links.chain([json!({"mesh": 0})]).collect();
    assert_eq!(Fixture::square().set("/nodes", json!(chain)).load().unwrap().bounds().max.y, 50_000.0);
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_wrong_numbers_give_a_level_or_one_line_of_refusal(
        changes in prop::collection::vec(
            (any::<prop::sample::Index>(), prop_oneof![0..8_u64, 5119..5128_u64, Just(1 << 32), Just(u64::MAX)]),
            1..4,
        ),
    ) {
        let mut fixture = Fixture::square().sparse().instanced(json!({"TRANSLATION": 3}))
            .set("/bufferViews/0/byteStride", json!(12))
            .set("/accessors/0/byteOffset", json!(0))
            .set("/meshes/0/primitives/0/mode", json!(4));
        for (which, number) in changes {
            **which.get_mut(&mut numbers(&mut fixture.json)) = number.into();
        }
        match fixture.load() {
            Ok(level) => prop_assert!(level.triangle_count() > 0),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
