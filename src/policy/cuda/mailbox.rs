//! Pinned host memory in which kernels leave their panics, faults and results, so that a call needs no copy.

use crate::backend::queue::Call;
use crate::base::limits;
use crate::driver::registry::Site;
use crate::driver::{Entered, Function, Pinned};
use crate::{Error, Result};
use core::alloc::Layout;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use scramjet_kernels::fault::Fault;
use scramjet_kernels::origin::Origin;

/// The most distinct kernels that can be launched between two reads.
const PANIC_SLOTS: usize = 445;

/// What is left of those is enough for the longest loop.
const MOST_KEPT: usize = 128;

/// One page.
#[repr(C)]
struct Contents {
    result: [u8; 512],
    fault: Fault,
    panics: [u64; PANIC_SLOTS],
}

/// All of its slots are 0, except those of kernels that have been launched since it was last read.
pub struct Mailbox {
    memory: Pinned,
    /// The kernel of each panic slot that is in use. Under a queue, each line of the program has its own.
    kernels: Vec<(&'static Function, Option<Call>)>,
    /// How many of those stay in use after a read.
    kept: usize,
}

impl Mailbox {
    pub fn new(inside: &Entered) -> Result<Self> {
        let memory = Pinned::new(inside, size_of::<Contents>())?;
        // SAFETY: the memory is that long, and nothing else has it.
        unsafe { memory.first().write_bytes(0, size_of::<Contents>()) };
        Ok(Self { memory, kernels: Vec::new(), kept: 0 })
    }

    fn contents(&self) -> *mut Contents {
        self.memory.first().cast()
    }

    /// Whether a kernel may have written to it since it was last read.
    pub fn is_unread(&self) -> bool {
        !self.kernels.is_empty()
    }

    /// Whether so many more kernels can be launched before it is read.
    pub fn has_room_for(&self, kernels: usize) -> bool {
        self.kernels.len() + kernels <= PANIC_SLOTS
    }

    /// Room for a result, unless it is too large.
    pub fn result_slot(&self, result: Layout) -> Option<*mut u8> {
        // SAFETY: the field lies inside the memory.
        let room: *mut [u8] = unsafe { &raw mut (*self.contents()).result };
        (result.size() <= room.len() && room.addr().is_multiple_of(result.align())).then_some(room.cast())
    }

    pub fn fault_slot(&self) -> *mut u32 {
        // SAFETY: the field lies inside the memory.
        unsafe { &raw mut (*self.contents()).fault }.cast()
    }

    /// The slot for the launches of `kernel` from the line of `call`. It remembers the first of those calls.
    pub fn panic_slot(&mut self, kernel: &'static Function, call: Option<Call>) -> *mut u64 {
        let line = |call: Option<Call>| call.map(|call| core::ptr::from_ref(call.location));
        // Kernels that cannot panic share a slot.
        let is_alike =
            |known: &Function| core::ptr::eq(known, kernel) || !(known.image.can_panic() || kernel.image.can_panic());
        let is_same = |&(known, first): &(&Function, _)| is_alike(known) && line(first) == line(call);
        let slot = self.kernels.iter().position(is_same).unwrap_or_else(|| {
            self.kernels.push((kernel, call));
            self.kernels.len() - 1
        });
        self.panic_slot_at(slot)
    }

    /// Keeps the slots that are in use for their kernels, for ever.
    pub fn keep_slots(&mut self) -> Result<()> {
        if self.kernels.len() > MOST_KEPT {
            let resource = "kernels that can panic in the recordings of one queue";
            return Err(Error::LimitExceeded { resource, needed: self.kernels.len(), limit: MOST_KEPT });
        }
        self.kept = self.kernels.len();
        Ok(())
    }

    fn panic_slot_at(&self, slot: usize) -> *mut u64 {
        // SAFETY: the field lies inside the memory, and the index is checked.
        unsafe { &raw mut (*self.contents()).panics[slot] }
    }

    /// Whether a kernel has left a panic so far. Others may still be running.
    pub fn shows_a_panic(&self) -> bool {
        // SAFETY: the slots lie inside the memory, and a kernel writes one whole.
        (0..self.kernels.len()).any(|slot| unsafe { AtomicU64::from_ptr(self.panic_slot_at(slot)) }.load(Relaxed) != 0)
    }

    /// Clears the panic slots, and gives the first panic.
    ///
    /// # Safety
    /// The kernels that were given its slots have ended.
    pub unsafe fn take_panic(&mut self) -> Option<(Error, Option<Call>)> {
        let mut first = None;
        for (slot, &(kernel, call)) in self.kernels.iter().enumerate() {
            // SAFETY: the slot lies inside the memory, and no kernel writes to it now.
            let code = unsafe { self.panic_slot_at(slot).replace(0) };
            if code != 0 {
                // SAFETY: a kernel leaves the number of a site, or the code of an origin.
                let panic = panicked(unsafe { Origin::from_code(code) }, kernel.image.sites.get(code as usize - 1));
                first.get_or_insert((panic, call));
            }
        }
        self.kernels.truncate(self.kept);
        first
    }

    /// Clears the slots, and gives the first panic or the fault.
    ///
    /// # Safety
    /// As for [`take_panic`](Self::take_panic).
    pub unsafe fn read(&mut self) -> Result<()> {
        // SAFETY: the caller's promise, and the fault slot lies inside the memory.
        let (panic, fault) = unsafe { (self.take_panic(), self.fault_slot().cast::<Fault>().replace(Fault::NONE)) };
        limits::explain(panic.map_or(Ok(()), |(panic, _)| Err(panic)), fault)
    }
}

fn panicked(origin: Origin, site: Option<&Site>) -> Error {
    let given = origin.location().map(|at| Site { file: at.file(), line: at.line(), column: at.column() });
    let Site { file, line, column } = given.or(site.copied()).unwrap_or(Site { file: "<unknown>", line: 0, column: 0 });
    Error::Panicked { file: file.into(), line, column, message: String::new() }
}
