//! Writes each file again with only what collision needs, checked, before `tiled` sees it.
//!
//! That crate trusts declared sizes, inflates and recurses without limit, and refuses a map over details of its art.

use quick_xml::Reader;
use quick_xml::events::Event;

use super::cells;
use super::element::Element;
use crate::LoadErrorKind::{Malformed, TooLarge, Unsupported};
use crate::error::{Fault, excerpt};
use crate::limits::{self, Budget};
use crate::memory::Forecast;

/// `tiled` stores an infinite layer in squares of this many cells a side, however few of them a chunk fills.
const STORED_CHUNK: i64 = tiled::ChunkData::WIDTH as i64;

/// The most memory that the rewritten text and `tiled` make of a byte of a file, of an element and of a cell.
const BYTE_COST: u64 = 12;
const ELEMENT_COST: u64 = 1024;
const CELL_COST: u64 = 48;

/// The totals over a map and the files that it names.
pub(super) struct Vet {
    cells: Budget,
    objects: Budget,
    layers: Budget,
    instances: u64,
    largest_template: u64,
    memory: Forecast,
}

impl Vet {
    pub(super) fn new() -> Self {
        let [cells, objects, layers] = [limits::CELLS, limits::OBJECTS, limits::LAYERS].map(|limit| limit.budget());
        Self { cells, objects, layers, instances: 0, largest_template: 0, memory: Forecast::default() }
    }

    pub(super) fn rewrite(&mut self, text: &str) -> Result<String, Fault> {
        self.memory.add(BYTE_COST * text.len() as u64)?;
        let copied_before = self.instances * self.largest_template;
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        let ends_in_a_tag = text.rfind('<') > text.rfind('>');
        let mut file = File {
            totals: self,
            reader,
            xml: String::new(),
            tilesets: limits::TILESETS.budget(),
            infinite: false,
            ends_in_a_tag,
        };
        let root = file.copy_root().map_err(|fault| {
            let before = &text.as_bytes()[..file.reader.buffer_position().min(text.len())];
            fault.at(format_args!("line {}", 1 + before.iter().filter(|&&byte| byte == b'\n').count()))
        })?;
        let xml = file.xml;
        if root == "template" {
            self.largest_template = self.largest_template.max(xml.len() as u64);
        }
        limits::TEMPLATE_BYTES.check(self.instances * self.largest_template)?;
        self.memory.add(BYTE_COST * (self.instances * self.largest_template - copied_before))?;
        Ok(xml)
    }
}

struct File<'a> {
    totals: &'a mut Vet,
    reader: Reader<&'a [u8]>,
    xml: String,
    tilesets: Budget,
    infinite: bool,
    /// Then that is the likely cause of whatever is wrong with the XML.
    ends_in_a_tag: bool,
}

impl<'a> File<'a> {
    fn next_event(&mut self) -> Result<Event<'a>, Fault> {
        self.reader
            .read_event()
            .map_err(|error| if self.ends_in_a_tag { cut_short() } else { Malformed.because(error) })
    }

    fn copy_root(&mut self) -> Result<&'static str, Fault> {
        let root = self.next_child("", &mut String::new())?;
        let root = root.ok_or_else(|| Malformed.because("this is not the XML of a Tiled map, tileset or template"))?;
        let name = root.name;
        self.copy(root, 1).map(|()| name)
    }

    /// Skips the children that do not matter, and gathers the text between them. `None` at the parent's end.
    fn next_child(&mut self, parent: &str, text: &mut String) -> Result<Option<Element>, Fault> {
        loop {
            match self.next_event()? {
                Event::Start(start) => match Element::read(parent, &start)? {
                    Some(child) => return Ok(Some(child)),
                    None => self.skip_rest()?,
                },
                Event::Text(part) => text.push_str(&part.unescape().map_err(|error| Malformed.because(error))?),
                Event::CData(part) => text.push_str(&String::from_utf8_lossy(&part)),
                Event::Eof if !parent.is_empty() => return Err(cut_short()),
                Event::End(_) | Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    /// Passes the end of the element that has just begun.
    fn skip_rest(&mut self) -> Result<(), Fault> {
        let mut depth = 1;
        while depth > 0 {
            match self.next_event()? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Eof => return Err(cut_short()),
                _ => {}
            }
            limits::ELEMENT_DEPTH.check(depth)?;
        }
        Ok(())
    }

    fn skip_children(&mut self) -> Result<(), Fault> {
        self.next_child("an element with no children that matter", &mut String::new()).map(drop)
    }

    fn copy(&mut self, mut element: Element, depth: u64) -> Result<(), Fault> {
        limits::ELEMENT_DEPTH.check(depth)?;
        self.totals.memory.add(ELEMENT_COST)?;
        self.mend(&mut element)?;
        element.write_start(&mut self.xml);
        // `tiled` would take the end tag of a reference for that of its parent.
        if element.name == "tileset" && !element.get("source").is_empty() {
            self.xml.insert(self.xml.len() - 1, '/');
            return self.skip_children();
        }
        while let Some(child) = self.next_child(element.name, &mut String::new())? {
            if child.name == "data" {
                let place = || format!("layer {}", excerpt(element.get("name")));
                self.copy_data(&element, &child).map_err(|fault| fault.at(place()))?;
            } else {
                self.copy(child, depth + 1)?;
            }
        }
        self.xml.extend(["</", element.name, ">"]);
        Ok(())
    }

    fn mend(&mut self, element: &mut Element) -> Result<(), Fault> {
        match element.name {
            "map" => {
                check_grid(element)?;
                self.infinite = element.get("infinite") == "1";
                element.set("version", "1");
            }
            "tileset" if element.get("source").is_empty() => {
                self.tilesets.spend(1)?;
                // A tile that says nothing about itself then takes no memory.
                element.set("tilecount", "0");
                element.set("columns", "0");
            }
            "tileset" => self.tilesets.spend(1)?,
            "image" => ["source", "width", "height"].into_iter().for_each(|key| element.set_if_absent(key, "0")),
            // As a string, no value can be wrong for its type.
            "property" => drop(element.take("type")),
            "layer" | "group" => self.totals.layers.spend(1)?,
            "object" | "objectgroup" | "tile" => {
                self.totals.objects.spend(1)?;
                self.totals.instances += u64::from(!element.get("template").is_empty());
            }
            _ => {}
        }
        Ok(())
    }

    fn copy_data(&mut self, layer: &Element, data: &Element) -> Result<(), Fault> {
        self.xml.push_str(r#"<data encoding="base64">"#);
        if self.infinite {
            let mut text = String::new();
            while let Some(chunk) = self.next_child("data", &mut text)? {
                self.copy_chunk(&chunk, data)?;
            }
            if !text.trim().is_empty() {
                return Err(Malformed.because("the cells of an infinite map must be in chunks"));
            }
        } else {
            let count = u64::from(layer.whole::<u32>("width")?) * u64::from(layer.whole::<u32>("height")?);
            // A row or a column of nothing must still be walked.
            self.totals.cells.spend(count.max(layer.whole("width")?).max(layer.whole("height")?))?;
            self.totals.memory.add(CELL_COST * count)?;
            self.copy_cells("data", data, count)?;
        }
        self.xml.push_str("</data>");
        Ok(())
    }

    fn copy_chunk(&mut self, chunk: &Element, data: &Element) -> Result<(), Fault> {
        let (mut count, mut stored) = (1_u64, 1_u64);
        for (start, length) in [("x", "width"), ("y", "height")] {
            let (start, length) = (i64::from(chunk.whole::<i32>(start)?), chunk.whole::<u32>(length)?);
            let end = start + i64::from(length);
            if start.abs().max(end.abs()) > 1 << 24 {
                return Err(TooLarge.because("a chunk lies more than 16777216 cells from the origin"));
            }
            let squares = (end - 1).div_euclid(STORED_CHUNK) - start.div_euclid(STORED_CHUNK) + 1;
            count *= u64::from(length);
            stored *= (squares.max(1) * STORED_CHUNK) as u64;
        }
        self.totals.cells.spend(stored)?;
        self.totals.memory.add(CELL_COST * stored)?;
        chunk.write_start(&mut self.xml);
        self.copy_cells("chunk", data, count)?;
        self.xml.push_str("</chunk>");
        Ok(())
    }

    fn copy_cells(&mut self, parent: &str, data: &Element, count: u64) -> Result<(), Fault> {
        let mut text = String::new();
        while let Some(mut tile) = self.next_child(parent, &mut text)? {
            if tile.name != "tile" {
                return Err(Malformed.because("it has chunks, but the map is not infinite"));
            }
            tile.set_if_absent("gid", "0");
            text.extend([tile.get("gid"), ","]);
            self.skip_children()?;
        }
        self.xml.push_str(&cells::repack(&text, data.get("encoding"), data.get("compression"), count)?);
        Ok(())
    }
}

fn cut_short() -> Fault {
    Malformed.because("the file is cut short")
}

fn check_grid(map: &Element) -> Result<(), Fault> {
    let orientation = map.get("orientation");
    if orientation != "orthogonal" {
        let orientation = excerpt(orientation);
        return Err(Unsupported.because(format_args!("the orientation is {orientation}; only orthogonal maps load")));
    }
    ["tilewidth", "tileheight"].into_iter().try_for_each(|side| map.whole::<std::num::NonZeroU32>(side).map(drop))
}
