//! What holds for every format.

use std::fs::{self, File};

use surefoot_collide::{Shape, Solid};
use surefoot_level::LoadErrorKind::{BadOption, Empty, Malformed, TooLarge, Unreadable, Unsupported};
use surefoot_level::{Level, LoadOptions, Spawn};

use crate::{assert_refused, load};

const TRIANGLE: &str = "v 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\n";

#[test]
fn a_path_and_its_bytes_give_the_same_world_whatever_the_case_of_the_extension() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("LEVEL.OBJ");
    fs::write(&path, TRIANGLE).unwrap();
    let fingerprint =
        |scale| Level::load(&path, &LoadOptions::default().with_scale(scale)).unwrap().world().fingerprint();
    assert_eq!(fingerprint(1.0), load("level.obj", TRIANGLE).unwrap().world().fingerprint());
    assert_ne!(fingerprint(1.0), fingerprint(2.0));
}

#[test]
fn a_path_that_is_absent_or_a_folder_or_too_long_a_file_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.obj")).unwrap();
    File::create(folder.path().join("vast.glb")).unwrap().set_len((1 << 30) + 1).unwrap();
    let open = |name| Level::load(folder.path().join(name), &LoadOptions::default());
    assert_refused(open("absent.obj"), Unreadable, &["absent.obj: cannot be read"]);
    assert_refused(open("folder.obj"), Unreadable, &["not a regular file"]);
    assert_refused(open("vast.glb"), TooLarge, &["vast.glb", "1073741824 bytes"]);
}

#[test]
fn a_file_with_nothing_to_collide_with_is_refused() {
    assert_refused(load("a.glb", ""), Empty, &["a.glb: the file is empty"]);
    assert_refused(load("a.gltf", " \r\n"), Empty, &["the file is empty"]);
    assert_refused(load("a.obj", "v 0 0 0\n"), Empty, &["no triangles"]);
    assert_refused(load("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), Empty, &["no triangles"]);
    assert_refused(load("a.gltf", r#"{"asset": {"version": "2.0"}}"#), Empty, &["no triangles"]);
    assert_refused(load("a.glb", "version https://git-lfs.github.com/spec/v1\n"), Empty, &["git lfs pull"]);
}

#[test]
fn an_unknown_extension_is_refused_with_the_known_ones() {
    assert_refused(load("a.fbx", TRIANGLE), Unsupported, &[".fbx is unknown", ".obj, .gltf, .glb or .map"]);
    assert_refused(load("a", TRIANGLE), Unsupported, &["no extension"]);
}

#[test]
fn a_scale_out_of_range_or_too_large_for_the_level_is_refused() {
    let scaled = |scale| Level::from_bytes("a.obj", TRIANGLE.as_bytes(), &LoadOptions::default().with_scale(scale));
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-9] {
        assert_refused(scaled(scale), BadOption, &["scale is", "from 0.000001 to 1000000"]);
    }
    assert_refused(scaled(1e6), TooLarge, &["from the origin", "scale"]);
}

#[test]
fn a_spawn_given_in_code_must_be_finite() {
    let with = |spawn| Level::from_solids([("ball", Solid::new(Shape::sphere(1.0).unwrap()))], [spawn]);
    assert_refused(with(Spawn::new([f32::NAN, 0.0, 0.0], 0.0)), Malformed, &["not finite"]);
    assert_refused(with(Spawn::new([0.0; 3], f32::NAN)), Malformed, &["yaw"]);
}
