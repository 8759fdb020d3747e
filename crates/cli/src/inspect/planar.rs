//! `surefoot inspect` for a 2D level: also what was taken from the map, and what was not.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use surefoot::level::{Item, ItemKind, ItemRole, Level2d};
use surefoot_games::command_line::open_level_2d;

use super::{Args, labelled};
use crate::picture;

#[derive(Serialize)]
struct Report<'a> {
    solids: usize,
    /// One-way ones included, as in `solid_cells`.
    solid_objects: usize,
    solid_cells: usize,
    levels: usize,
    level_names: &'a [String],
    levels_left_out: &'a [String],
    bounds: [[f32; 2]; 2],
    spawns: usize,
    spawn_points: Vec<SpawnPoint>,
    fingerprint: String,
    taken: Vec<Row<'a>>,
    not_taken: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct SpawnPoint {
    position: [f32; 2],
}

#[derive(Serialize)]
struct Row<'a> {
    layer: &'a str,
    name: &'a str,
    kind: &'static str,
    role: &'static str,
    count: usize,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let level = open_level_2d(&args.level, &args.map)?;
    if let Some(file) = &args.picture {
        picture::save_2d(&level, &[], file)?;
    }
    let report = Report::of(&level);
    writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { report.to_text() })?;
    if level.spawns().is_empty() {
        eprintln!("warning: a player of 12 by 24 pixels has nowhere to stand; give the map a spawn point");
    }
    Ok(())
}

impl<'a> Report<'a> {
    fn of(level: &'a Level2d) -> Self {
        let contents = level.contents();
        let rows = |taken| {
            contents.items.iter().filter(|item| (item.role != ItemRole::Ignored) == taken).map(Row::of).collect()
        };
        Self {
            solids: level.world().solids().len(),
            solid_objects: contents.blocking(ItemKind::Object),
            solid_cells: contents.blocking(ItemKind::Cell),
            levels: contents.levels.len().max(1),
            level_names: &contents.levels,
            levels_left_out: &contents.levels_left_out,
            bounds: [level.bounds().min, level.bounds().max].map(Into::into),
            spawns: level.spawns().len(),
            spawn_points: level.spawns().iter().map(|spawn| SpawnPoint { position: spawn.feet.into() }).collect(),
            fingerprint: format!("{:016x}", level.world().fingerprint()),
            taken: rows(true),
            not_taken: rows(false),
        }
    }

    fn to_text(&self) -> String {
        let [[left, top], [right, bottom]] = self.bounds;
        let mut lines = Vec::new();
        for (label, names) in [("levels", self.level_names), ("left out", self.levels_left_out)] {
            if !names.is_empty() {
                let escaped: Vec<_> = names.iter().map(|name| name.escape_debug().to_string()).collect();
                lines.push((label, format!("{}: {}", names.len(), escaped.join(", "))));
            }
        }
        let sources = match self.solid_objects + self.solid_cells {
            0 => String::new(),
            _ => format!(", from {} and {}", counted(self.solid_objects, "object"), counted(self.solid_cells, "cell")),
        };
        lines.extend([
            ("solids", format!("{}{sources}", self.solids)),
            ("bounds", format!("({left}, {top}) to ({right}, {bottom})")),
            ("size", format!("{:.0} by {:.0} px", right - left, bottom - top)),
            ("spawns", self.spawns.to_string()),
            ("fingerprint", self.fingerprint.clone()),
        ]);
        for (heading, role) in
            [("solid", "solid"), ("one-way", "one_way"), ("spawn", "spawn"), ("not taken", "ignored")]
        {
            let rows = self.taken.iter().chain(&self.not_taken).filter(|row| row.role == role);
            lines.extend(rows.enumerate().map(|(index, row)| (if index == 0 { heading } else { "" }, row.to_text())));
        }
        labelled(lines)
    }
}

impl<'a> Row<'a> {
    fn of(item: &'a Item) -> Self {
        let kind = if item.kind == ItemKind::Cell { "cell" } else { "object" };
        let role = match item.role {
            ItemRole::Solid => "solid",
            ItemRole::OneWay => "one_way",
            ItemRole::Spawn => "spawn",
            _ => "ignored",
        };
        Self { layer: &item.layer, name: &item.name, kind, role, count: item.count }
    }

    fn to_text(&self) -> String {
        let name = if self.name.is_empty() { String::new() } else { format!(" {:?}", self.name) };
        format!("{}{name} in {:?}", counted(self.count, self.kind), self.layer)
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
