//! The report in words.

use super::{Area, Entry, Report};
use crate::check::Args;
use crate::check::faults::Kind;
use crate::check::venue::{Gauge, Terrain};

impl Report {
    pub(in crate::check) fn to_text(&self, args: &Args, gauge: &Gauge, terrain: &dyn Terrain) -> String {
        let mut lines = Vec::new();
        for (number, entry) in (1..).zip(&self.faults) {
            lines.push(format!("{number:>2}  {}", entry.headline(gauge)));
            lines.push(format!("    {}", entry.description));
            lines.extend(entry.scenario.iter().map(|file| format!("    surefoot trace {}", for_a_shell(file))));
            lines.push(String::new());
        }
        for area in &self.one_way_areas {
            lines.push(format!(
                "note      No way back from the area around {}. It is too large for a trap.",
                area.place(gauge)
            ));
        }
        let [width, height, jump] = [gauge.width, gauge.height, gauge.jump_height].map(|length| gauge.length(length));
        let kicks = match (gauge.kicks, gauge.is_2d) {
            (0, _) => "",
            (_, true) => " and off walls",
            (_, false) => " and in the air",
        };
        let ending = if self.complete { "" } else { ", when the budget ran out" };
        let source = if terrain.names_spawns() { "named by the level" } else { "guessed, since the level names none" };
        lines.extend([
            format!("spawns    {}, {source}", terrain.spawns().len()),
            format!("player    {}, {width} wide and {height} tall, jumps {jump}{kicks}", args.controller().name()),
            format!(
                "coverage  {:.0}% of the ground, in {}{ending}",
                100.0 * self.coverage,
                counted(self.places, "place")
            ),
            format!("faults    {}", self.tally()),
        ]);
        lines.join("\n")
    }

    fn tally(&self) -> String {
        let kinds = self.faults.chunk_by(|a, b| a.kind == b.kind);
        let mut counts: Vec<_> = kinds.map(|alike| format!("{} {}", alike.len(), words_for(alike[0].kind))).collect();
        counts.extend((self.faults_left_out > 0).then(|| format!("and {} more", self.faults_left_out)));
        if counts.is_empty() { "none found".to_owned() } else { counts.join(", ") }
    }
}

impl Entry {
    pub(super) fn headline(&self, gauge: &Gauge) -> String {
        let near = self.near.as_ref().map(|name| format!(", near {name:?}")).unwrap_or_default();
        format!("{} at {}{near}", words_for(self.kind), self.area.place(gauge))
    }
}

impl Area {
    fn place(&self, gauge: &Gauge) -> String {
        let (digits, scale) = if gauge.is_2d { (0, 1.0) } else { (1, 10.0) };
        // Adding zero turns -0 into 0.
        let number = |part: &f32| format!("{:.digits$}", (part * scale).round() / scale + 0.0);
        format!("({})", self.position.iter().map(number).collect::<Vec<_>>().join(", "))
    }
}

fn words_for(kind: Kind) -> &'static str {
    match kind {
        Kind::SpawnInSolid => "spawn in solid",
        Kind::FallOut => "fall out",
        Kind::Stuck => "stuck",
    }
}

fn for_a_shell(file: &str) -> String {
    if file.contains(' ') { format!("\"{file}\"") } else { file.to_owned() }
}

pub(in crate::check) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
