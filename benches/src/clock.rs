//! The time that this thread has worked, which a busy machine disturbs less than the wall clock.

#[cfg(not(unix))]
pub use std::time::Instant as Clock;

#[cfg(unix)]
pub use cpu_time::ThreadTime as Clock;

/// Runs `work`, and adds the milliseconds that it took to `total`.
pub fn timed<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let started = Clock::now();
    let result = work();
    *total += started.elapsed().as_secs_f64() * 1e3;
    result
}
