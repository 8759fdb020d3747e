//! A scenario's level.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use surefoot::collide::{self, Rotation, Shape, Solid, Tag, World};
use surefoot::level::{Level, LoadOptions};
use surefoot_games::command_line::COURSE;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LevelSource {
    solids: Option<Vec<SolidSource>>,
    /// Relative to the scenario.
    file: Option<PathBuf>,
    scale: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolidSource {
    #[serde(rename = "box")]
    cuboid: Option<Cuboid>,
    mesh: Option<Mesh>,
    #[serde(default)]
    surface: String,
    /// Makes it a volume with this tag.
    trigger: Option<String>,
    velocity: Option<[f32; 3]>,
    /// Degrees a second about the vertical through its centre.
    spin: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cuboid {
    #[serde(default)]
    center: [f32; 3],
    size: [f32; 3],
    #[serde(default)]
    yaw: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mesh {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl LevelSource {
    pub(super) fn build(self, folder: &Path) -> Result<World> {
        match self {
            Self { solids: Some(solids), file: None, scale: None } => {
                let build = |(index, solid): (usize, SolidSource)| {
                    solid.build().with_context(|| format!("level.solids[{index}]"))
                };
                let solids = solids.into_iter().enumerate().map(build).collect::<Result<Vec<Solid>>>()?;
                World::new(solids).context("level")
            }
            Self { solids: None, file: Some(file), scale: None } if file == Path::new(COURSE) => {
                Ok(Level::course().into_world())
            }
            Self { solids: None, file: Some(file), scale } => {
                let options = scale.into_iter().fold(LoadOptions::default(), LoadOptions::with_scale);
                Ok(Level::load(folder.join(file), &options).context("level.file")?.into_world())
            }
            _ => bail!("level needs either `solids`, or a `file` with an optional `scale`"),
        }
    }
}

impl SolidSource {
    fn build(self) -> Result<Solid> {
        ensure!(self.spin.is_none() || self.mesh.is_none(), "only a box can spin: a mesh has no centre");
        let mut solid = match (self.cuboid, self.mesh) {
            (Some(Cuboid { center, size, yaw }), None) => {
                Solid::new(Shape::cuboid(size)?).at(center).turned(Rotation::yaw(yaw))
            }
            (None, Some(Mesh { vertices, triangles })) => Solid::new(Shape::mesh(vertices, triangles)?),
            _ => bail!("a solid needs either a `box` or a `mesh`"),
        };
        if self.velocity.is_some() || self.spin.is_some() {
            solid = solid.on_path(collide::Path::steady(
                self.velocity.unwrap_or_default(),
                [0.0, self.spin.unwrap_or(0.0), 0.0],
            ));
        }
        Ok(match self.trigger {
            Some(tag) => solid.as_trigger(Tag::new(&tag)),
            None => solid.with_surface(Tag::new(&self.surface)),
        })
    }
}
