//! A sort by [`op::less`] or [`op::greater`] of plain numbers, as a radix sort.
//!
//! Stable Rust can tell such a comparator from another only at run time. So the key is the number's bits, and what they
//! mean is a parameter. The kernels then depend on neither the comparator nor the type of the number.

use crate::checked::*;
use crate::{Key, op};
use core::mem::transmute_copy;
use core::ops::{BitAnd, BitOr, BitXor, Not};
use scramjet_kernels::order::KeyOf;

/// Sorts the data by a `part` of each item and gives `true`, if `less` is one of those operators. `part` runs no user
/// code.
#[track_caller]
pub fn sort_if_known<D: Readable + Writable, T: Plain, F: Fn(T, T) -> bool>(
    on: &impl Policy,
    data: D,
    part: impl Fn(D::Item) -> T + Plain,
    less: &F,
) -> Result<bool> {
    macro_rules! by_width {
        ($($Bits:ty: $($T:ty: $meaning:expr),*;)*) => {$(
            if const { size_of::<F>() == 0 && size_of::<T>() == size_of::<$Bits>() && align_of::<T>() == align_of::<$Bits>() } {
                let orders = [$(order::<$T, $Bits, F>(less, $meaning)),*];
                let Some(order) = orders.into_iter().flatten().next() else { return Ok(false) };
                // SAFETY: the operator is for a number of this size, so that is what the part is.
                return radix_sort(on, data, unsafe { ByBits::new(part, order) }).map(|()| true);
            }
        )*};
    }
    by_width! {
        u8: u8: Meaning::Unsigned, i8: Meaning::Signed;
        u16: u16: Meaning::Unsigned, i16: Meaning::Signed;
        u32: u32: Meaning::Unsigned, i32: Meaning::Signed, f32: Meaning::Float(f32::INFINITY.to_bits());
        u64: u64: Meaning::Unsigned, i64: Meaning::Signed, f64: Meaning::Float(f64::INFINITY.to_bits()),
            usize: Meaning::Unsigned, isize: Meaning::Signed;
    }
    Ok(false)
}

/// An unsigned integer.
trait Bits: Key + Ord + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    const NONE: Self;
    const SIGN: Self;
}

macro_rules! bits {
    ($($Bits:ty)*) => {$(
        impl Bits for $Bits {
            const NONE: Self = 0;
            const SIGN: Self = 1 << (Self::BITS - 1);
        }
    )*};
}
bits!(u8 u16 u32 u64);

enum Meaning<B> {
    Unsigned,
    Signed,
    /// With the bits of infinity.
    Float(B),
}

/// How the bits of a number become a key. For an integer, the first four fields change nothing.
#[derive(Clone, Copy)]
struct Order<B> {
    magnitude: B,
    /// A greater magnitude is NaN.
    infinity: B,
    /// Greater bits are those of a negative float.
    negative_zero: B,
    set_if_positive: B,
    flipped: B,
}

/// The order of `less`, if it is one of the operators for a `T`.
fn order<T: Key, B: Bits, F>(less: &F, meaning: Meaning<B>) -> Option<Order<B>> {
    fn id<X>(_: &X) -> core::any::TypeId {
        typeid::of::<X>()
    }
    let operators = [(id(&op::less::<T>), B::NONE), (id(&op::greater::<T>), !B::NONE)];
    let (_, flipped) = operators.into_iter().find(|(operator, _)| *operator == id(less))?;
    let unsigned =
        Order { magnitude: B::NONE, infinity: !B::NONE, negative_zero: !B::NONE, set_if_positive: B::NONE, flipped };
    Some(match meaning {
        Meaning::Unsigned => unsigned,
        Meaning::Signed => Order { flipped: flipped ^ B::SIGN, ..unsigned },
        Meaning::Float(infinity) => {
            Order { magnitude: !B::SIGN, infinity, negative_zero: B::SIGN, set_if_positive: B::SIGN, flipped }
        }
    })
}

/// The key is that of the bits of a part of the item.
#[derive(Clone, Copy)]
struct ByBits<P, B>(P, Order<B>);

impl<P, B> ByBits<P, B> {
    /// # Safety
    /// The part is a number of the size of `B`.
    unsafe fn new(part: P, order: Order<B>) -> Self {
        Self(part, order)
    }
}

impl<I, T, P: Fn(I) -> T + Plain, B: Bits> KeyOf<I> for ByBits<P, B> {
    type Key = B;
    const STEADY: bool = true;

    #[inline]
    fn key_of(&self, item: I) -> B {
        // SAFETY: the promise of whoever made it.
        let (bits, order): (B, _) = (unsafe { transmute_copy(&self.0(item)) }, self.1);
        let number = if bits > order.negative_zero {
            bits ^ order.magnitude ^ order.set_if_positive
        } else {
            bits | order.set_if_positive
        };
        (if bits & order.magnitude > order.infinity { !B::NONE } else { number }) ^ order.flipped
    }
}
