//! What the sorts share: items move between the data and scratch of the same shape, its mirror, and end in the data.

use super::*;

/// Where items are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Data,
    Mirror,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Data => Self::Mirror,
            Self::Mirror => Self::Data,
        }
    }
}

/// The data of a sort, as much scratch, and what the items are sorted by.
#[derive(Clone, Copy)]
pub struct DoubleBuffer<D: Write, O> {
    pub data: D,
    pub mirror: D::Mirror,
    pub order: O,
}

/// Evaluates an expression with one name for the range on the given side, and one for the range on the other.
macro_rules! with_sides {
    ($both:expr, $side:expr, |$from:pat_param, $to:pat_param| $body:expr) => {
        match $side {
            Side::Data => {
                let ($from, $to) = ($both.data, $both.mirror);
                $body
            }
            Side::Mirror => {
                let ($from, $to) = ($both.mirror, $both.data);
                $body
            }
        }
    };
}
pub(crate) use with_sides;

/// The two sides, without their types.
pub trait Copies: Sync {
    /// Copies items to the same indices of the other side. It runs no user code.
    ///
    /// # Safety
    /// The indices are this thread's alone, and hold items on `side`.
    unsafe fn copy(&self, side: Side, indices: Range<usize>);
}

impl<D: Read + Write, O: Sync> Copies for DoubleBuffer<D, O> {
    unsafe fn copy(&self, side: Side, indices: Range<usize>) {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, to| unsafe { copy(from, indices.clone(), to, indices.start) })
    }
}

/// Owns some indices on both sides. One side holds all their items, until the other does.
///
/// Dropping a subarray brings its items back to the data, so a panic loses none.
pub struct Subarray<'a> {
    copies: &'a dyn Copies,
    indices: Range<usize>,
    side: Side,
}

impl<'a> Subarray<'a> {
    /// # Safety
    /// The indices are live on both sides, no other subarray has any of them, and the data holds their items.
    pub unsafe fn new(copies: &'a dyn Copies, indices: Range<usize>) -> Self {
        Self { copies, indices, side: Side::Data }
    }

    pub fn indices(&self) -> Range<usize> {
        self.indices.clone()
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn side(&self) -> Side {
        self.side
    }

    /// Splits off the first `count` items.
    pub fn split_front(&mut self, count: usize) -> Self {
        assert!(count <= self.len());
        self.indices.start += count;
        Self { indices: self.indices.start - count..self.indices.start, ..*self }
    }

    /// Joins on the subarray that follows this one on the same side.
    pub fn absorb(&mut self, mut next: Self) {
        assert!(self.indices.end == next.indices.start && self.side == next.side);
        self.indices.end = next.indices.end;
        next.indices.start = next.indices.end;
    }

    /// Notes that the items have changed sides.
    ///
    /// # Safety
    /// The other side holds them all.
    pub unsafe fn flip(&mut self) {
        self.side = self.side.other();
    }

    pub fn move_to(&mut self, cores: Cores, side: Side) {
        if self.side != side && self.len() > 0 {
            let start = self.indices.start;
            parallel_for(cores, self.len(), 1, &|some| {
                // SAFETY: the pieces of this subarray are disjoint.
                unsafe { self.copies.copy(self.side, start + some.start..start + some.end) };
            });
        }
        self.side = side;
    }
}

impl Drop for Subarray<'_> {
    fn drop(&mut self) {
        self.move_to(Cores::One, Side::Data);
    }
}
