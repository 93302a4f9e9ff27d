//! The fold of each run of equal keys, in one pass.
//!
//! The first item of a run is its *head*. A head writes its own key, and the fold of the run before it. Every slot past
//! the end of the input counts as a head: the first of them closes the last run, and none reaches the operator.

use super::tuning::{prefetch_ahead, resident};
use super::{Tile, Tuning};
use crate::Plain;
use crate::block::{Compactor, LookBack, Relay, Shared};
use crate::entry::Kernel;
use crate::range::{Read, Write, Zip};
use crate::thread::{self, Choice, Footprint, Items, LANES, Shape, Share, intrinsics, lane, max, min};
use crate::warp;
use core::mem::MaybeUninit;

/// The default tuning.
pub type Default = Tile<256, 128, 4, 4096>;

/// Larger pairs of a key and a value go straight from registers to the outputs.
const LARGEST_STAGED: usize = 128;

/// A thread holds each item's key and value until the end, in a register each however small they are.
const MOST_ITEMS: usize = 24;

/// Keys, their values, and the closures that go with them.
#[derive(Clone, Copy)]
pub struct Runs<K, V, E, F> {
    /// The number of keys, and of values.
    pub len: usize,
    /// The keys.
    pub keys: K,
    /// The values.
    pub values: V,
    /// Whether a key, given after the one before it, continues that one's run.
    pub eq: E,
    /// The operator.
    pub op: F,
}

/// What later items need to know of some adjacent ones.
#[derive(Clone, Copy)]
pub struct Tally<V: Copy> {
    /// The number of heads, in halves so that a 4-byte value needs no padding.
    heads: [u32; 2],
    /// The fold from the last head on, or of all items if there is none.
    open: MaybeUninit<V>,
}

impl<V: Copy> Tally<V> {
    #[inline]
    fn new(heads: usize, open: MaybeUninit<V>) -> Self {
        Self { heads: [heads as u32, (heads as u64 >> 32) as u32], open }
    }

    #[inline]
    fn heads(self) -> usize {
        (u64::from(self.heads[0]) | u64::from(self.heads[1]) << 32) as usize
    }
}

/// Run `n` gets its first key and its fold at index `n` of the outputs.
#[derive(Clone, Copy)]
pub struct ReduceByKey<K, V: Read, E, F, X, Y, C, T> {
    /// The input.
    pub runs: Runs<K, V, E, F>,
    /// For keys.
    pub out_keys: X,
    /// For folds.
    pub out_values: Y,
    /// Runs past this many are counted but not written.
    pub room: usize,
    /// Made for this grid.
    pub chain: LookBack<Tally<V::Item>>,
    /// Index 0 gets the number of runs.
    pub count: C,
    /// The tuning.
    pub tuning: T,
}

/// A thread's slots.
struct Slots<K: Copy, V: Copy> {
    keys: Items<MaybeUninit<K>>,
    values: Items<MaybeUninit<V>>,
    /// A bit for each head.
    heads: u32,
    /// For each round, how many heads the warp has before this lane's run.
    ranks: Items<u32>,
    /// For each round, the warp's open fold before this lane's run.
    opens: Items<MaybeUninit<V>>,
}

impl<K, V, E, F, X, Y, C, T> ReduceByKey<K, V, E, F, X, Y, C, T>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    const PAIR: usize = size_of::<K::Item>() + size_of::<V::Item>();
    const FOOTPRINT: Footprint =
        K::FOOTPRINT.and(V::FOOTPRINT).then(Footprint { stored: Self::PAIR, ..Footprint::computed::<V::Item>() });
    /// Computed items come in runs of four too, since each round costs a scan.
    const SHAPE: Shape = match Self::FOOTPRINT.widest {
        0 => Shape::of_width(4, Self::FOOTPRINT, T::BYTES, MOST_ITEMS),
        _ => Shape::wide(Self::FOOTPRINT, T::BYTES, MOST_ITEMS),
    };
    const TILE: usize = T::THREADS * Self::SHAPE.items();
    const WARPS: usize = T::THREADS / LANES;
    const IS_STAGED: bool = Self::PAIR <= LARGEST_STAGED;
    const RELAY: Relay<Tally<V::Item>> = Relay::at(0);
    const WARP_HEADS: Shared<u32> = Shared::at(Self::RELAY.end(), Self::WARPS);
    const WARP_OPENS: Shared<V::Item> = Shared::at(Self::WARP_HEADS.end(), Self::WARPS);
    const KEYS: Shared<K::Item> = Shared::at(Self::WARP_OPENS.end(), if Self::IS_STAGED { Self::TILE } else { 0 });
    /// For each head of the tile, the part of the run before it that lies in the tile.
    const FOLDS: Shared<V::Item> = Shared::at(Self::KEYS.end(), Self::KEYS.len());

    /// The size of the grid for `len` items.
    pub fn blocks(len: usize) -> usize {
        max(1, len.div_ceil(Self::TILE))
    }

    /// `a` and then `b`, both initialised.
    #[inline]
    unsafe fn fold(&self, a: MaybeUninit<V::Item>, b: MaybeUninit<V::Item>) -> MaybeUninit<V::Item> {
        // SAFETY: the caller's promise.
        MaybeUninit::new(unsafe { (self.runs.op)(a.assume_init(), b.assume_init()) })
    }

    /// The tally of `a` and the items that follow it.
    #[inline]
    unsafe fn join(&self, a: Tally<V::Item>, b: Tally<V::Item>) -> Tally<V::Item> {
        // SAFETY: items with no head lie inside the input, and so do those before them.
        let open = if b.heads() > 0 { b.open } else { unsafe { self.fold(a.open, b.open) } };
        Tally::new(a.heads().wrapping_add(b.heads()), open)
    }

    /// Reads the slots and finds their heads.
    #[inline]
    unsafe fn load(&self, share: Share) -> Slots<K::Item, V::Item> {
        let (Runs { keys, values, eq, .. }, width) = (&self.runs, Self::SHAPE.width);
        let mut slots =
            Slots { keys: Items::new(), values: Items::new(), heads: 0, ranks: Items::new(), opens: Items::new() };
        // SAFETY: the whole warp is here. Only slots that have an item are read, and the key before one exists.
        unsafe {
            let (fetched_keys, fetched_values) = (keys.fetch(share), values.fetch(share));
            let warp_start = share.start + share.round_start(0) as usize;
            let is_needed = warp_start > 0 && share.covers(share.round_start(0));
            let mut carried = Choice::lazy(is_needed, || keys.get(warp_start - 1)).value();
            for k in share.slots() {
                slots.keys.set(k, Choice::lazy(share.has(k), || keys.item(&fetched_keys, share, k)).value());
                slots.values.set(k, Choice::lazy(share.has(k), || values.item(&fetched_values, share, k)).value());
            }
            for round in 0..Self::SHAPE.rounds {
                // Each lane hands its last key to the next, and the last lane hands lane 0 that of the round before.
                let last = slots.keys.get((round + 1) * width - 1);
                let mut previous = warp::shuffle(if lane() == LANES - 1 { carried } else { last }, lane() + LANES - 1);
                for k in round * width..(round + 1) * width {
                    let (key, has_previous) = (slots.keys.get(k), k > 0 || share.index(0) > 0);
                    let continues = share.has(k) && has_previous && eq(previous.assume_init(), key.assume_init());
                    slots.heads |= u32::from(!continues) << k;
                    previous = key;
                }
                carried = last;
            }
        }
        slots
    }

    /// Fills in the ranks and the open folds, and gives the warp's own.
    #[inline]
    unsafe fn scan_warp(&self, slots: &mut Slots<K::Item, V::Item>) -> (u32, MaybeUninit<V::Item>) {
        let (Shape { width, rounds }, mut carry) = (Self::SHAPE, MaybeUninit::uninit());
        // SAFETY: the whole warp is here. Two folds are joined only if the later has no head, so both are real.
        unsafe {
            for round in 0..rounds {
                let (heads, mut open) = (slots.heads >> (round * width), slots.values.get(round * width));
                for k in 1..width {
                    let value = slots.values.get(round * width + k);
                    open = if heads & (1 << k) != 0 { value } else { self.fold(open, value) };
                }
                let headed = intrinsics::ballot(heads << (32 - width) != 0) << (LANES - 1 - lane());
                let reach = min(headed.leading_zeros() as usize, lane());
                for step in 0..LANES.ilog2() {
                    let earlier = warp::shuffle_up(open, 1 << step);
                    if reach >= 1 << step {
                        open = self.fold(earlier, open);
                    }
                }
                if round > 0 && headed == 0 {
                    open = self.fold(carry, open);
                }
                let before = warp::shuffle_up(open, 1);
                slots.opens.set(round, if lane() == 0 { carry } else { before });
                carry = warp::shuffle(open, LANES - 1);
            }
            let (ranks, heads) = warp::rank(Self::SHAPE, slots.heads);
            slots.ranks = ranks;
            (heads, carry)
        }
    }

    /// The tallies of the warps before this one and of the whole tile. It includes a barrier.
    #[inline]
    unsafe fn scan_block(&self, heads: u32, open: MaybeUninit<V::Item>) -> (Choice<Tally<V::Item>>, Tally<V::Item>) {
        // SAFETY: the barrier orders the writes before the reads.
        unsafe {
            if lane() == 0 {
                Self::WARP_HEADS.set(thread::warp(), heads);
                Self::WARP_OPENS.write(thread::warp(), open);
            }
            intrinsics::barrier();
            let (mut heads, mut open) = (Self::WARP_HEADS.get(0), Self::WARP_OPENS.read(0));
            let mut before = Tally::new(0, MaybeUninit::uninit());
            for warp in 1..Self::WARPS {
                if warp == thread::warp() {
                    before = Tally::new(heads as usize, open);
                }
                let (more, next) = (Self::WARP_HEADS.get(warp), Self::WARP_OPENS.read(warp));
                (heads, open) = (heads.wrapping_add(more), if more > 0 { next } else { self.fold(open, next) });
            }
            (Choice::new(thread::warp() > 0, before), Tally::new(heads as usize, open))
        }
    }

    /// Calls `put` for each head, with its rank in the tile, its key and the open fold before it.
    ///
    /// `open` is the fold before the warp. Without one, a head in the warp's first slot gets no fold.
    #[inline]
    unsafe fn close_runs(
        &self,
        slots: &Slots<K::Item, V::Item>,
        (heads, open): (u32, Choice<MaybeUninit<V::Item>>),
        put: impl Fn(u32, MaybeUninit<K::Item>, MaybeUninit<V::Item>),
    ) {
        let Shape { width, rounds } = Self::SHAPE;
        // SAFETY: two folds are joined only if the later has no head, so both are real.
        unsafe {
            let fold = |a, b| self.fold(a, b);
            for round in 0..rounds {
                let (rank, in_warp) = (slots.ranks.get(round), slots.opens.get(round));
                let reaches = Choice::from_parts(rank == 0 && open.is_kept(), open.value());
                let mut before = reaches.join(Choice::new(round > 0 || lane() > 0, in_warp), fold);
                let mut rank = rank.wrapping_add(heads);
                for k in round * width..(round + 1) * width {
                    let value = Choice::new(true, slots.values.get(k));
                    if slots.heads & (1 << k) != 0 {
                        put(rank, slots.keys.get(k), before.value().assume_init());
                        (rank, before) = (rank.wrapping_add(1), value);
                    } else {
                        before = before.join(value, fold);
                    }
                }
            }
        }
    }

    /// Writes the fold of the run before head `head`, which counts from the start of the input.
    #[inline]
    unsafe fn close(&self, head: usize, fold: MaybeUninit<V::Item>) {
        if head.wrapping_sub(1) < self.room {
            // SAFETY: the index is below the room, and the caller has the fold of that run.
            unsafe { self.out_values.put(head - 1, fold.assume_init()) }
        }
    }
}

impl<K, V, E, F, X, Y, C, T> Kernel for ReduceByKey<K, V, E, F, X, Y, C, T>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(Self::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::FOLDS.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the whole block is here, and the last tile is cut at the length. Each run is written by the one head
        // that starts it and the one that follows it. Nothing comes before tile 0, whose first slot is a head.
        unsafe {
            prefetch_ahead::<T, _>(&Zip((self.runs.keys, self.runs.values)), self.runs.len, Self::TILE);
            let tile = self.chain.claim(Self::RELAY);
            let (share, left) = (Share::full(Self::SHAPE, tile * Self::TILE), self.runs.len - tile * Self::TILE);
            let mut slots = if left >= Self::TILE { self.load(share) } else { self.load(share.cut(left)) };
            let (heads, open) = self.scan_warp(&mut slots);
            let (warps, own) = self.scan_block(heads, open);
            self.chain.post(tile, MaybeUninit::new(own));

            let join = |a, b| self.join(a, b);
            let open_of = |tally: Choice<Tally<_>>| Choice::new(tally.is_kept(), tally.value().assume_init().open);
            let before_warp = warps.value().assume_init().heads() as u32;
            if Self::IS_STAGED {
                self.close_runs(&slots, (before_warp, open_of(warps)), |rank, key, fold| {
                    Self::KEYS.write(rank as usize, key);
                    Self::FOLDS.write(rank as usize, fold);
                });
            }
            let tiles = self.chain.prefix(Self::RELAY, tile, MaybeUninit::new(own), join).kept();
            let tiles = Choice::new(tile > 0, tiles.unwrap_or(Tally::new(0, MaybeUninit::uninit())));
            let offset = tiles.value().assume_init().heads();
            let real = (own.heads() - Self::TILE.saturating_sub(left)) as u32;
            let closing = real + u32::from(left < Self::TILE);

            if Self::IS_STAGED {
                let compactor = Compactor::at(0, T::THREADS);
                compactor.drain(Self::KEYS, 0..real, &self.out_keys, offset, self.room);
                compactor.drain(Self::FOLDS, 1..closing.max(1), &self.out_values, offset, self.room);
                if thread::index() == 0 && tile > 0 && closing > 0 {
                    let earlier = tiles.value().assume_init().open;
                    let has_more = slots.heads & 1 == 0;
                    self.close(offset, if has_more { self.fold(earlier, Self::FOLDS.read(0)) } else { earlier });
                }
            } else {
                let before = if warps.is_kept() { tiles.join(warps, join) } else { tiles };
                self.close_runs(&slots, (before_warp, open_of(before)), |rank, key, fold| {
                    let head = offset + rank as usize;
                    if rank < real && head < self.room {
                        self.out_keys.put(head, key.assume_init());
                    }
                    if rank < closing {
                        self.close(head, fold);
                    }
                });
            }
            if thread::index() == 0 && left <= Self::TILE {
                self.count.put(0, offset + real as usize);
                if left == Self::TILE {
                    let all = tiles.join(Choice::new(true, own), join).value().assume_init();
                    self.close(all.heads(), all.open);
                }
            }
        }
    }
}
