//! Memory on its way from one policy to another of the same device, or to another library.

use super::{Queue, called_at};
use crate::Result;
use crate::backend::Storage;
use core::alloc::Layout;
use scramjet_kernels::kernel::{signal::Signal, zero::Zero};
use scramjet_kernels::range::Address;

/// A queue that holds this many pages for hand-overs waits, and so lets go of them.
const MOST_PAGES: usize = 256;

/// Puts all later work of `to` after the work of `from` so far, and lets it run only if that succeeds.
///
/// They are not the same queue. Gives the number of the call in `to` that fails otherwise, or 0 if none is needed.
#[track_caller]
pub fn hand_over(from: &dyn Storage, to: &dyn Storage) -> Result<u64> {
    called_at();
    for queue in [from.queue(), to.queue()].into_iter().flatten() {
        queue.enter().refuse_in_round("hand a vector over")?;
    }
    // Other policies have finished their work on return from each call, and must find that of a queue finished too.
    let Some(source) = from.queue() else { return Ok(0) };
    let (Some(target), Some(stream)) = (to.queue(), to.stream()) else { return source.wait().map(|()| 0) };
    let page = source.page_for(Layout::new::<u32>())?.expect("both queues are on a GPU");
    let word = Address::new(page.first().cast::<u32>());
    // SAFETY: the target keeps the page until it has waited, and its work follows the source's.
    unsafe {
        word.at(0).write(0);
        let mut state = source.enter();
        state.report()?;
        state.device().push_signal(Signal::Set(word, 1))?;
        let marked = state.mark().and_then(|event| state.report().map(|()| event));
        drop(state);

        let mut state = target.enter();
        if state.pages.len() >= MOST_PAGES {
            state.settle();
        }
        state.flush();
        let followed = marked.and_then(|event| stream.follow(&stream.gpu.enter()?, &event.expect("a GPU has events")));
        if let Err(error) = followed {
            // The source may yet write to it.
            core::mem::forget(page);
            return Err(error);
        }
        state.pages.push(page);
        state.report()?;
        let device = state.device();
        let call = device.push_signal(Signal::Expect(word, device.fault_slot()))?;
        state.after_call(target.helper.as_ref()).map(|()| call.number)
    }
}

/// Puts a free in `home` after the work of `user` so far. Gives whether that could be done.
pub fn give_back(user: &dyn Storage, home: &dyn Storage) -> bool {
    let Some(queue) = user.queue() else { return true };
    let follow = || -> Result<()> {
        queue.spoil_loops();
        let mut state = queue.enter();
        state.admit()?;
        let (Some(event), Some(stream)) = (state.mark()?, home.stream()) else { return Ok(()) };
        drop(state);
        let inside = stream.gpu.enter_to_release()?;
        if stream.is_capturing(&inside) || !home.frees_in_order() {
            event.synchronize()
        } else {
            stream.follow(&inside, &event)
        }
    };
    follow().is_ok()
}

impl Queue {
    /// Sends all work so far, so that another library can follow the stream and use a vector.
    ///
    /// That library knows nothing of failures. So if one leaves the vector unwritten, it gets zeros.
    ///
    /// # Safety
    /// These are the bytes of a vector of the queue, and the number of the call that was to write them.
    pub unsafe fn lend(&self, first: *mut u8, bytes: usize, written_by: u64) -> Result<()> {
        self.spoil_loops();
        let mut state = self.enter();
        state.refuse_in_round("lend a vector")?;
        state.admit().and_then(|()| state.report())?;
        if state.is_lost(written_by) {
            return Err(crate::base::Place::lost());
        }
        let device = state.device();
        if let Some(call) = device.oldest.filter(|oldest| oldest.number <= written_by && device.may_stop && bytes > 0) {
            let zero = Zero { only_if: Address::new(device.stop_word()), ..Zero::new(first, bytes) };
            // SAFETY: the caller's promise. The vector counts as lost whenever this writes.
            unsafe { device.zero(device.batch.len(), zero, call, false) };
            device.lent_from = device.lent_from.min(written_by);
        }
        state.flush();
        state.report()
    }
}
