//! 2D levels.

mod conventions;
mod course;
mod ldtk;
mod spawns;
mod tiled;

use std::fs;

use glam::Vec2;
use proptest::prelude::*;
use surefoot_collide::{Body2d, Layers, Queries2d};
use surefoot_level::{ItemKind, ItemRole, Level2d, LoadError, LoadOptions2d};

use crate::{assert_refused, seeded};

type Outcome = Result<Level2d, LoadError>;

const PLAIN: u32 = 1;
/// Its shape is the 8 by 4 pixels at its top left.
const SHAPED: u32 = 2;
const COLLIDES: u32 = 3;
const LADDER: u32 = 4;

fn map(body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="art" tilewidth="16" tileheight="16" tilecount="4" columns="4">
  <image source="absent.png" width="64" height="16"/>
  <tile id="1"><objectgroup><object id="1" x="0" y="0" width="8" height="4"/></objectgroup></tile>
  <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  <tile id="3" type="ladder"><objectgroup><object id="1" width="16" height="16"/></objectgroup></tile>
 </tileset>
 {body}
</map>"#
    )
}

/// A tile layer of one row.
fn row(name: &str, tiles: &[u32]) -> String {
    let (width, csv) = (tiles.len(), tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(","));
    format!(r#"<layer name="{name}" width="{width}" height="1"><data encoding="csv">{csv}</data></layer>"#)
}

fn object_layer(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

fn load(name: &str, text: &str) -> Outcome {
    Level2d::from_bytes(name, text.as_bytes(), &LoadOptions2d::default())
}

fn tmx(body: &str) -> Outcome {
    load("map.tmx", &map(body))
}

/// Loads the first of these from a folder that has them all.
fn load_files(files: &[(&str, &str)]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Level2d::load(folder.path().join(files[0].0), &LoadOptions2d::default())
}

fn blocks(level: &Level2d, point: [f32; 2]) -> bool {
    level.world().overlaps(&Body2d::circle(0.25).unwrap(), point, Layers::ALL)
}

/// Left, top, right and bottom.
fn extent(level: &Level2d) -> [f32; 4] {
    let [min, max]: [Vec2; 2] = [level.bounds().min, level.bounds().max];
    [min.x, min.y, max.x, max.y]
}

fn count(level: &Level2d, role: ItemRole) -> usize {
    level.contents().items.iter().filter(|item| item.role == role).map(|item| item.count).sum()
}

#[test]
fn a_byte_order_mark_and_utf_16_change_nothing() {
    let text = map(&row("solid", &[PLAIN, SHAPED]));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.as_bytes(), &wide] {
        let level = Level2d::from_bytes("MAP.TMX", bytes, &LoadOptions2d::default()).unwrap();
        assert_eq!(level.world().fingerprint(), load("map.tmx", &text).unwrap().world().fingerprint());
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_numbers_in_a_map_cause_a_panic(swaps in prop::collection::vec((any::<prop::sample::Index>(), 0..9_usize), 1..4)) {
        let objects = r#"<object x="1" y="2" width="3" height="4" rotation="5"><ellipse/></object>
            <object x="1" width="9" height="4"><capsule/></object><object gid="2" width="3" height="4"/>
            <object><polygon points="0,0 9,0 4,2 9,9 0,9"/></object>"#;
        let text = map(&(row("solid", &[PLAIN, SHAPED, COLLIDES]) + &object_layer("solid", objects)));
        let mut parts: Vec<_> = text.split_inclusive(|c: char| !c.is_ascii_digit()).map(str::to_owned).collect();
        let numbers: Vec<_> = (0..parts.len()).filter(|&index| parts[index].len() > 1).collect();
        for (place, value) in swaps {
            let part = &mut parts[*place.get(&numbers)];
            let value = ["0", "-1", "0.5", "1e-40", "3e38", "99999", "2147483648", "4294967295", ""][value];
            part.replace_range(..part.len() - 1, value);
        }
        if let Ok(level) = load("map.tmx", &parts.concat()) {
            prop_assert!(extent(&level).iter().all(|side| side.is_finite()));
        }
    }
}
