use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow};

/// Much less than a tick, since a simulated link is only as fine as this.
const PAUSE: Duration = Duration::from_millis(2);

pub(super) trait Task: Send + 'static {
    fn frame(&mut self) -> Result<()>;
}

/// Runs a task's frames on a thread of its own, so that a slow or hidden window does not hold it up.
pub(super) struct Worker<T: ?Sized> {
    task: Arc<Mutex<T>>,
    stops: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl<T: Task + ?Sized> Worker<T> {
    pub(super) fn start(task: Arc<Mutex<T>>) -> Self {
        let stops = Arc::new(AtomicBool::new(false));
        let twin = Self { task: task.clone(), stops: stops.clone(), thread: None };
        let thread = thread::spawn(move || {
            while !twin.stops.load(Ordering::Relaxed) {
                twin.lock().frame()?;
                thread::sleep(PAUSE);
            }
            Ok(())
        });
        Self { task, stops, thread: Some(thread) }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, T> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the error that ended it, if one has.
    pub(super) fn check(&mut self) -> Result<()> {
        let ended = self.thread.take_if(|thread| thread.is_finished());
        ended.map_or(Ok(()), |thread| thread.join().map_err(|_| anyhow!("a thread panicked"))?)
    }
}

impl<T: ?Sized> Drop for Worker<T> {
    /// It waits, so that the task's port is free for the next.
    fn drop(&mut self) {
        self.stops.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
