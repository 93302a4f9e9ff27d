//! Algorithms on a [`Counted`], whose length only the device knows. Under a [`Queued`](crate::Queued) policy they do not
//! wait.
//!
//! Each is like its namesake at the crate's root, in the default order. Pairs are items of one vector. To select or to
//! transform items, start a [chain](crate::iter).
//!
//! An output's items are replaced. If they do not fit its capacity, the call fails with
//! [`OutputTooShort`](crate::Error::OutputTooShort).
//!
//! ```
//! # use scramjet::prelude::*;
//! use scramjet::{Counted, counted};
//!
//! // How often each last digit occurs among the multiples of 15.
//! let on = Par.queued()?;
//! let (mut digits, mut counts) = (Counted::with_capacity(&on, 100)?, Counted::with_capacity(&on, 10)?);
//! on.iter(0..100).filter(|x| x % 15 == 0).map(|x| (x % 10, 1)).collect_into(&mut digits)?;
//! counted::sort(&on, &mut digits)?;
//! counted::reduce_by_key(&on, &digits, &mut counts, op::plus)?;
//! assert_eq!(counts.to_vec()?, [(0, 4), (5, 3)]);
//! # Ok::<(), scramjet::Error>(())
//! ```

#![forbid(unsafe_code)]

use crate::{Counted, Ordered, Plain, Policy, Result, Scalar, Space, Vector, checked, op};
use scramjet_kernels::kernel::Keep;
use scramjet_kernels::order::{ByFunction, Whole};

impl<T: Plain, S: Space> Scalar<T, S> {
    /// A scalar with this value. A kernel writes it.
    #[scramjet_macros::algorithm]
    pub fn new(on: &impl Policy<Space = S>, value: T) -> Result<Self> {
        Vector::filled(on, 1, value).map(Self)
    }
}

impl<T: Plain, S: Space> Counted<T, S> {
    /// No items, and room for `capacity`.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for that many items.
    #[scramjet_macros::algorithm]
    pub fn with_capacity(on: &impl Policy<Space = S>, capacity: usize) -> Result<Self> {
        Ok(Self { slots: Vector::with_capacity(on, capacity)?, count: Vector::filled(on, 1, 0)? })
    }
}

/// Sorts the items, stably. For items of more than 64 bytes it waits to learn their number.
///
/// ```
/// # use scramjet::{Counted, counted, prelude::*};
/// let mut items = Counted::with_capacity(&Par, 9)?;
/// Par.iter(&[3, 1, 2]).collect_into(&mut items)?;
/// counted::sort(&Par, &mut items)?;
/// assert_eq!(items.to_vec()?, [1, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn sort<P: Policy, T: Ordered>(on: &P, items: &mut Counted<T, P::Space>) -> Result<()> {
    checked::sort_counted(on, items, Whole)
}

/// As [`sort`], by the key of each item.
///
/// ```
/// # use scramjet::{Counted, counted, prelude::*};
/// let mut items = Counted::with_capacity(&Par, 9)?;
/// Par.iter(&[3, -1, -2]).collect_into(&mut items)?;
/// counted::sort_on(&Par, &mut items, i32::abs)?;
/// assert_eq!(items.to_vec()?, [-1, -2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn sort_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    items: &mut Counted<T, P::Space>,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    checked::sort_counted(on, items, ByFunction(key))
}

/// Replaces each item with the fold of those up to it.
///
/// ```
/// # use scramjet::{Counted, counted, prelude::*};
/// let mut items = Counted::with_capacity(&Par, 9)?;
/// Par.iter(1..4).collect_into(&mut items)?;
/// counted::inclusive_scan_in_place(&Par, &mut items, op::plus)?;
/// assert_eq!(items.to_vec()?, [1, 3, 6]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn inclusive_scan_in_place<P: Policy, T: Plain>(
    on: &P,
    items: &mut Counted<T, P::Space>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::scan_counted::<false, _, _>(on, items, None, op)
}

/// Replaces each item with the fold of `init` and those before it.
///
/// ```
/// # use scramjet::{Counted, counted, prelude::*};
/// let mut items = Counted::with_capacity(&Par, 9)?;
/// Par.iter(1..4).collect_into(&mut items)?;
/// counted::exclusive_scan_in_place(&Par, &mut items, 0, op::plus)?;
/// assert_eq!(items.to_vec()?, [0, 1, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn exclusive_scan_in_place<P: Policy, T: Plain>(
    on: &P,
    items: &mut Counted<T, P::Space>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::scan_counted::<true, _, _>(on, items, Some(init), op)
}

/// For each run of pairs with equal keys, writes its first key and the fold of its values. The [module](self) has an
/// example.
#[scramjet_macros::algorithm]
pub fn reduce_by_key<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    pairs: &Counted<(K, V), P::Space>,
    out: &mut Counted<(K, V), P::Space>,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    checked::reduce_counted_by_key(on, pairs, out, op::equal, op)
}

macro_rules! of_two_sorted {
    ($($(#[$doc:meta])* $name:ident, $gives:literal, $run:ident $(, $rule:ty)?;)*) => {$(
        $(#[$doc])*
        ///
        /// ```
        /// # use scramjet::{Counted, counted, prelude::*};
        /// let [mut left, mut right, mut out] = [(); 3].map(|()| Counted::with_capacity(&Par, 9).unwrap());
        /// Par.iter(&[1, 2]).collect_into(&mut left)?;
        /// Par.iter(&[2, 3]).collect_into(&mut right)?;
        #[doc = concat!("counted::", stringify!($name), "(&Par, &left, &right, &mut out)?;")]
        #[doc = concat!("assert_eq!(out.to_vec()?, ", $gives, ");")]
        /// # Ok::<(), scramjet::Error>(())
        /// ```
        #[scramjet_macros::algorithm]
        pub fn $name<P: Policy, T: Ordered>(
            on: &P,
            left: &Counted<T, P::Space>,
            right: &Counted<T, P::Space>,
            out: &mut Counted<T, P::Space>,
        ) -> Result<()> {
            checked::$run(on, [left, right], out, $({ let rule: $rule = Keep; rule },)? op::less)
        }
    )*};
}

of_two_sorted! {
    /// Writes the items of two sorted vectors in order. Of ties, those of `left` come first.
    merge, "[1, 2, 2, 3]", merge_counted;
    /// Writes the items that either of two sorted multisets has.
    set_union, "[1, 2, 3]", set_operation_counted, Keep<true, true, true>;
    /// Writes the items that both of two sorted multisets have.
    set_intersection, "[2]", set_operation_counted, Keep<false, false, true>;
    /// Writes the items of a sorted multiset that another lacks.
    set_difference, "[1]", set_operation_counted, Keep<true, false, false>;
    /// Writes the items that only one of two sorted multisets has.
    set_symmetric_difference, "[1, 3]", set_operation_counted, Keep<true, true, false>;
}
