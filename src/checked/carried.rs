//! A value that one job of an algorithm leaves for the next.

use super::judged::try_each;
use super::*;
use crate::base::limits::check_fault;
use crate::{Dynamic, Range, ScalarView, Space, View};
use scramjet_kernels::fault::Fault;
use scramjet_kernels::range::{Counting, Map, Memory, Write};

/// The host holds it, unless the policy is a queue, which would have to wait for that.
pub struct Carried<T, S: Space> {
    /// Only the first value, if it is stored.
    value: T,
    stored: Option<Vector<T, S>>,
}

/// A borrow of a [`Carried`], for closures.
#[derive(Clone, Copy)]
pub struct CarriedView<'a, T> {
    value: T,
    stored: Option<ScalarView<'a, T, Dynamic>>,
}

impl<T: Plain> CarriedView<'_, T> {
    #[inline]
    pub fn get(self) -> T {
        self.stored.map_or(self.value, ScalarView::get)
    }
}

impl<T: Plain, S: Space> Carried<T, S> {
    #[track_caller]
    pub fn new<P: Policy<Space = S>>(on: &P, value: T) -> Result<Self> {
        let stored = if const { P::MAY_QUEUE } && on.queue().is_some() {
            Some(collect(on, crate::constant(value).take(1))?)
        } else {
            None
        };
        Ok(Self { value, stored })
    }

    /// One that the host holds, even if it must wait.
    pub fn on_the_host(value: T) -> Self {
        Self { value, stored: None }
    }

    /// The first item of a range, which stays where the policy makes it. The host has only a `stand_in`.
    #[track_caller]
    pub fn stored(on: &impl Policy<Space = S>, items: impl Readable<Item = T>, stand_in: T) -> Result<Self> {
        Ok(Self { value: stand_in, stored: Some(collect(on, items.take(1))?) })
    }

    /// What `f` makes of the value, held where that is.
    #[track_caller]
    pub fn map<P: Policy<Space = S>, U: Plain>(&self, on: &P, f: impl Fn(T) -> U + Plain) -> Result<Carried<U, S>> {
        match &self.stored {
            Some(slot) => Carried::stored(on, Range::map(slot.view(), f), f(self.value)),
            None => Ok(Carried::on_the_host(f(self.value))),
        }
    }

    /// The value, if the host holds it.
    pub fn known(&self) -> Option<T> {
        self.stored.is_none().then_some(self.value)
    }

    pub fn view(&self) -> CarriedView<'_, T> {
        CarriedView { value: self.value, stored: self.stored.as_ref().map(|slot| ScalarView(slot.view()).erased()) }
    }

    /// Replaces the value with what `next` makes of it and of some items, or ends the call with a fault.
    #[track_caller]
    pub fn update<P: Policy<Space = S>, I: Plain>(
        &mut self,
        on: &P,
        items: &Vector<I, S>,
        next: impl Fn(T, &[I]) -> Result<T, Fault> + Plain,
    ) -> Result<()> {
        if const { P::MAY_QUEUE }
            && let Some(slot) = &mut self.stored
        {
            reachable(on, &items.view())?;
            let (slot, _) = reachable(on, &slot.view_mut())?;
            // SAFETY: the slot is borrowed uniquely, and the job has one item.
            return unsafe { try_each(on, 1, Map(Counting(0), updating(slot, items.view(), next))) };
        }
        next(self.value, &items.to_vec()?).map(|value| self.value = value).or_else(check_fault)
    }
}

/// A value, and how many rows the next job is to read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WithRows<T> {
    pub rows: usize,
    pub value: T,
}

impl<T: Plain, S: Space> Carried<WithRows<T>, S> {
    /// The number of rows, if it is stored.
    pub fn count(&self) -> Count<'_> {
        // SAFETY: the value starts with that number.
        self.view().stored.map(|stored| unsafe { stored.first_field() })
    }
}

/// # Safety
/// The closure is only called while it has the slot to itself, and that holds a value.
unsafe fn updating<T: Plain, I: Plain, S: Space>(
    slot: Memory<T>,
    items: View<I, S>,
    next: impl Fn(T, &[I]) -> Result<T, Fault> + Plain,
) -> impl Fn(usize) -> Option<Fault> + Plain {
    // SAFETY: the caller's promise.
    move |_| unsafe { next(slot.0.at(0).read(), &items[..]).map(|value| slot.put(0, value)).err() }
}
