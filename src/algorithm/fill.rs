//! Outputs written from nothing but the index.

use crate::range::{Output, Range, constant, counting};
use crate::{Number, Plain, Policy, Result, Space, Vector, copy};

/// Writes `value` to every slot.
///
/// The slots of `&mut vector` are its items, so a vector from [`with_capacity`](crate::Vector::with_capacity) has none.
/// To fill its capacity, pass [`vector.spare()`](crate::Vector::spare).
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 3];
/// fill(&Par, &mut out, 7)?;
/// assert_eq!(out, [7, 7, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::fill", alias = "thrust::fill_n", alias = "fill_n")]
#[doc(alias = "cub::DeviceTransform::Fill")]
#[scramjet_macros::algorithm]
pub fn fill<P: Policy, T: Plain>(on: &P, out: impl Output<P::Space, Item = T>, value: T) -> Result<()> {
    copy(on, constant(value), out)
}

/// Writes `f(i)` to every slot `i`. `f` is called once for each, in any order.
///
/// The slots of `&mut vector` are its items, so a vector from [`with_capacity`](crate::Vector::with_capacity) has none.
/// To fill its capacity, pass [`vector.spare()`](crate::Vector::spare).
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 4];
/// tabulate(&Par, &mut out, |i| 1 << i)?;
/// assert_eq!(out, [1, 2, 4, 8]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::tabulate", alias = "thrust::generate")]
#[doc(alias = "generate", alias = "thrust::generate_n")]
#[doc(alias = "generate_n")]
#[doc(alias = "cub::DeviceTransform::Generate")]
#[scramjet_macros::algorithm]
pub fn tabulate<P: Policy, T: Plain>(
    on: &P,
    out: impl Output<P::Space, Item = T>,
    f: impl Fn(usize) -> T + Plain,
) -> Result<()> {
    copy(on, counting(0).map(f), out)
}

/// Writes `start + i * step` to every slot `i`. Integers wrap; floats gather no error from one slot to the next.
///
/// As with [`fill`], pass [`vector.spare()`](crate::Vector::spare) to write a vector's capacity.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0.0; 3];
/// sequence(&Par, &mut out, 1.0, -0.25)?;
/// assert_eq!(out, [1.0, 0.75, 0.5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::sequence", alias = "std::iota", alias = "iota")]
#[scramjet_macros::algorithm]
pub fn sequence<P: Policy, T: Number>(on: &P, out: impl Output<P::Space, Item = T>, start: T, step: T) -> Result<()> {
    tabulate(on, out, terms(start, step))
}

fn terms<T: Number>(start: T, step: T) -> impl Fn(usize) -> T + Plain {
    move |i| T::term(start, step, i)
}

impl<T: Plain, S: Space> Vector<T, S> {
    /// `len` copies of `value`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Vector::filled(&Par, 3, 7)?.to_vec()?, [7, 7, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for them.
    #[scramjet_macros::algorithm]
    pub fn filled(on: &impl Policy<Space = S>, len: usize, value: T) -> Result<Self> {
        let mut vector = Self::with_capacity(on, len)?;
        copy(on, constant(value), vector.spare())?;
        Ok(vector)
    }
}
