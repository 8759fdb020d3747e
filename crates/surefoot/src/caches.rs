//! A collision cache for each player.

use std::fmt;
use std::sync::{Mutex, OnceLock, TryLockError};

use surefoot_collide::Cache;

const PAGE: usize = 256;

type Page = Box<[OnceLock<Mutex<Cache>>; PAGE]>;

/// Each is made on first use. They change no result, so it does not matter who used one last, or whether one is to be had.
pub(crate) struct Caches(Box<[OnceLock<Page>; PAGE]>);

impl Caches {
    /// Runs a tick with the cache of this number.
    #[inline]
    pub(crate) fn serve<R>(&self, number: u16, tick: impl FnOnce() -> R) -> R {
        let (page, place) = (usize::from(number) / PAGE, usize::from(number) % PAGE);
        let page = self.0[page].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        match page[place].get_or_init(Mutex::default).try_lock() {
            Ok(mut cache) => cache.serve(tick),
            Err(TryLockError::Poisoned(cache)) => cache.into_inner().serve(tick),
            Err(TryLockError::WouldBlock) => tick(),
        }
    }
}

impl Default for Caches {
    fn default() -> Self {
        Self(Box::new([const { OnceLock::new() }; PAGE]))
    }
}

impl Clone for Caches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Caches {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Caches").finish_non_exhaustive()
    }
}
