//! A GPU: what it can do, its primary context, and what all policies on it share.

use super::capture::Relaxed;
use super::compiler::CompiledForms;
use super::function::Functions;
use super::library::{self, check, unavailable};
use super::lock;
use super::pinned::SparePinned;
use super::pool::Pool;
use super::stop_word::SpareWords;
use super::sys::{self, CUresult};
use crate::Result;
use crate::base::Place;
use cudarc::driver::{CudaStream, DriverError};
use std::ffi::CStr;
use std::ptr;
use std::sync::{Arc, Mutex, OnceLock, Weak};

/// The compute capability that the kernels are built for.
const OLDEST_CAPABILITY: (usize, usize) = (7, 5);

/// There is one for each GPU that has been opened. It stays, with its context and kernels, until the process ends.
pub struct Gpu {
    pub ordinal: usize,
    pub name: String,
    /// 90 for sm_90.
    pub architecture: u32,
    pub memory_bytes: usize,
    pub multiprocessors: usize,
    pub threads_per_multiprocessor: usize,
    pub shared: SharedMemory,
    /// A virtual GPU may have no memory pools.
    pub has_pools: bool,
    /// Whether a kernel can be set up while the one before it runs.
    pub overlaps_launches: bool,
    pub(super) context: sys::CUcontext,
    /// The kernel that ends a turn of a loop.
    pub(super) turn_kernel: OnceLock<usize>,
    pub(super) compiled: CompiledForms,
    pub(super) functions: Functions,
    pub(super) pinned: SparePinned,
    pub(super) stop_words: SpareWords,
    pub(super) pool: Mutex<Weak<Pool>>,
    pub(super) cudarc_stream: OnceLock<Arc<CudaStream>>,
}

// SAFETY: any thread may use a context, and the other fields are `Send` and `Sync`.
unsafe impl Send for Gpu {}
// SAFETY: as for `Send`.
unsafe impl Sync for Gpu {}

/// A GPU's shared memory, in bytes.
#[derive(Clone, Copy)]
pub struct SharedMemory {
    pub most_per_block: usize,
    pub per_multiprocessor: usize,
    /// What the driver takes for itself in each block.
    pub reserved_per_block: usize,
}

impl Gpu {
    pub fn open(ordinal: usize) -> Result<&'static Self> {
        static OPENED: Mutex<Vec<&Gpu>> = Mutex::new(Vec::new());
        let count = library::device_count()?;
        if ordinal >= count {
            return Err(unavailable(format!("there is no GPU {ordinal}: the driver sees {count}, numbered from 0")));
        }
        let mut opened = lock(&OPENED);
        if let Some(gpu) = opened.iter().find(|gpu| gpu.ordinal == ordinal) {
            return Ok(gpu);
        }
        let gpu = &*Box::leak(Box::new(Self::new(ordinal)?));
        opened.push(gpu);
        Ok(gpu)
    }

    fn new(ordinal: usize) -> Result<Self> {
        const ACTION: &str = "describe the GPU";
        let (mut device, mut name, mut memory_bytes) = (0, [0u8; 256], 0);
        // SAFETY: the driver has started, and each call writes only to a local, within its size.
        unsafe {
            check(sys::cuDeviceGet(&mut device, ordinal as i32), ACTION)?;
            check(sys::cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, device), ACTION)?;
            check(sys::cuDeviceTotalMem_v2(&mut memory_bytes, device), ACTION)?;
        }
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
        let ask = |attribute| {
            let mut value = 0;
            // SAFETY: as above.
            check(unsafe { sys::cuDeviceGetAttribute(&mut value, attribute, device) }, ACTION).map(|()| value as usize)
        };

        let (major, minor) = (
            ask(sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            ask(sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        );
        if (major, minor) < OLDEST_CAPABILITY {
            let (least_major, least_minor) = OLDEST_CAPABILITY;
            return Err(unavailable(format!(
                "GPU {ordinal} ({name}) is too old: it is sm_{major}{minor}; use one of sm_{least_major}{least_minor} \
                 or later, or a CPU policy"
            )));
        }
        if ask(sys::CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING)? == 0 {
            return Err(unavailable(format!(
                "GPU {ordinal} ({name}) lacks unified addressing: use another, or a CPU policy"
            )));
        }
        let has_pools = ask(sys::CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)? != 0;
        let multiprocessors = ask(sys::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        let threads_per_multiprocessor = ask(sys::CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
        let shared = SharedMemory {
            most_per_block: ask(sys::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
            per_multiprocessor: ask(sys::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?,
            reserved_per_block: ask(sys::CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)?,
        };

        let mut context = ptr::null_mut();
        // SAFETY: as above. The context is never released.
        check(unsafe { sys::cuDevicePrimaryCtxRetain(&mut context, device) }, "open the GPU")?;
        let (compiled, functions, pinned, stop_words, pool, cudarc_stream) = Default::default();
        Ok(Self {
            ordinal,
            name,
            architecture: (10 * major + minor) as u32,
            memory_bytes,
            multiprocessors,
            threads_per_multiprocessor,
            shared,
            has_pools,
            overlaps_launches: major >= 9,
            turn_kernel: OnceLock::new(),
            context,
            compiled,
            functions,
            pinned,
            stop_words,
            pool,
            cudarc_stream,
        })
    }

    #[inline]
    pub fn place(&self) -> Place {
        Place::gpu(self.ordinal as u32)
    }

    /// Whether `context` is this GPU's primary one.
    pub fn has_context(&self, context: sys::CUcontext) -> bool {
        self.context == context
    }

    /// Makes this GPU's context the calling thread's. If the thread had another, it gets that back afterwards.
    #[inline]
    pub fn enter(&'static self) -> Result<Entered> {
        const ACTION: &str = "select the GPU";
        library::check_not_forked()?;
        let mut before = ptr::null_mut();
        // SAFETY: the context lives for ever, and `before` is a local.
        unsafe {
            self.check(sys::cuCtxGetCurrent(&mut before), ACTION)?;
            if before != self.context {
                self.check(sys::cuCtxSetCurrent(self.context), ACTION)?;
            }
        }
        let restore = (!before.is_null() && before != self.context).then_some(before);
        Ok(Entered { gpu: self, restore, _relaxed: None })
    }

    /// As [`enter`](Self::enter), for a destructor, which must work even while the program captures a graph.
    pub fn enter_to_release(&'static self) -> Result<Entered> {
        self.enter().map(Entered::relaxed)
    }

    /// The error for a driver's result.
    #[inline]
    pub fn check(&self, code: CUresult, action: &'static str) -> Result<()> {
        check(code, action)
    }

    /// As [`check`](Self::check), for a result of cudarc's.
    pub fn outcome<T>(&self, result: Result<T, DriverError>, action: &'static str) -> Result<T> {
        result.map_err(|DriverError(code)| library::explain(code as CUresult, action))
    }
}

/// Proof that a GPU's context is current on this thread, and that the process has not forked.
pub struct Entered {
    pub gpu: &'static Gpu,
    restore: Option<sys::CUcontext>,
    _relaxed: Option<Relaxed>,
}

impl Entered {
    /// From now on a capture does not keep this thread from allocating, or from waiting for other streams.
    pub fn relaxed(mut self) -> Self {
        self._relaxed.get_or_insert_with(Relaxed::new);
        self
    }
}

impl Drop for Entered {
    #[inline]
    fn drop(&mut self) {
        if let Some(context) = self.restore {
            // SAFETY: it was this thread's context a moment ago.
            unsafe { sys::cuCtxSetCurrent(context) };
        }
    }
}
