//! What the host takes from libc and `compiler_builtins`, and a GPU has no library for.
//!
//! The lowering calls these routines by name, in place of C's functions and LLVM's intrinsics. Maths comes from `libm`.

mod compare;
mod convert;
mod power;

// The lowering compiles the source of this crate, which it finds through the dependency.
use libm as _;

/// Puts every routine, and the probe, into the caller's unoptimised bitcode. An optimised host build drops them again.
#[inline]
pub fn keep_runtime() {
    macro_rules! keep {
        ($($routine:path),*) => { $(crate::entry::keep($routine as *const ());)* };
    }
    keep!(compare::memcmp, compare::bcmp, power::powi_f32, power::powi_f64);
    keep!(convert::f32_to_i128, convert::f32_to_u128, convert::f64_to_i128, convert::f64_to_u128);
    crate::probe::keep_probe();
}
