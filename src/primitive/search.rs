//! The job that finds needles in sorted rows.

use super::*;
use scramjet_kernels::kernel::search_rows::Rows;

/// For each row and each of its needles, in order, writes how many of the row's items lie before the needle, and the
/// needle. Whatever the input, every slot is written, and no position is past the end of its row.
#[derive(Clone, Copy)]
pub struct Search<S, N, F, W> {
    pub rows: Rows<S, N, F>,
    pub output: W,
}

impl<S: Plain, N: Plain, F: Plain, W: Plain> Job for Search<S, N, F, W> {
    type Output = ();
}
