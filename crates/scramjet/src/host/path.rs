//! Where to cut two sorted runs, so that the pieces can be merged or matched each on its own.
//!
//! Both runs are numbered in one space of indices. Every cut lies inside the runs whatever `less` answers.

use super::Cores;
use core::ops::Range;
use scramjet_kernels::kernel::Sides;
use scramjet_kernels::range::Read;
use scramjet_kernels::thread::path::bisect;

/// A merge of up to this many items is not worth cutting.
const SHORT_MERGE: usize = 1 << 15;

/// Whether the item at one index comes before the item at another.
pub(super) type Less<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// The indices of two runs. Of equal items, the left ones come first.
#[derive(Clone)]
pub(super) struct Runs {
    pub left: Range<usize>,
    pub right: Range<usize>,
}

/// The end of a piece: an index in each run.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub left: usize,
    pub right: usize,
}

impl Runs {
    /// The runs of a job: the right side's indices follow the left side's.
    pub(super) fn of<A, B, F>(sides: &Sides<A, B, F>) -> Self {
        Self { left: 0..sides.left_len, right: sides.left_len..sides.left_len + sides.right_len }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.left.len() + self.right.len()
    }

    /// The cut after the first `count` items of the merge.
    fn merge_path(&self, count: usize, less: Less) -> Cut {
        let possible = count.saturating_sub(self.right.len())..count.min(self.left.len());
        let taken =
            bisect(possible.start, possible.end, |k| !less(self.right.start + (count - 1 - k), self.left.start + k));
        Cut { left: self.left.start + taken, right: self.right.start + (count - taken) }
    }

    /// A cut after `count` items, or one more, that parts no item from its partner. `count` is below the length.
    pub(super) fn balanced_path(&self, count: usize, less: Less) -> Cut {
        let Cut { left, right } = self.merge_path(count, less);
        let left_is_next = right == self.right.end || (left < self.left.end && !less(right, left));
        let next = if left_is_next { left } else { right };
        let equals = |run: &Range<usize>, at: usize| {
            let behind = gallop(at - run.start, &|k| !less(at - 1 - k, next));
            at - behind..at + gallop(run.end - at, &|k| !less(next, at + k))
        };
        let (lefts, rights) = (equals(&self.left, left), equals(&self.right, right));
        let passed = (left - lefts.start) + (right - rights.start);
        let pairs = passed.div_ceil(2).min(lefts.len()).min(rights.len());
        let single = passed.saturating_sub(2 * pairs);
        let (left_single, right_single) = if lefts.len() > rights.len() { (single, 0) } else { (0, single) };
        Cut { left: lefts.start + pairs + left_single, right: rights.start + pairs + right_single }
    }

    /// Calls `merge` with short pieces that cover both runs, and the index from `first` on that each is to go to.
    pub(super) fn in_pieces(self, cores: Cores, first: usize, less: Less, merge: &(dyn Fn(Runs, usize) + Sync)) {
        if cores == Cores::One || self.len() <= SHORT_MERGE {
            return merge(self, first);
        }
        let half = self.len() / 2;
        let cut = self.merge_path(half, less);
        let front = Self { left: self.left.start..cut.left, right: self.right.start..cut.right };
        let back = Self { left: cut.left..self.left.end, right: cut.right..self.right.end };
        cores.join(|| front.in_pieces(cores, first, less, merge), || back.in_pieces(cores, first + half, less, merge));
    }
}

/// Compares two items of a job, by their indices in [`Runs::of`].
///
/// # Safety
/// The sides are live, and both indices lie in the runs.
pub(super) unsafe fn less_at<A, B, F>(sides: &Sides<A, B, F>, a: usize, b: usize) -> bool
where
    A: Read,
    B: Read<Item = A::Item>,
    F: Fn(A::Item, A::Item) -> bool,
{
    // SAFETY: the caller's promise.
    let get =
        |i: usize| unsafe { if i < sides.left_len { sides.left.get(i) } else { sides.right.get(i - sides.left_len) } };
    (sides.less)(get(a), get(b))
}

/// The first index below `len` at which `holds` fails, or `len`. It is quick if that index is low.
pub(super) fn gallop(len: usize, holds: &dyn Fn(usize) -> bool) -> usize {
    let (mut start, mut probe) = (0, 0);
    while probe < len && holds(probe) {
        start = probe + 1;
        probe = probe.saturating_add(start);
    }
    bisect(start, probe.min(len), holds)
}
