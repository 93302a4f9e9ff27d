//! Passes that gather each portion from anywhere in the data, and put it back in order, with no second copy on the
//! host.

use super::columns::{Column, Relocate, columns_of, transfers};
use super::layout::Layout;
use super::pipeline::{Fragments, Pass, Pipeline};
use crate::Result;
use crate::driver::Transfer;
use crate::range::sealed::Writable;
use std::ops::ControlFlow;

impl Pipeline<'_> {
    /// Replaces the data with the portions, as `work` has changed them. They have each row once, and all but the last
    /// are as long as they may be.
    ///
    /// If `work` fails, the data has the earlier portions, and then the other rows in some order.
    pub fn rearrange<D: Relocate + Writable>(
        &mut self,
        data: &mut D,
        portions: impl Iterator<Item = Fragments>,
        work: impl FnMut(D::Portion) -> Result<()> + Send,
    ) -> Result<()> {
        let ((host, len), portion_len) = (columns_of(data)?, self.portion_len);
        let layout = Layout::new(portion_len, portions);
        self.run(data, &mut Rearranging { host, len, portion_len, layout, work, uploaded: 0, worked: 0 })
    }
}

struct Rearranging<F> {
    host: Vec<Column>,
    len: usize,
    portion_len: usize,
    layout: Layout,
    work: F,
    /// The numbers of portions so far.
    uploaded: usize,
    worked: usize,
}

// SAFETY: a portion is downloaded to a region that has been cleared, in data that is borrowed uniquely.
unsafe impl<D: Relocate, F: FnMut(D::Portion) -> Result<()> + Send> Pass<D> for Rearranging<F> {
    const IS_IN_PLACE: bool = true;

    fn next_portion(&mut self) -> Option<Fragments> {
        self.uploaded += 1;
        self.layout.fragments(self.uploaded - 1)
    }

    fn work(&mut self, portion: D::Portion, finish: &dyn Fn() -> Result<()>) -> Result<ControlFlow<()>> {
        let worked = (self.work)(portion);
        finish().and(worked)?;
        let moves = self.layout.clear_region(self.worked).into_iter();
        let moves = Vec::from_iter(moves.flat_map(|(rows, first)| transfers(&self.host, rows, &self.host, first)));
        // SAFETY: they read this portion's region and write its old rows in later ones, all of which have been checked.
        // This beat's uploads read neither those rows nor the region before, which is all that its downloads write.
        unsafe { Transfer::on_all_cores(&moves) };
        Ok(ControlFlow::Continue(()))
    }

    fn downloads(&mut self, portion: &[Column]) -> Result<Vec<Transfer>> {
        let first = self.worked * self.portion_len;
        self.worked += 1;
        Ok(transfers(portion, 0..self.portion_len.min(self.len - first), &self.host, first).collect())
    }
}
