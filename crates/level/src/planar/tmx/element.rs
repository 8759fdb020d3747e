//! The elements and attributes of Tiled's files that matter to collision.

use std::collections::BTreeMap;
use std::str::FromStr;

use quick_xml::escape::escape;
use quick_xml::events::BytesStart;

use crate::LoadErrorKind::Malformed;
use crate::error::{Fault, excerpt};
use crate::limits;

const LAYERS: &str = "layer objectgroup group properties";
const TEXTS: &str =
    "name type source template orientation encoding compression objectalignment tilerendersize fillmode";
const WHOLE_NUMBERS: &str = "id gid firstgid tilewidth tileheight infinite";
const NUMBERS: &str = "x y width height rotation offsetx offsety parallaxx parallaxy";

pub(super) struct Element {
    pub(super) name: &'static str,
    attributes: BTreeMap<&'static str, String>,
}

impl Element {
    /// `None` if collision has no use for such a child of `parent`, which is empty for the root.
    pub(super) fn read(parent: &str, start: &BytesStart) -> Result<Option<Self>, Fault> {
        let tag = start.local_name();
        let children: &[&str] = match parent {
            "" => &["map tileset template"],
            "map" => &["tileset", LAYERS],
            "group" => &[LAYERS],
            "template" => &["tileset object"],
            "tileset" => &["tile tileoffset"],
            "tile" => &["image objectgroup properties"],
            "layer" => &["data properties"],
            "data" => &["chunk tile"],
            "chunk" => &["tile"],
            "objectgroup" => &["object properties"],
            "object" => &["ellipse capsule point polygon polyline text properties"],
            "properties" => &["property"],
            _ => &[],
        };
        let Some(name) = children.iter().find_map(|list| find(list, tag.as_ref())) else { return Ok(None) };
        let mut element = Self { name, attributes: BTreeMap::new() };
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| Malformed.because(error))?;
            let value = attribute.unescape_value().map_err(|error| Malformed.because(error))?;
            // Tiled 1.9 alone wrote `class` for an object's `type`.
            element.keep(if attribute.key.as_ref() == b"class" { b"type" } else { attribute.key.as_ref() }, &value)?;
        }
        Ok(Some(element))
    }

    fn keep(&mut self, key: &[u8], value: &str) -> Result<(), Fault> {
        if let Some(key) = find(TEXTS, key) {
            limits::NAME_BYTES.check(value.len() as u64)?;
            self.set(key, value);
        } else if let Some(key) = find(WHOLE_NUMBERS, key) {
            self.set(key, value);
            self.whole::<u32>(key)?;
        } else if let Some(key) = find(NUMBERS, key) {
            self.set(key, finite(value).map_err(|fault| fault.at(key))?);
        } else if key == b"points" {
            let points: Vec<_> =
                value.split_ascii_whitespace().take(limits::OUTLINE_CORNERS.most as usize + 1).collect();
            limits::OUTLINE_CORNERS.check(points.len() as u64)?;
            for point in &points {
                let (x, y) = point.split_once(',').unwrap_or((point, ""));
                finite(x).and(finite(y)).map_err(|fault| fault.at(format_args!("the point {}", excerpt(point))))?;
            }
            self.set("points", &points.join(" "));
        } else if key == b"value" && value.len() as u64 <= limits::NAME_BYTES.most {
            self.set("value", value);
        }
        Ok(())
    }

    /// Empty if it is absent.
    pub(super) fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    pub(super) fn whole<T: FromStr>(&self, key: &str) -> Result<T, Fault> {
        let value = self.get(key);
        let wrong = |_| Malformed.because(format_args!("{key}: {} is not a whole number in range", excerpt(value)));
        value.parse().map_err(wrong)
    }

    pub(super) fn set(&mut self, key: &'static str, value: &str) {
        self.attributes.insert(key, value.to_owned());
    }

    pub(super) fn set_if_absent(&mut self, key: &'static str, value: &str) {
        self.attributes.entry(key).or_insert_with(|| value.to_owned());
    }

    pub(super) fn take(&mut self, key: &str) -> String {
        self.attributes.remove(key).unwrap_or_default()
    }

    pub(super) fn write_start(&self, xml: &mut String) {
        xml.extend(["<", self.name]);
        self.attributes.iter().for_each(|(key, value)| xml.extend([" ", key, "=\"", &escape(value), "\""]));
        xml.push('>');
    }
}

fn find(list: &'static str, name: &[u8]) -> Option<&'static str> {
    list.split(' ').find(|known| known.as_bytes() == name)
}

fn finite(text: &str) -> Result<&str, Fault> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite());
    number.map(|_| text).ok_or_else(|| Malformed.because(format_args!("{} is not a finite number", excerpt(text))))
}
