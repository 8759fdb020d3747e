//! The sizes beyond which a level is refused, so that a small file cannot ask for unbounded work.

use crate::LoadErrorKind::TooLarge;
use crate::error::Fault;

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) most: u64,
    what: &'static str,
}

pub(crate) const BYTES: Limit = Limit { most: 1 << 30, what: "bytes" };
pub(crate) const TRIANGLES: Limit = Limit { most: 10_000_000, what: "triangles" };
pub(crate) const VERTICES: Limit = Limit { most: 3 * TRIANGLES.most, what: "vertices" };
pub(crate) const OBJECTS: Limit = Limit { most: 1_000_000, what: "objects" };
/// Ear clipping can take the square of this for each face.
pub(crate) const CORNERS: Limit = Limit { most: 4096, what: "corners in one face" };

/// Each is wrapped in a hull, which is slow.
pub(crate) const TRIGGERS: Limit = Limit { most: 4096, what: "triggers" };
pub(crate) const TRIGGER_TRIANGLES: Limit = Limit { most: 1024, what: "triangles in one trigger" };

impl Limit {
    pub(crate) fn check(self, count: u64) -> Result<(), Fault> {
        if count > self.most {
            return Err(TooLarge.because(format_args!("more than the limit of {} {}", self.most, self.what)));
        }
        Ok(())
    }

    pub(crate) fn budget(self) -> Budget {
        Budget { limit: self, spent: 0 }
    }
}

/// A running total under a limit.
pub(crate) struct Budget {
    limit: Limit,
    spent: u64,
}

impl Budget {
    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn spend(&mut self, count: u64) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(count);
        self.limit.check(self.spent)
    }
}
