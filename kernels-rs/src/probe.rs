//! Two kernels that are never launched. The lowering tries an LLVM that it does not know on them.

use crate::entry::{Kernel, instantiate};
use crate::range::Address;
use crate::thread::{self, Footprint, intrinsics};
use core::mem::MaybeUninit;

/// It uses each thing that the lowering must get right. With a reference for `T`, it must be refused.
#[derive(Clone, Copy)]
struct Probe<T>(Address<Words>, T);

#[repr(align(16))]
struct Words([f32; 4]);

// SAFETY: it uses no shared memory.
unsafe impl<T: crate::Plain> Kernel for Probe<T> {
    const THREADS: usize = 64;

    unsafe fn run(&self) {
        let (item, mut words) = (self.0.at(thread::index()), Words([0.0; 4]));
        // SAFETY: it is never launched.
        unsafe {
            intrinsics::copy_16(words.0.as_mut_ptr().cast(), item.cast());
            intrinsics::barrier();
            // Loops as long as these are unrolled only if LLVM has taken the lowering's options.
            let mut tile = [1.0; 48];
            for k in 1..tile.len() {
                tile[k] =
                    crate::warp::reduce(MaybeUninit::new(tile[k - 1]), 32, |a, b| a * b + words.0[k % 4]).assume_init();
            }
            let sum = tile.iter().rev().fold(0.0, |sum, item| sum / item + 0.5);
            // A debug build checks this addition, and the lowering takes the check out.
            let bytes =
                Footprint { stored: sum as usize, ..Footprint::computed::<()>() }.and(Footprint::column::<u8>()).stored;
            let Some(rest) = intrinsics::blocks().checked_sub(bytes as u32) else { panic!() };
            item.cast::<u32>().write(rest);
        }
    }
}

/// Puts both kernels into the caller's unoptimised bitcode.
#[inline]
pub fn keep_probe() {
    instantiate::<Probe<u8>>();
    instantiate::<Probe<&u8>>();
}
