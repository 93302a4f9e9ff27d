//! How a kernel reads and writes the policy's memory: an item or a tile at a time.

use super::Block;
use crate::base::Place;
use crate::range::extent::RangeError;
use crate::range::sealed::{Access, Readable, refuse_gaps};
use crate::range::{InPlace, IntoRange, Range, Sink};
use crate::{Plain, Policy, Result, Space, ViewMut};
use core::marker::PhantomData;
use core::{array, fmt, ops};
use scramjet_kernels::range::{Raw, Read, Write};
use scramjet_kernels::thread::{Footprint, Shape, Share, intrinsics};

/// An output that every thread of a [`launch`](crate::launch) can write. The closure captures it, and gives it to the
/// methods of its [`Block`].
///
/// It borrows what it was made from, which may be any output but a `spare()`.
pub struct Global<W: Sink<S>, S: Space> {
    #[cfg(any(not(doc), show_seals))]
    raw: W::Raw,
    len: usize,
    place: Place,
    borrow: PhantomData<(W, S)>,
}

impl<W: Sink<S>, S: Space> Global<W, S> {
    /// The output, for launches under this policy.
    ///
    /// # Errors
    /// [`WrongPlace`](crate::Error::WrongPlace) if the policy cannot reach it.
    pub fn new(on: &impl Policy<Space = S>, output: impl IntoRange<Range = W>) -> Result<Self> {
        refuse_gaps!(W);
        let (raw, extent) = W::raw_parts(&output.into_range(), Access::From(on.place()))?;
        Ok(Self { raw, len: extent.room(), place: on.place(), borrow: PhantomData })
    }

    /// The number of items, which is `usize::MAX` if the output has no end.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The raw range, whose indices below `end` are live for the calling code.
    #[track_caller]
    #[inline]
    #[cfg(any(not(doc), show_seals))]
    fn up_to(&self, end: Bound) -> W::Raw {
        // In another place the length is 0, which is worked out once. So a use has only the one check.
        let is_here = Place::here().code() == self.place.code();
        let len = self.len & (intrinsics::opaque(u32::from(is_here)) as usize).wrapping_neg();
        match end {
            Bound::Included(i) if i < len => self.raw,
            Bound::Excluded(end) if end <= len && is_here => self.raw,
            _ if is_here => panic!("an index is out of bounds: the len is {len} but the end is {end:?}"),
            _ => panic!("{}", RangeError::WrongPlace { data: self.place, code: Place::here() }),
        }
    }
}

type Bound = ops::Bound<usize>;

/// One thread's `N` adjacent indices of a tile.
struct Run<const N: usize> {
    start: usize,
    /// How many of them, at least, lie in the tile.
    len: usize,
}

impl<const N: usize> Run<N> {
    #[inline]
    fn of(block: &Block, ops::Range { start, end }: ops::Range<usize>) -> Self {
        // What is the same for all threads has 64 bits, and what differs 32.
        let (tile, before) = (end.saturating_sub(start).min(u32::MAX as usize) as u32, (block.thread() * N) as u32);
        Self { start: start.wrapping_add(before as usize), len: tile.saturating_sub(before) as usize }
    }

    /// All of them at once, if that suits a range with this footprint.
    #[inline]
    fn wide(&self, footprint: Footprint) -> Option<Share> {
        let shape = Shape::of_width(N.next_power_of_two(), footprint, usize::MAX, N.max(1));
        (shape.width == N && self.len >= N).then(|| Share::alone(shape, self.start))
    }
}

impl Block {
    /// Sets item `i` of an output.
    ///
    /// # Panics
    /// If the index is out of bounds, or the output was made for a policy that works elsewhere.
    #[track_caller]
    #[inline]
    pub fn write<W: Sink<S>, S: Space>(&self, output: Global<W, S>, i: usize, item: W::Item) {
        // SAFETY: the index is live, and by the contract of the launch it is this thread's.
        unsafe { output.up_to(Bound::Included(i)).put(i, item) }
    }

    /// Item `i` of an output that can be read too. It panics as [`write`](Self::write) does.
    ///
    /// To read an input, capture it and call [`at`](Range::at), or index a view.
    #[track_caller]
    #[inline]
    pub fn read<W: InPlace<S>, S: Space>(&self, data: Global<W, S>, i: usize) -> W::Item {
        // SAFETY: the index is live, and by the contract of the launch no thread writes it meanwhile.
        unsafe { data.up_to(Bound::Included(i)).get(i) }
    }

    /// The address of the first item of an output that is plain memory, for code that takes a pointer.
    #[track_caller]
    #[inline]
    #[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(where ViewMut<'a, T, S>: Sink<S>))]
    pub fn as_mut_ptr<'a, T: Plain, S: Space>(&self, data: Global<ViewMut<'a, T, S>, S>) -> *mut T {
        data.up_to(Bound::Excluded(0)).0.at(0)
    }

    /// This thread's part of a tile of any range: the first thread gets the first `N` of these `indices`, and so on.
    /// Slots past their end get `fill`.
    ///
    /// If `N` is a power of two, stored columns are read in loads of up to 16 bytes, through any `zip` or `map`. That
    /// is fastest if the `N` items have just 16 bytes in a column, and lie at a multiple of 16. It waits for no other
    /// thread.
    ///
    /// ```
    /// # use scramjet::{Grid, block::Global, launch, prelude::*};
    /// let mut doubled = [0; 10];
    /// let (input, out) = (counting(0).map(|x| 2 * x), Global::new(&Par, &mut doubled)?);
    /// // SAFETY: each thread writes its own items.
    /// unsafe {
    ///     launch(&Par, Grid::new(2, 2), move |block| {
    ///         let tile = 8 * block.index()..10;
    ///         let items: [i32; 4] = block.load(input, tile.clone(), 0);
    ///         block.store(out, tile, items);
    ///     })
    /// }?;
    /// assert_eq!(doubled[7..], [14, 16, 18]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the indices end past the range, or as [`Range::at`] does.
    #[doc(alias = "cub::BlockLoad")]
    #[track_caller]
    #[inline]
    #[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(where R: Range))]
    pub fn load<const N: usize, R>(&self, input: R, indices: ops::Range<usize>, fill: R::Item) -> [R::Item; N]
    where
        R: Range + Readable,
    {
        let (raw, extent) = match R::raw_parts(&input, Access::Here) {
            Ok(parts) => parts,
            Err(error) => panic!("{error}"),
        };
        assert!(
            indices.end <= extent.room(),
            "the indices {indices:?} are out of bounds: the len is {}",
            extent.room()
        );
        let run = Run::<N>::of(self, indices);
        // SAFETY: the range is borrowed, its place and the indices have been checked, and the shape suits it.
        unsafe {
            if let Some(share) = run.wide(R::Raw::FOOTPRINT) {
                let fetched = raw.fetch(share);
                array::from_fn(|k| raw.item(&fetched, share, k))
            } else {
                array::from_fn(|k| if k < run.len { raw.get(run.start + k) } else { fill })
            }
        }
    }

    /// Writes this thread's part of a tile, which lies as for [`load`](Self::load). Items past the end of the indices
    /// are left out.
    ///
    /// # Panics
    /// If the indices end past the output, or as [`write`](Self::write) does.
    #[doc(alias = "cub::BlockStore")]
    #[track_caller]
    #[inline]
    pub fn store<const N: usize, W: Sink<S>, S: Space>(
        &self,
        output: Global<W, S>,
        indices: ops::Range<usize>,
        items: [W::Item; N],
    ) {
        let (raw, run) = (output.up_to(Bound::Excluded(indices.end)), Run::<N>::of(self, indices));
        // SAFETY: the indices are live, and by the contract of the launch they are this thread's. The shape suits the
        // range.
        unsafe {
            if let Some(share) = run.wide(W::Raw::FOOTPRINT) {
                raw.store(share, |k| items[k]);
            } else {
                (0..N).filter(|&k| k < run.len).for_each(|k| raw.put(run.start + k, items[k]));
            }
        }
    }
}

impl<W: Sink<S>, S: Space> Clone for Global<W, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Sink<S>, S: Space> Copy for Global<W, S> {}

impl<W: Sink<S>, S: Space> fmt::Debug for Global<W, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Global").field("len", &self.len).field("place", &self.place).finish_non_exhaustive()
    }
}
