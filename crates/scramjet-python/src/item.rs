//! The four item types.
//!
//! Each type that an algorithm is built for costs its kernels again. So most work on [`Word`]s, and learn at run time
//! whether those hold floats. Sums need the real type, and so do radix sorts to be at their fastest.
//!
//! Both answers are computed and one is selected: a branch would keep a GPU thread's loads from overlapping.

use scramjet::{Ordered, Plain, op};
use std::hint::select_unpredictable;
use std::ops::Not;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dtype {
    Int32,
    Int64,
    Float32,
    Float64,
}

impl Dtype {
    pub fn bytes(self) -> usize {
        match self {
            Self::Int32 | Self::Float32 => 4,
            Self::Int64 | Self::Float64 => 8,
        }
    }

    fn is_float(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64)
    }

    /// The default order of the items that words hold.
    pub fn less<W: Word>(self) -> impl Fn(W, W) -> bool + Plain {
        let is_float = self.is_float();
        move |a: W, b: W| select_unpredictable(is_float, op::less(a.float(), b.float()), op::less(a, b))
    }

    /// `==` of the items that words hold.
    pub fn equal<W: Word>(self) -> impl Fn(W, W) -> bool + Plain {
        let is_float = self.is_float();
        move |a: W, b: W| select_unpredictable(is_float, a.float() == b.float(), a == b)
    }

    /// Maps words to integers that are in the default order of the items, or in the reverse.
    pub fn key<W: Word>(self, descending: bool) -> impl Fn(W) -> W + Plain {
        let is_float = self.is_float();
        move |word: W| {
            let key = select_unpredictable(is_float, word.float_key(), word);
            select_unpredictable(descending, !key, key)
        }
    }
}

/// A primitive number.
///
/// # Safety
/// Any bits are a value, and the alignment is at most the size.
pub unsafe trait Item: Ordered + PartialOrd {
    /// Integers wrap.
    fn plus(self, other: Self) -> Self;

    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

/// A signed integer, or the bits of a float of its size.
pub trait Word: Item + Not<Output = Self> {
    type Float: Item;

    fn float(self) -> Self::Float;

    /// An integer in the order of [`float`](Self::float): 0 for both zeros, and the largest for every NaN.
    fn float_key(self) -> Self;
}

macro_rules! items {
    ($Int:ty, $Float:ty) => {
        // SAFETY: it is a primitive integer.
        unsafe impl Item for $Int {
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }

        // SAFETY: it is a primitive float.
        unsafe impl Item for $Float {
            fn plus(self, other: Self) -> Self {
                self + other
            }
        }

        impl Word for $Int {
            type Float = $Float;

            fn float(self) -> $Float {
                <$Float>::from_bits(self.cast_unsigned())
            }

            fn float_key(self) -> Self {
                let signed_magnitude = select_unpredictable(self < 0, Self::MIN.wrapping_sub(self), self);
                select_unpredictable(self.float().is_nan(), Self::MAX, signed_magnitude)
            }
        }
    };
}
items!(i32, f32);
items!(i64, f64);

/// Evaluates an expression with a name for the type of an array's items.
macro_rules! with_item {
    ($array:expr, $T:ident => $body:expr) => {
        match $array.dtype() {
            $crate::item::Dtype::Int32 => $crate::item::with_type!($T = i32, $body),
            $crate::item::Dtype::Int64 => $crate::item::with_type!($T = i64, $body),
            $crate::item::Dtype::Float32 => $crate::item::with_type!($T = f32, $body),
            $crate::item::Dtype::Float64 => $crate::item::with_type!($T = f64, $body),
        }
    };
}

/// Evaluates an expression with a name for the [`Word`] of an array's items.
macro_rules! with_word {
    ($array:expr, $W:ident => $body:expr) => {
        match $array.dtype().bytes() {
            4 => $crate::item::with_type!($W = i32, $body),
            _ => $crate::item::with_type!($W = i64, $body),
        }
    };
}

macro_rules! with_type {
    ($Name:ident = $Type:ty, $body:expr) => {{
        type $Name = $Type;
        $body
    }};
}

pub(crate) use {with_item, with_type, with_word};
