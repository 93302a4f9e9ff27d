//! The four types that the algorithms are built for, and the order of the items that those hold.
//!
//! Each type costs an algorithm's kernels again. So most work on [`Word`]s, and learn at run time what those hold. Sums
//! need the real type, and so do radix sorts of floats that keep their bits.
//!
//! Both answers are computed and one is selected: a branch would keep a GPU thread's loads from overlapping.

use crate::dtype::{Dtype, Kind};
use scramjet::{Ordered, Plain, op};
use std::hint::select_unpredictable;
use std::ops::Not;

/// An order of the items of one dtype: NumPy's, or its reverse.
#[derive(Clone, Copy)]
pub struct Order {
    is_float: bool,
    is_time: bool,
    is_unsigned: bool,
    descending: bool,
}

impl Order {
    pub fn new(dtype: Dtype, descending: bool) -> Self {
        let (is_time, is_unsigned) = (dtype.kind == Kind::Time, matches!(dtype.kind, Kind::Bool | Kind::Unsigned));
        Self { is_float: dtype.is_float(), is_time, is_unsigned, descending }
    }

    pub fn of(dtype: Dtype) -> Self {
        Self::new(dtype, false)
    }

    /// Whether [`Item::arranged`] changes nothing.
    pub fn is_plain(self) -> bool {
        !(self.is_time | self.is_unsigned | self.descending)
    }

    /// Whether [`Item::arranged`] gives this order.
    pub fn can_arrange(self) -> bool {
        !(self.is_float && self.descending)
    }

    pub fn arranging<T: Item>(self) -> impl Fn(T) -> T + Plain {
        move |item: T| item.arranged(self)
    }

    pub fn restoring<T: Item>(self) -> impl Fn(T) -> T + Plain {
        move |item: T| item.restored(self)
    }

    /// Maps words to integers that are in this order. Those of items that tie are equal.
    pub fn key<W: Word>(self) -> impl Fn(W) -> W + Plain {
        move |word: W| select_unpredictable(self.is_float, word.float_key(), word).arranged(self)
    }

    /// The word that has a key, unless several do, as for the zeros and the NaNs.
    #[inline]
    pub fn word<W: Word>(self, key: W) -> Option<W> {
        if self.is_float { key.restored(self).of_float_key() } else { Some(key.restored(self)) }
    }

    /// The ascending order of words.
    pub fn less<W: Word>(self) -> impl Fn(W, W) -> bool + Plain {
        move |a: W, b: W| {
            select_unpredictable(self.is_float, op::less(a.float(), b.float()), a.biased(self) < b.biased(self))
        }
    }

    /// `==` of the items that words hold, but that NaNs or NaTs may match each other.
    pub fn equal<W: Word>(self, nans_match: bool) -> impl Fn(W, W) -> bool + Plain {
        move |a: W, b: W| {
            let floats = (a.float() == b.float()) | (nans_match & a.float().is_nan(self) & b.float().is_nan(self));
            select_unpredictable(self.is_float, floats, (a == b) & (nans_match | !a.is_nan(self)))
        }
    }
}

/// A primitive number.
///
/// # Safety
/// Any bits are a value, and the alignment is at most the size.
pub unsafe trait Number: Plain {}

macro_rules! numbers {
    ($($Number:ty),*) => {$(
        // SAFETY: it is a primitive number.
        unsafe impl Number for $Number {}
    )*};
}
numbers!(u8, u16, u32, usize, i32, i64, f32, f64);

/// A float, or a word that holds an integer of any kind.
pub trait Item: Number + Ordered + PartialOrd + Default {
    const IS_FLOAT: bool = false;

    /// Integers wrap.
    fn plus(self, other: Self) -> Self;

    /// Whether it is a NaN or a NaT.
    fn is_nan(self, order: Order) -> bool;

    /// A number whose own order is the ascending one of the items.
    fn biased(self, _: Order) -> Self {
        self
    }

    /// The same for `order`, if it [can arrange](Order::can_arrange).
    fn arranged(self, _: Order) -> Self {
        self
    }

    /// Undoes [`arranged`](Self::arranged).
    fn restored(self, _: Order) -> Self {
        self
    }

    /// The least and the greatest item, NaN aside.
    fn bounds(order: Order) -> (Self, Self);
}

/// An integer, or the bits of a float of its size.
pub trait Word: Item + Not<Output = Self> + scramjet::Integer + Into<i64> {
    type Float: Item;

    /// The low bits of an index.
    fn wrapped(index: usize) -> Self;

    fn float(self) -> Self::Float;

    /// An integer in the order of [`float`](Self::float): 0 for both zeros, and one past infinity's for every NaN.
    fn float_key(self) -> Self;

    fn of_float_key(self) -> Option<Self>;
}

macro_rules! items {
    ($Int:ty, $Float:ty, $nan:literal) => {
        impl Item for $Int {
            #[inline]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline]
            fn is_nan(self, order: Order) -> bool {
                size_of::<Self>() == 8 && order.is_time & (self == Self::MIN)
            }

            #[inline]
            fn biased(self, order: Order) -> Self {
                // NaT wraps round to the end.
                self.wrapping_add(Self::from(order.is_unsigned) << (Self::BITS - 1) | -Self::from(order.is_time))
            }

            #[inline]
            fn arranged(self, order: Order) -> Self {
                self.biased(order) ^ -Self::from(order.descending)
            }

            #[inline]
            fn restored(self, order: Order) -> Self {
                (self ^ -Self::from(order.descending)).wrapping_sub(Self::biased(0, order))
            }

            fn bounds(order: Order) -> (Self, Self) {
                (Self::MIN.restored(order), (Self::MAX - Self::from(order.is_time)).restored(order))
            }
        }

        impl Item for $Float {
            const IS_FLOAT: bool = true;

            #[inline]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline]
            fn is_nan(self, _: Order) -> bool {
                Self::is_nan(self)
            }

            fn bounds(_: Order) -> (Self, Self) {
                (Self::NEG_INFINITY, Self::INFINITY)
            }
        }

        impl Word for $Int {
            type Float = $Float;

            #[inline]
            fn wrapped(index: usize) -> Self {
                index as Self
            }

            #[inline]
            fn float(self) -> $Float {
                <$Float>::from_bits(self.cast_unsigned())
            }

            #[inline]
            fn float_key(self) -> Self {
                let signed_magnitude = select_unpredictable(self < 0, Self::MIN.wrapping_sub(self), self);
                select_unpredictable(<$Float>::is_nan(self.float()), $nan, signed_magnitude)
            }

            #[inline]
            fn of_float_key(self) -> Option<Self> {
                (self != 0 && self != $nan).then_some(if self < 0 { Self::MIN.wrapping_sub(self) } else { self })
            }
        }
    };
}
// The key of a NaN ends in zeros, as those of short floats do.
items!(i32, f32, 0x7fc0_0000);
items!(i64, f64, 0x7ff8_0000_0000_0000);

/// Evaluates an expression with a name for the [`Item`] of an array.
macro_rules! with_item {
    ($array:expr, $T:ident => $body:expr) => {
        match ($array.dtype().is_float(), $array.dtype().bytes) {
            (false, 8) => $crate::item::with_type!($T = i64, $body),
            (false, _) => $crate::item::with_type!($T = i32, $body),
            (true, 8) => $crate::item::with_type!($T = f64, $body),
            (true, _) => $crate::item::with_type!($T = f32, $body),
        }
    };
}

/// Evaluates an expression with a name for the [`Word`] of an array's items.
macro_rules! with_word {
    ($array:expr, $W:ident => $body:expr) => {
        match $array.dtype().bytes {
            8 => $crate::item::with_type!($W = i64, $body),
            _ => $crate::item::with_type!($W = i32, $body),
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
