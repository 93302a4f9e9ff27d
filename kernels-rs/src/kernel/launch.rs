//! A kernel of the user's own.

use crate::Plain;
use crate::entry::Kernel;

/// Each thread calls the closure. The launch chooses the size of a block and of its shared memory.
#[derive(Clone, Copy)]
pub struct Own<F>(pub F);

// SAFETY: the closure asks for both sizes.
unsafe impl<F: Fn() + Plain> Kernel for Own<F> {
    const THREADS: usize = 0;
    const RESIDENT_BLOCKS: usize = 0;

    #[inline]
    unsafe fn run(&self) {
        self.0()
    }
}

/// The same closure, about to run on the host.
///
/// The lowering knows this kernel by its name. It makes no code of it and refuses nothing in it. It gives it an empty
/// image if the closure calls something that only a GPU has, and otherwise none.
#[derive(Clone, Copy)]
pub struct OwnOnHost<F>(pub F);

// SAFETY: as for `Own`.
unsafe impl<F: Fn() + Plain> Kernel for OwnOnHost<F> {
    const THREADS: usize = 0;

    #[inline]
    unsafe fn run(&self) {
        self.0()
    }
}
