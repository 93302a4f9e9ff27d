//! The one step in which items change ranks.

use crate::call::{Call, end_to_end};
use crate::engine::Buffer;
use crate::{Item, Result, Traffic, internal};
use scramjet::{Auto, Dynamic, IntoRange, Policy, Seq, Space, Vector, View};
use std::mem::MaybeUninit;
use std::ops::Range;

/// What has come from all ranks, in rank order.
pub struct Received<T, S: Space> {
    pub items: Vector<T, S>,
    /// The positions of each rank's.
    pub parts: Vec<Range<usize>>,
}

impl Call<'_> {
    /// Sends each rank its part of the items. The parts may overlap.
    pub fn exchange<P: Policy, T: Item<M>, M>(
        &self,
        on: &P,
        items: View<T, P::Space>,
        parts: &[Range<usize>],
    ) -> Result<Received<T, P::Space>> {
        self.exchange_as(|traffic| &mut traffic.item_bytes, on, items, parts)
    }

    /// Sends each rank a few values from the host.
    pub fn exchange_values<T: Item<M>, M>(&self, values: &[Vec<T>]) -> Result<Vec<Vec<T>>> {
        let (all, parts) = (values.concat(), end_to_end(values.iter().map(Vec::len)));
        let Received { items, parts } =
            self.exchange_as(|traffic| &mut traffic.other_bytes, &Seq, (&all).into_range(), &parts)?;
        Ok(parts.into_iter().map(|part| items.view()[part].to_vec()).collect())
    }

    /// Sends all of the items to every rank.
    pub fn broadcast<P: Policy, T: Item<M>, M>(&self, on: &P, items: View<T, P::Space>) -> Result<Vector<T, P::Space>> {
        Ok(self.exchange(on, items, &vec![0..items.len(); self.size])?.items)
    }

    /// Moves items, in order, from the positions that each rank `has` to those that it `wants`.
    pub fn realign<P: Policy, T: Item<M>, M>(
        &self,
        on: &P,
        items: View<T, P::Space>,
        (has, wants): (&[Range<usize>], &[Range<usize>]),
    ) -> Result<Vector<T, P::Space>> {
        let Range { start, end } = has[self.rank];
        let within = |position: usize| position.clamp(start, end) - start;
        let parts = Vec::from_iter(wants.iter().map(|wanted| within(wanted.start)..within(wanted.end)));
        Ok(self.exchange(on, items, &parts)?.items)
    }

    fn exchange_as<P: Policy, T: Item<M>, M>(
        &self,
        kind: fn(&mut Traffic) -> &mut u64,
        on: &P,
        items: View<T, P::Space>,
        parts: &[Range<usize>],
    ) -> Result<Received<T, P::Space>> {
        assert!(parts.len() == self.size && parts.iter().all(|part| part.start <= part.end && part.end <= items.len()));
        internal::check_place(on, items)?;
        let counts = self.gather(parts.iter().map(Range::len))?;
        let arriving = end_to_end(counts.iter().map(|sent| sent[self.rank]));
        let mut received = Vector::<T, _>::with_capacity(on, arriving[self.size - 1].end)?;
        internal::finish(on)?;

        let buffer = |first: *const T, parts: &[Range<usize>]| {
            let parts = parts.iter().map(|part| part.start * size_of::<T>()..part.end * size_of::<T>()).collect();
            Buffer { on: Auto::of(on), first: first.cast_mut().cast(), parts }
        };
        // SAFETY: the items are borrowed, the vector is new, and all ranks go by the same counts. That fills every
        // slot, and any bytes make an item.
        unsafe {
            self.exchange_bytes(kind, buffer(items.as_ptr(), parts), buffer(received.as_mut_ptr(), &arriving))?;
            internal::assume_full(&mut received);
        }
        Ok(Received { items: received, parts: arriving })
    }

    /// # Safety
    /// As for [`Engine::all_to_all`](crate::engine::Engine::all_to_all), but this rank may send to itself.
    unsafe fn exchange_bytes(
        &self,
        kind: fn(&mut Traffic) -> &mut u64,
        mut send: Buffer,
        mut receive: Buffer,
    ) -> Result<()> {
        // SAFETY: the caller's promise, and a stage has parts of the same lengths. All that can fail on this rank alone
        // comes before the meeting or after the engine's work.
        unsafe {
            send.copy_part(self.rank, &receive, self.rank)?;
            (send.parts[self.rank], receive.parts[self.rank]) = (0..0, 0..0);
            let memory = self.cluster.engine.borrow().memory().filter(|its| !internal::share_memory(its, &send.on));
            let stages =
                memory.map(|on| Ok::<_, crate::Error>([stage(&on, &send)?, stage(&on, &receive)?])).transpose()?;
            let (sent, received) = stages.as_ref().map_or((&send, &receive), |[sent, received]| (&sent.0, &received.0));
            let copy_if_staged = |from: &Buffer, to| {
                (0..self.size).filter(|_| stages.is_some()).try_for_each(|rank| from.copy_part(rank, to, rank))
            };
            copy_if_staged(&send, sent)?;
            self.meet("an exchange", &[])?;
            self.cluster.add_traffic(kind, send.parts.iter().map(Range::len).sum());
            self.cluster.noting_end(self.cluster.engine.borrow_mut().all_to_all(sent, received))?;
            Ok(copy_if_staged(received, &receive)?)
        }
    }
}

/// A buffer with parts of the same lengths in a policy's memory, and what keeps that memory.
fn stage(on: &Auto, like: &Buffer) -> Result<(Buffer, Vector<MaybeUninit<u8>, Dynamic>)> {
    let parts = end_to_end(like.parts.iter().map(Range::len));
    let mut memory = Vector::<MaybeUninit<u8>, _>::with_capacity(on, parts.last().map_or(0, |part| part.end))?;
    Ok((Buffer { on: on.clone(), first: memory.as_mut_ptr().cast(), parts }, memory))
}
