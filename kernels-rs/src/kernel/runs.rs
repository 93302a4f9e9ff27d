//! Runs of equal keys among the items of a warp.
//!
//! The first item of a run is its *head*. Every slot past the end of the input counts as a head: the first of them
//! closes the last run, and none reaches the operator.

use crate::range::Read;
use crate::thread::{Flagged, Items, LANES, Shape, Share, intrinsics, lane, min};
use crate::warp;
use core::mem::MaybeUninit;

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
    pub(super) open: MaybeUninit<V>,
}

impl<V: Copy> Tally<V> {
    #[inline]
    pub(super) fn new(heads: usize, open: MaybeUninit<V>) -> Self {
        Self { heads: [heads as u32, (heads as u64 >> 32) as u32], open }
    }

    #[inline]
    pub(super) fn heads(self) -> usize {
        (u64::from(self.heads[0]) | u64::from(self.heads[1]) << 32) as usize
    }
}

/// A thread's slots.
#[derive(Clone, Copy)]
pub(super) struct Slots<K: Copy, V: Copy> {
    keys: Items<MaybeUninit<K>>,
    values: Items<MaybeUninit<V>>,
    /// A bit for each head.
    pub(super) heads: u32,
    /// For each round, how many heads the warp has before this lane's run.
    ranks: Items<u32>,
    /// For each round, the warp's open fold before this lane's run.
    opens: Items<MaybeUninit<V>>,
}

impl<K: Read, V: Read, E: Fn(K::Item, K::Item) -> bool, F: Fn(V::Item, V::Item) -> V::Item> Runs<K, V, E, F> {
    /// The fold of `a` and then `b`.
    ///
    /// # Safety
    /// Both are initialised.
    #[inline]
    pub(super) unsafe fn fold(&self, a: MaybeUninit<V::Item>, b: MaybeUninit<V::Item>) -> MaybeUninit<V::Item> {
        // SAFETY: the caller's promise.
        MaybeUninit::new(unsafe { (self.op)(a.assume_init(), b.assume_init()) })
    }

    /// The tally of the items of `a` and then those of `b`.
    ///
    /// # Safety
    /// They are the tallies of adjacent items.
    #[inline]
    pub(super) unsafe fn join(&self, a: Tally<V::Item>, b: Tally<V::Item>) -> Tally<V::Item> {
        // SAFETY: items with no head lie inside the input, and so do those before them.
        let open = if b.heads() > 0 { b.open } else { unsafe { self.fold(a.open, b.open) } };
        Tally::new(a.heads().wrapping_add(b.heads()), open)
    }

    /// Reads the slots and finds their heads.
    ///
    /// # Safety
    /// The whole warp calls it. The indices of the share are live, and its shape suits the keys and the values.
    #[inline]
    pub(super) unsafe fn load(&self, share: Share) -> Slots<K::Item, V::Item> {
        let (Runs { keys, values, eq, .. }, width) = (self, share.shape.width);
        let mut slots =
            Slots { keys: Items::new(), values: Items::new(), heads: 0, ranks: Items::new(), opens: Items::new() };
        // SAFETY: the whole warp is here. Only slots that have an item are read, and the key before one exists.
        unsafe {
            let (fetched_keys, fetched_values) = (keys.fetch(share), values.fetch(share));
            let warp_start = share.start + share.round_start(0) as usize;
            let is_needed = warp_start > 0 && share.covers(share.round_start(0));
            let mut carried = Flagged::lazy(is_needed, || keys.get(warp_start - 1)).value();
            for k in share.slots() {
                slots.keys.set(k, Flagged::lazy(share.has(k), || keys.item(&fetched_keys, share, k)).value());
                slots.values.set(k, Flagged::lazy(share.has(k), || values.item(&fetched_values, share, k)).value());
            }
            for round in 0..share.shape.rounds {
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
    ///
    /// # Safety
    /// The whole warp calls it, with what [`load`](Self::load) gave for this shape.
    #[inline]
    pub(super) unsafe fn scan_warp(
        &self,
        shape: Shape,
        slots: &mut Slots<K::Item, V::Item>,
    ) -> (u32, MaybeUninit<V::Item>) {
        let (Shape { width, rounds }, mut carry) = (shape, MaybeUninit::zeroed());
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
            let (ranks, heads) = warp::rank(shape, slots.heads);
            slots.ranks = ranks;
            (heads, carry)
        }
    }

    /// Calls `put` for each head, with its rank in the tile, its key and the open fold before it.
    ///
    /// `warps` is the tally of the tile before the warp, and the fold starts with that of `before`. Without one,
    /// a head in the warp's first slot gets no fold.
    ///
    /// # Safety
    /// The slots have been through [`scan_warp`](Self::scan_warp), and the tallies are as described.
    #[inline]
    pub(super) unsafe fn close_runs(
        &self,
        shape: Shape,
        slots: &Slots<K::Item, V::Item>,
        warps: Flagged<Tally<V::Item>>,
        before: Flagged<Tally<V::Item>>,
        put: impl Fn(u32, MaybeUninit<K::Item>, MaybeUninit<V::Item>),
    ) {
        let (Shape { width, rounds }, heads) = (shape, warps.kept().map_or(0, Tally::heads) as u32);
        let open = before.kept().map_or(Flagged::none(), |tally| Flagged::new(true, tally.open));
        // SAFETY: two folds are joined only if the later has no head, so both are real.
        unsafe {
            let fold = |a, b| self.fold(a, b);
            for round in 0..rounds {
                let (rank, in_warp) = (slots.ranks.get(round), slots.opens.get(round));
                let reaches = Flagged::from_parts(rank == 0 && open.is_kept(), open.value());
                let mut before = reaches.join(Flagged::new(round > 0 || lane() > 0, in_warp), fold);
                let mut rank = rank.wrapping_add(heads);
                for k in round * width..(round + 1) * width {
                    let value = Flagged::new(true, slots.values.get(k));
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
}
