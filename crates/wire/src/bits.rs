use std::hint::select_unpredictable;

use crate::ReadError;

/// What fits in a `u64` beside the bits of an unfinished byte.
const WIDE_BITS: u32 = 56;

/// The value whose lowest `bits` bits are set, for 0 to 32 bits.
#[inline]
pub(crate) fn mask(bits: u32) -> u32 {
    ((1u64 << bits) - 1) as u32
}

/// How many bits hold every number up to `largest`.
pub(crate) fn bits_for(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
}

/// Reads the lowest `bits` bits, 1 to 32, as two's complement.
#[inline]
pub(crate) fn sign_extend(value: u32, bits: u32) -> i32 {
    ((value << (32 - bits)) as i32) >> (32 - bits)
}

/// Appends bits to a buffer, lowest bit first. Reusing the buffer avoids allocation.
#[derive(Debug)]
pub struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    start: usize,
    pending: u64,
    pending_bits: u32,
}

/// A place that a [`BitWriter`] can go back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    bytes: usize,
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    /// Starts after whatever `bytes` holds. The last bits arrive there when the writer is finished or dropped.
    #[inline]
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { start: bytes.len(), bytes, pending: 0, pending_bits: 0 }
    }

    /// Writes the lowest `bits` bits of `value`. More than 32 counts as 32.
    #[inline]
    pub fn write(&mut self, value: u32, bits: u32) {
        let bits = bits.min(32);
        self.write_wide((value & mask(bits)).into(), bits);
    }

    /// Writes up to 56 bits, above which `value` is zero. How many bytes fill is unpredictable, so nothing branches on it.
    #[inline]
    pub(crate) fn write_wide(&mut self, value: u64, bits: u32) {
        let (pending, count) = (self.pending | value << self.pending_bits, self.pending_bits + bits);
        let filled = self.bytes.len() + count as usize / 8;
        self.bytes.extend_from_slice(&pending.to_le_bytes());
        self.bytes.truncate(filled);
        (self.pending, self.pending_bits) = (pending >> (count & !7), count % 8);
    }

    /// Does a [`write`](Self::write), and then adds the first `count` bits of what another writer has `written`, or as
    /// many as there are. It is fastest if that goes on for 16 bytes.
    #[inline(always)]
    #[doc(hidden)]
    pub fn write_and_copy(&mut self, value: u32, bits: u32, written: &[u8], count: usize) {
        let bits = bits.min(32);
        let lead_bits = self.pending_bits + bits;
        let total = count.saturating_add(lead_bits as usize);
        let Some(&start) = written.first_chunk().filter(|_| total < 128) else {
            self.write(value, bits);
            return self.copy(written, count);
        };
        let lead = self.pending | u64::from(value & mask(bits)) << self.pending_bits;
        let all = u128::from_le_bytes(start) << (lead_bits % 64) | u128::from(lead);
        let (low, high, filled) = (all as u64, (all >> 64) as u64, self.bytes.len() + total / 8);
        // In halves, since moving them as one would wait for both to be stored first.
        self.bytes.extend_from_slice(&low.to_le_bytes());
        self.bytes.extend_from_slice(&high.to_le_bytes());
        self.bytes.truncate(filled);
        self.pending_bits = total as u32 % 8;
        self.pending = select_unpredictable(total < 64, low, high) >> (total & 56) & u64::from(mask(self.pending_bits));
    }

    #[inline(never)]
    fn copy(&mut self, written: &[u8], bits: usize) {
        let (input, bits) = (BitReader::new(written), bits.min(written.len() * 8));
        for done in (0..bits).step_by(WIDE_BITS as usize) {
            let bits = (bits - done).min(WIDE_BITS as usize) as u32;
            self.write_wide(input.word_at(done / 8) & ((1 << bits) - 1), bits);
        }
    }

    /// Writes one bit.
    #[inline]
    pub fn write_bool(&mut self, value: bool) {
        self.write(value.into(), 1);
    }

    /// Writes all 64 bits.
    pub fn write_u64(&mut self, value: u64) {
        self.write(value as u32, 32);
        self.write((value >> 32) as u32, 32);
    }

    /// Writes `value` in as few groups of `group` bits (1 to 31) as hold it, with one more bit for each group.
    #[inline]
    pub fn write_varint(&mut self, mut value: u64, group: u32) {
        let group = group.clamp(1, 31);
        loop {
            let low = value as u32 & mask(group);
            value >>= group;
            self.write(low | u32::from(value != 0) << group, group + 1);
            if value == 0 {
                return;
            }
        }
    }

    /// Writes a varint that is short near zero, on either side.
    pub fn write_signed_varint(&mut self, value: i64, group: u32) {
        self.write_varint(((value << 1) ^ (value >> 63)) as u64, group);
    }

    /// How many bits this writer has written.
    #[inline]
    pub fn bits_written(&self) -> usize {
        self.bytes.len().saturating_sub(self.start) * 8 + self.pending_bits as usize
    }

    /// Remembers the present place, to take back something that turns out not to fit.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { bytes: self.bytes.len(), pending: self.pending, pending_bits: self.pending_bits }
    }

    /// Takes back everything that was written after `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        self.bytes.truncate(mark.bytes);
        (self.pending, self.pending_bits) = (mark.pending, mark.pending_bits);
    }

    /// Pads the last byte with zeros and gives the buffer back.
    #[inline]
    pub fn finish(self) {}
}

impl Drop for BitWriter<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.pending_bits > 0 {
            self.bytes.push(self.pending as u8);
        }
    }
}

/// Reads what a [`BitWriter`] wrote. Any bytes are safe to read.
#[derive(Clone, Debug)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// The last 8 of them, ending at the highest bit.
    tail: u64,
    bits_read: usize,
}

impl<'a> BitReader<'a> {
    /// Starts at the first bit of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        let short = || bytes.iter().fold(0, |tail, &byte| tail >> 8 | u64::from(byte) << 56);
        Self { bytes, tail: bytes.last_chunk().map_or_else(short, |&last| u64::from_le_bytes(last)), bits_read: 0 }
    }

    /// Reads `bits` bits. More than 32 counts as 32.
    #[inline]
    pub fn read(&mut self, bits: u32) -> Result<u32, ReadError> {
        let bits = bits.min(32);
        let (start, end) = (self.bits_read, self.bits_read + bits as usize);
        if end > self.bytes.len() * 8 {
            return Err(ReadError::Truncated);
        }
        self.bits_read = end;
        Ok((self.word_at(start / 8) >> (start % 8)) as u32 & mask(bits))
    }

    /// The 8 bytes from `place`, which is at most the length, with zeros past the end.
    #[inline]
    fn word_at(&self, place: usize) -> u64 {
        let rest = &self.bytes[place..];
        let near_end = || self.tail.unbounded_shr(64 - 8 * rest.len() as u32);
        rest.first_chunk().map_or_else(near_end, |&word| u64::from_le_bytes(word))
    }

    /// Reads one bit.
    #[inline]
    pub fn read_bool(&mut self) -> Result<bool, ReadError> {
        Ok(self.read(1)? == 1)
    }

    /// Reads 64 bits.
    pub fn read_u64(&mut self) -> Result<u64, ReadError> {
        Ok(u64::from(self.read(32)?) | u64::from(self.read(32)?) << 32)
    }

    /// Reads a varint that was written with the same `group`.
    pub fn read_varint(&mut self, group: u32) -> Result<u64, ReadError> {
        let group = group.clamp(1, 31);
        let mut value = 0u128;
        for shift in (0..64).step_by(group as usize) {
            let chunk = self.read(group + 1)?;
            value |= u128::from(chunk & mask(group)) << shift;
            if chunk >> group == 0 {
                return u64::try_from(value).map_err(|_| ReadError::VarintTooWide);
            }
        }
        Err(ReadError::VarintTooWide)
    }

    /// Reads a signed varint that was written with the same `group`.
    pub fn read_signed_varint(&mut self, group: u32) -> Result<i64, ReadError> {
        let folded = self.read_varint(group)?;
        Ok((folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    /// Checks that nothing is left but the zeros that pad the last byte.
    pub fn finish(self) -> Result<(), ReadError> {
        let left = self.bytes.len() * 8 - self.bits_read;
        if left < 8 && self.tail.unbounded_shr(64 - left as u32) == 0 { Ok(()) } else { Err(ReadError::TrailingData) }
    }
}
