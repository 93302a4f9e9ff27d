//! Reductions and scans across a warp or a block. The operator must be associative, and need not commute.

use super::{Block, Warp};
use crate::Plain;
use core::mem::MaybeUninit;
use scramjet_kernels::thread::LANES;
use scramjet_kernels::warp;

impl Warp<'_> {
    /// The fold of all lanes' values, in order. Every lane gets it.
    #[doc(alias = "cub::WarpReduce")]
    #[track_caller]
    #[inline]
    pub fn reduce<T: Plain>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        self.shuffle(self.reduce_to_first(value, op), 0)
    }

    /// The fold of the values up to and including this lane's.
    #[doc(alias = "cub::WarpScan")]
    #[track_caller]
    #[inline]
    pub fn inclusive_scan<T: Plain>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        self.meet();
        // SAFETY: the contract of the launch, and a lane reads only those below it.
        unsafe { warp::scan(LANES, MaybeUninit::new(value), true, op).assume_init() }
    }

    /// The fold of `init` and the values before this lane's.
    #[track_caller]
    #[inline]
    pub fn exclusive_scan<T: Plain>(self, value: T, init: T, op: impl Fn(T, T) -> T) -> T {
        self.after(init, self.inclusive_scan(value, &op), &op)
    }

    /// Only the first lane's result is the fold of all.
    #[track_caller]
    #[inline]
    fn reduce_to_first<T: Plain>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        self.meet();
        // SAFETY: the contract of the launch, and each of those lanes has a value.
        unsafe { warp::reduce(MaybeUninit::new(value), self.lanes(), op).assume_init() }
    }

    /// The exclusive scan from `start`, given the inclusive one.
    #[track_caller]
    #[inline]
    fn after<T: Plain>(self, start: T, through: T, op: impl Fn(T, T) -> T) -> T {
        let before = self.shuffle_up(through, 1);
        if self.lane() == 0 { start } else { op(start, before) }
    }
}

impl Block {
    /// The fold of all threads' values, in order. Every thread gets it.
    ///
    /// This and the scans include barriers. Each place that calls one takes shared memory for 64 values.
    #[doc(alias = "cub::BlockReduce")]
    #[track_caller]
    #[inline]
    pub fn reduce<T: Plain>(&self, value: T, op: impl Fn(T, T) -> T) -> T {
        let total = self.warp().reduce_to_first(value, &op);
        self.fold_warps((total, 0), self.threads().div_ceil(LANES), op).unwrap_or(total)
    }

    /// The fold of the values up to and including this thread's.
    ///
    /// ```
    /// # use scramjet::{Grid, block::Global, launch, prelude::*};
    /// let mut sums = [0; 40];
    /// let out = Global::new(&Par, &mut sums)?;
    /// // SAFETY: all threads come to the scan, and each writes its own item.
    /// unsafe {
    ///     launch(&Par, Grid::new(1, 40), move |block| block.write(out, block.thread(), block.inclusive_scan(2, op::plus)))
    /// }?;
    /// assert_eq!((sums[0], sums[39]), (2, 80));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "cub::BlockScan")]
    #[track_caller]
    #[inline]
    pub fn inclusive_scan<T: Plain>(&self, value: T, op: impl Fn(T, T) -> T) -> T {
        let (warp, through) = (self.warp(), self.warp().inclusive_scan(value, &op));
        self.fold_warps((through, warp.lanes() - 1), warp.index(), &op).map_or(through, |before| op(before, through))
    }

    /// The fold of `init` and the values before this thread's.
    #[track_caller]
    #[inline]
    pub fn exclusive_scan<T: Plain>(&self, value: T, init: T, op: impl Fn(T, T) -> T) -> T {
        let (warp, through) = (self.warp(), self.warp().inclusive_scan(value, &op));
        let before = self.fold_warps((through, warp.lanes() - 1), warp.index(), &op);
        warp.after(before.map_or(init, |before| op(init, before)), through, &op)
    }

    /// The fold of the totals of the first `count` warps. Each warp has its total in the lane `holder`.
    ///
    /// The totals and their folds have their own slots, so two barriers also part this call from the next.
    #[track_caller]
    #[inline]
    fn fold_warps<T: Plain>(&self, (total, holder): (T, usize), count: usize, op: impl Fn(T, T) -> T) -> Option<T> {
        let (slots, own, warps) = (self.shared::<T, { 2 * LANES }>(), self.warp(), self.threads().div_ceil(LANES));
        if own.lane() == holder {
            slots.set(own.index() % LANES, total);
        }
        self.barrier();
        // The first warp is whole if there are others.
        if own.index() == 0 {
            let is_live = own.lane() < warps;
            let total = if is_live { MaybeUninit::new(slots.get(own.lane())) } else { MaybeUninit::zeroed() };
            // SAFETY: the whole warp is here, and the live lanes come first.
            let through = unsafe { warp::scan(LANES, total, is_live, op) };
            if is_live {
                // SAFETY: a live lane has a fold.
                slots.set(LANES + own.lane(), unsafe { through.assume_init() });
            }
        }
        self.barrier();
        if count == 0 { None } else { Some(slots.get(LANES + (count - 1) % LANES)) }
    }
}
