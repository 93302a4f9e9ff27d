//! The 16-bit floats of the `half` crate, in the order of the other floats.

use super::{Ordered, Steady};
use half::{bf16, f16};

macro_rules! halves {
    ($($T:ty),*) => {$(
        impl Ordered for $T {
            type Key = u16;
            const STEADY: Steady = Steady(true);

            #[inline]
            fn key(self) -> u16 {
                const SIGN: u16 = 1 << 15;
                let (bits, infinity) = (self.to_bits(), const { <$T>::INFINITY.to_bits() });
                let size = bits & !SIGN;
                if size > infinity { u16::MAX } else if bits & SIGN == 0 { SIGN + size } else { SIGN - size }
            }
        }
    )*};
}
halves!(f16, bf16);
