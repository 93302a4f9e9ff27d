//! The inputs of the expressions: mostly values at the edges of their types.

use fastrand::Rng;
use std::fmt::Debug;

pub trait Number: Copy + Send + Sync + Debug + Default {
    fn draw(rng: &mut Rng) -> Self;
    /// What is compared. It tells the zeros apart, and the NaNs.
    fn bits(self) -> u128;
}

/// Near 0, near a power of two or its negation, or anything.
fn integer(rng: &mut Rng, bits: u32) -> i128 {
    let near = [0, 0, -1, 1][rng.usize(..4)];
    match rng.u32(..8) {
        0 => near,
        1 | 2 => (1i128 << (bits - 1)).wrapping_add(near),
        3 => rng.i128(-70..140),
        4 => (1i128 << rng.u32(..bits)).wrapping_add(near),
        5 => (-1i128 << rng.u32(..bits)).wrapping_add(near),
        _ => rng.i128(..),
    }
}

macro_rules! numbers {
    ($($Integer:ident)*; $($Float:ident $Bits:ident)*) => {
        $(impl Number for $Integer {
            fn draw(rng: &mut Rng) -> Self {
                integer(rng, Self::BITS) as Self
            }

            fn bits(self) -> u128 {
                self as u128
            }
        })*

        $(impl Number for $Float {
            fn draw(rng: &mut Rng) -> Self {
                let half_ulp_below_a_half = (0.5 as Self).next_down();
                let edges = [0.0, 1.0, 0.5, 2.5, half_ulp_below_a_half, Self::MAX, Self::MIN_POSITIVE, Self::INFINITY];
                let width = 8 << rng.u32(..5);
                let magnitude = match rng.u32(..8) {
                    0 | 1 => edges[rng.usize(..edges.len())],
                    2 => Self::from_bits(Self::INFINITY.to_bits() | rng.$Bits(1..) >> rng.u32(1..12) | 1),
                    3 => Self::from_bits(rng.$Bits(..) >> 12),
                    4 | 5 => integer(rng, width) as Self + [0.0, 0.5][rng.usize(..2)],
                    6 => rng.i32(-3000..3000) as Self / 7.0,
                    _ => Self::from_bits(rng.$Bits(..)),
                };
                if rng.bool() { magnitude } else { -magnitude }
            }

            fn bits(self) -> u128 {
                self.to_bits().into()
            }
        })*

        /// The inputs of a closure.
        #[derive(Clone, Copy, Debug)]
        pub struct Row {
            $(pub $Integer: [$Integer; 3],)*
            $(pub $Float: [$Float; 3],)*
        }

        impl Row {
            pub fn draw(rng: &mut Rng) -> Self {
                Self { $($Integer: three(rng),)* $($Float: three(rng),)* }
            }
        }
    };
}
numbers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128; f32 u32 f64 u64);

/// Now and then two are equal.
fn three<T: Number>(rng: &mut Rng) -> [T; 3] {
    let mut values = [(); 3].map(|()| T::draw(rng));
    if rng.u32(..8) == 0 {
        values[rng.usize(..3)] = values[rng.usize(..3)];
    }
    values
}
