//! What every format's reader fills in: geometry in the file's units goes in, solids in metres come out.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use surefoot_collide::{MAX_COORDINATE, Shape, Solid, Tag};

use crate::LoadErrorKind::{Malformed, TooLarge};
use crate::error::Fault;
use crate::{LoadOptions, Spawn};

pub(crate) type NamedSolid = (Arc<str>, Solid);

pub(crate) struct Draft {
    scale: f64,
    pub(crate) solids: Vec<NamedSolid>,
    pub(crate) spawns: Vec<Spawn>,
}

impl Draft {
    pub(crate) fn new(options: &LoadOptions) -> Self {
        Self { scale: options.scale, solids: Vec::new(), spawns: Vec::new() }
    }

    pub(crate) fn add_solid(&mut self, name: Arc<str>, solid: Solid) {
        self.solids.push((name, solid));
    }

    pub(crate) fn add_mesh(
        &mut self,
        name: Arc<str>,
        surface: Option<Tag>,
        vertices: impl Iterator<Item = DVec3>,
        triangles: impl ExactSizeIterator<Item = [u32; 3]>,
    ) -> Result<(), Fault> {
        if triangles.len() == 0 {
            return Ok(());
        }
        let vertices: Vec<Vec3> = vertices.map(|vertex| self.to_metres(vertex)).collect::<Result<_, _>>()?;
        let shape = Shape::mesh(vertices, triangles).map_err(|error| Malformed.because(error))?;
        self.add_solid(name, Solid::new(shape).with_surface(surface.unwrap_or(Tag::NONE)));
        Ok(())
    }

    pub(crate) fn add_spawn(&mut self, position: DVec3, yaw: f32) -> Result<(), Fault> {
        if !yaw.is_finite() {
            return Err(Malformed.because(format_args!("a spawn's yaw is {yaw}")));
        }
        self.spawns.push(Spawn::new(self.to_metres(position)?, yaw));
        Ok(())
    }

    fn to_metres(&self, point: DVec3) -> Result<Vec3, Fault> {
        if !point.is_finite() {
            return Err(Malformed.because(format_args!("the position {point} is not finite")));
        }
        let metres = point * self.scale;
        if metres.abs().cmpgt(DVec3::splat(MAX_COORDINATE.into())).any() {
            return Err(TooLarge.because(format_args!(
                "the position {:?} is more than {MAX_COORDINATE} m from the origin along an axis; is the scale right?",
                metres.to_array()
            )));
        }
        // Adding zero turns -0 into 0, so that equal levels have equal bits.
        Ok(metres.as_vec3() + Vec3::ZERO)
    }
}
