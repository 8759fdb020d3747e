//! SIGTERM and Ctrl-C, as requests to stop.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A handler cannot be taken away again, so all the servers of a process share one pair.
static SHARED: Mutex<Option<(Flags, usize)>> = Mutex::new(None);

#[derive(Clone, Debug, Default)]
struct Flags {
    is_asked: Arc<AtomicBool>,
    /// Whether a signal ends the process at once: the second does, and any while no server runs.
    is_fatal: Arc<AtomicBool>,
}

#[derive(Debug)]
pub(crate) struct Signals(Flags);

impl Signals {
    pub(crate) fn listen() -> io::Result<Self> {
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let (flags, listeners) = match &mut *shared {
            Some(shared) => shared,
            None => shared.insert((register()?, 0)),
        };
        if *listeners == 0 {
            [&flags.is_asked, &flags.is_fatal].into_iter().for_each(|flag| flag.store(false, Ordering::Relaxed));
        }
        *listeners += 1;
        Ok(Self(flags.clone()))
    }

    pub(crate) fn asks_to_stop(&self) -> bool {
        self.0.is_asked.load(Ordering::Relaxed)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        if let Some((flags, listeners)) = &mut *SHARED.lock().unwrap_or_else(PoisonError::into_inner) {
            *listeners -= 1;
            flags.is_fatal.fetch_or(*listeners == 0, Ordering::Relaxed);
        }
    }
}

fn register() -> io::Result<Flags> {
    let flags = Flags::default();
    for signal in [SIGTERM, SIGINT] {
        flag::register_conditional_default(signal, flags.is_fatal.clone())?;
        flag::register(signal, flags.is_fatal.clone())?;
        flag::register(signal, flags.is_asked.clone())?;
    }
    Ok(flags)
}

/// Makes a write past the limit on a file's size an error, where it would end the process.
pub(crate) fn survive_large_files() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}
