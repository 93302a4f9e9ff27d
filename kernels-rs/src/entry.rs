//! What a kernel is, and how the lowering finds it.

use crate::Plain;
use crate::thread::intrinsics;
use core::hash::{Hash, Hasher};

/// A kernel is its parameters. They are copied to the device byte for byte.
///
/// # Safety
/// [`run`](Self::run) is written for blocks of `THREADS` threads, and stays inside `SHARED_BYTES` of shared memory.
pub unsafe trait Kernel: Plain {
    /// Threads in a block: a multiple of the warp size, or 0 if the launch chooses.
    const THREADS: usize;
    /// How many blocks should fit on one multiprocessor. It caps the registers of a thread, unless it is 0.
    const RESIDENT_BLOCKS: usize = 1;
    /// Bytes of shared memory that a block needs.
    const SHARED_BYTES: usize = 0;

    /// The work of one thread.
    ///
    /// # Safety
    /// Every thread of the grid calls it once, and the conditions on the kernel's fields hold.
    unsafe fn run(&self);

    /// [`run`](Self::run), for the device and the simulator to call.
    ///
    /// It is not `#[inline]`, so rustc compiles it once, beside the other kernels of its kind and apart from host code.
    ///
    /// # Safety
    /// As for `run`.
    #[doc(hidden)]
    unsafe fn enter(&self) {
        // SAFETY: the caller's promise.
        unsafe { self.run() }
    }
}

/// The sizes of a launch, each along x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Of the grid.
    pub blocks: [u32; 3],
    /// Of a block.
    pub threads: [u32; 3],
    /// The shared memory of a block, beside any arrays of fixed size.
    pub shared_bytes: usize,
}

impl Geometry {
    /// The blocks in the grid.
    pub fn block_count(self) -> usize {
        self.blocks.into_iter().map(|size| size as usize).product()
    }

    /// The threads in a block.
    pub fn thread_count(self) -> usize {
        self.threads.into_iter().map(|size| size as usize).product()
    }
}

/// The name of `K`: equal in the host build and in the bitcode build.
#[inline]
pub fn kernel_id<K>() -> u64 {
    let mut word = Word(0);
    typeid::of::<K>().hash(&mut word);
    word.finish()
}

/// Receives the one word that a `TypeId` hashes as.
struct Word(u64);

impl Hasher for Word {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
    #[inline]
    fn write(&mut self, _: &[u8]) {
        unreachable!("a TypeId hashes as one u64")
    }
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = word;
    }
}

/// The work of one thread, with a signature that the lowering can call.
///
/// Not `inline(never)`: rustc would reuse such an instance from an upstream crate, which may have no PTX for it.
///
/// # Safety
/// As for [`Kernel::run`], and `kernel` points to the parameters of the launch.
#[inline]
unsafe extern "C" fn gpu_entry<K: Kernel>(kernel: *const K) {
    // SAFETY: the caller's promise.
    unsafe { (*kernel).enter() }
}

/// Never runs. The lowering finds kernels by this call to `describe`, and each one's code by the result.
#[inline]
fn description<K: Kernel>() -> unsafe extern "C" fn(*const K) {
    let (size, align) = (size_of::<K>(), align_of::<K>());
    // SAFETY: it has no conditions.
    unsafe { intrinsics::describe(kernel_id::<K>(), size, align, K::THREADS, K::RESIDENT_BLOCKS) };
    gpu_entry::<K>
}

/// Puts the entry of `K` into the caller's unoptimised bitcode. An optimised host build drops it again.
#[inline]
pub fn instantiate<K: Kernel>() {
    keep::<fn() -> unsafe extern "C" fn(*const K)>(description::<K>);
}

/// Uses a function in a way that rustc does not see through, but LLVM does. It is generic so that the caller's crate
/// has its body.
#[inline(never)]
pub(crate) fn keep<F>(_function: F) {}
