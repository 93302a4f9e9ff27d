//! NCCL's functions. cudarc's loader is not used: it misses the only name that PyPI's wheel has, and then panics.

use crate::{Error, Result};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::LazyLock;

pub type Communicator = *mut c_void;
type Stream = *mut c_void;
/// An `ncclResult_t`.
pub type Code = c_int;

/// `ncclUint8`.
pub const BYTE: c_int = 1;
const NAME: &str = "libnccl.so.2";

/// An `ncclUniqueId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct UniqueId(pub [u8; 128]);

macro_rules! functions {
    ($($field:ident = $symbol:ident($($Argument:ty),*) -> $Returned:ty;)*) => {
        pub struct Library {
            $(pub $field: unsafe extern "C" fn($($Argument),*) -> $Returned,)*
            _loaded: libloading::Library,
        }

        fn load() -> Result<Library, libloading::Error> {
            // SAFETY: NCCL may be loaded at any time, and these are the signatures of `nccl.h`.
            unsafe {
                let loaded = libloading::Library::new(NAME)?;
                Ok(Library { $($field: *loaded.get(stringify!($symbol))?,)* _loaded: loaded })
            }
        }
    };
}

functions! {
    unique_id = ncclGetUniqueId(*mut UniqueId) -> Code;
    init_rank = ncclCommInitRank(*mut Communicator, c_int, UniqueId, c_int) -> Code;
    destroy = ncclCommDestroy(Communicator) -> Code;
    abort = ncclCommAbort(Communicator) -> Code;
    async_error = ncclCommGetAsyncError(Communicator, *mut Code) -> Code;
    error_string = ncclGetErrorString(Code) -> *const c_char;
    last_error = ncclGetLastError(Communicator) -> *const c_char;
    group_start = ncclGroupStart() -> Code;
    group_end = ncclGroupEnd() -> Code;
    send = ncclSend(*const u8, usize, c_int, c_int, Communicator, Stream) -> Code;
    receive = ncclRecv(*mut u8, usize, c_int, c_int, Communicator, Stream) -> Code;
    all_gather = ncclAllGather(*const u8, *mut u8, usize, c_int, Communicator, Stream) -> Code;
}

impl Library {
    pub fn get() -> Result<&'static Self> {
        static LIBRARY: LazyLock<Result<Library>> = LazyLock::new(|| {
            load().map_err(|error| {
                let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
                Error::engine(format!(
                    "NCCL 2.13 or later is needed: put the folder of {NAME} in LD_LIBRARY_PATH ({cause})"
                ))
            })
        });
        LIBRARY.as_ref().map_err(Clone::clone)
    }

    pub fn check(&self, code: Code, action: &str) -> Result<()> {
        if code == 0 {
            return Ok(());
        }
        // SAFETY: both give strings that last, and the second does not use its argument.
        let [kind, detail] = unsafe {
            [(self.error_string)(code), (self.last_error)(std::ptr::null_mut())].map(|text| CStr::from_ptr(text))
        };
        let said = format!("NCCL could not {action}: {}. {}", kind.to_string_lossy(), detail.to_string_lossy());
        Err(Error::engine(said.trim_end().replace('\n', " ")))
    }
}
