//! Binary search of many needles in one long range, through a [`Tree`] of its samples.
//!
//! Plain bisection costs a cache line for nearly every step. Here the root is searched in shared memory, and each level
//! below costs one line: four lanes read a node of 64 bytes together, for each of their four needles in turn. The range
//! itself is the last level.
//!
//! Where needles are many, the first and the last of each batch go through the tree. If they land near each other, as
//! when the needles are sorted, the others are bisected between the two.

use super::Tuning;
use super::sample_tree::{Outline, Tree};
use super::tuning::resident;
use crate::block::Table;
use crate::entry::Kernel;
use crate::range::{Aligned, Read, Write};
use crate::thread::search::{advance, advanced};
use crate::thread::{self, Items, LANES, Shape, Share, intrinsics, lane, max, min};
use crate::{Relation, warp};
use core::mem::MaybeUninit;

/// The lanes that read a node together. Each has a byte of the word in which they count.
const TEAM: usize = 4;
const MOST_ITEMS: usize = 4;
/// Larger items and needles would not stay in registers.
const LARGEST: usize = 16;
/// A tree pays for its launch from this many roots' worth of items, and of needles.
const FEWEST_ITEMS: usize = 4;
const FEWEST_NEEDLES: usize = 16;
/// Fewer items than this many roots' worth stay in cache, so a tree of them needs more needles.
const FEWEST_UNCACHED_ITEMS: usize = 512;
const FEWEST_NEEDLES_IF_CACHED: usize = 128;
/// The needles of a batch for each lane.
const ROUNDS: usize = 4;
const BATCH: usize = ROUNDS * LANES;
/// With fewer batches for each warp, all needles go through the tree.
const FEWEST_BATCHES: usize = 8;
/// The most items between which a batch is bisected.
const WIDEST_WINDOW: usize = 4096;

/// Each needle goes to its index of the output, with the number of items that lie before it.
#[derive(Clone, Copy)]
pub struct SearchTree<S: Read, N, F, W, T> {
    /// The items.
    pub sorted: S,
    /// Their number.
    pub len: usize,
    /// The needles.
    pub needles: N,
    /// Their number.
    pub count: usize,
    /// How many a warp takes at a time, from [`grid`](Self::grid).
    pub batch: u32,
    /// Whether an item lies before a needle.
    pub before: F,
    /// Where the results go.
    pub output: W,
    /// Made to [`outline`](Self::outline), and filled by an earlier launch.
    pub tree: Tree<S::Item>,
    /// That of the search by rows. A thread's bytes are what it reads of a node, and the samples are the root.
    pub tuning: T,
}

impl<S: Read, N: Read, F: Relation<S::Item, N::Item>, W: Write<Item = (usize, N::Item)>, T: Tuning>
    SearchTree<S, N, F, W, T>
{
    /// Whether the kernel is meant for these types.
    pub const SUITS: bool = size_of::<S::Item>() <= LARGEST && size_of::<N::Item>() <= LARGEST;
    const ITEM: usize = max(1, size_of::<S::Item>());
    const SHAPE: Shape = {
        let items = max(1, min(MOST_ITEMS, min(16, T::BYTES_PER_THREAD) / Self::ITEM));
        Shape { rounds: 1, ..Shape::of_width(MOST_ITEMS, S::FOOTPRINT, usize::MAX, items) }
    };
    const NODE: usize = TEAM * Self::SHAPE.width;
    const WIDEST_ROOT: usize = max(Self::NODE, T::PARAMETERS.sample_bytes / max(4, Self::ITEM));
    const ROOT: Table<S::Item> = Table::alone(Self::WIDEST_ROOT);

    /// The tree for `len` items and `count` needles, if one pays. `allowance` gives its bytes for those of the input.
    pub fn outline(len: usize, count: usize, allowance: fn(usize) -> usize) -> Option<Outline> {
        let bytes = len.saturating_mul(Self::ITEM).saturating_add(count.saturating_mul(size_of::<N::Item>()));
        let most_slots = (allowance(bytes) / Self::ITEM).min(count / 2).min(1 << 26);
        let is_cached = len < FEWEST_UNCACHED_ITEMS * Self::WIDEST_ROOT;
        let fewest_needles = if is_cached { FEWEST_NEEDLES_IF_CACHED } else { FEWEST_NEEDLES };
        (len >= FEWEST_ITEMS * Self::WIDEST_ROOT && count >= fewest_needles * Self::WIDEST_ROOT)
            .then(|| Outline::new(len, Self::NODE, Self::WIDEST_ROOT, most_slots))
    }

    /// The size of the grid for `count` needles, and the length of a batch.
    pub fn grid(count: usize, multiprocessors: usize) -> (usize, u32) {
        let blocks = count.div_ceil(T::THREADS).min(multiprocessors * T::PARAMETERS.resident_blocks);
        (blocks, if count < FEWEST_BATCHES * BATCH * blocks * T::WARPS { LANES } else { BATCH } as u32)
    }

    /// The distance from one of a warp's batches to its next.
    #[inline]
    fn stride(&self) -> usize {
        intrinsics::blocks() as usize * T::WARPS * self.batch as usize
    }

    /// How many items of this lane's node lie before its needle.
    ///
    /// # Safety
    /// The whole warp calls it. Each node is a run of live items, and `needles` are the team's.
    #[inline]
    unsafe fn rank_in_node<I: Copy>(
        &self,
        items: &impl Read<Item = S::Item>,
        node: I,
        start_of: impl Fn(I) -> usize,
        needles: &[N::Item; TEAM],
    ) -> u32 {
        let member = lane() % TEAM;
        // SAFETY: the caller's promise.
        unsafe {
            let nodes = of_team(node);
            let shares: [Share; TEAM] =
                core::array::from_fn(|k| Share::alone(Self::SHAPE, start_of(nodes[k]) + member * Self::SHAPE.width));
            let fetched =
                [items.fetch(shares[0]), items.fetch(shares[1]), items.fetch(shares[2]), items.fetch(shares[3])];
            let mut counts = 0u32;
            for k in 0..TEAM {
                for slot in shares[k].slots() {
                    let is_before = (self.before)(items.item(&fetched[k], shares[k], slot), needles[k]);
                    counts = counts.wrapping_add(u32::from(is_before) << (8 * k));
                }
            }
            for step in 0..TEAM.ilog2() {
                counts = counts.wrapping_add(intrinsics::shuffle(counts, lane() as u32 ^ (1 << step)));
            }
            (counts >> (8 * member)) & 0xff
        }
    }

    /// How many items lie before this lane's needle.
    ///
    /// # Safety
    /// The whole warp calls it, and the root is in shared memory.
    #[inline]
    unsafe fn rank(&self, needle: N::Item) -> usize {
        let (Tree { outline, samples, .. }, node) = (&self.tree, Self::NODE);
        // SAFETY: the samples are scratch, and so aligned. A level has a node for every path from the root, and the
        // other indices are clamped to the length.
        unsafe {
            let needles = of_team(needle);
            let mut child = advanced(0, outline.root as u32, |i| (self.before)(Self::ROOT.get(i), needle));
            let (mut level, mut nodes) = ((outline.first_level() / node) as u32, outline.root as u32 + 1);
            for _ in 0..outline.levels {
                let rank = self.rank_in_node(&Aligned(*samples), level + child, |at| at as usize * node, &needles);
                (child, level, nodes) = (child * (node as u32 + 1) + rank, level + nodes, nodes * (node as u32 + 1));
            }

            // Below the samples, nodes are the whole runs of the range. What is left over after them is bisected.
            let (last, per_stride) = (self.len / node - 1, outline.stride / node);
            let is_before = |i: usize| (self.before)(self.sorted.get(i), needle);
            let first = min(child as usize * per_stride, last);
            let leaf = min(advanced(first, per_stride - 1, |at| is_before(min(at, last) * node + node - 1)), last);
            let rank = leaf * node + self.rank_in_node(&self.sorted, leaf, |at| at * node, &needles) as usize;
            if rank == (last + 1) * node { advanced(rank, self.len % node, is_before) } else { rank }
        }
    }

    /// Of the warp's 16 batches from `first` on, writes those whose needles land near each other, and gives a bit for
    /// each.
    ///
    /// # Safety
    /// The whole warp calls it, with a batch of its own, and the root is in shared memory.
    #[inline]
    unsafe fn search_near(&self, first: usize) -> u32 {
        let start = |k: usize| first.saturating_add(k * self.stride());
        // SAFETY: the caller's promise. Each pair of lanes has the ends of a batch.
        unsafe {
            let end = start(lane() / 2).saturating_add(lane() % 2 * (BATCH - 1));
            let landing = self.rank(self.needles.get(min(end, self.count - 1)));
            let of_lane = |lane| warp::shuffle(MaybeUninit::new(landing), lane).assume_init();
            let is_written = |k: usize| self.search_between(start(k), of_lane(2 * k), of_lane(2 * k + 1));
            (0..intrinsics::opaque(LANES as u32 / 2)).fold(0, |done, k| done | u32::from(is_written(k as usize)) << k)
        }
    }

    /// Writes the batch from `first` on and gives `true`, if all its needles land from `low` to `high` and those are
    /// near.
    ///
    /// # Safety
    /// The whole warp calls it, with the same arguments. The batch is its own, and neither rank is past the length.
    #[inline]
    unsafe fn search_between(&self, first: usize, low: usize, high: usize) -> bool {
        if high.wrapping_sub(low) > WIDEST_WINDOW || self.count.saturating_sub(first) < BATCH {
            return false;
        }
        // With one more item on either side, a needle that lands outside is seen to.
        let (start, end) = (low.saturating_sub(1), min(high + 1, self.len));
        let (window, index) = ((end - start) as u32, |k: usize| first + k * LANES + lane());
        let (mut needles, mut ranks) = (Items::new(), Items::new());
        // SAFETY: the batch is whole, and each search stays inside the window.
        unsafe {
            for k in 0..ROUNDS {
                needles.set(k, self.needles.get(index(k)));
                ranks.set(k, 0u32);
            }
            let is_before = |k, i| (self.before)(self.sorted.get(start + i as usize), needles.get(k));
            advance(&mut ranks, ROUNDS, window, |k, i| intrinsics::opaque_flag(is_before(k, i)));
            let is_outside = |rank: u32| (rank == 0 && start > 0) | (rank == window && end < self.len);
            if intrinsics::ballot((0..ROUNDS).fold(false, |any, k| any | is_outside(ranks.get(k)))) != 0 {
                return false;
            }
            for k in 0..ROUNDS {
                self.output.put(index(k), (start + ranks.get(k) as usize, needles.get(k)));
            }
        }
        true
    }
}

/// The value of each lane of this one's team.
///
/// # Safety
/// The whole warp calls it.
#[inline]
unsafe fn of_team<V: Copy>(value: V) -> [V; TEAM] {
    let mut values = [value; TEAM];
    // SAFETY: the whole warp is here.
    unsafe {
        for (k, other) in values.iter_mut().enumerate() {
            *other = warp::shuffle(MaybeUninit::new(value), lane() / TEAM * TEAM + k).assume_init();
        }
    }
    values
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<S: Read, N: Read, F: Relation<S::Item, N::Item>, W: Write<Item = (usize, N::Item)>, T: Tuning> Kernel
    for SearchTree<S, N, F, W, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(S::FOOTPRINT.and(N::FOOTPRINT).largest);
    const SHARED_BYTES: usize = Self::ROOT.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the tree is filled. A lane past the end repeats the last needle, and writes nothing.
        unsafe {
            for slot in (thread::index()..self.tree.outline.root).step_by(T::THREADS) {
                Self::ROOT.set(slot as u32, self.tree.samples.get(slot));
            }
            intrinsics::barrier();
            let (batch, stride) = (self.batch as usize, self.stride());
            let (mut i, mut done) = ((intrinsics::block() as usize * T::WARPS + thread::warp()) * batch, 0u32);
            while i < self.count {
                // `done` has a bit for each next batch, and one that marks their end. If none is near, the next try is
                // later.
                if done <= 1 {
                    done = if batch == BATCH { self.search_near(i) } else { 0 };
                    done |= 1 << if done == 0 { LANES - 1 } else { LANES / 2 };
                }
                // Either way `i` then lies after the start of the batch, and no later than its end.
                i += (done & 1) as usize;
                while done & 1 == 0 && i < self.count {
                    let needle = self.needles.get(min(i + lane(), self.count - 1));
                    let rank = self.rank(needle);
                    if i + lane() < self.count {
                        self.output.put(i + lane(), (rank, needle));
                    }
                    i += LANES;
                    done |= u32::from(i & (batch - 1) == 0);
                }
                (i, done) = (((i - 1) & !(batch - 1)).saturating_add(stride), done >> 1);
            }
        }
    }
}
