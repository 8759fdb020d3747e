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

/// How a change in one column is written, and the column's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A single bit that changed can only have flipped.
    Flip,
    Plain(u32),
    Classed(u32),
    Varint(u32),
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
        self.forms.iter().map(|form| form.width() as usize).sum()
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
            let mut changed = baseline.iter().zip(row).rfold(0, |bits, (old, new)| bits << 1 | u32::from(old != new));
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

/// The four size classes hold a quarter, a half, three quarters and all of the width.
#[inline]
fn class_width(class: u32, width: u32) -> u32 {
    width * (class + 1) / 4
}

impl Form {
    pub(crate) fn new(width: u32, varint: bool) -> Self {
        match width {
            1 => Self::Flip,
            _ if varint => Self::Varint(width),
            2..=PLAIN_UP_TO => Self::Plain(width),
            _ => Self::Classed(width),
        }
    }

    fn width(self) -> u32 {
        match self {
            Self::Flip => 1,
            Self::Plain(width) | Self::Classed(width) | Self::Varint(width) => width,
        }
    }

    fn max_bits(self) -> u32 {
        match self {
            Self::Flip => 0,
            Self::Plain(width) => width,
            Self::Classed(width) => CLASS_BITS + width,
            Self::Varint(width) => width.div_ceil(VARINT_GROUP) * (VARINT_GROUP + 1),
        }
    }

    #[inline]
    fn write(self, old: u32, new: u32, out: &mut BitWriter<'_>) {
        // Wrapping at the width makes an angle's step across the seam a small one.
        let step_within = |width| sign_extend(new.wrapping_sub(old), width);
        match self {
            Self::Flip => {}
            Self::Plain(width) => out.write(new, width),
            Self::Classed(width) => {
                let step = step_within(width);
                let needed = 33 - (step ^ (step >> 31)).leading_zeros();
                let class = (0..3).map(|class| u32::from(needed > class_width(class, width))).sum();
                out.write(class, CLASS_BITS);
                out.write(step as u32, class_width(class, width));
            }
            Self::Varint(width) => out.write_signed_varint(step_within(width).into(), VARINT_GROUP),
        }
    }

    #[inline]
    fn read(self, old: u32, input: &mut BitReader<'_>) -> Result<u32, ReadError> {
        match self {
            Self::Flip => Ok(!old & 1),
            Self::Plain(width) => input.read(width),
            Self::Classed(width) => {
                let bits = class_width(input.read(CLASS_BITS)?, width);
                Ok(old.wrapping_add_signed(sign_extend(input.read(bits)?, bits)) & mask(width))
            }
            Self::Varint(width) => Ok(old.wrapping_add(input.read_signed_varint(VARINT_GROUP)? as u32) & mask(width)),
        }
    }
}
