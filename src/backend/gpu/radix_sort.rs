//! Onesweep radix sort: histograms, routes, a pass for each digit, and a copy if the items end up in scratch.

use super::by_indices::by_indices;
use super::merge_sort::sort_one_tile;
use super::{Call, LARGEST_STAGED, OnGpu, scratch};
use crate::Result;
use crate::primitive::{ForEach, RadixSort};
use core::marker::PhantomData;
use core::mem::transmute_copy;
use scramjet_kernels::Plain;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::fault::KernelFault;
use scramjet_kernels::kernel::copy_back::CopyBack;
use scramjet_kernels::kernel::progress::{Progress, Step};
use scramjet_kernels::kernel::radix_count::{self, CountDigits};
use scramjet_kernels::kernel::radix_pass::{self, Pass, Portion};
use scramjet_kernels::kernel::radix_routes::ChooseRoutes;
use scramjet_kernels::kernel::{Tuning, merge_sort};
use scramjet_kernels::order::{Digits, KeyOf, RADIX};
use scramjet_kernels::range::{Address, Columns, Counting, Discard, Map, Packed, Raw, Read, Write};
use scramjet_kernels::thread::search::advanced;

/// The data is at least this many times as large as the states of the look-back.
const DATA_PER_STATE: usize = 24;
/// Portions are no shorter than this, whose states take 48 KiB.
const FEWEST_TILES: usize = 48;

impl<D: Read + Write, K: KeyOf<D::Item>> OnGpu for RadixSort<D, K> {
    type Tuning = radix_pass::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { len, data, key } = self;
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if len < 2 || size_of::<D::Item>() == 0 || K::Key::DIGITS == 0 {
                Ok(())
            } else if const { is_row::<D, u64>() } {
                sort(call, len, data, None::<Packed<_, u64>>, key, tuning)
            } else if const { is_row::<D, u128>() } {
                sort(call, len, data, None::<Packed<_, u128>>, key, tuning)
            } else if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(call, len, data, None::<D::Mirror>, key, tuning)
            } else {
                by_indices(call, len, data, |call, order, second| {
                    sort(call, len, order, Some(second), KeyAt { data, key }, tuning)
                })
            }
        }
    }
}

/// Whether the columns or fields of an item fill a `Word`. The passes that write scratch then move it in one access.
const fn is_row<D: Write, Word>() -> bool {
    let size = size_of::<D::Item>();
    size == size_of::<Word>() && size == D::Mirror::FOOTPRINT.stored && align_of::<D::Item>() < size
}

/// The key of the item at an index.
#[derive(Clone, Copy)]
struct KeyAt<D, K> {
    data: D,
    key: K,
}

impl<D: Read, K: KeyOf<D::Item>> KeyOf<usize> for KeyAt<D, K> {
    type Key = K::Key;
    // Reading the data may run a closure.
    const STEADY: bool = false;

    fn key_of(&self, i: usize) -> K::Key {
        // SAFETY: a sort asks only for the keys of its items, which are live indices.
        self.key.key_of(unsafe { self.data.get(i) })
    }
}

fn compare_keys<I, K: KeyOf<I>>(key: K) -> impl Fn(I, I) -> bool + Plain {
    move |a, b| Digits::precedes(key.key_of(a), key.key_of(b))
}

/// The scratch that starts as zeros. It is one allocation, so that one operation clears it.
struct Tables {
    /// `RADIX` counts for each digit of the key.
    counts: Address<u64>,
    /// `RADIX` look-back states for each tile of a portion.
    states: Address<u32>,
    progress: Address<Progress>,
    /// A counter for each launch of a pass.
    tickets: Address<u32>,
}

impl Tables {
    fn new(call: &mut impl Call, digits: usize, tiles: usize, launches: usize) -> Result<Self> {
        let states = 2 * digits * RADIX;
        let progress = states + tiles * RADIX;
        let tickets = progress + size_of::<Progress>() / size_of::<u32>();
        let words = scratch::zeroed::<u32>(call, tickets + launches)?;
        Ok(Self {
            counts: Address::new(words.at(0).cast()),
            states: Address::new(words.at(states)),
            progress: Address::new(words.at(progress).cast()),
            tickets: Address::new(words.at(tickets)),
        })
    }
}

unsafe fn sort<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning>(
    call: &mut impl Call,
    len: usize,
    data: D,
    second: Option<S>,
    key: K,
    tuning: T,
) -> Result<()> {
    if len <= merge_sort::tile_len::<D::Item, merge_sort::OneTile>() {
        let tuning = merge_sort::OneTile::default();
        // SAFETY: the caller's promise.
        return unsafe { sort_one_tile(call, len, data, compare_keys(key), KernelFault::UnsteadyKey, tuning) };
    }
    // SAFETY: the caller's promise.
    unsafe {
        if const { K::STEADY && size_of::<D::Item>() == 1 && K::Key::DIGITS == 1 } {
            sort_bytes(call, len, data, key)
        } else if const { size_of::<D::Item>() > size_of::<u32>() }
            && Pass::<D, S, K, T::Roomy>::SHARED_BYTES * Pass::<D, S, K, T::Roomy>::RESIDENT_BLOCKS
                <= call.shared_bytes()
        {
            sweep(call, len, data, second, key, T::Roomy::default())
        } else {
            sweep(call, len, data, second, key, tuning)
        }
    }
}

/// Counts the digits, and chooses the routes.
unsafe fn survey<D: Read, K: KeyOf<D::Item>>(
    call: &mut impl Call,
    data: D,
    key: K,
    choose: ChooseRoutes,
) -> Result<()> {
    // SAFETY: the caller's promise, and the routes follow the counts.
    unsafe {
        for first_digit in (0..choose.digits).step_by(radix_count::MOST_DIGITS) {
            let count = CountDigits { len: choose.len, input: data, key, first_digit, counts: choose.counts };
            call.launch(count, count.blocks(call.multiprocessors()))?;
        }
        call.launch(choose, 1)
    }
}

/// Sorts items that are nothing but a built-in key of one byte. Equal ones are alike, so their counts say it all.
unsafe fn sort_bytes<D: Read + Write, K: KeyOf<D::Item>>(
    call: &mut impl Call,
    len: usize,
    data: D,
    key: K,
) -> Result<()> {
    let (Tables { counts, progress, .. }, routes) = (Tables::new(call, 1, 0, 0)?, scratch::uninit(call, 1)?);
    let step = Step { progress, fault: call.fault_slot(), number: 0 };
    // SAFETY: the caller's promise, and the counts have been turned into starts.
    unsafe {
        survey(call, data, key, ChooseRoutes { len, digits: 1, counts, routes, step })?;
        let input = Map(Counting(0u64), byte_at(counts, key));
        ForEach { len, input, output: data }.enqueue(call, Discard(PhantomData))
    }
}

/// The item at each index of a [`sort_bytes`], given where each digit starts.
///
/// # Safety
/// It is called only below the length, and while the starts are live.
unsafe fn byte_at<I: Plain, K: KeyOf<I>>(starts: Address<u64>, key: K) -> impl Fn(u64) -> I + Plain {
    // SAFETY: every built-in key of one byte may be 0, and its digit is its byte with some fixed bits flipped. So this
    // gives the byte of an item that was counted.
    move |i| unsafe {
        let digit = advanced(0, RADIX as u32 - 1, |digit| starts.at(digit as usize + 1).read() <= i) as u8;
        transmute_copy(&(digit ^ Digits::digit(key.key_of(transmute_copy(&0u8)), 0)))
    }
}

unsafe fn sweep<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning>(
    call: &mut impl Call,
    len: usize,
    data: D,
    second: Option<S>,
    key: K,
    tuning: T,
) -> Result<()> {
    let (digits, tiles) = (K::Key::DIGITS, len.div_ceil(Pass::<D, S, K, T>::TILE_LEN));
    // Tiles of small items are small beside their states, so several portions take turns with the same states.
    let turns =
        (DATA_PER_STATE * RADIX * size_of::<u32>()).div_ceil(Pass::<D, S, K, T>::TILE_LEN * size_of::<D::Item>());
    let portion_tiles = tiles.div_ceil(turns).max(FEWEST_TILES).min(tiles).min(Pass::<D, S, K, T>::PORTION_TILES);
    let portions = tiles.div_ceil(portion_tiles);

    let scratch = scratch::second(call, second, len)?;
    let Tables { counts, states, progress, tickets } = Tables::new(call, digits, portion_tiles, digits * portions)?;
    let (routes, later_starts) =
        (scratch::uninit(call, digits)?, scratch::uninit::<u64>(call, (portions - 1) * RADIX)?);
    let step = Step { progress, fault: call.fault_slot(), number: 0 };

    // SAFETY: the caller's promise; the tables are sized for these grids, and each launch follows those it reads.
    unsafe {
        survey(call, data, key, ChooseRoutes { len, digits, counts, routes, step })?;
        for digit_index in 0..digits {
            let (starts, route) = (Address::new(counts.at(digit_index * RADIX)), Address::new(routes.at(digit_index)));
            let starts_after = |portion: usize| Address::new(later_starts.at(portion * RADIX));
            for k in 0..portions {
                if portions > 1 {
                    call.zero(states.at(0).cast(), portion_tiles * RADIX * size_of::<u32>())?;
                }
                let portion = Portion {
                    first_tile: k * portion_tiles,
                    tickets: Address::new(tickets.at(digit_index * portions + k)),
                    states,
                    starts: k.checked_sub(1).map_or(starts, starts_after),
                    next_starts: starts_after(k),
                };
                let step = Step { number: 1 + digit_index as u32, ..step };
                let pass = Pass { len, data, scratch, key, digit_index, route, starts, portion, step, tuning };
                call.launch(pass, portion_tiles.min(tiles - portion.first_tile))?;
            }
        }
        let copy_back = CopyBack { len, data, scratch, progress };
        call.launch(copy_back, copy_back.blocks(call.multiprocessors()))
    }
}
