//! `powi`, with the host's order of multiplications and so with its rounding.

macro_rules! powi {
    ($name:ident, $float:ty) => {
        /// `base` to the power `exponent`, by repeated squaring.
        #[inline]
        pub fn $name(mut base: $float, exponent: i32) -> $float {
            let (mut bits, mut power) = (exponent.unsigned_abs(), 1.0);
            while bits != 0 {
                if bits & 1 == 1 {
                    power *= base;
                }
                base *= base;
                bits >>= 1;
            }
            if exponent < 0 { 1.0 / power } else { power }
        }
    };
}

powi!(powi_f32, f32);
powi!(powi_f64, f64);

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;
    use std::hint::black_box;

    #[test]
    fn gives_the_bits_of_the_host() {
        for base in [0.0, -0.0, 1.0, -1.1, 0.37, 7.0, 1e30, f64::INFINITY] {
            for exponent in (-40..=40).chain([i32::MIN, i32::MAX]).map(black_box) {
                assert_eq!(powi_f64(base, exponent).to_bits(), base.powi(exponent).to_bits());
                assert_eq!(powi_f32(base as f32, exponent).to_bits(), (base as f32).powi(exponent).to_bits());
            }
        }
    }
}
