//! The second step of radix sort: where each digit's items start, and which passes are needed.

use super::copy_back::Step;
use crate::entry::Kernel;
use crate::order::RADIX;
use crate::range::Address;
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

/// One block. It runs on the device, so that the host need not wait for the histograms.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The number of items.
    pub len: usize,
    /// The number of digits.
    pub places: usize,
    /// `RADIX` counts for each place. Each becomes the sum of those before it.
    pub counts: Address<u64>,
    /// Gets a route for each place.
    pub routes: Address<Route>,
    /// The sort's progress.
    pub step: Step,
}

impl Plan {
    /// Scans the counts of one place, and tells whether one of them is the whole length.
    #[inline]
    unsafe fn scan_counts(&self, place: usize) -> bool {
        let bins = self.counts.at(place * RADIX + thread::lane() * BINS_PER_LANE).cast::<[u64; BINS_PER_LANE]>();
        // SAFETY: the whole warp is here, and each lane has its own bins.
        unsafe {
            let (mut counts, mut sum, mut is_whole) = (bins.read(), 0, false);
            for count in &mut counts {
                is_whole |= *count == self.len as u64;
                (*count, sum) = (sum, sum + *count);
            }
            let before = warp::scan(MaybeUninit::new(sum), true, u64::wrapping_add).assume_init() - sum;
            for count in &mut counts {
                *count += before;
            }
            bins.write(counts);
            intrinsics::ballot(is_whole) != 0
        }
    }
}

impl Kernel for Plan {
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: each place belongs to one warp until the barrier, and to thread 0 after it.
        unsafe {
            for place in (thread::warp()..self.places).step_by(THREADS / LANES) {
                let route = if self.scan_counts(place) { Route::Skip } else { Route::ToScratch };
                if thread::lane() == 0 {
                    self.routes.at(place).write(route);
                }
            }
            intrinsics::barrier();
            if thread::index() == 0 {
                let mut in_scratch = false;
                for route in (0..self.places).map(|place| self.routes.at(place)) {
                    if route.read() != Route::Skip {
                        route.write(if in_scratch { Route::FromScratch } else { Route::ToScratch });
                        in_scratch = !in_scratch;
                    }
                }
                self.step.end_in(in_scratch);
            }
        }
    }
}
