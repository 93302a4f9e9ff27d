//! Host ranges that can be copied a column at a time, and the same ranges over such a copy.

use crate::base::Place;
use crate::driver::Transfer;
use crate::memory::Span;
use crate::range::sealed::{Access, Readable, Writable};
use crate::range::{Counting, Zip};
use crate::{Dynamic, Host, Plain, Range, Result, View, ViewMut, counting, zip};
use scramjet_kernels::range::Address;
use std::alloc::Layout;

/// What a [`Streamed`](crate::Streamed) reads: items that lie side by side on the host, or a [`zip`] of such columns. A
/// column may also be [`counting`] in `usize`, as that of `enumerate` is. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be streamed, since it is not made of host slices",
    note = "pass `&slice` or `zip((&a, &b))`, and call `map` on the chain"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Range))]
pub trait Columns: Relocate {}

/// [`Columns`] that are all borrowed with `&mut`, and so can be sorted. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sorted in portions, since it is not made of host slices that are borrowed with `&mut`"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Columns))]
pub trait ColumnsMut: Columns + Writable + Relocate<Portion: Writable> {}

/// Items that lie side by side.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub first: Address<u8>,
    pub item: Layout,
}

impl Column {
    pub fn of<T>(first: *const T) -> Self {
        Self { first: Address::new(first.cast_mut().cast()), item: Layout::new::<T>() }
    }

    /// A column of the same kind of items, somewhere else.
    pub fn starting_at(self, first: *mut u8) -> Self {
        Self { first: Address::new(first), ..self }
    }

    pub fn at(self, row: usize) -> *mut u8 {
        self.first.at(row * self.item.size())
    }
}

/// The copies of some rows of each column, to the rows from `first` on.
pub(crate) fn transfers(from: &[Column], rows: Rows, to: &[Column], first: usize) -> impl Iterator<Item = Transfer> {
    let copy = move |(from, to): (&Column, &Column)| {
        Transfer::new(to.at(first), from.at(rows.start), rows.len() * to.item.size())
    };
    from.iter().zip(to).map(copy)
}

/// The workings of [`Columns`].
///
/// # Safety
/// The columns are all of the range's memory. They hold items below its length, and are borrowed as it is.
pub(crate) unsafe trait Relocate: Readable {
    /// The range over a copy.
    type Portion: Readable<Item = Self::Item>;
    /// The bytes of one item of each column together.
    const ROW_BYTES: usize;

    fn columns(range: &Self, found: &mut Vec<Column>);

    /// # Safety
    /// `copies` has a column for each of the range's. They hold as many items as `rows` has, in `place`, and nothing
    /// else writes them while the result is used. If the range is [`Writable`], nothing else reads them either.
    unsafe fn portion(range: &Self, copies: &mut Copies, rows: Rows, place: Place) -> Self::Portion;
}

type Rows = std::ops::Range<usize>;
type Copies<'a> = std::slice::Iter<'a, Column>;

/// The columns of a range and its length, if the host can read it. It cannot read the vectors of a queue.
pub(crate) fn columns_of<R: Relocate>(range: &R) -> Result<(Vec<Column>, usize)> {
    let ((_, extent), mut found) = (R::raw_parts(range, Access::From(Place::HOST))?, Vec::new());
    R::columns(range, &mut found);
    Ok((found, extent.len()?))
}

macro_rules! view {
    ($View:ident, |$range:ident| $first:expr) => {
        impl<T: Plain> Columns for $View<'_, T, Host> {}

        #[cfg(any(not(doc), show_seals))]
        // SAFETY: a view is one column.
        unsafe impl<'a, T: Plain> Relocate for $View<'a, T, Host> {
            type Portion = $View<'a, T, Dynamic>;
            const ROW_BYTES: usize = size_of::<T>();

            fn columns($range: &Self, found: &mut Vec<Column>) {
                found.push(Column::of($first));
            }

            unsafe fn portion(_: &Self, copies: &mut Copies, rows: Rows, place: Place) -> Self::Portion {
                let first = copies.next().expect("each column has a copy").at(0);
                // SAFETY: the caller's promise.
                unsafe { $View::new(Span::new(first.cast(), rows.len(), place)) }
            }
        }
    };
}
view!(View, |range| range.as_ptr());
view!(ViewMut, |range| range.view().as_ptr());

impl<T: Plain> ColumnsMut for ViewMut<'_, T, Host> {}

impl Columns for Counting<usize> {}

#[cfg(any(not(doc), show_seals))]
// SAFETY: it has no memory.
unsafe impl Relocate for Counting<usize> {
    type Portion = crate::range::Take<Self>;
    const ROW_BYTES: usize = 0;

    fn columns(_: &Self, _: &mut Vec<Column>) {}

    unsafe fn portion(range: &Self, _: &mut Copies, rows: Rows, _: Place) -> Self::Portion {
        counting(range.start.wrapping_add(rows.start)).take(rows.len())
    }
}

macro_rules! tuple {
    ($($R:ident $c:tt),+) => {
        impl<$($R: Columns),+> Columns for Zip<($($R,)+)> {}
        impl<$($R: ColumnsMut),+> ColumnsMut for Zip<($($R,)+)> {}

        #[cfg(any(not(doc), show_seals))]
        // SAFETY: the columns are those of the parts, none of which is shorter than the zip.
        unsafe impl<$($R: Relocate),+> Relocate for Zip<($($R,)+)> {
            type Portion = Zip<($($R::Portion,)+)>;
            const ROW_BYTES: usize = 0 $(+ $R::ROW_BYTES)+;

            fn columns(range: &Self, found: &mut Vec<Column>) {
                $($R::columns(&range.columns.$c, found);)+
            }

            unsafe fn portion(range: &Self, copies: &mut Copies, rows: Rows, place: Place) -> Self::Portion {
                // SAFETY: the caller's promise.
                unsafe { zip(($($R::portion(&range.columns.$c, copies, rows.clone(), place),)+)) }
            }
        }
    };
}
scramjet_kernels::for_each_tuple!(tuple);
