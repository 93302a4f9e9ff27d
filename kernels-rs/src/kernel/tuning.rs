//! The constants that shape a kernel. They are a type, so that one program can time many of them.

use crate::Plain;
use crate::thread::{LANES, max, min};

/// Tiles of larger items do not fit in shared memory. They stay in registers, one to a block.
pub(super) const LARGEST_PARKED: usize = 112;

/// The numbers that shape a kernel. Each kernel reads those that apply to it.
#[derive(Clone, Copy)]
pub struct Parameters {
    /// Threads in a block.
    pub threads: usize,
    /// About how many bytes of a tile each thread holds. The number of items follows from their size.
    pub bytes_per_thread: usize,
    /// How many blocks should fit on a multiprocessor, if the items are small.
    pub resident_blocks: usize,
    /// How far ahead of its own tile a block asks for input to be brought into L2, in KiB; 0 for not at all.
    pub prefetch_kib: usize,
    /// For-each, scans and selections: whether an input of few enough short tiles has only those,
    /// so that it takes more blocks.
    /// Sorts: whether a tile that is not full is shared among all threads.
    pub spreads_short_inputs: bool,
    /// Reductions: the bytes of adjacent items that a lane folds alone. Longer runs need fewer shuffles.
    pub run_bytes: usize,
    /// Radix sort: how many tiles one step of the look-back reads.
    pub look_back_tiles: usize,
    /// Radix sort: the fewest tiles for which long keys try a shortcut, and short ones a head start.
    pub shortcut_tiles: usize,
    /// Gather: the windows for each stretch of the table that has as many items as the grid holds indices.
    pub windows_per_round: usize,
    /// Histogram: the counters in shared memory.
    pub counters: usize,
    /// Searches: the bytes of shared memory for samples of the sorted range.
    pub sample_bytes: usize,
    /// Grouping: the bytes of shared memory for a block's keys and their folds.
    pub table_bytes: usize,
    /// Grouping: the most keys for which each thread has folds of its own, where the operator and the table allow it.
    pub private_keys: usize,
}

impl Parameters {
    /// The least of each, for those that a tuning does not name.
    pub const BASE: Self = Self {
        threads: LANES,
        bytes_per_thread: 1,
        resident_blocks: 1,
        prefetch_kib: 0,
        spreads_short_inputs: false,
        run_bytes: 0,
        look_back_tiles: 1,
        shortcut_tiles: usize::MAX,
        windows_per_round: 1,
        counters: 0,
        sample_bytes: 0,
        table_bytes: 0,
        private_keys: 0,
    };
}

/// [`Parameters`] as a type. [`tuning!`](crate::tuning) declares one.
pub trait Tuning: Plain + Default + core::fmt::Debug {
    /// Longer tiles, which a kernel may use where there is room: in shared memory, or on a GPU that is mostly idle.
    type Roomy: Tuning;
    /// The numbers.
    const PARAMETERS: Parameters;
    /// Short for [`Parameters::threads`].
    const THREADS: usize = Self::PARAMETERS.threads;
    /// Short for [`Parameters::bytes_per_thread`].
    const BYTES_PER_THREAD: usize = Self::PARAMETERS.bytes_per_thread;
    /// Warps in a block.
    const WARPS: usize = Self::THREADS / LANES;
}

/// Declares a [`Tuning`] by the [`Parameters`] in which it differs from [`Parameters::BASE`].
#[macro_export]
macro_rules! tuning {
    ($visibility:vis $name:ident { $($field:ident: $value:expr),* $(,)? }) => {
        #[doc = concat!("The tuning `", stringify!($($field: $value),*), "`.")]
        #[derive(Clone, Copy, Debug, Default)]
        $visibility struct $name;

        impl $crate::kernel::Tuning for $name {
            type Roomy = Self;
            const PARAMETERS: $crate::kernel::Parameters =
                $crate::kernel::Parameters { $($field: $value,)* ..$crate::kernel::Parameters::BASE };
        }
    };
}

/// A [`Tuning`] with another size of block.
#[derive(Clone, Copy, Debug, Default)]
pub struct WithThreads<T, const THREADS: usize>(pub T);

impl<T: Tuning, const THREADS: usize> Tuning for WithThreads<T, THREADS> {
    type Roomy = Self;
    const PARAMETERS: Parameters = Parameters { threads: THREADS, ..T::PARAMETERS };
}

/// Whether items of this size leave the registers for as many blocks as a tuning asks for.
pub(super) const fn is_small(largest_item: usize) -> bool {
    largest_item <= 16
}

/// The blocks to ask for on a multiprocessor. Large items get all the registers that they need.
pub(super) const fn resident<T: Tuning>(largest_item: usize) -> usize {
    if is_small(largest_item) { T::PARAMETERS.resident_blocks } else { 1 }
}

/// The bytes for each thread of a merge. Large items get more, so that one search serves several of them.
pub(super) const fn merged_bytes<T: Tuning, I>() -> usize {
    let bytes = T::BYTES_PER_THREAD;
    if size_of::<I>() <= 16 { bytes } else { max(bytes, min(2 * bytes, 48 * 1024 / T::THREADS)) }
}

/// As [`resident`], for a merge. Its warps mostly wait, so several blocks are worth more than registers.
pub(super) const fn merged_resident<T: Tuning, I>() -> usize {
    if size_of::<I>() <= 32 { max(resident::<T>(size_of::<I>()), min(T::PARAMETERS.resident_blocks, 3)) } else { 1 }
}
