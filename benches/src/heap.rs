//! Counts what a piece of work takes from the heap.
//!
//! The counting allocators on crates.io count always, which would slow the peers of the other benchmarks.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

thread_local!(static USAGE: Cell<Option<Usage>> = const { Cell::new(None) });

/// The sum over all the work that was [watched](Self::watch).
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Bytes that were taken and not given back.
    pub held: isize,
    pub peak: isize,
    pub allocations: u64,
}

impl Usage {
    /// Adds what `work` does on this thread.
    pub fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        USAGE.set(Some(*self));
        let result = work();
        *self = USAGE.take().expect("watches do not nest");
        result
    }
}

struct Metered;

fn note(taken: usize, returned: usize) {
    if let Some(Usage { held, peak, allocations }) = USAGE.get() {
        let held = held + taken as isize - returned as isize;
        USAGE.set(Some(Usage { held, peak: peak.max(held), allocations: allocations + u64::from(taken > 0) }));
    }
}

// SAFETY: every call goes to the system's allocator unchanged, and `note` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size(), 0);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout.size(), 0);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size, layout.size());
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(0, layout.size());
        unsafe { System.dealloc(block, layout) }
    }
}
