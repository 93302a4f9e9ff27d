//! Floats as `u32`s. With a saturating cast, a GPU's arithmetic would barely keep up with its memory.

/// A float from 0 to `u32::MAX`.
#[derive(Clone, Copy)]
pub struct Ceiling<F>(F);

macro_rules! ceilings {
    ($($F:ty),*) => {$(
        impl Ceiling<$F> {
            /// The greatest that is not above `most`.
            pub fn new(most: u32) -> Self {
                let near = most as $F;
                Self(if near as u64 > most.into() { near.next_down() } else { near })
            }

            /// The whole part of `x`, kept from 0 to the ceiling.
            #[inline]
            pub fn clamp(self, x: $F) -> u32 {
                // SAFETY: `max` and `min` leave no NaN, and nothing that a `u32` cannot hold.
                unsafe { x.max(0.0).min(self.0).to_int_unchecked() }
            }
        }
    )*};
}
ceilings!(f32, f64);
