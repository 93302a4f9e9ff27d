//! Casts from floats to 128-bit integers. They saturate, and NaN is 0.

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: u32 = 1023;

/// `x as u128`.
#[inline]
pub fn f64_to_u128(x: f64) -> u128 {
    if x >= u128::MAX as f64 {
        u128::MAX
    } else if x >= u64::MAX as f64 {
        let bits = x.to_bits();
        let mantissa = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
        u128::from(mantissa).wrapping_shl(((bits >> FRACTION_BITS) as u32).wrapping_sub(EXPONENT_BIAS + FRACTION_BITS))
    } else {
        u128::from(x as u64)
    }
}

/// `x as i128`.
#[inline]
pub fn f64_to_i128(x: f64) -> i128 {
    let magnitude = f64_to_u128(x.abs());
    if x < 0.0 { 0i128.saturating_sub_unsigned(magnitude) } else { 0i128.saturating_add_unsigned(magnitude) }
}

/// `x as u128`.
#[inline]
pub fn f32_to_u128(x: f32) -> u128 {
    f64_to_u128(x.into())
}

/// `x as i128`.
#[inline]
pub fn f32_to_i128(x: f32) -> i128 {
    f64_to_i128(x.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_cast_at_every_exponent_and_sign() {
        for top in 0..1u64 << 12 {
            for fraction in [0, 1, 0x5_5555_5555_5555, (1 << FRACTION_BITS) - 1] {
                let x = f64::from_bits(top << FRACTION_BITS | fraction);
                assert_eq!((f64_to_u128(x), f64_to_i128(x)), (x as u128, x as i128), "{x}");
                let x = x as f32;
                assert_eq!((f32_to_u128(x), f32_to_i128(x)), (x as u128, x as i128), "{x}");
            }
        }
    }
}
