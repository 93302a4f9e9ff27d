//! Which items of a tile a thread holds.
//!
//! A warp takes a contiguous part of the tile in rounds. In each round every lane takes a run of adjacent items, as
//! wide as one load. So loads and stores are both wide and coalesced, with no pass through shared memory.

use super::items::capacity;
use super::{LANES, lane, max, min, warp};

/// What one item of a range costs, in bytes. Tuning follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// All columns in memory together.
    pub stored: usize,
    /// The widest column that allows wide access.
    pub widest: usize,
    /// The largest value at any stage, stored or computed.
    pub largest: usize,
    /// Whether a closure may read memory at places that it works out from the index.
    ///
    /// Its loads coalesce only if adjacent lanes get adjacent indices. With runs of several, a warp spreads over as
    /// many times the cache lines, and a closure that loops finds them evicted when it comes back.
    pub looks_up: bool,
}

impl Footprint {
    /// A column of `T` in memory.
    pub const fn column<T>() -> Self {
        Self { stored: size_of::<T>(), widest: size_of::<T>(), largest: size_of::<T>(), looks_up: false }
    }

    /// A `T` that is only ever in registers.
    pub const fn computed<T>() -> Self {
        Self { stored: 0, widest: 0, largest: size_of::<T>(), looks_up: false }
    }

    /// A `T` that an `F` makes of the index. It can look things up if it has room for a view: an address, a length and
    /// a place.
    pub const fn of_index<F, T>() -> Self {
        Self { looks_up: size_of::<F>() >= size_of::<(usize, usize, u32)>(), ..Self::computed::<T>() }
    }

    /// A `T` that passes through shared memory.
    pub const fn staged<T>() -> Self {
        Self { stored: size_of::<T>(), ..Self::computed::<T>() }
    }

    /// Both at once.
    #[inline]
    pub const fn and(self, other: Self) -> Self {
        Self {
            stored: self.stored + other.stored,
            widest: max(self.widest, other.widest),
            largest: max(self.largest, other.largest),
            looks_up: self.looks_up | other.looks_up,
        }
    }

    /// One and then the other, as with an input and its output.
    #[inline]
    pub const fn then(self, other: Self) -> Self {
        Self { stored: max(self.stored, other.stored), ..self.and(other) }
    }

    /// These, and then a `T` that an `F` makes of them. If nothing is stored, `F` may look things up by the index.
    #[inline]
    pub const fn through<F, T>(self) -> Self {
        self.and(if self.stored == 0 { Self::of_index::<F, T>() } else { Self::computed::<T>() })
    }

    /// The same values, reached at indices that are worked out for each item.
    #[inline]
    pub const fn indirect(self) -> Self {
        Self { stored: 0, widest: 0, largest: self.largest, looks_up: true }
    }

    /// The same columns, reached one item at a time.
    #[inline]
    pub const fn scattered(self) -> Self {
        Self { widest: 0, ..self }
    }
}

/// How many items a thread holds, and how they are grouped.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Adjacent items in a run: a power of two.
    pub width: usize,
    /// Runs for each thread.
    pub rounds: usize,
}

impl Shape {
    /// The most items that a thread holds: one for each bit of a mask.
    pub const MOST_ITEMS: usize = 32;

    /// Runs that fill 16-byte loads of the widest column, about `bytes` in all and at most `most` items.
    #[inline]
    pub const fn wide(footprint: Footprint, bytes: usize, most: usize) -> Self {
        let width = if footprint.widest == 0 { 1 } else { 16 >> min(4, footprint.widest.trailing_zeros() as usize) };
        Self::of_width(width, footprint, bytes, most)
    }

    /// As [`wide`](Self::wide), with runs of several loads: about `run` bytes of the widest column, which is not 0.
    #[inline]
    pub const fn long(footprint: Footprint, run: usize, bytes: usize, most: usize) -> Self {
        let width = Self::wide(footprint, bytes, most).width;
        Self::of_width(width << max(1, run / (width * footprint.widest)).ilog2(), footprint, bytes, most)
    }

    /// Single items, an odd number of them so that threads with adjacent blocks of a tile use different banks.
    #[inline]
    pub const fn odd(size: usize, bytes: usize) -> Self {
        let items = max(1, min(min(Self::MOST_ITEMS, capacity(size)), bytes / max(4, size)));
        Self { width: 1, rounds: (items - 1) | 1 }
    }

    /// Runs of at most `width` items, about `bytes` in all and at most `most` items.
    #[inline]
    pub const fn of_width(width: usize, footprint: Footprint, bytes: usize, most: usize) -> Self {
        let room = min(min(most, Self::MOST_ITEMS), capacity(footprint.largest));
        let items =
            max(1, min(room, bytes / max(1, if footprint.stored == 0 { footprint.largest } else { footprint.stored })));
        let width = min(width, 1 << items.ilog2());
        Self { width, rounds: items / width }
    }

    /// The shape of the short tiles that follow the full ones.
    #[inline]
    pub const fn short(self) -> Self {
        Self { rounds: max(1, self.rounds / 4), ..self }
    }

    /// Items for each thread.
    #[inline]
    pub const fn items(self) -> usize {
        self.width * self.rounds
    }
}

/// One thread's part of a tile. Its slots are numbered from 0, run after run.
#[derive(Clone, Copy)]
pub struct Share {
    /// The same constant wherever a share is used, so that loops over it unroll.
    pub shape: Shape,
    /// The index of the tile's first item in the range.
    pub start: usize,
    /// The position in the tile of the item in slot 0.
    first: u32,
    /// How many items the tile has, if it is not full.
    partial: Option<u32>,
    /// A bit for each slot that will be read. A fetch may leave the others empty.
    wanted: u32,
}

impl Share {
    /// This thread's part of a full tile.
    #[inline]
    pub fn full(shape: Shape, start: usize) -> Self {
        Self {
            shape,
            start,
            first: (warp() * LANES * shape.items() + lane() * shape.width) as u32,
            partial: None,
            wanted: u32::MAX,
        }
    }

    /// This thread's part of a full tile that its warp has to itself.
    #[inline]
    pub fn of_warp(shape: Shape, start: usize) -> Self {
        Self { shape, start, first: (lane() * shape.width) as u32, partial: None, wanted: u32::MAX }
    }

    /// One run from `start` on, which this thread has to itself. The shape has one round.
    #[inline]
    pub fn alone(shape: Shape, start: usize) -> Self {
        Self { shape, start, first: 0, partial: None, wanted: u32::MAX }
    }

    /// The same slots of a tile that has only `count` items.
    #[inline]
    pub fn truncated(self, count: usize) -> Self {
        Self { partial: Some(count as u32), ..self }
    }

    /// The same slots, without those whose index is `end` or more.
    #[inline]
    pub fn ending_by(self, end: usize) -> Self {
        self.truncated(min(end.saturating_sub(self.start), self.partial.unwrap_or(u32::MAX) as usize))
    }

    /// The same slots, of which only those with a bit in `wanted` will be read.
    #[inline]
    pub fn wanting(self, wanted: u32) -> Self {
        Self { wanted, ..self }
    }

    /// Whether any of `count` slots from `first` on will be read.
    #[inline]
    pub fn wants(self, first: usize, count: usize) -> bool {
        (self.wanted >> first) & (u32::MAX >> (Shape::MOST_ITEMS - count)) != 0
    }

    /// The same slots of a tile that starts `by` items later.
    #[inline]
    pub fn shifted(self, by: usize) -> Self {
        Self { start: self.start.wrapping_add(by), ..self }
    }

    /// Whether the tile is known to be full.
    #[inline]
    pub fn is_full(self) -> bool {
        self.partial.is_none()
    }

    /// The slots.
    #[inline]
    pub fn slots(self) -> core::ops::Range<usize> {
        0..self.shape.items()
    }

    /// Whether slot `k` has an item.
    #[inline]
    pub fn has(self, k: usize) -> bool {
        self.covers(self.position(k))
    }

    /// Whether the tile has an item at `position`.
    #[inline]
    pub fn covers(self, position: u32) -> bool {
        match self.partial {
            None => true,
            Some(count) => position < count,
        }
    }

    /// The position in the tile at which the warp starts a round.
    #[inline]
    pub fn round_start(self, round: usize) -> u32 {
        self.position(round * self.shape.width) - (lane() * self.shape.width) as u32
    }

    /// How many lanes have an item in a round.
    #[inline]
    pub fn lanes(self, round: usize) -> usize {
        match self.partial {
            None => LANES,
            Some(count) => {
                min(LANES, (count.saturating_sub(self.round_start(round)) as usize).div_ceil(self.shape.width))
            }
        }
    }

    /// The position in the tile of the item in slot `k`.
    #[inline]
    pub fn position(self, k: usize) -> u32 {
        self.first.wrapping_add(self.distance(k) as u32)
    }

    /// The index in the range of the item in slot `k`.
    #[inline]
    pub fn index(self, k: usize) -> usize {
        self.start.wrapping_add(self.first as usize).wrapping_add(self.distance(k))
    }

    /// How far the item in slot `k` lies after the one in slot 0.
    #[inline]
    pub fn distance(self, k: usize) -> usize {
        let within = k & (self.shape.width - 1);
        (k - within) * LANES + within
    }
}
