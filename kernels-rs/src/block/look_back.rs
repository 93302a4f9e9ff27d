//! Decoupled look-back: each tile learns the fold of all tiles before it, in the same pass that reads them.
//!
//! Tiles form groups of 32. Every tile posts its sum. The last tile of a group posts the group's sum, and the first
//! posts the fold of all groups before. One warp folds the tile's predecessors in its group, in a fixed tree; another
//! folds group sums from left to right, from the nearest posted fold. Every route gives the same bits, so float
//! results repeat, and a tile waits for at most two hand-overs however many tiles are in flight.
//!
//! A posted value is split into 32-bit words, each in an atomic 64-bit word with its own "ready" bit, and is written
//! once. So a reader needs no fence: if every word is ready, the value is whole.

use super::{Shared, SharedLayout};
use crate::range::Address;
use crate::thread::words::Words;
use crate::thread::{self, Flagged, LANES, intrinsics};
use crate::warp;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

const READY: u64 = 1 << 32;
const PAUSE_NANOSECONDS: u32 = 100;
/// Words before the first slot. The ticket counter has a cache line to itself.
const HEADER: usize = 16;
const GROUP: u32 = LANES as u32;
const LAST_RANK: u32 = GROUP - 1;
/// How many groups a tile watches: half a warp's worth.
const WINDOW: u32 = GROUP / 2;
/// How many it tries first. Every block polls the same few cache lines, so each poll is slow and delays the posts.
const FIRST_WINDOW: u32 = 6;

/// The device memory through which the tiles of one launch pass their sums.
#[derive(Clone, Copy)]
pub struct LookBack<T> {
    words: Address<u64>,
    tiles: u32,
    group_slots: u32,
    ordered: bool,
    sum: PhantomData<T>,
}

/// Where a value is posted. The slots of all groups come first, and then those of the tiles.
#[derive(Clone, Copy)]
enum Slot {
    /// The sum of a tile.
    Tile(u32),
    /// The sum of a group.
    Group(u32),
    /// The fold of the groups before one.
    Before(u32),
}

/// The shared memory of a [`LookBack`].
#[derive(Clone, Copy)]
pub struct LookBackShared<T> {
    pub(super) ticket: Shared<u32>,
    /// The fold of the groups before the tile's, and that of the tiles before it in its group.
    folds: Shared<T>,
}

impl<T: Copy> LookBackShared<T> {
    /// Adds it to a layout.
    pub const fn new(layout: &mut SharedLayout) -> Self {
        Self { ticket: layout.array(1), folds: layout.array(2) }
    }

    /// The part of [`LookBack::prefix`] after its barrier.
    ///
    /// # Safety
    /// A barrier has passed since the whole block called [`LookBack::look`] for this tile.
    #[inline]
    pub(super) unsafe fn prefix(self, tile: usize, op: impl Fn(T, T) -> T) -> Flagged<T> {
        let (group, rank) = (tile as u32 / GROUP, tile as u32 % GROUP);
        // SAFETY: a fold is only used if the look-back wrote it.
        unsafe {
            Flagged::from_parts(group > 0, self.folds.read(0))
                .join(Flagged::from_parts(rank > 0, self.folds.read(1)), op)
        }
    }
}

impl<T: Copy> LookBack<T> {
    /// How many zeroed words `tiles` tiles need.
    pub const fn words(tiles: usize) -> usize {
        if tiles <= 1 {
            0
        } else {
            (group_slots(tiles) + tiles).saturating_mul(Words::<T>::COUNT).saturating_add(HEADER)
        }
    }

    /// A look-back on [`words`](Self::words) zeroed words, for blocks of at least two warps.
    ///
    /// If `ordered`, what a tile read before it posted is ordered before what later tiles write after their look-back.
    pub fn new(words: Address<u64>, tiles: usize, ordered: bool) -> Self {
        Self {
            words,
            tiles: tiles.min(u32::MAX as usize) as u32,
            group_slots: group_slots(tiles) as u32,
            ordered,
            sum: PhantomData,
        }
    }

    /// Makes it a look-back for fewer tiles, which uses the first of its words. Gives whether this block gets a tile.
    #[inline]
    pub fn shorten(&mut self, tiles: usize) -> bool {
        (self.tiles, self.group_slots) = (tiles as u32, group_slots(tiles) as u32);
        intrinsics::block() < self.tiles
    }

    /// The number of tiles.
    #[inline]
    pub fn tiles(&self) -> usize {
        self.tiles as usize
    }

    /// The counter that hands out tiles. There is none if there is only one tile.
    #[inline]
    pub(super) fn tickets(&self) -> *mut u32 {
        self.words.at(0).cast()
    }

    /// This block's first tile. It includes a barrier, unless the grid is one block.
    ///
    /// # Safety
    /// The whole block calls it, once.
    #[inline]
    pub unsafe fn claim(&self, shared: LookBackShared<T>) -> usize {
        // SAFETY: the caller's promise, and the words start as zeros.
        unsafe { super::claim_tile(self.tickets(), shared.ticket) }
    }

    /// Lets later tiles see this tile's sum. It waits for nothing but other tiles' posts.
    ///
    /// # Safety
    /// The whole block calls it. The sum is initialised in thread 0, unless the tile is the last.
    #[inline]
    pub unsafe fn post(&self, tile: usize, sum: MaybeUninit<T>, op: impl Fn(T, T) -> T) {
        if thread::warp() > 0 || tile as u32 + 1 == self.tiles {
            return;
        }
        let tile = tile as u32;
        let (group, mut slot, mut sum) = (tile / GROUP, Slot::Tile(tile), sum);
        // SAFETY: the whole warp is here, and the slot is this tile's.
        unsafe {
            if tile % GROUP == LAST_RANK {
                let others = self.fold_tiles(group, LAST_RANK, &op);
                if lane() == 0 {
                    sum.write(op(others.assume_init(), sum.assume_init()));
                }
                // Nothing comes before group 0, so its sum is already the fold that group 1 needs.
                slot = if group == 0 { Slot::Before(1) } else { Slot::Group(group) };
            }
            if lane() == 0 {
                self.send(slot, sum);
            }
        }
    }

    /// The fold of the tiles before this one. It includes a barrier.
    ///
    /// # Safety
    /// The whole block calls it, after [`post`](Self::post), and with a barrier since the last call.
    #[inline]
    pub unsafe fn prefix(&self, shared: LookBackShared<T>, tile: usize, op: impl Fn(T, T) -> T) -> Flagged<T> {
        // SAFETY: the caller's promise.
        unsafe {
            self.look(shared, tile, &op);
            intrinsics::barrier();
            shared.prefix(tile, op)
        }
    }

    /// The part of [`prefix`](Self::prefix) before its barrier.
    ///
    /// # Safety
    /// As for `prefix`.
    #[inline]
    pub(super) unsafe fn look(&self, shared: LookBackShared<T>, tile: usize, op: impl Fn(T, T) -> T) {
        let (group, rank) = (tile as u32 / GROUP, tile as u32 % GROUP);
        // SAFETY: each branch is taken by a whole warp.
        unsafe {
            if thread::warp() == 0 && rank > 0 {
                let fold = self.fold_tiles(group, rank, &op);
                if lane() == 0 {
                    shared.folds.write(1, fold);
                }
            } else if thread::warp() == 1 && group > 0 {
                let fold = self.fold_groups(group, &op);
                if lane() == 0 {
                    shared.folds.write(0, fold);
                    if rank == 0 && group > 1 {
                        self.send(Slot::Before(group), fold);
                    }
                }
            }
        }
    }

    /// In lane 0, the fold of the first `rank` tiles of a group.
    ///
    /// # Safety
    /// The whole warp calls it, with the same arguments. Those tiles come before this block's.
    #[inline]
    unsafe fn fold_tiles(&self, group: u32, rank: u32, op: impl Fn(T, T) -> T) -> MaybeUninit<T> {
        // SAFETY: the whole warp is here, and the loop ends only when the first `rank` lanes have a value.
        unsafe {
            let mut sum = Flagged::none();
            loop {
                if lane() < rank && !sum.is_kept() {
                    sum = self.receive(Slot::Tile(group * GROUP + lane()));
                }
                if intrinsics::ballot(lane() < rank && !sum.is_kept()) == 0 {
                    self.acquire();
                    return warp::reduce(sum.value(), rank as usize, op);
                }
                intrinsics::pause(PAUSE_NANOSECONDS);
            }
        }
    }

    /// The fold of all groups before `group`, which is not 0.
    ///
    /// Lane `n` watches the fold before the group `n` back, and lane `WINDOW + n` that group's sum: one poll gets both.
    ///
    /// # Safety
    /// The whole warp calls it, with the group of this block's tile.
    #[inline]
    unsafe fn fold_groups(&self, group: u32, op: impl Fn(T, T) -> T) -> MaybeUninit<T> {
        let (back, mut value, mut reach) = (lane() % WINDOW, Flagged::none(), FIRST_WINDOW);
        // SAFETY: the whole warp is here, and only values that the ballot shows to be ready are used.
        unsafe {
            loop {
                if back < group.min(reach) && lane() != WINDOW && !value.is_kept() {
                    let watched = group - back;
                    value = self.receive(if lane() < WINDOW { Slot::Before(watched) } else { Slot::Group(watched) });
                }
                let ready = intrinsics::ballot(value.is_kept());
                let (nearest, gap) = (ready.trailing_zeros().min(WINDOW), (ready >> WINDOW | 1).trailing_ones());
                if nearest < gap {
                    self.acquire();
                    let mut fold = warp::shuffle(value.value(), nearest as usize);
                    for back in (1..intrinsics::opaque(nearest + 1)).rev() {
                        let sum = warp::shuffle(value.value(), (WINDOW + back) as usize);
                        fold.write(op(fold.assume_init(), sum.assume_init()));
                    }
                    return fold;
                }
                reach = nearest + 1;
                intrinsics::pause(PAUSE_NANOSECONDS);
            }
        }
    }

    /// Orders what each lane has received before what any lane does next.
    ///
    /// # Safety
    /// The whole warp calls it.
    #[inline]
    unsafe fn acquire(&self) {
        if self.ordered {
            intrinsics::fence();
            // SAFETY: the whole warp is here.
            unsafe { intrinsics::warp_barrier() }
        }
    }

    #[inline]
    fn word(&self, slot: Slot, k: usize) -> *mut u64 {
        let slot = match slot {
            Slot::Before(group) => 2 * group,
            Slot::Group(group) => 2 * group + 1,
            Slot::Tile(tile) => self.group_slots + tile,
        };
        self.words.at(HEADER + slot as usize * Words::<T>::COUNT + k)
    }

    /// Posts a value.
    ///
    /// # Safety
    /// The slot is one of the launch's, and no other value is ever posted there.
    #[inline]
    unsafe fn send(&self, slot: Slot, value: MaybeUninit<T>) {
        if self.ordered {
            intrinsics::fence();
        }
        let words = Words::of(value);
        for k in 0..Words::<T>::COUNT {
            // SAFETY: the slot is one of the launch's.
            unsafe { intrinsics::store_u64(self.word(slot, k), READY | u64::from(words.get(k))) }
        }
    }

    /// The value in a slot, if it has been posted.
    ///
    /// # Safety
    /// The slot is one of the launch's.
    #[inline]
    unsafe fn receive(&self, slot: Slot) -> Flagged<T> {
        let (mut words, mut ready) = (Words::of(MaybeUninit::zeroed()), READY);
        for k in 0..Words::<T>::COUNT {
            // SAFETY: the slot is one of the launch's.
            let word = unsafe { intrinsics::load_u64(self.word(slot, k)) };
            words.set(k, word as u32);
            ready &= word;
        }
        // SAFETY: ready words are those of a posted value.
        unsafe { Flagged::from_parts(ready != 0, words.value()) }
    }
}

/// Two for each group, and some to fill a cache line.
#[inline]
const fn group_slots(tiles: usize) -> usize {
    (2 * tiles.div_ceil(LANES)).next_multiple_of(16)
}

#[inline]
fn lane() -> u32 {
    thread::lane() as u32
}
