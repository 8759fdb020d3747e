//! `surefoot inspect`: what the loader found in a level.

mod planar;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use surefoot::level::Level;
use surefoot_games::command_line::{MapArgs, is_2d, open_level, wrong_usage};

use crate::picture;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An .obj, .gltf, .glb, .map, .tmx or .ldtk file, or `course` or `course2d` for a built-in course
    level: PathBuf,
    /// Multiplies a 3D level: 0.01 for a mesh in centimetres, 1.25 for a .map at 32 units a metre and not 40 [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    scale: Option<f64>,
    #[command(flatten)]
    map: MapArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Draw the level with its spawns
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    triangles: usize,
    solids: usize,
    /// How many of the solids are volumes that block nothing.
    triggers: usize,
    bounds: [[f32; 3]; 2],
    spawns: usize,
    spawn_points: Vec<SpawnPoint>,
    /// In hexadecimal, because many JSON readers round a number this large.
    fingerprint: String,
}

#[derive(Serialize)]
struct SpawnPoint {
    position: [f32; 3],
    yaw: f32,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if is_2d(&args.level) {
        return match args.scale {
            Some(_) => Err(wrong_usage("--scale is for 3D levels; a 2D level is in its own pixels")),
            None => planar::run(args),
        };
    }
    args.map.refuse_any()?;
    let level = open_level(&args.level, args.scale)?;
    if let Some(file) = &args.picture {
        picture::save(&level, &[], file)?;
    }
    let report = Report::of(&level);
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_text() };
    writeln!(io::stdout(), "{text}")?;
    if level.spawns().is_empty() {
        eprintln!("warning: a player 1.8 m tall has nowhere to stand; check that +Y is up, and try --scale");
    }
    Ok(())
}

impl Report {
    fn of(level: &Level) -> Self {
        let spawns = level.spawns();
        Self {
            triangles: level.triangle_count(),
            solids: level.solids().len(),
            triggers: level.solids().filter(|(_, solid)| solid.is_trigger()).count(),
            bounds: [level.bounds().min, level.bounds().max].map(Into::into),
            spawns: spawns.len(),
            spawn_points: spawns.iter().map(|s| SpawnPoint { position: s.position.into(), yaw: s.yaw }).collect(),
            fingerprint: format!("{:016x}", level.world().fingerprint()),
        }
    }

    fn to_text(&self) -> String {
        let [min, max] = self.bounds;
        let point = |[x, y, z]: [f32; 3]| format!("({x:.2}, {y:.2}, {z:.2})").replace("-0.00", "0.00");
        let [width, height, depth] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        labelled([
            ("triangles", self.triangles.to_string()),
            ("solids", self.solids.to_string()),
            ("triggers", self.triggers.to_string()),
            ("bounds", format!("{} to {}", point(min), point(max))),
            ("size", format!("{width:.1} by {depth:.1} m, {height:.1} m high")),
            ("spawns", self.spawns.to_string()),
            ("fingerprint", self.fingerprint.clone()),
        ])
    }
}

fn labelled<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
    rows.into_iter().map(|(label, value)| format!("{label:<12} {value}")).collect::<Vec<_>>().join("\n")
}
