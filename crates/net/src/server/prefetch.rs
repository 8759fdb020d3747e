//! A thousand clients do not fit the processor's caches, and each is a chain of pointers. Asking for memory a little
//! before it is needed lets those waits overlap.

const LINE: usize = 64;
/// Beyond this many bytes of a run, the processor fetches ahead by itself.
const MOST: usize = 4096;

/// Starts to load `value` into the cache. It has no other effect.
#[inline(always)]
pub(super) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    // An empty slice points nowhere, and a hint about that is slow.
    let Some(last) = size_of_val(value).min(MOST).checked_sub(1) else { return };
    (0..last).step_by(LINE).for_each(|offset| hint(start.wrapping_add(offset)));
    hint(start.wrapping_add(last));
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
#[allow(unsafe_code, reason = "no safe call on stable Rust loads without waiting")]
#[inline(always)]
fn hint(address: *const u8) {
    // SAFETY: the target has SSE, and a prefetch neither faults nor changes anything, whatever the address.
    unsafe { std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast()) }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
#[inline(always)]
fn hint(_: *const u8) {}
