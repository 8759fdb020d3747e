//! Scratch space: each thread's, and the part of it that a character can keep as its own.

use std::cell::Cell;
use std::fmt;

use crate::geometry::Findings;
use crate::kept::Kept;

thread_local! {
    /// Lent to one [`Nearby`](crate::Nearby) at a time, so that a tick allocates nothing and callers carry no scratch space.
    static SPARE: Cell<Option<Box<Findings>>> = const { Cell::new(None) };
}

#[inline(never)]
pub(crate) fn borrow_spare() -> Box<Findings> {
    let mut findings = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_else(Findings::new);
    findings.movers.clear();
    findings
}

#[inline(never)]
pub(crate) fn return_spare(findings: Box<Findings>) {
    // A thread that is shutting down has nowhere to keep it.
    let _ = SPARE.try_with(|spare| spare.set(Some(findings)));
}

/// What one character's ticks keep of the still solids around it, so that most need not search the world. It makes them
/// quicker and never changes a bit of a result, so any cache serves any character in any world, and none needs clearing.
///
/// Each thread has one of its own, which is enough while it steps a single character. For many, give each its own:
///
/// ```
/// # use surefoot_collide::Cache;
/// # let step_the_character = || ();
/// let mut cache = Cache::new();
/// let events = cache.serve(|| step_the_character());
/// ```
///
/// It serves upright capsules. It takes 14 kB when it is made, and never grows.
pub struct Cache(Box<Kept>);

impl Cache {
    /// An empty one.
    pub fn new() -> Self {
        Self(Box::new(Kept::new()))
    }

    /// Runs a tick with this in place of the thread's own cache.
    #[inline]
    pub fn serve<R>(&mut self, tick: impl FnOnce() -> R) -> R {
        // A guard, so that the tick's result is made where the caller wants it.
        struct Lent<'a>(&'a mut Cache);
        impl Drop for Lent<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.swap_with_threads();
            }
        }
        self.swap_with_threads();
        let _lent = Lent(self);
        tick()
    }

    fn swap_with_threads(&mut self) {
        let _ = SPARE.try_with(|spare| {
            let mut findings = spare.take().unwrap_or_else(Findings::new);
            std::mem::swap(&mut findings.kept, &mut self.0);
            spare.set(Some(findings));
        });
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self::new()
    }
}

/// A copy starts empty, which makes no difference to any result.
impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Cache").finish_non_exhaustive()
    }
}
