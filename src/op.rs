//! Operators. They are plain functions, so they fit wherever a closure does.
//!
//! ```
//! # use scramjet::prelude::*;
//! let mut numbers = [2, 3, 1];
//! sort_by(&Par, &mut numbers, op::greater)?;
//! assert_eq!(numbers, [3, 2, 1]);
//! assert_eq!(reduce(&Par, &numbers, 1, op::times)?, 6);
//! # Ok::<(), scramjet::Error>(())
//! ```

use crate::Ordered;
use std::ops::{Add, Mul, Sub};

/// `a + b`.
#[inline]
pub fn plus<T: Add<Output = T>>(a: T, b: T) -> T {
    a + b
}

/// `a - b`.
#[inline]
pub fn minus<T: Sub<Output = T>>(a: T, b: T) -> T {
    a - b
}

/// `a * b`.
#[doc(alias = "thrust::multiplies", alias = "multiplies")]
#[inline]
pub fn times<T: Mul<Output = T>>(a: T, b: T) -> T {
    a * b
}

/// The one that comes first in the default order; `a` if they tie. NaN comes last, so it loses to any number.
#[doc(alias = "thrust::minimum", alias = "minimum")]
#[inline]
pub fn min<T: Ordered>(a: T, b: T) -> T {
    if less(b, a) { b } else { a }
}

/// The one that comes last in the default order; `a` if they tie. NaN comes last, so it wins over any number.
#[doc(alias = "thrust::maximum", alias = "maximum")]
#[inline]
pub fn max<T: Ordered>(a: T, b: T) -> T {
    if less(a, b) { b } else { a }
}

/// Whether `a` comes before `b` in the default order. Unlike `<`, it is a lawful order of floats with NaN.
#[inline]
pub fn less<T: Ordered>(a: T, b: T) -> bool {
    scramjet_kernels::order::less(a, b)
}

/// Whether `a` comes after `b` in the default order.
#[inline]
pub fn greater<T: Ordered>(a: T, b: T) -> bool {
    less(b, a)
}

/// `a == b`.
#[doc(alias = "thrust::equal_to", alias = "equal_to")]
#[inline]
pub fn equal<A: PartialEq<B>, B>(a: A, b: B) -> bool {
    a == b
}
