use std::ops::RangeInclusive;

/// What a float stands for, which decides how it is quantised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Position,
    Velocity,
    Angle,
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
    pub(crate) interpolated: bool,
    /// One of the two words of a 64-bit integer.
    pub(crate) is_half: bool,
    /// The word and the value that it must have for this field to exist.
    pub(crate) condition: Option<(usize, u32)>,
}

impl Field {
    /// A field called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { path: name.into(), ..Self::default() }
    }

    /// Sets the width of an integer, a [`range`](Self::range), an [`angle`](Self::angle) or a velocity.
    pub fn bits(self, bits: u32) -> Self {
        Self { bits: Some(bits), ..self }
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

    /// Quantises within `range`, in 12 bits by default.
    pub fn range(self, range: RangeInclusive<f32>) -> Self {
        Self { meaning: Some(Meaning::Range(*range.start(), *range.end())), ..self }
    }

    /// Keeps the field from everyone but the owner. Others read zero, `false`, `None` or the first variant.
    pub fn owner_only(self) -> Self {
        Self { owner_only: true, ..self }
    }

    /// Blends numbers between snapshots, where they would otherwise jump from one to the next.
    pub fn interpolate(self) -> Self {
        Self { interpolated: true, ..self }
    }

    /// Places this field inside `parent`, whose path and options it inherits.
    pub fn within(self, parent: &Field) -> Self {
        let dot = if parent.path.is_empty() || self.path.is_empty() { "" } else { "." };
        Self {
            path: format!("{}{dot}{}", parent.path, self.path),
            meaning: self.meaning.or(parent.meaning),
            bits: self.bits.or(parent.bits),
            // A newtype has no name of its own, and stands for the same axis as its parent.
            axis: if self.path.is_empty() { parent.axis } else { self.axis },
            owner_only: self.owner_only || parent.owner_only,
            interpolated: self.interpolated || parent.interpolated,
            is_half: false,
            condition: self.condition.or(parent.condition),
        }
    }

    pub(crate) fn component(&self, axis: usize) -> Self {
        Self { axis: Some(axis), ..Self::new(["x", "y", "z"][axis]).within(self) }
    }

    pub(crate) fn element(&self, index: usize) -> Self {
        Self { path: format!("{}[{index}]", self.path), axis: Some(index), ..self.clone() }
    }

    /// The same field without the options that are meant for numbers.
    pub(crate) fn plain(&self) -> Self {
        Self { meaning: None, bits: None, interpolated: false, ..self.clone() }
    }
}
