//! The second step of radix sort: where each digit's items start, and which passes are needed.

use super::progress::SortStage;
use super::shortened::Shorten;
use crate::entry::Kernel;
use crate::order::RADIX;
use crate::range::{Address, StoredLen};
use crate::thread::{self, LANES, intrinsics};
use crate::warp;
use core::mem::MaybeUninit;

const THREADS: usize = 256;
const BINS_PER_LANE: usize = RADIX / LANES;

/// What the pass over one digit does.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Route {
    /// Nothing: all keys agree in this digit.
    Skip,
    /// It reads the data and writes scratch.
    ToScratch,
    /// It reads scratch and writes the data.
    FromScratch,
}

impl Route {
    /// The route that this pass has if the items are `in_scratch` before it, which it then updates.
    #[inline]
    pub(super) fn next(self, in_scratch: &mut bool) -> Self {
        if self == Self::Skip {
            return self;
        }
        *in_scratch = !*in_scratch;
        if *in_scratch { Self::ToScratch } else { Self::FromScratch }
    }
}

/// One block. It runs on the device, so that the host need not wait for the histograms.
#[derive(Clone, Copy)]
pub struct ChooseRoutes {
    /// The number of items.
    pub len: usize,
    /// The number of digits.
    pub digits: usize,
    /// Whether the first pass cannot be skipped, because the items are not in the data yet.
    pub must_move: bool,
    /// `RADIX` counts for each digit of the key. Each becomes the sum of those before it.
    pub counts: Address<u64>,
    /// Gets a route for each digit of the key.
    pub routes: Address<Route>,
    /// The sort's progress.
    pub stage: SortStage,
}

impl ChooseRoutes {
    /// Scans the counts of one digit of the key, and tells whether one of them is the whole length.
    ///
    /// # Safety
    /// The whole warp calls it, and no other warp has this digit.
    #[inline]
    unsafe fn scan_counts(&self, digit_index: usize) -> bool {
        let bins = self.counts.at(digit_index * RADIX + thread::lane() * BINS_PER_LANE).cast::<[u64; BINS_PER_LANE]>();
        // SAFETY: the whole warp is here, and each lane has its own bins.
        unsafe {
            let (mut counts, mut sum, mut is_whole) = (bins.read(), 0, false);
            for count in &mut counts {
                is_whole |= *count == self.len as u64;
                (*count, sum) = (sum, sum + *count);
            }
            let before = warp::scan(LANES, MaybeUninit::new(sum), true, u64::wrapping_add).assume_init() - sum;
            for count in &mut counts {
                *count += before;
            }
            bins.write(counts);
            intrinsics::ballot(is_whole) != 0
        }
    }
}

// SAFETY: it uses no shared memory.
unsafe impl Kernel for ChooseRoutes {
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: each digit of the key belongs to one warp until the barrier, and to thread 0 after it.
        unsafe {
            for digit_index in (thread::warp()..self.digits).step_by(THREADS / LANES) {
                let is_needless = self.scan_counts(digit_index) && !(self.must_move && digit_index == 0);
                let route = if is_needless { Route::Skip } else { Route::ToScratch };
                if thread::lane() == 0 {
                    self.routes.at(digit_index).write(route);
                }
            }
            intrinsics::barrier();
            if thread::index() == 0 {
                let mut in_scratch = (*self.stage.progress.at(0)).in_scratch != 0;
                for route in (0..self.digits).map(|digit_index| self.routes.at(digit_index)) {
                    route.write(route.read().next(&mut in_scratch));
                }
                self.stage.end_in(in_scratch);
            }
        }
    }
}

// SAFETY: the length is that of the counts.
unsafe impl Shorten<StoredLen> for ChooseRoutes {
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        true
    }
}
