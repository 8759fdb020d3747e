use crate::bits::{mask, sign_extend};
use crate::{BitReader, BitWriter, ReadError};

/// One bit stands for this many unchanged columns.
const GROUP: usize = 8;
/// Up to this width, a size class would cost more than it saves.
const PLAIN_UP_TO: u32 = 6;
const CLASS_BITS: u32 = 2;

/// The widths of a row of integers, and how the row is written as its difference from a baseline.
///
/// Every slice that its methods take has [`columns`](Self::columns) elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    widths: Vec<u32>,
}

impl Layout {
    pub(crate) fn new(widths: Vec<u32>) -> Self {
        Self { widths }
    }

    /// How many integers a row has.
    pub fn columns(&self) -> usize {
        self.widths.len()
    }

    /// The sum of the widths: the bits of information in a row.
    pub fn plain_bits(&self) -> usize {
        self.widths.iter().sum::<u32>() as usize
    }

    /// The most bits that [`write`](Self::write) can take.
    pub fn max_bits(&self) -> usize {
        let classes = self.widths.iter().filter(|&&width| width > PLAIN_UP_TO).count() * CLASS_BITS as usize;
        self.columns().div_ceil(GROUP) + self.columns() + classes + self.plain_bits()
    }

    /// Writes `row` for a reader who has `baseline`. Eight unchanged columns cost one bit.
    #[inline]
    pub fn write(&self, baseline: &[u32], row: &[u32], out: &mut BitWriter<'_>) {
        for ((widths, baseline), row) in self.widths.chunks(GROUP).zip(baseline.chunks(GROUP)).zip(row.chunks(GROUP)) {
            let mut changed = baseline.iter().zip(row).rfold(0, |bits, (old, new)| bits << 1 | u32::from(old != new));
            if changed == 0 {
                out.write_bool(false);
                continue;
            }
            out.write(changed << 1 | 1, widths.len() as u32 + 1);
            while changed != 0 {
                let column = changed.trailing_zeros() as usize;
                write_change(baseline[column], row[column], widths[column], out);
                changed &= changed - 1;
            }
        }
    }

    /// Turns `row` from the baseline into the row that was written. After an error it holds a mix of both.
    pub fn read(&self, row: &mut [u32], input: &mut BitReader<'_>) -> Result<(), ReadError> {
        for (widths, row) in self.widths.chunks(GROUP).zip(row.chunks_mut(GROUP)) {
            let mut changed = if input.read_bool()? { input.read(widths.len() as u32)? } else { 0 };
            while changed != 0 {
                let column = changed.trailing_zeros() as usize;
                row[column] = read_change(row[column], widths[column], input)?;
                changed &= changed - 1;
            }
        }
        Ok(())
    }
}

/// The four size classes hold a quarter, a half, three quarters and all of the width.
#[inline]
fn class_width(class: u32, width: u32) -> u32 {
    width * (class + 1) / 4
}

#[inline]
fn write_change(old: u32, new: u32, width: u32, out: &mut BitWriter<'_>) {
    match width {
        // A single bit that changed can only have flipped.
        1 => {}
        2..=PLAIN_UP_TO => out.write(new, width),
        _ => {
            // Wrapping at the width makes an angle's step across the seam a small one.
            let step = sign_extend(new.wrapping_sub(old), width);
            let needed = 33 - (step ^ (step >> 31)).leading_zeros();
            let class = (0..3).map(|class| u32::from(needed > class_width(class, width))).sum();
            out.write(class, CLASS_BITS);
            out.write(step as u32, class_width(class, width));
        }
    }
}

#[inline]
fn read_change(old: u32, width: u32, input: &mut BitReader<'_>) -> Result<u32, ReadError> {
    match width {
        1 => Ok(!old & 1),
        2..=PLAIN_UP_TO => input.read(width),
        _ => {
            let bits = class_width(input.read(CLASS_BITS)?, width);
            Ok(old.wrapping_add_signed(sign_extend(input.read(bits)?, bits)) & mask(width))
        }
    }
}
