//! A scan stores the ranges, and a selection reads through them.

use super::*;
use crate::base::limits::check_fault;
use crate::primitive::{FlatSelect, Scan, Select};
use core::mem::MaybeUninit;
use scramjet_kernels::range::{Address, Concatenated, Directory, Flagged, Map, Offsets, lengths};

// SAFETY: each segment is as long as its range.
unsafe impl<I, R, F, U> OnCpu for FlatSelect<I, F, U>
where
    I: Read<Item = (usize, MaybeUninit<R>)>,
    R: Read,
    F: Fn(R::Item) -> Flagged<U> + Plain,
    U: Plain,
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<usize> {
        let Self { len, count, input, then, most, output, room } = self;
        // SAFETY: the caller's promise. The scratch has a slot for each row, and the scan fills them.
        unsafe {
            let segments = count.within(len);
            let starts: Memory<usize> = scratch.columns(segments.saturating_add(1))?;
            let ranges: Memory<MaybeUninit<R>> = scratch.columns(segments)?;
            starts.put(0, 0);
            let stored = Zip((Memory::new(starts.0.at(1)), ranges));
            Scan::<_, _, _, _, false> { len: segments, input, output: stored, init: None, op: lengths::add }
                .run(cores, scratch)?;
            let len = starts.get(segments);
            if len > most {
                check_fault(lengths::fault(len, most))?;
            }
            // A chunk searches only once, so the directory need not narrow anything down.
            let (offsets, last) = (Offsets { inner: starts, segments, first: 0, len }, segments.saturating_sub(1));
            let mut entries = [0, last, last];
            let directory = Directory { offsets, entries: Address::new(entries.as_mut_ptr()), shift: usize::BITS - 1 };
            let input = Map(Concatenated { directory, ranges }, then);
            Select { len, input, output, room, in_place: false }.run(cores, scratch)
        }
    }
}
