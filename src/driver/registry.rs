//! The PTX that each `kernels!()` embedded in the program, found by the type of a kernel.

use crate::Error;
use scramjet_kernels::entry::{Kernel, instantiate, kernel_id};
use std::ffi::CStr;
use std::fmt;
use std::sync::{OnceLock, PoisonError, RwLock};

/// The device code of one kernel.
#[derive(Debug)]
pub struct Image {
    /// The kernel's [`kernel_id`].
    pub id: u64,
    /// The name of the one entry in `ptx`. It takes the kernel by value, a `u64` panic slot and a `u32` place.
    pub entry: &'static CStr,
    /// A whole PTX module.
    pub ptx: &'static CStr,
    /// Where the kernel can panic. A panic at `sites[i]` stores `i + 1` in the panic slot, and one that a range
    /// blames on its maker stores the code of that origin.
    pub sites: &'static [Site],
    /// Threads in a block, or 0 if the launch chooses.
    pub threads: usize,
    /// How many blocks should fit on a multiprocessor.
    pub resident_blocks: usize,
    /// For the GPUs that the build has named.
    pub machine_code: &'static [MachineCode],
}

/// A kernel as one architecture runs it.
#[derive(Debug)]
pub struct MachineCode {
    /// 90 for sm_90.
    pub architecture: u32,
    /// The blocks on a multiprocessor that it is for, or the threads of a block if the launch chooses those.
    pub bound: usize,
    /// The module.
    pub cubin: &'static [u8],
}

impl Image {
    pub(crate) fn can_panic(&self) -> bool {
        !self.sites.is_empty()
    }
}

/// A place in the source. A panic that names no place, such as an abort, has the file `<unknown>` and line 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The path, as `file!()` gives it.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

/// Why a kernel has no [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoImage {
    /// A mistake in the program, on any machine: the crate that instantiates the launch lacks `kernels!()`.
    NoKernels {
        /// The kernel's type, which names its closures.
        kernel: &'static str,
    },
    /// This platform or toolchain cannot build GPU code, for the reason given. The CPU policies work.
    Unavailable(&'static str),
}

impl fmt::Display for NoImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKernels { kernel } => write!(
                f,
                "no GPU code was built for this call: add `scramjet::kernels!();` to the crate that makes it, or, if \
                 the call is in a generic function, to the crate that chooses its types (the kernel is `{kernel}`)"
            ),
            Self::Unavailable(why) => write!(f, "this program was built without GPU code: {why}"),
        }
    }
}

impl From<NoImage> for Error {
    fn from(missing: NoImage) -> Self {
        match missing {
            NoImage::NoKernels { .. } => Self::NoKernels { reason: missing.to_string() },
            NoImage::Unavailable(_) => Self::GpuUnavailable { reason: missing.to_string() },
        }
    }
}

/// One table for each crate, sorted by id.
static TABLES: RwLock<Vec<&'static [Image]>> = RwLock::new(Vec::new());
static UNAVAILABLE: OnceLock<&'static str> = OnceLock::new();

/// Records a crate's images, sorted by id, or why it could have none. `kernels!()` calls it before `main`.
pub fn register(lowered: Result<&'static [Image], &'static str>) {
    match lowered {
        Ok([]) => {}
        Ok(table) => TABLES.write().unwrap_or_else(PoisonError::into_inner).push(table),
        Err(why) => _ = UNAVAILABLE.set(why),
    }
}

/// [`image`] for some kernel.
pub type ImageOf = fn() -> Result<&'static Image, NoImage>;

/// The device code of `K`. Naming `K` here is what makes `kernels!()` build it.
pub fn image<K: Kernel>() -> Result<&'static Image, NoImage> {
    instantiate::<K>();
    look_up::<K>()
}

/// Makes a linker that takes any launch of the calling crate from a static library take `initialiser` too.
///
/// A C linker takes only the objects that something refers to, and nothing refers to an entry of `.init_array`. rustc
/// puts a crate's instances of the generic functions of one module into one object, unless it inlines them. So this
/// function, which refers to the entry, lies beside each `look_up` of the crate.
#[inline(never)]
pub fn link_with_launches(initialiser: impl Fn() -> &'static extern "C" fn()) {
    std::hint::black_box(initialiser());
}

/// Not inlined, for the sake of [`link_with_launches`].
#[inline(never)]
fn look_up<K: Kernel>() -> Result<&'static Image, NoImage> {
    find(kernel_id::<K>(), std::any::type_name::<K>())
}

/// The images of the crate that has this one.
pub(super) fn table_of(image: &Image) -> &'static [Image] {
    let tables = TABLES.read().unwrap_or_else(PoisonError::into_inner);
    tables.iter().find(|table| table.as_ptr_range().contains(&std::ptr::from_ref(image))).map_or(&[], |table| table)
}

/// Whether `kernels!()` has built the kernel with this id.
pub fn has(id: u64) -> bool {
    find(id, "").is_ok()
}

fn find(id: u64, kernel: &'static str) -> Result<&'static Image, NoImage> {
    let tables = TABLES.read().unwrap_or_else(PoisonError::into_inner);
    let found = tables.iter().find_map(|table| Some(&table[table.binary_search_by_key(&id, |image| image.id).ok()?]));
    found.ok_or_else(|| match UNAVAILABLE.get() {
        Some(why) => NoImage::Unavailable(why),
        None if cfg!(target_os = "linux") => NoImage::NoKernels { kernel },
        None => NoImage::Unavailable("Scramjet builds GPU code only for Linux"),
    })
}
