//! Maths that is one instruction on a GPU, and is a few units in the last place off there.
//!
//! On a GPU a subnormal argument or result counts as zero. The other policies use the standard library, so their last
//! digits differ. These work in any closure.

use scramjet_kernels::thread::intrinsics;

/// `1 / x.sqrt()`.
///
/// ```
/// assert!((scramjet::block::approx::rsqrt(4.0) - 0.5).abs() < 1e-6);
/// ```
#[doc(alias = "rsqrtf")]
#[inline]
pub fn rsqrt(x: f32) -> f32 {
    intrinsics::approx_rsqrt(x)
}

/// `x.exp2()`. For `e` to the power of `x`, pass `x * LOG2_E`.
///
/// ```
/// assert!((scramjet::block::approx::exp2(3.0) - 8.0).abs() < 1e-5);
/// ```
#[doc(alias = "__expf")]
#[inline]
pub fn exp2(x: f32) -> f32 {
    intrinsics::approx_exp2(x)
}

/// `x.log2()`. Between 0.5 and 2, the error on a GPU is up to 2^-22 however small the result is.
///
/// ```
/// assert!((scramjet::block::approx::log2(8.0) - 3.0).abs() < 1e-5);
/// ```
#[doc(alias = "__log2f")]
#[inline]
pub fn log2(x: f32) -> f32 {
    intrinsics::approx_log2(x)
}
