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
            let piece = |runs: RunPair, next| Piece {
                lefts: runs.left,
                rights: runs.right.start - left_len..runs.right.end - left_len,
                next,
            };
            // Two streams of stores that lay a power of two apart would keep evicting each other.
            let count = if runs.len() < SHORTEST_HALVED { 0 } else { runs.len() / 2 - 83 };
            let [front, back] = runs.split_at(count, &compare);
            let mut pieces = [piece(front, first), piece(back, first + count)];
            // SAFETY: the pieces are live, and their slots in the output are disjoint.
            unsafe {
                merge_side_by_side((left, right), &mut pieces, less, output);
                for Piece { lefts, rights, next } in pieces {
                    merge((left, lefts), (right, rights), less, output, next);
                }
            }
        });
        Ok(())
    }
}

/// A shorter merge would not gain what the search for its middle costs.
const SHORTEST_HALVED: usize = 256;

/// What is left of two runs, and the index that their next item goes to.
struct Piece {
    lefts: Range<usize>,
    rights: Range<usize>,
    next: usize,
}

impl Piece {
    /// Writes one item.
    ///
    /// # Safety
    /// As for [`merge`], and neither run is empty.
    #[inline]
    unsafe fn step<W: Write>(
        &mut self,
        (left, right): (impl Read<Item = W::Item>, impl Read<Item = W::Item>),
        less: &impl Fn(W::Item, W::Item) -> bool,
        output: W,
    ) {
        // SAFETY: the caller's promise.
        let (a, b) = unsafe { (left.get(self.lefts.start), right.get(self.rights.start)) };
        let take_right = less(b, a);
        // SAFETY: the caller's promise.
        unsafe { output.put(self.next, either(take_right, b, a)) };
        self.lefts.start += usize::from(!take_right);
        self.rights.start += usize::from(take_right);
        self.next += 1;
    }
}

/// Merges two pieces until a run of either is empty. Each step of a merge waits for the one before, so a core has time
/// for a second merge meanwhile.
///
/// # Safety
/// As for [`merge`], for each piece.
#[inline]
unsafe fn merge_side_by_side<W: Write>(
    sides: (impl Read<Item = W::Item>, impl Read<Item = W::Item>),
    [front, back]: &mut [Piece; 2],
    less: impl Fn(W::Item, W::Item) -> bool,
    output: W,
) {
    while let steps @ 1.. = front.lefts.len().min(front.rights.len()).min(back.lefts.len()).min(back.rights.len()) {
        for _ in 0..steps {
            // SAFETY: the caller's promise, and no run is shorter than the steps that are left.
            unsafe {
                front.step(sides, &less, output);
                back.step(sides, &less, output);
            }
        }
    }
}

/// Writes each item of two runs once, from index `first` on.
///
/// # Safety
/// The runs are live, and so are the indices written, which are this thread's alone.
#[inline]
pub(super) unsafe fn merge<A: Read<Item = W::Item>, B: Read<Item = W::Item>, W: Write>(
    (left, lefts): (A, Range<usize>),
    (right, rights): (B, Range<usize>),
    less: impl Fn(W::Item, W::Item) -> bool,
    output: W,
    first: usize,
) {
    let mut piece = Piece { lefts, rights, next: first };
    // SAFETY: each step takes one item from a run that has one, and fills one slot.
    unsafe {
        while !piece.lefts.is_empty() && !piece.rights.is_empty() {
            piece.step((left, right), &less, output);
        }
        copy(left, piece.lefts, output, piece.next);
        copy(right, piece.rights, output, piece.next);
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
