//! The jobs that stream through their input in one launch: for-each, gather, find, reduce and scan.

use super::{CRAMPED_THREADS, Call, LARGEST_FOLDED_ANYWHERE, OnGpu, is_cramped, scratch};
use crate::Result;
use crate::primitive::{Find, ForEach, Gather, Reduce, Scan};
use scramjet_kernels::Plain;
use scramjet_kernels::integer::Integer;
use scramjet_kernels::kernel::{Tuning, WithThreads, find, for_each, gather, reduce, scan};
use scramjet_kernels::range::{Memory, Read, Write};

impl<R: Read, W: Write<Item = R::Item>> OnGpu for ForEach<R, W> {
    type Tuning = for_each::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { len, input, output } = self;
        let kernel = for_each::ForEach { len, input, output, tuning };
        // SAFETY: the job's conditions are the kernel's.
        if len == 0 { Ok(()) } else { unsafe { call.launch(kernel, kernel.blocks()) } }
    }
}

impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>> OnGpu for Gather<R, I, W> {
    type Tuning = gather::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = ()>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        let Self { len, input, output } = self;
        if const { gather::Gather::<R, I, W, T>::SUITS_RANGES }
            && let Some(schedule) = gather::Gather::<R, I, W, T>::schedule(len, input.len, call.multiprocessors())
        {
            let kernel = gather::Gather { len, input, output, schedule, done: scratch::zeroed(call, 1)?, tuning };
            // SAFETY: the job's conditions are the kernel's, and the schedule is for its lengths.
            return unsafe { call.launch(kernel, schedule.blocks) };
        }
        // SAFETY: the job's conditions.
        unsafe { ForEach { len, input, output }.enqueue(call, result) }
    }
}

impl<R: Read<Item = bool>> OnGpu for Find<R> {
    type Tuning = find::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = usize>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        let kernel = find::Find { len: self.len, input: self.input, search: scratch::zeroed(call, 1)?, result, tuning };
        // SAFETY: the job's conditions are the kernel's.
        unsafe { call.launch(kernel, kernel.blocks(call.multiprocessors())) }
    }
}

impl<R: Read, F: Fn(R::Item, R::Item) -> R::Item + Plain> OnGpu for Reduce<R, F> {
    type Tuning = reduce::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = R::Item>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        let Self { len, input, init, op } = self;
        let blocks = reduce::Reduce::<R, F, O, T>::blocks(len, call.multiprocessors());
        let several = usize::from(blocks > 1);
        let (partials, arrivals) = (Memory(scratch::uninit(call, several * blocks)?), scratch::zeroed(call, several)?);
        // SAFETY: the job's conditions are the kernel's, and the scratch is sized for this grid.
        unsafe { call.launch(reduce::Reduce { len, input, init, op, partials, arrivals, result, tuning }, blocks) }
    }
}

impl<R, W, A, P, F, const EXCLUSIVE: bool> OnGpu for Scan<R, W, A, F, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
    A: Plain,
    P: Plain,
    F: Fn(A, A) -> A + Plain,
{
    type Tuning = scan::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            if self.len == 0 {
                Ok(())
            } else if const { size_of::<A>() > LARGEST_FOLDED_ANYWHERE } && is_cramped::<A>(call) {
                self.launch(call, WithThreads::<T, CRAMPED_THREADS>(tuning))
            } else {
                self.launch(call, tuning)
            }
        }
    }
}

impl<R, W, A, P, F, const EXCLUSIVE: bool> Scan<R, W, A, F, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
    A: Plain,
    P: Plain,
    F: Fn(A, A) -> A + Plain,
{
    /// # Safety
    /// As for [`OnGpu::enqueue`], and the length is not 0.
    unsafe fn launch<T: Tuning>(self, call: &mut impl Call, tuning: T) -> Result<()> {
        let Self { len, input, output, init, op } = self;
        let look_back = scratch::look_back(call, scan::Scan::<R, W, A, F, T, EXCLUSIVE>::tiles(len), false)?;
        let kernel = scan::Scan::<R, W, A, F, T, EXCLUSIVE> { len, input, output, init, op, look_back, tuning };
        // SAFETY: the job's conditions are the kernel's, and the look-back is made for its tiles.
        unsafe { call.launch(kernel, kernel.blocks(call.multiprocessors())) }
    }
}
