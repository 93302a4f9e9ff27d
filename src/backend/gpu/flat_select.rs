//! One launch stores the ranges and selects from the light ones, and another selects from the rest.

use super::*;
use crate::primitive::FlatSelect;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use scramjet_kernels::block::LookBack;
use scramjet_kernels::kernel::flat_select::{self as kernel, Items, Rest, Stored, ToRest};
use scramjet_kernels::kernel::select::{ForLookups, Outlet, Select};
use scramjet_kernels::kernel::{shortened::Shortened, zero::Zero};
use scramjet_kernels::range::{Concatenated, Discard, Flagged, Map, MapWrite};

type OfRest<R, F, U, C> = Select<Map<Concatenated<Memory<usize>, R>, F>, Memory<U>, Discard<U>, C, ForLookups, false>;

// SAFETY: the scratch is sized for the most rows and items, and the second launch reads what the first one wrote.
unsafe impl<I, R, F, U> OnGpu for FlatSelect<I, F, U>
where
    I: Read<Item = (usize, MaybeUninit<R>)>,
    R: Read,
    F: Fn(R::Item) -> Flagged<U> + Plain,
    U: Plain,
{
    type Tuning = kernel::DefaultTuning;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let Self { len, count, input, then, most, output, room } = self;
        let (starts, ranges) = (Memory(steps.uninit(len.saturating_add(1))), Memory(steps.uninit(len)));
        let (entries, rest) = (steps.uninit((most >> kernel::SHIFT) + 2), steps.uninit(1));
        let (stored, outlet) = (Stored { starts, ranges, entries, rest }, Outlet { output, room });

        let parts = kernel::blocks(len);
        let (for_items, for_kept) = (LookBack::<Items>::words(parts), LookBack::<usize>::words(parts));
        let words = steps.zeros_to_restore(for_items + for_kept);
        let used = Zero::new(words.at(0).cast(), (for_items + for_kept) * size_of::<u64>());
        let look_backs =
            (LookBack::new(words, parts, false), LookBack::new(Address::new(words.at(for_items)), parts, false));

        let shift = OfRest::<R, F, U, O>::LEAST_TILE.ilog2();
        let later_words = (steps.uninit(kernel::later_words(most, shift)), shift);
        let look_back =
            LookBack::new(later_words.0, LookBack::<()>::most_tiles(OfRest::<R, F, U, O>::tiles(most)), false);
        let fault_slot = Address::new(steps.device.fault_slot.at(0).cast());
        let first = kernel::FlatSelect {
            len,
            count,
            input,
            then,
            most,
            outlet,
            stored,
            look_backs,
            later_words,
            result,
            fault_slot,
            tuning,
        };
        // SAFETY: the caller's promise. Only one of the launches writes the result.
        unsafe {
            let second = OfRest {
                len: most,
                input: Map(stored.concatenated(), then),
                yes: outlet,
                no: Outlet { output: Discard(PhantomData), room: 0 },
                in_place: false,
                look_back,
                count: MapWrite::new(result, after_light_parts(rest)),
                tuning: ForLookups,
            };
            steps.launch(first, parts);
            steps.launch(Shortened(second, ToRest(rest, used)), second.blocks(steps.device.multiprocessors));
        }
    }
}

/// # Safety
/// The closure is only called while the rest is live and written.
#[inline]
unsafe fn after_light_parts(rest: Address<Rest>) -> impl Fn(usize) -> usize + Plain {
    // SAFETY: the caller's promise.
    move |kept| kept + unsafe { (*rest.at(0)).kept }
}
