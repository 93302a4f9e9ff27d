//! Merge: the merge path cuts both sides into pieces, which are merged with no branch on the data.

use super::parts::merge_path::{RunPair, less_at};
use super::*;
use crate::primitive::Merge;
use core::any::type_name;
use core::ptr;
use scramjet_kernels::kernel::Sides;

// SAFETY: the pieces cover both runs, whatever `less` answers.
unsafe impl<A: Read<Item = W::Item>, B: Read<Item = W::Item>, F: Compare<W::Item>, W: Write> OnCpu
    for Merge<A, B, F, W>
{
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<()> {
        let Self { sides, output } = self;
        let Sides { left, left_len, right, less, .. } = sides;
        // SAFETY: the search stays inside the runs.
        let compare = move |a, b| unsafe { less_at(&sides, a, b) };
        let (runs, grain) = (RunPair::of(&sides), RunPair::of(&sides).costly_grain(cores, &compare));
        runs.in_pieces(cores, grain, 0, &compare, &move |runs, first| {
            let rights = runs.right.start - left_len..runs.right.end - left_len;
            // SAFETY: the pieces are live, and their slots in the output are disjoint.
            unsafe { merge((left, runs.left), (right, rights), less, output, first) }
        });
        Ok(())
    }
}

/// Writes each item of two runs once, from index `first` on.
///
/// # Safety
/// The runs are live, and so are the indices written, which are this thread's alone.
#[inline]
pub(super) unsafe fn merge<A: Read<Item = W::Item>, B: Read<Item = W::Item>, W: Write>(
    (left, mut lefts): (A, Range<usize>),
    (right, mut rights): (B, Range<usize>),
    less: impl Fn(W::Item, W::Item) -> bool,
    output: W,
    first: usize,
) {
    let mut next = first;
    // SAFETY: each step takes one item from a run that has one, and fills one slot.
    unsafe {
        while lefts.start < lefts.end && rights.start < rights.end {
            let (a, b) = (left.get(lefts.start), right.get(rights.start));
            let take_right = less(b, a);
            output.put(next, either(take_right, b, a));
            lefts.start += usize::from(!take_right);
            rights.start += usize::from(take_right);
            next += 1;
        }
        copy(left, lefts, output, next);
        copy(right, rights, output, next);
    }
}

/// `if_so` or `otherwise`, with no branch. x86-64 has no such choice between floats, so their addresses are chosen.
#[inline]
pub(super) fn either<T: Copy>(is_so: bool, if_so: T, otherwise: T) -> T {
    if matches!(type_name::<T>(), "f32" | "f64") {
        // SAFETY: it is a reference. The optimiser would turn any other read back into a choice of the values.
        unsafe { ptr::read_volatile(select_unpredictable(is_so, &if_so, &otherwise)) }
    } else {
        select_unpredictable(is_so, if_so, otherwise)
    }
}
