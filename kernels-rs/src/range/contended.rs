//! A write that may race with others to the same item, and is never torn.

use crate::thread::intrinsics::{LOCKS, locks};
use crate::thread::words::Words;
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

/// One atomic store where the item fits in one, and otherwise a plain store under a lock chosen by the address.
///
/// # Safety
/// `to` is valid for writes, and whoever else uses it meanwhile calls this function.
#[inline]
pub(super) unsafe fn write<T: Copy>(to: *mut T, item: T) {
    let size = size_of::<T>();
    let words = Words::of(MaybeUninit::new(item));
    let whole = align_of::<T>() == size || to.addr().is_multiple_of(size);
    // SAFETY: each atomic is as large as the item, and aligned. The choice depends on the address alone.
    unsafe {
        match size {
            0 => {}
            1 => AtomicU8::from_ptr(to.cast()).store(words.get(0).to_ne_bytes()[0], Relaxed),
            2 if whole => {
                let [a, b, ..] = words.get(0).to_ne_bytes();
                AtomicU16::from_ptr(to.cast()).store(u16::from_ne_bytes([a, b]), Relaxed);
            }
            4 if whole => AtomicU32::from_ptr(to.cast()).store(words.get(0), Relaxed),
            8 if whole => {
                let both = core::mem::transmute::<[u32; 2], u64>([words.get(0), words.get(1)]);
                AtomicU64::from_ptr(to.cast()).store(both, Relaxed);
            }
            _ => write_locked(to, item),
        }
    }
}

/// # Safety
/// As for [`write()`]; `T` is not empty.
#[inline]
unsafe fn write_locked<T>(to: *mut T, item: T) {
    // SAFETY: the index is inside the table, which is only used atomically.
    let lock = unsafe { AtomicU32::from_ptr(locks().add(to.addr() / size_of::<T>() % LOCKS)) };
    // The holder runs no user code and waits for nothing, and since sm_70 a spinning lane cannot starve it.
    while lock.compare_exchange_weak(0, 1, Acquire, Relaxed).is_err() {}
    // SAFETY: the lock keeps other writers out.
    unsafe { to.write(item) };
    lock.store(0, Release);
}
