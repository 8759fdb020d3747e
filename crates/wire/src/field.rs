use std::ops::RangeInclusive;

use crate::limits::Limits;

/// What a float stands for, which decides how it is quantised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Position,
    Velocity,
    Angle,
    Rotation,
    Range(f32, f32),
}

/// The name of a field, and how players other than its owner get it. Without options they get it exactly.
///
/// Options on a vector, an array, an `Option` or a struct apply to everything inside that does not say otherwise.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Field {
    pub(crate) path: String,
    pub(crate) meaning: Option<Meaning>,
    pub(crate) bits: Option<u32>,
    pub(crate) axis: Option<usize>,
    pub(crate) owner_only: bool,
    pub(crate) others_only: bool,
    pub(crate) interpolated: bool,
    pub(crate) varint: bool,
    /// Those of this field and of the fields around it, innermost first.
    pub(crate) limits: Vec<Limits>,
    /// The word and the value that it must have for this field to exist.
    pub(crate) condition: Option<(usize, u32)>,
}

impl Field {
    /// A field called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { path: name.into(), ..Self::default() }
    }

    /// Sets the width of an integer, a [`range`](Self::range), an [`angle`](Self::angle), a velocity or a rotation.
    pub fn bits(self, bits: u32) -> Self {
        Self { bits: Some(bits), ..self }
    }

    /// Writes an integer's changes as varints, which suits a wide one that moves in small steps.
    pub fn varint(self) -> Self {
        Self { varint: true, ..self }
    }

    /// Quantises a vector within the match's [`Space`](crate::Space).
    pub fn position(self) -> Self {
        Self { meaning: Some(Meaning::Position), ..self }
    }

    /// Quantises up to [`Space::max_speed`](crate::Space::max_speed), in 12 bits an axis by default.
    pub fn velocity(self) -> Self {
        Self { meaning: Some(Meaning::Velocity), ..self }
    }

    /// Quantises degrees round the circle, in 12 bits by default. Interpolation takes the short way.
    pub fn angle(self) -> Self {
        Self { meaning: Some(Meaning::Angle), ..self }
    }

    /// Quantises a `Quat`, or its x, y, z and w as `[f32; 4]`, in 2 bits and three parts of 9 bits by default.
    pub fn rotation(self) -> Self {
        Self { meaning: Some(Meaning::Rotation), ..self }
    }

    /// Quantises within `range`, in 12 bits by default.
    pub fn range(self, range: RangeInclusive<f32>) -> Self {
        Self { meaning: Some(Meaning::Range(*range.start(), *range.end())), ..self }
    }

    /// Keeps the field from everyone but the owner. Others read zero, `false`, `None` or the first variant.
    pub fn owner_only(self) -> Self {
        Self { owner_only: true, ..self }
    }

    /// Keeps the field from the owner, who reads zero, `false`, `None` or the first variant.
    pub fn others_only(self) -> Self {
        Self { others_only: true, ..self }
    }

    /// Holds the whole field back from others until a number in it is `distance` from what they have, or it rests.
    ///
    /// The unit is the field's own, and degrees for angles and rotations. See [`Throttle`](crate::Throttle).
    pub fn deadband(mut self, distance: f32) -> Self {
        self.own_limits().deadband = Some(distance);
        self
    }

    /// Lets the whole field change at most this often for others. See [`Throttle`](crate::Throttle).
    pub fn max_rate(mut self, changes_a_second: f32) -> Self {
        self.own_limits().max_rate = Some(changes_a_second);
        self
    }

    /// Blends numbers between snapshots, where they would otherwise jump from one to the next.
    pub fn interpolate(self) -> Self {
        Self { interpolated: true, ..self }
    }

    /// Places this field inside `parent`, whose path and options it inherits.
    pub fn within(self, parent: &Field) -> Self {
        let own_limits = self.limits.into_iter().map(|own| Limits { path: parent.path_of(&own.path), ..own });
        Self {
            path: parent.path_of(&self.path),
            meaning: self.meaning.or(parent.meaning),
            bits: self.bits.or(parent.bits),
            // A newtype has no name of its own, and stands for the same axis as its parent.
            axis: if self.path.is_empty() { parent.axis } else { self.axis },
            owner_only: self.owner_only || parent.owner_only,
            others_only: self.others_only || parent.others_only,
            interpolated: self.interpolated || parent.interpolated,
            varint: self.varint || parent.varint,
            limits: own_limits.chain(parent.limits.iter().cloned()).collect(),
            condition: self.condition.or(parent.condition),
        }
    }

    pub(crate) fn component(&self, axis: usize) -> Self {
        Self { axis: Some(axis), ..Self::new(["x", "y", "z", "w"][axis]).within(self) }
    }

    /// One element of this field, for an array whose length is known only at run time.
    pub fn element(&self, index: usize) -> Self {
        Self { path: format!("{}[{index}]", self.path), axis: Some(index), ..self.clone() }
    }

    /// The same field without the options that are meant for numbers.
    pub(crate) fn plain(&self) -> Self {
        Self { meaning: None, bits: None, interpolated: false, varint: false, ..self.clone() }
    }

    fn path_of(&self, child: &str) -> String {
        let dot = if self.path.is_empty() || child.is_empty() { "" } else { "." };
        format!("{}{dot}{child}", self.path)
    }

    fn own_limits(&mut self) -> &mut Limits {
        if self.limits.first().is_none_or(|limits| limits.path != self.path) {
            self.limits.insert(0, Limits { path: self.path.clone(), deadband: None, max_rate: None });
        }
        &mut self.limits[0]
    }
}
