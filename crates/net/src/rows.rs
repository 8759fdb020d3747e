/// Rows of equal width in one allocation. Row numbers wrap round, so it serves as a ring keyed by tick or snapshot.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    width: usize,
    count: u64,
    words: Vec<u32>,
}

impl Rows {
    pub(crate) fn new(count: usize, width: usize) -> Self {
        Self { width, count: count as u64, words: vec![0; count * width] }
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    pub(crate) fn row(&self, number: u64) -> &[u32] {
        &self.words[self.start(number)..][..self.width]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, number: u64) -> &mut [u32] {
        let start = self.start(number);
        &mut self.words[start..][..self.width]
    }

    /// Makes row `number` a copy of the one before it, and returns it.
    pub(crate) fn repeat_previous(&mut self, number: u64) -> &mut [u32] {
        let (from, to) = (self.start(number + self.count - 1), self.start(number));
        self.words.copy_within(from..from + self.width, to);
        self.row_mut(number)
    }

    #[inline]
    fn start(&self, number: u64) -> usize {
        (number % self.count) as usize * self.width
    }
}

/// Room on the stack for one row of any schema.
pub(crate) type Scratch = [u32; surefoot_wire::Schema::MAX_WORDS];

/// The baseline of a row that is sent whole, and a fresh [`Scratch`].
pub(crate) const ZEROS: Scratch = [0; surefoot_wire::Schema::MAX_WORDS];
