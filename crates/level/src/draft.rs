//! What every format's reader fills in: geometry in the file's units goes in, solids in metres come out.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use surefoot_collide::{MAX_COORDINATE, Shape, Solid, Tag};

use crate::LoadErrorKind::{Malformed, TooLarge};
use crate::error::Fault;
use crate::limits::Budget;
use crate::{LoadOptions, Spawn, limits, names};

pub(crate) type NamedSolid = (Arc<str>, Solid);

pub(crate) struct Draft {
    scale: f64,
    triggers: u64,
    trigger_work: Budget,
    pub(crate) solids: Vec<NamedSolid>,
    pub(crate) spawns: Vec<Spawn>,
}

impl Draft {
    pub(crate) fn new(options: &LoadOptions) -> Self {
        let trigger_work = limits::TRIGGER_WORK.budget();
        Self { scale: options.scale, triggers: 0, trigger_work, solids: Vec::new(), spawns: Vec::new() }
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
        let points = vertices.len();
        let shape = Shape::mesh(vertices, triangles).map_err(|error| Malformed.because(error))?;
        let tag = surface.unwrap_or(Tag::NONE);
        let solid = if names::marks_trigger(&name) {
            Solid::new(self.fill(shape, points)?).as_trigger(tag)
        } else {
            Solid::new(shape).with_surface(tag)
        };
        self.add_solid(name, solid);
        Ok(())
    }

    /// A volume needs an inside, so it is the hull of its mesh. A flat one, such as a finishing line, stays as it is.
    fn fill(&mut self, mesh: Shape, points: usize) -> Result<Shape, Fault> {
        self.triggers += 1;
        limits::TRIGGERS.check(self.triggers)?;
        limits::TRIGGER_TRIANGLES.check(mesh.triangles().count() as u64)?;
        self.trigger_work.spend(limits::hull_work(points))?;
        Ok(Shape::hull(mesh.triangles().flatten()).unwrap_or(mesh))
    }

    pub(crate) fn add_spawn(&mut self, position: DVec3, yaw: f32) -> Result<(), Fault> {
        if !yaw.is_finite() {
            return Err(Malformed.because(format_args!("a spawn's yaw is {yaw}")));
        }
        self.spawns.push(Spawn::new(self.to_metres(position)?, yaw));
        Ok(())
    }

    pub(crate) fn to_metres(&self, point: DVec3) -> Result<Vec3, Fault> {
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
