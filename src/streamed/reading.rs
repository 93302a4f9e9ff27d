//! Passes that only read their input. Each portion may leave some items, which are appended to a destination.

use super::columns::{Column, Relocate};
use super::pipeline::{Fragments, Pass, Pipeline};
use crate::base::portions::portions;
use crate::driver::Transfer;
use crate::{Error, Plain, Policy, Result, Space, Vector};
use std::ops::{ControlFlow, Range};

/// Where the items go.
pub enum Destination<'a, T> {
    /// Its front. Items that do not fit are only counted.
    Slice(&'a mut [T]),
    /// Its end.
    Vec(&'a mut Vec<T>),
}

impl Pipeline<'_> {
    /// These rows, a portion at a time.
    pub fn in_order(&self, rows: Range<usize>) -> impl Iterator<Item = Fragments> + Send + use<> {
        let first = rows.start;
        portions(rows.len(), self.portion_len).map(move |rows| Vec::from([first + rows.start..first + rows.end; 1]))
    }

    /// Calls `work` with each portion, until it breaks.
    pub fn read<P: Policy, R: Relocate>(
        &mut self,
        on: &P,
        input: &R,
        mut work: impl FnMut(&R::Portion) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let portions = self.in_order(0..input.try_len()?);
        let work = |portion: &R::Portion, _: &mut Vector<(), P::Space>| work(portion);
        self.reading(on, (input, portions), Destination::Slice(&mut []), work).map(drop)
    }

    /// Calls `work` with each portion, and an empty vector that has room for as many items. Gives the number of items
    /// that were left there.
    pub fn write<P: Policy, R: Relocate, T: Plain>(
        &mut self,
        on: &P,
        input: (&R, impl Iterator<Item = Fragments> + Send),
        destination: Destination<T>,
        mut work: impl FnMut(&R::Portion, &mut Vector<T, P::Space>) -> Result<()> + Send,
    ) -> Result<usize> {
        self.reading(on, input, destination, |portion, items| work(portion, items).map(ControlFlow::Continue))
    }

    fn reading<P: Policy, R: Relocate, T: Plain>(
        &mut self,
        on: &P,
        (input, portions): (&R, impl Iterator<Item = Fragments> + Send),
        destination: Destination<T>,
        work: impl FnMut(&R::Portion, &mut Vector<T, P::Space>) -> Result<ControlFlow<()>> + Send,
    ) -> Result<usize> {
        let len = input.try_len()?;
        let second_room = if len > self.portion_len { self.portion_len } else { 0 };
        let outputs = [Vector::with_capacity(on, self.portion_len.min(len))?, Vector::with_capacity(on, second_room)?];
        let mut pass = Reading { portions, work, outputs, destination, count: 0, arriving: 0 };
        self.run(input, &mut pass)?;
        // SAFETY: the last beat has succeeded.
        unsafe { pass.commit() };
        match pass.destination {
            Destination::Slice(slots) if pass.count > slots.len() => {
                Err(Error::OutputTooShort { needed: pass.count, len: slots.len() })
            }
            _ => Ok(pass.count),
        }
    }
}

struct Reading<'a, I, F, T, S: Space> {
    portions: I,
    work: F,
    /// The one that is worked on, and the one that is being downloaded.
    outputs: [Vector<T, S>; 2],
    destination: Destination<'a, T>,
    /// The items so far, and how many of those are in the last downloads.
    count: usize,
    arriving: usize,
}

impl<I, F, T, S: Space> Reading<'_, I, F, T, S> {
    /// # Safety
    /// The last downloads have been made.
    unsafe fn commit(&mut self) {
        if let Destination::Vec(items) = &mut self.destination {
            // SAFETY: they went to its spare capacity.
            unsafe { items.set_len(items.len() + std::mem::take(&mut self.arriving)) }
        }
    }
}

// SAFETY: a download goes from the output that is not worked on to slots that are borrowed uniquely.
unsafe impl<R: Relocate, I, F, T: Plain, S: Space> Pass<R> for Reading<'_, I, F, T, S>
where
    I: Iterator<Item = Fragments> + Send,
    F: FnMut(&R::Portion, &mut Vector<T, S>) -> Result<ControlFlow<()>> + Send,
{
    const IS_IN_PLACE: bool = false;

    fn next_portion(&mut self) -> Option<Fragments> {
        self.portions.next()
    }

    fn work(&mut self, portion: R::Portion, finish: &dyn Fn() -> Result<()>) -> Result<ControlFlow<()>> {
        self.outputs[0].clear();
        let flow = (self.work)(&portion, &mut self.outputs[0]);
        finish().and(flow)
    }

    fn downloads(&mut self, _: &[Column]) -> Result<Vec<Transfer>> {
        // SAFETY: a beat has succeeded since the last call.
        unsafe { self.commit() };
        self.outputs.swap(0, 1);
        let (from, len) = (self.outputs[1].as_ptr(), self.outputs[1].len());
        let (to, fitting) = match &mut self.destination {
            Destination::Slice(slots) => {
                let start = self.count.min(slots.len());
                (slots[start..].as_mut_ptr(), len.min(slots.len() - start))
            }
            Destination::Vec(items) => {
                let bytes = (items.len() + len).saturating_mul(size_of::<T>());
                items
                    .try_reserve(len)
                    .or_else(|_| items.try_reserve_exact(len))
                    .map_err(|_| Error::OutOfMemory { bytes })?;
                (items.spare_capacity_mut().as_mut_ptr().cast(), len)
            }
        };
        (self.count, self.arriving) = (self.count + len, fitting);
        Ok(vec![Transfer::new(to.cast(), from.cast(), fitting * size_of::<T>())])
    }
}
