//! Kernels as the driver has them: compiled from PTX on first use, once for each GPU.

use super::gpu::SharedMemory;
use super::{Entered, lock, sys};
use crate::base::limits::Needs;
use crate::driver::registry::{Image, ImageOf, NoImage};
use crate::{Error, Result};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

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

/// The id of a kernel, the most threads that its code allows for, and whether it is made to overlap.
type Key = (u64, usize, bool);

// SAFETY: any thread may launch a function, and its module is never unloaded.
unsafe impl Send for Function {}
// SAFETY: as for `Send`.
unsafe impl Sync for Function {}

/// One GPU's kernels.
#[derive(Default)]
pub struct Functions {
    ready: RwLock<BTreeMap<Key, &'static Function>>,
    /// Compiling is slow, so it holds only one of these, chosen by the id.
    compiling: [Mutex<()>; 32],
}

impl Functions {
    fn get(&self, key: Key) -> Option<&'static Function> {
        self.ready.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied()
    }
}

impl Entered {
    #[inline]
    pub fn function(&self, image: ImageOf, needs: Needs) -> Result<&'static Function> {
        self.find_or_load(image, needs, false)
    }

    /// The kernel in a form that a graph may start early, where the GPU can: it first waits for the kernel before it.
    pub fn overlapping_function(&self, image: ImageOf, needs: Needs) -> Result<&'static Function> {
        self.find_or_load(image, needs, self.gpu.overlaps_launches)
    }

    #[inline]
    fn find_or_load(&self, image: ImageOf, needs: Needs, overlaps: bool) -> Result<&'static Function> {
        let known = self.gpu.functions.get((needs.id, needs.most_threads(), overlaps));
        known.map_or_else(|| self.load(image(), needs, overlaps), Ok)?.fitting(needs)
    }

    /// A kernel of this layer's own, which is compiled once and kept in `slot`.
    pub(super) fn plain_function(&self, slot: &OnceLock<usize>, ptx: &CStr, entry: &CStr) -> Result<sys::CUfunction> {
        let address = slot.get().copied().map_or_else(|| self.compile(ptx, entry).map(|handle| handle as usize), Ok)?;
        Ok(*slot.get_or_init(|| address) as sys::CUfunction)
    }

    #[cold]
    fn load(&self, image: Result<&'static Image, NoImage>, needs: Needs, overlaps: bool) -> Result<&'static Function> {
        let (image, functions) = (image.map_err(Error::from)?, &self.gpu.functions);
        needs.check(self.gpu.shared.most_per_block)?;
        let _compiling = lock(&functions.compiling[image.id as usize % functions.compiling.len()]);
        let key = (image.id, needs.most_threads(), overlaps);
        if let Some(function) = functions.get(key) {
            return Ok(function);
        }
        let (handle, needs) = self.compile_to_fit(image, needs, overlaps)?;
        let (fixed, most) = (
            self.attribute(handle, sys::CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)? as usize,
            self.gpu.shared.most_per_block,
        );
        let shared_bytes = if needs.is_open() { most.saturating_sub(fixed) } else { needs.shared_bytes };
        self.give_shared_memory(handle, Needs { shared_bytes, ..needs })?;
        let function = &*Box::leak(Box::new(Function { image, handle, shared_bytes: (fixed, most) }));
        functions.ready.write().unwrap_or_else(PoisonError::into_inner).insert(key, function);
        Ok(function)
    }

    /// The kernel, and what it needs with as many blocks on a multiprocessor as suit this GPU and its closures.
    ///
    /// Tunings are for closures that only compute. One that can panic mostly looks things up, which takes registers.
    /// If those then spill, a block fewer leaves more for each thread.
    fn compile_to_fit(&self, image: &Image, needs: Needs, overlaps: bool) -> Result<(sys::CUfunction, Needs)> {
        let compile = |resident_blocks| -> Result<_> {
            let ptx = if needs.is_open() {
                with_bound(image.ptx, ".maxntid", 1024, needs.most_threads())
            } else {
                with_bound(image.ptx, ".minnctapersm", needs.resident_blocks, resident_blocks)
            };
            let ptx = if overlaps { overlapping(&ptx).into() } else { ptx };
            Ok((self.compile(&ptx, image.entry)?, Needs { resident_blocks, ..needs }))
        };
        let most = needs.resident_blocks.min((self.gpu.threads_per_multiprocessor / needs.threads).max(1));
        let tuned = compile(most)?;
        if !image.can_panic() || most <= 2 || self.local_bytes(tuned.0)? <= BEARABLE_SPILL_BYTES {
            return Ok(tuned);
        }
        let fewer = compile(most - 1)?;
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

    fn compile(&self, ptx: &CStr, entry: &CStr) -> Result<sys::CUfunction> {
        let (mut module, mut function, mut log) = (ptr::null_mut(), ptr::null_mut(), [0u8; 2048]);
        let mut options = [sys::CU_JIT_ERROR_LOG_BUFFER, sys::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
        // SAFETY: the PTX ends in a nul, each option has its value, and the log is as long as it is said to be.
        let code = unsafe {
            sys::cuModuleLoadDataEx(&mut module, ptx.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr())
        };
        self.gpu.check(code, "compile a kernel").map_err(|mut error| {
            if let Error::Driver { description, .. } = &mut error {
                let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
                description.extend(log.lines().flat_map(|line| ["; ", line]));
            }
            error
        })?;
        // SAFETY: the module was just loaded, and the name ends in a nul.
        let code = unsafe { sys::cuModuleGetFunction(&mut function, module, entry.as_ptr()) };
        self.gpu.check(code, "find a kernel").map(|()| function)
    }

    fn give_shared_memory(&self, function: sys::CUfunction, needs: Needs) -> Result<()> {
        let set = |attribute, value: usize| {
            // SAFETY: the function is loaded, and no other thread has it yet.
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

/// `ptx`, whose `directive` has `asked` for so many blocks on a multiprocessor or threads in one, asking for as many as
/// `fit`.
///
/// The assembler ignores a request for more threads than the GPU has, and would then not limit registers at all.
fn with_bound<'a>(ptx: &'a CStr, directive: &str, asked: usize, fit: usize) -> Cow<'a, CStr> {
    if fit == asked {
        return ptx.into();
    }
    let [asked, fit] = [asked, fit].map(|bound| format!("{directive} {bound}"));
    CString::new(ptx.to_string_lossy().replacen(&asked, &fit, 1)).expect("it had no nul before").into()
}

/// `ptx` for sm_90, whose entry first waits for the kernel before it to end.
///
/// It does not say when the next one may start, so that is as its blocks end. Earlier, those would crowd its own.
fn overlapping(ptx: &CStr) -> CString {
    let text = ptx.to_string_lossy().replacen(".target sm_75", ".target sm_90", 1);
    let entry = text.find(".entry ").expect("a kernel has an entry");
    let (head, body) = text.split_at(entry + text[entry..].find("\n{").expect("an entry has a body") + 2);
    CString::new(format!("{head}\n\tgriddepcontrol.wait;{body}")).expect("it had no nul before")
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
    fn a_kernel_asks_for_no_more_blocks_than_fit() {
        let ptx = c".maxntid 256\n.minnctapersm 5\n{}";
        assert_eq!(&*with_bound(ptx, ".minnctapersm", 5, 4), c".maxntid 256\n.minnctapersm 4\n{}");
        assert_eq!(&*with_bound(ptx, ".minnctapersm", 5, 5), ptx);
    }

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
