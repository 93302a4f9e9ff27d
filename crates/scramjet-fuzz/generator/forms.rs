//! The operations that expressions are made of. None can panic, and Rust fixes the result of each.
//!
//! In a form, `$T` is an operand of the result's type, `$B` a `bool` and `$S` a `u32`. `$N` is any number, `$I` any
//! integer and `$F` any float: one type for the whole form. `$U` is the unsigned integer as wide as the result. `TYPE`
//! is the name of the result's type, and `OTHER` that of `$N`, `$I` or `$F`.
//!
//! Rust leaves open which NaN arithmetic gives. So a float operand whose bits matter is written `$!T` or `$!F`.

/// The signed and unsigned integers of each width, and then the floats.
pub const NUMBERS: [&str; 12] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128", "f32", "f64"];

/// A form that stands twice is chosen twice as often.
pub const INTEGER: &[&str] = &[
    "$T.wrapping_add($T)",
    "$T.wrapping_sub($T)",
    "$T.wrapping_sub($T)",
    "$T.wrapping_mul($T)",
    "$T.wrapping_neg()",
    "$T.wrapping_neg()",
    "$T.checked_div($T).unwrap_or(1)",
    "$T.checked_rem($T).unwrap_or(2)",
    "$T.checked_rem_euclid($T).unwrap_or(3)",
    "$T.checked_add($T).unwrap_or($T)",
    "$T.checked_mul($T).unwrap_or($T)",
    "$T.saturating_add($T)",
    "$T.saturating_sub($T)",
    "$T.saturating_mul($T)",
    "$T.min($T)",
    "$T.max($T)",
    "$T.min($T)",
    "$T.max($T)",
    "$T.min($T).min($T)",
    "$T.max($T).max($T)",
    "$T.max($T).min($T)",
    "$T.midpoint($T)",
    "$T.abs_diff($T) as TYPE",
    "$T & $T",
    "$T | $T",
    "$T ^ $T",
    "!$T",
    "$T.wrapping_shl($S)",
    "$T.wrapping_shr($S)",
    "$T.unbounded_shr($S)",
    "$T.rotate_left($S)",
    "$T.swap_bytes()",
    "$T.reverse_bits()",
    "$I.count_ones() as TYPE",
    "$I.leading_zeros() as TYPE",
    "$I.trailing_zeros() as TYPE",
    "$N as TYPE",
    "$N as TYPE",
    "$I as TYPE",
    "$I as TYPE",
    "$B as TYPE",
    "$I.cmp(&$I) as TYPE",
    "$!F.to_bits() as TYPE",
    "($T as i128).wrapping_mul($T as i128).unbounded_shr(TYPE::BITS) as TYPE",
    "if $B { $T } else { $T }",
    "if $B { $T } else { $T }",
];

pub const SIGNED: &[&str] =
    &["$T.wrapping_abs()", "$T.wrapping_abs()", "$T.saturating_neg()", "$T.saturating_abs()", "$T.signum()"];

/// These give exact bits, if their `$T`s have them.
pub const FLOAT_BITS: &[&str] = &[
    "-$T",
    "$T.abs()",
    "$T.copysign($!T)",
    "TYPE::from_bits($U)",
    "$I as TYPE",
    "$I as TYPE",
    "if $B { $T } else { $T }",
];

pub const FLOAT_ARITHMETIC: &[&str] = &[
    "$T + $T",
    "$T - $T",
    "$T * $T",
    "$T / $T",
    "$T.mul_add($T, $T)",
    // LLVM takes any NaN for the root of a negative number, even one that the program has chosen, on the host too.
    "$T.abs().sqrt()",
    "$T.floor()",
    "$T.ceil()",
    "$T.trunc()",
    "$T.round()",
    "$T.round_ties_even()",
    "$F as TYPE",
    // Either zero may be the lesser, and a signalling NaN may win.
    "settle!($T).min(settle!($T)) + 0.0",
    "settle!($T).max(settle!($T)) + 0.0",
];

pub const BOOL: &[&str] = &[
    "$N == $N",
    "$N != $N",
    "$N < $N",
    "$N <= $N",
    "$N > $N",
    "$N >= $N",
    "$I == 0",
    "$I != 0",
    "$I > 0",
    "$N < (0 as OTHER)",
    "$I.overflowing_add($I).1",
    "$I.overflowing_sub($I).1",
    "$I.overflowing_mul($I).1",
    "$F.is_nan()",
    "$F.is_finite()",
    "$F.sqrt().is_nan()",
    "$!F.is_sign_negative()",
    "$!F.total_cmp(&$!F).is_lt()",
    "$B & $B",
    "$B ^ $B",
    "$B || $B",
];
