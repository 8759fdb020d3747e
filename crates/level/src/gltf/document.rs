//! The parts of a glTF document that collision needs. The rest is never parsed, so it cannot fail a load.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use gltf::json;
use serde::{Deserialize, Deserializer, de};
use surefoot_collide::Tag;

use super::numbers;
use crate::LoadErrorKind::{Malformed, Unsupported};
use crate::error::{Fault, excerpt};
use crate::json::Costs;
use crate::{file, limits, names};

const GLB_HEADER_BYTES: usize = 12;
const READ_EXTENSIONS: [&str; 2] = ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing"];
/// An extension with one of these in its name changes only how a level looks.
const COSMETIC_EXTENSIONS: [&str; 5] = ["_material", "_texture", "_lights", "_technique", "_animation"];
/// An accessor's `min` and `max` are kept as any JSON at all, and a node's children wait on a stack.
const COSTS: Costs = Costs { object: 768, list: 160, entry: 64, byte: 3 };

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(deserialize_with = "limited")]
    pub(super) accessors: Vec<json::Accessor>,
    #[serde(deserialize_with = "limited")]
    pub(super) buffers: Vec<json::Buffer>,
    #[serde(deserialize_with = "limited")]
    pub(super) buffer_views: Vec<json::buffer::View>,
    #[serde(deserialize_with = "limited")]
    pub(super) materials: Vec<Material>,
    #[serde(deserialize_with = "limited")]
    pub(super) meshes: Vec<Mesh>,
    #[serde(deserialize_with = "limited")]
    pub(super) nodes: Vec<Node>,
    #[serde(deserialize_with = "limited")]
    pub(super) scenes: Vec<Scene>,
    pub(super) scene: Option<usize>,
}

/// Read ahead of the document, whose shape depends on it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preamble {
    asset: Asset,
    #[serde(default, deserialize_with = "limited")]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Material {
    pub(super) name: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: String,
    pub(super) children: Vec<usize>,
    pub(super) mesh: Option<usize>,
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub(super) attributes: Attributes,
}

/// Indices of accessors.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub(super) position: Option<usize>,
    pub(super) translation: Option<usize>,
    pub(super) rotation: Option<usize>,
    pub(super) scale: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    #[serde(deserialize_with = "limited")]
    pub(super) primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: Option<usize>,
    pub(super) material: Option<usize>,
    pub(super) mode: Option<u32>,
}

impl Material {
    pub(super) fn surface(&self) -> Option<Tag> {
        names::surface(&self.name)
    }
}

impl Document {
    pub(super) fn place_of_node(&self, index: usize) -> String {
        match self.nodes.get(index) {
            Some(node) if !node.name.is_empty() => format!("node {index} {}", excerpt(&node.name)),
            _ => format!("node {index}"),
        }
    }
}

/// The binary chunk of a GLB.
pub(super) type Blob<'a> = Option<Cow<'a, [u8]>>;

pub(super) fn parse(bytes: &[u8]) -> Result<(Document, Blob<'_>), Fault> {
    let (json, blob) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
    let text = file::text(&json)?;
    crate::json::vet(&text, &COSTS)?;
    // Some exporters pad the JSON chunk with zeros.
    let text = numbers::with_plain_integers(text.trim_end_matches('\0'));
    check_support(&from_json(&text)?)?;
    Ok((from_json(&text)?, blob))
}

pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Fault> {
    let absent = || Malformed.because(format_args!("{what} {index} does not exist: the file has {}", list.len()));
    list.get(index).ok_or_else(absent)
}

fn split_glb(bytes: &[u8]) -> Result<(Cow<'_, [u8]>, Blob<'_>), Fault> {
    let cut_short =
        |expected| Malformed.because(format_args!("the file is cut short: it has {} of {expected} bytes", bytes.len()));
    let &[.., a, b, c, d] = bytes.first_chunk::<GLB_HEADER_BYTES>().ok_or_else(|| cut_short(GLB_HEADER_BYTES))?;
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    // The gltf crate subtracts the header from this length unchecked.
    if length < GLB_HEADER_BYTES {
        return Err(Malformed.because(format_args!("a length of {length} bytes is impossible")).at("GLB header"));
    }
    let whole = bytes.get(..length).ok_or_else(|| cut_short(length))?;
    let glb = gltf::Glb::from_slice(whole).map_err(|error| Malformed.because(error).at("GLB container"))?;
    Ok((glb.json, glb.bin))
}

fn from_json<T: de::DeserializeOwned>(text: &str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1));
        let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or_default();
        let verdict = match error.is_eof() {
            true => "the file is cut short",
            // Python writes these, though JSON has no such numbers.
            false if rest.starts_with("NaN") || rest.starts_with("Infinity") => "a number is not finite",
            false => "not valid glTF",
        };
        Malformed.because(error).at(verdict)
    })
}

fn check_support(preamble: &Preamble) -> Result<(), Fault> {
    let version = &preamble.asset.version;
    if version.split('.').next() != Some("2") {
        return Err(Unsupported.because(format_args!("glTF version {} cannot be read; export 2.0", excerpt(version))));
    }
    let handled = |name: &str| READ_EXTENSIONS.contains(&name) || COSMETIC_EXTENSIONS.iter().any(|c| name.contains(c));
    match preamble.extensions_required.iter().find(|name| !handled(name)) {
        None => Ok(()),
        Some(name) => Err(Unsupported.because(format_args!(
            "it requires the extension {}, which cannot be read; export without {}",
            excerpt(name),
            if name.contains("compression") { "compression" } else { "it" }
        ))),
    }
}

/// A list that stops at the limit, since three bytes of JSON can ask for hundreds of memory.
fn limited<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            write!(formatter, "a list of at most {} entries", limits::OBJECTS.most)
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
            let mut list = Vec::new();
            while let Some(entry) = entries.next_element()? {
                if list.len() as u64 == limits::OBJECTS.most {
                    return Err(de::Error::invalid_length(list.len() + 1, &self));
                }
                list.push(entry);
            }
            Ok(list)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}
