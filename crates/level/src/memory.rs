//! Asks for memory before a step needs it, so that a level which does not fit is refused and the process lives.
//!
//! The sizes are upper bounds in bytes, with room for lists that grow by doubling.

use std::hint::black_box;

use crate::LoadErrorKind::TooLarge;
use crate::error::Fault;
use crate::limits;

/// Less than this is not asked for, so an ordinary level never asks.
const SMALL: u64 = 8 << 20;
/// For the small amounts that may follow.
const MARGIN: u64 = 5 * SMALL;

/// Refuses if `bytes` more cannot be had.
pub(crate) fn ensure(bytes: u64) -> Result<(), Fault> {
    limits::MEMORY.check(bytes)?;
    // The pages are never touched. The optimiser would drop a request whose result nobody sees.
    let is_granted = |bytes: usize| black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
    if bytes < SMALL || usize::try_from(bytes + MARGIN).is_ok_and(is_granted) {
        return Ok(());
    }
    let megabytes = bytes.div_ceil(1_000_000);
    Err(TooLarge.because(format_args!("it is too large for the memory that is left: it may need {megabytes} MB more")))
}

/// The needs of a step that learns them as it goes.
#[derive(Default)]
pub(crate) struct Forecast {
    total: u64,
    ensured: u64,
}

impl Forecast {
    pub(crate) fn add(&mut self, bytes: u64) -> Result<(), Fault> {
        self.total = self.total.saturating_add(bytes);
        if self.total - self.ensured >= SMALL {
            self.ensured = self.total;
            // All of it, since there is no telling how much has been taken so far.
            ensure(self.total)?;
        }
        Ok(())
    }
}

/// For a draft's solids, where a triangle may have three vertices of its own.
pub(crate) fn for_meshes(solids: u64, triangles: u64) -> u64 {
    512 * solids + 48 * triangles
}

/// For a world: a record for each piece, its share of the tree, and the list from which that is built.
pub(crate) fn for_world(solids: u64, pieces: u64) -> u64 {
    256 * solids + 224 * (solids + pieces)
}
