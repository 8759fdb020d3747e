//! The account of what a map holds, and of what became of it.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::excerpt;

/// What a 2D map holds, and what the loader made of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    /// The map's cells and objects, in the order in which the file first has each sort.
    pub items: Vec<Item>,
    /// The LDtk levels that were read. Empty for other formats.
    pub levels: Vec<String>,
    /// The LDtk levels that were not: those of other worlds or depths, or all but the one that was named.
    pub levels_left_out: Vec<String>,
}

/// All the cells or objects of a layer that share a name and a role.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// The layer's name.
    pub layer: String,
    /// Their class, or else their name or IntGrid value. It may be empty.
    pub name: String,
    /// What is counted.
    pub kind: ItemKind,
    /// What they became.
    pub role: ItemRole,
    /// How many there are.
    pub count: usize,
}

/// What an [`Item`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ItemKind {
    /// The filled cells of a tile layer or an IntGrid.
    Cell,
    /// Objects or entities.
    Object,
}

/// What the loader made of an [`Item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ItemRole {
    /// It blocks from every side.
    Solid,
    /// It blocks only from above.
    OneWay,
    /// Players start there.
    Spawn,
    /// It was not taken.
    Ignored,
}

impl Contents {
    /// The number of cells or objects that block, one-way ones included.
    pub fn blocking(&self, kind: ItemKind) -> usize {
        let blocks = |item: &&Item| item.kind == kind && matches!(item.role, ItemRole::Solid | ItemRole::OneWay);
        self.items.iter().filter(blocks).map(|item| item.count).sum()
    }

    /// The names that an option could give, for an error.
    pub(super) fn summary(&self) -> String {
        if self.items.is_empty() {
            return "it holds no tiles, cells or objects".to_owned();
        }
        let layers = listed(self.items.iter().map(|item| item.layer.as_str()));
        let names: Vec<_> = self.items.iter().map(|item| item.name.as_str()).filter(|name| !name.is_empty()).collect();
        if names.is_empty() {
            return format!("it holds the layers {layers}");
        }
        format!("it holds the layers {layers}, and in them {}", listed(names))
    }
}

/// Each name once, quoted, and few enough for one message.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 40;
    let mut seen = BTreeSet::new();
    let distinct: Vec<_> = names.into_iter().filter(|name| seen.insert(*name)).collect();
    let shown = distinct.iter().take(MOST).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
    match distinct.len().saturating_sub(MOST) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Gathers [`Contents`].
#[derive(Default)]
pub(super) struct Tally {
    pub(super) contents: Contents,
    rows: BTreeMap<(String, String, ItemKind, ItemRole), usize>,
}

impl Tally {
    pub(super) fn add(&mut self, layer: &str, name: &str, kind: ItemKind, role: ItemRole, count: usize) {
        // A row copies its layer's name, and a layer may have a row for each object.
        const LONGEST: usize = 100;
        let [layer, name]: [String; 2] = [layer, name].map(|text| text.chars().take(LONGEST).collect());
        let items = &mut self.contents.items;
        let row = *self.rows.entry((layer, name, kind, role)).or_insert_with_key(|(layer, name, ..)| {
            items.push(Item { layer: layer.clone(), name: name.clone(), kind, role, count: 0 });
            items.len() - 1
        });
        items[row].count += count;
    }
}
