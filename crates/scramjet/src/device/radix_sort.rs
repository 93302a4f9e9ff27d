//! Onesweep radix sort: histograms, a plan, a pass for each digit, and a copy if the items end up in scratch.

use super::merge_sort::{by_indices, sort_one_tile};
use super::{Call, LARGEST_STAGED, OnDevice, scratch};
use crate::Result;
use crate::primitive::RadixSort;
use scramjet_kernels::Plain;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::fault::Fault;
use scramjet_kernels::kernel::copy_back::{CopyBack, Progress, Step};
use scramjet_kernels::kernel::radix_count::{self, CountDigits};
use scramjet_kernels::kernel::radix_pass::{self, Pass, Portion};
use scramjet_kernels::kernel::radix_plan::Plan;
use scramjet_kernels::kernel::{Tuning, merge_sort};
use scramjet_kernels::order::{Digits, KeyOf, RADIX};
use scramjet_kernels::range::{Address, Read, Write};

impl<D: Read + Write, K: KeyOf<D::Item>> OnDevice for RadixSort<D, K> {
    type Tuning = radix_pass::Default;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { len, data, key } = self;
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if len < 2 || size_of::<D::Item>() == 0 || K::Key::DIGITS == 0 {
                Ok(())
            } else if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(call, len, data, key, tuning)
            } else {
                by_indices(call, len, data, |call, order| sort(call, len, order, KeyAt { data, key }, tuning))
            }
        }
    }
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
    /// `RADIX` counts for each place.
    counts: Address<u64>,
    /// `RADIX` look-back states for each tile.
    states: Address<u32>,
    progress: Address<Progress>,
    /// A counter for each launch of a pass.
    tickets: Address<u32>,
}

impl Tables {
    fn new(call: &mut impl Call, places: usize, tiles: usize, launches: usize) -> Result<Self> {
        let states = 2 * places * RADIX;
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

unsafe fn sort<D: Read + Write, K: KeyOf<D::Item>, T: Tuning>(
    call: &mut impl Call,
    len: usize,
    data: D,
    key: K,
    tuning: T,
) -> Result<()> {
    if len <= merge_sort::tile_len::<D::Item, merge_sort::OneTile>() {
        let tuning = merge_sort::OneTile::default();
        // SAFETY: the caller's promise.
        return unsafe { sort_one_tile(call, len, data, compare_keys(key), Fault::UnsteadyKey, tuning) };
    }
    // SAFETY: the caller's promise.
    unsafe {
        if const { size_of::<D::Item>() > size_of::<u32>() }
            && Pass::<D, K, T::Roomy>::SHARED_BYTES <= call.shared_bytes()
        {
            sweep(call, len, data, key, T::Roomy::default())
        } else {
            sweep(call, len, data, key, tuning)
        }
    }
}

unsafe fn sweep<D: Read + Write, K: KeyOf<D::Item>, T: Tuning>(
    call: &mut impl Call,
    len: usize,
    data: D,
    key: K,
    tuning: T,
) -> Result<()> {
    let (places, portion_tiles) = (K::Key::DIGITS, Pass::<D, K, T>::PORTION_TILES);
    let tiles = len.div_ceil(Pass::<D, K, T>::TILE_LEN);
    let portions = tiles.div_ceil(portion_tiles);

    let scratch = scratch::columns::<D::Mirror>(call, len)?;
    let Tables { counts, states, progress, tickets } = Tables::new(call, places, tiles, places * portions)?;
    let (routes, later_starts) =
        (scratch::uninit(call, places)?, scratch::uninit::<u64>(call, (portions - 1) * RADIX)?);
    let step = Step { progress, fault: call.fault_slot(), number: 0 };

    // SAFETY: the caller's promise; the tables are sized for these grids, and each launch follows those it reads.
    unsafe {
        for first_place in (0..places).step_by(radix_count::PLACES) {
            let count = CountDigits { len, input: data, key, first_place, counts };
            call.launch(count, count.blocks(call.multiprocessors()))?;
        }
        call.launch(Plan { len, places, counts, routes, step }, 1)?;
        for place in 0..places {
            let (starts, route) = (Address::new(counts.at(place * RADIX)), Address::new(routes.at(place)));
            let starts_after = |portion: usize| Address::new(later_starts.at(portion * RADIX));
            for k in 0..portions {
                let portion = Portion {
                    first_tile: k * portion_tiles,
                    tickets: Address::new(tickets.at(place * portions + k)),
                    starts: k.checked_sub(1).map_or(starts, starts_after),
                    next_starts: starts_after(k),
                };
                let step = Step { number: 1 + place as u32, ..step };
                let pass = Pass { len, data, scratch, key, place, route, starts, portion, states, step, tuning };
                call.launch(pass, portion_tiles.min(tiles - portion.first_tile))?;
            }
        }
        let copy_back = CopyBack { len, data, scratch, progress };
        call.launch(copy_back, copy_back.blocks(call.multiprocessors()))
    }
}
