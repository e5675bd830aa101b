//! Run-time selection of CPU extensions. One build runs on any x86-64 processor, and the same code
//! compiles for other architectures.

/// Evaluates an expression with `$simd` bound to this processor's [`fearless_simd::Simd`] token.
///
/// Only inlined code is compiled with the extensions, so everything that the expression calls must
/// be `#[inline(always)]`. x86-64 gets two copies of it, for AVX2 and for SSE2. The four copies of
/// `fearless_simd::dispatch!` would double the build time, and 32 lanes gain little from AVX-512.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($simd:ident => $work:expr) => {{
        use fearless_simd::{Level, Simd};
        if let Some($simd) = Level::new().as_avx2() {
            $simd.vectorize(
                #[inline(always)]
                || $work,
            )
        } else {
            let $simd = Level::baseline().as_sse2().expect("every x86-64 processor has SSE2");
            $crate::support::cpu::out_of_line(
                #[inline(always)]
                || $work,
            )
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
pub(crate) use vectorized;

/// Keeps the fallback for old processors, and its stack frame, out of the caller.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Runs scalar code, compiled for POPCNT, BMI and AVX2 if this processor has them.
///
/// The closure and everything that it calls must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    vectorized!(_simd => work())
}

/// Starts loading the memory at an address into the cache. Any address is allowed.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it cannot fault.
    #[allow(unsafe_code)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    let _ = item;
}

/// Starts loading every cache line of a value.
#[inline(always)]
pub(crate) fn prefetch_all<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    (0..size_of_val(value)).step_by(64).for_each(|offset| prefetch(start.wrapping_add(offset)));
}
