//! Moves the interpolated fields of a value: between snapshots, past the last one, and to hide a correction.

use std::array::from_fn;

use crate::Codec;
use crate::bits::{mask, sign_extend};
use crate::field::Meaning;
use crate::leaf::{Leaf, Part, Scalar};
use crate::quaternion::Quaternion;

/// An interpolated value, and its first word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blended {
    word: usize,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Float(Line),
    Rotation,
    Unsigned,
    Signed(u32),
}

/// What a float moves along.
#[derive(Clone, Copy, Debug)]
enum Line {
    Endless,
    Bounded(f32, f32),
    Circle,
}

impl Codec {
    /// Moves the interpolated fields of `words` towards `next` by `fraction`, from 0 to 1. The others stay.
    pub fn blend(&self, words: &mut [u32], next: &[u32], fraction: f32) {
        let fraction = f64::from(fraction);
        let mix = |from: f64, to: f64| (from + (to - from) * fraction).round();
        for blended @ &Blended { word, kind } in &self.blended {
            if !self.moves(blended, words, next) {
                continue;
            }
            let (from, to) = (words[word], next[word]);
            match kind {
                // The owner's exact value may lie outside the range, and is shown as it is.
                Kind::Float(Line::Bounded(..)) => Line::Endless.approach(&mut words[word], to, fraction),
                Kind::Float(line) => line.approach(&mut words[word], to, fraction),
                Kind::Rotation => turn_towards(&mut words[word..], &next[word..], fraction),
                Kind::Unsigned => words[word] = mix(from.into(), to.into()) as u32,
                Kind::Signed(bits) => {
                    let mixed = mix(sign_extend(from, bits).into(), sign_extend(to, bits).into());
                    words[word] = mixed as i32 as u32 & mask(bits);
                }
            }
        }
    }

    /// Carries the interpolated floats and rotations of `words` on, by `beyond` times their change since `earlier`.
    ///
    /// Angles go the short way and wrap, a `range` is never left, and integers stay.
    pub fn extrapolate(&self, words: &mut [u32], earlier: &[u32], beyond: f32) {
        let fraction = -f64::from(beyond);
        for blended @ &Blended { word, kind } in &self.blended {
            match kind {
                _ if !self.moves(blended, words, earlier) => {}
                Kind::Float(line) => line.approach(&mut words[word], earlier[word], fraction),
                Kind::Rotation => turn_towards(&mut words[word..], &earlier[word..], fraction),
                Kind::Unsigned | Kind::Signed(_) => {}
            }
        }
    }

    /// Adds what would make `to` look like `from` to `offsets`, which has a float for each word and starts as zeros.
    ///
    /// Only interpolated floats and rotations that both values have count, and only where the difference is finite.
    /// Scale all of `offsets` towards zero to fade them.
    pub fn add_offsets(&self, offsets: &mut [f32], from: &[u32], to: &[u32]) {
        for blended @ &Blended { word, kind } in &self.blended {
            match kind {
                _ if !self.moves(blended, from, to) => {}
                Kind::Float(line) => {
                    let sum = offsets[word] + line.difference(to[word], from[word]) as f32;
                    if sum.is_finite() {
                        offsets[word] = sum;
                    }
                }
                Kind::Rotation => add_turn(&mut offsets[word..], &from[word..], &to[word..]),
                Kind::Unsigned | Kind::Signed(_) => {}
            }
        }
    }

    /// Moves `words` by `share` of what [`add_offsets`](Self::add_offsets) gathered. A zero leaves the bits alone.
    pub fn apply_offsets(&self, words: &mut [u32], offsets: &[f32], share: f32) {
        for blended @ &Blended { word, kind } in &self.blended {
            let is_zero = offsets[blended.words()].iter().all(|offset| offset * share == 0.0);
            match kind {
                _ if is_zero || !self.schema().is_present(word, words) => {}
                Kind::Float(line) => line.shift(&mut words[word], f64::from(offsets[word]) * f64::from(share)),
                Kind::Rotation => {
                    if let Some((turn, rotation)) =
                        turn_of(&offsets[word..], share).zip(Quaternion::load(&words[word..]))
                    {
                        turn.after(rotation).store(&mut words[word..]);
                    }
                }
                Kind::Unsigned | Kind::Signed(_) => {}
            }
        }
    }

    fn moves(&self, blended: &Blended, from: &[u32], to: &[u32]) -> bool {
        let is_present = |words| self.schema().is_present(blended.word, words);
        blended.words().any(|word| from[word] != to[word]) && is_present(from) && is_present(to)
    }
}

impl Blended {
    pub(crate) fn all(leaves: &[Leaf]) -> Vec<Self> {
        let interpolated = leaves.iter().enumerate().filter(|(_, leaf)| leaf.field.interpolated);
        interpolated.filter_map(|(word, leaf)| Some(Self { word, kind: Kind::of(leaf)? })).collect()
    }

    fn words(&self) -> std::ops::Range<usize> {
        self.word..self.word + if matches!(self.kind, Kind::Rotation) { 4 } else { 1 }
    }
}

impl Kind {
    fn of(leaf: &Leaf) -> Option<Self> {
        match (leaf.part, &leaf.scalar, leaf.field.meaning) {
            (Part::Quaternion(0), ..) => Some(Self::Rotation),
            (Part::Whole, Scalar::Float, Some(Meaning::Angle)) => Some(Self::Float(Line::Circle)),
            (Part::Whole, Scalar::Float, Some(Meaning::Range(min, max))) => Some(Self::Float(Line::Bounded(min, max))),
            (Part::Whole, Scalar::Float, _) => Some(Self::Float(Line::Endless)),
            (Part::Whole, Scalar::Unsigned(_), _) => Some(Self::Unsigned),
            (Part::Whole, &Scalar::Signed(bits), _) => Some(Self::Signed(bits)),
            _ => None,
        }
    }
}

impl Line {
    fn difference(self, from: u32, to: u32) -> f64 {
        let straight = f64::from(f32::from_bits(to)) - f64::from(f32::from_bits(from));
        if matches!(self, Self::Circle) { wrap_degrees(straight) } else { straight }
    }

    fn approach(self, word: &mut u32, target: u32, fraction: f64) {
        self.shift(word, self.difference(*word, target) * fraction);
    }

    /// Leaves the word alone if the result would not be finite.
    fn shift(self, word: &mut u32, distance: f64) {
        let moved = f64::from(f32::from_bits(*word)) + distance;
        let placed = match self {
            Self::Endless => moved as f32,
            Self::Bounded(min, max) => (moved as f32).clamp(min, max),
            Self::Circle => wrap_degrees(moved) as f32,
        };
        if moved.is_finite() && placed.is_finite() {
            *word = placed.to_bits();
        }
    }
}

fn wrap_degrees(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

fn turn_towards(words: &mut [u32], target: &[u32], fraction: f64) {
    let ends = Quaternion::load(words).zip(Quaternion::load(target));
    if let Some(turned) = ends.and_then(|(from, to)| from.nlerp(to, fraction)) {
        turned.store(words);
    }
}

/// A rotation's offsets are a turn less the identity. A plain difference of quaternions would point the wrong way
/// once the value changed sign, as it may at any time.
fn turn_of(offsets: &[f32], share: f32) -> Option<Quaternion> {
    Quaternion(from_fn(|axis| Quaternion::IDENTITY.0[axis] + f64::from(offsets[axis] * share))).normalised()
}

fn add_turn(offsets: &mut [f32], from: &[u32], to: &[u32]) {
    if let (Some(earlier), Some(from), Some(to)) = (turn_of(offsets, 1.0), Quaternion::load(from), Quaternion::load(to))
    {
        let turn = earlier.after(from.after(to.inverse())).aligned_with(Quaternion::IDENTITY);
        offsets[..4].copy_from_slice(&from_fn::<_, 4, _>(|axis| (turn.0[axis] - Quaternion::IDENTITY.0[axis]) as f32));
    }
}
