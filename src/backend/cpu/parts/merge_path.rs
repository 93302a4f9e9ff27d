//! Where to cut two sorted runs, so that the pieces can be merged or matched each on its own.
//!
//! Both runs are numbered in one space of indices. Every cut lies inside the runs whatever `less` answers.

use super::costly::costly_grain;
use super::*;
use scramjet_kernels::kernel::Sides;
use scramjet_kernels::thread::path::Path;

/// A merge of up to this many items is not worth cutting.
const SHORT_MERGE: usize = 1 << 15;

/// Whether the item at one index comes before the item at another.
pub type Less<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// The indices of two runs. Of equal items, the left ones come first.
#[derive(Clone)]
pub struct RunPair {
    pub left: Range<usize>,
    pub right: Range<usize>,
}

/// The end of a piece: an index in each run.
#[derive(Clone, Copy)]
pub struct Cut {
    pub left: usize,
    pub right: usize,
}

impl RunPair {
    /// The runs of a job: the right side's indices follow the left side's.
    pub fn of<A, B, F>(sides: &Sides<A, B, F>) -> Self {
        Self { left: 0..sides.left_len, right: sides.left_len..sides.left_len + sides.right_len }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.left.len() + self.right.len()
    }

    /// The runs as sequences whose items are their own indices.
    fn path<'a>(&self, less: Less<'a>) -> Path<usize, impl Fn(usize) -> usize, impl Fn(usize) -> usize, Less<'a>> {
        let from = |start: usize| move |k| start + k;
        let Self { left, right } = self;
        Path { left: from(left.start), left_len: left.len(), right: from(right.start), right_len: right.len(), less }
    }

    /// The cut after so many items of each run.
    fn cut(&self, (lefts, rights): (usize, usize)) -> Cut {
        Cut { left: self.left.start + lefts, right: self.right.start + rights }
    }

    /// The cut after the first `count` items of the merge.
    fn merge_path(&self, count: usize, less: Less) -> Cut {
        let lefts = self.path(less).merge_split(count);
        self.cut((lefts, count - lefts))
    }

    /// A cut after `count` items, or one more, that separates no two equal items which a set operation pairs.
    pub fn balanced_path(&self, count: usize, less: Less) -> Cut {
        let path = self.path(less);
        self.cut(path.balance(count, path.merge_split(count)))
    }

    /// As [`costly_grain`], from a comparison of the first items.
    pub fn costly_grain(&self, cores: Cores, less: Less) -> Option<usize> {
        let cores = cores.only_if(!self.left.is_empty() && !self.right.is_empty());
        costly_grain(cores, self.len(), &|| less(self.right.start, self.left.start))
    }

    /// The pieces that make the first `count` items of the merge, and the rest.
    pub fn split_at(self, count: usize, less: Less) -> [Self; 2] {
        let cut = self.merge_path(count, less);
        let front = Self { left: self.left.start..cut.left, right: self.right.start..cut.right };
        [front, Self { left: cut.left..self.left.end, right: cut.right..self.right.end }]
    }

    /// Calls `merge` with short pieces that cover both runs, and the index from `first` on that each is to go to.
    /// They have at most `grain` items, if that is given.
    pub fn in_pieces(
        self,
        cores: Cores,
        grain: Option<usize>,
        first: usize,
        less: Less,
        merge: &(dyn Fn(RunPair, usize) + Sync),
    ) {
        if cores == Cores::One || self.len() <= grain.unwrap_or(SHORT_MERGE) {
            return merge(self, first);
        }
        let half = self.len() / 2;
        let [front, back] = self.split_at(half, less);
        cores.join(
            |cores| front.in_pieces(cores, grain, first, less, merge),
            |cores| back.in_pieces(cores, grain, first + half, less, merge),
        );
    }
}

/// Compares two items of a job, by their indices in [`RunPair::of`].
///
/// # Safety
/// The sides are live, and both indices lie in the runs.
pub unsafe fn less_at<T>(
    sides: &Sides<impl Read<Item = T>, impl Read<Item = T>, impl Compare<T>>,
    a: usize,
    b: usize,
) -> bool {
    // SAFETY: the caller's promise.
    let get =
        |i: usize| unsafe { if i < sides.left_len { sides.left.get(i) } else { sides.right.get(i - sides.left_len) } };
    (sides.less)(get(a), get(b))
}
