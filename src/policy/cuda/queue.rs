//! A stream, with what its calls hand on to one another so that none has to allocate.

use super::Ptx;
use super::mailbox::Mailbox;
use crate::Result;
use crate::backend::gpu::StepList;
use crate::base::Arena;
use crate::base::limits::ALIGNMENT;
use crate::driver::{DeviceHeap, Entered, StopWord, Stream, lock};
use core::alloc::Layout;
use core::mem;
use core::ptr::NonNull;
use std::sync::{Arc, Mutex};

/// Scratch up to this size costs a call nothing.
pub const SMALL_SCRATCH: usize = 1 << 20;
/// Nor does scratch that starts as zeros. Calls use these up, and they are zeroed again when few are left.
pub const ZEROS: usize = 2 << 20;
/// Both of those, one behind the other.
pub const BLOCK: Layout = match Layout::from_size_align(SMALL_SCRATCH + ZEROS, ALIGNMENT) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// What one call at a time has to itself.
///
/// The next call may have it before this one's kernels have run, since the stream keeps them in order. So calls that do
/// not wait leave their slots in the mailbox, for the next wait to read.
pub struct Workspace {
    pub mailbox: Mailbox,
    pub stop_word: StopWord,
    pub steps: StepList<Ptx>,
    /// A [`BLOCK`] from the queue's heap, and the zeros that are left in it.
    pub block: Option<(NonNull<u8>, Arena)>,
    /// The other scratch of the call.
    pub allocations: Vec<(NonNull<u8>, Layout)>,
}

// SAFETY: its pointers are to device memory that it owns, or are left from a past call and not used again.
unsafe impl Send for Workspace {}

pub struct Queue {
    pub stream: Stream,
    pub heap: Arc<DeviceHeap>,
    /// Whether its workspaces are those of another queue, which outlives all work.
    pub is_guest: bool,
    /// There are as many workspaces as there have been calls at one time.
    idle: Arc<Mutex<Vec<Workspace>>>,
    /// Memory of the heap that was freed while the stream was capturing a graph.
    unfreed: Mutex<Vec<Unfreed>>,
}

struct Unfreed(NonNull<u8>, Layout);

// SAFETY: its pointer is to device memory that it owns.
unsafe impl Send for Unfreed {}

/// Queues that lost a user during a capture. Dropping a queue needs its stream, so they stay until the capture is over.
static PARKED: Mutex<Vec<Arc<Queue>>> = Mutex::new(Vec::new());

/// Lets go of this GPU's parked queues whose captures have ended.
pub fn drop_parked(inside: &Entered) {
    let has_ended = |stream: &Stream| stream.gpu.ordinal == inside.gpu.ordinal && !stream.is_capturing(inside);
    // They are dropped after the lock, since that may wait.
    let _ended: Vec<_> = lock(&PARKED).extract_if(.., |queue| has_ended(&queue.stream)).collect();
}

impl Queue {
    pub fn new(stream: Stream, heap: Arc<DeviceHeap>) -> Arc<Self> {
        Arc::new(Self { stream, heap, is_guest: false, idle: Arc::default(), unfreed: Mutex::default() })
    }

    /// A queue for another stream, which shares this one's workspaces.
    pub fn guest(&self, stream: Stream) -> Arc<Self> {
        let (heap, idle) = (self.heap.clone(), self.idle.clone());
        Arc::new(Self { stream, heap, is_guest: true, idle, unfreed: Mutex::default() })
    }

    /// A word for this queue's stream or, if it is a guest, for any. A capture would never clear it.
    fn stop_word(&self, inside: &Entered) -> Result<StopWord> {
        if !self.is_guest {
            return StopWord::new(inside, &self.stream);
        }
        let own = Stream::new(inside)?;
        StopWord::new(inside, &own).and_then(|word| own.synchronize(inside).map(|()| word))
    }

    /// Refuses work while the stream is capturing, and afterwards frees what was dropped meanwhile.
    #[inline]
    pub fn admit(&self, inside: &Entered) -> Result<()> {
        if self.stream.is_exposed() {
            self.stream.check_not_capturing(inside)?;
            self.free_unfreed(inside);
        }
        Ok(())
    }

    /// # Safety
    /// `first` came from the heap with this layout, and only work that is already on the stream still uses it.
    pub unsafe fn free_after_capture(&self, first: NonNull<u8>, layout: Layout) {
        lock(&self.unfreed).push(Unfreed(first, layout));
    }

    fn free_unfreed(&self, inside: &Entered) {
        let unfreed = mem::take(&mut *lock(&self.unfreed));
        for Unfreed(first, layout) in unfreed {
            // SAFETY: the promise made to `free_after_capture`.
            unsafe { self.heap.free(inside, &self.stream, first, layout) }
        }
    }

    /// Keeps the queue from being dropped during a capture, unless its stream might not last that long.
    pub fn park_if_capturing(self: &Arc<Self>) {
        if self.stream.is_kept_alive()
            && let Ok(inside) = self.stream.gpu.enter()
            && self.stream.is_capturing(&inside)
        {
            lock(&PARKED).push(self.clone());
        }
    }

    pub fn take_workspace(&self, inside: &Entered) -> Result<Workspace> {
        let idle = lock(&self.idle).pop();
        match idle {
            Some(workspace) => Ok(workspace),
            None => Ok(Workspace {
                mailbox: Mailbox::new(inside)?,
                stop_word: self.stop_word(inside)?,
                steps: StepList::default(),
                block: None,
                allocations: Vec::new(),
            }),
        }
    }

    pub fn return_workspace(&self, workspace: Workspace) {
        lock(&self.idle).push(workspace);
    }

    /// Waits for the stream. Reports what calls that did not wait have left, and then what is in the caller's `own`.
    pub fn wait(&self, inside: &Entered, own: Option<&mut Mailbox>) -> Result<()> {
        // They are taken first, so that all of their kernels are on the stream before the wait.
        let mut unread: Vec<_> = lock(&self.idle).extract_if(.., |idle| idle.mailbox.is_unread()).collect();
        let finished = self.stream.synchronize(inside);
        let mut reported = Ok(());
        for mailbox in unread.iter_mut().map(|workspace| &mut workspace.mailbox).chain(own) {
            // SAFETY: the stream has finished, or else the context has ended and its kernels with it.
            reported = reported.and(unsafe { mailbox.read() });
        }
        unread.into_iter().for_each(|workspace| self.return_workspace(workspace));
        finished.and(reported)
    }

    /// A [`wait`](Self::wait), if calls that did not wait may have left something.
    pub fn report_unread(&self, inside: &Entered) -> Result<()> {
        let any = lock(&self.idle).iter().any(|idle| idle.mailbox.is_unread());
        if any { self.wait(inside, None) } else { Ok(()) }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.is_guest {
            return;
        }
        let Ok(inside) = self.stream.gpu.enter_to_release() else { return };
        // A mailbox must outlive the kernels that can write to it. So it is leaked if they cannot be waited for.
        if self.admit(&inside).is_err() {
            return lock(&self.idle).extract_if(.., |idle| idle.mailbox.is_unread()).for_each(mem::forget);
        }
        _ = self.report_unread(&inside);
        for (block, _) in lock(&self.idle).iter().filter_map(|idle| idle.block) {
            // SAFETY: it came from this heap, and was used only on this stream.
            unsafe { self.heap.free(&inside, &self.stream, block, BLOCK) }
        }
        // The pool gives back only what a wait has shown to be free.
        if self.heap.uses_pool() {
            _ = self.stream.synchronize(&inside);
        }
    }
}
