//! The two types that the lowering knows by name when it looks for host pointers in a kernel.

/// A pointer into the memory of the policy that runs the kernel.
///
/// It is the only pointer that a kernel's parameters may hold. The lowering checks `T` in its stead.
#[repr(transparent)]
pub struct Address<T>(*mut T);

impl<T> Address<T> {
    /// Wraps a pointer.
    pub fn new(pointer: *mut T) -> Self {
        Self(pointer)
    }

    /// The pointer to item `i`.
    pub fn at(self, i: usize) -> *mut T {
        self.0.wrapping_add(i)
    }
}

impl<T> Clone for Address<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Address<T> {}

// SAFETY: an address is only a number; whoever uses it answers for the access.
unsafe impl<T> Send for Address<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Address<T> {}

/// A field of this type says that the addresses beside it are the host's. No GPU kernel may hold one.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostMemory;
