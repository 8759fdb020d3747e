use glam::Vec3;

use crate::{Quantiser, SchemaError};

/// Where `position` fields may lie and how large `velocity` fields may be. Units are the game's own: metres in 3D.
///
/// This is a setting of the match and no part of a schema, so one struct serves every level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Space {
    /// The middle of the cube that holds all positions. Default: the origin.
    pub centre: Vec3,
    /// The length of the cube's side. Default: 4,096, which takes 19 bits an axis at the default resolution.
    pub size: f32,
    /// The step between positions. Default: 0.01.
    pub resolution: f32,
    /// The largest speed along one axis, in units a second. Default: 100.
    pub max_speed: f32,
}

impl Default for Space {
    fn default() -> Self {
        Self { centre: Vec3::ZERO, size: 4096.0, resolution: 0.01, max_speed: 100.0 }
    }
}

impl Space {
    /// Moves the cube of positions.
    #[must_use]
    pub fn centred_on(self, centre: impl Into<Vec3>) -> Self {
        Self { centre: centre.into(), ..self }
    }

    /// Changes the side of the cube of positions. Doubling it costs at most one bit an axis.
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// The quantisers of a position's x, y and z.
    pub fn position(&self) -> Result<[Quantiser; 3], SchemaError> {
        positive("space.size", self.size)?;
        positive("space.resolution", self.resolution)?;
        let steps = (f64::from(self.size) / f64::from(self.resolution)).round();
        if !(1.0..=f64::from(u32::MAX)).contains(&steps) {
            let problem = format!("is {}, but must divide {} into 1 to 2^32 - 1 steps", self.resolution, self.size);
            return Err(SchemaError::new("space.resolution", problem));
        }
        let half = f64::from(self.size) / 2.0;
        let axis = |centre: f32| {
            Quantiser::linear(f64::from(centre) - half, f64::from(centre) + half, steps as u32).map_err(|_| {
                SchemaError::new("space.centre", format!("is {}, but the cube must be finite", self.centre))
            })
        };
        Ok([axis(self.centre.x)?, axis(self.centre.y)?, axis(self.centre.z)?])
    }

    /// The quantiser of one axis of a velocity, in 2 to 32 bits.
    pub fn velocity(&self, bits: u32) -> Result<Quantiser, SchemaError> {
        positive("space.max_speed", self.max_speed)?;
        Quantiser::range(-self.max_speed..=self.max_speed, bits)
    }
}

fn positive(name: &str, value: f32) -> Result<(), SchemaError> {
    if value.is_finite() && value > 0.0 {
        return Ok(());
    }
    Err(SchemaError::new(name, format!("is {value}, but must be finite and above 0")))
}
