//! Ranges as kernels see them: `Copy` recipes for reaching item `i`, with no length and no lifetime.
//!
//! The public ranges of `scramjet` check lengths and places, and then lower to these. The CPU policies use them too.

/// Implements [`Raw::columns`] for an adaptor that passes over the memory of one field, at the same indices.
macro_rules! forward_columns {
    ($field:tt) => {
        #[inline]
        fn columns(&self, i: usize, visit: impl Fn(super::Column) + Copy) {
            self.$field.columns(i, visit);
        }
    };
}

/// The same for [`Read::fetch`].
macro_rules! forward_fetch {
    ($field:tt: $Inner:ty) => {
        type Fetched = <$Inner as Read>::Fetched;

        #[inline]
        unsafe fn fetch(&self, share: Share) -> Self::Fetched {
            // SAFETY: the indices are the field's, and the adaptor's footprint includes the field's.
            unsafe { self.$field.fetch(share) }
        }
    };
}

mod address;
mod bucketed;
mod chain;
mod checked_cast;
mod chunks;
mod concatenated;
mod constant;
mod contended;
mod counting;
mod either;
mod filter;
mod flattened;
mod kept;
mod late;
pub mod lengths;
mod looking_up;
mod map;
mod map_write;
mod memory;
mod no_payload;
mod offsets;
mod optional;
mod packed;
mod padding;
mod permute;
mod shifted;
mod stenciled;
mod strided;
mod transposed;
mod two_way;
mod updating;
mod with_next;
mod with_previous;
mod write_with;
mod zip;

pub use crate::thread::Flagged;
pub use address::{Address, HostMemory};
pub use bucketed::{Bucketed, Segment};
pub use chain::Chain;
pub use checked_cast::CheckedCast;
pub use chunks::Chunks;
pub use concatenated::{Concatenated, Header};
pub use constant::Constant;
pub use counting::Counting;
pub use either::Either;
pub use filter::Filter;
pub use flattened::Flattened;
pub use kept::Kept;
pub use late::{Late, Resolve, StoredLen};
pub use looking_up::LookingUp;
pub use map::Map;
pub use map_write::MapWrite;
pub(crate) use memory::Aligned;
pub use memory::Memory;
pub use no_payload::NoPayload;
pub use offsets::{Directory, Offsets};
pub use optional::Optional;
pub use packed::Packed;
pub use permute::Permute;
pub use shifted::Shifted;
pub use stenciled::Stenciled;
pub use strided::Strided;
pub use transposed::Transposed;
pub use two_way::TwoWay;
pub use updating::Updating;
pub use with_next::WithNext;
pub use with_previous::WithPrevious;
pub use write_with::{Discard, WriteWith};
pub use zip::Zip;

use crate::Plain;
use crate::thread::{Footprint, Items, Share};
use core::alloc::Layout;
use core::ops::Range;

/// What reading and writing have in common.
///
/// An index is *live* if it is below the length of the public range that this one came from, that range is still
/// borrowed, and its memory is in the place where the code runs.
///
/// # Safety
/// The footprint's `largest` is at least the size of an item, and of all that is fetched or stored for it: it bounds
/// the slots of [`Items`]. The addresses that `columns` and [`Write::as_memory`] give for live indices are the items'.
pub unsafe trait Raw: Plain {
    /// The items.
    type Item: Plain;
    /// What an item costs.
    const FOOTPRINT: Footprint;
    /// Whether reading an item is known to run no closure, so that it may be read twice.
    const IS_PURE: bool = false;
    /// Whether the items are those of smaller ranges, so that [`Read::fold`] is far cheaper than a `get` for each.
    const IS_NESTED: bool = false;

    /// Visits each column of memory that is passed in the order of the indices, to prefetch it. Any `i` is allowed.
    #[inline]
    fn columns(&self, _i: usize, _visit: impl Fn(Column) + Copy) {}
}

/// A column of memory, at some index.
#[derive(Clone, Copy)]
pub struct Column {
    /// The address of the item at that index.
    pub item: *const u8,
    /// The size of an item.
    pub item_bytes: usize,
    /// Whether [`Read::get`] may leave most items alone.
    pub is_sparse: bool,
}

/// On the CPU, asks for the cache line of any address.
#[inline]
pub fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction, and it accepts any address.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// A range that can be read.
///
/// A tile is read in two steps. [`fetch`](Self::fetch) only loads, so all of a thread's loads are wide and in flight
/// together whatever the closures do. [`item`](Self::item) then runs the closures, for the items that are wanted.
pub trait Read: Raw {
    /// The stored columns of a thread's share.
    type Fetched: Copy;

    /// Item `i`.
    ///
    /// # Safety
    /// `i` is live.
    unsafe fn get(&self, i: usize) -> Self::Item;

    /// Loads the stored columns of a share. It runs no user code, but for the predicate of a [`Filter`].
    ///
    /// # Safety
    /// The indices of the share are live, and its shape was made for a footprint that includes this range's.
    unsafe fn fetch(&self, share: Share) -> Self::Fetched;

    /// The item in slot `k`.
    ///
    /// # Safety
    /// `fetched` came from this range and this share, which has an item in slot `k` and wants it.
    unsafe fn item(&self, fetched: &Self::Fetched, share: Share, k: usize) -> Self::Item;

    /// Folds some adjacent items, in order. It is for the CPU.
    ///
    /// # Safety
    /// The indices are live.
    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, mut so_far: A, mut step: impl FnMut(A, Self::Item) -> A) -> A {
        for i in indices {
            // SAFETY: the caller's promise.
            so_far = step(so_far, unsafe { self.get(i) });
        }
        so_far
    }

    /// Every item of a share. Slots with no item stay empty.
    ///
    /// # Safety
    /// As for [`fetch`](Self::fetch).
    #[inline]
    unsafe fn load(&self, share: Share) -> Items<Self::Item> {
        let mut items = Items::new();
        // SAFETY: the shape leaves room for every slot, and only slots that have an item are read.
        unsafe {
            let fetched = self.fetch(share);
            for k in share.slots() {
                if share.has(k) {
                    items.set(k, self.item(&fetched, share, k));
                }
            }
        }
        items
    }
}

/// A range that is read one item at a time, because it is computed or scattered. It is also [`Read`].
pub trait Lookup: Raw {
    /// Item `i`.
    ///
    /// # Safety
    /// `i` is live.
    unsafe fn lookup(&self, i: usize) -> Self::Item;
}

impl<R: Lookup> Read for R {
    type Fetched = ();

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: the caller's promise.
        unsafe { self.lookup(i) }
    }

    #[inline]
    unsafe fn fetch(&self, _: Share) {}

    #[inline]
    unsafe fn item(&self, (): &(), share: Share, k: usize) -> R::Item {
        // SAFETY: the slot has an item, so its index is live.
        unsafe { self.lookup(share.index(k)) }
    }
}

/// A range that can be written.
pub trait Write: Raw {
    /// Scratch memory for the same items, column for column.
    type Mirror: Columns<Item = Self::Item>;

    /// Writes item `i`. If `CONTENDED`, other threads may do so too, and in each stored column one of them wins whole.
    ///
    /// # Safety
    /// `i` is live. No other thread uses that index meanwhile, except that all may make `CONTENDED` writes.
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: Self::Item);

    /// Writes item `i`, which is this thread's alone.
    ///
    /// # Safety
    /// `i` is live, and no other thread uses that index meanwhile.
    #[inline]
    unsafe fn put(&self, i: usize, item: Self::Item) {
        // SAFETY: the caller's promise.
        unsafe { self.write::<false>(i, item) }
    }

    /// The slots, if they are just one column of memory.
    #[inline]
    fn as_memory(&self) -> Option<Memory<Self::Item>> {
        None
    }

    /// Writes `item(k)` for each slot `k` of the share that has an item. `item` may be called again for each column.
    ///
    /// # Safety
    /// As for [`put`](Self::put) at each index; the shape was made for a footprint that includes this range's.
    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> Self::Item) {
        for k in share.slots() {
            if share.has(k) {
                // SAFETY: the caller's promise.
                unsafe { self.put(share.index(k), item(k)) }
            }
        }
    }
}

/// Plain memory: one column, or a zip of them.
pub trait Columns: Read + Write {
    /// Room for `len` items, not initialised. `allocate` gets the layout of one item and `len`, for each column.
    fn allocate<E>(len: usize, allocate: &mut impl FnMut(Layout, usize) -> Result<*mut u8, E>) -> Result<Self, E>;
}
