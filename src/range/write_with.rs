//! An output that calls a function.

use super::*;

/// The range that [`write_with`] gives.
#[must_use = "ranges are lazy"]
pub struct WriteWith<F, T> {
    f: F,
    written: PhantomData<T>,
}

/// An output with no end that calls `f(index, item)` for each write, in any order and on any thread.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut totals = Vector::filled(&Par, 2, 0)?;
/// let by_parity = totals.atomic_view();
/// copy(&Par, &[1, 20, 3, 40], write_with(move |i, x: i32| _ = by_parity.fetch_add(i % 2, x)))?;
/// assert_eq!(totals.to_vec()?, [4, 60]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::tabulate_output_iterator", alias = "tabulate_output_iterator")]
pub fn write_with<T: Plain, F: Fn(usize, T) + Plain>(f: F) -> WriteWith<F, T> {
    WriteWith { f, written: PhantomData }
}

debug_without_closures!(WriteWith<F, T>);

// SAFETY: it has no memory.
impl_range! {
    unsafe impl[T: Plain, F: Fn(usize, T) + Plain] WriteWith<F, T> {
        type Item = T;
        type Raw = raw::WriteWith<F, T>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((raw::WriteWith::new(range.f), Extent::ENDLESS))
        }
    }
    impl Writable {}
    impl<S> In<S> {}
}
