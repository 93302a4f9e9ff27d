//! Several ranges side by side.

use super::*;

/// The range that [`zip`] and [`zip_shortest`] give.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Zip<T> {
    pub(crate) columns: T,
    shortest: bool,
}

/// A tuple of up to 12 ranges as a range of tuples. It can be read, written or sorted if each of them can.
///
/// The lengths must agree, or the call that gets the zip fails with
/// [`LengthMismatch`](crate::Error::LengthMismatch). A range with no end fits any length.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut rows, mut columns) = ([1, 0, 1], [5, 9, 2]);
/// sort(&Par, zip((&mut rows, &mut columns)))?;
/// assert_eq!((rows, columns), ([0, 1, 1], [9, 2, 5]));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::zip_iterator", alias = "zip_iterator")]
pub fn zip<T: Tuple>(ranges: T) -> Zip<T::Ranges> {
    Zip { columns: T::into_ranges(ranges), shortest: false }
}

/// A [`zip`] that ends with its shortest range.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(to_vec(&Par, zip_shortest((0..9, &['a', 'b'])))?, [(0, 'a'), (1, 'b')]);
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn zip_shortest<T: Tuple>(ranges: T) -> Zip<T::Ranges> {
    Zip { shortest: true, ..zip(ranges) }
}

/// A tuple of up to 12 values that are each [`IntoRange`]. It is listed to explain [`zip`], and cannot be imported.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of ranges",
    note = "`zip` takes one tuple of up to 12 ranges, as in `zip((&a, &b))`"
)]
pub trait Tuple {
    /// The tuple of their ranges.
    type Ranges;

    #[doc(hidden)]
    fn into_ranges(tuple: Self) -> Self::Ranges;
}

impl<T> Zip<T> {
    fn join(&self, a: Extent, b: Extent) -> Result<Extent, RangeError> {
        if self.shortest { a.shortest(b) } else { a.paired(b) }
    }
}

macro_rules! zip {
    ($($R:ident $c:tt),+) => {
        impl<$($R: IntoRange),+> Tuple for ($($R,)+) {
            type Ranges = ($($R::Range,)+);

            fn into_ranges(tuple: Self) -> Self::Ranges {
                ($(tuple.$c.into_range(),)+)
            }
        }

        // SAFETY: the extent lies within every column.
        impl_range! {
            unsafe impl[$($R: Range),+] Zip<($($R,)+)> {
                type Item = ($($R::Item,)+);
                type Raw = raw::Zip<($($R::Raw,)+)>;
                const GROWS: bool = $($R::GROWS)||+;

                fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
                    let parts = ($($R::raw_parts(&range.columns.$c, access)?,)+);
                    let extent = Extent::ENDLESS;
                    $(let extent = range.join(extent, parts.$c.1)?;)+
                    Ok((raw::Zip(($(parts.$c.0,)+)), extent))
                }
            }
            impl Readable where $($R: Readable),+ {}
            impl Writable where $($R: Writable),+ {
                const VERBATIM: bool = $($R::VERBATIM)&&+;

                unsafe fn commit(range: &mut Self, n: usize) {
                    // SAFETY: a write to the zip is a write to each column.
                    unsafe { $($R::commit(&mut range.columns.$c, n);)+ }
                }
            }
            impl<S> In<S> where $($R: In<S>),+ {}
        }
    };
}
scramjet_kernels::for_each_tuple!(zip);
