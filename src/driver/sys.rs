//! The part of `cuda.h` that Scramjet calls, under the names that it has there.
//!
//! These bindings depend on no CUDA version. Enums are plain integers, since a newer driver may give a value that no
//! header had when the program was built.

use libloading::Library;
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::{LazyLock, OnceLock};

pub type CUresult = u32;
pub type CUdevice = c_int;
pub type CUdeviceptr = u64;
pub type CUcontext = *mut c_void;
pub type CUevent = *mut c_void;
pub type CUfunction = *mut c_void;
pub type CUgraph = *mut c_void;
pub type CUgraphExec = *mut c_void;
pub type CUgraphNode = *mut c_void;
pub type CUlibrary = *mut c_void;
pub type CUmemoryPool = *mut c_void;
pub type CUmodule = *mut c_void;
pub type CUstream = *mut c_void;

/// The driver's own name comes first: `libcuda.so` may be the CUDA toolkit's stub, which is only for linking.
const LIBRARY_NAMES: [&str; 2] = ["libcuda.so.1", "libcuda.so"];

static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: loading the driver's library has no conditions.
    LIBRARY_NAMES.iter().find_map(|name| unsafe { Library::new(*name) }.ok())
});

pub fn is_installed() -> bool {
    LIBRARY.is_some()
}

/// Each function is looked up at its first call, and gives [`CUDA_ERROR_NOT_FOUND`] if the driver lacks it.
macro_rules! functions {
    ($(fn $name:ident($($argument:ident: $Type:ty),*);)*) => {$(
        /// # Safety
        /// The conditions that `cuda.h` states for this function hold.
        #[allow(non_snake_case, clippy::too_many_arguments)]
        #[inline]
        pub unsafe fn $name($($argument: $Type),*) -> CUresult {
            static FUNCTION: OnceLock<Option<unsafe extern "C" fn($($Type),*) -> CUresult>> = OnceLock::new();
            // SAFETY: the symbol has this type, the library is never unloaded, and the rest is the caller's promise.
            unsafe {
                match FUNCTION.get_or_init(|| Some(*LIBRARY.as_ref()?.get(stringify!($name)).ok()?)) {
                    Some(function) => function($($argument),*),
                    None => CUDA_ERROR_NOT_FOUND,
                }
            }
        }
    )*};
}

functions! {
    fn cuDriverGetVersion(version: *mut c_int);
    fn cuInit(flags: c_uint);
    fn cuGetErrorString(error: CUresult, text: *mut *const c_char);

    fn cuDeviceGetCount(count: *mut c_int);
    fn cuDeviceGet(device: *mut CUdevice, ordinal: c_int);
    fn cuDeviceGetName(name: *mut c_char, len: c_int, device: CUdevice);
    fn cuDeviceTotalMem_v2(bytes: *mut usize, device: CUdevice);
    fn cuDeviceGetAttribute(value: *mut c_int, attribute: u32, device: CUdevice);
    fn cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice);
    fn cuCtxGetCurrent(context: *mut CUcontext);
    fn cuCtxSetCurrent(context: CUcontext);

    fn cuLibraryLoadData(
        library: *mut CUlibrary, code: *const c_void, options: *mut u32, values: *mut *mut c_void, count: c_uint,
        library_options: *mut u32, library_values: *mut *mut c_void, library_count: c_uint
    );
    fn cuLibraryGetModule(module: *mut CUmodule, library: CUlibrary);
    fn cuModuleGetFunction(function: *mut CUfunction, module: CUmodule, name: *const c_char);
    fn cuFuncGetAttribute(value: *mut c_int, attribute: u32, function: CUfunction);
    fn cuFuncSetAttribute(function: CUfunction, attribute: u32, value: c_int);
    fn cuLaunchKernelEx(
        config: *const CUlaunchConfig, function: CUfunction, parameters: *mut *mut c_void, extra: *mut *mut c_void
    );

    fn cuStreamCreate(stream: *mut CUstream, flags: c_uint);
    fn cuStreamSynchronize(stream: CUstream);
    fn cuStreamDestroy_v2(stream: CUstream);
    fn cuStreamIsCapturing(stream: CUstream, status: *mut u32);
    fn cuThreadExchangeStreamCaptureMode(mode: *mut u32);
    fn cuStreamQuery(stream: CUstream);
    fn cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: c_uint);
    fn cuStreamAddCallback(
        stream: CUstream, callback: unsafe extern "C" fn(CUstream, CUresult, *mut c_void), data: *mut c_void, flags: c_uint
    );

    fn cuEventCreate(event: *mut CUevent, flags: c_uint);
    fn cuEventRecord(event: CUevent, stream: CUstream);
    fn cuEventSynchronize(event: CUevent);
    fn cuEventDestroy_v2(event: CUevent);

    fn cuGraphCreate(graph: *mut CUgraph, flags: c_uint);
    fn cuGraphAddKernelNode_v2(
        node: *mut CUgraphNode, graph: CUgraph, before: *const CUgraphNode, count: usize,
        kernel: *const CUDA_KERNEL_NODE_PARAMS
    );
    fn cuGraphInstantiateWithFlags(executable: *mut CUgraphExec, graph: CUgraph, flags: u64);
    fn cuGraphExecKernelNodeSetParams_v2(executable: CUgraphExec, node: CUgraphNode, kernel: *const CUDA_KERNEL_NODE_PARAMS);
    fn cuGraphLaunch(executable: CUgraphExec, stream: CUstream);
    fn cuGraphExecDestroy(executable: CUgraphExec);
    fn cuGraphDestroy(graph: CUgraph);
    // These three came with CUDA 12.3.
    fn cuGraphAddDependencies_v2(
        graph: CUgraph, from: *const CUgraphNode, to: *const CUgraphNode, edges: *const CUgraphEdgeData, count: usize
    );
    fn cuGraphConditionalHandleCreate(handle: *mut u64, graph: CUgraph, context: CUcontext, value: c_uint, flags: c_uint);
    fn cuGraphAddNode_v2(
        node: *mut CUgraphNode, graph: CUgraph, before: *const CUgraphNode, edges: *const CUgraphEdgeData, count: usize,
        parameters: *mut CUgraphNodeParams
    );

    fn cuMemAlloc_v2(address: *mut CUdeviceptr, bytes: usize);
    fn cuMemFree_v2(address: CUdeviceptr);
    fn cuMemPoolCreate(pool: *mut CUmemoryPool, properties: *const CUmemPoolProps);
    fn cuMemPoolSetAttribute(pool: CUmemoryPool, attribute: u32, value: *mut c_void);
    fn cuMemPoolTrimTo(pool: CUmemoryPool, bytes_to_keep: usize);
    fn cuMemPoolDestroy(pool: CUmemoryPool);
    fn cuMemAllocFromPoolAsync(address: *mut CUdeviceptr, bytes: usize, pool: CUmemoryPool, stream: CUstream);
    fn cuMemFreeAsync(address: CUdeviceptr, stream: CUstream);
    fn cuMemHostAlloc(first: *mut *mut c_void, bytes: usize, flags: c_uint);
    fn cuMemFreeHost(first: *mut c_void);
    fn cuPointerGetAttributes(count: c_uint, attributes: *mut u32, values: *mut *mut c_void, address: CUdeviceptr);

    fn cuMemsetD8Async(first: CUdeviceptr, value: u8, bytes: usize, stream: CUstream);
    fn cuMemcpyHtoDAsync_v2(to: CUdeviceptr, from: *const c_void, bytes: usize, stream: CUstream);
    fn cuMemcpyAsync(to: CUdeviceptr, from: CUdeviceptr, bytes: usize, stream: CUstream);
    fn cuMemcpyDtoHAsync_v2(to: *mut c_void, from: CUdeviceptr, bytes: usize, stream: CUstream);
}

#[cfg(feature = "cust")]
functions! {
    fn cuStreamGetCtx(stream: CUstream, context: *mut CUcontext);
    fn cuCtxPushCurrent_v2(context: CUcontext);
    fn cuCtxPopCurrent_v2(context: *mut CUcontext);
    fn cuCtxGetDevice(device: *mut CUdevice);
}

/// Zero is the default of each field.
#[derive(Default)]
#[repr(C)]
pub struct CUmemPoolProps {
    pub allocation_type: u32,
    pub handle_types: u32,
    pub location_type: u32,
    pub location_id: c_int,
    /// A pointer for Windows, and 64 bytes to which later versions give meanings.
    pub others: [u64; 9],
}

#[derive(Clone, Copy)]
#[repr(C)]
#[allow(non_camel_case_types)]
pub struct CUDA_KERNEL_NODE_PARAMS {
    pub function: CUfunction,
    pub grid: [c_uint; 3],
    pub block: [c_uint; 3],
    pub shared_bytes: c_uint,
    pub parameters: *mut *mut c_void,
    /// Three pointers that may be null.
    others: [usize; 3],
}

impl CUDA_KERNEL_NODE_PARAMS {
    pub fn new(
        function: CUfunction,
        geometry: scramjet_kernels::entry::Geometry,
        parameters: &mut [*mut c_void],
    ) -> Self {
        let (grid, block, shared_bytes) = (geometry.blocks, geometry.threads, geometry.shared_bytes as c_uint);
        Self { function, grid, block, shared_bytes, parameters: parameters.as_mut_ptr(), others: [0; 3] }
    }
}

#[repr(C)]
pub struct CUlaunchConfig<'a> {
    pub grid: [c_uint; 3],
    pub block: [c_uint; 3],
    pub shared_bytes: c_uint,
    pub stream: CUstream,
    pub attributes: &'a CUlaunchAttribute,
    pub attribute_count: c_uint,
}

#[repr(C, align(8))]
pub struct CUlaunchAttribute {
    id: [u32; 2],
    value: [c_int; 16],
}

/// The kernel may start before the one before it has ended.
pub static OVERLAP: CUlaunchAttribute = {
    let mut value = [0; 16];
    value[0] = 1;
    CUlaunchAttribute { id: [CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 0], value }
};

/// The port that an edge leaves, the one that it enters, its type, and five zeros.
pub type CUgraphEdgeData = [u8; 8];
/// The second kernel may start once the first has said so.
pub const PROGRAMMATIC_EDGE: CUgraphEdgeData = [1, 0, 1, 0, 0, 0, 0, 0];

/// The form that it has for a conditional node.
#[repr(C)]
pub struct CUgraphNodeParams {
    node_type: [u32; 4],
    handle: u64,
    conditional_type: u32,
    body_count: c_uint,
    pub bodies: *mut CUgraph,
    context: CUcontext,
    others: [u64; 26],
}

const _: () = assert!(size_of::<usize>() < 8 || size_of::<CUgraphNodeParams>() == 256);

impl CUgraphNodeParams {
    pub fn of_while(handle: u64, context: CUcontext) -> Self {
        let (node_type, conditional_type) = ([CU_GRAPH_NODE_TYPE_CONDITIONAL, 0, 0, 0], CU_GRAPH_COND_TYPE_WHILE);
        Self {
            node_type,
            handle,
            conditional_type,
            body_count: 1,
            bodies: std::ptr::null_mut(),
            context,
            others: [0; 26],
        }
    }
}

/// Values of the named enums, with a test that compares them with cudarc's, which are generated from the header.
macro_rules! values {
    ($($Enum:ident { $($NAME:ident = $value:literal,)* })*) => {
        $($(pub const $NAME: u32 = $value;)*)*

        #[test]
        fn the_bindings_agree_with_cudarc() {
            use cudarc::driver::sys as theirs;
            use std::alloc::Layout;
            $($(assert_eq!($NAME, theirs::$Enum::$NAME as u32, stringify!($NAME));)*)*
            assert_eq!(Layout::new::<CUmemPoolProps>(), Layout::new::<theirs::CUmemPoolProps>());
            assert_eq!(Layout::new::<CUDA_KERNEL_NODE_PARAMS>(), Layout::new::<theirs::CUDA_KERNEL_NODE_PARAMS>());
            assert_eq!(Layout::new::<CUlaunchConfig>(), Layout::new::<theirs::CUlaunchConfig>());
            assert_eq!(Layout::new::<CUlaunchAttribute>(), Layout::new::<theirs::CUlaunchAttribute>());
            assert_eq!(CU_MEMHOSTALLOC_PORTABLE, theirs::CU_MEMHOSTALLOC_PORTABLE);
            assert_eq!(CU_MEMHOSTALLOC_DEVICEMAP, theirs::CU_MEMHOSTALLOC_DEVICEMAP);
        }
    };
}

values! {
    CUresult {
        CUDA_SUCCESS = 0,
        CUDA_ERROR_OUT_OF_MEMORY = 2,
        CUDA_ERROR_NOT_INITIALIZED = 3,
        CUDA_ERROR_STUB_LIBRARY = 34,
        CUDA_ERROR_NO_DEVICE = 100,
        CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
        CUDA_ERROR_NOT_FOUND = 500,
        CUDA_ERROR_NOT_READY = 600,
        CUDA_ERROR_ILLEGAL_ADDRESS = 700,
        CUDA_ERROR_LAUNCH_TIMEOUT = 702,
        CUDA_ERROR_ASSERT = 710,
        CUDA_ERROR_HARDWARE_STACK_ERROR = 714,
        CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
        CUDA_ERROR_MISALIGNED_ADDRESS = 716,
        CUDA_ERROR_INVALID_ADDRESS_SPACE = 717,
        CUDA_ERROR_INVALID_PC = 718,
        CUDA_ERROR_LAUNCH_FAILED = 719,
        CUDA_ERROR_MPS_CLIENT_TERMINATED = 810,
        CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900,
        CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906,
        CUDA_ERROR_EXTERNAL_DEVICE = 911,
    }
    CUdevice_attribute {
        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
        CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
        CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING = 41,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
        CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK = 111,
        CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115,
    }
    CUjit_option {
        CU_JIT_ERROR_LOG_BUFFER = 5,
        CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    }
    CUlaunchAttributeID {
        CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6,
    }
    CUfunction_attribute {
        CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
        CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT = 9,
    }
    CUstream_flags {
        CU_STREAM_NON_BLOCKING = 1,
    }
    CUevent_flags {
        CU_EVENT_DISABLE_TIMING = 2,
    }
    CUstreamCaptureStatus {
        CU_STREAM_CAPTURE_STATUS_NONE = 0,
    }
    CUstreamCaptureMode {
        CU_STREAM_CAPTURE_MODE_RELAXED = 2,
    }
    CUmemAllocationType {
        CU_MEM_ALLOCATION_TYPE_PINNED = 1,
    }
    CUmemLocationType {
        CU_MEM_LOCATION_TYPE_DEVICE = 1,
    }
    CUmemPool_attribute {
        CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES = 3,
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4,
    }
    CUpointer_attribute {
        CU_POINTER_ATTRIBUTE_CONTEXT = 1,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
    }
}

// These are newer than the cudarc of a default build.
pub const CUDA_ERROR_CONTAINED: CUresult = 226;
pub const CUDA_ERROR_TENSOR_MEMORY_LEAK: CUresult = 721;
const CU_GRAPH_NODE_TYPE_CONDITIONAL: u32 = 13;
const CU_GRAPH_COND_TYPE_WHILE: u32 = 1;
pub const CU_GRAPH_COND_ASSIGN_DEFAULT: c_uint = 1;

pub const CU_MEMHOSTALLOC_PORTABLE: c_uint = 1;
pub const CU_MEMHOSTALLOC_DEVICEMAP: c_uint = 2;
