//! Leaves out what TrenchBroom would not export.

use std::collections::{BTreeMap, BTreeSet};

use super::document::Entity;

/// The id of the layer that has none in the file, and that `worldspawn` stands for.
const DEFAULT_LAYER: &str = "";

pub(super) fn exported(mut entities: Vec<Entity>) -> Vec<Entity> {
    let mut groups_in: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for entity in entities.iter().filter(|entity| entity.get("_tb_type") == Some("_tb_group")) {
        groups_in.entry(holder(entity)).or_default().extend(entity.get("_tb_id"));
    }
    let is_omitted = |entity: &&Entity| entity.get("_tb_layer_omit_from_export") == Some("1");
    let mut pending: Vec<_> = entities.iter().filter(is_omitted).map(holder).collect();
    let mut omitted = BTreeSet::new();
    while let Some(id) = pending.pop() {
        omitted.insert(id);
        pending.extend(groups_in.remove(id).unwrap_or_default());
    }
    entities.retain(|entity| !omitted.contains(holder(entity)));
    entities
}

/// The id of the group or the layer that an entity is in. A layer is in itself.
fn holder<'a>(entity: &Entity<'a>) -> &'a str {
    let own = entity.get("_tb_id").filter(|_| entity.get("_tb_type") == Some("_tb_layer"));
    own.or(entity.get("_tb_group")).or(entity.get("_tb_layer")).unwrap_or(DEFAULT_LAYER)
}
