//! Kernels as the driver has them: loaded on first use, once for each GPU.

use super::form::Form;
use super::gpu::SharedMemory;
use super::{Entered, sys};
use crate::base::limits::Needs;
use crate::base::profiling::CallSite;
use crate::driver::registry::{Image, ImageOf};
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::sync::{OnceLock, PoisonError, RwLock};

/// A block may have this much shared memory without asking for it.
const PLAIN_SHARED_BYTES: usize = 48 << 10;

/// A block's shared memory is rounded up to a multiple of this, or of half of it.
const SHARED_GRAIN: usize = 256;

/// A thread that spills this much costs less than a block fewer on its multiprocessor would.
const BEARABLE_SPILL_BYTES: i32 = 64;

/// A kernel that is ready to launch.
pub struct Function {
    pub image: &'static Image,
    pub(super) handle: sys::CUfunction,
    /// The bytes of its arrays of fixed size in shared memory, and the most that a block can have with those.
    shared_bytes: (usize, usize),
}

impl Function {
    /// This function, if a launch with these needs leaves room for its arrays of fixed size.
    #[inline]
    pub fn fitting(&'static self, needs: Needs) -> Result<&'static Self> {
        let (fixed, most) = self.shared_bytes;
        Needs { shared_bytes: needs.shared_bytes.saturating_add(fixed), ..needs }.check(most).map(|()| self)
    }
}

/// The id of a kernel, the most threads that its code allows for, and the call that it is named after.
type Key = (u64, usize, Option<CallSite>);

// SAFETY: any thread may launch a function, and its module is never unloaded.
unsafe impl Send for Function {}
// SAFETY: as for `Send`.
unsafe impl Sync for Function {}

/// One GPU's kernels.
#[derive(Default)]
pub struct Functions(RwLock<BTreeMap<Key, &'static Function>>);

impl Entered {
    /// A kernel for the thread's current call. If it has to be compiled, so are the `others` that the call needs.
    #[inline]
    pub fn function<I: Iterator<Item = (ImageOf, Needs)>>(
        &self,
        (image, needs): (ImageOf, Needs),
        others: impl FnOnce() -> I,
    ) -> Result<&'static Function> {
        let key = (needs.id, needs.most_threads(), CallSite::for_names());
        let known = self.gpu.functions.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        known.map_or_else(|| self.load(key, (image, needs), &mut others()), Ok)?.fitting(needs)
    }

    /// A kernel of this layer's own, which is compiled once and kept in `slot`.
    pub(super) fn plain_function(&self, slot: &OnceLock<usize>, ptx: &CStr, entry: &CStr) -> Result<sys::CUfunction> {
        let load = || self.entry_of(self.compile(ptx.to_bytes_with_nul())?, entry).map(|handle| handle as usize);
        let address = slot.get().copied().map_or_else(load, Ok)?;
        Ok(*slot.get_or_init(|| address) as sys::CUfunction)
    }

    /// Threads that meet here share the compiling. The first to finish has its function kept.
    #[cold]
    fn load(
        &self,
        key @ (.., site): Key,
        (image, needs): (ImageOf, Needs),
        others: &mut dyn Iterator<Item = (ImageOf, Needs)>,
    ) -> Result<&'static Function> {
        let form = |(image, needs): (ImageOf, Needs)| {
            let usual = Form::usual(image().map_err(Error::from)?, self.gpu);
            Ok::<_, Error>(Form {
                bound: if needs.is_open() { needs.most_threads() } else { usual.bound },
                site,
                ..usual
            })
        };
        let (own, most) = (form((image, needs))?, self.gpu.shared.most_per_block);
        needs.check(most)?;
        let (handle, Form { image, bound, .. }) = self.load_to_fit(own, &Vec::from_iter(others.flat_map(form)))?;
        let fixed = self.attribute(handle, sys::CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)? as usize;
        let given = match needs.is_open() {
            true => Needs { shared_bytes: most.saturating_sub(fixed), ..needs },
            false => Needs { resident_blocks: bound, ..needs },
        };
        self.give_shared_memory(handle, given)?;
        let function = || &*Box::leak(Box::new(Function { image, handle, shared_bytes: (fixed, most) }));
        Ok(self.gpu.functions.0.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(function))
    }

    /// The kernel, with as many blocks on a multiprocessor as suit its closures.
    ///
    /// Tunings are for closures that only compute. One that can panic mostly looks things up, which takes registers.
    /// If those then spill, a block fewer leaves more for each thread.
    fn load_to_fit(&self, form @ Form { image, bound, .. }: Form, others: &[Form]) -> Result<(sys::CUfunction, Form)> {
        let load = |form| self.kernel_in(form, others).map(|handle| (handle, form));
        let tuned = load(form)?;
        if !image.can_panic() || image.threads == 0 || bound <= 2 || self.local_bytes(tuned.0)? <= BEARABLE_SPILL_BYTES
        {
            return Ok(tuned);
        }
        let fewer = load(Form { bound: bound - 1, ..form })?;
        Ok(if self.local_bytes(fewer.0)? < self.local_bytes(tuned.0)? { fewer } else { tuned })
    }

    /// The local memory of each thread, which includes spilled registers.
    fn local_bytes(&self, function: sys::CUfunction) -> Result<i32> {
        self.attribute(function, sys::CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
    }

    fn attribute(&self, function: sys::CUfunction, attribute: u32) -> Result<i32> {
        let mut value = 0;
        // SAFETY: the function is loaded, and `value` is a local.
        let code = unsafe { sys::cuFuncGetAttribute(&mut value, attribute, function) };
        self.gpu.check(code, "describe a kernel").map(|()| value)
    }

    fn give_shared_memory(&self, function: sys::CUfunction, needs: Needs) -> Result<()> {
        let set = |attribute, value: usize| {
            // SAFETY: the function is loaded, and any other thread that has it sets the same values.
            let code = unsafe { sys::cuFuncSetAttribute(function, attribute, value as i32) };
            self.gpu.check(code, "give a kernel its shared memory")
        };
        if needs.shared_bytes > PLAIN_SHARED_BYTES || needs.is_open() {
            set(sys::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, needs.shared_bytes)?;
        }
        // A kernel that asks for one block leaves their number to its registers, and the carve-out to the driver.
        if needs.shared_bytes > 0 && needs.resident_blocks > 1 {
            set(sys::CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, carve_out(needs, self.gpu.shared))?;
        }
        Ok(())
    }
}

/// The least percentage of a multiprocessor's shared memory that holds the resident blocks. The rest is L1 cache.
fn carve_out(needs: Needs, shared: SharedMemory) -> usize {
    let block = (needs.shared_bytes + shared.reserved_per_block).next_multiple_of(SHARED_GRAIN);
    (100 * block * needs.resident_blocks).div_ceil(shared.per_multiprocessor).min(100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_carve_out_just_fits_the_resident_blocks() {
        let hopper =
            SharedMemory { most_per_block: 227 << 10, per_multiprocessor: 228 << 10, reserved_per_block: 1024 };
        let percent = |shared_bytes, resident_blocks| {
            carve_out(
                Needs { id: 0, bytes: 0, threads: 32, resident_blocks, shared_bytes, later_axes: [[1; 2]; 2] },
                hopper,
            )
        };
        assert_eq!([percent(56 << 10, 1), percent(56 << 10, 2), percent((56 << 10) + 1, 2)], [25, 50, 51]);
        assert_eq!([percent(4, 1), percent(100 << 10, 3)], [1, 100]);
    }
}
