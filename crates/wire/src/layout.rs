use crate::bits::{mask, sign_extend};
use crate::{BitReader, BitWriter, ReadError};

/// One bit stands for this many unchanged columns.
const GROUP: usize = 8;
/// Up to this width, a size class would cost more than it saves.
const PLAIN_UP_TO: u32 = 6;
const CLASS_BITS: u32 = 2;
const VARINT_GROUP: u32 = 4;

/// The widths of a row of integers, and how the row is written as its difference from a baseline.
///
/// Every slice that its methods take has [`columns`](Self::columns) elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    forms: Vec<Form>,
}

/// How a change in one column is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    width: u32,
    varint: bool,
    /// Of each size class: its bits, and the least step, or complement of one, that is too large for it.
    classes: [u8; 4],
    limits: [u32; 3],
}

impl Layout {
    pub(crate) fn new(forms: Vec<Form>) -> Self {
        Self { forms }
    }

    /// How many integers a row has.
    pub fn columns(&self) -> usize {
        self.forms.len()
    }

    /// The sum of the widths: the bits of information in a row.
    pub fn plain_bits(&self) -> usize {
        self.forms.iter().map(|form| form.width as usize).sum()
    }

    /// The most bits that [`write`](Self::write) can take.
    pub fn max_bits(&self) -> usize {
        let changes: usize = self.forms.iter().map(|form| form.max_bits() as usize).sum();
        self.columns().div_ceil(GROUP) + self.columns() + changes
    }

    /// Writes `row` for a reader who has `baseline`. Eight unchanged columns cost one bit.
    #[inline]
    pub fn write(&self, baseline: &[u32], row: &[u32], out: &mut BitWriter<'_>) {
        for ((forms, baseline), row) in self.forms.chunks(GROUP).zip(baseline.chunks(GROUP)).zip(row.chunks(GROUP)) {
            let mut changed = differences(baseline, row);
            if changed == 0 {
                out.write_bool(false);
                continue;
            }
            out.write(changed << 1 | 1, forms.len() as u32 + 1);
            while changed != 0 {
                let column = changed.trailing_zeros() as usize;
                forms[column].write(baseline[column], row[column], out);
                changed &= changed - 1;
            }
        }
    }

    /// Turns `row` from the baseline into the row that was written. After an error it holds a mix of both.
    pub fn read(&self, row: &mut [u32], input: &mut BitReader<'_>) -> Result<(), ReadError> {
        for (forms, row) in self.forms.chunks(GROUP).zip(row.chunks_mut(GROUP)) {
            let mut changed = if input.read_bool()? { input.read(forms.len() as u32)? } else { 0 };
            while changed != 0 {
                let column = changed.trailing_zeros() as usize;
                row[column] = forms[column].read(row[column], input)?;
                changed &= changed - 1;
            }
        }
        Ok(())
    }
}

/// A bit for each column of a group that differs.
#[inline]
fn differences(baseline: &[u32], row: &[u32]) -> u32 {
    let of_four =
        |old: &[u32; 4], new: &[u32; 4]| (0..4).fold(0, |bits, at| bits | u32::from(old[at] != new[at]) << at);
    // From either end, overlapping if they must, in two comparisons of a fixed size.
    match (baseline.first_chunk().zip(row.first_chunk()), baseline.last_chunk().zip(row.last_chunk())) {
        (Some(first), Some(last)) => of_four(first.0, first.1) | of_four(last.0, last.1) << (row.len() - 4),
        _ => baseline.iter().zip(row).rfold(0, |bits, (old, new)| bits << 1 | u32::from(old != new)),
    }
}

/// Wrapping at the width makes an angle's step across the seam a small one.
#[inline]
fn wrapped_step(old: u32, new: u32, width: u32) -> i32 {
    sign_extend(new.wrapping_sub(old), width)
}

impl Form {
    /// The four size classes hold a quarter, a half, three quarters and all of the width.
    pub(crate) fn new(width: u32, varint: bool) -> Self {
        let classes = [1, 2, 3, 4].map(|quarters| (width * quarters / 4) as u8);
        Self { width, varint, classes, limits: std::array::from_fn(|class| 1 << classes[class] >> 1) }
    }

    fn max_bits(&self) -> u32 {
        match self.width {
            1 => 0,
            width if self.varint => width.div_ceil(VARINT_GROUP) * (VARINT_GROUP + 1),
            width @ 2..=PLAIN_UP_TO => width,
            width => CLASS_BITS + width,
        }
    }

    #[inline]
    fn write(&self, old: u32, new: u32, out: &mut BitWriter<'_>) {
        match self.width {
            // A single bit that changed can only have flipped.
            1 => {}
            width if self.varint => write_varint_change(old, new, width, out),
            width @ 2..=PLAIN_UP_TO => out.write(new, width),
            width => {
                let step = wrapped_step(old, new, width);
                let class =
                    self.limits.iter().map(|&limit| u32::from((step ^ (step >> 31)) as u32 >= limit)).sum::<u32>();
                let bits = self.classes[class as usize].into();
                out.write_wide(u64::from(step as u32 & mask(bits)) << CLASS_BITS | u64::from(class), CLASS_BITS + bits);
            }
        }
    }

    #[inline]
    fn read(&self, old: u32, input: &mut BitReader<'_>) -> Result<u32, ReadError> {
        match self.width {
            1 => Ok(!old & 1),
            width if self.varint => Ok(old.wrapping_add(input.read_signed_varint(VARINT_GROUP)? as u32) & mask(width)),
            width @ 2..=PLAIN_UP_TO => input.read(width),
            width => {
                let bits = self.classes[input.read(CLASS_BITS)? as usize].into();
                Ok(old.wrapping_add_signed(sign_extend(input.read(bits)?, bits)) & mask(width))
            }
        }
    }
}

/// Out of line, so that the loop over ordinary columns stays small.
#[cold]
fn write_varint_change(old: u32, new: u32, width: u32, out: &mut BitWriter<'_>) {
    out.write_signed_varint(wrapped_step(old, new, width).into(), VARINT_GROUP);
}
