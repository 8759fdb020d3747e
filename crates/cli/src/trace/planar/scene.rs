//! A 2D scenario's level.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use surefoot::collide::{Path2d, Shape2d, Solid2d, Tag, World2d};
use surefoot::level::{Level2d, LoadOptions2d};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LevelSource {
    solids: Option<Vec<SolidSource>>,
    /// Relative to the scenario.
    file: Option<PathBuf>,
    #[serde(default)]
    solid: Vec<String>,
    #[serde(default)]
    one_way: Vec<String>,
    spawn: Option<String>,
    ldtk_level: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolidSource {
    #[serde(rename = "box")]
    rectangle: Option<Rectangle>,
    circle: Option<Circle>,
    polygon: Option<Points>,
    segment: Option<Points>,
    #[serde(default)]
    surface: String,
    one_way: Option<[f32; 2]>,
    #[serde(default)]
    dynamic: bool,
    velocity: Option<[f32; 2]>,
    /// Degrees a second about its centre.
    spin: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rectangle {
    #[serde(default)]
    center: [f32; 2],
    size: [f32; 2],
    #[serde(default)]
    angle: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Circle {
    #[serde(default)]
    center: [f32; 2],
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Points {
    points: Vec<[f32; 2]>,
}

impl LevelSource {
    pub(super) fn build(self, folder: &Path) -> Result<World2d> {
        let mut options = LoadOptions2d::default();
        (options.solid, options.one_way) = (self.solid, self.one_way);
        (options.spawn, options.level) = (self.spawn, self.ldtk_level);
        let is_plain = options == LoadOptions2d::default();
        match (self.solids, self.file) {
            (Some(solids), None) => {
                ensure!(is_plain, "level.solid, one_way, spawn and ldtk_level are for a `file`");
                let solids = (0..)
                    .zip(solids)
                    .map(|(index, solid)| solid.build().with_context(|| format!("level.solids[{index}]")));
                World2d::new(solids.collect::<Result<Vec<Solid2d>>>()?).context("level")
            }
            (None, Some(file)) if is_plain && file == Path::new("course2d") => Ok(Level2d::course().into_world()),
            (None, Some(file)) => Ok(Level2d::load(folder.join(file), &options).context("level.file")?.into_world()),
            _ => bail!("level needs either `solids` or a `file`"),
        }
    }
}

impl SolidSource {
    fn build(self) -> Result<Solid2d> {
        ensure!(
            self.spin.is_none() || self.rectangle.is_some() || self.circle.is_some(),
            "only a box or a circle can spin"
        );
        let mut solid = match (self.rectangle, self.circle, self.polygon, self.segment) {
            (Some(Rectangle { center, size, angle }), None, None, None) => {
                Solid2d::new(Shape2d::rectangle(size)?).at(center).turned(angle)
            }
            (None, Some(Circle { center, radius }), None, None) => Solid2d::new(Shape2d::circle(radius)?).at(center),
            (None, None, Some(Points { points }), None) => Solid2d::new(Shape2d::polygon(points)?),
            (None, None, None, Some(Points { points })) => Solid2d::new(Shape2d::polyline(points)?),
            _ => bail!("a solid needs one of `box`, `circle`, `polygon` and `segment`"),
        };
        if self.velocity.is_some() || self.spin.is_some() {
            solid = solid.on_path(Path2d::steady(self.velocity.unwrap_or_default(), self.spin.unwrap_or(0.0)));
        }
        if let Some(normal) = self.one_way {
            solid = solid.one_way(normal);
        }
        Ok(if self.dynamic { solid.dynamic() } else { solid }.with_surface(Tag::new(&self.surface)))
    }
}
