//! The sizes of a launch, and their limits.

use super::shared::padded_bytes;
use crate::base::limits::{MOST_BLOCKS, within};
use crate::{Error, Integer, Result};
use scramjet_kernels::entry::Geometry;
use scramjet_kernels::integer::Steps;

const MOST_THREADS: usize = 1024;
const MOST_THREADS_ALONG_Z: usize = 64;
const MOST_BLOCKS_ALONG_Y_OR_Z: usize = 65_535;

/// A size in up to three dimensions: an integer, or a pair or a triple of them. This trait is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a size", note = "give `x`, `(x, y)` or `(x, y, z)`")]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds())]
pub trait Dimensions: Axes {}

/// The workings of [`Dimensions`].
pub(crate) trait Axes {
    /// The three sizes, unless one is negative.
    fn axes(self) -> Option<[usize; 3]>;
}

fn size(number: impl Integer) -> Option<usize> {
    (!Steps::sign_and_bits(number).0).then(|| Steps::as_index(number))
}

macro_rules! one_dimension {
    ($($Integer:ty)*) => {$(
        impl Dimensions for $Integer {}
        impl Axes for $Integer {
            #[inline]
            fn axes(self) -> Option<[usize; 3]> {
                (self, 1, 1).axes()
            }
        }
    )*};
}
one_dimension!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl<X: Integer, Y: Integer> Dimensions for (X, Y) {}
impl<X: Integer, Y: Integer> Axes for (X, Y) {
    fn axes(self) -> Option<[usize; 3]> {
        (self.0, self.1, 1).axes()
    }
}

impl<X: Integer, Y: Integer, Z: Integer> Dimensions for (X, Y, Z) {}
impl<X: Integer, Y: Integer, Z: Integer> Axes for (X, Y, Z) {
    fn axes(self) -> Option<[usize; 3]> {
        Some([size(self.0)?, size(self.1)?, size(self.2)?])
    }
}

/// The blocks of a [`launch`](crate::launch), the threads of each, and its shared memory of run-time size.
///
/// A block has 1 to 1,024 threads, and at most 64 along z. A grid has fewer than 2^31 blocks, and at most 65,535 along
/// y and along z. One with no blocks does nothing. The launch checks all of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Grid {
    blocks: Option<[usize; 3]>,
    threads: Option<[usize; 3]>,
    shared_bytes: usize,
}

impl Grid {
    /// So many blocks, of so many threads.
    ///
    /// ```
    /// # use scramjet::Grid;
    /// assert_eq!(Grid::new(10, (32, 8)), Grid::new((10, 1, 1), (32, 8, 1)));
    /// ```
    pub fn new(blocks: impl Dimensions, threads: impl Dimensions) -> Self {
        Self { blocks: blocks.axes(), threads: threads.axes(), shared_bytes: 0 }
    }

    /// Gives each block room for one more array of `len` items, which
    /// [`Block::dynamic_shared`](super::Block::dynamic_shared) hands out.
    pub fn with_shared<T>(self, len: usize) -> Self {
        Self { shared_bytes: self.shared_bytes.saturating_add(padded_bytes::<T>(len)), ..self }
    }

    pub(super) fn geometry(self) -> Result<Geometry> {
        let (Some(blocks), Some(threads)) = (self.blocks, self.threads) else {
            return Err(Error::invalid_argument("a size of the grid or of its blocks is negative"));
        };
        if threads.contains(&0) {
            return Err(Error::invalid_argument("a block must have at least one thread"));
        }
        let count = |sizes: [usize; 3]| sizes.into_iter().fold(1, usize::saturating_mul);
        within("threads in a block", count(threads), MOST_THREADS)?;
        within("threads along z", threads[2], MOST_THREADS_ALONG_Z)?;
        within("blocks along y", blocks[1], MOST_BLOCKS_ALONG_Y_OR_Z)?;
        within("blocks along z", blocks[2], MOST_BLOCKS_ALONG_Y_OR_Z)?;
        within("blocks of threads", count(blocks).max(blocks[0]), MOST_BLOCKS)?;
        let [blocks, threads] = [blocks, threads].map(|sizes| sizes.map(|size| size as u32));
        Ok(Geometry { blocks, threads, shared_bytes: self.shared_bytes })
    }
}
