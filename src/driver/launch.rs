//! One launch of a kernel, as a stream or a graph takes it.

use super::{Function, sys};
use crate::base::Place;
use scramjet_kernels::entry::Geometry;
use std::mem::MaybeUninit;
use std::ptr;

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub function: &'static Function,
    pub geometry: Geometry,
    /// The kernel's value.
    pub kernel: &'a [MaybeUninit<u8>],
    pub setting: Setting,
}

/// The parameters that every entry has after the kernel's value.
#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    /// Mapped host memory, which gets the code of the panic's site.
    pub panic_slot: *mut u64,
    /// A [`stop_parameter`](super::stop_parameter).
    pub stop_word: u64,
    pub place: Place,
}

impl Launch<'_> {
    /// Calls `f` with the launch in the driver's form.
    #[inline]
    pub(super) fn describe<T>(&self, f: impl FnOnce(&sys::CUDA_KERNEL_NODE_PARAMS) -> T) -> T {
        let Setting { mut panic_slot, mut stop_word, place } = self.setting;
        // PTX has no empty parameters, so an empty kernel is passed as one byte.
        let kernel = if self.kernel.is_empty() { ptr::from_ref(&0u8).cast() } else { self.kernel.as_ptr() };
        let mut place = place.code();
        let mut parameters = [
            kernel.cast_mut().cast(),
            (&raw mut panic_slot).cast(),
            (&raw mut stop_word).cast(),
            (&raw mut place).cast(),
        ];
        f(&sys::CUDA_KERNEL_NODE_PARAMS::new(self.function.handle, self.geometry, &mut parameters))
    }
}
