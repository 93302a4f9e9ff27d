//! Onesweep radix sort: histograms, routes, a pass for each digit, and a copy if the items end up in scratch.

use super::by_indices::by_indices;
use super::merge_sort::{sort_by_ranks, sort_one_tile};
use super::*;
use crate::base::portions::{beside_a_copy, portions};
use crate::primitive::{ForEach, RadixSort, SortedCopy};
use core::marker::PhantomData;
use core::mem::transmute_copy;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::fault::KernelFault;
use scramjet_kernels::kernel::copy_back::CopyBack;
use scramjet_kernels::kernel::progress::{Progress, SortStage};
use scramjet_kernels::kernel::radix_count::{self, CountDigits};
use scramjet_kernels::kernel::radix_head_start::{HeadStart, IntoScratch};
use scramjet_kernels::kernel::radix_pass::{self, Pass, Portion};
use scramjet_kernels::kernel::radix_routes::{ChooseRoutes, Route};
use scramjet_kernels::kernel::radix_shortcut::{self, ChooseShortcut, EndShortcut, OrderRuns, Shortcut};
use scramjet_kernels::kernel::{WithThreads, for_each, merge_sort};
use scramjet_kernels::order::{Digits, KeyOf, RADIX};
use scramjet_kernels::range::{Columns, Counting, Discard, Map, Packed, Raw, TwoWay};
use scramjet_kernels::thread::search::advanced;

/// Portions are no shorter than this, whose states take 48 KiB.
const FEWEST_TILES: usize = 48;
/// With fewer items, [`Wide`] tiles would leave most of a GPU idle.
const WIDE_ITEMS_PER_MULTIPROCESSOR: usize = 1 << 14;

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[D: Read + Write, K] RadixSort<D, K> where [K: KeyOf<D::Item>] {
        type Tuning = radix_pass::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, _, tuning) {
            if self.len > 1 && size_of::<D::Item>() > 0 && K::Key::DIGITS > 0 {
                // SAFETY: the job's conditions are the kernels'.
                unsafe { self.sort_from(steps, InPlace(limit), tuning) }
            }
        }
    }
}

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = D::Item>, D: Read + Write, K: KeyOf<D::Item>> OnGpu for SortedCopy<R, D, K> {
    type Tuning = radix_pass::DefaultTuning;

    unsafe fn record<O: Write<Item = ()>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        let RadixSort { len, data, .. } = self.sort;
        // SAFETY: the job's conditions are the kernels'. A pure input gives the same items to the count and the pass.
        unsafe {
            if const { R::IS_PURE && K::STEADY && R::FOOTPRINT.largest <= D::FOOTPRINT.largest }
                && const { K::Key::DIGITS > 1 && size_of::<D::Item>() <= LARGEST_STAGED }
                && len > merge_sort::tile_len::<D::Item, merge_sort::OneTile>()
            {
                return self.sort.sort_from(steps, Elsewhere(self.input), tuning);
            }
            steps.include(ForEach { len, input: self.input, output: data });
            self.sort.record(steps, to, tuning)
        }
    }
}

impl<D: Read + Write, K: KeyOf<D::Item>> RadixSort<D, K> {
    /// # Safety
    /// The conditions of the job hold, but that the items may be [`Elsewhere`].
    unsafe fn sort_from(self, steps: &mut Recorder<impl Target>, source: impl Source<D>, tuning: impl Tuning) {
        let Self { len, data, key } = self;
        steps.may_fault(!K::STEADY);
        // SAFETY: the caller's promise.
        unsafe {
            if const { is_row::<D, u64>() } {
                sort(steps, len, (source, data), None::<Packed<_, u64>>, key, tuning)
            } else if const { is_row::<D, u128>() } {
                sort(steps, len, (source, data), None::<Packed<_, u128>>, key, tuning)
            } else if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(steps, len, (source, data), None::<D::Mirror>, key, tuning)
            } else {
                assert!(source.limit().stored().is_none(), "a sort by indices cannot be shortened");
                by_indices(steps, len, data, |steps, order, second| {
                    sort(steps, len, (InPlace(Whole), order), Some(second), KeyAt { data, key }, tuning)
                })
            }
        }
    }
}

/// Where the items of a sort into `D` start.
trait Source<D: Raw>: Copy {
    const IS_ELSEWHERE: bool;

    fn limit(self) -> impl Limit<StoredLen>;

    /// What the count and the first pass take for the data.
    fn first(self, data: D) -> impl Read<Item = D::Item> + Write;
}

#[derive(Clone, Copy)]
struct InPlace<L>(L);

/// A range that gives the same items each time. They are more than a tile, have several digits, and can be staged.
#[derive(Clone, Copy)]
struct Elsewhere<R>(R);

impl<D: Read + Write, L: Limit<StoredLen>> Source<D> for InPlace<L> {
    const IS_ELSEWHERE: bool = false;

    fn limit(self) -> impl Limit<StoredLen> {
        self.0
    }

    fn first(self, data: D) -> impl Read<Item = D::Item> + Write {
        data
    }
}

impl<D: Write, R: Read<Item = D::Item>> Source<D> for Elsewhere<R> {
    const IS_ELSEWHERE: bool = true;

    fn limit(self) -> impl Limit<StoredLen> {
        Whole
    }

    fn first(self, data: D) -> impl Read<Item = D::Item> + Write {
        TwoWay { read: self.0, write: data }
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

fn key_function<I, K: KeyOf<I>>(key: K) -> impl Fn(I) -> K::Key + Plain {
    move |item| key.key_of(item)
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
    /// The shortcut, and a route for each digit of the key in its passes.
    shortcut: (Address<Shortcut>, Address<Route>),
}

impl Tables {
    fn new(steps: &mut Recorder<impl Target>, digits: usize, tiles: usize, launches: usize) -> Self {
        let states = 2 * digits * RADIX;
        let progress = states + tiles * RADIX;
        let tickets = progress + size_of::<Progress>() / size_of::<u32>();
        let shortcut = tickets + launches;
        let early_routes = shortcut + size_of::<Shortcut>() / size_of::<u32>();
        let words = steps.zeroed::<u32>(early_routes + digits);
        Self {
            counts: Address::new(words.at(0).cast()),
            states: Address::new(words.at(states)),
            progress: Address::new(words.at(progress).cast()),
            tickets: Address::new(words.at(tickets)),
            shortcut: (Address::new(words.at(shortcut).cast()), Address::new(words.at(early_routes).cast())),
        }
    }
}

/// # Safety
/// As for [`RadixSort::sort_from`], and `second`, if given, is scratch with `len` slots.
unsafe fn sort<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    len: usize,
    (source, data): (impl Source<D>, D),
    second: Option<S>,
    key: K,
    tuning: T,
) {
    let order = (key_function(key), Digits::precedes);
    if len <= merge_sort::tile_len::<D::Item, merge_sort::OneTile>() {
        if source.limit().stored().is_none()
            // SAFETY: the caller's promise.
            && unsafe { sort_by_ranks(steps, len, data, order, KernelFault::UnsteadyKey) }
        {
            return;
        }
        let tuning = merge_sort::OneTile;
        // SAFETY: the caller's promise.
        return unsafe {
            sort_one_tile(steps, (len, source.limit()), data, compare_keys(key), KernelFault::UnsteadyKey, tuning)
        };
    }
    // SAFETY: the caller's promise.
    unsafe {
        if const { K::STEADY && size_of::<D::Item>() == 1 && K::Key::DIGITS == 1 } {
            sort_bytes(steps, (len, source.limit()), data, key)
        } else if const { size_of::<D::Item>() <= size_of::<u32>() && K::STEADY }
            && len >= WIDE_ITEMS_PER_MULTIPROCESSOR * steps.device.multiprocessors
            && fits::<Pass<D, S, K, Wide<T>>>(steps.device)
        {
            sweep(steps, len, (source, data), second, key, Wide::<T>::default())
        } else if const { size_of::<D::Item>() > size_of::<u32>() } && fits::<Pass<D, S, K, T::Roomy>>(steps.device) {
            sweep(steps, len, (source, data), second, key, T::Roomy::default())
        } else {
            sweep(steps, len, (source, data), second, key, tuning)
        }
    }
}

/// Longer tiles for small items. A key that must go along with its item leaves no registers for them.
type Wide<T> = WithThreads<<T as Tuning>::Roomy, 512>;

/// Whether a multiprocessor has the shared memory for as many blocks as the kernel asks for.
fn fits<K: Kernel>(device: DeviceInfo) -> bool {
    K::SHARED_BYTES * K::RESIDENT_BLOCKS <= device.shared_bytes
}

/// Counts the digits, and chooses the routes.
///
/// # Safety
/// `data` is live below the length in `choose`, and so is the buffer of a head start. The tables are scratch that
/// starts as zeros.
unsafe fn count_digits<D: Read, K: KeyOf<D::Item>>(
    steps: &mut Recorder<impl Target>,
    limit: impl Limit<StoredLen>,
    data: D,
    key: K,
    choose: ChooseRoutes,
    head_start: impl HeadStart<D::Item>,
) {
    // SAFETY: the caller's promise, and the routes follow the counts.
    unsafe {
        for first_digit in (0..choose.digits).step_by(radix_count::MOST_DIGITS) {
            let count =
                CountDigits { len: choose.len, input: data, key, first_digit, counts: choose.counts, head_start };
            limit.launch(steps, count, count.blocks(steps.device.multiprocessors));
        }
        limit.launch(steps, choose, 1)
    }
}

/// Sorts items that are nothing but a built-in key of one byte. Equal ones are alike, so their counts say it all.
///
/// # Safety
/// The conditions of a `RadixSort` hold, and the items are such keys.
unsafe fn sort_bytes<D: Read + Write, K: KeyOf<D::Item>>(
    steps: &mut Recorder<impl Target>,
    (len, limit): (usize, impl Limit<StoredLen>),
    data: D,
    key: K,
) {
    let (Tables { counts, progress, .. }, routes) = (Tables::new(steps, 1, 0, 0), steps.uninit(1));
    let stage = SortStage { progress, fault: steps.device.fault_slot, number: 0 };
    // SAFETY: the caller's promise, and the counts have been turned into starts.
    unsafe {
        count_digits(
            steps,
            limit,
            data,
            key,
            ChooseRoutes { len, digits: 1, must_move: false, counts, routes, stage },
            (),
        );
        let input = Map(Counting(0u64), byte_at(counts, key));
        ForEach { len, input, output: data }.record_up_to(limit, steps, Discard(PhantomData), for_each::DefaultTuning)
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

/// A pass for each digit, and before those the shortcut if it is worth a try.
///
/// # Safety
/// As for [`sort`].
unsafe fn sweep<F: Source<D>, D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    len: usize,
    (source, data): (F, D),
    second: Option<S>,
    key: K,
    tuning: T,
) {
    let (digits, tiles) = (K::Key::DIGITS, len.div_ceil(Pass::<D, S, K, T>::TILE_LEN));
    // Tiles of small items are small beside their states, so several portions take turns with the same states.
    let tile_bytes = Pass::<D, S, K, T>::TILE_LEN * size_of::<D::Item>();
    let turns = (RADIX * size_of::<u32>()).div_ceil(beside_a_copy(tile_bytes).max(1));
    let portion_tiles = tiles.div_ceil(turns).max(FEWEST_TILES).min(tiles).min(Pass::<D, S, K, T>::PORTION_TILES);
    let count = tiles.div_ceil(portion_tiles);

    let (scratch, limit) = (steps.second(second, len), source.limit());
    let Tables { counts, states, progress, tickets, shortcut: (shortcut, early_routes) } =
        Tables::new(steps, digits, portion_tiles, 2 * digits * count);
    let (routes, later_starts) = (steps.uninit(digits), steps.uninit::<u64>((count - 1) * RADIX));
    let stage = SortStage { progress, fault: steps.device.fault_slot, number: 0 };

    // SAFETY: the caller's promise; the tables are sized for these grids, and each launch follows those it reads.
    unsafe {
        let choose = ChooseRoutes { len, digits, must_move: F::IS_ELSEWHERE, counts, routes, stage };
        if const { K::STEADY && K::Key::DIGITS <= size_of::<u32>() && size_of::<D::Item>() <= 8 && !F::IS_ELSEWHERE } {
            let pays = tiles >= T::PARAMETERS.shortcut_tiles;
            count_digits(steps, limit, data, key, choose, IntoScratch { scratch, pays, stage })
        } else {
            count_digits(steps, limit, source.first(data), key, choose, ())
        }
        let pass = |steps: &mut Recorder<_>, digit_index: usize, is_early: bool| {
            let (routes, number) = if is_early { (early_routes, digits + digit_index) } else { (routes, digit_index) };
            let (starts, route) = (Address::new(counts.at(digit_index * RADIX)), Address::new(routes.at(digit_index)));
            let starts_after = |portion: usize| Address::new(later_starts.at(portion * RADIX));
            for (k, part) in portions(tiles, portion_tiles).enumerate() {
                if count > 1 {
                    steps.zero(states.at(0).cast(), portion_tiles * RADIX * size_of::<u32>());
                }
                let portion = Portion {
                    first_tile: part.start,
                    tiles: part.len() as u32,
                    tickets: Address::new(tickets.at(number * count + k)),
                    states,
                    starts: k.checked_sub(1).map_or(starts, starts_after),
                    next_starts: starts_after(k),
                };
                let stage = SortStage { number: 1 + digit_index as u32, ..stage };
                let pass = Pass { len, data, scratch, key, digit_index, route, starts, portion, stage, tuning };
                let blocks = pass.blocks(steps.device.multiprocessors);
                if digit_index == 0 {
                    limit.launch(steps, pass.with_data(source.first(data)), blocks);
                } else {
                    limit.launch(steps, pass, blocks);
                }
            }
        };
        if const { radix_shortcut::suits::<D::Item, K>() && !F::IS_ELSEWHERE }
            && tiles >= T::PARAMETERS.shortcut_tiles
            && limit.stored().is_none()
        {
            let choose =
                ChooseShortcut { len, input: data, key, starts: counts, routes, early_routes, shortcut, stage };
            steps.launch(choose, 1);
            (radix_shortcut::FEWEST_LEFT_OUT..digits).for_each(|digit_index| pass(steps, digit_index, true));
            let order = OrderRuns { len, data, scratch, key, shortcut };
            steps.launch(order, order.blocks(steps.device.multiprocessors));
            steps.launch(EndShortcut { digits, routes, shortcut, stage }, 1);
        }
        (0..digits).for_each(|digit_index| pass(steps, digit_index, false));
        let copy_back = CopyBack { len, data, scratch, progress };
        limit.launch(steps, copy_back, copy_back.blocks(steps.device.multiprocessors))
    }
}
