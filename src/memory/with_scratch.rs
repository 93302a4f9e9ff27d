//! The policy under which any algorithm works in the caller's scratch.

use super::Scratch;
use crate::backend::queue::Queue;
use crate::backend::{InArena, Primitive, Storage};
use crate::base::{Arena, Place, limits::ALIGNMENT};
use crate::driver::{Stream, lock};
use crate::policy::Backend;
use crate::{Auto, Error, Policy, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::range::{Address, Write};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

/// A policy whose calls take their scratch, and any vectors that they make, from one [`Scratch`].
///
/// If that is too small, a call fails with [`ScratchTooSmall`](Error::ScratchTooSmall), which says how much it needs.
/// Most algorithms are one step, which has then written nothing. One of several steps, such as `argsort`, names enough
/// for the steps up to the one that failed, and the earlier ones have run.
///
/// A call has all of the free scratch to itself, so give each thread a policy of its own. [`Auto::of`] gives the policy
/// without the scratch. Under `Par`, rayon's tasks and a radix sort's tables are still on the heap.
///
/// ```
/// use scramjet::{Error, Scratch, Seq, WithScratch, argsort};
///
/// let mut bytes = 0;
/// let order = loop {
///     match argsort(&WithScratch::new(&Seq, Scratch::new(&Seq, bytes)?)?, &[30, 10, 20]) {
///         Err(Error::ScratchTooSmall { needed, .. }) => bytes = needed,
///         order => break order?,
///     }
/// };
/// assert_eq!(order.to_vec()?, [1, 2, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone)]
pub struct WithScratch<P> {
    on: P,
    region: Arc<Region>,
}

/// The scratch, and which of its bytes are in use. Vectors keep it alive.
///
/// It is aligned, and always [`ALIGNMENT`] shorter than the scratch, so that what a call needs is the same at any address.
struct Region {
    first: Address<u8>,
    len: usize,
    scratch_len: usize,
    /// The end of each piece, by its start.
    taken: Mutex<BTreeMap<usize, usize>>,
    storage: Arc<dyn Storage>,
    _scratch: Box<dyn Send + Sync>,
}

/// The bytes from an offset to the end of a region, for as long as one job is being run.
struct Tail<'a>(&'a Region, usize);

impl<P: Policy> WithScratch<P> {
    /// `on`, working in `scratch`. That is freed once the policy, its clones and its vectors are dropped.
    ///
    /// # Errors
    /// [`WrongPlace`](Error::WrongPlace) if the policy cannot reach the scratch.
    pub fn new(on: &P, mut scratch: Scratch<P::Space>) -> Result<Self> {
        let (first, scratch_len, storage) = (scratch.first_in(on.place())?, scratch.len(), on.storage());
        let first = Address::new(first.wrapping_add(first.addr().wrapping_neg() % ALIGNMENT));
        let (len, taken) = (scratch_len.saturating_sub(ALIGNMENT), Mutex::default());
        let region = Region { first, len, scratch_len, taken, storage, _scratch: Box::new(scratch) };
        Ok(Self { on: on.clone(), region: Arc::new(region) })
    }
}

impl Region {
    /// Lends `run` all bytes after the last vector.
    fn lend<T>(&self, run: impl FnOnce(Arena) -> Result<T>) -> Result<T> {
        let mut taken = lock(&self.taken);
        let start = taken.last_key_value().map_or(0, |(_, &end)| end);
        let _tail = (start < self.len).then(|| taken.insert(start, self.len)).map(|_| Tail(self, start));
        drop(taken);
        run(Arena::new(self.first.at(start), self.len - start)).map_err(|error| match error {
            Error::ScratchTooSmall { needed, len } => self.too_small(self.len.saturating_add(needed - len)),
            other => other,
        })
    }

    fn too_small(&self, needed: usize) -> Error {
        Error::ScratchTooSmall { needed: needed.saturating_add(ALIGNMENT), len: self.scratch_len }
    }
}

impl Drop for Tail<'_> {
    fn drop(&mut self) {
        lock(&self.0.taken).remove(&self.1);
    }
}

impl Storage for Region {
    fn place(&self) -> Place {
        self.storage.place()
    }

    fn stream(&self) -> Option<&Stream> {
        self.storage.stream()
    }

    fn queue(&self) -> Option<&Queue> {
        self.storage.queue()
    }

    fn finish(&self) -> Result<()> {
        self.storage.finish()
    }

    /// Takes the first gap that is large enough.
    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>> {
        self.queue().inspect(|queue| queue.spoil_loops());
        let (mut taken, align) = (lock(&self.taken), layout.align().max(ALIGNMENT));
        let mut free = 0;
        for (next, end) in taken.iter().map(|(&start, &end)| (start, end)).chain([(self.len, self.len)]) {
            let start = free + self.first.at(free).addr().wrapping_neg() % align;
            if start.saturating_add(layout.size()) <= next {
                taken.insert(start, start + layout.size());
                return Ok(NonNull::new(self.first.at(start)).expect("the scratch has an address"));
            }
            free = end;
        }
        let used = taken.last_key_value().map_or(0, |(_, &end)| end);
        Err(self.too_small((used + align).saturating_add(layout.size())))
    }

    unsafe fn free(&self, first: NonNull<u8>, _: Layout) {
        self.queue().inspect(|queue| queue.spoil_loops());
        lock(&self.taken).remove(&(first.addr().get() - self.first.at(0).addr()));
    }

    unsafe fn upload(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.storage.upload(to, from, bytes) }
    }

    unsafe fn download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.storage.download(to, from, bytes) }
    }

    unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.storage.copy(to, from, bytes) }
    }
}

impl<P: Policy> Policy for WithScratch<P> {
    type Space = P::Space;
}

impl<P: Policy> Backend for WithScratch<P> {
    fn place(&self) -> Place {
        self.on.place()
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.region.clone()
    }

    fn to_auto(&self) -> Auto {
        self.on.to_auto()
    }

    fn for_inner_jobs(&self) -> Self {
        Self { on: self.on.for_inner_jobs(), region: self.region.clone() }
    }

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        // SAFETY: the caller's promise. The arena is this job's, and later users of it follow on the same stream.
        self.region.lend(|arena| unsafe { self.on.run(InArena(job, arena)) })
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        // SAFETY: as in `run`.
        self.region.lend(|arena| unsafe { self.on.run_into(InArena(job, arena), result) })
    }

    fn load<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        self.on.load(job, result)
    }
}

impl<P: fmt::Debug> fmt::Debug for WithScratch<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithScratch").field("on", &self.on).field("bytes", &self.region.len).finish()
    }
}
