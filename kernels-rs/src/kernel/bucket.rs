//! Copies pairs, and orders each tile by the [`bucket`] of its keys.
//!
//! No tile needs another, and each is written in one piece, so this costs about what a copy does. Whoever wants all the
//! pairs of a bucket gathers them from the tiles, through a [`Bucketed`](crate::range::Bucketed).

use super::Tuning;
use super::tuning::resident;
use crate::Plain;
use crate::aggregate::Aggregate;
use crate::block::{DigitBins, Shared, SharedLayout};
use crate::entry::Kernel;
use crate::order::{BUCKETS, Ordered, bucket};
use crate::range::{Memory, Read, Segment, Write};
use crate::thread::{self, Footprint, Items, Shape, Share, intrinsics, min};
use crate::warp;
use core::marker::PhantomData;

tuning!(pub DefaultTuning { threads: 512, bytes_per_thread: 168, resident_blocks: 2 });

/// Smaller pairs take as many registers as those of 8 bytes.
const MOST_ITEMS: usize = 14;

/// The grid has a block for each tile. Any tuning has a thread for each bucket.
///
/// The pairs of a bucket keep their order, unless the aggregate `A` sums integers, whose result does not depend on it.
#[derive(Clone, Copy)]
pub struct Bucket<R, W, A, T> {
    /// The number of pairs, which fits 32 bits.
    pub len: usize,
    /// The pairs.
    pub input: R,
    /// It may be the memory that `input` reads at the same index.
    pub output: W,
    /// A slot for each bucket and tile, bucket after bucket. It gets the length of the segment for its `end`, and the
    /// index at which it ends in the output for its `shift`.
    pub segments: Memory<Segment>,
    /// How values will be folded.
    pub aggregate: PhantomData<A>,
    /// The tuning.
    pub tuning: T,
}

/// The shared memory of a block.
struct BucketShared<K, V> {
    bins: DigitBins,
    keys: Shared<K>,
    values: Shared<V>,
    layout: SharedLayout,
}

impl<R: Read<Item = (K, V)>, W: Write<Item = (K, V)>, K: Ordered, V: Plain, A, T: Tuning> Bucket<R, W, A, T> {
    const SHAPE: Shape = {
        let held = Footprint { stored: size_of::<K>() + size_of::<V>() + size_of::<u32>(), ..R::FOOTPRINT };
        Shape::of_width(1, held, T::BYTES_PER_THREAD, MOST_ITEMS)
    };
    /// Pairs in a tile.
    pub const TILE_LEN: usize = T::THREADS * Self::SHAPE.items();
    const SHARED: BucketShared<K, V> = {
        let mut layout = SharedLayout::empty();
        let (bins, keys) = (DigitBins::new(&mut layout, T::WARPS), layout.array(Self::TILE_LEN));
        BucketShared { bins, keys, values: layout.array(Self::TILE_LEN), layout }
    };
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read<Item = (K, V)>, W: Write<Item = (K, V)>, K: Ordered, V: Plain, A: Aggregate<V>, T: Tuning> Kernel
    for Bucket<R, W, A, T>
{
    const THREADS: usize = T::THREADS;
    // A block loads, ranks and stores in turn, so a second one is worth more than registers.
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest / 4);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let (BucketShared { bins, keys, values, .. }, tile) = (Self::SHARED, intrinsics::block() as usize);
        let start = tile * Self::TILE_LEN;
        let len = min(Self::TILE_LEN, self.len - start);
        let share = Share::full(Self::SHAPE, start).truncated(len);
        // SAFETY: the whole block is here, and reads its tile before it writes any of it. The slots past the end come
        // last in the last bucket or are not counted, so the pairs get the positions below `len`, one each.
        unsafe {
            // For each pair, its bucket in the low byte, and above that how many of its warp's bucket end with it.
            let (pairs, mut ranks) = (self.input.load(share), Items::new());
            bins.clear();
            for k in share.slots() {
                let bucket = if share.has(k) { bucket(pairs.get(k).0.key()) } else { u8::MAX };
                let through = if const { A::WORDS == 0 } {
                    bins.take(bucket, warp::peers_below(bucket.into(), BUCKETS))
                } else if share.has(k) {
                    intrinsics::shared_add(bins.bin(bucket), 1) + 1
                } else {
                    0
                };
                ranks.set(k, intrinsics::opaque(through << u8::BITS | u32::from(bucket)));
            }
            let (first, count) = bins.position(drop);
            if thread::index() < BUCKETS {
                let (first, end) = (first.min(len as u32), (first + count).min(len as u32));
                let segment = Segment { end: end - first, shift: start as u32 + end };
                self.segments.put(thread::index() * intrinsics::blocks() as usize + tile, segment);
            }
            for k in share.slots() {
                if share.has(k) {
                    let position = bins.bin(ranks.get(k) as u8).read() + (ranks.get(k) >> u8::BITS) - 1;
                    keys.set(position as usize, pairs.get(k).0);
                    values.set(position as usize, pairs.get(k).1);
                }
            }
            intrinsics::barrier();
            self.output.store(share, |k| {
                let position = share.position(k) as usize;
                (keys.get(position), values.get(position))
            });
        }
    }
}
