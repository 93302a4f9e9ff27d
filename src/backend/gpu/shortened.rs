//! A job is set up for its own length, and its kernels cut themselves down to the stored one.

use super::*;
use crate::primitive::{Remade, Shorten, Shortened};
use scramjet_kernels::block::LookBack;
use scramjet_kernels::kernel::shortened as kernel;

/// A job whose kernels can be shortened.
///
/// # Safety
/// As for [`OnGpu`], for the length that the limit leaves.
pub unsafe trait OnGpuUpTo: OnGpu + Shorten {
    /// # Safety
    /// As for [`OnGpu::record`], for the length that the limit leaves.
    unsafe fn record_up_to<O: Write<Item = Self::Output>, T: Tuning>(
        self,
        limit: impl Limit<Self::Len>,
        steps: &mut Recorder<impl Target>,
        to: O,
        tuning: T,
    );
}

/// A job whose kernels can be made anew on the device.
///
/// # Safety
/// As for [`OnGpu`], for the job that the limit makes, if it has a closure.
pub unsafe trait OnGpuRemade: OnGpu<Output = ()> {
    /// # Safety
    /// The conditions of a `Remade` hold, or with no closure those of the job.
    unsafe fn record_remade<M: Fn() -> Self + Plain, T: Tuning>(
        self,
        limit: impl Limit<M>,
        steps: &mut Recorder<impl Target>,
        tuning: T,
    );
}

/// A stored length `L`, or none. With none the kernels are the plain ones, which read no length.
pub trait Limit<L>: Copy {
    /// Whether [`stored`](Self::stored) gives a length.
    const IS_STORED: bool;

    fn stored(self) -> Option<L>;

    fn map<M: Plain>(self, f: impl FnOnce(L) -> M) -> impl Limit<M>;

    /// # Safety
    /// As for [`Recorder::launch`], for every length up to the kernel's own.
    unsafe fn launch<K: kernel::Shorten<L>>(self, steps: &mut Recorder<impl Target>, kernel: K, blocks: usize);

    /// How many tiles to prepare for, if the whole length has so many, of which the last may be short.
    fn tiles(self, whole: usize) -> usize {
        if self.stored().is_some() { LookBack::<()>::most_tiles(whole) } else { whole }
    }
}

#[derive(Clone, Copy)]
pub struct Whole;

#[derive(Clone, Copy)]
struct Stored<L>(L);

impl<L> Limit<L> for Whole {
    const IS_STORED: bool = false;

    fn stored(self) -> Option<L> {
        None
    }

    fn map<M: Plain>(self, _: impl FnOnce(L) -> M) -> impl Limit<M> {
        self
    }

    #[inline]
    unsafe fn launch<K: kernel::Shorten<L>>(self, steps: &mut Recorder<impl Target>, kernel: K, blocks: usize) {
        // SAFETY: the caller's promise.
        unsafe { steps.launch(kernel, blocks) }
    }
}

impl<L: Plain> Limit<L> for Stored<L> {
    const IS_STORED: bool = true;

    fn stored(self) -> Option<L> {
        Some(self.0)
    }

    fn map<M: Plain>(self, f: impl FnOnce(L) -> M) -> impl Limit<M> {
        Stored(f(self.0))
    }

    unsafe fn launch<K: kernel::Shorten<L>>(self, steps: &mut Recorder<impl Target>, kernel: K, blocks: usize) {
        // SAFETY: the caller's promise.
        unsafe { steps.launch(kernel::Shortened(kernel, self.0), blocks) }
    }
}

// SAFETY: its steps are the job's.
unsafe impl<J: OnGpuUpTo> OnGpu for Shortened<J> {
    type Tuning = J::Tuning;

    unsafe fn record<O: Write<Item = J::Output>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.record_up_to(Stored(self.1), steps, to, tuning) }
    }
}

// SAFETY: its steps are the job's.
unsafe impl<J: OnGpuRemade, F: Fn() -> J + Plain> OnGpu for Remade<J, F> {
    type Tuning = J::Tuning;

    unsafe fn record<O, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: O, tuning: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.record_remade(Stored(self.1), steps, tuning) }
    }
}

/// Implements [`OnGpu`] and [`OnGpuRemade`] from the one function `record_remade`.
macro_rules! on_gpu_remade {
    (unsafe impl[$($generics:tt)*] $Job:ty where [$($bounds:tt)*] {
        type Tuning = $Tuning:ty;
        fn record_remade($self:ident, $limit:ident, $steps:ident, $tuning:ident) $body:block
    }) => {
        // SAFETY: these are the steps for the job as it is.
        unsafe impl<$($generics)*> OnGpu for $Job where $($bounds)* {
            type Tuning = $Tuning;

            unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
                // SAFETY: the caller's promise.
                unsafe { self.record_remade::<fn() -> Self, T>(Whole, steps, tuning) }
            }
        }

        // SAFETY: each launch says why its kernel's conditions hold.
        unsafe impl<$($generics)*> OnGpuRemade for $Job where $($bounds)* {
            unsafe fn record_remade<M: Fn() -> Self + Plain, T: Tuning>(
                $self,
                $limit: impl Limit<M>,
                $steps: &mut Recorder<impl Target>,
                $tuning: T,
            ) $body
        }
    };
}
pub(super) use on_gpu_remade;

/// Implements [`OnGpu`] and [`OnGpuUpTo`] from the one function `record_up_to`, whose parameters are as in that trait.
macro_rules! on_gpu_up_to {
    (unsafe impl[$($generics:tt)*] $Job:ty where [$($bounds:tt)*] {
        type Tuning = $Tuning:ty;
        fn record_up_to<$O:ident, $T:ident>($self:ident, $limit:ident, $steps:ident, $to:tt, $tuning:ident) $body:block
    }) => {
        // SAFETY: these are the steps for the whole length.
        unsafe impl<$($generics)*> OnGpu for $Job where $($bounds)* {
            type Tuning = $Tuning;

            unsafe fn record<O, T>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T)
            where
                O: Write<Item = Self::Output>,
                T: Tuning,
            {
                // SAFETY: the caller's promise.
                unsafe { self.record_up_to(Whole, steps, to, tuning) }
            }
        }

        // SAFETY: each launch says why its kernel's conditions hold.
        unsafe impl<$($generics)*> OnGpuUpTo for $Job where $($bounds)* {
            unsafe fn record_up_to<$O: Write<Item = Self::Output>, $T: Tuning>(
                $self,
                $limit: impl Limit<Self::Len>,
                $steps: &mut Recorder<impl Target>,
                $to: $O,
                $tuning: $T,
            ) $body
        }
    };
}
pub(super) use on_gpu_up_to;
