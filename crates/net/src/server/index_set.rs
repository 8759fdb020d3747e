/// A set of entity indices, which come out in order.
#[derive(Clone, Debug, Default)]
pub(super) struct IndexSet(Vec<u64>);

impl IndexSet {
    /// Makes room for indices below `count`. Any other panics when it is inserted.
    pub(super) fn reserve(&mut self, count: usize) {
        self.0.resize(self.0.len().max(count.div_ceil(64)), 0);
    }

    #[inline]
    pub(super) fn insert(&mut self, index: u16) {
        self.insert_if(true, index);
    }

    /// Without a branch.
    #[inline]
    pub(super) fn insert_if(&mut self, is_member: bool, index: u16) {
        self.0[usize::from(index / 64)] |= u64::from(is_member) << (index % 64);
    }

    #[inline]
    pub(super) fn contains(&self, index: u16) -> bool {
        self.0[usize::from(index / 64)] >> (index % 64) & 1 == 1
    }

    /// Returns whether it was there.
    #[inline]
    pub(super) fn remove(&mut self, index: u16) -> bool {
        let was_there = self.contains(index);
        self.0[usize::from(index / 64)] &= !(1 << (index % 64));
        was_there
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Keeps the indices for which `keep` says so.
    #[inline]
    pub(super) fn retain(&mut self, mut keep: impl FnMut(u16) -> bool) {
        for (place, word) in self.0.iter_mut().enumerate() {
            let mut left = *word;
            while left != 0 {
                let bit = left.trailing_zeros();
                *word ^= u64::from(!keep((place * 64) as u16 + bit as u16)) << bit;
                left &= left - 1;
            }
        }
    }
}
