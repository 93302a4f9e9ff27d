//! Pinned host memory in which kernels leave their panics, faults and results, so that a call needs no copy.

use crate::base::limits;
use crate::driver::registry::Site;
use crate::driver::{Entered, Function, Pinned};
use crate::{Error, Result};
use core::alloc::Layout;
use scramjet_kernels::origin::Origin;

/// The most distinct kernels that can be launched between two reads.
const PANIC_SLOTS: usize = 447;
/// More distinct kernels than any one job has.
const SLOTS_FOR_A_CALL: usize = 64;

/// One page.
#[repr(C)]
struct Contents {
    result: [u8; 512],
    fault: u32,
    panics: [u64; PANIC_SLOTS],
}

/// All of its slots are 0, except those of kernels that have been launched since it was last read.
pub struct Mailbox {
    memory: Pinned,
    /// The kernel of each panic slot that is in use.
    kernels: Vec<&'static Function>,
}

impl Mailbox {
    pub fn new(inside: &Entered) -> Result<Self> {
        let memory = Pinned::new(inside, size_of::<Contents>())?;
        // SAFETY: the memory is that long, and nothing else has it.
        unsafe { memory.first().write_bytes(0, size_of::<Contents>()) };
        Ok(Self { memory, kernels: Vec::new() })
    }

    fn contents(&self) -> *mut Contents {
        self.memory.first().cast()
    }

    /// Whether a kernel may have written to it since it was last read.
    pub fn is_unread(&self) -> bool {
        !self.kernels.is_empty()
    }

    /// Whether it must be read before another call can use it.
    pub fn is_full(&self) -> bool {
        self.kernels.len() + SLOTS_FOR_A_CALL > PANIC_SLOTS
    }

    /// Room for a result, unless it is too large.
    pub fn result_slot(&self, result: Layout) -> Option<*mut u8> {
        // SAFETY: the field lies inside the memory.
        let room: *mut [u8] = unsafe { &raw mut (*self.contents()).result };
        (result.size() <= room.len() && room.addr().is_multiple_of(result.align())).then_some(room.cast())
    }

    pub fn fault_slot(&self) -> *mut u32 {
        // SAFETY: the field lies inside the memory.
        unsafe { &raw mut (*self.contents()).fault }
    }

    /// The slot for the launches of `kernel`.
    pub fn panic_slot(&mut self, kernel: &'static Function) -> *mut u64 {
        let slot = self.kernels.iter().position(|&known| core::ptr::eq(known, kernel)).unwrap_or_else(|| {
            self.kernels.push(kernel);
            self.kernels.len() - 1
        });
        self.panic_slot_at(slot)
    }

    fn panic_slot_at(&self, slot: usize) -> *mut u64 {
        // SAFETY: the field lies inside the memory, and the index is checked.
        unsafe { &raw mut (*self.contents()).panics[slot] }
    }

    /// Clears the slots, and gives the first panic, or else the fault.
    ///
    /// # Safety
    /// The kernels that were given its slots have ended.
    pub unsafe fn read(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for (slot, kernel) in self.kernels.iter().enumerate() {
            // SAFETY: the slot lies inside the memory, and no kernel writes to it now.
            let code = unsafe { self.panic_slot_at(slot).replace(0) };
            if code != 0 {
                // SAFETY: a kernel leaves the number of a site, or the code of an origin.
                let panic = panicked(unsafe { Origin::from_code(code) }, kernel.image.sites.get(code as usize - 1));
                outcome = outcome.and(Err(panic));
            }
        }
        self.kernels.clear();
        // SAFETY: as for the other slots.
        outcome.and(limits::check_fault(unsafe { self.fault_slot().replace(0) }))
    }
}

fn panicked(origin: Origin, site: Option<&Site>) -> Error {
    let given = origin.location().map(|at| Site { file: at.file(), line: at.line(), column: at.column() });
    let Site { file, line, column } = given.or(site.copied()).unwrap_or(Site { file: "<unknown>", line: 0, column: 0 });
    Error::Panicked { file: file.into(), line, column, message: String::new() }
}
